//! The 287's instructions as bytes.

use super::encode::{Encoded, Encoder, Refusal, number_in};
use super::operand::{AX, Operand, Register, Size};

const WAIT: u8 = 0x9B;
const ARITHMETIC: [&str; 8] = ["add", "mul", "com", "comp", "sub", "subr", "div", "divr"];

/// Those after the byte D9, from E0 up, without their first letter.
#[rustfmt::skip]
const FUNCTIONS: [&str; 32] = [
    "chs", "abs", "", "", "tst", "xam", "", "", "ld1", "ldl2t", "ldl2e", "ldpi", "ldlg2", "ldln2", "ldz", "",
    "2xm1", "yl2x", "ptan", "patan", "xtract", "prem1", "decstp", "incstp",
    "prem", "yl2xp1", "sqrt", "sincos", "rndint", "scale", "sin", "cos",
];

/// Those after the byte DB, from E0 up.
const CONTROLS: [&str; 5] = ["eni", "disi", "clex", "init", "setpm"];

/// The opcode and ModRM field of a load or store, by the operand's size in bytes.
fn memory_form(name: &str, size: u16) -> Option<(u8, u8)> {
    let by_size = |sizes: [u16; 2], opcode: u8| {
        Some(opcode | (sizes.iter().position(|&known| known == size)? as u8) << 2)
    };
    let transfer = |name| number_in(&["ld", "", "st", "stp"], name);
    Some(match (name, size) {
        ("ld", 10) => (0xDB, 5),
        ("stp", 10) => (0xDB, 7),
        ("ild", 8) => (0xDF, 5),
        ("istp", 8) => (0xDF, 7),
        ("bld", _) => (0xDF, 4),
        ("bstp", _) => (0xDF, 6),
        _ if let Some(field) = number_in(&["ldenv", "ldcw", "stenv", "stcw"], name) => {
            (0xD9, 4 + field)
        }
        _ if let Some(field) = number_in(&["rstor", "", "save", "stsw"], name) => (0xDD, 4 + field),
        _ if let Some(field) = transfer(name) => (by_size([4, 8], 0xD9)?, field),
        _ if let Some(field) = number_in(&ARITHMETIC, name) => (by_size([4, 8], 0xD8)?, field),
        _ if let Some(field) = transfer(name.strip_prefix('i')?) => (by_size([4, 2], 0xDB)?, field),
        _ => (by_size([4, 2], 0xDA)?, number_in(&ARITHMETIC, name.strip_prefix('i')?)?),
    })
}

fn register_form(name: &str, registers: &[u8]) -> Option<[u8; 2]> {
    let other = registers.iter().copied().max().unwrap_or(1);
    let form = |opcode, field: u8| Some([opcode, 0xC0 | field << 3 | other]);
    // With ST(n) as the destination, the codes for reversed and plain operations change places.
    let reversed = |field: u8| if field >= 4 { field ^ 1 } else { field };
    match (name, registers) {
        ("nop", []) => Some([0xD9, 0xD0]),
        ("compp", []) => Some([0xDE, 0xD9]),
        (_, []) if let Some(number) = number_in(&FUNCTIONS, name) => Some([0xD9, 0xE0 + number]),
        (_, []) if let Some(number) = number_in(&CONTROLS, name) => Some([0xDB, 0xE0 + number]),
        ("ld", [_]) => form(0xD9, 0),
        ("xch", _) => form(0xD9, 1),
        ("free", [_]) => form(0xDD, 0),
        ("st", [_]) => form(0xDD, 2),
        ("stp", [_]) => form(0xDD, 3),
        ("com" | "comp", _) | (_, [_] | [0, _])
            if let Some(field) = number_in(&ARITHMETIC, name) =>
        {
            form(0xD8, field)
        }
        (_, [_, 0]) if let Some(field) = number_in(&ARITHMETIC, name) => {
            form(0xDC, reversed(field))
        }
        (_, []) if let Some(field) = number_in(&ARITHMETIC, name) => form(0xDE, reversed(field)),
        _ => form(0xDE, reversed(number_in(&ARITHMETIC, name.strip_suffix('p')?)?)),
    }
}

impl Encoder<'_> {
    pub fn coprocessor(&mut self, mnemonic: &str, operands: &[Operand]) -> Encoded {
        let name = match mnemonic.strip_prefix("fn").filter(|&rest| rest != "op") {
            Some(name) => name,
            None => self.bytes(&[WAIT]).map(|()| &mnemonic[1..])?,
        };
        let stack_register = |operand: &Operand| match operand.register {
            Some(Register::Stack(number)) => Some(number),
            _ => None,
        };
        match operands {
            _ if name.is_empty() => Err(Refusal::Mnemonic),
            [to] if name == "stsw" && to.register == Some(Register::Word(AX)) => {
                self.bytes(&[0xDF, 0xE0])
            }
            [place] if place.is_memory => {
                let size = if let Size::Bytes(size) = place.size { size } else { 0 };
                let (opcode, field) = memory_form(name, size).ok_or(if size == 0 {
                    Refusal::Size
                } else {
                    Refusal::Operands
                })?;
                self.modrm(&[opcode], field, place)
            }
            _ => {
                let registers: Vec<u8> = operands
                    .iter()
                    .map(stack_register)
                    .collect::<Option<_>>()
                    .ok_or(Refusal::Operands)?;
                self.bytes(&register_form(name, &registers).ok_or(Refusal::Mnemonic)?)
            }
        }
    }
}
