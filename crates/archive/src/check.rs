//! Everything that is wrong with an archive.

use octant_machine::{Diagnostic, DiagnosticKind, Severity};

use crate::fingerprint::checksum;
use crate::language::extension;
use crate::{
    Archive, Entry, Executor, Language, Overrides, Role, Unattached, Values, View,
    is_container_name, is_web_address, pictures_in,
};

/// Reads and compiles every entry, and follows every name in the manifest.
pub fn check(archive: &Archive, executor: &impl Executor) -> Vec<Diagnostic> {
    let mut problems = archive.problems().to_vec();
    archive.find_uses(executor);
    let entries: Vec<Entry> = archive.all_entries().collect();
    problems.extend(executor.map(&entries, check_entry).into_iter().flatten());
    let places = &archive.catalogue.places;
    for (index, race) in archive.races().iter().enumerate() {
        let located = |problem, value: &str| places.point_at(problem, "races", index, value);
        problems.extend(race.check_size().err().map(|problem| located(problem, &race.id)));
        for lane in &race.lanes {
            let problem = check_name(archive, &lane.entry, &lane.set).err();
            problems.extend(problem.map(|problem| located(problem, &lane.entry)));
        }
    }
    for (index, tour) in archive.tours().iter().enumerate() {
        let located = |problem, value: &str| places.point_at(problem, "tours", index, value);
        problems.extend(archive.tour(&tour.id).err().map(|problem| located(problem, &tour.id)));
        for step in &tour.steps {
            let problem = match &step.view {
                View::Tour(..) => {
                    Some(Diagnostic::error(DiagnosticKind::Manifest, "a step cannot show a tour"))
                }
                view => check_view(archive, view, &step.cue.set).err(),
            };
            problems.extend(problem.map(|problem| located(problem, &step.view.to_string())));
        }
    }
    if let Some(opening) = &archive.catalogue.manifest.opening {
        let problem = check_view(archive, opening, &Values::new()).err();
        problems
            .extend(problem.map(|problem| places.point_at(problem, "", 0, &opening.to_string())));
    }
    for (list, index, label) in archive.labels() {
        for address in pictures_in(label) {
            let Err(mut problem) = archive.label_picture(&address) else { continue };
            // The exported site can still show it.
            if is_web_address(&address) {
                problem.severity = Severity::Warning;
            }
            problems.push(places.point_at(problem, list, index, &address));
        }
    }
    problems.extend(archive.lost_versions().iter().map(Unattached::to_diagnostic));
    problems
}

fn check_entry(entry: &Entry) -> Vec<Diagnostic> {
    let missing = |id: &String| Some(entry.point_at(entry.archive().entry(id).err()?, id));
    let mut problems: Vec<Diagnostic> = entry.compare.iter().filter_map(missing).collect();
    problems.extend(entry.files.values().filter_map(|path| entry.read(path).err()));
    if let (Some(recorded), Ok(bytes)) = (&entry.checksum, entry.read(&entry.file)) {
        let found = checksum(&bytes);
        if !found.eq_ignore_ascii_case(recorded) {
            let problem = Diagnostic::error(
                DiagnosticKind::Damaged,
                format!("{} has changed: its checksum differs", entry.file),
            )
            .with_help(format!("restore the file or, if the change is meant, write \"{found}\""));
            problems.push(entry.point_at(problem, recorded));
        }
    }
    // What a curator has left out need not run.
    if entry.hidden {
        return problems;
    }
    problems.extend(check_own_file(entry));
    match entry.import().map(|_| entry.default_listing()) {
        Some(Ok(listing)) => {
            match listing.load(&Overrides::default()) {
                Ok(program) => problems.extend(program.warnings()),
                Err(problem) => problems.push(problem),
            }
            problems.extend(listing.damage());
        }
        Some(Err(problem)) => problems.push(problem),
        None => {}
    }
    if let Ok(own) = entry.listing(entry.own_version()) {
        problems.extend(own.damage().filter(|_| entry.role() == Role::Program));
        for name in entry.parameters.iter().map(|parameter| &parameter.name) {
            if own.place_of(name).is_none() {
                let problem = Diagnostic::error(
                    DiagnosticKind::Manifest,
                    format!("`{name}` is not found in {}", entry.file),
                )
                .with_help("`after` gives the text just before its number");
                problems.push(entry.point_at(problem, name));
            }
        }
    }
    problems
}

/// Units and includes are checked as part of the programs that use them.
fn check_own_file(entry: &Entry) -> Vec<Diagnostic> {
    let compilation = entry.compilation();
    let Some(error) = compilation.error.clone() else { return compilation.warnings.clone() };
    let warning = |problem| vec![Diagnostic { severity: Severity::Warning, ..problem }];
    let is_lone_fragment = || entry.used_by().is_empty() && extension(&entry.file) == "pas";
    match entry.role() {
        // The first release's `init` listed disk images.
        Role::Program if is_container_name(&entry.file) => {
            warning(error.with_help(format!("list the programs in it as \"{}/NAME\"", entry.file)))
        }
        Role::Program if entry.own_listing().is_ok_and(|listing| listing.is_compiled()) => {
            let executable = entry.executable().unwrap_or_default();
            warning(error.with_help(format!("{executable} runs in its place, as `compiled`")))
        }
        Role::Program => vec![error],
        Role::OtherLanguage if entry.language().is_ok_and(Language::runs) => warning(error),
        Role::Include if is_lone_fragment() => {
            let name = entry.archive().display_name(&entry.file);
            let message =
                format!("{name} has no main program, and nothing that compiles includes it");
            vec![Diagnostic::warning(DiagnosticKind::NotAProgram, message)]
        }
        Role::Unit | Role::Include | Role::OtherLanguage => Vec::new(),
    }
}

/// An entry that does not load is reported once, as an entry, and not for each mention.
fn check_name(archive: &Archive, name: &str, values: &Values) -> Result<(), Diagnostic> {
    match archive.resolve(name) {
        Ok(listing) => listing.with_values(values).map(drop),
        Err(_) if archive.entry(name).is_ok() => Ok(()),
        Err(problem) => Err(problem),
    }
}

fn check_view(archive: &Archive, view: &View, values: &Values) -> Result<(), Diagnostic> {
    match view {
        View::Gallery | View::Lineage => Ok(()),
        View::Entry(name) => check_name(archive, name, values),
        View::Diff(old, new) => {
            [old, new].into_iter().try_for_each(|name| check_name(archive, name, &Values::new()))
        }
        View::Race(name) => archive.race(name).map(drop),
        View::Tour(id, _) => archive.tour(id).map(drop),
    }
}
