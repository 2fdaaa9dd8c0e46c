//! Interrupts 34h to 3Eh, which Borland's compilers put in place of 8087 instructions. The rest of
//! the instruction follows the `int`. An executable that has its own emulator never gets here.

use std::ops::RangeInclusive;

use octant_machine::Probe;

use super::execute;
use super::instructions::signalling;
use crate::FarPtr;
use crate::board::{Board, Pause};
use crate::cpu::{Reg, Seg};
use crate::fpu::Extended;
use crate::timing::FloatWork;

pub(crate) const EMULATOR_VECTORS: RangeInclusive<u8> = 0x34..=0x3E;

fn fetch(board: &mut Board) -> u8 {
    let at = board.cpu.location();
    board.cpu.jump(at.plus(1));
    board.peek8(at.linear())
}

/// Reads the displacement, and gives the address that a ModRM byte stands for.
fn address(board: &mut Board, modrm: u8, segment: Option<Seg>) -> Option<FarPtr> {
    use Reg::{Bp, Bx, Di, Si};
    const SUMS: [&[Reg]; 8] =
        [&[Bx, Si], &[Bx, Di], &[Bp, Si], &[Bp, Di], &[Si], &[Di], &[Bp], &[Bx]];
    let is_direct = modrm & 0xC7 == 0x06;
    let registers = if is_direct { &[] } else { SUMS[usize::from(modrm & 7)] };
    let displacement = match modrm >> 6 {
        3 => return None,
        1 => fetch(board) as i8 as u16,
        0 if !is_direct => 0,
        _ => u16::from_le_bytes([fetch(board), fetch(board)]),
    };
    let usual = if registers.contains(&Bp) { Seg::Ss } else { Seg::Ds };
    let start = FarPtr::new(board.cpu.segment(segment.unwrap_or(usual)), displacement);
    Some(registers.iter().fold(start, |sum, &register| sum.plus(board.cpu.get(register))))
}

/// Serves one of [`EMULATOR_VECTORS`], once it has returned to its caller.
pub(crate) fn emulate<P: Probe>(board: &mut Board, number: u8, probe: &mut P) {
    board.fpu.answers = true;
    let (opcode, segment) = match number {
        // The top two bits of the opcode give way to a segment register.
        0x3C => {
            let byte = fetch(board);
            (byte & 7 | 0xD8, Some([Seg::Ds, Seg::Ss, Seg::Cs, Seg::Es][usize::from(byte >> 6)]))
        }
        // `fwait`.
        0x3D => return,
        0x3E => return signalling(board, shortcut),
        _ => (0xD8 + (number - EMULATOR_VECTORS.start()), None),
    };
    let modrm = fetch(board);
    let operand = address(board, modrm, segment);

    execute(board, opcode, modrm, operand, probe);
}

/// Interrupt 3Eh: a function of ST(0), named by the first of two bytes.
fn shortcut(board: &mut Board) {
    let (function, _) = (fetch(board), fetch(board));
    board.clock.spend(board.model.float(FloatWork::Trigonometry));
    let x = board.fpu.get(0);
    let alu = &mut board.fpu.alu;
    let result = match function {
        0xEC => alu.sin(x),
        0xEE => alu.cos(x),
        0xF0 => alu.tan(x),
        0xF2 => alu.arctan(x, Extended::ONE),
        0xF4 => alu.log(Extended::LN_2, x),
        0xF6 => alu.log(Extended::ONE, x),
        0xF8 => alu.log(Extended::LOG10_2, x),
        0xFA => alu.exp(x),
        0xFC => alu.power(x, Extended::ONE),
        0xFE => alu.power(x, Extended::LOG2_10),
        _ => return board.unsupported(format!("the 8087 emulator's shortcut {function:02X}h")),
    };
    board.fpu.set(0, result);
}

/// Interrupt 2, in a program that has no handler of its own for the 8087's exceptions.
pub(crate) fn report_exception(board: &mut Board) {
    if let Some(exception) = board.fpu.alu.take_exception() {
        board.end(Pause::RuntimeError(exception.error_number()));
    }
}
