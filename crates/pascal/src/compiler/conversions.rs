//! Which values fit which types, and the conversions that make them.

use octant_runtime::Fault;
use octant_runtime::real::{Extended, RealFormat};

use super::directives::Switch;
use super::{Compiler, Position, Result};
use crate::bytecode::Comparison;
use crate::image::Anchor;
use crate::tree::{Constant, Expr, Kind};
use crate::types::{Family, Ordinal, Repr, TypeId, TypeKind};

const LONGEST_STRING: usize = 255;

impl Compiler<'_> {
    /// The values that an ordinal expression may have, as far as its type in an operation goes.
    pub(super) fn range_of(&self, value: &Expr) -> Ordinal {
        let anything = Ordinal { family: Family::Integer, low: i32::MIN, high: i32::MAX };
        match value.ordinal() {
            Some(constant) if value.ty == TypeId::LITERAL => {
                Ordinal { low: constant, high: constant, ..anything }
            }
            _ => self.types.ordinal(value.ty).unwrap_or(anything),
        }
    }

    /// Between ordinals and pointers, cutting or extending without a check.
    pub(super) fn convert(&self, value: Expr, ty: TypeId) -> Expr {
        let repr = self.types.repr(ty);
        match value.ordinal() {
            Some(constant) => self.ordinal_constant(repr.wrap(constant), ty),
            None if repr == value.repr => Expr { ty, ..value },
            None => self.node(Kind::Convert(Box::new(value)), ty),
        }
    }

    pub(super) fn checked(
        &self,
        value: Expr,
        Ordinal { low, high, .. }: Ordinal,
        fault: Fault,
    ) -> Expr {
        self.node(
            Kind::Checked {
                value: Box::new(self.convert(value, TypeId::LONGINT)),
                low,
                high,
                fault,
            },
            TypeId::LONGINT,
        )
    }

    /// The type in which reals are worked out.
    pub(super) fn working_real(&self) -> TypeId {
        if self.switch(Switch::Coprocessor) { TypeId::EXTENDED } else { TypeId::REAL }
    }

    /// A constant keeps its precision until it is used, since a `{$N+}` unit may import it.
    pub(super) fn real_constant(&self, value: Extended, ty: TypeId, at: Position) -> Result<Expr> {
        match self.types.kind(ty) {
            TypeKind::Real(format) if format.encode(value).is_ok() => {
                Ok(self.node(Kind::Constant(Constant::Real(value)), ty))
            }
            _ => self.fail(at, "this constant is too large for its real type"),
        }
    }

    /// Any number as a real of the given type.
    pub(super) fn real_of(&self, value: Expr, ty: TypeId, at: Position) -> Result<Expr> {
        if let Some(constant) =
            value.real().or(value.ordinal().map(|it| Extended::from_integer(it.into())))
        {
            return self.real_constant(constant, ty, at);
        }
        let value = match (value.repr, self.types.repr(ty)) {
            (from, to) if from == to => return Ok(Expr { ty, ..value }),
            (Repr::Real(_), _) => value,
            (_, Repr::Real(RealFormat::Real | RealFormat::Extended)) => {
                self.convert(value, TypeId::LONGINT)
            }
            _ => self.real_of(value, TypeId::EXTENDED, at)?,
        };
        Ok(self.node(Kind::Convert(Box::new(value)), ty))
    }

    /// A string, a character or an array of them, as a string.
    pub(super) fn string_of(&mut self, value: Expr) -> Result<Expr> {
        let constant = |text: &[u8]| {
            Kind::Constant(Constant::Text(text[..text.len().min(LONGEST_STRING)].into()))
        };
        match self.types.kind(value.ty) {
            _ if let Some(character) = value.ordinal() => {
                Ok(self.node(constant(&[character as u8]), TypeId::STRING))
            }
            _ if let Some(text) = value.text().filter(|text| text.len() > LONGEST_STRING) => {
                Ok(self.node(constant(text), TypeId::STRING))
            }
            TypeKind::Ordinal(_) => self.library("CharString", vec![value]),
            TypeKind::Array { .. } => {
                let length = self.literal(self.types.size(value.ty).min(LONGEST_STRING as u16));
                self.library("ArrayString", vec![value, length])
            }
            _ => Ok(value),
        }
    }

    /// A wide boolean as a plain one.
    pub(super) fn boolean_of(&self, value: Expr) -> Expr {
        match value.repr {
            Repr::Byte => value,
            _ => self.compare_ordinals(Comparison::UNEQUAL, value, self.literal(0)),
        }
    }

    /// In expressions and as an argument, a set has all 32 bytes. Other types stay as they are.
    pub(super) fn whole_set_type(&mut self, ty: TypeId) -> TypeId {
        let size = self.types.size(TypeId::EMPTY_SET);
        match self.types.kind(ty) {
            TypeKind::Set { member, .. } if self.types.size(ty) < size => {
                self.types.add(TypeKind::Set { member, first: 0 }, size)
            }
            _ => ty,
        }
    }

    pub(super) fn whole_set(&mut self, set: Expr) -> Result<Expr> {
        let ty = self.whole_set_type(set.ty);
        match self.types.kind(set.ty) {
            TypeKind::Set { first, .. } if ty != set.ty => {
                let size = self.literal(self.types.size(set.ty));
                Ok(Expr { ty, ..self.library("LoadSet", vec![set, self.literal(first), size])? })
            }
            _ => Ok(set),
        }
    }

    /// Whether two sets, by their members' types, can be combined.
    pub(super) fn members_match(&self, one: TypeId, other: TypeId) -> bool {
        one == TypeId::UNTYPED
            || other == TypeId::UNTYPED
            || self.types.family(one) == self.types.family(other)
    }

    /// A record or array of 1, 2 or 4 bytes as a number.
    pub(super) fn as_number(&self, value: Expr, size: u16) -> Expr {
        let ty = match size {
            1 => TypeId::BYTE,
            2 => TypeId::WORD,
            _ => TypeId::LONGINT,
        };
        match value.text() {
            Some(text) => self.ordinal_constant(
                text.iter().rev().fold(0, |number, &byte| number << 8 | i32::from(byte)),
                ty,
            ),
            None => self.part(value, 0, ty),
        }
    }

    /// Text without a length byte, padded with zeros to `size`, as a pointer to it.
    fn characters(&mut self, text: &[u8], size: usize, ty: TypeId) -> Expr {
        let segment = self.code.image.shared_segment(size as u32);
        let at = self.code.image.reserve(segment, size as u32);
        self.code.image.write(at, &text[..text.len().min(size)]);
        self.node(Kind::Constant(Constant::Address(Anchor::Segment(segment), at.offset as u16)), ty)
    }

    /// Something to copy an array or record from.
    pub(super) fn bytes_of(&mut self, value: Expr, size: u16) -> Expr {
        let Some(text) = value.text().filter(|_| self.types.is_char_array(value.ty)).cloned()
        else {
            return value;
        };
        let pointer = self.characters(&text, size.into(), TypeId::POINTER);
        self.dereference(pointer, value.ty)
    }

    fn is_zero_based_char_array(&self, ty: TypeId) -> bool {
        let starts_at_zero = |index| {
            matches!(
                self.types.ordinal(index),
                Some(Ordinal { family: Family::Integer, low: 0, .. })
            )
        };
        match self.types.kind(ty) {
            TypeKind::Array { index, .. } => self.types.is_char_array(ty) && starts_at_zero(index),
            kind => kind == TypeKind::OpenArray(TypeId::CHAR),
        }
    }

    /// What can stand for a `PChar` as one. Anything else is left as it is.
    pub(super) fn pchar_of(&mut self, value: Expr) -> Expr {
        match self.constant_text(&value) {
            Some(text) => {
                self.characters(&text, (text.len() + 1).min(u16::MAX.into()), TypeId::PCHAR)
            }
            None if self.is_zero_based_char_array(value.ty) => {
                self.address_of(value, TypeId::PCHAR)
            }
            None => value,
        }
    }

    pub(super) fn constant_text(&self, value: &Expr) -> Option<Vec<u8>> {
        let character =
            value.ordinal().filter(|_| self.types.family(value.ty) == Some(Family::Char));
        value.text().map(|text| text.to_vec()).or(character.map(|character| vec![character as u8]))
    }

    pub(super) fn pointers_match(&self, from: TypeId, to: TypeId) -> bool {
        from == TypeId::UNTYPED
            || to == TypeId::UNTYPED
            || self.descends_from(from, to)
            || self.is_same_type(from, to)
    }

    /// Turbo Pascal wants one declaration. This also takes types that are spelled alike.
    pub(super) fn is_same_type(&self, one: TypeId, other: TypeId) -> bool {
        self.types.kind(one) == self.types.kind(other)
            && self.types.size(one) == self.types.size(other)
    }

    /// Makes a value fit a variable of the type, or says why it cannot.
    pub(super) fn fit(&mut self, value: Expr, ty: TypeId, at: Position) -> Result<Expr> {
        let value =
            if self.types.is_pchar(ty) { self.pchar_of(value) } else { self.turbo3_fit(value, ty) };
        match (self.types.kind(ty), self.types.kind(value.ty)) {
            (TypeKind::Ordinal(to), TypeKind::Ordinal(from)) if to.family == from.family => {
                let value = match to.family {
                    Family::Boolean => self.boolean_of(value),
                    _ => self.within(value, to, at)?,
                };
                Ok(self.convert(value, ty))
            }
            (TypeKind::Real(_), _) if self.types.is_number(value.ty) => self.real_of(value, ty, at),
            (TypeKind::Ordinal(Ordinal { family: Family::Integer, .. }), TypeKind::Real(_)) => self
                .fail_with_help(
                    at,
                    "type mismatch: expected an integer, found a real",
                    "use `Round` or `Trunc`, or `div` for `/`",
                ),
            (TypeKind::String | TypeKind::OpenString, _) if self.types.is_textual(value.ty) => {
                self.string_of(value)
            }
            (TypeKind::Set { member: to, .. }, TypeKind::Set { member: from, .. })
                if self.members_match(to, from) =>
            {
                self.whole_set(value)
            }
            (TypeKind::Pointer(to), TypeKind::Pointer(from)) if self.pointers_match(from, to) => {
                Ok(Expr { ty, ..value })
            }
            (TypeKind::Routine(to), TypeKind::Routine(from)) if self.same_signature(to, from) => {
                Ok(Expr { ty, ..value })
            }
            (TypeKind::Routine(_), _) if value.ty == TypeId::NEAR_ROUTINE => self.fail_with_help(
                at,
                "a near or nested routine cannot be a procedural value",
                "declare it `far`, at the outermost level",
            ),
            (TypeKind::Routine(_), TypeKind::Pointer(TypeId::UNTYPED)) => Ok(Expr { ty, ..value }),
            (TypeKind::Array { .. }, _)
                if let Some(text) =
                    self.constant_text(&value).filter(|_| self.types.is_char_array(ty)) =>
            {
                let size = usize::from(self.types.size(ty));
                if text.len() > size || (text.len() < size && !self.is_zero_based_char_array(ty)) {
                    return self.fail(
                        at,
                        format!(
                            "the array has {size} characters, and this string has {}",
                            text.len()
                        ),
                    );
                }
                Ok(self.node(Kind::Constant(Constant::Text(text.into())), ty))
            }
            (TypeKind::Array { .. } | TypeKind::Record(_), _)
                if self.descends_from(value.ty, ty) || self.is_same_type(value.ty, ty) =>
            {
                Ok(value)
            }
            (
                TypeKind::Text | TypeKind::File(_) | TypeKind::Untyped | TypeKind::OpenArray(_),
                _,
            ) => {
                self.fail(at, "a file, an open array or an untyped parameter cannot be assigned to")
            }
            _ => self.mismatch(self.types.describe(ty), value.ty, at),
        }
    }
}
