//! The word that was last written is handed from step to step in a register of the host.
//!
//! A loop's counter would otherwise be stored and loaded again at every step, and the host waits
//! for each such load. This works out which variable's word each instruction is sure to be handed.

use crate::bytecode::{Op, Slot, ThreeOperands};
use crate::program::Executable;

#[derive(Clone, Copy, PartialEq)]
enum Held {
    /// No step leads here yet. The interpreter hands over whatever is asked.
    Anything,
    Word(Slot),
    Nothing,
}

/// What the step for `op` hands on.
fn after(op: &Op, before: Held) -> Held {
    match *op {
        Op::Move16(to, _)
        | Op::ZeroExtend8(to, _)
        | Op::SignExtend8(to, _)
        | Op::LoadElement8To16(to, _)
        | Op::LoadElement16(to, _)
        | Op::Load8To16(to, _)
        | Op::Load16(to, _)
        | Op::Add16(ThreeOperands(to, ..))
        | Op::Subtract16(ThreeOperands(to, ..))
        | Op::Multiply16(ThreeOperands(to, ..))
        | Op::And16(ThreeOperands(to, ..))
        | Op::ShiftRight16(ThreeOperands(to, ..))
        | Op::Linear16 { slots: ThreeOperands(to, ..), .. } => Held::Word(to),
        Op::Step16(step) => Held::Word(step.variable),
        // These leave a store into the held word itself to the interpreter.
        Op::StoreElement8(..) | Op::StoreElement16(..) if matches!(before, Held::Word(slot) if slot.frame_mask == 0) => {
            before
        }
        Op::Nop
        | Op::Jump(_)
        | Op::JumpEqual16(_)
        | Op::JumpUnequal16(_)
        | Op::JumpLess16(..)
        | Op::JumpAtMost16(..)
        | Op::JumpOnElement8 { .. }
            if before != Held::Anything =>
        {
            before
        }
        _ => Held::Nothing,
    }
}

/// For each instruction.
pub fn held_words(executable: &Executable) -> Vec<Option<Slot>> {
    let code = &executable.code;
    let mut held = vec![Held::Anything; code.len() + 1];
    // Returns can go to any of these.
    executable.traps.iter().flatten().for_each(|&index| held[index as usize] = Held::Nothing);
    let mut pending: Vec<usize> = (0..code.len()).rev().collect();
    while let Some(index) = pending.pop() {
        let Some(mut op) = code.get(index).map(|instruction| instruction.op) else { continue };
        let handed = after(&op, held[index]);
        let following = (!matches!(op, Op::Jump(_))).then_some(index + 1);
        for next in following.into_iter().chain(op.target_mut().map(|target| target.0 as usize)) {
            let met =
                if [Held::Anything, handed].contains(&held[next]) { handed } else { Held::Nothing };
            if std::mem::replace(&mut held[next], met) != met {
                pending.push(next);
            }
        }
    }
    held.into_iter()
        .map(|held| if let Held::Word(slot) = held { Some(slot) } else { None })
        .collect()
}
