//! How fast period time passes.

use octant_machine::PeriodTime;

/// Real seconds that a short drawing is stretched to, at least.
const WATCHABLE: f64 = 2.5;
const SPEED_STEPS: [f64; 16] = [
    0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 100.0, 1000.0,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// Period seconds for each real one.
    Times(f64),
    FlatOut,
    /// By the race's [`Pacing`](crate::Pacing).
    Paced,
}

impl Speed {
    pub const PERIOD: Self = Self::Times(1.0);

    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        SPEED_STEPS.map(Self::Times).into_iter().chain([Self::FlatOut])
    }

    /// The fastest of 1, 1/2, 1/5, 1/10 ... 1/1000 at which `drawing` can be followed.
    pub(crate) fn watchable(drawing: PeriodTime) -> Self {
        let is_slow_enough = |&factor: &f64| drawing.as_secs_f64() / factor >= WATCHABLE;
        let mut slow_steps = SPEED_STEPS.into_iter().filter(|&factor| factor <= 1.0);
        Self::Times(slow_steps.rfind(is_slow_enough).unwrap_or(SPEED_STEPS[0]))
    }

    pub(super) fn factor(self) -> f64 {
        match self {
            Self::Times(factor) => factor,
            Self::FlatOut => f64::INFINITY,
            Self::Paced => 1.0,
        }
    }

    pub(super) fn faster(self) -> Self {
        Self::all().find(|step| step.factor() > self.factor()).unwrap_or(self)
    }

    pub(super) fn slower(self) -> Self {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixty_milliseconds_are_slowed_and_a_minute_is_not() {
        assert_eq!(Speed::watchable(PeriodTime::from_millis(60)), Speed::Times(0.02));
        assert_eq!(Speed::watchable(PeriodTime::from_secs(60)), Speed::PERIOD);
    }
}
