//! A run's screen at chosen moments.

use octant_archive::Program;
use octant_machine::{Frame, PeriodTime};

use crate::result::FlatOut;
use crate::{RunResult, Worker};

/// Runs flat out, with `keys` typed as the program asks for them.
pub struct Film<'a>(FlatOut<'a>);

impl<'a> Film<'a> {
    pub fn of(program: &'a Program, keys: &str, worker: &'a Worker) -> Self {
        Self(FlatOut::new(&*program.machine, worker).typing(keys))
    }

    /// Moments must come in order. After the program's stop, the screen stays as it was then.
    pub fn frame_at(&mut self, moment: PeriodTime) -> Frame {
        self.0.run(moment, u64::MAX).machine().picture_frame()
    }

    pub fn result_at(&mut self, moment: PeriodTime) -> RunResult {
        self.0.run(moment, u64::MAX).result()
    }
}
