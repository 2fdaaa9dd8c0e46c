//! The clock of a race.

use octant_machine::PeriodTime;

/// The share of the quickest lane's time that is played at an even pace. With less, that lane would
/// be over before anyone had looked at it.
const EVEN_SHARE: f64 = 0.5;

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
    /// For lanes that begin to draw at `start` and stop at `ends`.
    pub(crate) fn new(start: PeriodTime, ends: impl Iterator<Item = PeriodTime> + Clone) -> Self {
        let first = ends.clone().min().unwrap_or_default();
        let end = ends.max().unwrap_or_default();
        let start = start.min(first);
        Self { start, end, knee: ((first - start).as_secs_f64() * EVEN_SHARE).max(1e-5) }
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
    fn lanes_ten_thousand_times_apart_both_get_a_share_of_the_race() {
        let ends = [PeriodTime::from_millis(6), PeriodTime::from_secs(60)];
        let pacing = Pacing::new(PeriodTime::ZERO, ends.into_iter());
        assert!(pacing.progress(ends[0]) > 0.1);
        assert!(pacing.progress(PeriodTime::from_secs(6)) < 0.8);
        assert_eq!((pacing.moment(0.0), pacing.moment(1.0)), (PeriodTime::ZERO, ends[1]));
        assert!((pacing.progress(pacing.moment(0.37)) - 0.37).abs() < 1e-6);
    }
}
