//! What the operating system does sixty times a second, and whether that leaves a program idle.

use octant_machine::pokey::SPEAKER;

use super::idle::Wait;
use super::keyboard::NO_KEY;
use super::locations::*;
use super::shadows::{self, DIMMED, UNDIMMED};
use super::{Os, rom};
use crate::costs::system as cost;
use crate::hardware::controls::Switch;
use crate::hardware::registers::{DLI, DMACTL, NMIEN, VSCROL};

/// The line by which the vertical blank has read the paddles and started their next scan.
const PADDLE_SCAN_LINE: u32 = 246;
/// Attract mode is on from this value of ATRACT.
const ATTRACTING: u8 = 0x80;

impl Os {
    /// Whether the program has routines of its own that interrupts run.
    #[inline]
    pub fn has_interrupt_routines(&self) -> bool {
        self.has_vertical_blank_routines()
            || self.board.registers[NMIEN] & DLI != 0
            || self.board.pokey.has_timer_interrupts()
    }

    #[inline]
    pub fn has_vertical_blank_routines(&self) -> bool {
        let memory = &self.board.memory;
        memory.word(VVBLKI) != rom::SYSTEM_VERTICAL_BLANK
            || memory.word(VVBLKD) != rom::EXIT_VERTICAL_BLANK
            || memory.array(CDTMV1) != [0; 4]
            || memory.word(rom::NMI_VECTOR) != rom::NMI
    }

    /// Whether the interrupts of the frames to come neither see nor change the picture, so that it
    /// makes no difference if they are taken after some drawing and not during it.
    pub(super) fn interrupts_ignore_picture(&self) -> bool {
        const END_OF_VARIABLES: usize = 0x400;
        let (board, picture) = (&self.board, self.picture_bytes());
        let (memory, chips, schedule) = (&board.memory, &board.registers, board.clock.schedule());
        picture.start >= END_OF_VARIABLES
            && !self.has_interrupt_routines()
            && !chips.has_sprites()
            && board.speaker_is_at_rest()
            && (memory.word(SDLSTL), memory[SDMCTL]) == (chips.display_list(), chips[DMACTL])
            && memory[VSFLAG] == 0
            && schedule.repeats(picture)
            && schedule.is_current(memory, chips)
    }

    /// The hardware's part: it happens whether or not the interrupt does.
    #[inline(always)]
    pub fn start_vertical_blank(&mut self) {
        self.board.start_vertical_blank(self.idle.has_been_still());
        if self.board.controls.end_frame() {
            self.control_shadows = shadows::of_controls(&self.board);
            self.idle.progress = true;
            if self.idle.wait == Some(Wait::Poll) || self.has_interrupt_routines() {
                self.wake();
            }
        }
        self.idle.note_vertical_blank();
    }

    /// Counts the frame and, outside a critical section, copies the shadow registers. Gives the
    /// routines of the timers that ran out.
    #[inline(always)]
    pub fn serve_vertical_blank(&mut self, critical: bool) -> [Option<u16>; 2] {
        self.count_frame();
        if critical {
            self.board.clock.charge_interrupt(cost::VERTICAL_BLANK_CRITICAL);
            return [self.count_down(0), None];
        }
        self.board.move_speaker(SPEAKER);
        self.board.pokey.paddle_scan_start = self.board.clock.start_of_line(PADDLE_SCAN_LINE);
        self.board.clock.charge_interrupt(cost::VERTICAL_BLANK);
        let (memory, chips) = (&mut self.board.memory, &mut self.board.registers);
        shadows::copy_display(memory, chips);
        if memory.array(PADDL0) != self.control_shadows {
            memory.put_array(PADDL0, self.control_shadows);
            self.idle.progress = true;
        }
        if memory[VSFLAG] > 0 {
            memory[VSFLAG] -= 1;
            chips[VSCROL] = memory[VSFLAG].wrapping_neg() & 7;
        }
        if memory[KEYDEL] > 0 && self.board.controls.bits(Switch::AnyKey, 1) != 0 {
            memory[KEYDEL] -= 1;
            self.idle.progress = true;
        }
        if memory.array(CDTMV1) == [0; 8] && memory.word(CDTMV1 + 8) == 0 {
            return [None; 2];
        }
        self.count_timers_down()
    }

    #[inline(never)]
    fn count_timers_down(&mut self) -> [Option<u16>; 2] {
        let [first, second, ..] = [0, 1, 2, 3, 4].map(|timer| self.count_down(timer));
        [first, second]
    }

    #[inline]
    fn count_frame(&mut self) {
        let memory = &mut self.board.memory;
        memory[RTCLOK + 2] = memory[RTCLOK + 2].wrapping_add(1);
        if memory[RTCLOK + 2] == 0 {
            let ticks = u16::from_be_bytes(memory.array(RTCLOK)).wrapping_add(1);
            memory.put_array(RTCLOK, ticks.to_be_bytes());
            self.count_towards_attract_mode();
        }
        let memory = &mut self.board.memory;
        if memory[ATRACT] < ATTRACTING {
            (memory[COLRSH], memory[DRKMSK]) = (0, UNDIMMED);
        } else {
            (memory[ATRACT], memory[COLRSH], memory[DRKMSK]) = (0xFE, memory[RTCLOK + 1], DIMMED);
        }
    }

    /// Left alone, the count stops just short of attract mode, so that a long drawing keeps its
    /// colours. It goes on only from a value that the program has set.
    fn count_towards_attract_mode(&mut self) {
        let is_requested = self.attract_mode_is_requested();
        let count = &mut self.board.memory[ATRACT];
        if is_requested {
            *count = count.saturating_add(1);
            self.attract_count = 0;
        } else {
            *count = (*count + 1).min(ATTRACTING - 1);
            self.attract_count = *count;
        }
    }

    fn attract_mode_is_requested(&self) -> bool {
        ![0, self.attract_count].contains(&self.board.memory[ATRACT])
    }

    fn count_down(&mut self, timer: u16) -> Option<u16> {
        let memory = &mut self.board.memory;
        let left = memory.word(CDTMV1 + 2 * timer).checked_sub(1)?;
        memory.put_word(CDTMV1 + 2 * timer, left);
        if timer >= 2 {
            memory[CDTMF3 + 2 * (timer - 2)] = if left == 0 { 0 } else { 0xFF };
            return None;
        }
        (left == 0).then(|| memory.word(CDTMA1 + 2 * timer))
    }

    /// Whether something is counting towards a change.
    fn has_running_timers(&self) -> bool {
        self.board.memory.array(CDTMV1) != [0; 4]
            || self.board.pokey.has_timer_interrupts()
            || self.attract_mode_is_requested()
    }

    /// To be asked after a read by the program. If it says yes, the program now waits, and the
    /// read is to be made again afterwards.
    #[inline]
    pub fn begins_to_wait(&mut self, place: impl FnOnce() -> u64) -> bool {
        if !std::mem::take(&mut self.idle.polled) {
            return false;
        }
        let has_routines = self.has_interrupt_routines();
        let is_idle = self.idle.is_idle_at(place(), has_routines)
            && !self.board.controls.is_releasing()
            && !self.has_running_timers();
        if is_idle {
            self.idle.begin_wait(Wait::Poll);
        }
        is_idle
    }

    /// Ends a wait if an interrupt routine has brought what it was for. Otherwise says whether
    /// nothing that can be seen or heard will change without an input.
    pub fn check_wait(&mut self) -> bool {
        let memory = &self.board.memory;
        let is_over = match self.idle.wait {
            None => return false,
            Some(Wait::Poll | Wait::Forever) => return true,
            Some(Wait::Key) => memory[CH] != NO_KEY || memory[BRKKEY] == 0,
            Some(Wait::Pause) => memory[SSFLAG] == 0,
        };
        if is_over {
            self.idle.wake();
            return false;
        }
        !self.has_running_timers()
            && (!self.has_interrupt_routines() || self.idle.interrupts_are_idle(true))
    }

    /// Lets the program look at its inputs again.
    pub fn wake(&mut self) {
        if self.idle.wait != Some(Wait::Forever) {
            self.idle.wake();
        }
    }
}
