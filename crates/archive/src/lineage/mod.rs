//! Which programs share which routines, worked out from their text alone.

mod routines;
mod similarity;

use std::collections::HashMap;

use octant_machine::Span;

use self::similarity::{Index, Signature};
use crate::text::words::{self, Word};
use crate::{Archive, Entry, Executor, Listing};

/// Shorter routines are alike by chance.
const FEWEST_WORDS: usize = 12;
/// The share of their phrases that two routines must have in common to be variants.
const VARIANT: f32 = 0.7;
/// The same when they also have the same name.
const SAME_NAME: f32 = 0.25;
/// The same for two whole files.
const NEAR_COPY: f32 = 0.75;

#[derive(Debug)]
pub struct Lineage {
    /// Default versions in date order, the undated last.
    pub files: Vec<Listing>,
    /// Those in two files or more, the long and widespread first.
    pub families: Vec<Family>,
}

/// A routine and its variants.
#[derive(Debug)]
pub struct Family {
    /// What its first member is called.
    pub name: String,
    /// In the order of the files.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// An index into [`Lineage::files`].
    pub file: usize,
    pub name: String,
    pub span: Span,
    /// Members with the same words have the same number, from 0 in order of appearance.
    pub variant: usize,
    pub relation: Relation,
}

/// How a member stands to the most similar one before it, whose file is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    First,
    SameAs(usize),
    ChangedFrom(usize),
}

impl Family {
    pub fn file_count(&self) -> usize {
        self.members.chunk_by(|a, b| a.file == b.file).count()
    }

    /// `8 files, 3 variants`.
    pub fn summary(&self) -> String {
        match self.members.iter().map(|member| member.variant).max() {
            Some(last @ 1..) => format!("{} files, {} variants", self.file_count(), last + 1),
            _ => format!("{} files, all the same", self.file_count()),
        }
    }
}

struct Routine {
    name: String,
    span: Span,
    signature: Signature,
}

/// One wording of a routine, and the latest file that had it.
#[derive(Clone, Copy)]
struct Variant {
    family: usize,
    number: usize,
    file: usize,
}

impl Lineage {
    pub fn of(archive: &Archive, executor: &impl Executor) -> Self {
        let listings =
            executor.map(&in_date_order(archive.entries()), |entry| entry.default_listing().ok());
        let files: Vec<Listing> = listings.into_iter().flatten().collect();
        let routines: Vec<Vec<Routine>> = executor.map(&files, routines_of);
        let mut families: Vec<(Family, usize)> = Vec::new();
        let mut variants: Vec<(Variant, &Routine)> = Vec::new();
        let mut index = Index::default();
        for (file, routines) in routines.iter().enumerate() {
            for routine in routines {
                let needed = |candidate: usize| {
                    let has_same_name = routines::is_given_name(&routine.name)
                        && variants[candidate].1.name.eq_ignore_ascii_case(&routine.name);
                    // Two routines of one file are not versions of one routine.
                    let in_same_file = variants[candidate].0.file == file;
                    (!in_same_file).then_some(if has_same_name { SAME_NAME } else { VARIANT })
                };
                let (variant, relation) = if let Some(same) = index.identical(&routine.signature) {
                    let earlier = std::mem::replace(&mut variants[same].0.file, file);
                    (variants[same].0, Relation::SameAs(earlier))
                } else {
                    let parent =
                        index.most_similar(&routine.signature, needed).map(|like| variants[like].0);
                    let family = parent.map_or(families.len(), |parent| parent.family);
                    if parent.is_none() {
                        families
                            .push((Family { name: routine.name.clone(), members: Vec::new() }, 0));
                    }
                    let variant = Variant { family, number: families[family].1, file };
                    families[family].1 += 1;
                    index.add(&routine.signature);
                    variants.push((variant, routine));
                    (variant, parent.map_or(Relation::First, |p| Relation::ChangedFrom(p.file)))
                };
                let (name, span) = (routine.name.clone(), routine.span);
                let member = Member { file, name, span, variant: variant.number, relation };
                families[variant.family].0.members.push(member);
            }
        }
        let mut families: Vec<Family> = families.into_iter().map(|(family, _)| family).collect();
        families.retain(|family| family.file_count() > 1);
        families.sort_by_cached_key(|family| {
            let length = family.members[0].span.range().len();
            (
                family.name == routines::MAIN,
                std::cmp::Reverse(length * (family.file_count() - 1).pow(2)),
            )
        });
        Self { files, families }
    }
}

/// For each entry that is nearly a copy of an earlier one, that one's id.
pub(crate) fn near_copies(archive: &Archive, executor: &impl Executor) -> HashMap<String, String> {
    let signed = executor.map(&in_date_order(archive.all_entries()), |entry| {
        let own = entry.listing(entry.own_version()).ok()?;
        Some((entry.id.clone(), Signature::new(&code_of(&own))))
    });
    let files: Vec<(String, Signature)> = signed.into_iter().flatten().collect();
    let (mut index, mut copies) = (Index::default(), HashMap::new());
    for (id, signature) in &files {
        let similar = || index.most_similar(signature, |_| Some(NEAR_COPY));
        if let Some(earlier) = index.identical(signature).or_else(similar) {
            copies.insert(id.clone(), files[earlier].0.clone());
        }
        index.add(signature);
    }
    copies
}

fn in_date_order(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = entries.collect();
    entries.sort_by(|a, b| (a.date.is_none(), &a.date).cmp(&(b.date.is_none(), &b.date)));
    entries
}

fn code_of(listing: &Listing) -> Vec<Word> {
    let text = listing.source.text();
    let mut lexemes = listing.language.lexemes(text);
    lexemes.retain(|lexeme| lexeme.kind != octant_machine::LexemeKind::Comment);
    words::words(text, listing.language, &lexemes)
}

fn routines_of(listing: &Listing) -> Vec<Routine> {
    let code = code_of(listing);
    let found = routines::find(listing.source.text(), listing.language, &code).into_iter();
    found
        .filter(|(_, range)| range.len() >= FEWEST_WORDS)
        .map(|(name, range)| {
            let span = code[range.start].span.to(code[range.end - 1].span);
            Routine { name, span, signature: Signature::new(&code[range]) }
        })
        .collect()
}
