//! The instructions that inner loops seldom use.

use iced_x86::Mnemonic as M;
use octant_machine::Probe;

use super::decode::instruction;
use super::op::{Detail, Op};
use super::{operands, strings};
use crate::FarPtr;
use crate::address::Size;
use crate::board::{Board, PUSH_ORDER};
use crate::cpu::{Half, Reg, Seg};
use crate::map::vector;
use crate::timing::Repeated;

#[inline(never)]
pub(super) fn execute_rare<P: Probe>(board: &mut Board, op: &Op, place: FarPtr, probe: &mut P) {
    let Detail::Rare(mnemonic) = op.detail else {
        return execute_unlisted(board, op, place, probe);
    };
    let size = op.size;
    match mnemonic {
        M::Nop | M::Wait | M::Pause => {}

        M::Clc | M::Stc => board.cpu.flags.carry = mnemonic == M::Stc,
        M::Cmc => board.cpu.flags.carry ^= true,
        M::Cld | M::Std => board.cpu.flags.backward = mnemonic == M::Std,
        M::Cli | M::Sti => {
            board.cpu.flags.interrupts = mnemonic == M::Sti;
            board.unmask();
        }
        M::Lahf => board.cpu.set_half(Half::Ah, board.cpu.flags() as u8),
        M::Sahf => {
            board.cpu.set_flags(board.cpu.flags() & 0xFF00 | u16::from(board.cpu.half(Half::Ah)))
        }
        M::Salc => board.cpu.set_half(Half::Al, u8::from(board.cpu.flags.carry).wrapping_neg()),
        M::Pushf | M::Pushfd => board.push_sized(board.cpu.wide_flags(), size),
        M::Popf | M::Popfd => {
            let flags = board.pop_sized(size);
            board.cpu.set_flags(flags as u16);
            if size == Size::Dword {
                board.cpu.set_upper_flags(flags);
            }
            board.unmask();
        }
        M::Pusha | M::Pushad => board.push_all(size),
        M::Popa | M::Popad => {
            for register in PUSH_ORDER.into_iter().rev() {
                let value = board.pop_sized(size);
                if register != Reg::Sp {
                    board.cpu.write(register, size, value);
                }
            }
        }
        // Only loads of SS come here.
        M::Mov | M::Pop => {
            let segment = if mnemonic == M::Mov {
                operands::second(board, op, size)
            } else {
                board.pop_sized(size)
            };
            board.cpu.set_segment(Seg::Ss, segment as u16);
            board.cpu.stack_loaded_at = Some(board.clock.now());
        }
        M::Enter => enter(board, op.immediate as u16, (op.immediate >> 16) as u16),
        M::Leave => {
            board.cpu.set(Reg::Sp, board.cpu.get(Reg::Bp));
            let frame = board.pop();
            board.cpu.set(Reg::Bp, frame);
        }
        // Only far ones come here.
        M::Jmp | M::Call => {
            let target = operands::second(board, op, Size::Dword);
            if mnemonic == M::Call {
                board.push_far(board.cpu.location());
            }
            board.cpu.jump(target.into());
        }
        M::Int if board.vector(op.immediate as u8) == FarPtr::default() => {
            board.cpu.jump(place);
            board.unknown_service(op.immediate as u8);
        }
        M::Int => board.interrupt(op.immediate as u8),
        M::Int3 => board.interrupt(vector::BREAKPOINT),
        M::Into if board.cpu.flags.overflow => board.interrupt(vector::OVERFLOW),
        M::Into => {}
        M::Iret => board.iret(),
        M::Hlt => board.halt_until_interrupt(),
        M::Xlatb => {
            let offset = board.cpu.get(Reg::Bx).wrapping_add(board.cpu.half(Half::Al).into());
            let value = board.read8(board.cpu.base(op.address.segment) + u32::from(offset));
            board.cpu.set_half(Half::Al, value);
        }
        M::Movzx | M::Movsx => {
            let value = operands::second(board, op, op.source_size);
            let extended =
                if mnemonic == M::Movsx { op.source_size.sign_extend(value) as u32 } else { value };
            operands::set_first(board, op, op.size, extended, probe);
        }
        M::Cmpsb | M::Cmpsw | M::Cmpsd | M::Scasb | M::Scasw | M::Scasd => {
            let kind = if op.first.in_memory { Repeated::Compare } else { Repeated::Scan };
            strings::repeat_while(board, op, place, kind, |board| {
                let a = if op.first.in_memory {
                    strings::read_string(board, op, size, op.address.segment, Reg::Si)
                } else {
                    board.cpu.read(Reg::Ax, size)
                };
                let b = strings::read_string(board, op, size, Seg::Es as u8, Reg::Di);
                board.cpu.flags.subtract(a, b, false, size);
                board.cpu.flags.holds(op.condition)
            })
        }
        M::Outsb | M::Outsw | M::Outsd => {
            strings::repeat(board, op, place, Repeated::Compare, |board| {
                let value = strings::read_string(board, op, size, op.address.segment, Reg::Si);
                board.port_out(board.cpu.get(Reg::Dx), value, size);
            })
        }
        M::Insb | M::Insw | M::Insd => {
            strings::repeat(board, op, place, Repeated::Compare, |board| {
                let value = board.port_in(board.cpu.get(Reg::Dx), size);
                let to = strings::next_string_address(board, op, size, Seg::Es as u8, Reg::Di);
                board.write(to, size, value, probe);
            })
        }
        M::Shld | M::Shrd => shift_double(board, op, mnemonic == M::Shld, probe),
        M::Bt | M::Bts | M::Btr | M::Btc => test_bit(board, op, mnemonic, probe),
        M::Bsf | M::Bsr | M::Tzcnt | M::Lzcnt => {
            let value = operands::second(board, op, size);
            board.cpu.flags.zero = value == 0;
            if let Some(highest) = value.checked_ilog2() {
                let forward = matches!(mnemonic, M::Bsf | M::Tzcnt);
                operands::set_first(
                    board,
                    op,
                    op.size,
                    if forward { value.trailing_zeros() } else { highest },
                    probe,
                );
            }
        }
        M::Bswap => operands::set_first(
            board,
            op,
            op.size,
            board.cpu.read(op.first.slot, size).swap_bytes(),
            probe,
        ),
        M::Seta
        | M::Setae
        | M::Setb
        | M::Setbe
        | M::Sete
        | M::Setg
        | M::Setge
        | M::Setl
        | M::Setle
        | M::Setne
        | M::Setno
        | M::Setnp
        | M::Setns
        | M::Seto
        | M::Setp
        | M::Sets => {
            operands::set_first(
                board,
                op,
                op.size,
                board.cpu.flags.holds(op.condition).into(),
                probe,
            );
        }
        M::Bound => {
            let (index, address) = (
                size.sign_extend(operands::first(board, op, op.size)),
                operands::linear(board, op),
            );
            let [low, high] = [0, size.bytes()]
                .map(|at| size.sign_extend(board.read(address.wrapping_add(at), size)));
            if !(low..=high).contains(&index) {
                board.fault(vector::BOUND, place);
            }
        }
        // The machine status word says real mode and no coprocessor.
        M::Smsw => operands::set_first(board, op, op.size, 0, probe),
        M::Daa | M::Das => adjust_packed(board, mnemonic == M::Das),
        M::Aaa | M::Aas => adjust_unpacked(board, mnemonic == M::Aas),
        M::Aam => match (board.cpu.half(Half::Al), op.immediate as u8) {
            (_, 0) => board.fault(vector::DIVIDE_ERROR, place),
            (value, base) => set_digits(board, value / base, value % base),
        },
        M::Aad => {
            let tens = board.cpu.half(Half::Ah).wrapping_mul(op.immediate as u8);
            set_digits(board, 0, tens.wrapping_add(board.cpu.half(Half::Al)));
        }
        _ => execute_unlisted(board, op, place, probe),
    }
}

/// The coprocessor's instructions, and those that are not emulated.
fn execute_unlisted<P: Probe>(board: &mut Board, op: &Op, place: FarPtr, probe: &mut P) {
    let bytes = board.peek::<16>(place.linear());
    let prefixes = bytes
        .iter()
        .take_while(|byte| matches!(byte, 0x26 | 0x2E | 0x36 | 0x3E | 0x64..=0x67))
        .count();
    if let [opcode @ 0xD8..=0xDF, modrm, ..] = bytes[prefixes..] {
        let operand = (modrm < 0xC0).then(|| {
            FarPtr::new(board.cpu.word(op.address.segment), operands::offset(board, op) as u16)
        });
        return crate::x87::execute(board, opcode, modrm, operand, probe);
    }
    refuse(board, op, place);
}

#[cold]
fn refuse(board: &mut Board, op: &Op, place: FarPtr) {
    board.cpu.jump(place);
    let bytes = board.peek::<16>(place.linear());
    let hex: Vec<_> = bytes[..op.length.into()].iter().map(|byte| format!("{byte:02X}")).collect();
    let name = format!("{:?}", instruction(&bytes, place.offset).mnemonic()).to_lowercase();
    let what = match name.as_str() {
        "invalid" => "the undefined x86 instruction".to_owned(),
        name if name.starts_with('f') => format!("the coprocessor instruction `{name}`"),
        name => format!("the x86 instruction `{name}`"),
    };
    board.unsupported(format!("{what} ({}) at {place}", hex.join(" ")));
}

fn enter(board: &mut Board, locals: u16, level: u16) {
    let outer = board.cpu.pointer(Seg::Ss, Reg::Bp);
    board.push(outer.offset);
    let frame = board.cpu.get(Reg::Sp);
    for depth in 1..level {
        board.push(board.peek16(outer.plus((2 * depth).wrapping_neg()).linear()));
    }
    if level > 0 {
        board.push(frame);
    }
    board.cpu.set(Reg::Bp, frame);
    board.cpu.set(Reg::Sp, board.cpu.get(Reg::Sp).wrapping_sub(locals));
}

fn shift_double<P: Probe>(board: &mut Board, op: &Op, left: bool, probe: &mut P) {
    let count =
        if op.immediate_third { op.immediate } else { board.cpu.half(Half::Cl).into() } & 31;
    if count != 0 {
        let (a, filler) =
            (operands::first(board, op, op.size), operands::middle(board, op, op.size));
        let flags = &mut board.cpu.flags;
        let shifted = if left {
            flags.shift_left(a, filler, count, op.size)
        } else {
            flags.shift_right(a, filler, count, op.size)
        };
        operands::set_first(board, op, op.size, shifted, probe);
    }
}

fn test_bit<P: Probe>(board: &mut Board, op: &Op, mnemonic: M, probe: &mut P) {
    let number = op.size.sign_extend(operands::second(board, op, op.size));
    // A bit number in a register reaches beyond the operand in memory.
    let mut op = *op;
    if op.second.slot != crate::cpu::Slot::ZERO {
        let bytes = number.div_euclid(op.size.bits() as i32) * op.size.bytes() as i32;
        op.address.displacement = op.address.displacement.wrapping_add_signed(bytes);
    }
    let (value, bit) =
        (operands::first(board, &op, op.size), 1 << (number as u32 % op.size.bits()));
    board.cpu.flags.carry = value & bit != 0;
    match mnemonic {
        M::Bts => operands::set_first(board, &op, op.size, value | bit, probe),
        M::Btr => operands::set_first(board, &op, op.size, value & !bit, probe),
        M::Btc => operands::set_first(board, &op, op.size, value ^ bit, probe),
        _ => {}
    }
}

fn set_digits(board: &mut Board, high: u8, low: u8) {
    board.cpu.set(Reg::Ax, u16::from_be_bytes([high, low]));
    board.cpu.flags.result(low.into(), Size::Byte);
}

fn low_digit_carried(board: &Board) -> bool {
    board.cpu.half(Half::Al) & 0x0F > 9 || board.cpu.flags.auxiliary()
}

fn adjust_packed(board: &mut Board, subtracting: bool) {
    let value = board.cpu.half(Half::Al);
    let (low, high) = (low_digit_carried(board), value > 0x99 || board.cpu.flags.carry);
    let correction = 0x06 * u8::from(low) + 0x60 * u8::from(high);
    let (value, wrapped) = if subtracting {
        value.overflowing_sub(correction)
    } else {
        value.overflowing_add(correction)
    };
    set_digits(board, board.cpu.half(Half::Ah), value);
    (board.cpu.flags.carry, board.cpu.flags.carries) = (high || wrapped, u8::from(low) << 4);
}

fn adjust_unpacked(board: &mut Board, subtracting: bool) {
    let carried = low_digit_carried(board);
    let (value, correction) = (board.cpu.get(Reg::Ax), 0x106 * u16::from(carried));
    let value =
        if subtracting { value.wrapping_sub(correction) } else { value.wrapping_add(correction) };
    board.cpu.set(Reg::Ax, value & 0xFF0F);
    (board.cpu.flags.carry, board.cpu.flags.carries) = (carried, u8::from(carried) << 4);
}
