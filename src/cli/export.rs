//! `octant export`.

use indicatif::{ProgressBar, ProgressStyle};
use octant_machine::Diagnostic;

use super::args::ExportArgs;
use super::{Context, Outcome, Verdict, race, report};
use crate::export::{Export, Subject};

const BAR_STEPS: f32 = 1000.0;

pub(super) fn run(context: &Context, args: &ExportArgs) -> Outcome {
    let subject = subject(context, args)?;
    // It shows only on a terminal.
    let bar = ProgressBar::new(BAR_STEPS as u64);
    if let Ok(style) = ProgressStyle::with_template("exporting {wide_bar} {percent}%") {
        bar.set_style(style);
    }
    let progress = |share: f32| bar.set_position((share * BAR_STEPS) as u64);
    let export =
        Export { path: &args.out, style: args.style, limit: args.seconds, progress: &progress };
    let written = export.write(&subject);
    bar.finish_and_clear();
    written?;
    if matches!(&subject, Subject::Exhibit(archive) if archive.entries().any(|e| e.import().is_some()))
    {
        report("The pages hold imported originals. Publish them only with their authors' leave.");
    }
    Ok(Verdict::Good)
}

fn subject(context: &Context, args: &ExportArgs) -> Result<Subject, Diagnostic> {
    let Some(name) = &args.subject else { return context.archive().map(Subject::Exhibit) };
    match context.listing(name) {
        Ok(listing) => listing.load(&args.setup.overrides()).map(Subject::Run),
        Err(problem) => {
            let is_race = name.starts_with("race:") || context.archive()?.race(name).is_ok();
            if !is_race {
                return Err(problem);
            }
            let (race, lanes) = race::field(context, std::slice::from_ref(name), &args.setup)?;
            Ok(Subject::Race(race, lanes))
        }
    }
}
