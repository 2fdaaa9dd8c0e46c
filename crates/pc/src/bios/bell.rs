//! The beep of character 7.

use super::time::count_tick;
use crate::board::Board;
use crate::devices::Irq;
use crate::map::vector;

/// An estimate: it differed from one BIOS to the next.
const MILLISECONDS: u32 = 250;
/// Timer 2 as a square wave of 896 Hz.
const TONE: [(u16, u8); 3] = [(0x43, 0xB6), (0x42, 0x33), (0x42, 0x05)];
const SPEAKER_PORT: u16 = 0x61;
const SPEAKER_ON: u8 = 3;

/// The program waits until it is over.
pub(super) fn ring(board: &mut Board) {
    TONE.into_iter().for_each(|(port, value)| board.port_out8(port, value));
    let before = board.port_in8(SPEAKER_PORT);
    board.port_out8(SPEAKER_PORT, before | SPEAKER_ON);
    // A program's own handler cannot run in here, and gets one tick afterwards.
    let keeps_time = !board.is_hooked(Irq::Timer.vector()) && !board.is_hooked(vector::USER_TICK);
    for _ in 0..MILLISECONDS {
        board.clock.spend(1_000_000);
        if keeps_time && board.pit.take_tick(board.clock.now()) {
            count_tick(board);
        }
    }
    board.port_out8(SPEAKER_PORT, before);
}
