//! The native routines of the unit Dos. The rest of it is Pascal, on top of `Intr`.

use octant_machine::Probe;
use octant_pc::{Board, bios};

use crate::arguments::store_words;
use crate::costs;
use crate::task::{InterruptCall, Task};

routines!(Routine: Intr, GetTime, GetIntVec, SetIntVec);

pub(super) fn call<P: Probe>(board: &mut Board, routine: Routine, probe: &mut P) -> Option<Task> {
    match routine {
        Routine::GetTime => board.spend(costs::GET_TIME, 1),
        _ => board.spend(costs::SERVICE_CALL, 1),
    }
    match routine {
        Routine::Intr => {
            let (record, number) = (board.pop_far(), board.pop() as u8);
            return Some(Task::Interrupt(InterruptCall::new(number, record)));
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
