//! `octant export`.

use octant_archive::Published;
use octant_machine::Diagnostic;

use super::{Context, Outcome, Verdict, race};
use crate::args::ExportArgs;
use crate::export::{Export, NO_PLAYER, Subject};
use crate::terminal::{Progress, print, report};

pub(super) fn run(context: &Context, args: &ExportArgs) -> Outcome {
    let subject = subject(context, args)?;
    let bar = Progress::new("exporting");
    let progress = |share: f32| bar.show(share.into(), format_args!("{:.0}%", share * 100.0));
    let export =
        Export { path: &args.out, style: args.style, limit: args.seconds, progress: &progress };
    let site = export.write(&subject)?;
    drop(bar);
    if let Some(site) = site {
        site.published.iter().try_for_each(|name| print(format_args!("{name}\n")))?;
        let (files, runs) = (site.published.len(), site.runs);
        report(format_args!(
            "files of the archive published: {files}; entries, races and diffs run anew: {runs}"
        ));
        if !site.has_player {
            report(format_args!("note: {NO_PLAYER}"));
        }
    }
    Ok(Verdict::Good)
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
