//! `octant list` and `octant lineage`: what an exhibit holds.

use octant_archive::{
    Archive, Entry, Executor, Family, Language, Lineage, Listing, Member, Relation, Role, Version,
};
use octant_host::Threads;
use octant_machine::Diagnostic;
use serde_json::{Value, json};

use super::{Context, Outcome, Verdict, print, report};
use crate::terminal::with_progress;

type Row = (Entry, Result<Listing, Diagnostic>);

pub(super) fn run(context: &Context, as_json: bool) -> Outcome {
    let archive = context.archive()?;
    with_progress("compiling", |threads| {
        if as_json { archive.find_uses(threads) } else { archive.find_roles(threads) }
    });
    let threads = Threads::default();
    let entries: Vec<Entry> = archive.entries().collect();
    let rows: Vec<Row> = threads.map(&entries, |entry| (entry.clone(), entry.default_listing()));
    if as_json {
        archive.pair_near_copies(&threads);
        print(format!("{:#}\n", Value::Array(threads.map(&rows, describe))))?;
    } else {
        print(table(&archive, &rows))?;
    }
    archive.problems().iter().filter(|problem| !problem.is_error()).for_each(report);
    let programs = rows.iter().filter(|(entry, _)| role(entry) == Role::Program);
    programs.filter_map(|(_, listing)| listing.as_ref().err()).for_each(report);
    archive.lost_versions().iter().for_each(|lost| report(lost.to_diagnostic()));
    let is_whole = archive.problems().iter().all(|problem| !problem.is_error());
    Ok(if is_whole { Verdict::Good } else { Verdict::Trouble })
}

fn table(archive: &Archive, rows: &[Row]) -> String {
    let width = rows.iter().map(|(entry, _)| entry.id.chars().count()).max().unwrap_or(0).min(40);
    let line = |(entry, listing): &Row| {
        let date = entry.date.as_ref().map_or("undated".to_owned(), ToString::to_string);
        let standing = match (role(entry), language(entry)) {
            (Role::Program, _) => listing.as_ref().map_or("unreadable".into(), Listing::standing),
            (Role::OtherLanguage, Some(language)) => language.to_string(),
            (role, _) => role.to_string(),
        };
        let users = user_ids(entry).join(", ");
        let users = if users.is_empty() { users } else { format!(", used by {users}") };
        let line = format!("{:width$}  {date:16}  {standing:14}  {}{users}", entry.id, entry.title);
        line.replace('\n', " ") + "\n"
    };
    let mut text: String = rows.iter().map(line).collect();
    let races = archive.races().iter().map(|race| (format!("race:{}", race.id), &race.title));
    let tours = archive.tours().iter().map(|tour| (format!("tour:{}", tour.id), &tour.title));
    for (index, (id, title)) in races.chain(tours).enumerate() {
        text += &format!("{}{id:width$}  {title}\n", if index == 0 { "\n" } else { "" });
    }
    text
}

/// What [`Archive::find_roles`] did not compile is a program.
fn role(entry: &Entry) -> Role {
    entry.known_role().unwrap_or(Role::Program)
}

/// `None` also for a file that has the extension of Atari BASIC and is in some unknown language.
fn language(entry: &Entry) -> Option<Language> {
    entry.language().ok().filter(|language| !language.runs() || role(entry) != Role::OtherLanguage)
}

fn user_ids(entry: &Entry) -> Vec<String> {
    entry.used_by().iter().map(|user| user.id.clone()).collect()
}

fn describe((entry, listing): &Row) -> Value {
    let shown = listing.as_ref().ok();
    let version = |version: Version| {
        json!({
            "name": version.to_string(),
            "kind": version.kind.to_string(),
            "default": shown.is_some_and(|listing| listing.version == version),
        })
    };
    let parameters = entry.parameters.iter().map(|parameter| {
        let value = shown.and_then(|listing| listing.value_of(&parameter.name));
        json!({ "name": parameter.name, "range": parameter.range, "value": value })
    });
    json!({
        "id": entry.id,
        "title": entry.title,
        "file": entry.file,
        "language": language(entry).map(|language| language.to_string()),
        "role": entry.role().to_string(),
        "uses": entry.uses(),
        "used_by": user_ids(entry),
        "date": entry.date.as_ref().map(ToString::to_string),
        "size": entry.size,
        "author": entry.author,
        "source": entry.source,
        "label": entry.label.trim(),
        "published_seconds": entry.published_seconds,
        "kind": shown.map(|listing| listing.version.kind.to_string()),
        "conjecture": shown.is_some_and(Listing::is_conjecture),
        "versions": entry.versions().into_iter().map(version).collect::<Value>(),
        "parameters": parameters.collect::<Value>(),
        "compare": entry.comparisons(),
        "problem": listing.as_ref().err().map(Diagnostic::brief),
    })
}

pub(super) fn lineage(context: &Context, as_json: bool) -> Outcome {
    let lineage = Lineage::of(&context.archive()?, &Threads::default());
    let id = |file: usize| &lineage.files[file].entry.id;
    let relation_of = |member: &Member| match member.relation {
        Relation::First => ("first", None),
        Relation::SameAs(file) => ("same as", Some(id(file))),
        Relation::ChangedFrom(file) => ("changed from", Some(id(file))),
    };
    Listing::caveat(&lineage.files).iter().for_each(report);
    if as_json {
        let member = |member: &Member| {
            let (relation, other) = relation_of(member);
            json!({
                "id": id(member.file),
                "routine": member.name,
                "variant": member.variant,
                "relation": relation,
                "other": other,
                "conjecture": lineage.files[member.file].is_conjecture(),
            })
        };
        let family = |family: &Family| json!({ "routine": family.name, "members": family.members.iter().map(member).collect::<Value>() });
        return print(format!("{:#}\n", lineage.families.iter().map(family).collect::<Value>()));
    }
    let mut text = String::new();
    for family in &lineage.families {
        text += &format!("{}: {}\n", family.name, family.summary());
        for member in &family.members {
            let (relation, other) = relation_of(member);
            let (standing, other) =
                (lineage.files[member.file].standing(), other.map_or("", |id| id));
            text +=
                format!("  {:24}  {standing:14}  {relation} {other}", id(member.file)).trim_end();
            text.push('\n');
        }
    }
    print(text)
}
