//! One clock that drives one lane or several.

mod lane;
mod seeking;
mod sound;
mod speed;
mod tracing;

use std::collections::VecDeque;
use std::time::Duration;

use octant_archive::Cue;
use octant_machine::{
    Direction, HISTORY_MEMORY, Input, Machine, PeriodTime, SiteId, Stride, Timeline,
};

pub use self::lane::Lane;
use self::seeking::{Lent, Request};
use self::sound::Listener;
pub use self::sound::Sound;
pub use self::speed::Speed;
use self::tracing::Tracer;
pub use self::tracing::{Authorship, TimeShare};
use crate::{Host, Pacing, Task};

/// The host's time for emulation in one frame.
const FRAME_BUDGET: Duration = Duration::from_millis(8);
/// Longer work goes to another thread, and comes back this often to show how far it has got.
const BACKGROUND_BUDGET: Duration = Duration::from_millis(120);
/// Real seconds that a paced race takes.
const PACED_LENGTH: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Pause,
    /// After the end, this starts again.
    PlayOrPause,
    /// Forgets the keys, and plays from where drawing begins.
    Restart,
    SetSpeed(Speed),
    Slower,
    Faster,
    /// Pauses at a moment.
    Seek(PeriodTime),
    /// Pauses at a place along the timeline, from 0 to 1.
    SeekPosition(f64),
    /// Pauses, and moves all lanes by one step of the selected one.
    Step(Direction, Stride),
    /// Chooses the lane that is stepped and traced.
    Select(usize),
    /// While a program waits for a key, the clock runs only if it has the keyboard, so that the
    /// timeline is not mostly waiting. Giving it the keyboard also plays.
    GiveKeyboard(bool),
    /// Somebody is using a game pad, so from now on the clock runs during waits too.
    GiveGamePad,
    Input(Input),
    /// Playing pauses where this statement of the first lane is about to begin.
    ToggleBreakpoint(SiteId),
}

pub struct Playback {
    host: Host,
    lanes: Vec<Lane>,
    selected: usize,
    is_playing: bool,
    has_keyboard: bool,
    has_game_pad: bool,
    pub(crate) speed: Speed,
    pacing: Option<Pacing>,
    /// Where the run is known to stop, if it has been run ahead.
    pub(crate) horizon: PeriodTime,
    /// Where drawing begins. A slow run starts here, and not on a blank screen.
    pub(crate) start: PeriodTime,
    clock: PeriodTime,
    /// The moment that the lanes are on their way to.
    seeking: Option<PeriodTime>,
    /// What is to be done to the lanes next, in order.
    requests: VecDeque<Request>,
    /// While this is set the lanes are on another thread, and `lanes` holds copies.
    lent: Option<Task<Lent>>,
    tracer: Tracer,
    listener: Option<Listener>,
    breakpoints: Vec<SiteId>,
    /// Where one last paused the run, which must get past it when it plays on.
    last_break: Option<PeriodTime>,
}

impl Playback {
    pub(crate) fn new(machines: Vec<Box<dyn Machine>>, host: Host) -> Self {
        let memory = HISTORY_MEMORY / machines.len().max(1);
        let lane = |machine| Lane::new(Timeline::new(machine, memory, host.clock));
        Self {
            host,
            lanes: machines.into_iter().map(lane).collect(),
            selected: 0,
            is_playing: true,
            has_keyboard: false,
            has_game_pad: false,
            speed: Speed::PERIOD,
            pacing: None,
            horizon: PeriodTime::ZERO,
            start: PeriodTime::ZERO,
            clock: PeriodTime::ZERO,
            seeking: None,
            requests: VecDeque::new(),
            lent: None,
            tracer: Tracer::default(),
            listener: None,
            breakpoints: Vec::new(),
            last_break: None,
        }
    }

    /// Makes it a race. `ends` has the moment at which each lane's clock stops.
    pub(crate) fn pace(&mut self, ends: Vec<PeriodTime>, pacing: Pacing) {
        (self.start, self.pacing) = (pacing.moment(0.0), Some(pacing));
        self.lanes.iter_mut().zip(ends).for_each(|(lane, end)| lane.end = Some(end));
    }

    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    pub fn selected(&self) -> usize {
        self.selected
    }

    /// The selected lane.
    pub fn lane(&self) -> &Lane {
        &self.lanes[self.selected]
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn has_keyboard(&self) -> bool {
        self.has_keyboard
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// Those that can be chosen.
    pub fn speeds(&self) -> impl Iterator<Item = Speed> + use<> {
        self.pacing.map(|_| Speed::Paced).into_iter().chain(Speed::all())
    }

    /// During a seek, where it will end.
    pub fn clock(&self) -> PeriodTime {
        let requested = self.requests.iter().rev().find_map(Request::moment);
        requested.or(self.seeking).unwrap_or(self.clock)
    }

    /// Of the timeline under the screen.
    pub fn length(&self) -> PeriodTime {
        let extents = self.lanes.iter().map(|lane| lane.timeline.extent());
        self.pacing.map_or_else(|| extents.fold(self.horizon, Ord::max), |pacing| pacing.end())
    }

    /// How far along the timeline a moment is, from 0 to 1.
    pub fn position_of(&self, moment: PeriodTime) -> f64 {
        match self.active_pacing() {
            Some(pacing) => pacing.progress(moment),
            None => (moment.as_secs_f64() / self.length().as_secs_f64().max(1e-9)).min(1.0),
        }
    }

    fn moment_at(&self, position: f64) -> PeriodTime {
        let position = position.clamp(0.0, 1.0);
        match self.active_pacing() {
            Some(pacing) => pacing.moment(position),
            None => PeriodTime::from_secs_f64(self.length().as_secs_f64() * position),
        }
    }

    fn active_pacing(&self) -> Option<Pacing> {
        self.pacing.filter(|_| self.speed == Speed::Paced)
    }

    pub fn is_seeking(&self) -> bool {
        self.seeking.is_some() || self.lent.is_some() || !self.requests.is_empty()
    }

    pub fn is_over(&self) -> bool {
        self.lanes.iter().all(Lane::is_over)
    }

    /// Whether the picture will change though nobody does anything.
    pub fn is_moving(&self) -> bool {
        self.is_seeking() || self.is_playing && self.running_lanes().next().is_some()
    }

    /// Whether [`Playback::advance`] has work to do now. Work on another thread wakes the host.
    pub fn needs_frame(&self) -> bool {
        self.is_moving() && self.lent.is_none()
    }

    fn runs_while_waiting(&self) -> bool {
        self.has_keyboard || self.has_game_pad
    }

    fn running_lanes(&self) -> impl Iterator<Item = &Lane> {
        let is_held = |lane: &Lane| !self.runs_while_waiting() && lane.timeline.needs_key();
        self.lanes.iter().filter(move |lane| !lane.is_over() && !is_held(lane))
    }

    pub fn execute(&mut self, command: Command) {
        match command {
            Command::Pause => self.is_playing = false,
            Command::PlayOrPause if self.is_over() => self.execute(Command::Restart),
            Command::PlayOrPause => self.is_playing ^= true,
            Command::Restart => {
                self.is_playing = true;
                self.request(Request::Restart);
            }
            Command::SetSpeed(speed) => self.speed = speed,
            Command::Slower => self.speed = self.speed.slower(),
            Command::Faster => self.speed = self.speed.faster(),
            Command::Seek(moment) => {
                self.is_playing = false;
                self.seek(moment);
            }
            Command::SeekPosition(position) => {
                self.execute(Command::Seek(self.moment_at(position)));
            }
            Command::Step(direction, stride) => {
                self.is_playing = false;
                self.request(Request::Step(self.selected, direction, stride));
            }
            Command::Select(lane) if lane != self.selected && lane < self.lanes.len() => {
                self.stop_sound();
                (self.selected, self.tracer) = (lane, Tracer::default());
            }
            Command::Select(_) => {}
            Command::GiveKeyboard(is_given) => {
                self.is_playing |= is_given && !self.has_keyboard;
                self.has_keyboard = is_given;
            }
            Command::GiveGamePad => self.has_game_pad = true,
            // Input in the past replaces what followed, which a passing pointer should not do.
            Command::Input(Input::Mouse { .. })
                if self.lane().timeline.now() < self.lane().timeline.extent() => {}
            Command::Input(input) => self.request(Request::Input(input)),
            Command::ToggleBreakpoint(site) if self.breakpoints.contains(&site) => {
                self.breakpoints.retain(|&other| other != site);
            }
            Command::ToggleBreakpoint(site) => self.breakpoints.push(site),
        }
    }

    /// Without pausing.
    pub(crate) fn seek(&mut self, moment: PeriodTime) {
        self.request(Request::Seek(moment));
    }

    /// Lets `elapsed` real time pass.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        if self.is_seeking() {
            self.serve_requests();
        } else if self.is_moving() {
            let from = self.lanes[0].timeline.now();
            let target = self.clock_after(elapsed.as_secs_f64());
            let budget = FRAME_BUDGET / self.lanes.len() as u32;
            let runs_while_waiting = self.runs_while_waiting();
            for lane in &mut self.lanes {
                lane.play(target, budget, runs_while_waiting);
            }
            self.set_clock(target);
            self.lanes.iter_mut().for_each(Lane::refresh_frame);
            self.go_back_to_breakpoint(from);
        }
    }

    /// `cue` with the present speed and, if it is paused before the end, the present moment.
    pub(crate) fn present_cue(&self, cue: &Cue) -> Cue {
        let is_usual = self.speed == Speed::PERIOD && self.pacing.is_none();
        let speed = if let Speed::Times(factor) = self.speed { Some(factor) } else { None };
        let skip_to = (!self.is_playing && !self.is_over()).then(|| self.clock().as_secs_f64());
        Cue { speed: speed.filter(|_| !is_usual), skip_to, ..cue.clone() }
    }

    pub fn breakpoints(&self) -> &[SiteId] {
        &self.breakpoints
    }

    /// Machines know nothing of breakpoints, so what has just been played is searched for one.
    fn go_back_to_breakpoint(&mut self, from: PeriodTime) {
        if self.breakpoints.is_empty() || self.lanes[0].timeline.now() == from {
            return;
        }
        let after = if self.last_break == Some(from) { from } else { from - PeriodTime::TICK };
        self.last_break = self.lanes[0].timeline.first_start(&self.breakpoints, after);
        self.last_break.into_iter().for_each(|moment| self.execute(Command::Seek(moment)));
    }

    /// The clock waits for a lane that the host cannot run fast enough.
    fn set_clock(&mut self, target: PeriodTime) {
        let now = |lane: &Lane| lane.timeline.now();
        let slowest = self.running_lanes().map(now).min();
        self.clock = slowest.or(self.lanes.iter().map(now).max()).unwrap_or_default().min(target);
    }

    fn clock_after(&self, seconds: f64) -> PeriodTime {
        match (self.speed, self.pacing) {
            (Speed::Paced, Some(pacing)) => {
                pacing.moment(pacing.progress(self.clock) + seconds / PACED_LENGTH).max(self.clock)
            }
            // A wait costs the host nothing, so without a bound one frame could skip days.
            (Speed::FlatOut, _) => self.clock + PeriodTime::from_secs(600),
            (speed, _) => self.clock + PeriodTime::from_secs_f64(seconds * speed.factor()),
        }
    }
}
