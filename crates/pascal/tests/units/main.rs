//! The units Crt, Dos, Graph and jmodex, and the PC under them, as a Pascal program meets them.

mod crt;
mod dos;
mod firmware;
mod graph;
mod graph_fonts;
mod graph_reference;
mod idle;
mod jmodex;
mod keyboard;
mod vesa;
mod x86;

use octant_machine::{FailureKind, Machine, PeriodTime, Setup, Source, Stop, run_unattended};

const LIMIT: PeriodTime = PeriodTime::from_secs(30);

fn load_with(source: &str, setup: &Setup) -> Box<dyn Machine> {
    octant_pascal::load(&Source::new("TEST.PAS", source), setup)
        .unwrap_or_else(|error| panic!("{error}"))
}

fn load(source: &str) -> Box<dyn Machine> {
    load_with(source, &Setup::default())
}

/// Runs a program to its end, typing `keys` when it waits for them.
#[track_caller]
fn finish(mut machine: Box<dyn Machine>, keys: &str) -> Box<dyn Machine> {
    assert_eq!(run_unattended(machine.as_mut(), keys, LIMIT), Stop::Ended, "{}", machine.output());
    machine
}

#[track_caller]
fn prints(source: &str, expected: &str) {
    assert_eq!(finish(load(source), "").output().trim_end(), expected);
}

/// Checks the top left corner of the picture, given as a hex digit for each pixel or `.` for 0.
#[track_caller]
fn draws(source: &str, expected: &[&str]) {
    let picture = finish(load(source), "").picture().unwrap();
    let digit = |&value: &u8| if value == 0 { ".".to_owned() } else { format!("{value:X}") };
    let rows = picture.values.chunks(picture.width).zip(expected);
    let corner: Vec<String> =
        rows.map(|(row, wanted)| row[..wanted.len()].iter().map(digit).collect()).collect();
    assert_eq!(corner, expected, "\n{}", corner.join("\n"));
}

/// Checks that a program is stopped at `line` with a message that has `cause` in it.
#[track_caller]
fn is_refused(source: &str, line: u32, cause: &str) {
    let Stop::Failed(failure) = load(source).run_until(LIMIT) else { panic!("it ran: {source}") };
    assert_eq!((failure.kind, failure.line), (FailureKind::Unsupported, Some(line)), "{failure:?}");
    assert!(failure.message.contains(cause), "{}", failure.message);
}
