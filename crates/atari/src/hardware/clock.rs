//! The beam's clock, and the share of it that ANTIC leaves to the processor.
//!
//! Work is charged in processor [`Cycles`]. A [`Schedule`], made from the display list, turns them
//! into places on the screen. Period time is exact at the start of each frame, and within one it is
//! shared evenly among the processor's cycles, which puts it at most 2 ms from the beam's.
//!
//! Work may be charged far ahead: the events that it passed are then due, and are handled at the
//! next stopping point.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use octant_machine::{PeriodTime, Probe, Work};

use super::antic::{Antic, DISPLAY_LINES, REFRESH_CYCLES, ScanLine};
use super::memory::Memory;
use super::registers::{DMACTL, Registers, VSCROL};
use crate::costs::Cycles;

pub const LINE_CYCLES: u32 = 114;
pub const LINES: usize = 262;
pub const FRAME_CYCLES: u32 = LINE_CYCLES * LINES as u32;

/// 1,789,772.5 machine cycles a second are this many in this many nanoseconds.
const RATE: (u64, u64) = (715_909, 400_000_000);
/// A frame's whole nanoseconds, and the remainder of that division.
const FRAME_NANOS: (u64, u64) =
    (FRAME_CYCLES as u64 * RATE.1 / RATE.0, FRAME_CYCLES as u64 * RATE.1 % RATE.0);
/// A processor cycle's share of a frame is kept in units of this many to the nanosecond.
const FINE: u64 = 1 << 16;

/// ANTIC takes its cycles from the middle of a line, and leaves about these at either end.
const FREE_MARGIN: u32 = 9;

/// RUN may be typed with the beam anywhere. From here, a first GRAPHICS waits its average time.
pub const USUAL_STARTING_LINE: usize = 120;

const INDEX_STEP: u32 = 128;
const NEVER: Cycles = Cycles(u32::MAX);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    DisplayListInterrupt,
    VerticalBlank,
    EndOfFrame,
    /// The moment given to [`Clock::set_alarm`].
    Alarm,
}

/// One frame's cycles and events, and what they were worked out from.
pub struct Schedule {
    pub lines: [ScanLine; DISPLAY_LINES],
    /// Processor cycles before each line, and before the next frame.
    line_starts: [u16; LINES + 1],
    /// The line that every [`INDEX_STEP`]th processor cycle falls in, which saves a search.
    lines_by_cycle: [u16; (FRAME_CYCLES / INDEX_STEP) as usize],
    /// One processor cycle, with its share of what ANTIC takes.
    cycle_length: u64,
    events: Vec<(Cycles, Event)>,
    settings: [u16; 3],
    list_address: u16,
    list: Vec<u8>,
    /// Where ANTIC's counter is left for the next frame.
    pub next_display_list: u16,
}

impl Schedule {
    #[cold]
    #[inline(never)]
    pub fn new(memory: &Memory, registers: &Registers) -> Arc<Self> {
        let mut antic = Antic::new(registers);
        let mut line_starts = [0; LINES + 1];
        let mut lines = [ScanLine::default(); DISPLAY_LINES];
        let mut events = Vec::new();
        for line in 0..LINES {
            let start = Cycles(line_starts[line].into());
            let mut stolen = REFRESH_CYCLES;
            if line < DISPLAY_LINES {
                let scan = antic.next_line(memory, registers);
                events.extend(scan.interrupts.then_some((start, Event::DisplayListInterrupt)));
                stolen = scan.stolen_cycles;
                lines[line] = scan;
            } else if line == DISPLAY_LINES {
                events.push((start, Event::VerticalBlank));
            }
            line_starts[line + 1] = line_starts[line] + LINE_CYCLES as u16 - u16::from(stolen);
        }
        events.push((Cycles(line_starts[LINES].into()), Event::EndOfFrame));
        let mut line = 0;
        let lines_by_cycle = std::array::from_fn(|step| {
            while line + 1 < LINES
                && usize::from(line_starts[line + 1]) <= step * INDEX_STEP as usize
            {
                line += 1;
            }
            line as u16
        });
        let (list_address, length) =
            antic.extent.map_or((0, 0), |(least, most)| (least, usize::from(most - least) + 1));
        Arc::new(Self {
            lines,
            line_starts,
            lines_by_cycle,
            cycle_length: duration(FRAME_CYCLES.into()).nanos() * FINE
                / u64::from(line_starts[LINES]),
            events,
            settings: Self::settings(registers),
            list_address,
            list: memory.bytes(list_address, length).to_vec(),
            next_display_list: antic.counter,
        })
    }

    #[inline]
    pub fn is_current(&self, memory: &Memory, registers: &Registers) -> bool {
        self.settings == Self::settings(registers)
            && self.list == memory.bytes(self.list_address, self.list.len())
    }

    /// Whether the next frame has this one's display list, whatever is stored in `written`.
    pub fn repeats(&self, written: Range<usize>) -> bool {
        let start = usize::from(self.list_address);
        self.next_display_list == self.settings[0]
            && (written.end <= start || start + self.list.len() <= written.start)
    }

    fn settings(registers: &Registers) -> [u16; 3] {
        [registers.display_list(), registers[DMACTL].into(), registers[VSCROL].into()]
    }

    fn total(&self) -> u32 {
        self.line_starts[LINES].into()
    }

    /// The machine cycle, from the start of this frame, at which a processor cycle falls. Later
    /// frames are taken to be like this one.
    fn beam_at(&self, Cycles(mut cycle): Cycles) -> u64 {
        let mut frames = 0;
        if cycle >= self.total() {
            (frames, cycle) = (cycle / self.total(), cycle % self.total());
        }
        let mut line = usize::from(self.lines_by_cycle[(cycle / INDEX_STEP) as usize]);
        while u32::from(self.line_starts[line + 1]) <= cycle {
            line += 1;
        }
        let start = u32::from(self.line_starts[line]);
        let (done, free) = (cycle - start, u32::from(self.line_starts[line + 1]) - start);
        let margin = FREE_MARGIN.min((free - 1) / 2);
        let in_line = if done < margin {
            done
        } else if free - done <= margin {
            LINE_CYCLES - (free - done)
        } else {
            margin + (done - margin) * (LINE_CYCLES - 2 * margin) / (free - 2 * margin)
        };
        u64::from(frames) * u64::from(FRAME_CYCLES) + u64::from(line as u32 * LINE_CYCLES + in_line)
    }

    /// The first processor cycle at or after a machine cycle of this frame or of one soon after.
    fn cycle_at(&self, beam: u32) -> Cycles {
        let (frames, beam) = (beam / FRAME_CYCLES, beam % FRAME_CYCLES);
        let line = (beam / LINE_CYCLES) as usize;
        let (mut low, mut high) = (self.line_starts[line], self.line_starts[line + 1]);
        while low < high {
            let middle = low.midpoint(high);
            if self.beam_at(Cycles(middle.into())) < beam.into() {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Cycles(frames * self.total() + u32::from(low))
    }
}

#[derive(Clone)]
pub struct Clock {
    /// Since the start of the frame.
    cycle: Cycles,
    /// The earlier of the next event and the deadline.
    pause_at: Cycles,
    next_event_at: Cycles,
    deadline_at: Cycles,
    next_event: usize,
    /// In machine cycles, and as a cycle of this frame if it falls in it.
    alarm: Option<u64>,
    alarm_at: Cycles,
    deadline: PeriodTime,
    frames: u64,
    /// Nanoseconds from the start of the first frame to the start of this one, and to RUN.
    frame_start: u64,
    origin: u64,
    /// The machine cycle of RUN.
    first_cycle: u64,
    /// A copy of the schedule's, which saves following a pointer.
    cycle_length: u64,
    /// The processor cycles of earlier frames, less all that interrupts have taken.
    program_cycles: i64,
    schedule: Arc<Schedule>,
}

/// The deadline is not part of the machine's state.
impl Hash for Clock {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.cycle, self.next_event, self.alarm, self.frames, self.program_cycles).hash(state);
        self.schedule.line_starts.hash(state);
    }
}

impl Clock {
    /// `line` counts from the first that ANTIC can display.
    pub fn new(schedule: Arc<Schedule>, line: usize) -> Self {
        let cycle = schedule.line_starts[line];
        let next_event = schedule.events.partition_point(|&(at, _)| at.0 < cycle.into());
        Self {
            cycle: Cycles(cycle.into()),
            pause_at: Cycles(0),
            next_event_at: schedule.events[next_event].0,
            deadline_at: Cycles(0),
            next_event,
            alarm: None,
            alarm_at: NEVER,
            deadline: PeriodTime::ZERO,
            frames: 0,
            frame_start: 0,
            origin: u64::from(cycle) * schedule.cycle_length / FINE,
            first_cycle: line as u64 * u64::from(LINE_CYCLES),
            cycle_length: schedule.cycle_length,
            program_cycles: -i64::from(cycle),
            schedule,
        }
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    #[inline(always)]
    pub fn now(&self) -> PeriodTime {
        let in_frame = u64::from(self.cycle.0) * self.cycle_length / FINE;
        PeriodTime::from_nanos((self.frame_start + in_frame).saturating_sub(self.origin))
    }

    /// Machine cycles since the first line that ANTIC can display.
    pub fn beam(&self) -> u32 {
        (self.schedule.beam_at(self.cycle) % u64::from(FRAME_CYCLES)) as u32
    }

    /// Machine cycles since the start of the first frame. Sound and timers go by this.
    pub fn machine_cycle(&self) -> u64 {
        self.start_of_line(0) + self.schedule.beam_at(self.cycle)
    }

    /// The period time by the beam, which is slower to find than [`Clock::now`].
    pub fn beam_time(&self) -> PeriodTime {
        duration(self.machine_cycle().saturating_sub(self.first_cycle))
    }

    /// The machine cycle at which one of this frame's lines begins.
    #[inline]
    pub fn start_of_line(&self, line: u32) -> u64 {
        self.frames * u64::from(FRAME_CYCLES) + u64::from(line * LINE_CYCLES)
    }

    /// All that the display and its interrupts have taken from the processor.
    pub fn lost_to_display(&self) -> PeriodTime {
        self.now() - duration(u64::from(self.cycle.0).saturating_add_signed(self.program_cycles))
    }

    #[inline(always)]
    pub fn charge(&mut self, cycles: Cycles) {
        self.cycle += cycles;
    }

    #[inline(always)]
    pub fn charge_for<P: Probe>(&mut self, work: Work, cycles: Cycles, probe: &mut P) {
        self.charge(cycles);
        if P::ON {
            const SIXTEENTHS_OF_A_NANOSECOND: u64 = 16 * RATE.1 / RATE.0;
            let nanos = u64::from(cycles.0) * SIXTEENTHS_OF_A_NANOSECOND / 16;
            probe.work(work, PeriodTime::from_nanos(nanos));
        }
    }

    pub fn charge_interrupt(&mut self, cycles: Cycles) {
        self.charge(cycles);
        self.program_cycles -= i64::from(cycles.0);
    }

    /// The processor cycles that pass while the beam moves on by some machine cycles.
    pub fn cycles_in(&self, machine_cycles: u32) -> Cycles {
        let beam = self.schedule.beam_at(self.cycle) as u32;
        self.schedule.cycle_at(beam + machine_cycles) - self.cycle
    }

    /// The processor cycles that pass before the beam is next at a place in the frame.
    pub fn cycles_until(&self, beam: u32) -> Cycles {
        self.cycles_in((beam + FRAME_CYCLES - self.beam()) % FRAME_CYCLES)
    }

    /// Whether work must stop at this stopping point, for an event or the deadline.
    #[inline(always)]
    pub fn must_pause(&self) -> bool {
        self.cycle >= self.pause_at
    }

    /// How much can be charged before [`Clock::must_pause`].
    #[inline(always)]
    pub fn until_pause(&self) -> Cycles {
        self.pause_at - self.cycle
    }

    /// What can be charged, past any events, with the deadline sure to be still ahead after them.
    pub fn surely_before_deadline(&self) -> Cycles {
        // With the widest text, players and the vertical blank, a frame leaves over 12,000.
        const LEAST_IN_A_FRAME: u32 = 8192;
        let frames = self.deadline.nanos().saturating_sub(self.now().nanos()) / FRAME_NANOS.0;
        Cycles(LEAST_IN_A_FRAME * frames.saturating_sub(2).min(1000) as u32)
    }

    #[inline(always)]
    pub fn event_is_due(&self) -> bool {
        self.cycle >= self.next_event_at
    }

    pub fn is_past_deadline(&self) -> bool {
        self.cycle >= self.deadline_at
    }

    pub fn set_deadline(&mut self, deadline: PeriodTime) {
        self.deadline = deadline;
        self.place_deadline();
    }

    /// The event that is due, and how long ago it was.
    #[inline]
    pub fn due_event(&self) -> (Event, Cycles) {
        let (at, event) = self.schedule.events[self.next_event];
        (if self.alarm_at < at { Event::Alarm } else { event }, self.cycle - self.next_event_at)
    }

    /// Asks for an event at a [machine cycle](Clock::machine_cycle), in place of any earlier request.
    pub fn set_alarm(&mut self, alarm: Option<u64>) {
        self.alarm = alarm;
        self.place_alarm();
        self.select_event(self.next_event);
    }

    pub fn alarm(&self) -> Option<u64> {
        self.alarm
    }

    /// Whether the alarm's moment has passed without its event having been handled.
    pub fn alarm_is_due(&self) -> bool {
        self.alarm.is_some_and(|alarm| alarm <= self.machine_cycle())
    }

    /// Takes back cycles that were charged ahead, so that an interrupt runs at its own moment.
    pub fn take_back(&mut self, cycles: Cycles) {
        self.cycle = self.cycle - cycles;
    }

    /// Moves on from an interrupt to the event after it.
    #[inline]
    pub fn pass_event(&mut self) {
        self.select_event(self.next_event + 1);
    }

    #[inline(always)]
    pub fn start_frame(&mut self, changed: Option<Arc<Schedule>>) {
        self.cycle.0 -= self.schedule.total();
        self.program_cycles += i64::from(self.schedule.total());
        self.frames += 1;
        self.frame_start = self.frames * FRAME_NANOS.0 + self.frames * FRAME_NANOS.1 / RATE.0;
        if let Some(schedule) = changed {
            self.cycle_length = schedule.cycle_length;
            self.schedule = schedule;
        }
        if self.alarm.is_some() {
            self.place_alarm();
        }
        self.place_deadline();
        self.select_event(0);
    }

    #[inline(never)]
    fn place_alarm(&mut self) {
        let frame_start = self.start_of_line(0);
        let beam = self.alarm.map(|alarm| alarm.saturating_sub(frame_start));
        let beam = beam.filter(|&beam| beam < FRAME_CYCLES.into());
        self.alarm_at = beam.map_or(NEVER, |beam| self.schedule.cycle_at(beam as u32));
    }

    fn select_event(&mut self, index: usize) {
        self.next_event = index;
        self.next_event_at = self.schedule.events[index].0.min(self.alarm_at);
        self.pause_at = self.next_event_at.min(self.deadline_at);
    }

    fn place_deadline(&mut self) {
        const OVER_A_FRAME: u64 = 20_000_000;
        self.deadline_at = match self
            .deadline
            .nanos()
            .saturating_add(self.origin)
            .saturating_sub(self.frame_start)
        {
            ahead @ ..OVER_A_FRAME => Cycles((ahead * FINE).div_ceil(self.cycle_length) as u32),
            _ => NEVER,
        };
        self.pause_at = self.next_event_at.min(self.deadline_at);
    }
}

pub fn duration(machine_cycles: u64) -> PeriodTime {
    let (whole, rest) = (machine_cycles / RATE.0, machine_cycles % RATE.0);
    PeriodTime::from_nanos(whole.saturating_mul(RATE.1).saturating_add(rest * RATE.1 / RATE.0))
}
