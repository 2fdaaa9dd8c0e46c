//! A call of `Intr` that is under way.

use octant_machine::Probe;
use octant_pc::cpu::Slot;
use octant_pc::{Board, FarPtr, Reg, Seg, Size};

use crate::arguments::{load_words, store_words};

/// The fields of a `Registers` record, before its flags.
fn record_fields() -> [Slot; 9] {
    let [ax, bx, cx, dx, bp, si, di] =
        [Reg::Ax, Reg::Bx, Reg::Cx, Reg::Dx, Reg::Bp, Reg::Si, Reg::Di].map(Slot::from);
    [ax, bx, cx, dx, bp, si, di, Seg::Ds.into(), Seg::Es.into()]
}

#[derive(Clone, Hash)]
pub(crate) struct InterruptCall {
    number: u8,
    record: FarPtr,
    /// The caller's DS and BP, once the handler has been entered.
    saved: Option<FarPtr>,
}

impl InterruptCall {
    pub(crate) fn new(number: u8, record: FarPtr) -> Self {
        Self { number, record, saved: None }
    }

    pub(crate) fn advance<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> bool {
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
