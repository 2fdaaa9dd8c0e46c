//! The values of typed constants, which go straight into the program's image.

use super::symbols::Meaning;
use super::{Compiler, Position, Result};
use crate::image::{Fixup, Location, Part};
use crate::lexer::Symbol;
use crate::tree::{Constant, Kind};
use crate::types::{TypeId, TypeKind};

impl Compiler<'_> {
    pub(super) fn initialiser(&mut self, ty: TypeId, at: Location) -> Result<()> {
        self.operations = 0;
        match self.types.kind(ty) {
            TypeKind::Array { .. } if self.types.is_char_array(ty) && !self.at(Symbol::Open) => {
                self.simple_initialiser(ty, at)
            }
            TypeKind::Array { index, element } => self
                .nested(|this| this.bracketed(|this| this.array_initialiser(index, element, at))),
            TypeKind::Record(_) => {
                self.nested(|this| this.bracketed(|this| this.record_initialiser(ty, at)))
            }
            _ => self.simple_initialiser(ty, at),
        }
    }

    fn array_initialiser(&mut self, index: TypeId, element: TypeId, at: Location) -> Result<()> {
        let last = self.types.ordinal(index).map_or(0, |range| range.high.abs_diff(range.low));
        for position in 0..=last {
            self.initialiser(element, at.plus(position * u32::from(self.types.size(element))))?;
            match (self.accept(Symbol::Comma)?, position == last) {
                (true, true) => {
                    return self.fail(
                        self.here(),
                        format!("the array has only {} elements", position + 1),
                    );
                }
                (false, false) if self.at(Symbol::Close) => {
                    let message = format!(
                        "the array has {} elements, but this gives {}",
                        u64::from(last) + 1,
                        position + 1
                    );
                    return self.fail(self.here(), message);
                }
                (false, false) => return self.expected("`,`"),
                _ => {}
            }
        }
        Ok(())
    }

    fn record_initialiser(&mut self, ty: TypeId, at: Location) -> Result<()> {
        if let Some((offset, table)) =
            self.record(ty).and_then(|record| Some((record.link_offset?, record.table)))
        {
            self.code.image.write(at.plus(offset.into()), &table.to_le_bytes());
        }
        while !self.at(Symbol::Close) {
            let Meaning::Field { ty, offset } = self.member_name(ty)? else {
                return self.fail(self.scanner.previous, "a method cannot be given a value");
            };
            self.expect(Symbol::Colon)?;
            self.initialiser(ty, at.plus(offset.into()))?;
            if !self.accept(Symbol::Semicolon)? {
                break;
            }
        }
        Ok(())
    }

    fn simple_initialiser(&mut self, ty: TypeId, at: Location) -> Result<()> {
        let start = self.here();
        let (address, part) = match self.expression_for(ty)?.kind {
            Kind::Constant(constant) => return self.write_constant(constant, ty, at, start),
            Kind::Convert(address) => (address, Part::Offset),
            Kind::HighWord(address) => (address, Part::Segment),
            _ => return self.not_constant(start),
        };
        // `Ofs` or `Seg` of a routine.
        let (Kind::Constant(Constant::Address(anchor, 0)), 2) = (address.kind, self.types.size(ty))
        else {
            return self.not_constant(start);
        };
        self.code.image.fixups.push((at, Fixup { part, anchor }));
        Ok(())
    }

    fn write_constant(
        &mut self,
        constant: Constant,
        ty: TypeId,
        at: Location,
        start: Position,
    ) -> Result<()> {
        let size = usize::from(self.types.size(ty));
        let mut bytes = match (constant, self.types.kind(ty)) {
            (Constant::Ordinal(value), _) => value.to_le_bytes().to_vec(),
            (Constant::Real(value), TypeKind::Real(format)) => {
                format.encode(value).unwrap_or_default().to_vec()
            }
            (Constant::Text(text), TypeKind::String) => {
                [&[text.len().min(size - 1) as u8], &text[..]].concat()
            }
            (Constant::Text(text), _) => text.to_vec(),
            (Constant::Set(bits), TypeKind::Set { first, .. }) => bits[first.into()..].to_vec(),
            (Constant::Address(anchor, offset), _) => {
                self.code.image.write_pointer(at, anchor, offset);
                return Ok(());
            }
            _ => return self.not_constant(start),
        };
        bytes.truncate(size);
        self.code.image.write(at, &bytes);
        Ok(())
    }
}
