//! Reading types.

use octant_runtime::real::RealFormat;

use super::directives::Switch;
use super::scanner::Token;
use super::symbols::{Found, Meaning};
use super::{Compiler, Position, Result};
use crate::layout::LARGEST_VARIABLE;
use crate::lexer::{Keyword, Symbol};
use crate::tree::Constant;
use crate::types::{Family, Ordinal, TypeId, TypeKind};

impl Compiler<'_> {
    pub(super) fn as_type(&mut self, found: &Found) -> Result<TypeId> {
        let Meaning::Type(ty) = found.meaning else {
            return self.fail(found.at, format!("`{}` is not a type", self.spelling(found.at)));
        };
        // Turbo Pascal would refuse these without `{$N+}`, so the author had it set as an option.
        if matches!(self.types.kind(ty), TypeKind::Real(format) if format != RealFormat::Real) {
            self.scanner.conditions.set(Switch::Coprocessor, true);
        }
        Ok(ty)
    }

    /// A type by its name, as parameters and results must give it.
    pub(super) fn type_name(&mut self) -> Result<TypeId> {
        if self.accept(Keyword::String)? {
            return Ok(TypeId::STRING);
        }
        if self.accept(Keyword::File)? {
            return Ok(TypeId::FILE);
        }
        let found = self.qualified_name()?;
        self.as_type(&found)
    }

    /// A type that a variable can have.
    pub(super) fn sized_type(&mut self) -> Result<TypeId> {
        let ty = self.nested(Self::any_type)?;
        Ok(if ty == TypeId::OPEN_STRING { TypeId::STRING } else { ty })
    }

    fn any_type(&mut self) -> Result<TypeId> {
        self.accept(Keyword::Packed)?;
        let start = self.here();
        let parse = match self.token() {
            Token::Keyword(Keyword::String) => Self::string_type,
            Token::Keyword(Keyword::Array) => Self::array_type,
            Token::Keyword(Keyword::Record) => Self::record_type,
            Token::Keyword(Keyword::Set) => Self::set_type,
            Token::Keyword(Keyword::File) => Self::file_type,
            Token::Keyword(Keyword::Procedure) => |this: &mut Self| this.routine_type(false),
            Token::Keyword(Keyword::Function) => |this: &mut Self| this.routine_type(true),
            Token::Symbol(Symbol::Caret) => Self::pointer_type,
            Token::Symbol(Symbol::Open) => Self::enumeration_type,
            Token::Keyword(Keyword::Object) => {
                return self
                    .fail(start, "an object type needs a name of its own, in a `type` section");
            }
            Token::Name(_) => {
                let found = self.qualified_name()?;
                return match found.meaning {
                    // The size of the buffer, in the old dialect.
                    Meaning::Type(TypeId::TEXT)
                        if self.is_turbo3() && self.accept(Symbol::OpenBracket)? =>
                    {
                        self.integer_constant()?;
                        self.expect(Symbol::CloseBracket).map(|()| TypeId::TEXT)
                    }
                    Meaning::Type(_) if !self.at(Symbol::Open) => self.as_type(&found),
                    Meaning::Variable(_) | Meaning::Routine(_) => self.as_type(&found),
                    _ => self.subrange_type(Some(found), start),
                };
            }
            _ => return self.subrange_type(None, start),
        };
        self.advance()?;
        parse(self)
    }

    pub(super) fn checked_size(&self, size: u64) -> Result<u16> {
        if size > LARGEST_VARIABLE.into() {
            return self.fail(
                self.scanner.previous,
                format!("this type would take {size} bytes, and a segment has only 64 KB"),
            );
        }
        Ok(size as u16)
    }

    fn subrange_type(&mut self, first: Option<Found>, start: Position) -> Result<TypeId> {
        let low = self.simple_expression_from(first)?;
        self.expect(Symbol::DotDot)?;
        let high = self.simple_expression_from(None)?;
        let families = (self.types.family(low.ty), self.types.family(high.ty));
        match (families, low.ordinal(), high.ordinal()) {
            ((Some(family), other), Some(low), Some(high))
                if other == Some(family) && low <= high =>
            {
                Ok(self.types.add_ordinal(Ordinal { family, low, high }))
            }
            _ => self.fail(
                self.since(start),
                "a subrange needs two ordinal constants of one type, the lower first",
            ),
        }
    }

    fn enumeration_type(&mut self) -> Result<TypeId> {
        let identifiers = self.list(Self::identifier)?;
        self.expect(Symbol::Close)?;
        let family = Family::Enumeration(self.types.enumerations.len() as u32);
        let names =
            identifiers.iter().map(|identifier| self.spelling(identifier.at).into()).collect();
        self.types.enumerations.push(names);
        let ty =
            self.types.add_ordinal(Ordinal { family, low: 0, high: identifiers.len() as i32 - 1 });
        for (identifier, value) in identifiers.into_iter().zip(0..) {
            self.declare(identifier, Meaning::Constant(Constant::Ordinal(value), ty))?;
        }
        Ok(ty)
    }

    pub(super) fn ordinal_type(&mut self) -> Result<(TypeId, Ordinal)> {
        let start = self.here();
        let ty = self.sized_type()?;
        match self.types.ordinal(ty) {
            Some(ordinal) => Ok((ty, ordinal)),
            None => self.fail(self.since(start), "expected an ordinal type"),
        }
    }

    fn string_type(&mut self) -> Result<TypeId> {
        if !self.accept(Symbol::OpenBracket)? {
            return Ok(TypeId::STRING);
        }
        let start = self.here();
        let length @ 1..=255 = self.integer_constant()? else {
            return self.fail(self.since(start), "a string holds from 1 to 255 characters");
        };
        self.expect(Symbol::CloseBracket)?;
        Ok(self.types.add(TypeKind::String, length as u16 + 1))
    }

    fn array_type(&mut self) -> Result<TypeId> {
        self.expect(Symbol::OpenBracket)?;
        let indexes =
            self.list(|this| this.count_operation().and_then(|()| this.ordinal_type()))?;
        self.expect(Symbol::CloseBracket)?;
        self.expect(Keyword::Of)?;
        let mut element = self.sized_type()?;
        for (index, Ordinal { low, high, .. }) in indexes.into_iter().rev() {
            let size = self.checked_size(
                (u64::from(high.abs_diff(low)) + 1) * u64::from(self.types.size(element)),
            )?;
            element = self.types.add(TypeKind::Array { index, element }, size);
        }
        Ok(element)
    }

    fn set_type(&mut self) -> Result<TypeId> {
        self.expect(Keyword::Of)?;
        let start = self.here();
        let (member, Ordinal { low: low @ 0.., high: high @ ..=255, .. }) = self.ordinal_type()?
        else {
            return self.fail(self.since(start), "the members of a set must lie in 0..255");
        };
        Ok(self
            .types
            .add(TypeKind::Set { member, first: (low / 8) as u8 }, (high / 8 - low / 8 + 1) as u16))
    }

    fn file_type(&mut self) -> Result<TypeId> {
        if !self.accept(Keyword::Of)? {
            return Ok(TypeId::FILE);
        }
        let component = self.sized_type()?;
        Ok(self.types.add(TypeKind::File(component), self.types.size(TypeId::FILE)))
    }

    pub(super) fn pointer_to(&mut self, target: TypeId) -> TypeId {
        self.types.add(TypeKind::Pointer(target), self.types.size(TypeId::POINTER))
    }

    /// In a `type` section the target may come later, and then hides one that came earlier.
    fn pointer_type(&mut self) -> Result<TypeId> {
        if let Some(target) = self.peek_identifier()
            && self.pending_pointers.is_some()
            && !matches!(self.peek_meaning(), Some(Meaning::Unit(_)))
        {
            let known = if let Some(Meaning::Type(ty)) = self.peek_meaning() {
                ty
            } else {
                TypeId::UNTYPED
            };
            self.advance()?;
            let pointer = self.pointer_to(known);
            self.pending_pointers.get_or_insert_default().push((pointer, target));
            return Ok(pointer);
        }
        let target = self.type_name()?;
        Ok(self.pointer_to(target))
    }

    fn routine_type(&mut self, is_function: bool) -> Result<TypeId> {
        let signature = self.signature(is_function)?;
        Ok(self.types.add(TypeKind::Routine(signature), self.types.size(TypeId::POINTER)))
    }
}
