//! `octant export`.

use octant_archive::Published;
use octant_machine::Diagnostic;

use super::{Context, Outcome, Verdict, race};
use crate::args::ExportArgs;
use crate::export::{Export, Subject};
use crate::terminal::Progress;

pub(super) fn run(context: &Context, args: &ExportArgs) -> Outcome {
    let subject = subject(context, args)?;
    let bar = Progress::new("exporting");
    let progress = |share: f32| bar.show(share.into(), format_args!("{:.0}%", share * 100.0));
    let export =
        Export { path: &args.out, style: args.style, limit: args.seconds, progress: &progress };
    export.write(&subject).map(|()| Verdict::Good)
}

fn subject(context: &Context, args: &ExportArgs) -> Result<Subject, Diagnostic> {
    let Some(name) = &args.subject else {
        let published = Published { imports: args.with_imports, edits: args.with_edits };
        return Ok(Subject::Exhibit(context.archive()?, published));
    };
    match context.listing(name) {
        Ok(listing) => listing.load(&args.setup.overrides()).map(Subject::Run),
        Err(problem) => {
            let is_race = name.starts_with("race:") || context.archive()?.race(name).is_ok();
            if !is_race {
                return Err(problem);
            }
            let lineup = race::lineup(context, std::slice::from_ref(name), &args.setup)?;
            Ok(Subject::Race(lineup.into()))
        }
    }
}
