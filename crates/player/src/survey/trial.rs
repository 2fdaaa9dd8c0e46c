//! Trying one program. Every bound is in period time or pixels, so each host finds the same.

use octant_archive::{Entry, Language, Lookup, Program, Role};
use octant_machine::{Diagnostic, DiagnosticKind, PeriodTime, Picture, Stop};

use super::{Outcome, Triage, is_part_of_a_program};
use crate::Worker;
use crate::result::FlatOut;

const PC_TIME: PeriodTime = PeriodTime::from_secs(10);
/// Atari BASIC often spends its first minute reading DATA.
const ATARI_TIME: PeriodTime = PeriodTime::from_secs(120);
/// A picture is judged once this many pixels have been stored.
const ENOUGH_PIXELS: u64 = 700_000;
/// How often a running program's picture is looked at, as a share of its time.
const LOOKS: u32 = 10;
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
    let limit = if program.listing.language == Language::Pascal { PC_TIME } else { ATARI_TIME };
    let between_looks = PeriodTime::from_secs_f64(limit.as_secs_f64() / f64::from(LOOKS));
    let own_keys = &program.listing.entry.keys;
    let mut run = FlatOut::new(&*program.machine, worker).typing(own_keys);
    let (mut guess, mut typed, mut score) = (guess.chars(), own_keys.clone(), None::<f32>);
    let (mut last_look, mut pixels_seen) = (PeriodTime::default(), 0);
    loop {
        run.step(limit);
        let (now, pixels) = (run.machine().now(), run.machine().counters().pixels);
        let is_over = run.has_stopped() || now >= limit || worker.is_cancelled();
        let may_guess = run.needs_key() && score.is_none() && !guess.as_str().is_empty();
        let is_enough = pixels >= ENOUGH_PIXELS && (score.is_some() || pixels_seen < ENOUGH_PIXELS);
        if pixels > pixels_seen
            && (is_over || may_guess || is_enough || now - last_look >= between_looks)
        {
            let seen = run.machine().picture().as_ref().and_then(picture_score);
            score = seen.into_iter().chain(score).reduce(f32::max);
            (last_look, pixels_seen) = (now, pixels);
        }
        if may_guess
            && score.is_none()
            && now < limit
            && let Some(key) = guess.next()
        {
            run.press(key);
            typed.push(key);
        } else if is_over || (is_enough && score.is_some()) {
            let (stop, output) = (run.stop().clone(), run.machine().output());
            return Trial { stop, needs_key: run.needs_key(), typed, score, output };
        }
    }
}

/// `None` if it is all one colour.
fn picture_score(picture: &Picture) -> Option<f32> {
    /// The picture is judged in this many tiles across and down.
    const TILES: usize = 16;
    let (mut is_used, mut has_detail) = ([false; 256], [[false; TILES]; TILES]);
    let mut changes = 0;
    for (y, row) in picture.values.chunks(picture.width.max(1)).enumerate() {
        is_used[usize::from(row[0])] = true;
        for (x, pair) in row.windows(2).enumerate().filter(|(_, pair)| pair[0] != pair[1]) {
            is_used[usize::from(pair[1])] = true;
            has_detail[y * TILES / picture.height][x * TILES / picture.width] = true;
            changes += 1;
        }
    }
    let colours = is_used.iter().filter(|&&is_used| is_used).count();
    let detailed = has_detail.as_flattened().iter().filter(|&&has| has).count();
    let coverage = detailed as f32 / (TILES * TILES) as f32;
    // Noise changes at nearly every pixel, and is no picture to lead with.
    let is_noise = changes * 10 > picture.values.len() * 8;
    let variety = (colours.min(64).checked_ilog2()? as f32) / 6.0;
    let score = (0.6 * coverage + 0.4 * variety) * if is_noise { 0.3 } else { 1.0 };
    (colours > 1).then_some(score)
}
