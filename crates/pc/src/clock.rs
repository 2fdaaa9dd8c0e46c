//! The virtual clock.

use std::hash::{Hash, Hasher};

use octant_machine::PeriodTime;

use crate::address::Size;
use crate::timing::Model;

/// A countdown to the *horizon*: the next moment at which anything but the running code needs
/// attention. The hot loops subtract from one number and test its sign.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Nanoseconds to the horizon.
    pub left: i64,
    horizon: i64,
    instruction_nanos: i64,
    video_nanos: u32,
}

impl Clock {
    pub fn new(model: &Model) -> Self {
        let (instruction_nanos, video_nanos) =
            (model.instruction_nanos.into(), model.video.write(Size::Byte));
        Self { left: 0, horizon: 0, instruction_nanos, video_nanos }
    }

    #[inline(always)]
    pub fn now(&self) -> PeriodTime {
        self.moment(self.left)
    }

    /// When the countdown is at `left`.
    #[inline(always)]
    pub fn moment(&self, left: i64) -> PeriodTime {
        PeriodTime::from_nanos((self.horizon - left) as u64)
    }

    /// Whether [`Pc::service`](crate::Pc::service) must be called at the next stopping point.
    #[inline(always)]
    pub fn due(&self) -> bool {
        self.left <= 0
    }

    #[inline(always)]
    pub fn charge(&mut self, instructions: u32) {
        self.left -= i64::from(instructions) * self.instruction_nanos;
    }

    /// The model's mean time for an instruction of a library.
    #[inline(always)]
    pub fn instruction_nanos(&self) -> i64 {
        self.instruction_nanos
    }

    #[inline(always)]
    pub fn cost(&self, instructions: u32) -> PeriodTime {
        PeriodTime::from_nanos(u64::from(instructions) * self.instruction_nanos as u64)
    }

    #[inline(always)]
    pub fn spend(&mut self, nanos: u32) {
        self.left -= i64::from(nanos);
    }

    /// The time of `instructions` and `bus_cycles` byte writes to video memory, for [`Clock::spend`].
    #[inline(always)]
    pub fn nanos(&self, instructions: u32, bus_cycles: u32) -> u32 {
        instructions * self.instruction_nanos as u32 + bus_cycles * self.video_nanos
    }

    /// Spends the time of as many of `steps` as begin before the horizon, and at least one.
    #[inline]
    pub fn take_steps(&mut self, steps: u32, nanos_each: u32) -> u32 {
        let each = i64::from(nanos_each);
        let taken = if i64::from(steps) * each <= self.left {
            steps
        } else {
            steps.min(((self.left - 1).max(0) / each.max(1)) as u32 + 1)
        };
        self.left -= i64::from(taken) * each;
        taken
    }

    /// Lets time pass up to `moment` or the horizon, and returns how much did.
    pub fn pass_until(&mut self, moment: PeriodTime) -> PeriodTime {
        let passed = (moment - self.now()).nanos().min(self.left.max(0) as u64);
        self.left -= passed as i64;
        PeriodTime::from_nanos(passed)
    }

    pub fn set_horizon(&mut self, horizon: PeriodTime) {
        let now = self.horizon - self.left;
        self.horizon = horizon.nanos().min(i64::MAX as u64 / 2) as i64;
        self.left = self.horizon - now;
    }
}

/// The horizon depends on how a run is sliced, so it is no part of the state.
impl Hash for Clock {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.now().hash(state);
    }
}
