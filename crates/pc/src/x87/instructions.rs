//! The instructions D8 to DF.

use octant_machine::Probe;

use crate::FarPtr;
use crate::board::Board;
use crate::cpu::Reg;
use crate::fpu::{C0, C1, C3, Extended, Fpu};
use crate::timing::FloatWork;

/// The non-maskable interrupt, to which a PC wires the coprocessor's exceptions.
const EXCEPTION_VECTOR: u8 = 2;
const ENVIRONMENT_SIZE: usize = 14;
const STATE_SIZE: usize = 94;
const BCD_DIGITS: u32 = 18;

/// Whether it only reads or sets the coprocessor's state.
fn is_control(opcode: u8, modrm: u8) -> bool {
    matches!(
        (opcode, modrm >> 3 & 7, modrm),
        (0xD9 | 0xDD, 4..=7, ..0xC0) | (0xDB | 0xDF, _, 0xE0..)
    )
}

fn work(opcode: u8, modrm: u8) -> FloatWork {
    match (opcode, modrm >> 3 & 7, modrm) {
        (0xD8 | 0xDA | 0xDC | 0xDE, 1, _) => FloatWork::Multiply,
        (0xD8 | 0xDA | 0xDC | 0xDE, 2 | 3, _) | (0xD9, _, 0xE4 | 0xE5) => FloatWork::Compare,
        (0xD8 | 0xDA | 0xDC | 0xDE, 6 | 7, _) | (0xD9, _, 0xF5 | 0xF8) => FloatWork::Divide,
        (0xD8 | 0xDA | 0xDC | 0xDE, ..) | (0xD9, _, 0xF4 | 0xFD) => FloatWork::Add,
        (0xD9, _, 0xFA) => FloatWork::Sqrt,
        (0xD9, _, 0xF2 | 0xF3 | 0xFB | 0xFE | 0xFF) => FloatWork::Trigonometry,
        (0xD9, _, 0xF0 | 0xF1 | 0xF9) => FloatWork::Logarithm,
        (0xDB | 0xDF, 2 | 3, ..0xC0) | (0xDF, 6 | 7, ..0xC0) | (0xD9, _, 0xFC) => {
            FloatWork::ToInteger
        }
        (0xDB | 0xDF, 0, ..0xC0) | (0xDF, 4 | 5, ..0xC0) => FloatWork::FromInteger,
        (0xD9 | 0xDD, 2 | 3, ..0xC0) | (0xDB, 7, ..0xC0) => FloatWork::Store,
        (.., ..0xC0) => FloatWork::Load,
        _ => FloatWork::Control,
    }
}

/// How a number lies in memory.
#[derive(Clone, Copy)]
enum Format {
    Single,
    Double,
    Extended,
    /// Of so many bytes.
    Integer(usize),
    Decimal,
}

impl Format {
    fn size(self) -> usize {
        match self {
            Self::Single => 4,
            Self::Double => 8,
            Self::Extended | Self::Decimal => 10,
            Self::Integer(size) => size,
        }
    }

    fn load(self, board: &mut Board, from: FarPtr) -> Extended {
        let mut bytes = [0; 10];
        for (byte, at) in bytes[..self.size()].iter_mut().zip(0..) {
            *byte = board.read8(from.plus(at).linear());
        }
        let [low @ .., _, sign] = bytes;
        let low = u64::from_le_bytes(low);
        match self {
            Self::Single => Extended::from_single(low as u32),
            Self::Double => Extended::from_double(low),
            Self::Extended => Extended::from_bytes(bytes),
            Self::Integer(size) => {
                let spare = 64 - 8 * size;
                Extended::from_integer((low << spare) as i64 >> spare)
            }
            Self::Decimal => {
                let pairs = bytes[..9].iter().rev().map(|pair| (pair >> 4) * 10 + (pair & 15));
                let magnitude = pairs.fold(0, |number, pair| number * 100 + u64::from(pair));
                Extended::from_parts(sign >= 0x80, magnitude, 0)
            }
        }
    }

    fn bytes(self, fpu: &mut Fpu, value: Extended) -> [u8; 16] {
        let alu = &mut fpu.alu;
        let bits: u128 = match self {
            Self::Single => alu.single(value).into(),
            Self::Double => alu.double(value).into(),
            Self::Extended => value.0,
            Self::Integer(size) => match alu.integer(value, 8 * size, false) {
                Some(integer) => integer as u128,
                None => {
                    alu.invalid();
                    1 << (8 * size - 1)
                }
            },
            Self::Decimal => match alu.integer(value, 64, false).map(i64::unsigned_abs) {
                Some(number) if number < 10u64.pow(BCD_DIGITS) => (0..BCD_DIGITS)
                    .map(|place| u128::from(number / 10u64.pow(place) % 10) << (4 * place))
                    .fold(u128::from(value.is_negative()) << 79, |bits, digit| bits | digit),
                _ => alu.invalid().0,
            },
        };
        bits.to_le_bytes()
    }
}

/// Runs an instruction, with CS:IP already after it. `operand` is where its ModRM byte points, if
/// into memory.
pub fn execute<P: Probe>(
    board: &mut Board,
    opcode: u8,
    modrm: u8,
    operand: Option<FarPtr>,
    probe: &mut P,
) {
    let work = work(opcode, modrm);
    board.fpu.answers |= !is_control(opcode, modrm);
    if board.fpu.answers {
        let reads_operand = operand.is_some() && opcode & 1 == 0;
        board.clock.spend(
            board.model.float(work)
                + u32::from(reads_operand) * board.model.float(FloatWork::Operand),
        );
    } else {
        board.fpu.was_missed = true;
    }
    board.counters.divides += u64::from(work == FloatWork::Divide);
    board.counters.square_roots += u64::from(work == FloatWork::Sqrt);
    board.counters.trig_calls += u64::from(work == FloatWork::Trigonometry);
    signalling(board, |board| {
        let is_defined = match operand {
            Some(place) => on_memory(board, opcode, modrm >> 3 & 7, place, probe),
            None if (opcode, modrm) == (0xDF, 0xE0) => {
                if board.fpu.answers {
                    board.cpu.set(Reg::Ax, board.fpu.status());
                }
                Some(())
            }
            None => on_registers(&mut board.fpu, opcode, modrm),
        };
        if is_defined.is_none() {
            board.unsupported(format!("the undefined 8087 instruction {opcode:02X} {modrm:02X}"));
        }
    });
}

/// Interrupts the program if `operation` raises an exception that is not masked.
pub(super) fn signalling(board: &mut Board, operation: impl FnOnce(&mut Board)) {
    let was_pending = board.fpu.alu.unmasked() != 0;
    operation(board);
    if !was_pending && board.fpu.alu.unmasked() != 0 {
        board.interrupt(EXCEPTION_VECTOR);
    }
}

fn on_memory<P: Probe>(
    board: &mut Board,
    opcode: u8,
    field: u8,
    place: FarPtr,
    probe: &mut P,
) -> Option<()> {
    const FORMATS: [Format; 4] =
        [Format::Single, Format::Integer(4), Format::Double, Format::Integer(2)];
    let usual = FORMATS[usize::from(opcode >> 1 & 3)];
    // The format, and the field of the usual format's load, store, or store and pop.
    let (format, field) = match (opcode, field) {
        (0xD8 | 0xDA | 0xDC | 0xDE, _) => {
            let operand = usual.load(board, place);
            calculate(&mut board.fpu, field, operand, 0);
            return Some(());
        }
        (_, 0 | 2 | 3) => (usual, field),
        (0xDB, 5 | 7) => (Format::Extended, field / 6 * 3),
        (0xDF, 5 | 7) => (Format::Integer(8), field / 6 * 3),
        (0xDF, 4 | 6) => (Format::Decimal, field / 6 * 3),
        _ => return control(board, opcode, field, place, probe),
    };
    if field == 0 {
        let value = format.load(board, place);
        board.fpu.push(value);
    } else {
        let value = if field == 3 { board.fpu.pop() } else { board.fpu.get(0) };
        let bytes = format.bytes(&mut board.fpu, value);
        board.store_bytes(place, &bytes[..format.size()], probe);
    }
    Some(())
}

fn control<P: Probe>(
    board: &mut Board,
    opcode: u8,
    field: u8,
    place: FarPtr,
    probe: &mut P,
) -> Option<()> {
    let size = if opcode == 0xD9 { ENVIRONMENT_SIZE } else { STATE_SIZE };
    match (opcode, field) {
        (0xD9 | 0xDD, 6 | 7) if !board.fpu.answers => {}
        (0xD9 | 0xDD, 4) => {
            let image = board.load_bytes(place, size);
            board.fpu.restore(&image);
        }
        (0xD9, 5) => board.fpu.alu.control = board.read16(place.linear()),
        (0xD9 | 0xDD, 6) => {
            board.store_bytes(place, &board.fpu.image()[..size], probe);
            if opcode == 0xDD { board.fpu.reset() } else { board.fpu.alu.control |= 0x3F }
        }
        (0xD9, 7) => board.write16(place.linear(), board.fpu.alu.control, probe),
        (0xDD, 7) => board.write16(place.linear(), board.fpu.status(), probe),
        _ => return None,
    }
    Some(())
}

/// One of the eight operations on ST(0) and another number, whose result goes to ST(`to`).
fn calculate(fpu: &mut Fpu, field: u8, other: Extended, to: u8) {
    let top = fpu.get(0);
    let result = match field {
        0 => fpu.alu.add(top, other),
        1 => fpu.alu.multiply(top, other),
        2 | 3 => {
            let ordering = fpu.alu.compare(top, other);
            fpu.set_ordering(ordering);
            if field == 3 {
                fpu.pop();
            }
            return;
        }
        4 => fpu.alu.subtract(top, other),
        5 => fpu.alu.subtract(other, top),
        6 => fpu.alu.divide(top, other),
        _ => fpu.alu.divide(other, top),
    };
    fpu.set(to, result);
}

fn on_registers(fpu: &mut Fpu, opcode: u8, modrm: u8) -> Option<()> {
    let (field, register) = (modrm >> 3 & 7, modrm & 7);
    let mut pops = 0;
    match (opcode, field) {
        (0xD8 | 0xDC | 0xDE, _) => {
            let other = fpu.get(register);
            calculate(fpu, field, other, if opcode == 0xD8 { 0 } else { register });
            pops = u8::from(opcode == 0xDE);
        }
        (0xD9, 0) => {
            let value = fpu.get(register);
            fpu.push(value);
        }
        (0xD9 | 0xDD | 0xDF, 1) => {
            let (top, other) = (fpu.get(0), fpu.get(register));
            fpu.set(0, other);
            fpu.set(register, top);
        }
        (0xD9, 2) => {}
        (0xD9, 4..) => function(fpu, modrm)?,
        (0xDD, 0) => fpu.set(register, None),
        (0xD9 | 0xDD | 0xDF, 2 | 3) => {
            let top = fpu.get(0);
            fpu.set(register, top);
            pops = u8::from((opcode, field) != (0xDD, 2));
        }
        // The comparisons that let a NaN pass.
        (0xDD, 4 | 5) | (0xDA, 5) => {
            let ordering = fpu.get(0).compare(fpu.get(register));
            fpu.set_ordering(ordering);
            pops = if opcode == 0xDA { 2 } else { field - 4 };
        }
        (0xDB, 4) => match register {
            2 => fpu.alu.raised = 0,
            3 => fpu.reset(),
            // `feni`, `fdisi` and `fsetpm` mean nothing to a 387.
            0 | 1 | 4 => {}
            _ => return None,
        },
        _ => return None,
    }
    (0..pops).for_each(|_| _ = fpu.pop());
    Some(())
}

/// D9 E0 to D9 FF, which name no operand.
fn function(fpu: &mut Fpu, modrm: u8) -> Option<()> {
    const CONSTANTS: [Extended; 7] = [
        Extended::ONE,
        Extended::LOG2_10,
        Extended::LOG2_E,
        Extended::PI,
        Extended::LOG10_2,
        Extended::LN_2,
        Extended::ZERO,
    ];
    match modrm {
        0xE4 => calculate(fpu, 2, Extended::ZERO, 0),
        0xE5 => fpu.examine(),
        0xE8..=0xEE => fpu.push(CONSTANTS[usize::from(modrm - 0xE8)]),
        0xF6 => fpu.rotate(7),
        0xF7 => fpu.rotate(1),
        0xF1 | 0xF3 | 0xF9 => {
            let (x, y) = (fpu.pop(), fpu.get(0));
            let result = match modrm {
                0xF1 => fpu.alu.log(y, x),
                0xF3 => fpu.alu.arctan(y, x),
                _ => fpu.alu.log_of_one_plus(y, x),
            };
            fpu.set(0, result);
        }
        _ => return function_of_top(fpu, modrm),
    }
    Some(())
}

/// Those that replace ST(0), and may push a second result.
fn function_of_top(fpu: &mut Fpu, modrm: u8) -> Option<()> {
    let x = fpu.get(0);
    // C2 says that a reduction is not finished, which here it always is.
    fpu.condition = 0;
    let (result, second) = match modrm {
        0xE0 => (-x, None),
        0xE1 => (x.abs(), None),
        0xF0 => (fpu.alu.power_minus_one(x), None),
        0xF2 => (fpu.alu.tan(x), Some(Extended::ONE)),
        0xF4 if x.is_zero() => (fpu.alu.divide(-Extended::ONE, Extended::ZERO), Some(x)),
        0xF4 => {
            let (magnitude, power) = x.parts();
            let zeros = magnitude.leading_zeros() as i32;
            let significand = Extended::from_parts(x.is_negative(), magnitude, zeros - 63);
            (Extended::from_integer((power + 63 - zeros).into()), Some(significand))
        }
        0xF5 | 0xF8 => {
            let divisor = fpu.get(1);
            let (rest, quotient) = fpu.alu.remainder(x, divisor, modrm == 0xF5);
            let codes = [C1, C3, C0].into_iter().zip(0..);
            fpu.condition = codes.map(|(code, bit)| code * u16::from(quotient >> bit & 1)).sum();
            (rest, None)
        }
        0xFA => (fpu.alu.sqrt(x), None),
        0xFB => (fpu.alu.sin(x), Some(fpu.alu.cos(x))),
        0xFC => (fpu.alu.whole(x, false), None),
        0xFD => {
            let power = fpu.get(1);
            (fpu.alu.scale(x, power), None)
        }
        0xFE => (fpu.alu.sin(x), None),
        0xFF => (fpu.alu.cos(x), None),
        _ => return None,
    };
    fpu.set(0, result);
    second.into_iter().for_each(|second| fpu.push(second));
    Some(())
}
