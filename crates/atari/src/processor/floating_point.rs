//! The entry points of the floating-point package.

use mos6502::registers::Registers;
use octant_machine::atascii::INVERSE;

use super::Processor;
use crate::costs::Cycles;
use crate::hardware::memory::Memory;
use crate::number::{MathError, Number};
use crate::os::locations::{CIX, FLPTR, FR0, FR1, FR2, FRE, INBUFF, LBUFF};

const AFP: u16 = 0xD800;
const FASC: u16 = 0xD8E6;
const IFP: u16 = 0xD9AA;
const FPI: u16 = 0xD9D2;
const ZFR0: u16 = 0xDA44;
const ZF1: u16 = 0xDA46;
const ZERO_BYTES: u16 = 0xDA48;
const INTLBF: u16 = 0xDA51;
const FSUB: u16 = 0xDA60;
const FADD: u16 = 0xDA66;
const FMUL: u16 = 0xDADB;
pub const FDIV: u16 = 0xDB28;
const SKPBLK: u16 = 0xDBA1;
const NORM: u16 = 0xDC00;
const MOVE_FR1_TO_FR2: u16 = 0xDD28;
const MOVE_FR0_TO_FRE: u16 = 0xDD34;
const PLYEVL: u16 = 0xDD40;
const FLD0R: u16 = 0xDD89;
const FLD0P: u16 = 0xDD8D;
const FLD1R: u16 = 0xDD98;
const FLD1P: u16 = 0xDD9C;
const FST0R: u16 = 0xDDA7;
const FST0P: u16 = 0xDDAB;
const FMOVE: u16 = 0xDDB6;
const EXP: u16 = 0xDDC0;
const EXP10: u16 = 0xDDCC;
const LOG: u16 = 0xDECD;
const LOG10: u16 = 0xDED1;

impl Processor {
    /// `None` if no such routine is at the address.
    pub(super) fn calculate(
        &self,
        address: u16,
        memory: &mut Memory,
        spent: &mut Cycles,
    ) -> Option<Result<(), MathError>> {
        let in_registers = u16::from_le_bytes([self.registers.index_x, self.registers.index_y]);
        if matches!(address, FLD0R | FLD1R | FST0R) {
            memory.put_word(FLPTR, in_registers);
        }
        let (left, right, pointer) = (memory.number(FR0), memory.number(FR1), memory.word(FLPTR));
        let (place, result) = match address {
            FADD => (FR0, left.add(right, spent)),
            FSUB => (FR0, left.subtract(right, spent)),
            FMUL => (FR0, left.multiply(right, spent)),
            FDIV => (FR0, left.divide(right, spent)),
            EXP => (FR0, left.exp(spent)),
            EXP10 => (FR0, left.exp10(spent)),
            LOG => (FR0, left.log(spent)),
            LOG10 => (FR0, left.log10(spent)),
            PLYEVL => {
                let table = memory.bytes(in_registers, 6 * usize::from(self.registers.accumulator));
                (
                    FR0,
                    left.polynomial(
                        table.as_chunks().0.iter().copied().map(Number::from_bytes),
                        spent,
                    ),
                )
            }
            IFP => (FR0, Ok(Number::from_integer(memory.word(FR0), spent))),
            FPI => return Some(left.to_integer(spent).map(|word| memory.put_word(FR0, word))),
            ZFR0 => (FR0, Ok(Number::ZERO)),
            ZF1 => (self.registers.index_x.into(), Ok(Number::ZERO)),
            FLD0R | FLD0P => (FR0, Ok(memory.number(pointer))),
            FLD1R | FLD1P => (FR1, Ok(memory.number(pointer))),
            FST0R | FST0P => (pointer, Ok(left)),
            FMOVE => (FR1, Ok(left)),
            MOVE_FR1_TO_FR2 => (FR2, Ok(right)),
            MOVE_FR0_TO_FRE => (FRE, Ok(left)),
            NORM => (FR0, left.normalise(spent)),
            ZERO_BYTES => {
                let Registers { index_x, index_y, .. } = self.registers;
                (0..index_y).for_each(|step| memory[index_x.wrapping_add(step).into()] = 0);
                return Some(Ok(()));
            }
            INTLBF => {
                memory.put_word(INBUFF, LBUFF);
                return Some(Ok(()));
            }
            SKPBLK => {
                let text = memory.bytes(memory.word(INBUFF).wrapping_add(memory[CIX].into()), 255);
                let blanks = text.iter().take_while(|&&code| code == b' ').count();
                memory[CIX] = memory[CIX].wrapping_add(blanks as u8);
                return Some(Ok(()));
            }
            AFP => {
                let text = memory.bytes(memory.word(INBUFF).wrapping_add(memory[CIX].into()), 255);
                let parsed = Number::parse(text, spent);
                memory[CIX] =
                    memory[CIX].wrapping_add(parsed.map_or(0, |(_, length)| length as u8));
                (FR0, parsed.map(|(number, _)| number).ok_or(MathError::BadValue))
            }
            FASC => {
                let mut digits = left.format(spent);
                *digits.last_mut()? |= INVERSE;
                memory.put_bytes(LBUFF, &digits);
                memory.put_word(INBUFF, LBUFF);
                return Some(Ok(()));
            }
            _ => return None,
        };
        Some(result.map(|number| memory.put_number(place, number)))
    }
}
