//! Which programs share which routines, worked out from their text alone.

mod likeness;
mod routines;

use std::collections::HashMap;

use octant_machine::Span;
use rayon::prelude::*;

use self::likeness::{Index, Sketch};
use crate::text::words::{self, Word};
use crate::{Archive, Entry, Listing};

/// Shorter routines are alike by chance.
const FEWEST_WORDS: usize = 12;
/// The share of their phrases that two routines must have in common to be variants.
const VARIANT: f32 = 0.7;
/// The same when they also have the same name.
const NAMESAKE: f32 = 0.25;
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
    pub kinship: Kinship,
}

/// How a member stands to the most similar one before it, whose file is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kinship {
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
    sketch: Sketch,
}

/// One wording of a routine, and the latest file that had it.
#[derive(Clone, Copy)]
struct Variant {
    family: usize,
    number: usize,
    file: usize,
}

impl Lineage {
    pub fn of(archive: &Archive) -> Self {
        let files = in_date_order(archive);
        let routines: Vec<Vec<Routine>> = files.par_iter().map(routines_of).collect();
        let mut families: Vec<(Family, usize)> = Vec::new();
        let mut variants: Vec<(Variant, &Routine)> = Vec::new();
        let mut index = Index::default();
        for (file, routines) in routines.iter().enumerate() {
            for routine in routines {
                let needed = |candidate: usize| {
                    let is_namesake = routines::is_given_name(&routine.name)
                        && variants[candidate].1.name.eq_ignore_ascii_case(&routine.name);
                    // Two routines of one file are siblings, not one routine's history.
                    let is_sibling = variants[candidate].0.file == file;
                    (!is_sibling).then_some(if is_namesake { NAMESAKE } else { VARIANT })
                };
                let (variant, kinship) = if let Some(same) = index.identical(&routine.sketch) {
                    let earlier = std::mem::replace(&mut variants[same].0.file, file);
                    (variants[same].0, Kinship::SameAs(earlier))
                } else {
                    let parent =
                        index.most_like(&routine.sketch, needed).map(|like| variants[like].0);
                    let family = parent.map_or(families.len(), |parent| parent.family);
                    if parent.is_none() {
                        families
                            .push((Family { name: routine.name.clone(), members: Vec::new() }, 0));
                    }
                    let variant = Variant { family, number: families[family].1, file };
                    families[family].1 += 1;
                    index.add(&routine.sketch);
                    variants.push((variant, routine));
                    (variant, parent.map_or(Kinship::First, |p| Kinship::ChangedFrom(p.file)))
                };
                let (name, span) = (routine.name.clone(), routine.span);
                let member = Member { file, name, span, variant: variant.number, kinship };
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
pub(crate) fn near_copies(archive: &Archive) -> HashMap<String, String> {
    let files = in_date_order(archive);
    let sketch = |listing: &Listing| Sketch::new(&code_of(listing));
    let sketches: Vec<Sketch> = files.par_iter().map(sketch).collect();
    let (mut index, mut copies) = (Index::default(), HashMap::new());
    for (listing, sketch) in files.iter().zip(&sketches) {
        let like = index.identical(sketch).or_else(|| index.most_like(sketch, |_| Some(NEAR_COPY)));
        if let Some(earlier) = like {
            copies.insert(listing.entry.id.clone(), files[earlier].entry.id.clone());
        }
        index.add(sketch);
    }
    copies
}

fn in_date_order(archive: &Archive) -> Vec<Listing> {
    let mut entries: Vec<Entry> = archive.entries().collect();
    entries.sort_by(|a, b| (a.date.is_none(), &a.date).cmp(&(b.date.is_none(), &b.date)));
    entries.par_iter().filter_map(|entry| entry.default_listing().ok()).collect()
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
            Routine { name, span, sketch: Sketch::new(&code[range]) }
        })
        .collect()
}
