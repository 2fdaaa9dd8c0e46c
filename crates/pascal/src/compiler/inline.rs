//! `inline(...)`: machine code as numbers.

use super::symbols::Meaning;
use super::{Compiler, Result};
use crate::image::{Anchor, Fixup, MachineCode, Part};
use crate::lexer::Symbol;
use crate::program::Storage;

impl Compiler<'_> {
    pub(super) fn inline_statement(&mut self) -> Result<()> {
        let code = self.inline_code()?;
        self.code.machine_code(&code, &[]);
        Ok(())
    }

    pub(super) fn inline_code(&mut self) -> Result<MachineCode> {
        let mut code = MachineCode::default();
        self.advance()?;
        self.expect(Symbol::Open)?;
        loop {
            self.inline_element(&mut code)?;
            if !self.accept(Symbol::Slash)? {
                break;
            }
        }
        self.expect(Symbol::Close)?;
        Ok(code)
    }

    /// A sum of constants and offsets. It takes a byte if it is a small constant or follows `<`,
    /// and a word otherwise or after `>`. A function's own name is its result.
    fn inline_element(&mut self, code: &mut MachineCode) -> Result<()> {
        self.operations = 0;
        let is_byte = self.accept(Symbol::Less)?;
        let mut is_word = !is_byte && self.accept(Symbol::Greater)?;
        let (mut sum, mut fixup) = (0i32, None);
        loop {
            let is_negative = self.accept(Symbol::Minus)?;
            self.accept(Symbol::Plus)?;
            let start = self.here();
            let term = match self.peek_meaning() {
                Some(Meaning::Variable(variable)) => {
                    self.advance()?;
                    is_word = true;
                    self.variable_offset(variable.storage, start)?
                }
                Some(Meaning::Routine(id))
                    if let (Some(own), Some(result)) =
                        (self.block().routine, self.block().result)
                        && own == id =>
                {
                    self.advance()?;
                    is_word = true;
                    self.variable_offset(result.storage, start)?
                }
                Some(Meaning::Routine(id)) if self.routines[id.0].special.is_none() => {
                    self.advance()?;
                    is_word = true;
                    fixup = Some(Fixup {
                        part: Part::Offset,
                        anchor: Anchor::Label(self.entry_of(id)),
                    });
                    0
                }
                Some(Meaning::Field { offset, .. }) => self.advance().map(|()| offset.into())?,
                _ => self.factor()?.ordinal().map_or_else(|| self.not_constant(start), Ok)?,
            };
            sum = if is_negative { sum.wrapping_sub(term) } else { sum.wrapping_add(term) };
            if !self.at(Symbol::Plus) && !self.at(Symbol::Minus) {
                break;
            }
        }
        if is_byte || (!is_word && (0..=255).contains(&sum)) {
            code.bytes.push(sum as u8);
        } else {
            code.word(sum as u16, fixup);
        }
        Ok(())
    }

    /// A variable's offset as machine code needs it: in DS, from BP, or in its absolute segment.
    pub(super) fn variable_offset(&self, storage: Storage, at: super::Position) -> Result<i32> {
        match storage {
            Storage::Data(offset) => Ok(offset.into()),
            Storage::Frame { offset, .. } => Ok(offset),
            Storage::Absolute(address) => Ok(address.offset.into()),
            Storage::Segment(_) => self.fail_with_help(
                at,
                "machine code cannot reach this variable, because the data segment was full",
                "declare it before the large arrays, or put those on the heap",
            ),
        }
    }
}
