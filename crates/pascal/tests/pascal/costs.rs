//! Period time against Turbo Pascal's own code under 86Box, and against real machines.

use crate::support::*;

const EMULATED_BY_86BOX: [&str; 3] = ["286", "386sx", "486sx"];

/// The rows `name<tab>figure` that a program prints.
fn figures(program: &str, model: &str) -> Vec<(String, f64)> {
    let machine = ended_on(model, program);
    let row = |line: &str| {
        let (name, figure) = line.rsplit_once(['\t', '|'])?;
        Some((name.to_owned(), figure.parse().unwrap()))
    };
    machine.output().lines().filter_map(row).collect()
}

/// Runs the program that made a table, and checks that nine in ten of the rows that are `wanted`
/// are within 20% on each model, and none further than `worst`. `--nocapture` shows the errors.
fn compare(program: &str, table: &str, wanted: fn(&str) -> bool, worst: f64) {
    let table = rows::<4>(table);
    let mut failures = Vec::new();
    for (column, model) in EMULATED_BY_86BOX.into_iter().enumerate() {
        let ours = figures(program, model);
        let mut errors: Vec<(f64, &str)> = Vec::new();
        for row in table.iter().filter(|row| wanted(&row[0])) {
            let (_, micros) = ours.iter().find(|(name, _)| *name == row[0]).expect(&row[0]);
            errors.push((micros / row[1 + column].parse::<f64>().unwrap() - 1.0, &row[0]));
        }
        errors.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let misses = errors.iter().filter(|(error, _)| error.abs() > 0.2).count();
        let median = errors[errors.len() / 2].0.abs();
        println!("{model}: {misses} of {} miss, median error {median:.3}", errors.len());
        errors.iter().take(12).for_each(|(error, name)| println!("  {error:+.2} {name}"));
        if 10 * misses > errors.len() || errors[0].0.abs() > worst {
            failures.push(model);
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn statements_take_what_they_took_under_86box() {
    // 86Box's ports are quicker than any real ones.
    let wanted = |name: &str| !name.contains("Port") && !name.contains("in al");
    compare(&reference("clocks/STMT.PAS"), "clocks/86box_statements.tsv", wanted, 0.45);
}

#[test]
fn library_calls_take_what_they_took_under_86box() {
    // With Crt the output is the screen, on which a tab is a glyph.
    let program = reference("clocks/JOBS.PAS").replace("#9", "'|'");
    let wanted = |name: &str| !name.contains("DAC");
    compare(&program, "clocks/86box_jobs.tsv", wanted, 0.2);
}

#[test]
fn whole_programs_take_what_the_real_compilers_executables_take() {
    let table = reference("whole/milliseconds.tsv");
    let models: Vec<_> = table.lines().next().unwrap().split('\t').skip(1).collect();
    for [name, times @ ..] in rows::<7>("whole/milliseconds.tsv") {
        let program = reference(&format!("whole/{name}.pas"));
        for (model, time) in models.iter().zip(times) {
            let ours = ended_on(model, &program).now().as_secs_f64() * 1e3;
            let error = ours / time.parse::<f64>().unwrap() - 1.0;
            println!("{error:+.2} {name} on the {model}");
            assert!(error.abs() < 0.25, "{name} on the {model}: {ours:.1} ms for {time}");
        }
    }
}

/// Abrash's loops, as bytes, since the assembler would choose shorter forms.
#[test]
fn the_8088_takes_what_abrash_measured() {
    let work = [
        ("shr ax,1, unrolled", "db $D1,$E8;", 1.0),
        ("mov al,0, unrolled", "db $B0,0;", 1.0),
        ("mul ax with ax=0, unrolled", "mul ax;", 1.0),
        ("mul ax; shr ax,1 with ax=0, unrolled", "mul ax; shr ax,1;", 1.0),
        ("add dx,100h, unrolled", "add dx,100h;", 1.0),
        ("add word [mem],100h, unrolled", "add w,100h;", 1.0),
        ("rep lodsw", "mov cx,1000; xor si,si; rep lodsw;", 1000.0),
        (
            "rep movsw, RAM to RAM",
            "push ds; pop es; mov cx,1000; lea si,a; mov di,si; rep movsw;",
            4000.0,
        ),
    ];
    let measured = rows::<3>("clocks/abrash_measured.tsv");
    for (name, code, items) in work {
        let seconds = |copies| {
            let program = format!(
                "var w: Word; a: array[0..999] of Word; begin asm {} end end.",
                code.repeat(copies)
            );
            ended_on("8088", &program).now().as_secs_f64()
        };
        let ours = (seconds(101) - seconds(1)) * 1e4 / items;
        let row = measured.iter().find(|row| row[0] == "8088-4.77" && row[1] == name).unwrap();
        let error = ours / row[2].parse::<f64>().unwrap() - 1.0;
        println!("{error:+.2} {name}");
        assert!(error.abs() < 0.15, "{name}: {ours:.2} µs for {}", row[2]);
    }
}
