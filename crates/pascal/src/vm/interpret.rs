//! The interpreter, with the instructions that most loops are made of. It runs all of a traced
//! program, and of any other what the [`threaded`] code leaves to it.

use octant_machine::{PeriodTime, Probe, Work};
use octant_pc::{FarPtr, Pc, Reg};
use octant_runtime::{Fault, Progress, arithmetic};

use super::memory::{Memory, frame_of};
use super::{Call, Exit, State, threaded};
use crate::bytecode::{Op, Role, Step, ThreeOperands};
use crate::costs::longs;
use crate::layout::STACK_RESERVE;
use crate::program::Program;

/// Runs at least one instruction, and goes on until a statement starts with the clock due.
///
/// On return `state.next` is that statement's instruction, or else the one that gave up control.
#[inline(never)]
pub(super) fn interpret<P: Probe>(
    pc: &mut Pc,
    state: &mut State,
    program: &Program,
    steps: &[threaded::Step],
    probe: &mut P,
) -> Exit {
    let code = &program.executable.code[..];
    let mut memory = Memory::new(pc);
    let mut rest = code[state.next as usize..].iter();
    // The clock's countdown, which is written back around anything that may look at it.
    let mut left = memory.pc.board.clock.left;
    let (mut passes, mut arithmetic) = (0, 0);

    macro_rules! timed {
        ($action:expr) => {{
            memory.pc.board.clock.left = left;
            let result = $action;
            left = memory.pc.board.clock.left;
            result
        }};
    }
    macro_rules! index {
        () => {
            (code.len() - rest.len() - 1) as u32
        };
    }
    macro_rules! now {
        () => {
            if P::ON { timed!(memory.pc.board.clock.now()) } else { PeriodTime::ZERO }
        };
    }
    macro_rules! load {
        ($read:ident, $set:ident, $to:expr, $from:expr) => {{
            let from = memory.pointer($from).linear();
            let value = timed!(memory.pc.board.$read(from));
            memory.$set($to, value.into());
        }};
    }
    macro_rules! store {
        ($get:ident, $write:ident, $to:expr, $from:expr) => {{
            let (to, value) = (memory.pointer($to).linear(), memory.$get($from));
            timed!(memory.pc.board.$write(to, value, probe));
        }};
    }
    macro_rules! binary {
        ($get:ident, $set:ident, $slots:expr, $operation:expr) => {{
            let ThreeOperands(to, left, right) = $slots;
            let result = $operation(memory.$get(left), memory.$get(right));
            memory.$set(to, result);
        }};
    }

    let taken_jump = i64::from(program.executable.taken_jump);
    let entry = (state.next, left);
    let exit = 'exit: loop {
        let next = code.len() - rest.len();
        if !P::ON && steps[next].is_threaded {
            let (next, exit) = timed!(threaded::run(memory.pc, steps, program, state, next as u32));
            rest = code[next as usize..].iter();
            if let Some(exit) = exit {
                rest.next();
                break exit;
            }
            memory.frame = frame_of(memory.pc);
        }
        let Some(instruction) = rest.next() else { unreachable!("the last instruction is a jump") };
        if left <= 0 {
            std::hint::cold_path();
            if instruction.role == Role::Start && (index!(), left) != entry {
                break Exit::Due;
            }
        }

        if P::ON {
            match (instruction.role, instruction.site) {
                (Role::Start, Some(site)) => probe.statement(site, now!()),
                (Role::Resume, Some(site)) => probe.resume(site, now!()),
                _ => {}
            }
            arithmetic += u64::from(instruction.arithmetic);
        }
        left -= i64::from(instruction.cost);
        let target = 'jump: {
            macro_rules! jump_if {
                ($holds:expr, $target:expr) => {{
                    passes += u64::from(instruction.counted);
                    if $holds {
                        left -= taken_jump;
                        break 'jump $target.0 as usize;
                    }
                    // Keeps this a branch. As a conditional move, the next instruction's operands
                    // would have to wait for this one's result.
                    std::hint::black_box(());
                }};
            }
            macro_rules! step {
                ($get:ident, $set:ident, $step:expr) => {{
                    let Step { variable, limit, step, target } = $step;
                    let value = memory.$get(variable);
                    passes += u64::from(instruction.counted);
                    if value != memory.$get(limit) {
                        memory.$set(variable, value.wrapping_add(step as _));
                        left -= taken_jump;
                        break 'jump target.0 as usize;
                    }
                }};
            }
            macro_rules! note_call {
                () => {
                    if instruction.counted {
                        state.call =
                            Call { instruction: index!(), frame: memory.pc.board.cpu.get(Reg::Bp) };
                    }
                };
            }
            match instruction.op {
                Op::Nop => {}
                Op::Move8(to, from) => memory.set::<1>(to, memory.get(from)),
                Op::Move16(to, from) => memory.set::<2>(to, memory.get(from)),
                Op::Move32(to, from) => memory.set::<4>(to, memory.get(from)),
                Op::Move48(to, from) => memory.set::<6>(to, memory.get(from)),
                Op::ZeroExtend8(to, from) => memory.set16(to, memory.get8(from).into()),
                Op::SignExtend8(to, from) => memory.set16(to, memory.get8(from) as i8 as u16),
                Op::ZeroExtend16(to, from) => memory.set32(to, memory.get16(from).into()),
                Op::SignExtend16(to, from) => memory.set32(to, (memory.get16(from) as i16).into()),

                Op::LoadElement8(to, ref element) => {
                    memory.set::<1>(to, memory.get_element(element))
                }
                Op::LoadElement8To16(to, ref element) => {
                    memory.set16(to, memory.get_element::<1>(element)[0].into())
                }
                Op::LoadElement16(to, ref element) => {
                    memory.set::<2>(to, memory.get_element(element))
                }
                Op::StoreElement8(ref element, from) => {
                    let now = now!();
                    memory.set_element::<1, P>(element, memory.get(from), probe, now);
                }
                Op::StoreElement16(ref element, from) => {
                    let now = now!();
                    memory.set_element::<2, P>(element, memory.get(from), probe, now);
                }
                Op::Load8(to, ref from) => load!(read8, set8, to, from),
                Op::Load8To16(to, ref from) => load!(read8, set16, to, from),
                Op::Load16(to, ref from) => load!(read16, set16, to, from),
                Op::Store8(ref to, from) => store!(get8, write8, to, from),
                Op::Store16(ref to, from) => store!(get16, write16, to, from),
                Op::Pointer(to, ref address) => {
                    let pointer = memory.pointer(address);
                    memory.set32(to, u32::from(pointer) as i32);
                }

                Op::Add8(slots) => binary!(get8, set8, slots, u8::wrapping_add),
                Op::Subtract8(slots) => binary!(get8, set8, slots, u8::wrapping_sub),
                Op::And8(slots) => binary!(get8, set8, slots, |a, b| a & b),
                Op::Add16(slots) => binary!(get16, set16, slots, u16::wrapping_add),
                Op::Subtract16(slots) => binary!(get16, set16, slots, u16::wrapping_sub),
                Op::Linear16 { slots, scale, constant } => {
                    binary!(get16, set16, slots, |a: u16, b: u16| a
                        .wrapping_add(b.wrapping_mul(scale))
                        .wrapping_add(constant));
                }
                Op::Multiply16(slots) => binary!(get16, set16, slots, u16::wrapping_mul),
                Op::And16(slots) => binary!(get16, set16, slots, |a, b| a & b),
                Op::Or16(slots) => binary!(get16, set16, slots, |a, b| a | b),
                Op::Xor16(slots) => binary!(get16, set16, slots, |a, b| a ^ b),
                // The processor takes the count modulo 32, whatever the operand's width.
                Op::ShiftLeft16(slots) => binary!(get16, set16, slots, |a, b| u32::from(a)
                    .wrapping_shl(u32::from(b))
                    as u16),
                Op::ShiftRight16(slots) => binary!(get16, set16, slots, |a, b| u32::from(a)
                    .wrapping_shr(u32::from(b))
                    as u16),
                Op::Divide16 { slots: ThreeOperands(to, dividend, divisor), signed, remainder } => {
                    memory.pc.board.counters.divides += u64::from(instruction.counted);
                    let Some(results) = arithmetic::divide_words(
                        memory.get16(dividend),
                        memory.get16(divisor),
                        signed,
                    ) else {
                        break 'exit Fault::DivisionByZero.into();
                    };
                    memory.set16(to, if remainder { results.1 } else { results.0 });
                }
                Op::Add32(slots) => binary!(get32, set32, slots, i32::wrapping_add),
                Op::Subtract32(slots) => binary!(get32, set32, slots, i32::wrapping_sub),
                Op::Long(operator, ThreeOperands(to, first, right)) => {
                    let more = longs::wide_division(memory.pc.board.model, memory.get32(right));
                    if let Some(nanos) = more.filter(|_| operator.divides()) {
                        left -= i64::from(nanos);
                        arithmetic += u64::from(nanos);
                    }
                    memory.pc.board.counters.divides +=
                        u64::from(instruction.counted && operator.divides());
                    match arithmetic::long(operator, memory.get32(first), memory.get32(right)) {
                        Ok(result) => memory.set32(to, result),
                        Err(fault) => break 'exit fault.into(),
                    }
                }

                Op::Jump(target) => jump_if!(true, target),
                Op::JumpEqual8(test) => {
                    jump_if!(memory.get8(test.left) == memory.get8(test.right), test.target)
                }
                Op::JumpUnequal8(test) => {
                    jump_if!(memory.get8(test.left) != memory.get8(test.right), test.target)
                }
                Op::JumpOnElement8 { ref element, value, equal, target } => {
                    jump_if!((memory.get_element(element) == [value]) == equal, target)
                }
                Op::JumpEqual16(test) => {
                    jump_if!(memory.get16(test.left) == memory.get16(test.right), test.target)
                }
                Op::JumpUnequal16(test) => {
                    jump_if!(memory.get16(test.left) != memory.get16(test.right), test.target)
                }
                Op::JumpLess16(test, bias) => jump_if!(
                    memory.get16(test.left) ^ bias < memory.get16(test.right) ^ bias,
                    test.target
                ),
                Op::JumpAtMost16(test, bias) => jump_if!(
                    memory.get16(test.left) ^ bias <= memory.get16(test.right) ^ bias,
                    test.target
                ),
                Op::JumpIf32(test, comparison) => {
                    jump_if!(
                        comparison.holds(memory.get32(test.left).cmp(&memory.get32(test.right))),
                        test.target
                    );
                }
                Op::JumpIfReal(test, comparison) => jump_if!(
                    comparison.holds(timed!(memory.reborrow().compare_reals(test, probe))),
                    test.target
                ),
                Op::JumpIfFloat(test, comparison) => jump_if!(
                    comparison.holds(timed!(memory.reborrow().compare_floats(test, probe))),
                    test.target
                ),
                Op::JumpInRange { value, low, span, inside, target } => {
                    jump_if!((memory.get16(value).wrapping_sub(low) <= span) == inside, target);
                }
                Op::Step8(step) => step!(get8, set8, step),
                Op::Step16(step) => step!(get16, set16, step),

                Op::Push16(from) => memory.pc.board.push(memory.get16(from)),
                Op::Push { from, words } => (0..words.into())
                    .rev()
                    .for_each(|word: i32| memory.pc.board.push(memory.get16(from.plus(2 * word)))),
                Op::PushPointer(ref address) => {
                    let pointer = memory.pointer(address);
                    memory.pc.board.push_far(pointer);
                }
                Op::Discard(bytes) => memory.drop_stack(bytes),
                Op::Call { target, far, return_to } => {
                    note_call!();
                    if far {
                        memory.pc.board.push(return_to.address().segment);
                    }
                    memory.pc.board.push(return_to.address().offset);
                    break 'jump target.0 as usize;
                }
                Op::Native { native, return_to } => {
                    note_call!();
                    let called =
                        timed!(state.library.call(memory.pc, native, return_to.address(), probe));
                    if let Ok(Progress::UnderWay) = called {
                        break 'exit Exit::MachineCode;
                    }
                }
                Op::Enter { size, check } => {
                    if check
                        && memory.pc.board.cpu.get(Reg::Sp) < size.saturating_add(STACK_RESERVE)
                    {
                        break 'exit Fault::StackOverflow.into();
                    }
                    memory.enter(size);
                }
                Op::Return { near, pop } => {
                    memory.leave();
                    let offset = memory.pc.board.pop();
                    let back = FarPtr::new(
                        near.map_or_else(|| memory.pc.board.pop(), |entry| entry.address().segment),
                        offset,
                    );
                    memory.drop_stack(pop);
                    if let Some(next) = program.executable.instruction_at(back) {
                        break 'jump next as usize;
                    }
                    memory.pc.board.cpu.jump(back);
                    break 'exit Exit::MachineCode;
                }
                Op::SetResult { from, size: 2, .. } => {
                    memory.pc.board.cpu.set(Reg::Ax, memory.get16(from))
                }
                Op::TakeResult { to, size: 2, .. } => {
                    memory.set16(to, memory.pc.board.cpu.get(Reg::Ax))
                }
                _ => {
                    match timed!(memory.reborrow().other(
                        instruction,
                        index!(),
                        state,
                        program,
                        probe
                    )) {
                        Ok(next) => break 'jump next as usize,
                        Err(exit) => break 'exit exit,
                    }
                }
            }
            continue 'exit;
        };
        rest = code[target..].iter();
    };
    memory.pc.board.clock.left = left;
    memory.pc.board.counters.iterations += passes;
    probe.work(Work::Arithmetic, PeriodTime::from_nanos(arithmetic));
    state.next = index!();
    exit
}
