//! The shadow registers, which the vertical blank copies to the chips and from them.

use super::locations::*;
use crate::hardware::Board;
use crate::hardware::controls::Switch;
use crate::hardware::memory::Memory;
use crate::hardware::registers::{CHACTL, CHBASE, COLBK, DMACTL, PRIOR, Registers};

/// What attract mode leaves of a colour, and what is left otherwise.
pub const DIMMED: u8 = 0xF6;
pub const UNDIMMED: u8 = 0xFE;

/// The locations from PADDL0 to the last STRIG.
pub type ControlShadows = [u8; 24];

#[inline]
pub fn copy_display(memory: &Memory, chips: &mut Registers) {
    let (shift, mask) = (memory[COLRSH], memory[DRKMSK]);
    // The first eight are done as one word, as this runs in every frame.
    let eight = |byte: u8| u64::from_ne_bytes([byte; 8]);
    let colours = (u64::from_ne_bytes(memory.array(PCOLR0)) ^ eight(shift)) & eight(mask);
    chips.set_colours(colours.to_ne_bytes());
    chips[COLBK] = (memory[COLOR4] ^ shift) & mask;
    chips.set_display_list(memory.word(SDLSTL));
    for (register, shadow) in [(DMACTL, SDMCTL), (PRIOR, GPRIOR), (CHBASE, CHBAS), (CHACTL, CHACT)]
    {
        chips[register] = memory[shadow];
    }
}

/// The XL has two ports, and shows them again as the third and fourth.
pub fn of_controls(board: &Board) -> ControlShadows {
    let (controls, sticks) = (&board.controls, [board.port_a() & 15, board.port_a() >> 4]);
    let triggers = [Switch::Trigger, Switch::SecondTrigger].map(|switch| controls.bits(switch, 1));
    std::array::from_fn(|at| match PADDL0 + at as u16 {
        ..STICK0 => controls.paddles[at % 4],
        STICK0..PTRIG0 => sticks[at % 2],
        PTRIG0..STRIG0 => sticks[at / 2 % 2] >> (2 + at % 2) & 1,
        _ => triggers[at % 2],
    })
}
