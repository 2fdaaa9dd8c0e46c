//! Period time against the instruction counts measured with Turbo Pascal 7.

use octant_machine::{PeriodTime, Setup, Stop, Trace, Work};
use octant_pc::Pc;

use crate::support::*;

/// Without the time of the video bus, which the measurements do not have.
fn instructions(program: &str) -> f64 {
    let (mut machine, mut trace) = (load(program), Trace::default());
    assert_eq!(machine.run_traced(AN_HOUR, &mut trace), Stop::Ended);
    let bus =
        if program.contains("Mem[") { trace.time_in(Work::Drawing) } else { PeriodTime::ZERO };
    (machine.now() - bus).nanos() as f64
        / Pc::new(&Setup::default()).unwrap().board.clock.instruction_nanos() as f64
}

/// The mean over the values that the measurements used.
fn instructions_of(statement: &str) -> f64 {
    let program = |statement: &str| {
        format!(
            "type Ints = array[0..499] of Integer;
             var i, j, k, pass: Integer; l, m, n: LongInt; w: Word; x, y, z: Real; p: ^Ints; ia: Ints;
               ba: array[0..999] of Byte; a2: array[0..9, 0..9] of Integer; ra: array[0..9] of Real;
             procedure P0; begin end;
             procedure P3(a, b, c: Integer); begin end;
             function F1(a: Integer): Integer; begin F1 := a end;
             {{$S-}}
             procedure P0NoStackCheck; begin end;
             procedure P3NoStackCheck(a, b, c: Integer); begin end;
             begin
               j := 100; k := 7; m := 100000; n := 7; New(p);
               for pass := 1 to 256 do
               begin i := pass; x := 1 + pass * 0.6992; y := pass * 0.02454; {statement} end
             end."
        )
    };
    (instructions(&program(statement)) - instructions(&program(""))) / 256.0
}

#[test]
fn statements_cost_what_was_measured() {
    let rows = rows("timing/instructions.tsv");
    let compiled = rows.iter().filter(|[group, statement, _]| {
        !matches!(group.as_str(), "calibration" | "jmodex") && !statement.starts_with("Port")
    });
    let mut misses = Vec::new();
    for [group, statement, measured] in compiled {
        let (modelled, measured) = (instructions_of(statement), measured.parse::<f64>().unwrap());
        // Timer interrupts are in both figures, and account for up to 1%.
        let tolerance = if group == "real" { 0.03 } else { 0.012 };
        if (modelled - measured).abs() > measured * tolerance + 0.1 {
            misses.push(format!("{statement}: {modelled:.1}, measured {measured}"));
        }
    }
    assert_eq!(misses, [""; 0]);
}

#[test]
fn the_arithmetic_of_the_1995_circle_costs_what_was_measured() {
    let program = |call: &str| {
        format!(
            "procedure Walk(radius: Integer);
             var row, edge: Integer; exact: Real;
             begin
               edge := Round(Sqrt(radius * radius - 1)); exact := edge;
               for row := 0 to Round(radius / Sqrt(2)) do
               begin exact := exact - row / exact; edge := Round(exact) end
             end;
             begin {call} end."
        )
    };
    let modelled = instructions(&program("Walk(180)")) - instructions(&program(""));
    let [_, measured] =
        rows("timing/archive_sections.tsv").into_iter().find(|[name, _]| name == "timend").unwrap();
    let ratio = modelled / measured.parse::<f64>().unwrap();
    assert!((0.98..1.02).contains(&ratio), "{ratio}");
}
