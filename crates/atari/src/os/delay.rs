//! What the operating system spends time on: clicking, beeping, and waiting for a cassette.

use std::collections::VecDeque;

use octant_machine::{Probe, Work};

use super::status::{Io, Unfinished};
use crate::costs::system as cost;
use crate::hardware::Board;
use crate::hardware::clock::{FRAME_CYCLES, LINE_CYCLES};

/// A click counts down from 126 into CONSOL, by two for each step of VCOUNT.
const CLICK_WRITES: u16 = 64;
const VCOUNT_CYCLES: u32 = 2 * LINE_CYCLES;

#[derive(Clone, Copy, Hash)]
enum Delay {
    Clicks {
        writes_left: u16,
    },
    /// These end at a machine cycle.
    Beep {
        until: u64,
        value: u8,
    },
    Silence {
        until: u64,
    },
}

/// A routine adds its delays when there are none, and is pending until they are over.
#[derive(Clone, Default, Hash)]
pub struct Delays(VecDeque<Delay>);

impl Delays {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_clicks(&mut self, clicks: u16) {
        self.0.push_back(Delay::Clicks { writes_left: clicks * CLICK_WRITES });
    }

    pub fn add_beep(&mut self, frames: u32, board: &Board) {
        self.0.push_back(Delay::Beep { until: self.end_after(frames, board), value: 0 });
    }

    pub fn add_silence(&mut self, frames: u32, board: &Board) {
        self.0.push_back(Delay::Silence { until: self.end_after(frames, board) });
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn finish<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> Io<()> {
        while let Some(delay) = self.0.front_mut() {
            if board.clock.must_pause() {
                return Err(Unfinished::Pending);
            }
            if !delay.advance(board, probe) {
                self.0.pop_front();
            }
        }
        Ok(())
    }

    fn end_after(&self, frames: u32, board: &Board) -> u64 {
        let start = match self.0.back() {
            Some(&(Delay::Beep { until, .. } | Delay::Silence { until })) => until,
            _ => board.clock.machine_cycle(),
        };
        start + u64::from(frames) * u64::from(FRAME_CYCLES)
    }
}

impl Delay {
    /// Takes one step, or says that there is none left.
    fn advance<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> bool {
        let now = board.clock.machine_cycle();
        let cycles = match self {
            Self::Clicks { writes_left: writes_left @ 1.. } => {
                *writes_left -= 1;
                board.move_speaker((*writes_left % CLICK_WRITES * 2) as u8);
                let clock = &board.clock;
                clock.cycles_in(VCOUNT_CYCLES - clock.beam() % VCOUNT_CYCLES)
            }
            Self::Beep { until, value } if now < *until => {
                *value = !*value;
                board.move_speaker(*value);
                cost::BEEP_HALF_WAVE
            }
            Self::Silence { until } if now < *until => {
                let (clock, left) = (&board.clock, (*until - now).min(FRAME_CYCLES.into()));
                clock.cycles_in(left as u32).min(clock.until_pause())
            }
            _ => return false,
        };
        board.clock.charge_for(Work::Waiting, cycles, probe);
        true
    }
}
