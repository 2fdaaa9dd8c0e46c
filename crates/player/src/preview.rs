//! Which moment of a run stands for it in a gallery, on a page or beside a diff.
//!
//! Every bound is in the program's own terms, so that each host chooses the same picture.

use octant_archive::Program;
use octant_machine::PeriodTime;

use crate::result::FlatOut;
use crate::{RunResult, TIME_LIMIT, Worker};

/// How long a picture is waited for, unless the manifest names a later moment.
const LONGEST_WAIT: PeriodTime = PeriodTime::from_secs(300);
/// Enough to cover the largest VGA screen twice. An animation has shown what it does by then.
const THUMBNAIL_PIXELS: u64 = 700_000;
/// A program that has stored this many is taken never to stop.
const ENDLESS_PIXELS: u64 = 30_000_000;

/// The moment that the manifest names. Without one, the program's stop, unless it has drawn or run
/// for long before that. `keys` are typed as it asks for them.
pub fn thumbnail(program: &Program, keys: &str, worker: &Worker) -> RunResult {
    run_to_thumbnail(program, keys, worker).result()
}

/// What a program has drawn when it stops, or the [`thumbnail`] of one that does not.
pub fn picture(program: &Program, worker: &Worker) -> RunResult {
    let mut run = run_to_thumbnail(program, &program.listing.entry.keys, worker);
    let thumbnail = run.result();
    if thumbnail.is_still_running() && run.run(LONGEST_WAIT, ENDLESS_PIXELS).has_stopped() {
        return run.result();
    }
    thumbnail
}

pub(crate) fn chosen_moment(program: &Program) -> Option<PeriodTime> {
    let seconds = program.listing.entry.thumbnail_seconds?;
    Some(PeriodTime::from_secs_f64(seconds).min(TIME_LIMIT))
}

fn run_to_thumbnail<'a>(program: &'a Program, keys: &str, worker: &'a Worker) -> FlatOut<'a> {
    let mut run = FlatOut::new(&*program.machine, worker).typing(keys);
    match chosen_moment(program) {
        Some(moment) => run.run(moment, u64::MAX),
        None => run.run(LONGEST_WAIT, THUMBNAIL_PIXELS),
    };
    run
}
