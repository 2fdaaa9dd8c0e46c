//! Mends the lines that BASIC refuses: a search for changes, near each fault, that get it further.

use std::collections::HashMap;
use std::ops::Range;

use super::likeness::{as_name, as_number, is_natural, is_word_key, shape, shapes};
use super::{Draft, Edit, shown};
use crate::basic::syntax::{Fault, Role};
use crate::basic::tables::DIRECT_LINE;
use crate::basic::tokens::{Keyword, Operator};

/// How far before a fault its cause is looked for, and how far after.
const BEFORE_FAULT: usize = 16;
const AFTER_FAULT: usize = 2;
/// Changes that are tried in one line, and in a whole listing. They bound the time.
const TRIES_IN_LINE: usize = 400;
const TRIES_IN_LISTING: usize = 40_000;
const LONGEST_LINE: usize = 400;

/// For each shape of word in the listing's code, its spellings with how sure each is to be a name.
type Vocabulary = HashMap<Vec<u8>, Vec<(Vec<u8>, usize)>>;

pub fn mend(drafts: &mut [Draft]) {
    if drafts.iter().all(|draft| fault(draft).is_none()) {
        return;
    }
    let vocabulary = vocabulary(drafts);
    let mut tries_left = TRIES_IN_LISTING;
    for draft in
        drafts.iter_mut().filter(|draft| fault(draft).is_some() && draft.keys.len() <= LONGEST_LINE)
    {
        let allowed = TRIES_IN_LINE.min(tries_left);
        let mut tries = allowed;
        if let Some(mended) = search(draft, &vocabulary, &mut tries) {
            *draft = mended;
        }
        tries_left -= allowed - tries;
    }
}

/// Where a line stops making sense.
fn fault(draft: &Draft) -> Option<usize> {
    match draft.parsed.fault {
        _ if draft.parsed.number == DIRECT_LINE => Some(0),
        Some(Fault::Syntax(at)) => Some(at),
        _ => None,
    }
}

/// Depth first. Of the changes that get further, the one that gets furthest is followed first.
fn search(draft: &Draft, vocabulary: &Vocabulary, tries: &mut usize) -> Option<Draft> {
    let Some(at) = fault(draft) else { return Some(draft.clone()) };
    let left_over = |draft: &Draft| fault(draft).map_or(0, |at| draft.keys.len() + 1 - at);
    let mut better = Vec::new();
    for edit in candidates(&draft.keys, at, vocabulary) {
        *tries = tries.checked_sub(1)?;
        let mut changed = draft.clone();
        changed.apply(edit);
        better.extend((left_over(&changed) < left_over(draft)).then_some(changed));
    }
    better.sort_by_key(left_over);
    better.iter().find_map(|changed| search(changed, vocabulary, tries))
}

/// The likelier kinds of damage come first.
fn candidates(keys: &[u8], fault: usize, vocabulary: &Vocabulary) -> Vec<Edit> {
    let near = fault.saturating_sub(BEFORE_FAULT)..fault + AFTER_FAULT;
    let mut words = code_words(keys);
    words.retain(|word| word.end >= near.start && word.start <= near.end + 1);
    let (mut keywords, mut known, mut guessed) = (Vec::new(), Vec::new(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        keywords.extend(word.clone().take(BEFORE_FAULT).flat_map(|start| keywords_at(keys, start)));
        // The word as it stands, and joined to those that only spaces part it from.
        let pieces = words[index..]
            .chunk_by(|one, next| keys[one.end..next.start].trim_ascii().is_empty())
            .next();
        for last in pieces.unwrap_or_default().iter().take(3) {
            let range = word.start..last.end;
            let joined: Vec<u8> =
                keys[range.clone()].iter().copied().filter(|&key| key != b' ').collect();
            let edit = |text: Vec<u8>, what: &str| {
                let reason = explain(&keys[range.clone()], &text, what);
                (text != keys[range.clone()]).then(|| Edit { range: range.clone(), text, reason })
            };
            let name = vocabulary.get(&shapes(&joined)).and_then(|spellings| spellings.first());
            let name =
                name.and_then(|(name, _)| edit(name.clone(), "which the program uses elsewhere"));
            let number = as_number(&joined).and_then(|digits| edit(digits, "a number"));
            // A capital is a name before it is a digit, and anything else is a digit first.
            known.extend(
                if joined[0].is_ascii_uppercase() { [name, number] } else { [number, name] }
                    .into_iter()
                    .flatten(),
            );
            guessed.extend(
                as_name(&joined).filter(|_| last == word).and_then(|name| edit(name, "a name")),
            );
        }
    }
    let signs = (near.start..near.end.min(keys.len())).filter_map(|at| split_sign(keys, at));
    keywords.into_iter().chain(known).chain(signs).chain(guessed).collect()
}

fn explain(scanned: &[u8], meant: &[u8], what: &str) -> String {
    let is_only_split = scanned.iter().filter(|&&key| key != b' ').eq(meant);
    let damage = if is_only_split { "is a split" } else { "looks like" };
    format!("{} {damage} {}, {what}", shown(scanned), shown(meant))
}

/// Keywords that the text at `start` looks like, perhaps with a space inside.
fn keywords_at(keys: &[u8], start: usize) -> impl Iterator<Item = Edit> {
    let statements = Keyword::ALL.iter().map(|keyword| keyword.spelling());
    let spellings = statements.chain(Operator::ALL.iter().map(|operator| operator.spelling()));
    spellings
        .map(str::as_bytes)
        .filter(|word| word.len() > 1 && word[0].is_ascii_uppercase())
        .filter_map(move |word| {
            let mut letters =
                (start..keys.len().min(start + word.len() + 2)).filter(|&at| keys[at] != b' ');
            let mut end = start;
            for &wanted in word {
                end = letters.next().filter(|&at| {
                    shape(keys[at]) == shape(wanted) || (wanted, shape(keys[at])) == (b'$', b'5')
                })? + 1;
            }
            let scanned = &keys[start..end];
            // A keyword in small letters was typed so, and is not the scanner's doing.
            let is_damaged = scanned != word && !scanned.iter().all(u8::is_ascii_lowercase);
            is_damaged.then(|| Edit {
                range: start..end,
                text: word.to_vec(),
                reason: explain(scanned, word, "a keyword"),
            })
        })
}

/// Spaces inside `<=` and its kind, or before the `$` or `(` that belongs to a name.
fn split_sign(keys: &[u8], at: usize) -> Option<Edit> {
    let end = at + 1 + keys[at + 1..].iter().position(|&key| key != b' ').filter(|&gap| gap > 0)?;
    let (start, what) = match (keys[at], keys[end]) {
        (b'<', b'=' | b'>') | (b'>', b'=') => (at, "a comparison"),
        (key, b'$' | b'(') if is_word_key(&key) => {
            (at + 1 - keys[..=at].iter().rev().take_while(|key| is_word_key(key)).count(), "a name")
        }
        _ => return None,
    };
    let text = [&keys[start..=at], &keys[end..=end]].concat();
    Some(Edit { range: start..end + 1, reason: explain(&keys[start..=end], &text, what), text })
}

/// Runs of letters, digits and points outside strings.
fn code_words(keys: &[u8]) -> Vec<Range<usize>> {
    let (mut words, mut at, mut in_string) = (Vec::new(), 0, false);
    let belongs = |key: &u8| is_word_key(key) || *key == b'.';
    for run in keys.chunk_by(|one, next| belongs(one) && belongs(next)) {
        in_string ^= run == b"\"";
        words.extend((belongs(&run[0]) && !in_string).then_some(at..at + run.len()));
        at += run.len();
    }
    words
}

fn vocabulary(drafts: &[Draft]) -> Vocabulary {
    /// A name that is given a value counts for as much as this many that are only seen.
    const SET: usize = 4;
    let mut weights = HashMap::<&[u8], usize>::new();
    for draft in drafts {
        for word in &draft.parsed.words {
            let name = &draft.keys[word.range.clone()];
            let weight = match word.role {
                None => continue,
                Some(Role::Read | Role::Next) => 1,
                Some(_) => SET,
            };
            *weights.entry(name.strip_suffix(b"$").unwrap_or(name)).or_default() += weight;
        }
        let sound_up_to = draft.parsed.words.last().map_or(0, |word| word.range.end);
        for word in code_words(&draft.keys).into_iter().filter(|word| word.start >= sound_up_to) {
            *weights.entry(&draft.keys[word]).or_default() += 1;
        }
    }
    let mut vocabulary = Vocabulary::new();
    for (name, weight) in
        weights.into_iter().filter(|(word, _)| as_name(word).as_deref() == Some(word))
    {
        vocabulary.entry(shapes(name)).or_default().push((name.to_vec(), weight));
    }
    for spellings in vocabulary.values_mut() {
        spellings.sort_by_key(|(name, weight)| {
            (std::cmp::Reverse((*weight, is_natural(name))), name.clone())
        });
    }
    vocabulary
}
