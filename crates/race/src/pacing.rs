//! Choosing speeds at which something can be watched.

use octant_machine::PeriodTime;

/// Real seconds that a short drawing is stretched to, at least.
const WATCHABLE: f64 = 2.5;
/// With less, the quickest lane would be over before the eye has found it.
const HEAD_START: f64 = 0.5;

/// The fastest of 1, 1/2, 1/5, 1/10 ... 1/1000 at which `drawing` can be followed.
pub fn watchable_speed(drawing: PeriodTime) -> f64 {
    let divisors = [1, 2, 5, 10, 20, 50, 100, 200, 500].map(f64::from);
    let is_enough = |divisor: &f64| drawing.as_secs_f64() * divisor >= WATCHABLE;
    1.0 / divisors.into_iter().find(is_enough).unwrap_or(1000.0)
}

/// A clock that keeps speeding up, so that each tenfold stretch of period time takes equally long
/// to watch. It lets a millisecond and a minute share one race.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pacing {
    /// Nothing is drawn before this.
    start: PeriodTime,
    end: PeriodTime,
    /// Seconds after `start` up to which the pace is about even.
    knee: f64,
}

impl Pacing {
    /// For lanes that begin to draw at `start` and come to rest at `rests`.
    pub fn new(start: PeriodTime, rests: impl Iterator<Item = PeriodTime> + Clone) -> Self {
        let first = rests.clone().min().unwrap_or_default();
        let end = rests.max().unwrap_or_default();
        let start = start.min(first);
        Self { start, end, knee: ((first - start).as_secs_f64() * HEAD_START).max(1e-5) }
    }

    pub fn end(&self) -> PeriodTime {
        self.end
    }

    /// The moment shown when `progress` of the race, from 0 to 1, has been watched.
    pub fn moment(&self, progress: f64) -> PeriodTime {
        if progress >= 1.0 {
            return self.end;
        }
        self.start
            + PeriodTime::from_secs_f64(self.knee * (progress * self.growth(self.end)).exp_m1())
    }

    pub fn progress(&self, moment: PeriodTime) -> f64 {
        if moment >= self.end {
            1.0
        } else {
            self.growth(moment) / self.growth(self.end).max(1e-12)
        }
    }

    fn growth(&self, moment: PeriodTime) -> f64 {
        ((moment - self.start).as_secs_f64() / self.knee).ln_1p()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fifty_milliseconds_are_slowed_and_a_minute_is_not() {
        assert_eq!(watchable_speed(PeriodTime::from_millis(50)), 1.0 / 50.0);
        assert_eq!(watchable_speed(PeriodTime::from_secs(60)), 1.0);
    }

    #[test]
    fn lanes_ten_thousand_times_apart_both_get_a_share_of_the_race() {
        let rests = [PeriodTime::from_millis(6), PeriodTime::from_secs(60)];
        let pacing = Pacing::new(PeriodTime::ZERO, rests.into_iter());
        assert!(pacing.progress(rests[0]) > 0.1);
        assert!(pacing.progress(PeriodTime::from_secs(6)) < 0.8);
        assert_eq!((pacing.moment(0.0), pacing.moment(1.0)), (PeriodTime::ZERO, rests[1]));
        assert!((pacing.progress(pacing.moment(0.37)) - 0.37).abs() < 1e-6);
    }
}
