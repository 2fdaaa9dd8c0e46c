//! How a race ends.

use std::collections::HashSet;

use octant_archive::{Executor, Listing};
use octant_machine::{Diagnostic, Machine, PeriodTime, Stop, Trace};

use crate::ESTIMATE_NOTE;
use crate::result::first_pixel;
use crate::{
    COLUMNS, Column, Contestant, Figure, Lineup, Outline, Pacing, RunResult, Worker, stop_name,
};

/// A lane that never stops is shown for this long, or until all the others have stopped.
pub(super) const ENDLESS_SHOWN_FOR: PeriodTime = PeriodTime::from_secs(300);

#[derive(Clone, Debug)]
pub struct Score {
    pub result: RunResult,
    /// Pixels on the screen at the finish that were drawn more than once.
    pub drawn_twice: Option<usize>,
    pub outline: Option<Outline>,
}

impl Score {
    fn of(lane: &Contestant, limit: PeriodTime, worker: &Worker) -> Result<Self, Diagnostic> {
        let start = &*lane.program.as_ref().map_err(Clone::clone)?.machine;
        let result = RunResult::of(start, limit, worker);
        let outline = |picture| Outline::measure(picture, lane.circle());
        Ok(Self {
            // Tracing a lane that never stops would take long, and tell nothing.
            drawn_twice: (!result.is_still_running())
                .then(|| drawn_twice(start, result.end(), worker)),
            outline: result.picture.as_ref().and_then(outline),
            result,
        })
    }
}

fn drawn_twice(start: &dyn Machine, end: PeriodTime, worker: &Worker) -> usize {
    let (mut machine, mut trace) = (start.snapshot(), Trace::default());
    while machine.now() < end && !worker.is_cancelled() {
        let deadline = end.min(machine.now() + PeriodTime::from_secs(1));
        if machine.run_traced(deadline, &mut trace) != Stop::Deadline {
            break;
        }
    }
    let cells = machine.cells().into_iter().flatten();
    let redrawn = cells.filter(|&cell| trace.stamp(cell).is_some_and(|stamp| stamp.writes > 1));
    // A big pixel is many of the frame's.
    redrawn.collect::<HashSet<_>>().len()
}

/// One lane's result.
#[derive(Clone, Debug)]
pub struct Standing {
    pub id: String,
    pub title: String,
    /// `reconstruction`, `conjecture`, `repaired` and so on.
    pub version: String,
    /// `None` for a lane that does not compile.
    pub model: Option<String>,
    pub is_estimate: bool,
    pub published: Option<PeriodTime>,
    /// From 1, by the last pixel. `None` for a lane that did not finish.
    pub place: Option<usize>,
    /// Or why the lane does not compile.
    pub score: Result<Score, Diagnostic>,
}

impl Standing {
    pub fn result(&self) -> Option<&RunResult> {
        self.score.as_ref().ok().map(|score| &score.result)
    }

    pub fn outline(&self) -> Option<&Outline> {
        self.score.as_ref().ok()?.outline.as_ref()
    }

    pub fn finish(&self) -> Option<PeriodTime> {
        self.result()?.finish()
    }

    /// How it stopped, as reports spell it.
    pub fn stop_name(&self) -> &'static str {
        self.result().map_or("does_not_compile", |result| stop_name(&result.stop))
    }

    /// The lane's compile error or runtime error.
    pub fn error(&self) -> Option<&str> {
        match self.score.as_ref().map(|score| &score.result.stop) {
            Err(problem) => Some(&problem.message),
            Ok(Stop::Failed(failure)) => Some(&failure.message),
            Ok(_) => None,
        }
    }

    /// Why the lane has no place.
    pub fn remark(&self) -> Option<String> {
        match (self.result(), self.error()) {
            (None, Some(error)) => Some(format!("does not compile: {error}")),
            (_, Some(error)) => Some(error.to_owned()),
            (Some(result), _) if result.is_still_running() => {
                Some(format!("still running after {}", result.stopped_at))
            }
            _ => self.place.is_none().then(|| "stopped without drawing".to_owned()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Scoreboard {
    /// In the order of the lanes.
    pub standings: Vec<Standing>,
}

impl Scoreboard {
    /// Runs every lane flat out, for `limit` at most.
    pub fn of(lineup: &Lineup, limit: PeriodTime, worker: &Worker) -> Self {
        let scores = worker.map(&lineup.contestants, |lane| Score::of(lane, limit, worker));
        let finish = |score: &Result<Score, _>| score.as_ref().ok()?.result.finish();
        let finishes: Vec<PeriodTime> = scores.iter().filter_map(finish).collect();
        let place = |own| 1 + finishes.iter().filter(|&&other| other < own).count();
        let standing = |(lane, score): (&Contestant, _)| {
            let program = lane.program.as_ref().ok();
            let own_version = || lane.entry.own_version().to_string();
            Standing {
                id: lane.entry.id.clone(),
                title: lane.title.clone(),
                version: lane.listing.as_ref().map_or_else(own_version, Listing::standing),
                model: program.map(|program| program.machine.model().to_owned()),
                is_estimate: program.is_some_and(|program| program.machine.times_are_estimates()),
                published: program.and_then(|program| program.listing.published_time()),
                place: finish(&score).map(place),
                score,
            }
        };
        Self { standings: lineup.contestants.iter().zip(scores).map(standing).collect() }
    }

    /// Of the lanes that compile.
    pub fn results(&self) -> impl Iterator<Item = &RunResult> + Clone {
        self.standings.iter().filter_map(Standing::result)
    }

    pub(super) fn has_running_lane(&self) -> bool {
        self.results().any(RunResult::is_still_running)
    }

    /// Where the clock of the lane with this result stops when the race is shown.
    pub fn end_of(&self, result: &RunResult) -> PeriodTime {
        let stops = self.results().filter(|other| !other.is_still_running()).map(RunResult::end);
        result.end().min(stops.fold(ENDLESS_SHOWN_FOR, Ord::max))
    }

    /// The same for each lane that compiles.
    pub(super) fn ends(&self) -> Vec<PeriodTime> {
        self.results().map(|result| self.end_of(result)).collect()
    }

    /// The clock by which `lineup`, whose scoreboard this is, is shown.
    pub fn pacing(&self, lineup: &Lineup) -> Pacing {
        let start = lineup.programs().filter_map(|program| first_pixel(&*program.machine)).min();
        Pacing::new(start.unwrap_or_default(), self.ends().into_iter())
    }

    /// The winner first, and those that did not finish last.
    pub fn in_finishing_order(&self) -> Vec<&Standing> {
        let mut standings: Vec<&Standing> = self.standings.iter().collect();
        standings.sort_by_key(|standing| standing.place.unwrap_or(usize::MAX));
        standings
    }

    /// Those that have a figure for some lane.
    pub fn columns(&self) -> Vec<&'static Column> {
        let is_used = |column: &&Column| {
            self.standings.iter().any(|standing| (column.figure)(standing) != Figure::None)
        };
        COLUMNS.iter().filter(is_used).collect()
    }

    /// What a reader of the table must know: why lanes have no place, which versions ran, and which
    /// times are estimates.
    pub fn notes(&self) -> Vec<String> {
        let remark = |lane: &Standing| Some(format!("{}: {}", lane.title, lane.remark()?));
        let remarks = self.standings.iter().filter_map(remark);
        remarks.chain([self.versions()]).chain(self.estimate_note()).collect()
    }

    fn versions(&self) -> String {
        let named = |standing: &Standing| format!("{} ({})", standing.id, standing.version);
        match self.standings.as_slice() {
            [first, rest @ ..] if rest.iter().all(|other| other.version == first.version) => {
                format!("The version in every lane: {}.", first.version)
            }
            mixed => {
                format!("Versions: {}.", mixed.iter().map(named).collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn estimate_note(&self) -> Option<String> {
        let mut models: Vec<&str> = Vec::new();
        let estimated = self.standings.iter().filter(|standing| standing.is_estimate);
        for model in estimated.filter_map(|standing| standing.model.as_deref()) {
            if !models.contains(&model) {
                models.push(model);
            }
        }
        (!models.is_empty()).then(|| format!("{ESTIMATE_NOTE}: {}.", models.join("; ")))
    }
}
