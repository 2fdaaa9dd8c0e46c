//! Which moment of a run stands for it in a gallery, on a page or beside a diff.
//!
//! Every bound is in the program's own terms, so that each host chooses the same picture.

use octant_archive::Program;
use octant_machine::PeriodTime;

use crate::result::FlatOut;
use crate::score::{ENOUGH_PIXELS, Looks, trial_time};
use crate::{RunResult, TIME_LIMIT, Worker};

/// How long a picture is waited for, unless the manifest names a later moment.
const LONGEST_WAIT: PeriodTime = PeriodTime::from_secs(300);
/// A program that has stored this many is taken never to stop.
const ENDLESS_PIXELS: u64 = 30_000_000;
/// A program may work out its tables for this many times a trial's length before it draws.
const TRIALS_WITHOUT_PIXELS: u64 = 6;
/// A field of stars gets no better, and would take long to store enough pixels. A picture that
/// still grows raises its score by [`GAIN`] within this many.
const TRIALS_WITHOUT_GAIN: u64 = 3;
const GAIN: f32 = 1.02;
/// The last picture is the most finished, so it is taken if it has this share of the best score.
const NEARLY_AS_GOOD: f32 = 0.75;

/// The moment that the manifest names. Without one, the program's stop, unless it has drawn or run
/// for long before that or showed a much better picture on the way. `keys` are typed as it asks
/// for them.
pub fn thumbnail(program: &Program, keys: &str, worker: &Worker) -> RunResult {
    let (run, earlier) = run_to_thumbnail(program, keys, worker);
    earlier.unwrap_or_else(|| run.result())
}

/// What a program has drawn when it stops, or the [`thumbnail`] of one that does not.
pub fn picture(program: &Program, worker: &Worker) -> RunResult {
    let (mut run, earlier) = run_to_thumbnail(program, &program.listing.entry.keys, worker);
    let thumbnail = earlier.unwrap_or_else(|| run.result());
    if run.run(LONGEST_WAIT, ENDLESS_PIXELS).has_stopped() { run.result() } else { thumbnail }
}

pub(crate) fn chosen_moment(program: &Program) -> Option<PeriodTime> {
    let seconds = program.listing.entry.thumbnail_seconds?;
    Some(PeriodTime::from_secs_f64(seconds).min(TIME_LIMIT))
}

/// With an earlier picture, if that is much better than the one at which the run is left.
pub(crate) fn run_to_thumbnail<'a>(
    program: &'a Program,
    keys: &str,
    worker: &'a Worker,
) -> (FlatOut<'a>, Option<RunResult>) {
    let mut run = FlatOut::new(&*program.machine, worker).typing(keys);
    if let Some(moment) = chosen_moment(program) {
        run.run(moment, u64::MAX);
        return (run, None);
    }
    let (mut looks, mut best, patience) = (Looks::at(program), None, trial_time(program));
    let mut gained = (PeriodTime::ZERO, 0.0);
    loop {
        run.step(LONGEST_WAIT);
        let (now, pixels) = (run.machine().now(), run.machine().counters().pixels);
        // A picture may be drawn in the dark, and faded in.
        let has_drawn = pixels >= ENOUGH_PIXELS && (looks.best() > 0.0 || now >= patience);
        // A menu or a title page that polls the keyboard would use up the whole wait.
        let is_idle = now - looks.last_change() >= patience && run.needs_key();
        if looks.best() > gained.1 * GAIN {
            gained = (now, looks.best());
        }
        let trials = if pixels == 0 { TRIALS_WITHOUT_PIXELS } else { TRIALS_WITHOUT_GAIN };
        let is_stale = (now - gained.0).nanos() / trials >= patience.nanos();
        let is_over = run.has_stopped() || now >= LONGEST_WAIT || worker.is_cancelled();
        if is_over || has_drawn || is_idle || is_stale {
            let is_good = looks.look(run.machine()) >= NEARLY_AS_GOOD * looks.best();
            return (run, best.filter(|_| !is_good));
        }
        if looks.is_due(run.machine()) && looks.best() < looks.look(run.machine()) {
            best = Some(run.result());
        }
    }
}
