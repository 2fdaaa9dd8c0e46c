//! Which entry of an archive a group of stored versions belongs to.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use octant_machine::LexemeKind;

use super::record::{KnownCopy, Record};
use crate::fingerprint::checksum;
use crate::text::words::{hash, words};
use crate::{Archive, Entry, Language};

/// A phrase is this many words in a row.
const PHRASE: usize = 3;
/// Programs that share fewer phrases than this can be alike by chance.
const FEWEST_SHARED: usize = 24;

/// Why an entry is taken for the recorded program, the strongest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    Unchanged,
    /// The same file at the same place, under another id.
    NewId,
    /// At the same place, with mostly the same text or none that can be read.
    Edited,
    /// From here on the bytes are the same, and the archive may be a copy.
    SameFileAndId,
    SameFile,
    SameId,
    SameFileName,
    Renamed,
}

pub(super) struct Matcher<'a> {
    archive: &'a Archive,
    /// By id, and by the file's name.
    by_name: HashMap<String, Vec<Entry>>,
    checksums: RefCell<HashMap<usize, Option<String>>>,
    /// Reads every file, so it is made only when a name does not lead to the program.
    by_checksum: OnceCell<HashMap<String, Vec<Entry>>>,
}

fn file_name(file: &str) -> String {
    octant_machine::FileIndex::split(file).1.to_lowercase()
}

impl<'a> Matcher<'a> {
    pub fn new(archive: &'a Archive) -> Self {
        let mut by_name: HashMap<String, Vec<Entry>> = HashMap::new();
        for entry in archive.all_entries() {
            by_name.entry(file_name(&entry.file)).or_default().push(entry.clone());
            by_name.entry(entry.id.clone()).or_default().push(entry);
        }
        Self { archive, by_name, checksums: RefCell::default(), by_checksum: OnceCell::new() }
    }

    fn checksum(&self, entry: &Entry) -> Option<String> {
        let compute = || entry.read(&entry.file).ok().map(|bytes| checksum(&bytes));
        self.checksums.borrow_mut().entry(entry.index()).or_insert_with(compute).clone()
    }

    fn with_checksum(&self, checksum: &str) -> &[Entry] {
        let all = self.by_checksum.get_or_init(|| {
            let mut all: HashMap<String, Vec<Entry>> = HashMap::new();
            for entry in self.archive.all_entries() {
                if let Some(checksum) = self.checksum(&entry) {
                    all.entry(checksum).or_default().push(entry);
                }
            }
            all
        });
        all.get(checksum).map_or(&[], Vec::as_slice)
    }

    /// The one entry with the strongest evidence. If two are equally likely, neither is taken.
    pub fn entry_for(&self, record: &Record) -> Option<(Evidence, Entry)> {
        let best = |copy: &KnownCopy, entries: Vec<&Entry>| {
            let rated = |entry: &Entry| Some((self.evidence(copy, entry)?, entry.clone()));
            let mut rated: Vec<(Evidence, Entry)> = entries.into_iter().filter_map(rated).collect();
            rated.sort_by_key(|(evidence, entry)| (*evidence, entry.index()));
            rated.dedup_by_key(|(_, entry)| entry.index());
            let is_tied = matches!(&rated[..], [first, second, ..] if first.0 == second.0);
            rated.into_iter().next().filter(|_| !is_tied)
        };
        let by_name = |copy: &KnownCopy| {
            let lists = [&file_name(&copy.file), &copy.id].map(|name| self.by_name.get(name));
            best(copy, lists.into_iter().flatten().flatten().collect())
        };
        let by_content = |copy: &KnownCopy| {
            let same = copy.checksums.last().filter(|_| self.may_be_renamed(copy))?;
            best(copy, self.with_checksum(same).iter().collect())
        };
        let named = record.copies.iter().filter_map(by_name).min_by_key(|(evidence, _)| *evidence);
        named.or_else(|| record.copies.iter().find_map(by_content))
    }

    fn evidence(&self, copy: &KnownCopy, entry: &Entry) -> Option<Evidence> {
        let (same_id, same_file) = (copy.id == entry.id, copy.file == entry.file);
        if copy.duplicates.contains(&entry.id) || copy.duplicates.contains(&entry.file) {
            return None;
        }
        let here = &self.archive.tree().origin.location;
        // The file may have been opened alone, or as part of a folder further up.
        let same_place = format!("{}/{}", copy.location.path, copy.file)
            == format!("{}/{}", here.path, entry.file)
            && self.archive.store().0.still_exists(&copy.location);
        let Some(checksum) = self.checksum(entry) else {
            return (same_place && same_id).then_some(Evidence::Edited);
        };
        if !copy.checksums.contains(&checksum) {
            let is_edited = (same_place || (same_id && copy.location == *here))
                && entry
                    .listing(entry.own_version())
                    .is_ok_and(|own| is_edit_of(&copy.text, own.source.text(), own.language));
            return is_edited.then_some(Evidence::Edited);
        }
        Some(match (same_place, same_file, same_id) {
            (true, _, true) => Evidence::Unchanged,
            (true, _, false) => Evidence::NewId,
            (false, true, true) => Evidence::SameFileAndId,
            (false, true, false) => Evidence::SameFile,
            (false, false, true) => Evidence::SameId,
            // The old file is still there, so this one is a copy or its backup.
            _ if self.archive.tree().info(&copy.file).is_some() => return None,
            _ if file_name(&copy.file) == file_name(&entry.file) => Evidence::SameFileName,
            _ if self.may_be_renamed(copy) => Evidence::Renamed,
            _ => return None,
        })
    }

    /// Equal bytes under another name count only where the recorded archive was, or if it is gone.
    fn may_be_renamed(&self, copy: &KnownCopy) -> bool {
        copy.location == self.archive.tree().origin.location
            || !self.archive.store().0.still_exists(&copy.location)
    }

    /// `record` with what `entry` is now. `None` if it says so already.
    pub fn updated(&self, record: Option<&Record>, entry: &Entry) -> Option<Record> {
        let location = self.archive.tree().origin.location.clone();
        let mut record = record.cloned().unwrap_or_default();
        let known = record.copies.iter().position(|copy| copy.location == location);
        let checksum = self.checksum(entry);
        let mut checksums = Vec::new();
        if let Some(copy) = known.map(|at| &record.copies[at]) {
            let is_current = copy.id == entry.id
                && copy.file == entry.file
                && copy.checksums.last() == checksum.as_ref();
            // A file opened alone has no id of its own to record.
            if is_current || checksum.is_none() || self.archive.is_single_file() {
                return None;
            }
            checksums.clone_from(&copy.checksums);
        }
        checksums.retain(|earlier| Some(earlier) != checksum.as_ref());
        let others = checksum.iter().flat_map(|checksum| self.with_checksum(checksum));
        let names = others.flat_map(|other| [other.id.clone(), other.file.clone()]);
        let mut duplicates: Vec<String> =
            names.filter(|name| *name != entry.id && *name != entry.file).collect();
        duplicates.dedup();
        checksums.extend(checksum);
        let own = entry.listing(entry.own_version());
        let copy = KnownCopy {
            location,
            id: entry.id.clone(),
            file: entry.file.clone(),
            checksums,
            duplicates,
            text: own.map(|own| own.source.text().to_owned()).unwrap_or_default(),
        };
        match known {
            Some(at) => record.copies[at] = copy,
            None => record.copies.push(copy),
        }
        Some(record)
    }
}

/// Whether `new` keeps all of `old` and is at most twice as long, or their code shares two thirds
/// of its phrases and too many for chance. Layout and letter case do not count.
fn is_edit_of(old: &str, new: &str, language: Language) -> bool {
    let phrases = |text: &str, with_comments: bool| -> Vec<u64> {
        let mut lexemes = language.lexemes(text);
        lexemes.retain(|lexeme| with_comments || lexeme.kind != LexemeKind::Comment);
        let keys: Vec<u64> = words(text, language, &lexemes).iter().map(|word| word.key).collect();
        keys.windows(PHRASE).map(hash).collect()
    };
    let (old_code, new_code) = (phrases(old, false), phrases(new, false));
    let shared = count_shared(&old_code, &new_code);
    // Two short programs may differ in nothing but their comments.
    let only_grew = || {
        let whole = phrases(old, true);
        !whole.is_empty()
            && count_shared(&whole, &phrases(new, true)) == whole.len()
            && new_code.len() <= 2 * old_code.len() + PHRASE
    };
    (shared >= FEWEST_SHARED && 3 * shared >= 2 * old_code.len().max(new_code.len())) || only_grew()
}

fn count_shared(old: &[u64], new: &[u64]) -> usize {
    let mut unmatched: HashMap<u64, usize> = HashMap::new();
    old.iter().for_each(|&phrase| *unmatched.entry(phrase).or_default() += 1);
    let mut shared = 0;
    for phrase in new {
        if let Some(count @ 1..) = unmatched.get_mut(phrase) {
            *count -= 1;
            shared += 1;
        }
    }
    shared
}
