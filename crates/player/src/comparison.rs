//! What two listings do differently when they run.

use std::sync::Arc;

use octant_archive::{Executor, Listing, Overrides, Program, UsedFiles};
use octant_machine::Diagnostic;

use crate::preview::chosen_moment;
use crate::{Figure, Film, RunResult, Worker, picture};

pub struct Side {
    pub result: RunResult,
    pub is_estimate: bool,
    pub files: UsedFiles,
}

pub struct Comparison {
    /// The old and the new.
    pub sides: [Side; 2],
    /// For each frame pixel, whether its colours differ. `None` if the screen modes do.
    pub differing: Option<Arc<[bool]>>,
    pub differing_count: usize,
}

impl Comparison {
    pub fn of(
        [old, new]: &[Listing; 2],
        overrides: &Overrides,
        worker: &Worker,
    ) -> Result<Self, Diagnostic> {
        let programs = [old.load(overrides)?, new.load(overrides)?];
        let results = worker.map(&programs, |program| picture(program, worker));
        Ok(Self::of_pictures(programs.each_ref(), [0, 1].map(|side| results[side].clone()), worker))
    }

    /// `results` has each program's picture.
    pub fn of_pictures(
        programs: [&Program; 2],
        mut results: [RunResult; 2],
        worker: &Worker,
    ) -> Self {
        // Two programs that never stop are caught at one moment, the manifest's if it has one.
        if results.iter().all(RunResult::is_still_running) {
            let chosen = programs.into_iter().filter_map(chosen_moment).max();
            let moment = chosen.unwrap_or(results[0].stopped_at.max(results[1].stopped_at));
            let run = |&side: &usize| match &results[side] {
                result if result.stopped_at == moment => result.clone(),
                _ => Film::of(programs[side], &programs[side].listing.entry.keys, worker)
                    .result_at(moment),
            };
            let caught = worker.map(&[0, 1], run);
            results = [0, 1].map(|side| caught[side].clone());
        }
        let differing = results[0].frame.differences(&results[1].frame);
        Self {
            sides: [0, 1].map(|side| Side {
                result: results[side].clone(),
                is_estimate: programs[side].machine.times_are_estimates(),
                files: programs[side].files.clone(),
            }),
            differing_count: differing.iter().flatten().filter(|&&differs| differs).count(),
            differing: differing.map(Arc::from),
        }
    }

    /// Each measure's name, and its figure for either side.
    pub fn figures(&self) -> [(&'static str, [Figure; 2]); 7] {
        let both = |measure: fn(&RunResult) -> Figure| {
            self.sides.each_ref().map(|side| measure(&side.result))
        };
        [
            ("Last pixel", both(|run| run.finish().map_or(Figure::None, Figure::Time))),
            ("Mode set", both(|run| Figure::Time(run.mode_setting))),
            ("Iterations", both(|run| Figure::Count(run.counters.iterations))),
            ("Roots", both(|run| Figure::Count(run.counters.square_roots))),
            ("Divides", both(|run| Figure::Count(run.counters.divides))),
            ("Trig", both(|run| Figure::Count(run.counters.trig_calls))),
            ("Pixels", both(|run| Figure::Count(run.counters.pixels))),
        ]
    }
}
