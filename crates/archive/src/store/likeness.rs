//! Whether two texts are versions of one program. Layout and letter case do not count.

use std::collections::HashMap;

use octant_machine::LexemeKind;

use crate::Language;
use crate::text::words::{Word, hash, words};

/// A phrase is this many words in a row.
const PHRASE: usize = 3;
/// Programs that share fewer phrases than this can be alike by chance.
const FEWEST_SHARED: usize = 24;

/// What two phrases must agree in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compared {
    CodeAndComments,
    Code,
    CodeButNumbers,
}

fn phrases(text: &str, language: Language, compared: Compared) -> Vec<u64> {
    let mut lexemes = language.lexemes(text);
    lexemes
        .retain(|word| compared == Compared::CodeAndComments || word.kind != LexemeKind::Comment);
    let key = |word: &Word| match (word.kind, compared) {
        (LexemeKind::Number, Compared::CodeButNumbers) => hash(word.kind),
        _ => word.key,
    };
    let keys: Vec<u64> = words(text, language, &lexemes).iter().map(key).collect();
    keys.windows(PHRASE).map(hash).collect()
}

/// Whether `new` keeps all of `old` and is at most twice as long, or their code shares two thirds
/// of its phrases and too many for chance.
pub(super) fn is_edit_of(old: &str, new: &str, language: Language) -> bool {
    let [old_code, new_code] = [old, new].map(|text| phrases(text, language, Compared::Code));
    let shared = count_shared(&old_code, &new_code);
    // Two short programs may differ in nothing but their comments.
    let only_grew = || {
        let [old, new] = [old, new].map(|text| phrases(text, language, Compared::CodeAndComments));
        !old.is_empty()
            && count_shared(&old, &new) == old.len()
            && new_code.len() <= 2 * old_code.len() + PHRASE
    };
    (shared >= FEWEST_SHARED && 3 * shared >= 2 * old_code.len().max(new_code.len())) || only_grew()
}

/// A weaker test: they share half of the shorter one's phrases, and an eighth of the longer one's.
pub(super) fn are_alike(one: &str, other: &str, language: Language, compared: Compared) -> bool {
    let [one, other] = [one, other].map(|text| phrases(text, language, compared));
    let shared = count_shared(&one, &other);
    shared > 0
        && 2 * shared >= one.len().min(other.len())
        && 8 * shared >= one.len().max(other.len())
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
