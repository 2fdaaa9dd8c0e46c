//! How alike two pieces of code are, and finding the most similar among thousands.

use foldhash::{HashMap, HashMapExt};
use octant_machine::LexemeKind;

use crate::text::words::{Word, hash};

/// A phrase is this many words in a row.
const PHRASE: usize = 4;
/// Code is looked up by its phrases with the lowest hashes, a fair sample that alike code shares.
const SAMPLE: usize = 48;
/// Only the latest holders of a phrase are considered, so that idioms do not make a look-up slow.
const HOLDERS: usize = 24;
/// How many of those sharing most of the sample are then compared in full.
const COMPARED_IN_FULL: usize = 12;

pub(super) struct Signature {
    /// Of all the words, names included.
    identity: u64,
    /// Sorted. Names and numbers are left open, so that renaming and tuning do not hide a routine.
    phrases: Vec<u32>,
}

impl Signature {
    pub fn new(code: &[Word]) -> Self {
        let open = |word: &Word| match word.kind {
            LexemeKind::Name | LexemeKind::Number => word.kind as u64,
            _ => word.key,
        };
        let shape: Vec<u64> = code.iter().map(open).collect();
        // A repeated phrase counts each time, or all code would soon have the same few.
        let mut seen: HashMap<u64, u32> = HashMap::with_capacity(shape.len());
        let mut phrases: Vec<u32> = (shape.windows(PHRASE).map(hash))
            .map(|phrase| hash((phrase, *seen.entry(phrase).and_modify(|n| *n += 1).or_default())))
            .map(|hash| (hash >> 32) as u32)
            .collect();
        phrases.sort_unstable();
        Self { identity: hash(code.iter().map(|word| word.key).collect::<Vec<_>>()), phrases }
    }

    /// Jaccard's index: the phrases in both over the phrases in either.
    fn similarity(&self, other: &Self) -> f32 {
        let (mut ours, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.phrases.get(ours), other.phrases.get(theirs)) {
            shared += usize::from(a == b);
            ours += usize::from(a <= b);
            theirs += usize::from(b <= a);
        }
        shared as f32 / (self.phrases.len() + other.phrases.len() - shared).max(1) as f32
    }

    fn sample(&self) -> impl Iterator<Item = u32> + '_ {
        self.phrases.iter().copied().take(SAMPLE)
    }
}

/// Signatures, numbered in the order they were added.
#[derive(Default)]
pub(super) struct Index<'a> {
    signatures: Vec<&'a Signature>,
    by_identity: HashMap<u64, usize>,
    holders: HashMap<u32, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn add(&mut self, signature: &'a Signature) {
        let number = self.signatures.len();
        self.signatures.push(signature);
        self.by_identity.insert(signature.identity, number);
        signature.sample().for_each(|phrase| self.holders.entry(phrase).or_default().push(number));
    }

    pub fn identical(&self, signature: &Signature) -> Option<usize> {
        self.by_identity.get(&signature.identity).copied().filter(|_| !signature.phrases.is_empty())
    }

    /// The most similar of those that reach their threshold. `needed` gives it, or `None` to skip one.
    pub fn most_similar(
        &self,
        signature: &Signature,
        needed: impl Fn(usize) -> Option<f32>,
    ) -> Option<usize> {
        let mut votes: HashMap<usize, u32> = HashMap::new();
        for holders in signature.sample().filter_map(|phrase| self.holders.get(&phrase)) {
            holders.iter().rev().take(HOLDERS).for_each(|&h| *votes.entry(h).or_default() += 1);
        }
        let mut ranked: Vec<(u32, usize)> =
            votes.into_iter().map(|(h, votes)| (votes, h)).collect();
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        let shortlist =
            ranked.into_iter().filter_map(|(_, h)| Some((h, needed(h)?))).take(COMPARED_IN_FULL);
        shortlist
            .map(|(holder, needed)| (signature.similarity(self.signatures[holder]), needed, holder))
            .filter(|&(similarity, needed, _)| similarity >= needed)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(a.2.cmp(&b.2)))
            .map(|(.., holder)| holder)
    }
}
