//! READ, and the fields that it and INPUT take from a line of text.

use octant_machine::Probe;
use octant_machine::atascii::EOL;

use super::{Context, Flow, Interpreter};
use crate::basic::code::{Text, Variable};
use crate::basic::error::Error;
use crate::basic::tables::{DATAD, DATALN, DIRECT_LINE, STRING};
use crate::basic::tokens::Keyword;
use crate::costs::statement as cost;
use crate::os::Os;

pub fn restore(os: &mut Os, line: u16) {
    os.idle.progress = true;
    os.board.memory.put_word(DATALN, line);
    os.board.memory[DATAD] = 0;
}

impl<P: Probe> Context<'_, P> {
    /// The text from an address up to the end of its line, or a comma if that ends a field.
    fn field_at(&self, address: u16, to_comma: bool) -> Text {
        let codes = self.os.board.memory.bytes(address, 255).iter();
        let length = codes.take_while(|&&code| code != EOL && !(to_comma && code == b',')).count();
        Text { address, length: length as u16 }
    }

    /// Where the next field of the line begins, if it has one.
    fn field_after(&self, field: Text) -> Option<u16> {
        let end = field.address.wrapping_add(field.length);
        (self.os.board.memory[end] == b',').then(|| end.wrapping_add(1))
    }

    /// Assigns the field at an address, and says where the next begins. A typed string may hold
    /// commas, but one in DATA may not.
    pub(super) fn assign_field(
        &mut self,
        variable: Variable,
        address: u16,
        typed: bool,
    ) -> Flow<Option<u16>> {
        self.os.idle.progress = true;
        let is_string = self.os.board.memory[variable] & STRING != 0;
        let field = self.field_at(address, !(is_string && typed));
        if is_string {
            self.charge(cost::READ_STRING + cost::READ_CHARACTER * field.length.into());
            self.assign_string(variable, 0, None, field)?;
        } else {
            if self.os.any_case {
                self.os.board.memory.bytes_mut(address, field.length.into()).make_ascii_uppercase();
            }
            let parsed =
                self.parse_number(field).filter(|&(_, length)| length == field.length.into());
            self.put_number(variable.wrapping_add(2), parsed.ok_or(Error::BAD_INPUT)?.0);
        }
        Ok(self.field_after(field))
    }

    /// Finds the next item of DATA as the ROM does: from its line's number and a count of items.
    /// Only the `first` item of a READ has to count from the start of the line.
    fn next_item(&mut self, first: bool) -> Flow<u16> {
        let (mut index, search) = self.program.search(self.os.board.memory.word(DATALN));
        let mut rescans = u32::from(first);
        self.charge(search * rescans);
        loop {
            let line = &self.program.lines[index];
            self.os.board.memory.put_word(DATALN, line.number);
            self.charge(cost::SCAN_LINE * rescans);
            for statement in self.program.statements_of(index) {
                self.charge(cost::SCAN_STATEMENT * rescans);
                if statement.keyword != Keyword::Data {
                    continue;
                }
                let mut item = Some(line.address + u16::from(statement.offset) + 1);
                for _ in 0..self.os.board.memory[DATAD] {
                    let Some(address) = item else { break };
                    let field = self.field_at(address, true);
                    self.charge(cost::SCAN_CHARACTER * (u32::from(field.length) + 1) * rescans);
                    item = self.field_after(field);
                }
                if let Some(address) = item {
                    return Ok(address);
                }
            }
            if line.number == DIRECT_LINE {
                return Err(Error::OUT_OF_DATA.into());
            }
            self.os.board.memory[DATAD] = 0;
            (index, rescans) = (index + 1, 1);
        }
    }
}

impl Interpreter {
    #[inline(never)]
    pub(super) fn read<P: Probe>(
        &mut self,
        variable: Variable,
        first: bool,
        cx: &mut Context<P>,
    ) -> Flow {
        if first {
            // The ROM goes to the data as if by GOSUB, so it has to search for its way back.
            cx.charge(cost::READ + cx.program.search(cx.program.line_of(self.statement).number).1);
        }
        let address = cx.next_item(first)?;
        cx.assign_field(variable, address, false)?;
        let count = &mut cx.os.board.memory[DATAD];
        *count = count.wrapping_add(1);
        Ok(())
    }
}
