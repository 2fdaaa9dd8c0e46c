//! Reporting, saving and restoring the video state (interrupt 10h, 1Bh and 1Ch).

use octant_machine::Probe;

use super::{mode_table, text};
use crate::board::Board;
use crate::cpu::{Half, Reg, Seg};
use crate::map::data;

/// The display combination code of a VGA with a colour monitor.
pub(super) const VGA_COLOUR: u8 = 8;
/// A saved state's size is given in blocks of this many bytes.
const BLOCK: usize = 64;

/// The parts of the state that `wanted` names: bit 0 for the registers, bit 1 for the data
/// area and bit 2 for the DAC. Their layout in a buffer is each BIOS's own affair.
fn state_parts(board: &mut Board, wanted: u16) -> Vec<&mut [u8]> {
    let (before, after) = board.ram.split_at_mut(data::LAST_ROW as usize);
    let vga = &mut board.vga;
    let parts: [(u16, &mut [u8]); 8] = [
        (1, std::slice::from_mut(&mut vga.miscellaneous)),
        (1, &mut vga.sequencer.registers),
        (1, &mut vga.graphics.registers),
        (1, &mut vga.crtc.registers),
        (1, &mut vga.attribute.registers),
        (2, &mut before[data::VIDEO_MODE as usize..data::CRTC_PORT as usize]),
        (2, &mut after[..=(data::MODE_OPTIONS - data::LAST_ROW) as usize]),
        (4, vga.dac.colours.as_flattened_mut()),
    ];
    parts.into_iter().filter(|(bit, _)| wanted & bit != 0).map(|(_, part)| part).collect()
}

pub(super) fn state_service<P: Probe>(board: &mut Board, function: u8, wanted: u16, probe: &mut P) {
    let buffer = board.cpu.pointer(Seg::Es, Reg::Bx);
    let state = state_parts(board, wanted).concat();
    match function {
        0 => board.cpu.set(Reg::Bx, state.len().div_ceil(BLOCK) as u16),
        1 => board.store_bytes(buffer, &state, probe),
        2 => {
            let saved = board.load_bytes(buffer, state.len());
            let places = state_parts(board, wanted).into_iter().flatten();
            places.zip(saved).for_each(|(place, byte)| *place = byte);
            board.vga.dac.colours.as_flattened_mut().iter_mut().for_each(|level| *level &= 0x3F);
            board.vga.resynchronise(board.clock.now());
        }
        _ => return board.unknown_service(0x10),
    }
    board.cpu.set_half(Half::Al, 0x1C);
}

/// Function 1Bh's table, which begins with a copy of the data area.
pub(super) fn report_state<P: Probe>(board: &mut Board, probe: &mut P) {
    let mut table = [0; 64];
    table[4..0x22].copy_from_slice(&board.peek::<0x1E>(data::VIDEO_MODE));
    table[0x22..0x26].copy_from_slice(&[
        text::text_rows(board),
        board.peek8(data::CHARACTER_HEIGHT),
        0,
        VGA_COLOUR,
    ]);
    let colours: u16 =
        mode_table::surface(board, 0).map_or(16, |surface| 1 << surface.bits_per_pixel());
    table[0x27..0x29].copy_from_slice(&colours.to_le_bytes());
    // 256 KB.
    table[0x31] = 3;
    board.store_bytes(board.cpu.pointer(Seg::Es, Reg::Di), &table, probe);
    board.cpu.set_half(Half::Al, 0x1B);
}
