//! How a program finds the XMS and EMS drivers, and the calls that reach them.

use octant_machine::Probe;

use super::Dos;
use crate::FarPtr;
use crate::board::Board;
use crate::cpu::{Half, Reg, Seg};
use crate::map::rom;

pub(super) const MULTIPLEX: u8 = 0x2F;
pub(super) const EMS: u8 = 0x67;
/// The XMS driver's entry calls the ROM's trap for this interrupt, which nothing else uses.
pub(super) const XMS: u8 = 0xE7;
pub(super) const EMS_DEVICE: &str = "EMMXXXX0";

/// A device header, whose name programs look for in the segment of interrupt 67h.
const EMS_HEADER: FarPtr = FarPtr::new(0x0200, 0);
const XMS_ENTRY: FarPtr = FarPtr::new(0x0202, 0);

pub(super) fn install(board: &mut Board) {
    const JUMP_FAR: u8 = 0xEA;
    let handler = |number| u32::from(rom::handler(number)).to_le_bytes();
    let ems = [EMS_DEVICE.as_bytes(), &[JUMP_FAR], &handler(EMS)].concat();
    // A short jump and three nops, which other drivers may patch; then pushf, call far and retf.
    let xms = [&[0xEB, 3, 0x90, 0x90, 0x90, 0x9C, 0x9A][..], &handler(XMS), &[0xCB]].concat();
    super::place(board, EMS_HEADER.plus(10), &ems);
    super::place(board, XMS_ENTRY, &xms);
    board.set_vector(EMS, EMS_HEADER.plus(18));
}

impl Dos {
    pub(super) fn driver_call<P: Probe>(&mut self, board: &mut Board, number: u8, probe: &mut P) {
        board.idle.note_activity();
        match (number, board.cpu.get(Reg::Ax)) {
            (EMS, _) => self.ems.serve(board, probe),
            (XMS, _) => self.xms.serve(board, probe),
            (_, 0x4300) => board.cpu.set_half(Half::Al, 0x80),
            (_, 0x4310) => board.cpu.set_pointer(Seg::Es, Reg::Bx, XMS_ENTRY),
            // No Windows, network or CD-ROM answers.
            _ => {}
        }
    }
}
