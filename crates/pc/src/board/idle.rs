//! Loops that only wait: for a key, or for the beam.

use std::sync::Arc;

use octant_machine::{Input, PeriodTime, Probe, Work};

use super::Board;
use crate::address::Size;
use crate::costs::PORT_NANOS;
use crate::cpu::Cpu;
use crate::map::{FIRMWARE_DATA_END, RAM_END, data, vector};

/// Polls with nothing else between them before the computer's state is sampled.
const POLLS_BEFORE_SAMPLE: u32 = 3;
/// Polls from the sample to the comparison. A loop may poll 1, 2, 3, 4 or 6 times in a pass.
const POLLS_TO_COMPARISON: u32 = 12;
/// A sample copies all of RAM, so a busy program is left alone for this long after each.
const SAMPLE_INTERVAL: PeriodTime = PeriodTime::from_millis(50);

/// Knows whether the program waits for a key.
///
/// A blocking read says so itself. A polling loop is found out by proof: if RAM and registers are
/// the same at two polls, and between them no device was touched and no clock was read, then
/// nothing but input can end the loop.
#[derive(Clone, Default, Hash)]
pub struct IdleDetector {
    wait: Option<Wait>,
    unreported: bool,
    /// No code runs until input or an interrupt comes.
    asleep: bool,
    found_no_key: bool,
    active: bool,
    pixels: u64,
    polled_at: Option<PeriodTime>,
    quiet_polls: u32,
    next_sample_at: PeriodTime,
    sample: Option<(Arc<[u8]>, Cpu)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wait {
    Blocked,
    Polling,
}

impl IdleDetector {
    /// The program did something that shows, or that depends on the time.
    #[inline(always)]
    pub fn note_activity(&mut self) {
        self.active = true;
    }

    pub fn is_waiting(&self) -> bool {
        self.wait.is_some()
    }

    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    pub fn take_unreported_wait(&mut self) -> bool {
        std::mem::take(&mut self.unreported)
    }

    pub fn note_input(&mut self, input: Input) {
        if let Input::Press(_) = input {
            self.found_no_key = false;
            self.end_wait();
        }
        self.wake();
    }

    pub fn wake(&mut self) {
        self.asleep = false;
        self.active = true;
        if self.wait == Some(Wait::Polling) {
            self.end_wait();
        }
    }

    pub fn end_wait(&mut self) {
        self.wait = None;
        self.unreported = false;
    }

    fn begin(&mut self, wait: Wait) {
        self.unreported |= self.wait.is_none();
        self.wait = Some(wait);
        self.asleep = true;
    }
}

impl Board {
    /// Whether the program has looked for a key and found none since the last one was pressed, or has a
    /// keyboard handler of its own.
    pub fn wants_key(&self) -> bool {
        self.idle.found_no_key || self.is_hooked(vector::KEYBOARD)
    }

    /// Sleeps in a read that found no key. The read is tried again on waking.
    pub fn wait_for_key(&mut self) {
        self.cpu.flags.interrupts = true;
        if self.is_key_pending() {
            self.idle.asleep = true;
        } else {
            self.idle.found_no_key = true;
            self.idle.begin(Wait::Blocked);
        }
        self.schedule();
    }

    fn is_key_pending(&self) -> bool {
        self.keyboard.has_unsent_press()
    }

    /// The program looked at the keyboard, or else the mouse, and nothing had happened.
    pub fn note_empty_poll(&mut self, at_keyboard: bool) {
        let (now, pixels) = (self.clock.now(), self.counters.pixels);
        let changing = self.keyboard.next_send().is_some()
            || self.is_hooked(vector::TIMER)
            || self.is_hooked(vector::USER_TICK);
        let no_key = at_keyboard && !self.is_key_pending();
        let watch = &mut self.idle;
        watch.found_no_key |= no_key;
        watch.polled_at = Some(now);
        let drew = std::mem::replace(&mut watch.pixels, pixels) != pixels;
        if std::mem::take(&mut watch.active) || drew || changing || now < watch.next_sample_at {
            if watch.sample.take().is_some() {
                watch.next_sample_at = now + SAMPLE_INTERVAL;
            }
            watch.quiet_polls = 0;
            return;
        }
        watch.quiet_polls += 1;
        let ram = &self.ram[FIRMWARE_DATA_END as usize..RAM_END as usize];
        if watch.quiet_polls == POLLS_BEFORE_SAMPLE {
            watch.sample = Some((ram.into(), self.cpu.clone()));
        } else if watch.quiet_polls == POLLS_BEFORE_SAMPLE + POLLS_TO_COMPARISON {
            watch.quiet_polls = 0;
            if watch.sample.take().is_some_and(|(then, cpu)| cpu == self.cpu && *then == *ram) {
                watch.begin(Wait::Polling);
                self.schedule();
            } else {
                watch.next_sample_at = now + SAMPLE_INTERVAL;
            }
        }
    }

    /// Programs read the BIOS's tick count and keyboard buffer without asking it.
    pub fn note_firmware_data_read(&mut self, address: u32, size: Size) {
        let touches = |field: u32, bytes| address < field + bytes && field < address + size.bytes();
        if touches(data::TICKS, 4) {
            self.idle.note_activity();
        } else if touches(data::KEY_TAIL, 2)
            && self.peek16(data::KEY_HEAD) == self.peek16(data::KEY_TAIL)
        {
            self.note_empty_poll(true);
        }
    }

    /// Skips passes of a loop that stores nothing and is about to go round again, as long as the
    /// bits `mask` of port 3DAh stay as it last read them and no interrupt comes. With a `mask`
    /// of 0 the loop reads no port at all.
    ///
    /// The state is then exactly what running those passes would have left, once one more pass
    /// has run. There is always room for that pass before the horizon.
    pub fn skip_status_polls<P: Probe>(&mut self, mask: u8, pass_nanos: u32, probe: &mut P) {
        let mut room = self.clock.left.max(0) as u64;
        let mut pass = u64::from(pass_nanos);
        if mask != 0 {
            room = room.min((self.vga.next_status_change(mask) - self.clock.now()).nanos());
            pass += u64::from(PORT_NANOS);
        }
        // A loop that reads the key buffer has to make its polls, to be found waiting.
        let pass_began = self.clock.now() - PeriodTime::from_nanos(pass);
        if self.idle.polled_at.is_some_and(|moment| moment >= pass_began) {
            return;
        }
        let passes = room.checked_div(pass).unwrap_or(0).saturating_sub(2);
        self.clock.left -= (passes * pass) as i64;
        self.counters.iterations += passes;
        probe.work(Work::Waiting, PeriodTime::from_nanos(passes * pass));
    }
}
