//! What a step does for an instruction that goes to the library, a device or machine code.

use octant_machine::NoProbe;
use octant_pc::{Pc, Reg};
use octant_runtime::Progress;

use super::Context;
use crate::bytecode::Op;
use crate::vm::memory::Memory;
use crate::vm::{Call, Exit};

/// Runs the instruction `index`, with the clock up to date. Returns the next, unless it has given up
/// control.
#[inline(never)]
pub(super) fn delegate(pc: &mut Pc, context: &mut Context, index: u32) -> Option<u32> {
    let Context { program, frame, .. } = *context;
    let instruction = &program.executable.code[index as usize];
    let mut note_call = || {
        if instruction.counted {
            context.state.call = Call { instruction: index, frame: pc.board.cpu.get(Reg::Bp) };
        }
    };
    let next = match instruction.op {
        Op::Native { native, return_to } => {
            note_call();
            match context.state.library.call(pc, native, return_to.address(), &mut NoProbe) {
                Ok(Progress::UnderWay) => Err(Exit::MachineCode),
                _ => Ok(index + 1),
            }
        }
        // Most assembler routines come straight back, and need not go round by the machine.
        Op::Execute(code) if program.executable.instruction_at(code.address()).is_none() => {
            note_call();
            pc.board.cpu.jump(code.address());
            pc.board.counters.iterations += std::mem::take(&mut context.passes);
            let back = pc.run_to_trap().then(|| pc.board.cpu.location());
            let next = back.and_then(|back| program.executable.instruction_at(back));
            next.inspect(|_| context.frame = Memory::new(pc).frame).ok_or(Exit::MachineCode)
        }
        _ => Memory { pc, frame }.other(instruction, index, context.state, program, &mut NoProbe),
    };
    next.map_err(|exit| context.exit = Some(exit)).ok()
}
