//! A run's screen at chosen moments.

use octant_archive::Program;
use octant_machine::{Frame, PeriodTime};

use crate::preview::{chosen_moment, run_to_thumbnail};
use crate::result::FlatOut;
use crate::{RunResult, Worker, picture};

/// Runs flat out, with `keys` typed as the program asks for them.
pub struct Film<'a>(FlatOut<'a>);

impl<'a> Film<'a> {
    pub fn of(program: &'a Program, keys: &str, worker: &'a Worker) -> Self {
        Self(FlatOut::new(&*program.machine, worker).typing(keys))
    }

    /// A program's picture where thousands are wanted: its [`picture`] if the manifest names a moment,
    /// and otherwise its [`thumbnail`](crate::thumbnail), which need not learn whether it ever stops. The film
    /// is at that moment if the program goes on from there, and else at the start.
    pub fn with_picture(program: &'a Program, worker: &'a Worker) -> (Self, RunResult) {
        let keys = &program.listing.entry.keys;
        let from_start = || Self::of(program, keys, worker);
        if chosen_moment(program).is_some() {
            return (from_start(), picture(program, worker));
        }
        let (run, earlier) = run_to_thumbnail(program, keys, worker);
        let goes_on = earlier.is_none() && !run.has_stopped();
        let result = earlier.unwrap_or_else(|| run.result());
        (if goes_on { Self(run) } else { from_start() }, result)
    }

    /// Moments must come in order. After the program's stop, the screen stays as it was then.
    pub fn frame_at(&mut self, moment: PeriodTime) -> Frame {
        self.0.run(moment, u64::MAX).machine().picture_frame()
    }

    pub fn result_at(&mut self, moment: PeriodTime) -> RunResult {
        self.0.run(moment, u64::MAX).result()
    }
}
