//! The native routines of the unit Dos. The rest of it is Pascal, on top of `Intr`.

use octant_machine::Probe;

use super::task::Task;
use crate::address::Size;
use crate::costs::library;
use crate::x86::Slot;
use crate::{FarPtr, Pc, Reg, Seg};

super::routines!(Intr, GetTime, GetIntVec, SetIntVec);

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

impl Pc {
    pub(super) fn call_dos<P: Probe>(&mut self, routine: Routine, probe: &mut P) -> Option<Task> {
        self.clock.charge(library::SIMPLE_CALL);
        match routine {
            Routine::Intr => {
                let (record, number) = (self.pop_far(), self.pop() as u8);
                return Some(Task::Interrupt(InterruptCall { number, record, saved: None }));
            }
            // The hour is stored last, so `GetTime(d, d, d, e)` leaves it in `d`.
            Routine::GetTime => {
                let (hour, minute, second, hundredths) = self.time_of_day();
                for part in [hundredths, second, minute, hour] {
                    let variable = self.pop_far();
                    self.store_words(variable, &[part.into()], probe);
                }
            }
            Routine::GetIntVec => {
                let (variable, number) = (self.pop_far(), self.pop() as u8);
                self.store_bytes(variable, &u32::from(self.vector(number)).to_le_bytes(), probe);
            }
            Routine::SetIntVec => {
                let (handler, number) = (self.pop_far(), self.pop() as u8);
                self.set_vector(number, handler);
            }
        }
        None
    }

    pub(super) fn advance_interrupt_call<P: Probe>(
        &mut self,
        call: &mut InterruptCall,
        probe: &mut P,
    ) -> bool {
        let Some(saved) = call.saved else {
            call.saved = Some(self.cpu.pointer(Seg::Ds, Reg::Bp));
            for (field, value) in record_fields().into_iter().zip(self.load_words::<9>(call.record))
            {
                self.cpu.write(field, Size::Word, value.into());
            }
            self.interrupt(call.number);
            return false;
        };
        let values = record_fields().map(|field| self.cpu.read(field, Size::Word) as u16);
        self.store_words(call.record, &values, probe);
        self.store_words(call.record.plus(2 * 9), &[self.cpu.flags()], probe);
        self.cpu.set_pointer(Seg::Ds, Reg::Bp, saved);
        true
    }
}
