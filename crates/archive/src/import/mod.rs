//! Bringing listings in from files, saved articles and disk images.

mod article;

use std::fmt;

use octant_machine::{Diagnostic, DiagnosticKind, FileIndex, Source};

use crate::tree::{cannot_read, is_hidden};
use crate::{
    Archive, Date, Entry, FileInfo, Language, Version, VersionKind, fingerprint, open_container,
};

/// A file, or a listing cut out of an article.
#[derive(Clone, Debug)]
pub struct Found {
    /// Its own name, its path in a container, or a name made up for it.
    pub name: String,
    /// Where it was found, for messages.
    pub origin: String,
    pub date: Option<Date>,
    /// Why a member of a container could not be unpacked.
    pub problem: Option<Diagnostic>,
    bytes: Vec<u8>,
    /// `None` for a data file from a disk.
    listing: Option<(Language, Source)>,
}

impl Found {
    fn file(name: &str, origin: String, bytes: Vec<u8>) -> (Self, Option<Diagnostic>) {
        let read = Language::of(&origin, &bytes, None)
            .and_then(|language| Ok((language, language.read(&origin, &bytes, None)?)));
        let problem = read.as_ref().err().cloned();
        (
            Self {
                name: name.to_owned(),
                origin,
                date: None,
                problem: None,
                bytes,
                listing: read.ok(),
            },
            problem,
        )
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn source(&self) -> Option<&Source> {
        self.listing.as_ref().map(|(_, source)| source)
    }
}

/// Everything in a file that can be imported. It is an error if there is nothing.
/// `shown` is the file's path, as messages give it.
pub fn listings_in(shown: &str, bytes: Vec<u8>) -> Result<Vec<Found>, Diagnostic> {
    let shown = shown.to_owned();
    if let Some(files) = open_container(&shown, &bytes)? {
        let member = |FileInfo { path, date, .. }| {
            let origin = format!("{shown}:{path}");
            let (bytes, problem) = match files.read(&path) {
                Ok(bytes) => (bytes, None),
                Err(error) => (Vec::new(), Some(cannot_read("it", &error))),
            };
            Found { date, problem, ..Found::file(&path, origin, bytes).0 }
        };
        let members = files.list().files.into_iter().filter(|file| !is_hidden(&file.path));
        return Ok(members.map(member).collect());
    }
    let name = shown.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let is_listing =
        Language::by_extension(&name).is_some() || crate::language::extension(&name) == "bak";
    if !is_listing {
        let listings = article::listings(&name, &shown, &bytes)?;
        if !listings.is_empty() {
            return Ok(listings);
        }
    }
    match Found::file(&name, shown.clone(), bytes) {
        (_, Some(problem)) if is_listing => Err(problem),
        (found, None) if is_listing => Ok(vec![found]),
        // Prose can begin with a number too, but only a period file is not Unicode. Other binary
        // files can begin with zeros as a SAVE file does, but have no lines.
        (found, None)
            if str::from_utf8(&found.bytes).is_err()
                && found.source().is_some_and(|source| !source.text().is_empty()) =>
        {
            Ok(vec![found])
        }
        _ => Err(Diagnostic::error(
            DiagnosticKind::NotAProgram,
            format!("no Turbo Pascal or Atari BASIC listing is in {shown}"),
        )),
    }
}

/// What became of one [`Found`].
#[derive(Debug)]
pub struct Imported {
    pub origin: String,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub enum Outcome {
    Attached(Entry, Version),
    /// The entry has this very text already.
    AlreadyThere(Entry, Version),
    Written(String),
    AlreadyWritten(String),
    /// No entry is known by its text or its name.
    NoEntry,
    Failed(Diagnostic),
}

impl fmt::Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.origin)?;
        match &self.outcome {
            Outcome::Attached(entry, version) if entry.import() != Some(*version) => write!(
                f,
                "attached as {}@{version}; the original with the known fingerprint stays the default",
                entry.id
            ),
            Outcome::Attached(entry, version) => write!(f, "attached as {}@{version}", entry.id),
            Outcome::AlreadyThere(entry, version) => write!(f, "already {}@{version}", entry.id),
            Outcome::Written(path) => write!(f, "written to {path}"),
            Outcome::AlreadyWritten(path) => write!(f, "already in {path}"),
            Outcome::NoEntry => f.write_str("belongs to no entry of this exhibit"),
            Outcome::Failed(problem) => f.write_str(&problem.brief()),
        }
    }
}

/// Stores a listing as the original of `entry`, or else of the entry that knows its fingerprint
/// or its name.
pub fn attach(archive: &Archive, found: &Found, entry: Option<&Entry>) -> Imported {
    let outcome = match (&found.listing, entry.cloned().or_else(|| owner(archive, found))) {
        _ if let Some(problem) = &found.problem => Outcome::Failed(problem.clone()),
        (Some((language, source)), Some(entry)) => {
            attach_to(entry, *language, source, &found.bytes).unwrap_or_else(Outcome::Failed)
        }
        _ => Outcome::NoEntry,
    };
    Imported { origin: found.origin.clone(), outcome }
}

fn owner(archive: &Archive, found: &Found) -> Option<Entry> {
    let print = fingerprint(found.source()?.text());
    let by_text = |entry: &Entry| {
        entry
            .original
            .as_ref()
            .is_some_and(|original| original.fingerprint.as_ref() == Some(&print))
    };
    let by_name = |entry: &Entry| {
        let name = entry.original.as_ref().and_then(|original| original.name.as_ref());
        name.is_some_and(|name| name.eq_ignore_ascii_case(FileIndex::split(&found.name).1))
    };
    archive.entries().find(by_text).or_else(|| archive.entries().find(by_name))
}

fn attach_to(
    entry: Entry,
    language: Language,
    source: &Source,
    bytes: &[u8],
) -> Result<Outcome, Diagnostic> {
    let expected = entry.language()?;
    if language != expected {
        return Err(Diagnostic::error(
            DiagnosticKind::OtherLanguage,
            format!("it is {language}, but `{}` is {expected}", entry.id),
        ));
    }
    // This also keeps a copy of the reconstruction from passing for the original.
    let has_same_text = |version: &Version| {
        let is_derived = matches!(version.kind, VersionKind::Repaired | VersionKind::Edited);
        !is_derived
            && entry
                .listing(*version)
                .is_ok_and(|had| had.source.text().trim() == source.text().trim())
    };
    Ok(match entry.versions().into_iter().find(has_same_text) {
        Some(version) => Outcome::AlreadyThere(entry, version),
        None => {
            let version = entry.add_version(VersionKind::Original, bytes)?;
            Outcome::Attached(entry, version)
        }
    })
}
