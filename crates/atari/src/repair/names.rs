//! Mends damage that leaves a line valid: one name under two spellings, a number or function read
//! as a name, and letters among the numbers of DATA.

use std::collections::BTreeMap;
use std::ops::Range;

use octant_machine::LexemeKind;

use super::likeness::{as_number, is_usual_name, shapes};
use super::{Draft, Edit, shown};
use crate::basic::syntax::{Role, Word};
use crate::basic::tables::DIRECT_LINE;
use crate::basic::tokens::{Keyword, Operator};

struct Use {
    line: usize,
    /// Without the `$` of a string.
    range: Range<usize>,
    role: Role,
    /// A read in the statement that sets the same name, as in `N=N+1`.
    updates: bool,
    /// Set from a name that looks the same, as in `NI=N1+1`.
    counts_on: bool,
    /// The word before it.
    after: Vec<u8>,
}

/// A name with its `$` or `(`, and all its uses.
struct Spelling {
    name: Vec<u8>,
    uses: Vec<Use>,
}

impl Spelling {
    fn has(&self, role: Role) -> bool {
        self.uses.iter().any(|used| used.role == role)
    }

    fn letters(&self) -> &[u8] {
        &self.name[..self.uses[0].range.len()]
    }

    /// Arrays and strings need a DIM, and may get their contents through their address.
    fn is_set(&self) -> bool {
        if self.letters().len() < self.name.len() {
            self.has(Role::Dimension)
        } else {
            self.has(Role::Set) || self.has(Role::Loop)
        }
    }

    fn is_used(&self) -> bool {
        self.uses
            .iter()
            .any(|used| used.role == Role::Next || used.role == Role::Read && !used.updates)
    }

    fn is_jumped_to(&self) -> bool {
        use Keyword::*;
        self.uses.iter().any(|used| {
            matches!(Keyword::starting(&used.after).0, Goto | GoTo | Gosub | Trap | Restore)
        })
    }

    /// What is wrong with it, if it stands alone.
    fn flaw(&self) -> Option<&'static str> {
        match (self.is_set(), self.is_used()) {
            (false, _) if self.has(Role::Next) => Some("has a NEXT but no FOR"),
            (false, _) => Some("is used but never set"),
            (true, false) => Some("is set but never used"),
            (true, true) => None,
        }
    }

    /// How likely it is to be what the author wrote.
    fn weight(&self) -> impl Ord {
        (self.flaw().is_none(), self.uses.len(), is_usual_name(&self.name))
    }
}

pub fn mend(drafts: &mut [Draft]) {
    let families = families(drafts);
    let has_stray = |family: &Vec<Spelling>| {
        family.iter().any(Spelling::is_set) && !family.iter().all(Spelling::is_set)
    };
    // Programs do leave a variable at 0, or set one that they never use, so some rules need other damage.
    let is_damaged =
        drafts.iter().any(|draft| !draft.changes.is_empty()) || families.values().any(has_stray);
    let has_line = |digits: &[u8]| {
        drafts.iter().any(|draft| draft.parsed.number.to_string().as_bytes() == digits)
    };
    // A line that still makes no sense may be what sets a name, so its words are left alone.
    let unreadable: Vec<&Draft> =
        drafts.iter().filter(|draft| draft.parsed.fault.is_some()).collect();
    let is_hidden = |name: &[u8]| {
        unreadable
            .iter()
            .take(50)
            .any(|draft| draft.keys.windows(name.len()).any(|part| part == name))
    };

    let mut edits = Vec::new();
    let mut respell = |uses: &mut dyn Iterator<Item = &Use>, text: &[u8], reason: String| {
        let edit = |used: &Use| Edit {
            range: used.range.clone(),
            text: text.to_vec(),
            reason: reason.clone(),
        };
        edits.extend(uses.map(|used| (used.line, edit(used))));
    };
    for family in families.values() {
        let Some(best) = family.iter().max_by_key(|spelling| spelling.weight()) else { continue };
        // The damage may have struck the one place that sets a name which is read all over.
        if let [one, other] = &family[..] {
            let (rare, common) =
                if one.uses.len() < other.uses.len() { (one, other) } else { (other, one) };
            if rare.is_set() && !common.is_set() && common.uses.len() > 2 * rare.uses.len() {
                let (rare_name, name) = (shown(rare.letters()), shown(common.letters()));
                let reason = format!("{rare_name} looks like {name}, which is used but never set");
                respell(&mut rare.uses.iter(), common.letters(), reason);
                continue;
            }
        }
        let is_set = family.iter().any(Spelling::is_set);
        for spelling in family {
            let (name, flaw) = (
                shown(spelling.letters()),
                spelling.flaw().filter(|_| !is_hidden(spelling.letters())),
            );
            let looped =
                family.iter().find(|other| other.has(Role::Loop) && !other.has(Role::Next));
            match (flaw, looped) {
                (Some(flaw), _) if !is_set => {
                    if let Some((text, what)) = misread(spelling, |digits| {
                        is_damaged || spelling.is_jumped_to() && has_line(digits)
                    }) {
                        let reason =
                            format!("{name} {flaw}, and looks like the {what} {}", shown(&text));
                        respell(&mut spelling.uses.iter(), &text, reason);
                    }
                }
                (Some(flaw), _)
                    if spelling.name != best.name
                        && family.iter().any(Spelling::is_used)
                        && (is_damaged || spelling.uses.iter().any(|used| used.counts_on)) =>
                {
                    let reason = format!("{name} {flaw}, and looks like {}", shown(best.letters()));
                    respell(&mut spelling.uses.iter(), best.letters(), reason);
                }
                (None, Some(looped)) if !spelling.has(Role::Loop) && looped.flaw().is_none() => {
                    let reason = format!(
                        "NEXT {name} has no FOR, and FOR {} has no NEXT",
                        shown(looped.letters())
                    );
                    respell(
                        &mut spelling.uses.iter().filter(|used| used.role == Role::Next),
                        looped.letters(),
                        reason,
                    );
                }
                _ => {}
            }
        }
    }
    edits.extend(data_edits(drafts));
    // From the right, so that the places of a line's other edits stay true.
    edits.sort_by_key(|(_, edit)| std::cmp::Reverse(edit.range.start));
    for (line, edit) in edits {
        drafts[line].apply(edit);
    }
}

/// What a name that is never set may be instead.
fn misread(
    spelling: &Spelling,
    is_likely: impl Fn(&[u8]) -> bool,
) -> Option<(Vec<u8>, &'static str)> {
    let letters = spelling.letters();
    if spelling.name.ends_with(b"(") || spelling.name.ends_with(b"$") {
        let functions = Operator::ALL.iter().filter(|&&operator| operator >= Operator::Str);
        let mut names =
            functions.map(|function| function.spelling().trim_end_matches('$').as_bytes());
        return names
            .find(|name| *name != letters && shapes(name) == shapes(letters))
            .map(|name| (name.to_vec(), "function"));
    }
    // A flag is often left at 0, and so is a name like `Z0`.
    let is_variable =
        spelling.uses.iter().any(|used| used.role == Role::Next || used.after == b"NOT");
    let digits = as_number(letters).filter(|_| !is_variable && !letters.contains(&b'Z'))?;
    let is_unlike_a_name = letters.iter().filter(|key| key.is_ascii_digit()).count() >= 2;
    (is_unlike_a_name && digits[0] != b'0' || is_likely(&digits)).then_some((digits, "number"))
}

/// The spellings of all names, grouped by how they look.
fn families(drafts: &[Draft]) -> BTreeMap<Vec<u8>, Vec<Spelling>> {
    let mut families = BTreeMap::<Vec<u8>, Vec<Spelling>>::new();
    let is_valid = |(_, draft): &(usize, &Draft)| {
        draft.parsed.fault.is_none() && draft.parsed.number != DIRECT_LINE
    };
    for (line, draft) in drafts.iter().enumerate().filter(is_valid) {
        let mut target = None;
        for (index, word) in draft.parsed.words.iter().enumerate() {
            let text = &draft.keys[word.range.clone()];
            let Some(role) = word.role else {
                target = target.filter(|_| text != b":");
                continue;
            };
            let is_array = !text.ends_with(b"$") && draft.keys.get(word.range.end) == Some(&b'(');
            let name = &draft.keys[word.range.start..word.range.end + usize::from(is_array)];
            let range = word.range.start..word.range.end - usize::from(text.ends_with(b"$"));
            let text_of = |word: &Word| &draft.keys[word.range.clone()];
            let mut rest = draft.parsed.words[index + 1..]
                .iter()
                .map(text_of)
                .take_while(|&text| text != b":");
            let counts_on = role == Role::Set && rest.any(|read| shapes(read) == shapes(text));
            let after = text_of(&draft.parsed.words[index - 1]).to_vec();
            let used = Use { line, range, role, updates: target == Some(name), counts_on, after };
            if role == Role::Set {
                target = Some(name);
            }
            let family = families.entry(shapes(name)).or_default();
            match family.iter_mut().find(|spelling| spelling.name == name) {
                Some(spelling) => spelling.uses.push(used),
                None => family.push(Spelling { name: name.to_vec(), uses: vec![used] }),
            }
        }
    }
    families
}

/// If a program READs only numbers, an item that is nearly one can be nothing else.
fn data_edits(drafts: &[Draft]) -> Vec<(usize, Edit)> {
    let (mut edits, mut reads) = (Vec::new(), false);
    for (line, draft) in drafts.iter().enumerate() {
        for statement in draft.parsed.statements.iter().filter(|_| draft.parsed.fault.is_none()) {
            let text = &draft.keys[statement.clone()];
            match (Keyword::starting(text).0, draft.parsed.words.last()) {
                (Keyword::Read, _) if text.contains(&b'$') => return Vec::new(),
                (Keyword::Read, _) => reads = true,
                (Keyword::Data, Some(items)) if items.kind == LexemeKind::Text => {
                    let mut start = items.range.start;
                    for item in draft.keys[items.range.clone()].split(|&key| key == b',') {
                        edits.extend(data_edit(item, start).map(|edit| (line, edit)));
                        start += item.len() + 1;
                    }
                }
                _ => {}
            }
        }
    }
    if reads { edits } else { Vec::new() }
}

fn data_edit(item: &[u8], start: usize) -> Option<Edit> {
    let skipped = item.iter().take_while(|key| b" +-".contains(key)).count();
    let scanned = &item[skipped..];
    let joined: Vec<u8> = scanned.iter().copied().filter(|&key| key != b' ').collect();
    let text = as_number(&joined).filter(|digits| digits != scanned)?;
    let reason = format!(
        "the program READs only numbers, and {} looks like {}",
        shown(scanned),
        shown(&text)
    );
    Some(Edit { range: start + skipped..start + item.len(), text, reason })
}
