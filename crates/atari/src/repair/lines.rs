//! Mends the lines that BASIC refuses: a search for changes, near each fault, that get it further.

use std::collections::HashMap;
use std::ops::Range;

use octant_machine::LexemeKind;

use super::likeness::{as_name, as_number, is_usual_name, is_word_key, shape, shapes};
use super::{Draft, Edit, shown};
use crate::basic::syntax::{Fault, Role, Word};
use crate::basic::tables::DIRECT_LINE;
use crate::basic::tokens::{Keyword, Operator};

/// How far before a fault its cause is looked for, and how far after.
const BEFORE_FAULT: usize = 16;
const AFTER_FAULT: usize = 2;
/// Changes that are tried in one line, and in a whole listing. They bound the time.
const TRIES_IN_LINE: usize = 400;
const TRIES_IN_LISTING: usize = 40_000;
const LONGEST_KEYWORD: usize = 8;
const LONGEST_LINE: usize = 400;

/// How the listing is written.
struct Vocabulary {
    /// For each shape of word in its code, the likeliest name and how often that is seen.
    names: HashMap<Vec<u8>, (Vec<u8>, usize)>,
    /// Whether it runs keywords and names together, so that words cannot be told by their spaces.
    is_crunched: bool,
}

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
        if let Some(mended) = search(draft, &vocabulary, true, &mut tries) {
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

/// Depth first, following the change that gets furthest. Two faults can hide each other, so one
/// change that gets no further is allowed after each that does.
fn search(
    draft: &Draft,
    vocabulary: &Vocabulary,
    may_stall: bool,
    tries: &mut usize,
) -> Option<Draft> {
    let Some(at) = fault(draft) else { return Some(draft.clone()) };
    let left_over = |draft: &Draft| fault(draft).map_or(0, |at| draft.keys.len() + 1 - at);
    let mut steps = Vec::new();
    for edit in candidates(&draft.keys, at, vocabulary) {
        *tries = tries.checked_sub(1)?;
        let mut changed = draft.clone();
        changed.apply(edit);
        steps.extend(
            (left_over(&changed) < left_over(draft) + usize::from(may_stall)).then_some(changed),
        );
    }
    steps.sort_by_key(left_over);
    steps.iter().find_map(|changed| {
        search(changed, vocabulary, left_over(changed) < left_over(draft), tries)
    })
}

/// The likelier kinds of damage come first.
fn candidates(keys: &[u8], fault: usize, vocabulary: &Vocabulary) -> Vec<Edit> {
    let near = fault.saturating_sub(BEFORE_FAULT)..fault + AFTER_FAULT;
    let mut words = code_words(keys);
    words.retain(|word| word.end >= near.start && word.start <= near.end + 1);
    let best_spelling = |word: &[u8]| vocabulary.names.get(&shapes(word));
    let (mut known, mut keywords, mut guessed) = (Vec::new(), Vec::new(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        let starts = word
            .clone()
            .filter(|start| near.start <= start + LONGEST_KEYWORD && *start <= near.end + 1);
        keywords.extend(starts.flat_map(|start| keywords_at(keys, start, start == word.start)));
        // The word as it stands, and joined to those that only spaces part it from.
        let is_split = |one: &Range<usize>, next: &Range<usize>| {
            matches!(&keys[one.end..next.start], b" " | b"  ")
        };
        let pieces = words[index..].chunk_by(is_split).next().unwrap_or_default();
        for count in 1..=pieces.len().min(3) {
            let range = word.start..pieces[count - 1].end;
            let joined: Vec<u8> =
                keys[range.clone()].iter().copied().filter(|&key| key != b' ').collect();
            let edit = |text: Vec<u8>, what: &str| {
                let reason = explain(&keys[range.clone()], &text, what);
                (text != keys[range.clone()]).then(|| Edit { range: range.clone(), text, reason })
            };
            let name = best_spelling(&joined)
                .and_then(|(name, _)| edit(name.clone(), "which the program uses elsewhere"));
            let number = as_number(&joined).and_then(|digits| edit(digits, "a number"));
            known.extend(
                if joined[0].is_ascii_uppercase() { [name, number] } else { [number, name] }
                    .into_iter()
                    .flatten(),
            );
            // Words that the program uses elsewhere are not the pieces of a new name.
            let is_lone = |piece: &Range<usize>| {
                let piece = &keys[piece.clone()];
                best_spelling(piece).is_none_or(|&(_, weight)| weight == 1)
                    && !spellings().any(|(word, _)| shapes(word.as_bytes()) == shapes(piece))
            };
            if count == 1 || count == 2 && pieces[..count].iter().all(is_lone) {
                guessed.extend(as_name(&joined).and_then(|name| edit(name, "a name")));
            }
        }
    }
    let places = near.start..near.end.min(keys.len());
    let signs = places.clone().filter_map(|at| split_sign(keys, at));
    let in_code = |at: &usize| vocabulary.is_crunched && words.iter().any(|word| word.contains(at));
    let characters = places.filter(in_code).flat_map(|at| character_edits(keys, at));
    known.into_iter().chain(keywords).chain(signs).chain(characters).chain(guessed).collect()
}

/// One character taken for a digit, or joined to the next word.
fn character_edits(keys: &[u8], at: usize) -> impl Iterator<Item = Edit> {
    let edit = |range: Range<usize>, text: Vec<u8>, what| Edit {
        reason: explain(&keys[range.clone()], &text, what),
        range,
        text,
    };
    let digit = as_number(&keys[at..=at])
        .filter(|digit| digit[0] != keys[at])
        .map(|digit| edit(at..at + 1, digit, "a digit"));
    let joined = match keys[at..] {
        [last, b' ', next, ..] if next.is_ascii_alphanumeric() => {
            Some(edit(at..at + 3, vec![last, next], "inside a word"))
        }
        _ => None,
    };
    digit.into_iter().chain(joined)
}

/// Every keyword, and whether it can be abbreviated.
fn spellings() -> impl Iterator<Item = (&'static str, bool)> {
    let statements = Keyword::ALL.iter().map(|keyword| (keyword.spelling(), true));
    statements.chain(
        Operator::ALL.iter().filter(|word| word.is_word()).map(|word| (word.spelling(), false)),
    )
}

fn explain(scanned: &[u8], meant: &[u8], what: &str) -> String {
    let is_only_split = scanned.iter().filter(|&&key| key != b' ').eq(meant);
    let damage = if is_only_split { "is a split" } else { "looks like" };
    format!("{} {damage} {}, {what}", shown(scanned), shown(meant))
}

/// Keywords, whole or abbreviated, that the text at `start` looks like.
fn keywords_at(keys: &[u8], start: usize, may_be_split: bool) -> Vec<Edit> {
    let places = (start..keys.len()).take(LONGEST_KEYWORD + 2);
    let places: Vec<usize> = places.filter(|&at| !may_be_split || keys[at] != b' ').collect();
    let looks_like = |&(&at, &wanted): &(&usize, &u8)| {
        shape(keys[at]) == shape(if wanted == b'$' && keys[at] != b'$' { b'S' } else { wanted })
    };
    let edit = |(word, abbreviates): (&str, bool)| {
        let same = places.iter().zip(word.as_bytes()).take_while(looks_like).count();
        let mut text = word.as_bytes()[..same].to_vec();
        if same < word.len() {
            places.get(same).filter(|&&at| abbreviates && same > 0 && keys[at] == b'.')?;
            text.push(b'.');
        }
        let range = start..places.get(text.len().checked_sub(1)?)? + 1;
        let scanned = &keys[range.clone()];
        // A keyword in small letters was typed so, and is not the scanner's doing.
        let is_typed = scanned.iter().all(|key| key.is_ascii_lowercase() || *key == b'.');
        (scanned != text && !is_typed).then(|| Edit {
            reason: explain(scanned, &text, "a keyword"),
            range,
            text,
        })
    };
    spellings().filter_map(edit).collect()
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

/// Runs of letters, digits and points outside strings. A statement's name is cut from its run.
fn code_words(keys: &[u8]) -> Vec<Range<usize>> {
    let (mut words, mut at, mut in_string) = (Vec::new(), 0, false);
    let belongs = |key: &u8| is_word_key(key) || *key == b'.';
    for run in keys.chunk_by(|one, next| belongs(one) && belongs(next)) {
        in_string ^= run == b"\"";
        if belongs(&run[0]) && !in_string {
            let before = keys[..at].trim_ascii_end();
            let digits = if before.is_empty() {
                run.iter().take_while(|key| key.is_ascii_digit()).count()
            } else {
                0
            };
            let starts_statement = before.iter().all(u8::is_ascii_digit)
                || before.ends_with(b":")
                || before.ends_with(b"THEN");
            let keyword = if starts_statement { Keyword::starting(&run[digits..]).1 } else { 0 };
            let cut = if keyword > 0 { at + digits + keyword } else { at };
            words
                .extend([at..cut, cut..at + run.len()].into_iter().filter(|word| !word.is_empty()));
        }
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
        let valid_up_to = draft.parsed.words.last().map_or(0, |word| word.range.end);
        for word in code_words(&draft.keys).into_iter().filter(|word| word.start >= valid_up_to) {
            *weights.entry(&draft.keys[word]).or_default() += 1;
        }
    }
    let mut seen: Vec<_> =
        weights.into_iter().filter(|(word, _)| as_name(word).as_deref() == Some(word)).collect();
    // Of the names that look alike, the last to go into the map stays.
    seen.sort_by_key(|&(name, weight)| (weight, is_usual_name(name), name));
    let names =
        seen.into_iter().map(|(name, weight)| (shapes(name), (name.to_vec(), weight))).collect();

    let is_crunched = drafts.iter().filter(|draft| fault(draft).is_none()).any(|draft| {
        let touch = |[one, next]: &[Word; 2]| {
            let is_letter = |at: usize| draft.keys[at].is_ascii_alphanumeric();
            one.kind == LexemeKind::Keyword
                && one.range.end == next.range.start
                && is_letter(one.range.end - 1)
                && is_letter(next.range.start)
        };
        draft.parsed.words.array_windows().any(touch)
    });
    Vocabulary { names, is_crunched }
}
