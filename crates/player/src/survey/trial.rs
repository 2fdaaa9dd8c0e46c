//! Trying one program. Every bound is in period time or pixels, so each host finds the same.

use octant_archive::{Entry, Lookup, Program, Role};
use octant_machine::{Diagnostic, DiagnosticKind, Picture, Stop};

use super::{Outcome, Triage, is_part_of_a_program};
use crate::Worker;
use crate::result::FlatOut;
use crate::score::{ENOUGH_PIXELS, Looks, trial_time};

/// Each is typed over and over: a small number, a menu's first choice, a size, and yes.
const GUESSES: [&str; 4] = ["3\n", "1\n", "100\n", "y\n"];
const MOST_ANSWERS: usize = 8;

/// `None` for a unit or an include.
pub(super) fn refusal(entry: &Entry, problem: &Diagnostic, lookups: &[Lookup]) -> Option<Triage> {
    if is_part_of_a_program(entry) {
        return None;
    }
    if entry.role() == Role::OtherLanguage {
        let language = entry.language().ok().filter(|language| !language.runs());
        return Some(Triage::new(Outcome::OtherLanguage, language.map(|name| name.to_string())));
    }
    let marked = problem.place.as_deref().and_then(|(source, at)| source.text().get(at.range()));
    let marked = marked.unwrap_or_default().to_uppercase();
    let missing = lookups.iter().filter(|lookup| lookup.taken.is_none()).find_map(|lookup| {
        let name = lookup.name.rsplit(['\\', '/', ':']).next()?.to_uppercase();
        let stem = name.split('.').next()?.to_owned();
        // A unit is named without an extension.
        (stem == marked).then_some(stem).or_else(|| marked.contains(&name).then_some(name))
    });
    let cause = match missing.filter(|_| problem.kind == DiagnosticKind::MissingFile) {
        Some(name) => format!("needs {name}"),
        None => problem.message.clone(),
    };
    Some(Triage::new(Outcome::DoesNotCompile, Some(cause)))
}

struct Trial {
    stop: Stop,
    /// Whether it was left wanting a key.
    needs_key: bool,
    typed: String,
    /// Of the best picture that was seen.
    score: Option<f32>,
    output: String,
}

pub(super) fn run(program: &Program, worker: &Worker) -> Triage {
    let plain = try_with(program, "", worker);
    let drawing = |trial: &Trial| {
        let score = trial.score.filter(|_| !matches!(trial.stop, Stop::Failed(_)))?;
        Some(Triage { keys: trial.typed.clone(), score, ..Triage::new(Outcome::Draws, None) })
    };
    let by_guessing = || {
        let guesses = GUESSES.iter().filter(|_| plain.needs_key);
        guesses
            .map(|keys| try_with(program, &keys.repeat(MOST_ANSWERS), worker))
            .find_map(|t| drawing(&t))
    };
    let triage = drawing(&plain).or_else(by_guessing).unwrap_or_else(|| match &plain.stop {
        Stop::Failed(failure) => Triage::new(Outcome::Error, Some(failure.message.clone())),
        Stop::WaitingForKey if !only_pauses(program, &plain, worker) => {
            Triage::new(Outcome::Waits, None)
        }
        _ => Triage::new(Outcome::Text, None),
    });
    Triage { is_compiled: program.listing.is_compiled(), ..triage }
}

/// Whether it has printed all that it will, and waits only so that this can be read.
fn only_pauses(program: &Program, waiting: &Trial, worker: &Worker) -> bool {
    let printed = waiting.output.trim();
    if printed.is_empty() || printed.ends_with(['?', ':', '=', '>']) {
        return false;
    }
    let entered = try_with(program, "\n", worker);
    entered.stop == Stop::Ended && entered.output.trim() == printed
}

/// Types the entry's own keys, and then `guess` for as long as there is no picture.
fn try_with(program: &Program, guess: &str, worker: &Worker) -> Trial {
    let (limit, own_keys) = (trial_time(program), &program.listing.entry.keys);
    let mut run = FlatOut::new(&*program.machine, worker).typing(own_keys);
    let (mut guess, mut typed) = (guess.chars(), own_keys.clone());
    let (mut looks, mut has_picture, mut pixels_seen) = (Looks::at(program), false, 0);
    loop {
        run.step(limit);
        let (now, pixels) = (run.machine().now(), run.machine().counters().pixels);
        let is_over = run.has_stopped() || now >= limit || worker.is_cancelled();
        let may_guess = run.needs_key() && now < limit && !guess.as_str().is_empty();
        let is_enough = pixels >= ENOUGH_PIXELS && looks.best() > 0.0;
        let is_due = is_over || is_enough || looks.is_due(run.machine());
        if !has_picture && pixels > pixels_seen && (is_due || may_guess) {
            has_picture = run.machine().picture().is_some_and(|picture| has_detail(&picture));
            pixels_seen = pixels;
        }
        if is_due && pixels > 0 {
            looks.look(run.machine());
        }
        if may_guess
            && !has_picture
            && let Some(key) = guess.next()
        {
            run.press(key);
            typed.push(key);
        } else if is_over || is_enough && has_picture {
            let (stop, output) = (run.stop().clone(), run.machine().output());
            let score = has_picture.then_some(looks.best());
            return Trial { stop, needs_key: run.needs_key(), typed, score, output };
        }
    }
}

/// Whether it has more than one value, visible or not.
fn has_detail(picture: &Picture) -> bool {
    picture.values.iter().any(|&value| value != picture.values[0])
}
