//! Types, with Turbo Pascal's sizes.

use std::sync::Arc;

use octant_runtime::real::RealFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignatureId(pub u32);

/// Ordinal types are compatible when they are of one family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Integer,
    Boolean,
    Char,
    /// An index into [`Types::enumerations`].
    Enumeration(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ordinal {
    pub family: Family,
    pub low: i32,
    pub high: i32,
}

impl Ordinal {
    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The smallest standard integer type that holds the range.
    pub fn host(self) -> TypeId {
        match (self.low, self.high) {
            (-128.., ..=127) => TypeId::SHORTINT,
            (0.., ..=255) => TypeId::BYTE,
            (-32_768.., ..=32_767) => TypeId::INTEGER,
            (0.., ..=65_535) => TypeId::WORD,
            _ => TypeId::LONGINT,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// An untyped parameter, what `Pointer` points to, and a procedure's result.
    Untyped,
    Ordinal(Ordinal),
    Real(RealFormat),
    String,
    OpenString,
    Pointer(TypeId),
    Array {
        index: TypeId,
        element: TypeId,
    },
    OpenArray(TypeId),
    /// A record or an object.
    Record(RecordId),
    /// Stored from its byte number `first`. The members of `[]` are untyped.
    Set {
        member: TypeId,
        first: u8,
    },
    Text,
    /// Of this component, which may be untyped.
    File(TypeId),
    Routine(SignatureId),
}

/// A field as a debugger shows it. An object's ancestor is its first field.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Arc<str>,
    pub ty: TypeId,
    pub offset: u16,
}

#[derive(Clone, Debug)]
pub struct Types {
    types: Vec<(TypeKind, u16)>,
    /// The names of each enumeration's values.
    pub enumerations: Vec<Vec<Arc<str>>>,
    /// The fields of each [`RecordId`].
    pub records: Vec<Vec<Field>>,
}

const fn ordinal(family: Family, low: i32, high: i32) -> TypeKind {
    TypeKind::Ordinal(Ordinal { family, low, high })
}

macro_rules! standard_types {
    ($($constant:ident $name:literal $size:literal $kind:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Standard { $($constant),* }

        #[allow(dead_code)]
        impl TypeId {
            $(pub const $constant: Self = Self(Standard::$constant as u32);)*
        }

        const STANDARD: &[(&str, u16, TypeKind)] = &[$(($name, $size, $kind)),*];
    };
}

// Those without a name are written with keywords, or only arise in expressions. LITERAL is an
// integer constant, whose type in an operation depends on its value. NATURAL is what an operation on
// bytes gives: an integer that goes with a word too. NEAR_ROUTINE is a routine that has an address
// but cannot be called through it.
standard_types! {
    UNTYPED "" 0 TypeKind::Untyped;
    SHORTINT "ShortInt" 1 ordinal(Family::Integer, -128, 127);
    BYTE "Byte" 1 ordinal(Family::Integer, 0, 255);
    INTEGER "Integer" 2 ordinal(Family::Integer, -32_768, 32_767);
    WORD "Word" 2 ordinal(Family::Integer, 0, 65_535);
    LONGINT "LongInt" 4 ordinal(Family::Integer, i32::MIN, i32::MAX);
    LITERAL "" 4 ordinal(Family::Integer, i32::MIN, i32::MAX);
    NATURAL "" 2 ordinal(Family::Integer, -32_768, 32_767);
    BOOLEAN "Boolean" 1 ordinal(Family::Boolean, 0, 1);
    BYTE_BOOL "ByteBool" 1 ordinal(Family::Boolean, 0, 255);
    WORD_BOOL "WordBool" 2 ordinal(Family::Boolean, 0, 65_535);
    LONG_BOOL "LongBool" 4 ordinal(Family::Boolean, i32::MIN, i32::MAX);
    CHAR "Char" 1 ordinal(Family::Char, 0, 255);
    REAL "Real" 6 TypeKind::Real(RealFormat::Real);
    SINGLE "Single" 4 TypeKind::Real(RealFormat::Single);
    DOUBLE "Double" 8 TypeKind::Real(RealFormat::Double);
    EXTENDED "Extended" 10 TypeKind::Real(RealFormat::Extended);
    COMP "Comp" 8 TypeKind::Real(RealFormat::Comp);
    STRING "" 256 TypeKind::String;
    OPEN_STRING "OpenString" 256 TypeKind::OpenString;
    POINTER "Pointer" 4 TypeKind::Pointer(TypeId::UNTYPED);
    NEAR_ROUTINE "" 4 TypeKind::Pointer(TypeId::UNTYPED);
    PCHAR "PChar" 4 TypeKind::Pointer(TypeId::CHAR);
    TEXT "Text" 256 TypeKind::Text;
    FILE "" 128 TypeKind::File(TypeId::UNTYPED);
    EMPTY_SET "" 32 TypeKind::Set { member: TypeId::UNTYPED, first: 0 };
}

impl Default for Types {
    fn default() -> Self {
        let types = STANDARD.iter().map(|&(_, size, kind)| (kind, size)).collect();
        Self { types, enumerations: Vec::new(), records: Vec::new() }
    }
}

impl Types {
    /// The types that the System unit has from the start.
    pub fn standard_names() -> impl Iterator<Item = (&'static str, TypeId)> {
        let named = STANDARD.iter().zip(0..).map(|(&(name, ..), index)| (name, TypeId(index)));
        named.filter(|(name, _)| !name.is_empty())
    }

    pub fn add(&mut self, kind: TypeKind, size: u16) -> TypeId {
        self.types.push((kind, size));
        TypeId(self.types.len() as u32 - 1)
    }

    /// Completes a type that could be referred to before it was whole.
    pub fn redefine(&mut self, ty: TypeId, kind: TypeKind, size: u16) {
        self.types[ty.0 as usize] = (kind, size);
    }

    /// An enumeration or subrange, in the least room that holds it.
    pub fn add_ordinal(&mut self, ordinal: Ordinal) -> TypeId {
        self.add(TypeKind::Ordinal(ordinal), self.size(ordinal.host()))
    }

    pub fn kind(&self, ty: TypeId) -> TypeKind {
        self.types[ty.0 as usize].0
    }

    pub fn size(&self, ty: TypeId) -> u16 {
        self.types[ty.0 as usize].1
    }

    pub fn ordinal(&self, ty: TypeId) -> Option<Ordinal> {
        match self.kind(ty) {
            TypeKind::Ordinal(ordinal) => Some(ordinal),
            _ => None,
        }
    }

    pub fn family(&self, ty: TypeId) -> Option<Family> {
        Some(self.ordinal(ty)?.family)
    }

    pub fn is_integer(&self, ty: TypeId) -> bool {
        self.family(ty) == Some(Family::Integer)
    }

    pub fn is_real(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), TypeKind::Real(_))
    }

    pub fn is_number(&self, ty: TypeId) -> bool {
        self.is_integer(ty) || self.is_real(ty)
    }

    pub fn is_string(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), TypeKind::String | TypeKind::OpenString)
    }

    /// An array of characters, which can stand for a string.
    pub fn is_char_array(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), TypeKind::Array { element, .. } if self.family(element) == Some(Family::Char))
    }

    /// Whether a value of the type can be used as a string.
    pub fn is_textual(&self, ty: TypeId) -> bool {
        self.is_string(ty) || self.family(ty) == Some(Family::Char) || self.is_char_array(ty)
    }

    pub fn is_pchar(&self, ty: TypeId) -> bool {
        self.kind(ty) == TypeKind::Pointer(TypeId::CHAR)
    }

    pub fn repr(&self, ty: TypeId) -> Repr {
        match (self.kind(ty), self.size(ty)) {
            (TypeKind::Ordinal(Ordinal { low: 0.., .. }), 1) => Repr::Byte,
            (TypeKind::Ordinal(_), 1) => Repr::ShortInt,
            (TypeKind::Ordinal(Ordinal { low: 0.., .. }), 2) => Repr::Word,
            (TypeKind::Ordinal(_), 2) => Repr::Integer,
            (TypeKind::Ordinal(_) | TypeKind::Pointer(_) | TypeKind::Routine(_), _) => Repr::Long,
            (TypeKind::Real(format), _) => Repr::Real(format),
            (_, size) => Repr::Block(size),
        }
    }

    /// The type in a word or two, for messages.
    pub fn describe(&self, ty: TypeId) -> &'static str {
        match self.kind(ty) {
            TypeKind::Untyped => "something without a type",
            TypeKind::Ordinal(ordinal) => match ordinal.family {
                Family::Integer => "an integer",
                Family::Boolean => "a boolean",
                Family::Char => "a character",
                Family::Enumeration(_) => "an enumeration",
            },
            TypeKind::Real(_) => "a real",
            TypeKind::String | TypeKind::OpenString => "a string",
            TypeKind::Pointer(_) => "a pointer",
            TypeKind::Array { .. } | TypeKind::OpenArray(_) => "an array",
            TypeKind::Record(_) => "a record or object",
            TypeKind::Set { .. } => "a set",
            TypeKind::Text | TypeKind::File(_) => "a file",
            TypeKind::Routine(_) => "a routine",
        }
    }
}

/// How a value is held, which is all that the generator knows of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repr {
    Byte,
    ShortInt,
    Word,
    Integer,
    /// Longints and pointers.
    Long,
    Real(RealFormat),
    /// A string, set, array, record or file of this size. Also nothing, for a procedure call.
    Block(u16),
}

impl Repr {
    pub const NOTHING: Self = Self::Block(0);

    pub fn size(self) -> u16 {
        match self {
            Self::Byte | Self::ShortInt => 1,
            Self::Word | Self::Integer => 2,
            Self::Long => 4,
            Self::Real(format) => format.size(),
            Self::Block(size) => size,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::ShortInt | Self::Integer | Self::Long)
    }

    /// Whether a function returns it on the 8087's stack.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Real(format) if format != RealFormat::Real)
    }

    /// What is left of a number once it is held this way.
    pub fn wrap(self, value: i32) -> i32 {
        match self {
            Self::Byte => (value as u8).into(),
            Self::ShortInt => (value as i8).into(),
            Self::Word => (value as u16).into(),
            Self::Integer => (value as i16).into(),
            _ => value,
        }
    }
}
