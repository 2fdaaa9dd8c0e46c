//! Loops that only wait: for a key, or for the beam.

use std::sync::Arc;

use octant_machine::{Input, PeriodTime, Probe, Work};

use super::Board;
use crate::address::Size;
use crate::costs::PORT_NANOS;
use crate::map::{FIRMWARE_DATA_END, RAM_END, data, vector};

/// Polls with nothing else between them before the computer's state is sampled.
const POLLS_BEFORE_SAMPLE: u32 = 3;
/// Polls from the sample to the comparison. A loop may poll 1, 2, 3, 4 or 6 times in a pass.
const POLLS_TO_COMPARISON: u32 = 12;
/// A sample copies all of RAM, so a busy program is left alone for this long after each.
const SAMPLE_INTERVAL: PeriodTime = PeriodTime::from_millis(50);

/// Two frames of the slowest mode. A loop that watches the beam has done all it does by then.
const TWO_FRAMES: PeriodTime = PeriodTime::from_millis(40);
/// Two ticks of the timer at its slowest.
const TWO_TICKS: PeriodTime = PeriodTime::from_millis(112);
/// A loop that is found waiting in the middle of an instruction runs on for this long. No block
/// of threaded code takes longer, so the sleep begins at the same instruction either way.
pub(crate) const SLEEP_DELAY: PeriodTime = PeriodTime::from_millis(2);

/// Knows whether the program waits for a key: whether nothing that can be seen or heard would
/// change until one comes.
///
/// A blocking read says so itself, unless the program has a timer handler. Otherwise it takes a
/// proof: if RAM and registers are the same at two moments, and between them no device was touched
/// and no clock was read, then the program only repeats itself.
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
    sample: Option<Sample>,
    /// When a loop that has been found waiting goes to sleep.
    sleep_at: Option<PeriodTime>,
}

/// Flags and IP are left out, since threaded code does not keep them up to date.
#[derive(Clone, Hash)]
struct Sample {
    at: PeriodTime,
    ram: Arc<[u8]>,
    registers: [[u16; 16]; 2],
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
        self.active = true;
        self.wake();
    }

    pub fn wake(&mut self) {
        self.asleep = false;
        (self.quiet_polls, self.sleep_at) = (0, None);
        if self.wait == Some(Wait::Polling) {
            self.end_wait();
        }
    }

    pub(crate) fn sleep_at(&self) -> Option<PeriodTime> {
        self.sleep_at
    }

    pub(crate) fn sleep_if_due(&mut self, now: PeriodTime) {
        if self.sleep_at.take_if(|moment| *moment <= now).is_some() {
            self.begin(Wait::Polling);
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
            self.idle.asleep = true;
            if !self.has_timer_handler() || self.is_timer_handler_quiet() {
                self.idle.begin(Wait::Blocked);
            }
        }
        self.schedule();
    }

    fn is_key_pending(&self) -> bool {
        self.keyboard.has_unsent_press()
    }

    fn has_timer_handler(&self) -> bool {
        self.is_hooked(vector::TIMER) || self.is_hooked(vector::USER_TICK)
    }

    fn program_ram(&self) -> &[u8] {
        &self.ram[FIRMWARE_DATA_END as usize..RAM_END as usize]
    }

    fn take_sample(&mut self) {
        let (at, registers) = (self.clock.now(), self.cpu.registers());
        self.idle.sample = Some(Sample { at, ram: self.program_ram().into(), registers });
    }

    /// Uses the sample up.
    fn repeats_sample(&mut self) -> bool {
        let sample = self.idle.sample.take();
        let repeats = sample.is_some_and(|then| {
            then.registers == self.cpu.registers() && *then.ram == *self.program_ram()
        });
        if !repeats {
            self.idle.next_sample_at = self.clock.now() + SAMPLE_INTERVAL;
        }
        repeats
    }

    /// Whether the program has done something that shows, or read a clock, since the last call.
    fn was_active(&mut self) -> bool {
        let drew =
            std::mem::replace(&mut self.idle.pixels, self.counters.pixels) != self.counters.pixels;
        let active = std::mem::take(&mut self.idle.active) || drew;
        if active && self.idle.sample.take().is_some() {
            self.idle.next_sample_at = self.clock.now() + SAMPLE_INTERVAL;
        }
        active
    }

    /// Asked by a blocked read each time that it is tried, which is after every interrupt.
    fn is_timer_handler_quiet(&mut self) -> bool {
        let now = self.clock.now();
        if self.was_active() {
            self.idle.end_wait();
        }
        match &self.idle.sample {
            _ if self.idle.is_waiting() => return true,
            Some(sample) => return now >= sample.at + TWO_TICKS && self.repeats_sample(),
            None if now >= self.idle.next_sample_at => self.take_sample(),
            None => {}
        }
        false
    }

    /// The program looked at the keyboard, or else the mouse, and nothing had happened.
    pub fn note_empty_poll(&mut self, at_keyboard: bool) {
        if self.is_polling_only(at_keyboard) {
            self.idle.begin(Wait::Polling);
            self.schedule();
        }
    }

    fn is_polling_only(&mut self, at_keyboard: bool) -> bool {
        let now = self.clock.now();
        self.idle.found_no_key |= at_keyboard && !self.is_key_pending();
        self.idle.polled_at = Some(now);
        // A timer handler may strike anywhere in the loop, so no two moments are comparable.
        let will_change = self.keyboard.next_send().is_some() || self.has_timer_handler();
        if self.was_active() || will_change || now < self.idle.next_sample_at {
            self.idle.quiet_polls = 0;
            return false;
        }
        self.idle.quiet_polls = self.idle.quiet_polls.saturating_add(1);
        let Some(since_sample) = self.idle.quiet_polls.checked_sub(POLLS_BEFORE_SAMPLE) else {
            return false;
        };
        if since_sample == 0 {
            self.take_sample();
            return false;
        }
        let watches_beam = |sample: &Sample| {
            self.vga.status_read_at() >= sample.at && now < sample.at + TWO_FRAMES
        };
        if since_sample % POLLS_TO_COMPARISON != 0
            || self.idle.sample.as_ref().is_some_and(watches_beam)
        {
            return false;
        }
        self.idle.quiet_polls = 0;
        self.repeats_sample()
    }

    /// Programs read the BIOS's tick count and keyboard buffer without asking it.
    pub fn note_firmware_data_read(&mut self, address: u32, size: Size) {
        let touches = |field: u32, bytes| address < field + bytes && field < address + size.bytes();
        if touches(data::TICKS, 4) {
            self.idle.note_activity();
        } else if touches(data::KEY_TAIL, 2)
            && self.peek16(data::KEY_HEAD) == self.peek16(data::KEY_TAIL)
            && self.idle.sleep_at.is_none()
            && self.is_polling_only(true)
        {
            self.idle.sleep_at = Some(self.clock.now() + SLEEP_DELAY);
            self.schedule();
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
