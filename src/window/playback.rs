//! One clock that drives one lane or several. Nothing here draws.

use std::sync::Arc;
use std::time::Duration;

use octant_machine::{
    Direction, Frame, HISTORY_MEMORY, Input, Machine, PeriodTime, SiteId, Stop, Stride, Timeline,
};
use octant_race::Pacing;

/// The host's time for emulation in one frame.
const FRAME_BUDGET: Duration = Duration::from_millis(8);
/// Real seconds that a paced race takes.
const PACED_LENGTH: f64 = 20.0;
const SPEED_STEPS: [f64; 16] = [
    0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 100.0, 1000.0,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// Period seconds for each real one.
    Times(f64),
    FlatOut,
    /// By the race's [`Pacing`].
    Paced,
}

impl Speed {
    pub const PERIOD: Self = Self::Times(1.0);

    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        SPEED_STEPS.map(Self::Times).into_iter().chain([Self::FlatOut])
    }

    fn factor(self) -> f64 {
        match self {
            Self::Times(factor) => factor,
            Self::FlatOut => f64::INFINITY,
            Self::Paced => 1.0,
        }
    }

    pub fn faster(self) -> Self {
        Self::all().find(|step| step.factor() > self.factor()).unwrap_or(self)
    }

    pub fn slower(self) -> Self {
        Self::all().rfind(|step| step.factor() < self.factor()).unwrap_or(self)
    }

    pub fn name(self) -> String {
        match self {
            Self::PERIOD => "Period speed".to_owned(),
            Self::Times(factor) if factor < 1.0 => format!("1/{:.0} speed", 1.0 / factor),
            Self::Times(factor) => format!("{factor}× speed"),
            Self::FlatOut => "Flat out".to_owned(),
            Self::Paced => "Speeding up".to_owned(),
        }
    }
}

pub struct Lane {
    pub timeline: Timeline,
    /// Where this lane's clock stops, so that it keeps its picture.
    pub rests_at: Option<PeriodTime>,
    frame: Arc<Frame>,
    frame_at: PeriodTime,
    /// The statement that took the machine past the clock, if that is known.
    under_way: Option<SiteId>,
}

impl Lane {
    pub fn machine(&self) -> &dyn Machine {
        self.timeline.machine()
    }

    pub fn frame(&self) -> &Arc<Frame> {
        &self.frame
    }

    pub fn is_over(&self) -> bool {
        self.timeline.stop().is_final()
            || self.rests_at.is_some_and(|rest| self.timeline.now() >= rest)
    }

    /// The statement to mark: where the program failed, or what it is doing.
    pub fn running_site(&self) -> Option<SiteId> {
        match self.timeline.stop() {
            Stop::Failed(failure) => failure.site,
            Stop::Ended => None,
            Stop::WaitingForKey => self.machine().site(),
            Stop::Deadline => self.under_way.or_else(|| self.machine().site()),
        }
    }

    /// A machine stops after a statement, so the one that it names is the next, which is seldom
    /// where the time goes. A short stretch is played stop by stop, to learn which one that is.
    fn play(&mut self, moment: PeriodTime, budget: Duration, through_waits: bool) {
        const MOST_STOPS: usize = 150;
        let moment = self.bounded(moment);
        for _ in 0..MOST_STOPS {
            if self.timeline.now() >= moment || *self.timeline.stop() != Stop::Deadline {
                break;
            }
            self.under_way = self.machine().site();
            self.timeline.play(self.timeline.now() + PeriodTime::TICK, budget, through_waits);
        }
        if self.timeline.now() < moment {
            self.under_way = None;
            self.timeline.play(moment, budget, through_waits);
        }
    }

    fn bounded(&self, moment: PeriodTime) -> PeriodTime {
        self.rests_at.map_or(moment, |rest| rest.min(moment))
    }

    fn refresh_frame(&mut self) {
        if self.frame_at != self.timeline.now() {
            // A race lane keeps its picture even if the mode changed within its last step.
            let machine = self.machine();
            let keeps = self.rests_at.is_some() && self.is_over();
            self.frame = Arc::new(if keeps { machine.picture_frame() } else { machine.frame() });
            self.frame_at = self.timeline.now();
        }
    }
}

pub struct Playback {
    pub lanes: Vec<Lane>,
    pub is_playing: bool,
    pub speed: Speed,
    pub pacing: Option<Pacing>,
    /// Where the run is known to stop, if it has been looked ahead.
    pub horizon: PeriodTime,
    /// Where drawing begins. A slow run starts here, and not on a blank screen.
    pub start: PeriodTime,
    clock: PeriodTime,
    /// A moment past what has been played, which is reached over several frames.
    seeking: Option<PeriodTime>,
}

impl Playback {
    pub fn new(machines: Vec<Box<dyn Machine>>) -> Self {
        let memory = HISTORY_MEMORY / machines.len().max(1);
        let lane = |machine: Box<dyn Machine>| Lane {
            frame: Arc::new(machine.frame()),
            frame_at: machine.now(),
            timeline: Timeline::new(machine, memory),
            rests_at: None,
            under_way: None,
        };
        Self {
            lanes: machines.into_iter().map(lane).collect(),
            is_playing: true,
            speed: Speed::PERIOD,
            pacing: None,
            horizon: PeriodTime::ZERO,
            start: PeriodTime::ZERO,
            clock: PeriodTime::ZERO,
            seeking: None,
        }
    }

    pub fn clock(&self) -> PeriodTime {
        self.seeking.unwrap_or(self.clock)
    }

    /// Of the timeline under the screen.
    pub fn length(&self) -> PeriodTime {
        let extents = self.lanes.iter().map(|lane| lane.timeline.extent());
        self.pacing.map_or_else(|| extents.fold(self.horizon, Ord::max), |pacing| pacing.end())
    }

    /// How far along the timeline a moment is, from 0 to 1.
    pub fn position_of(&self, moment: PeriodTime) -> f64 {
        match self.pacing.filter(|_| self.speed == Speed::Paced) {
            Some(pacing) => pacing.progress(moment),
            None => (moment.as_secs_f64() / self.length().as_secs_f64().max(1e-9)).min(1.0),
        }
    }

    pub fn seek_position(&mut self, position: f64) {
        let position = position.clamp(0.0, 1.0);
        self.seek(match self.pacing.filter(|_| self.speed == Speed::Paced) {
            Some(pacing) => pacing.moment(position),
            None => PeriodTime::from_secs_f64(self.length().as_secs_f64() * position),
        });
    }

    pub fn is_seeking(&self) -> bool {
        self.seeking.is_some()
    }

    pub fn is_over(&self) -> bool {
        self.lanes.iter().all(Lane::is_over)
    }

    /// Whether the next frame will differ. `through_waits` is as in [`Playback::advance`].
    pub fn is_moving(&self, through_waits: bool) -> bool {
        let moves = |lane: &Lane| !lane.is_over() && (through_waits || !lane.timeline.needs_key());
        self.seeking.is_some() || self.is_playing && self.lanes.iter().any(moves)
    }

    pub fn seek(&mut self, moment: PeriodTime) {
        for lane in &mut self.lanes {
            lane.timeline.seek(lane.bounded(moment).min(lane.timeline.extent()));
        }
        self.seeking = Some(moment);
        self.advance(Duration::ZERO, false);
        self.lanes.iter_mut().for_each(|lane| lane.under_way = None);
    }

    pub fn restart(&mut self) {
        self.is_playing = true;
        self.lanes.iter_mut().for_each(|lane| lane.timeline.start_afresh());
        self.seek(self.start);
    }

    /// Pauses, and moves all lanes by one step of one of them.
    pub fn step(&mut self, lane: usize, direction: Direction, stride: Stride) {
        self.is_playing = false;
        if let Some(moment) = self.lanes[lane].timeline.step_target(direction, stride) {
            self.seek(moment);
        }
    }

    pub fn input(&mut self, input: Input) {
        self.lanes.iter_mut().for_each(|lane| lane.timeline.input(input));
    }

    /// Lets `elapsed` real time pass. While the program waits for a key, the clock runs only if
    /// `through_waits`, so that the timeline is not mostly waiting.
    pub fn advance(&mut self, elapsed: Duration, through_waits: bool) {
        if self.is_moving(through_waits) {
            let target = self.seeking.unwrap_or_else(|| self.clock_after(elapsed.as_secs_f64()));
            let budget = FRAME_BUDGET / self.lanes.len() as u32;
            for lane in &mut self.lanes {
                lane.play(target, budget, through_waits);
            }
            let is_held =
                |lane: &&Lane| lane.is_over() || !through_waits && lane.timeline.needs_key();
            let running =
                self.lanes.iter().filter(|lane| !is_held(lane)).map(|lane| lane.timeline.now());
            let slowest = running.min();
            let latest =
                self.lanes.iter().map(|lane| lane.timeline.now()).max().unwrap_or_default();
            self.clock = slowest.unwrap_or(latest).min(target);
            self.seeking.take_if(|_| slowest.is_none_or(|now| now >= target));
        }
        self.lanes.iter_mut().for_each(Lane::refresh_frame);
    }

    fn clock_after(&self, seconds: f64) -> PeriodTime {
        match (self.speed, self.pacing) {
            (Speed::Paced, Some(pacing)) => {
                pacing.moment(pacing.progress(self.clock) + seconds / PACED_LENGTH).max(self.clock)
            }
            // As far as the budget allows, but a wait costs nothing and must not swallow days.
            (Speed::FlatOut, _) => self.clock + PeriodTime::from_secs(600),
            (speed, _) => self.clock + PeriodTime::from_secs_f64(seconds * speed.factor()),
        }
    }
}

/// The real time that a frame stands for. The first after a rest, or a stall, is not a leap.
pub fn frame_time(time: &bevy::time::Time<bevy::time::Real>) -> Duration {
    const LONGEST: Duration = Duration::from_millis(300);
    if time.delta() > LONGEST { Duration::from_millis(16) } else { time.delta() }
}
