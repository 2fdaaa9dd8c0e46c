//! The native routines of the unit Dos. The rest of it is Pascal, on top of `Intr`.

use octant_machine::Probe;
use octant_pc::cpu::Slot;
use octant_pc::{Board, FarPtr, Reg, Seg, Size, bios};

use crate::arguments::{load_words, store_words};
use crate::costs;
use crate::task::Task;

routines!(Routine: Intr, GetTime, GetIntVec, SetIntVec);

/// The fields of a `Registers` record, before its flags.
fn record_fields() -> [Slot; 9] {
    let [ax, bx, cx, dx, bp, si, di] =
        [Reg::Ax, Reg::Bx, Reg::Cx, Reg::Dx, Reg::Bp, Reg::Si, Reg::Di].map(Slot::from);
    [ax, bx, cx, dx, bp, si, di, Seg::Ds.into(), Seg::Es.into()]
}

#[derive(Clone, Hash)]
pub(super) struct InterruptCall {
    number: u8,
    record: FarPtr,
    /// The caller's DS and BP, once the handler has been entered.
    saved: Option<FarPtr>,
}

pub(super) fn call<P: Probe>(board: &mut Board, routine: Routine, probe: &mut P) -> Option<Task> {
    match routine {
        Routine::GetTime => board.clock.spend(board.model.time(costs::GET_TIME)),
        _ => board.clock.charge(costs::SIMPLE_CALL),
    }
    match routine {
        Routine::Intr => {
            let (record, number) = (board.pop_far(), board.pop() as u8);
            return Some(Task::Interrupt(InterruptCall { number, record, saved: None }));
        }
        // The hour is stored last, so `GetTime(d, d, d, e)` leaves it in `d`.
        Routine::GetTime => {
            let (hour, minute, second, hundredths) = bios::time_of_day(board);
            for part in [hundredths, second, minute, hour] {
                let variable = board.pop_far();
                store_words(board, variable, &[part.into()], probe);
            }
        }
        Routine::GetIntVec => {
            let (variable, number) = (board.pop_far(), board.pop() as u8);
            board.store_bytes(variable, &u32::from(board.vector(number)).to_le_bytes(), probe);
        }
        Routine::SetIntVec => {
            let (handler, number) = (board.pop_far(), board.pop() as u8);
            board.set_vector(number, handler);
        }
    }
    None
}

impl InterruptCall {
    pub(super) fn advance<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> bool {
        let Some(saved) = self.saved else {
            self.saved = Some(board.cpu.pointer(Seg::Ds, Reg::Bp));
            for (field, value) in
                record_fields().into_iter().zip(load_words::<9>(board, self.record))
            {
                board.cpu.write(field, Size::Word, value.into());
            }
            board.interrupt(self.number);
            return false;
        };
        let values = record_fields().map(|field| board.cpu.read(field, Size::Word) as u16);
        store_words(board, self.record, &values, probe);
        store_words(board, self.record.plus(2 * 9), &[board.cpu.flags()], probe);
        board.cpu.set_pointer(Seg::Ds, Reg::Bp, saved);
        true
    }
}
