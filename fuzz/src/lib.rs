//! What the fuzz targets share.

use octant_machine::{Diagnostic, Machine, PeriodTime, Trace, run_unattended};

/// Runs a program plainly and traced in slices, and looks at everything that a window would.
pub fn exercise(loaded: Result<Box<dyn Machine>, Diagnostic>, length: PeriodTime) {
    let mut machine = match loaded {
        Ok(machine) => machine,
        Err(problem) => return drop(problem.to_string()),
    };
    let (mut twin, mut trace) = (machine.snapshot(), Trace::default());
    while machine.now() < length && !machine.run_until(length).is_final() {}
    for share in 1..=3 {
        let deadline = PeriodTime::from_nanos(length.nanos() * share / 3);
        while twin.now() < deadline && !twin.run_traced(deadline, &mut trace).is_final() {}
    }
    assert_eq!((machine.now(), machine.counters()), (twin.now(), twin.counters()));

    run_unattended(&mut *machine, "1\nA\n", length + length);
    let frame = machine.frame();
    assert_eq!(frame.indices.len(), frame.width * frame.height);
    assert_eq!(frame.indices.len(), machine.cells().len());
    drop((machine.picture(), machine.variables(), machine.video_memory(), machine.output()));
}
