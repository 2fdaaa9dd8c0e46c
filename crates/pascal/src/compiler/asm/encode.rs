//! The 286's instructions as bytes.
//!
//! Where there is a choice the encoding is the one that Borland's assemblers make, since programs
//! turn instructions into the 386's by putting `db 66h` before and `dw` after them.

use super::operand::{AX, BP, BX, CL, DI, DX, Operand, Register, SI, Size};
use crate::image::{Fixup, MachineCode, Part};

/// Why an instruction cannot be encoded.
pub enum Refusal {
    Mnemonic,
    Operands,
    Size,
}

pub type Encoded = Result<(), Refusal>;

/// Instructions without operands. Those of two bytes have the first one high.
#[rustfmt::skip]
const PLAIN: &[(&str, u16)] = &[
    ("aaa", 0x37), ("aad", 0xD50A), ("aam", 0xD40A), ("aas", 0x3F), ("cbw", 0x98), ("clc", 0xF8),
    ("cld", 0xFC), ("cli", 0xFA), ("clts", 0x0F06), ("cmc", 0xF5), ("cmpsb", 0xA6), ("cmpsw", 0xA7),
    ("cwd", 0x99), ("daa", 0x27), ("das", 0x2F), ("fwait", 0x9B), ("hlt", 0xF4), ("insb", 0x6C),
    ("insw", 0x6D), ("into", 0xCE), ("iret", 0xCF), ("lahf", 0x9F), ("leave", 0xC9), ("lodsb", 0xAC),
    ("lodsw", 0xAD), ("movsb", 0xA4), ("movsw", 0xA5), ("nop", 0x90), ("outsb", 0x6E), ("outsw", 0x6F),
    ("popa", 0x61), ("popf", 0x9D), ("pusha", 0x60), ("pushf", 0x9C), ("sahf", 0x9E), ("scasb", 0xAE),
    ("scasw", 0xAF), ("stc", 0xF9), ("std", 0xFD), ("sti", 0xFB), ("stosb", 0xAA), ("stosw", 0xAB),
    ("wait", 0x9B), ("xlat", 0xD7), ("xlatb", 0xD7),
];

// A mnemonic's place in these is its number in the instruction.
const ARITHMETIC: [&str; 8] = ["add", "or", "adc", "sbb", "and", "sub", "xor", "cmp"];
const SHIFTS: [&str; 8] = ["rol", "ror", "rcl", "rcr", "shl", "shr", "", "sar"];
const UNARY: [&str; 8] = ["", "", "not", "neg", "mul", "imul", "div", "idiv"];
const LOCAL_TABLES: [&str; 6] = ["sldt", "str", "lldt", "ltr", "verr", "verw"];
const GLOBAL_TABLES: [&str; 7] = ["sgdt", "sidt", "lgdt", "lidt", "smsw", "", "lmsw"];

pub fn prefix(mnemonic: &str) -> Option<u8> {
    Some(match mnemonic {
        "lock" => 0xF0,
        "repne" | "repnz" => 0xF2,
        "rep" | "repe" | "repz" => 0xF3,
        _ => match Register::named(mnemonic.strip_prefix("seg")?)? {
            Register::Segment(segment) => segment_prefix(segment),
            _ => return None,
        },
    })
}

fn segment_prefix(segment: u8) -> u8 {
    0x26 | segment << 3
}

pub fn number_in(names: &[&str], mnemonic: &str) -> Option<u8> {
    names.iter().position(|&name| name == mnemonic).map(|number| number as u8)
}

/// A general register's number.
fn general(operand: &Operand) -> Option<u8> {
    match operand.register {
        Some(Register::Byte(number) | Register::Word(number)) => Some(number),
        _ => None,
    }
}

/// The bit that tells words from bytes. A register decides before a variable's type does.
fn width(operands: &[&Operand]) -> Result<u8, Refusal> {
    let mut registers =
        operands.iter().filter_map(|operand| operand.register).map(|register| match register {
            Register::Byte(_) => Ok(0),
            Register::Word(_) => Ok(1),
            _ => Err(Refusal::Operands),
        });
    if let Some(first) = registers.next().transpose()? {
        return if registers.all(|other| other.is_ok_and(|other| other == first)) {
            Ok(first)
        } else {
            Err(Refusal::Operands)
        };
    }
    let sized =
        operands.iter().find(|operand| operand.size != Size::Unknown).ok_or(Refusal::Size)?;
    Ok((sized.size != Size::Bytes(1)).into())
}

pub struct Encoder<'a>(pub &'a mut MachineCode);

impl Encoder<'_> {
    pub fn bytes(&mut self, bytes: &[u8]) -> Encoded {
        self.0.bytes.extend(bytes);
        Ok(())
    }

    fn immediate(&mut self, operand: &Operand, width: u8) -> Encoded {
        match (width, operand.number()) {
            _ if !operand.is_immediate() => Err(Refusal::Operands),
            (0, Some(value @ -256..=255)) => self.bytes(&[value as u8]),
            (0, _) | (_, Some(..-65_536 | 65_536..)) => Err(Refusal::Operands),
            _ => self.word(operand),
        }
    }

    fn word(&mut self, operand: &Operand) -> Encoded {
        self.0.word(operand.value as u16, operand.fixup);
        Ok(())
    }

    fn overridden(&mut self, operand: &Operand, opcode: &[u8]) -> Encoded {
        self.0.bytes.extend(operand.segment_override.map(segment_prefix));
        self.bytes(opcode)
    }

    /// An opcode and a ModRM byte, with `field` in its middle.
    pub fn modrm(&mut self, opcode: &[u8], field: u8, operand: &Operand) -> Encoded {
        self.overridden(operand, opcode)?;
        if let Some(number) = general(operand) {
            return self.bytes(&[0xC0 | field << 3 | number]);
        }
        const FORMS: [u8; 8] = [
            1 << BX | 1 << SI,
            1 << BX | 1 << DI,
            1 << BP | 1 << SI,
            1 << BP | 1 << DI,
            1 << SI,
            1 << DI,
            1 << BP,
            1 << BX,
        ];
        // Without a displacement, the form of [bp] means a bare address.
        const BARE: u8 = 6;
        let (mode, form) =
            match FORMS.iter().position(|&bases| bases == operand.bases).map(|form| form as u8) {
                _ if !operand.is_memory => return Err(Refusal::Operands),
                None if operand.bases != 0 => return Err(Refusal::Operands),
                None => (0x00, BARE),
                Some(form) if !operand.fits_signed_byte() => (0x80, form),
                Some(form) if operand.value == 0 && form != BARE => {
                    return self.bytes(&[field << 3 | form]);
                }
                Some(form) => return self.bytes(&[0x40 | field << 3 | form, operand.value as u8]),
            };
        self.bytes(&[mode | field << 3 | form])?;
        self.word(operand)
    }

    pub fn ret(&mut self, is_far: bool, pop: Option<u16>) {
        self.0.bytes.push(0xC2 | u8::from(is_far) << 3 | u8::from(pop.is_none()));
        self.0.bytes.extend(pop.into_iter().flat_map(u16::to_le_bytes));
    }

    /// `is_far` is the routine's, which decides what `ret` is.
    pub fn instruction(&mut self, mnemonic: &str, operands: &[Operand], is_far: bool) -> Encoded {
        let mnemonic = if mnemonic == "sal" { "shl" } else { mnemonic };
        match (mnemonic, operands) {
            ("mov", [to, from]) => self.mov(to, from),
            ("push", [value]) => self.push(value),
            ("pop", [to]) => match to.register {
                Some(Register::Word(number)) => self.bytes(&[0x58 | number]),
                Some(Register::Segment(number)) => self.bytes(&[0x07 | number << 3]),
                Some(_) => Err(Refusal::Operands),
                None => self.modrm(&[0x8F], 0, to),
            },
            ("inc" | "dec", [place]) => {
                let field = u8::from(mnemonic == "dec");
                match place.register {
                    Some(Register::Word(number)) => self.bytes(&[0x40 | field << 3 | number]),
                    _ => self.modrm(&[0xFE | width(&[place])?], field, place),
                }
            }
            ("test" | "xchg", [left, right]) => self.symmetric(mnemonic == "xchg", left, right),
            ("lea" | "les" | "lds" | "bound" | "lar" | "lsl", [to, from]) => {
                let Some(Register::Word(number)) = to.register else {
                    return Err(Refusal::Operands);
                };
                let from = if mnemonic == "lea" {
                    &from.into_memory().ok_or(Refusal::Operands)?
                } else {
                    from
                };
                let opcode: &[u8] = match mnemonic {
                    "lea" => &[0x8D],
                    "les" => &[0xC4],
                    "lds" => &[0xC5],
                    "bound" => &[0x62],
                    "lar" => &[0x0F, 0x02],
                    _ => &[0x0F, 0x03],
                };
                self.modrm(opcode, number, from)
            }
            ("imul", [to, factor]) => self.multiply(to, to, factor),
            ("imul", [to, from, factor]) => self.multiply(to, from, factor),
            ("in", [data, port]) => self.port(0xE4, data, port),
            ("out", [port, data]) => self.port(0xE6, data, port),
            ("int", [number]) if number.number() == Some(3) => self.bytes(&[0xCC]),
            ("int", [number]) => self.bytes(&[0xCD]).and_then(|()| self.immediate(number, 0)),
            ("enter", [size, level]) => {
                self.bytes(&[0xC8])?;
                self.immediate(size, 1).and_then(|()| self.immediate(level, 0))
            }
            ("ret" | "retn" | "retf", [] | [_]) => {
                let pop = operands
                    .first()
                    .map(|pop| pop.number().ok_or(Refusal::Operands))
                    .transpose()?;
                self.ret(
                    mnemonic == "retf" || (mnemonic == "ret" && is_far),
                    pop.map(|pop| pop as u16),
                );
                Ok(())
            }
            ("call" | "jmp", [target]) => self.transfer(mnemonic == "call", target),
            ("xlat", [table]) => self.overridden(table, &[0xD7]),
            ("lods", [from]) => self.overridden(from, &[0xAC | width(&[from])?]),
            ("stos", [to]) => self.bytes(&[0xAA | width(&[to])?]),
            ("scas", [to]) => self.bytes(&[0xAE | width(&[to])?]),
            ("movs", [to, from]) => self.overridden(from, &[0xA4 | width(&[to, from])?]),
            ("cmps", [from, to]) => self.overridden(from, &[0xA6 | width(&[to, from])?]),
            ("ins", [to, _]) => self.bytes(&[0x6C | width(&[to])?]),
            ("outs", [_, from]) => self.overridden(from, &[0x6E | width(&[from])?]),
            ("arpl", [to, from]) => {
                self.modrm(&[0x63], general(from).ok_or(Refusal::Operands)?, to)
            }
            (_, [left, right]) if let Some(field) = number_in(&ARITHMETIC, mnemonic) => {
                self.arithmetic(field, left, right)
            }
            (_, [place, count]) if let Some(field) = number_in(&SHIFTS, mnemonic) => {
                self.shift(field, place, count)
            }
            (_, [place]) if let Some(field) = number_in(&UNARY, mnemonic) => {
                self.modrm(&[0xF6 | width(&[place])?], field, place)
            }
            (_, [place]) if let Some(field) = number_in(&LOCAL_TABLES, mnemonic) => {
                self.modrm(&[0x0F, 0], field, place)
            }
            (_, [place]) if let Some(field) = number_in(&GLOBAL_TABLES, mnemonic) => {
                self.modrm(&[0x0F, 1], field, place)
            }
            (_, []) if let Some((_, code)) = PLAIN.iter().find(|(name, _)| *name == mnemonic) => {
                self.bytes(&code.to_be_bytes()[usize::from(*code <= 0xFF)..])
            }
            _ if mnemonic.starts_with('f') => self.coprocessor(mnemonic, operands),
            _ => Err(Self::blame(mnemonic, operands.len())),
        }
    }

    /// Whether the mnemonic is unknown, or would do with another number of operands.
    fn blame(mnemonic: &str, given: usize) -> Refusal {
        let others = [
            "mov", "push", "pop", "inc", "dec", "test", "xchg", "lea", "les", "lds", "in", "out",
            "int", "ret", "call", "loop",
        ];
        let tables = [&others[..], &ARITHMETIC, &SHIFTS, &UNARY];
        let is_plain = given > 0 && PLAIN.iter().any(|(name, _)| *name == mnemonic);
        let is_known = is_plain
            || mnemonic.starts_with('j')
            || tables.iter().any(|names| names.contains(&mnemonic));
        if is_known { Refusal::Operands } else { Refusal::Mnemonic }
    }

    /// The forms that take a register and a register or memory, either way round.
    fn either_way(&mut self, opcode: u8, to: &Operand, from: &Operand) -> Encoded {
        let opcode = opcode | width(&[to, from])?;
        match (general(to), general(from)) {
            (Some(number), None) => self.modrm(&[opcode | 2], number, from),
            (_, Some(number)) => self.modrm(&[opcode], number, to),
            _ => Err(Refusal::Operands),
        }
    }

    fn mov(&mut self, to: &Operand, from: &Operand) -> Encoded {
        let is_bare = |operand: &Operand| operand.is_memory && operand.bases == 0;
        let is_byte = |operand: &Operand| matches!(operand.register, Some(Register::Byte(_)));
        match (to.register, from.register) {
            (Some(Register::Segment(number)), _) if !is_byte(from) => {
                self.modrm(&[0x8E], number, from)
            }
            (_, Some(Register::Segment(number))) if !is_byte(to) => self.modrm(&[0x8C], number, to),
            _ if from.is_immediate() => {
                let width = width(&[to, from])?;
                match general(to) {
                    Some(number) => self.bytes(&[0xB0 | width << 3 | number])?,
                    None => self.modrm(&[0xC6 | width], 0, to)?,
                }
                self.immediate(from, width)
            }
            _ if general(to) == Some(AX) && is_bare(from) => {
                self.overridden(from, &[0xA0 | width(&[to])?]).and_then(|()| self.word(from))
            }
            _ if general(from) == Some(AX) && is_bare(to) => {
                self.overridden(to, &[0xA2 | width(&[from])?]).and_then(|()| self.word(to))
            }
            _ => self.either_way(0x88, to, from),
        }
    }

    fn arithmetic(&mut self, field: u8, to: &Operand, from: &Operand) -> Encoded {
        if !from.is_immediate() {
            return self.either_way(field << 3, to, from);
        }
        let width = width(&[to, from])?;
        if general(to) == Some(AX) {
            self.bytes(&[0x04 | field << 3 | width])?;
        } else if width == 1 && from.fits_signed_byte() {
            return self.modrm(&[0x83], field, to).and_then(|()| self.bytes(&[from.value as u8]));
        } else {
            self.modrm(&[0x80 | width], field, to)?;
        }
        self.immediate(from, width)
    }

    /// `test` or `xchg`.
    fn symmetric(&mut self, is_exchange: bool, left: &Operand, right: &Operand) -> Encoded {
        let width = width(&[left, right])?;
        let opcode = if is_exchange { 0x86 } else { 0x84 } | width;
        match (general(left), general(right)) {
            (Some(AX), Some(other)) | (Some(other), Some(AX)) if is_exchange && width == 1 => {
                self.bytes(&[0x90 | other])
            }
            (Some(AX), _) if !is_exchange && right.is_immediate() => {
                self.bytes(&[0xA8 | width]).and_then(|()| self.immediate(right, width))
            }
            _ if !is_exchange && right.is_immediate() => {
                self.modrm(&[0xF6 | width], 0, left).and_then(|()| self.immediate(right, width))
            }
            (Some(number), _) => self.modrm(&[opcode], number, right),
            (_, Some(number)) => self.modrm(&[opcode], number, left),
            _ => Err(Refusal::Operands),
        }
    }

    fn shift(&mut self, field: u8, place: &Operand, count: &Operand) -> Encoded {
        // Where memory has no size, CL gives it one.
        let width = width(&[place]).or_else(|_| width(&[place, count]))?;
        match (count.register, count.number()) {
            (Some(Register::Byte(CL)), _) => self.modrm(&[0xD2 | width], field, place),
            (_, Some(1)) => self.modrm(&[0xD0 | width], field, place),
            _ => self.modrm(&[0xC0 | width], field, place).and_then(|()| self.immediate(count, 0)),
        }
    }

    fn push(&mut self, value: &Operand) -> Encoded {
        match value.register {
            Some(Register::Word(number)) => self.bytes(&[0x50 | number]),
            Some(Register::Segment(number)) => self.bytes(&[0x06 | number << 3]),
            Some(_) => Err(Refusal::Operands),
            None if value.is_memory => self.modrm(&[0xFF], 6, value),
            None if value.fits_signed_byte() => self.bytes(&[0x6A, value.value as u8]),
            None => self.bytes(&[0x68]).and_then(|()| self.immediate(value, 1)),
        }
    }

    fn multiply(&mut self, to: &Operand, from: &Operand, factor: &Operand) -> Encoded {
        let (Some(Register::Word(number)), true) = (to.register, factor.is_immediate()) else {
            return Err(Refusal::Operands);
        };
        match factor.fits_signed_byte() {
            true => {
                self.modrm(&[0x6B], number, from).and_then(|()| self.bytes(&[factor.value as u8]))
            }
            false => self.modrm(&[0x69], number, from).and_then(|()| self.immediate(factor, 1)),
        }
    }

    fn port(&mut self, opcode: u8, data: &Operand, port: &Operand) -> Encoded {
        let opcode = opcode | width(&[data])?;
        match (general(data), port.register) {
            (Some(AX), Some(Register::Word(DX))) => self.bytes(&[opcode | 8]),
            (Some(AX), None) => self.bytes(&[opcode]).and_then(|()| self.immediate(port, 0)),
            _ => Err(Refusal::Operands),
        }
    }

    /// A call, or a jump that is far or indirect.
    fn transfer(&mut self, is_call: bool, target: &Operand) -> Encoded {
        let (far, indirect) = if is_call { (0x9A, 2) } else { (0xEA, 4) };
        match (target.code_address(), target.size, target.known_segment) {
            (Some(fixup), Size::Far, _) => {
                self.bytes(&[far]).and_then(|()| self.word(target))?;
                self.0.word(0, Some(Fixup { part: Part::Segment, ..fixup }));
            }
            (Some(fixup), ..) => {
                self.bytes(&[0xE8])?;
                self.0.word(target.value as u16, Some(Fixup { part: Part::Relative, ..fixup }));
            }
            (None, Size::Far, Some(segment)) if target.ty.is_none() && segment >= ROM_SEGMENT => {
                self.bytes(&[far]).and_then(|()| self.word(target))?;
                self.0.word(segment, None);
            }
            (None, size, _) => self.modrm(
                &[0xFF],
                indirect | u8::from(matches!(size, Size::Far | Size::Bytes(4))),
                target,
            )?,
        }
        Ok(())
    }
}

/// The routines of the built-in units have their entry points from here up.
const ROM_SEGMENT: u16 = 0xC000;
