use std::path::PathBuf;
use std::sync::Arc;

use octant_machine::{
    Diagnostic, FailureKind, Machine, MemoryFolder, PeriodTime, Setup, Source, Stop, run_unattended,
};

pub const AN_HOUR: PeriodTime = PeriodTime::from_secs(3600);

pub fn try_load(text: &str, folder: MemoryFolder) -> Result<Box<dyn Machine>, Diagnostic> {
    let setup = Setup { folder: Arc::new(folder), ..Setup::default() };
    octant_pascal::load(&Source::new("TEST.PAS", text), &setup)
}

pub fn load_with(text: &str, folder: MemoryFolder) -> Box<dyn Machine> {
    try_load(text, folder).unwrap_or_else(|error| panic!("{error}"))
}

pub fn load(text: &str) -> Box<dyn Machine> {
    load_with(text, MemoryFolder::default())
}

/// Runs a program that should end well, and gives what it printed without the last line end.
pub fn finish(mut machine: Box<dyn Machine>, keys: &str) -> String {
    let stop = run_unattended(&mut *machine, keys, AN_HOUR);
    assert_eq!(stop, Stop::Ended, "after printing {:?}", machine.output());
    machine.output().trim_end_matches('\n').to_owned()
}

pub fn printed(text: &str) -> String {
    finish(load(text), "")
}

/// The number and line of the runtime error that a program stops with.
pub fn runtime_error(text: &str) -> (u16, u32) {
    match load(text).run_until(AN_HOUR) {
        Stop::Failed(failure) if let FailureKind::Error(number) = failure.kind => {
            (number, failure.line.unwrap())
        }
        stop => panic!("expected a runtime error, got {stop:?}"),
    }
}

pub fn refusal_with(text: &str, folder: MemoryFolder) -> String {
    try_load(text, folder).err().expect("the program should not compile").brief()
}

pub fn refusal(text: &str) -> String {
    refusal_with(text, MemoryFolder::default())
}

pub fn reference_path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../tests/reference/pascal", name].iter().collect()
}

pub fn reference(name: &str) -> String {
    std::fs::read_to_string(reference_path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The first `N` columns of a table, without its heading.
pub fn rows<const N: usize>(name: &str) -> Vec<[String; N]> {
    let columns = |line: &str| {
        let mut columns = line.split('\t');
        std::array::from_fn(|_| columns.next().unwrap().to_owned())
    };
    reference(name).lines().skip(1).map(columns).collect()
}

/// A program that has run to its end on a model, with the reference's `PIT.INC` at hand.
pub fn ended_on(model: &str, text: &str) -> Box<dyn Machine> {
    let folder = Arc::new(MemoryFolder::default().with("PIT.INC", reference("clocks/PIT.INC")));
    let setup = Setup { folder, model: Some(model.into()), ..Setup::default() };
    let mut machine = octant_pascal::load(&Source::new("TEST.PAS", text), &setup).unwrap();
    assert_eq!(machine.run_until(AN_HOUR), Stop::Ended);
    machine
}
