//! The engines flat out, and the compiler.

use std::fmt::Write;
use std::fs;

use octant_archive::{Overrides, Store};

use crate::{Bench, median, ms, reference, table};

/// Where each emulator's times are, the column that holds them, and the programs' extension.
const BASELINES: [(&str, &str, &str, &str); 2] = [
    ("atari800", "atari/speed/baseline.tsv", "host_cpu_seconds_best", "lst"),
    ("DOSBox", "pascal/speed/cases.tsv", "cpu_s_median", "pas"),
];

pub fn against_emulators(bench: &Bench) {
    table(&["Program", "Octant", "Emulator", "Ratio"]);
    for (emulator, file, column, extension) in BASELINES {
        let baseline = fs::read_to_string(reference(file)).unwrap();
        let mut rows = baseline.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        let column = rows.next().unwrap().iter().position(|&heading| heading == column).unwrap();
        for row in rows {
            let name = format!("{}.{extension}", row[0]);
            let Ok(text) = fs::read_to_string(reference(file).with_file_name(&name)) else {
                continue;
            };
            bench.write(&name, &text);
            let ours = bench.time(if extension == "lst" { 21 } else { 5 }, &format!("run {name}"));
            let theirs: f64 = row[column].parse().unwrap();
            println!(
                "| `{name}` | {} | {emulator}, {theirs:.2} s | {:.1} |",
                ms(ours),
                theirs / ours.as_secs_f64()
            );
        }
    }
    println!();
    table(&["Command", "Whole process"]);
    let commands = [
        "run program5",
        "run circle",
        "list",
        "race compute",
        "race writes",
        "diff fun1-bak fun1",
        "lineage",
        "check",
        "export circle --out a.png",
        "export all --out a.gif",
        "export compute --out a.gif",
        "export --out site",
    ];
    for line in commands {
        println!(
            "| `octant {line}` | {} |",
            ms(bench.time(if line.starts_with("export") { 1 } else { 11 }, line))
        );
    }
}

/// Ten lines for each routine, no two alike.
pub fn pascal_program(routines: usize) -> String {
    let mut text = String::from("var total: LongInt; table: array[0..99] of Integer;\n");
    for n in 0..routines {
        let (limit, step) = (n % 90 + 5, n % 7 + 2);
        write!(
            text,
            "procedure Step{n}(x: Integer; var r: Real);\nvar i: Integer;\nbegin\n  for i := 0 to {limit} do\n  begin\n    \
             if table[i] > x * {step} then Inc(total, table[i] div {step});\n    table[i] := (table[i] + x + {n}) and 255\n  \
             end;\n  r := Sqrt(r * r + {n}.5)\nend;\n"
        )
        .unwrap();
    }
    text + "begin end.\n"
}

pub fn compiling(bench: &Bench) {
    table(&["Pascal lines", "Reading and compiling", "Lines a second"]);
    for lines in [2_000, 20_000, 200_000] {
        bench.write("a.pas", &pascal_program(lines / 10));
        let store = Store::in_memory();
        let load = || {
            octant_host::open_listing(&bench.path("a.pas"), None, &store)?
                .load(&Overrides::default())
        };
        match load() {
            Ok(_) => {
                let time = median(5, || drop(load()));
                println!("| {lines} | {} | {:.0} |", ms(time), lines as f64 / time.as_secs_f64());
            }
            Err(problem) => println!("| {lines} | refused: {} | |", problem.message),
        }
    }
}
