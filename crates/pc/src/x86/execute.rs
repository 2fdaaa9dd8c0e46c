//! The interpreter, and the instructions that inner loops are made of.

use octant_machine::{NoProbe, Probe};

use super::alu;
use super::op::{Detail, Kind, Op};
use super::{cache, operands, rare, strings};
use crate::FarPtr;
use crate::address::Size;
use crate::board::Board;
use crate::cpu::{Flags, Half, Reg, Seg, Slot};
use crate::map::vector;
use crate::timing::{Family, Repeated};
use crate::vga::STATUS_PORT;

#[inline(never)]
pub(super) fn execute_untraced(board: &mut Board, op: &Op, place: FarPtr) {
    execute_at(board, op, place, &mut NoProbe);
}

/// Runs the instruction `op`, which is at `place`.
#[inline(always)]
pub(super) fn execute_at<P: Probe>(board: &mut Board, op: &Op, place: FarPtr, probe: &mut P) {
    board.cpu.ip = place.offset.wrapping_add(op.length.into());
    // A `rep` that was stopped part way has paid for starting.
    if !(op.repeats && board.cpu.repeating_at == Some(place)) {
        board.clock.spend(op.cost);
    }
    // Three copies of the code, in each of which the size is a constant.
    match op.size {
        Size::Word => execute(board, op, Size::Word, place, probe),
        Size::Byte => execute(board, op, Size::Byte, place, probe),
        Size::Dword => execute(board, op, Size::Dword, place, probe),
    }
}

#[inline(always)]
fn update<P: Probe>(
    board: &mut Board,
    op: &Op,
    size: Size,
    probe: &mut P,
    with: impl FnOnce(&mut Flags, u32) -> u32,
) {
    if op.first.in_memory {
        let address = operands::linear(board, op);
        let old = board.read(address, size);
        let new = with(&mut board.cpu.flags, old);
        board.write(address, size, new, probe);
    } else {
        let old = board.cpu.read(op.first.slot, size);
        let new = with(&mut board.cpu.flags, old);
        board.cpu.write(op.first.slot, size, new);
    }
}

#[inline(always)]
fn combine<P: Probe>(
    board: &mut Board,
    op: &Op,
    size: Size,
    probe: &mut P,
    with: impl FnOnce(&mut Flags, u32, u32) -> u32,
) {
    let b = operands::second(board, op, size);
    update(
        board,
        op,
        size,
        probe,
        #[inline(always)]
        |flags, a| with(flags, a, b),
    );
}

#[inline(always)]
fn shift<P: Probe>(
    board: &mut Board,
    op: &Op,
    size: Size,
    probe: &mut P,
    with: impl Fn(&mut Flags, u32, u32) -> u32,
) {
    let whole = u32::from(board.cpu.word(op.second.slot.index) as u8) | op.immediate;
    let count = whole & 31;
    if op.second.slot != Slot::ZERO {
        // Later processors take only five bits of CL.
        if whole > count && board.model.family == Family::I8086 {
            board.clock.spend(whole * board.model.shifted_bit());
            return update(board, op, size, probe, |flags, a| {
                (0..whole).fold(a, |a, _| with(flags, a, 1))
            });
        }
        board.clock.spend(count * board.model.shifted_bit());
    }
    if count != 0 {
        update(
            board,
            op,
            size,
            probe,
            #[inline(always)]
            |flags, a| with(flags, a, count),
        );
    }
}

/// A conditional jump backwards is a pass through a loop, taken or not.
#[inline(always)]
fn branch(board: &mut Board, op: &Op, taken: bool) {
    let target = op.immediate as u16;
    board.counters.iterations += u64::from(target < board.cpu.ip);
    if taken {
        board.cpu.ip = target;
        board.clock.spend(op.taken_cost);
    }
}

fn release_stack(board: &mut Board, bytes: u32) {
    board.cpu.set(Reg::Sp, board.cpu.get(Reg::Sp).wrapping_add(bytes as u16));
}

#[inline(always)]
fn execute<P: Probe>(board: &mut Board, op: &Op, size: Size, place: FarPtr, probe: &mut P) {
    match op.kind {
        Kind::Mov => {
            let value = operands::second(board, op, size);
            operands::set_first(board, op, size, value, probe);
        }
        Kind::Add => combine(board, op, size, probe, |flags, a, b| flags.add(a, b, false, size)),
        Kind::Adc => {
            combine(board, op, size, probe, |flags, a, b| flags.add(a, b, flags.carry, size))
        }
        Kind::Sub => {
            combine(board, op, size, probe, |flags, a, b| flags.subtract(a, b, false, size))
        }
        Kind::Sbb => {
            combine(board, op, size, probe, |flags, a, b| flags.subtract(a, b, flags.carry, size))
        }
        Kind::And => combine(board, op, size, probe, |flags, a, b| flags.logic(a & b, size)),
        Kind::Or => combine(board, op, size, probe, |flags, a, b| flags.logic(a | b, size)),
        Kind::Xor => combine(board, op, size, probe, |flags, a, b| flags.logic(a ^ b, size)),
        Kind::Cmp => {
            let (a, b) = (operands::first(board, op, size), operands::second(board, op, size));
            board.cpu.flags.subtract(a, b, false, size);
        }
        Kind::Test => {
            let (a, b) = (operands::first(board, op, size), operands::second(board, op, size));
            board.cpu.flags.logic(a & b, size);
        }
        Kind::Inc => update(board, op, size, probe, |flags, a| flags.step(a, false, size)),
        Kind::Dec => update(board, op, size, probe, |flags, a| flags.step(a, true, size)),
        Kind::Neg => update(board, op, size, probe, |flags, a| flags.subtract(0, a, false, size)),
        Kind::Not => update(board, op, size, probe, |_, a| !a),
        Kind::Shl => {
            shift(board, op, size, probe, |flags, a, count| flags.shift_left(a, 0, count, size))
        }
        Kind::Shr => {
            shift(board, op, size, probe, |flags, a, count| flags.shift_right(a, 0, count, size))
        }
        Kind::Sar => shift(board, op, size, probe, |flags, a, count| {
            flags.shift_right(a, (size.sign_extend(a) >> 31) as u32, count, size)
        }),
        Kind::Rotate => {
            if let Detail::Rotation(rotation) = op.detail {
                shift(board, op, size, probe, |flags, a, count| {
                    flags.rotate(rotation, a, count, size)
                });
            }
        }
        // The operand in memory, if there is one, is the first.
        Kind::Xchg => {
            let (a, b) = (operands::first(board, op, size), board.cpu.read(op.second.slot, size));
            operands::set_first(board, op, size, b, probe);
            board.cpu.write(op.second.slot, size, a);
        }
        Kind::Lea => board.cpu.write(op.first.slot, size, operands::offset(board, op)),
        Kind::LoadPointer => {
            let address = operands::linear(board, op);
            let offset = board.read(address, size);
            let segment = board.read(address.wrapping_add(size.bytes()), Size::Word);
            board.cpu.write(op.first.slot, size, offset);
            board.cpu.write(op.second.slot, Size::Word, segment);
        }
        Kind::Push => {
            let value = operands::second(board, op, size);
            // The 8086 moves SP before it reads it.
            let is_moved = op.pushes_sp() && board.model.family == Family::I8086;
            board.push_sized(value.wrapping_sub(2 * u32::from(is_moved)), size);
        }
        Kind::Pop => {
            let value = board.pop_sized(size);
            operands::set_first(board, op, size, value, probe);
        }
        Kind::Mul | Kind::Imul => {
            let (a, b) = (board.cpu.read(Reg::Ax, size), operands::first(board, op, size));
            let product = board.cpu.flags.multiply(a, b, op.kind == Kind::Imul, size);
            set_accumulator_pair(board, product as u32, (product >> size.bits()) as u32, size);
        }
        Kind::ImulInto => {
            let a =
                if op.immediate_third { op.immediate } else { operands::first(board, op, size) };
            let b = operands::middle(board, op, size);
            let product = board.cpu.flags.multiply(a, b, true, size);
            board.cpu.write(op.first.slot, size, product as u32);
        }
        Kind::Div | Kind::Idiv => divide(board, op, place),
        Kind::Widen => {
            let half = if size == Size::Word { Size::Byte } else { Size::Word };
            board.cpu.write(Reg::Ax, size, half.sign_extend(board.cpu.read(Reg::Ax, half)) as u32);
        }
        Kind::FillWithSign => {
            let sign = size.sign_extend(board.cpu.read(Reg::Ax, size)) >> 31;
            board.cpu.write(Reg::Dx, size, sign as u32);
        }
        Kind::JumpIf => branch(board, op, board.cpu.flags.holds(op.condition)),
        Kind::Poll => close_polling_loop(board, op, place, probe),
        Kind::Loop => {
            let count = board.cpu.read(Reg::Cx, op.address.size).wrapping_sub(1);
            board.cpu.write(Reg::Cx, op.address.size, count);
            branch(board, op, count != 0 && board.cpu.flags.holds(op.condition));
        }
        Kind::JumpIfNoCount => branch(board, op, board.cpu.read(Reg::Cx, op.address.size) == 0),
        Kind::Jump => {
            let target = operands::second(board, op, size) as u16;
            board.counters.iterations += u64::from(target < board.cpu.ip);
            board.cpu.ip = target;
        }
        Kind::Call => {
            let target = operands::second(board, op, size) as u16;
            board.push_sized(board.cpu.ip.into(), size);
            board.cpu.ip = target;
        }
        Kind::Return => {
            board.cpu.ip = board.pop_sized(size) as u16;
            release_stack(board, op.immediate);
        }
        Kind::ReturnFar => {
            let back = board.pop_far();
            board.cpu.jump(back);
            release_stack(board, op.immediate);
        }
        Kind::In => {
            let port = operands::second(board, op, Size::Word) as u16;
            let value = board.port_in(port, size);
            board.cpu.write(Reg::Ax, size, value);
        }
        Kind::Out => {
            let port = operands::second(board, op, Size::Word) as u16;
            board.port_out(port, board.cpu.read(Reg::Ax, size), size);
        }
        Kind::Lods if !op.repeats => strings::lods(board, op, size),
        Kind::Stos if !op.repeats => {
            let to = strings::next_string_address(board, op, size, Seg::Es as u8, Reg::Di);
            board.write(to, size, board.cpu.read(Reg::Ax, size), probe);
        }
        Kind::Lods => strings::repeat(board, op, place, Repeated::Load, |board| {
            strings::lods(board, op, size)
        }),
        Kind::Stos | Kind::Movs => strings::move_or_fill(board, op, place, probe),
        Kind::Rare | Kind::Trap => rare::execute_rare(board, op, place, probe),
    }
}

/// AH:AL, DX:AX or EDX:EAX.
#[inline(always)]
fn set_accumulator_pair(board: &mut Board, low: u32, high: u32, size: Size) {
    board.cpu.write(Reg::Ax, size, low);
    board.cpu.write(upper_accumulator(size), size, high);
}

fn divide(board: &mut Board, op: &Op, place: FarPtr) {
    let size = op.size;
    let high = u64::from(board.cpu.read(upper_accumulator(size), size));
    let dividend = high << size.bits() | u64::from(board.cpu.read(Reg::Ax, size));
    board.counters.divides += 1;
    match alu::divide(dividend, operands::first(board, op, size), op.kind == Kind::Idiv, size) {
        Some((quotient, remainder)) => set_accumulator_pair(board, quotient, remainder, size),
        None => board.fault(vector::DIVIDE_ERROR, place),
    }
}

fn close_polling_loop<P: Probe>(board: &mut Board, op: &Op, place: FarPtr, probe: &mut P) {
    let again = board.cpu.flags.holds(op.condition);
    branch(board, op, again);
    // The loop is decoded again, since the cache checks only the jump's own bytes.
    if again
        && board.cpu.get(Reg::Dx) == STATUS_PORT
        && let Detail::Poll { body_cost, test_cost } = op.detail && let jump_cost = op.cost + op.taken_cost && let Some(mask) = cache::polling_loop_before(board, op, place)
        // Entered part way or interrupted, the pass may not have tested the last reading.
        && (board.clock.now() - board.vga.status_read_at()).nanos() == u64::from(u32::from(test_cost) + jump_cost)
    {
        board.skip_status_polls(mask, u32::from(body_cost) + jump_cost, probe);
    }
}

#[inline(always)]
fn upper_accumulator(size: Size) -> Slot {
    if size == Size::Byte { Half::Ah.into() } else { Reg::Dx.into() }
}
