//! The commands that build up an exhibit: `import`, `attach`, `repair`, `fingerprint`, `init` and `check`.

use std::path::Path;

use octant_archive::{Found, Language, MANIFEST_NAME, Outcome as ImportOutcome, Unattached};
use octant_host::{find_listings, open_or_built_in};
use octant_machine::{Diagnostic, DiagnosticKind};

use super::{Context, Outcome, Verdict, print, print_data, report};
use crate::args::{AttachArgs, ImportArgs};
use crate::terminal::with_progress;

pub(super) fn import(context: &Context, args: &ImportArgs) -> Outcome {
    let (mut found, mut verdict): (Vec<Found>, _) = (Vec::new(), Verdict::Good);
    for path in &args.files {
        match find_listings(path) {
            Ok(listings) => found.extend(listings),
            Err(problem) => {
                report(problem);
                verdict = Verdict::Trouble;
            }
        }
    }
    let results: Vec<_> = match &args.into {
        Some(folder) => found.iter().map(|found| octant_host::write_into(folder, found)).collect(),
        None => {
            let archive = context.archive()?;
            let entry = args.entry.as_deref().map(|id| archive.entry(id)).transpose()?;
            if entry.is_some() && found.len() > 1 {
                let count = found.len();
                return Err(Diagnostic::error(
                    DiagnosticKind::Usage,
                    format!("--as takes one listing, and there are {count}"),
                )
                .with_help("write them out with --into DIR, then import the one you mean"));
            }
            found
                .iter()
                .map(|found| octant_archive::attach(&archive, found, entry.as_ref()))
                .collect()
        }
    };
    for result in &results {
        if matches!(result.outcome, ImportOutcome::Failed(_)) {
            report(Diagnostic::error(DiagnosticKind::Io, result.to_string()));
            verdict = Verdict::Trouble;
        } else {
            print(format!("{result}\n"))?;
        }
    }
    if !results.is_empty()
        && results.iter().all(|result| matches!(result.outcome, ImportOutcome::NoEntry))
    {
        return Err(Diagnostic::error(DiagnosticKind::Usage, "nothing was imported")
            .with_help("name the entry with --as ID, or write the files out with --into DIR"));
    }
    Ok(verdict)
}

pub(super) fn attach(context: &Context, args: &AttachArgs) -> Outcome {
    let archive = context.archive()?;
    let unattached = archive.unattached();
    let (Some(key), Some(id)) = (&args.key, &args.entry) else {
        let line = |group: &Unattached| format!("{}  {group}\n", group.key);
        return print(unattached.iter().map(line).collect::<String>());
    };
    let group = unattached.iter().find(|group| group.key == *key).ok_or_else(|| {
        let message = format!("no unattached versions are stored as `{key}`");
        Diagnostic::error(DiagnosticKind::UnknownName, message)
            .with_help("`octant attach` lists them")
    })?;
    let entry = archive.entry(id)?;
    let line = |version| format!("attached as {}@{version}\n", entry.id);
    print(entry.attach_again(group)?.into_iter().map(line).collect::<String>())
}

pub(super) fn repair(context: &Context, name: &str) -> Outcome {
    let scan = context.listing(name)?;
    let Some(repaired) = scan.repaired() else {
        report(match scan.language {
            Language::AtariBasic => "No scanning errors were found.".to_owned(),
            other => format!("This is {other}, and the rules mend Atari BASIC only."),
        });
        return print_data(scan.source.text());
    };
    for correction in &repaired.corrections {
        report(format!("{}:{}: {correction}", scan.source.name(), correction.line));
    }
    print_data(repaired.source.text())
}

pub(super) fn fingerprint(path: &Path) -> Outcome {
    let line = |found: &Found| {
        Some(format!("{}  {}\n", octant_archive::fingerprint(found.source()?.text()), found.origin))
    };
    print(find_listings(path)?.iter().filter_map(line).collect::<String>())
}

pub(super) fn init(context: &Context, folder: &Path) -> Outcome {
    let count = octant_host::init(folder, &context.store)?.entries().len();
    print(format!(
        "wrote {} with {}\n",
        folder.join(MANIFEST_NAME).display(),
        counted(count, "entry", "entries")
    ))
}

pub(super) fn check(context: &Context) -> Outcome {
    let archive = open_or_built_in(context.path, &context.store)?;
    let problems = with_progress("checking", |threads| octant_archive::check(&archive, threads));
    for entry in archive.entries().filter(|entry| !entry.uses_from_elsewhere().is_empty()) {
        report(format!("note: {} takes {}", entry.file, entry.uses_from_elsewhere().join(", ")));
    }
    problems.iter().for_each(|problem| report(format!("{problem}\n")));
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    print(format!(
        "{}, {}, {}\n",
        counted(archive.all_entries().len(), "entry", "entries"),
        counted(errors, "error", "errors"),
        counted(problems.len() - errors, "warning", "warnings"),
    ))?;
    Ok(if errors > 0 { Verdict::Negative } else { Verdict::Good })
}

fn counted(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}
