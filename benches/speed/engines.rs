//! The engines flat out, and the compiler.

use std::fmt::Write;
use std::fs;

use octant_archive::{Overrides, Store};

use crate::{Bench, median, ms, reference, table};

pub fn flat_out(bench: &Bench) {
    table(&["Program", "Whole process"]);
    for (folder, extension, runs) in [("atari/speed", "lst", 21), ("pascal/speed", "pas", 5)] {
        let files = fs::read_dir(reference(folder)).unwrap().map(|file| file.unwrap().path());
        let mut programs: Vec<_> =
            files.filter(|path| path.extension().unwrap() == extension).collect();
        programs.sort();
        for path in programs {
            let name = path.file_name().unwrap().to_string_lossy();
            bench.write(&name, &fs::read_to_string(&path).unwrap());
            println!("| `{name}` | {} |", ms(bench.time(runs, &format!("run {name}"))));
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
