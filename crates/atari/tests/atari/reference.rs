//! Everything that was measured with the real ROMs.

use std::collections::HashMap;

use octant_atari::read_listing;
use octant_machine::{Machine, PeriodTime, Setup, SiteId, Trace, Work};

use crate::support::*;

type Case = HashMap<String, String>;

/// How far out a time may be: by a fraction of it or, if that is more, by some seconds and a frame
/// for each GRAPHICS, which waits for the beam.
#[derive(Clone, Copy)]
struct Tolerance {
    fraction: f64,
    seconds: f64,
}

/// Runs a case from one of its files, and lists how it differs from what was measured.
fn faults_of(folder: &str, case: &Case, ending: &str, tolerance: Tolerance) -> Vec<String> {
    let file = |ending: &str| format!("{folder}/{}.{ending}", case["name"]);
    let source = read_listing("CASE", &reference(&file(ending)).unwrap(), None).unwrap();
    let mut machine = octant_atari::load(&source, &Setup::default()).unwrap();
    let mut trace = Trace::default();
    let stop = machine.run_traced(HOUR, &mut trace);
    if !stop.is_final() {
        return vec![format!("{} stopped with {stop:?}", file(ending))];
    }
    let run = Run { machine, stop };
    let (machine, mut faults) = (&run.machine, Vec::new());
    let mut compare = |what: &str, ours: String, measured: &str| {
        if ours != measured {
            faults.push(format!("{}: {what} is {ours:?}, not {measured:?}", file(ending)));
        }
    };
    compare("the output", machine.output(), &reference_text(&file("out")).unwrap());
    let screen = reference_text(&file("screen")).unwrap_or_default();
    let rows = machine.text_screen().into_iter().map(|row| row + "\n");
    compare("the screen", rows.collect(), &screen);
    let (error, line) = run.error();
    compare(
        "the error",
        format!("{error} {line}"),
        &format!("{} {}", case["error"], case["error_line"]),
    );
    let mode: u8 = case["mode"].split('+').next().unwrap().parse().unwrap();
    let has_picture = matches!(mode, 3..=11 | 14 | 15);
    if has_picture {
        let picture = reference_picture(&file("png")).unwrap();
        let differing = machine.picture().unwrap().differing_pixels(&picture);
        compare("the count of wrong pixels", format!("{differing:?}"), "Some(0)");
    }
    if has_picture || machine.picture().is_none() {
        let colours: Vec<_> = machine.colour_registers().iter().map(u8::to_string).collect();
        compare("the colours", colours.join(","), &case["colours_704_712"]);
    }

    let measured: f64 = case["seconds"].parse().unwrap();
    let modes = modes_set(&**machine, &trace);
    println!(
        "{}: {:+.2}%, {modes} GRAPHICS",
        file(ending),
        (run.seconds() / measured - 1.0) * 100.0
    );
    let slack = tolerance.seconds + FRAME_SECONDS * modes as f64;
    if (run.seconds() - measured).abs() > slack.max(tolerance.fraction * measured) {
        faults.push(format!("{} took {:.4} s, not {measured} s", file(ending), run.seconds()));
    }
    faults
}

fn check_cases(folder: &str, fraction: f64) {
    let tolerance = Tolerance { fraction, seconds: 0.0 };
    let cases = table(&format!("{folder}/cases.tsv"));
    let faults = cases.iter().flat_map(|case| faults_of(folder, case, "lst", tolerance));
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

/// How many GRAPHICS statements were run.
fn modes_set(machine: &dyn Machine, trace: &Trace) -> u64 {
    let text = machine.sources().files[0].text();
    let sites = (0..).map(SiteId).zip(&machine.sources().sites);
    let modes = sites.filter(|(_, site)| text[site.span.range()].starts_with("GR"));
    modes.map(|(id, _)| trace.profile(id, machine.now()).count).sum()
}

#[test]
fn programs_give_the_measured_text_pictures_errors_and_times() {
    check_cases("programs", 0.005);
}

#[test]
fn ten_minute_programs_do_too() {
    check_cases("speed", 0.003);
}

const DEPEND_ON_THE_BEAM: [&str; 8] = [
    "break_flag",
    "collision_late",
    "editor_put_redirect",
    "forced_read_key",
    "saved_put_semicolon",
    "screen_open_vector",
    "timer1_no_vector",
    "usr_graphics",
];

#[test]
fn the_corners_of_the_system_and_the_hardware_are_as_measured() {
    let mut faults = Vec::new();
    for case in table("corners/cases.tsv") {
        // The measured drive has no seek or rotation times. A short run's time depends on where the
        // beam was at RUN by more than 2%, and has the next test.
        let fraction = if case["dos"] == "none" { 0.02 } else { f64::INFINITY };
        let depends_on_beam = DEPEND_ON_THE_BEAM.contains(&case["name"].as_str());
        let seconds = if depends_on_beam { FRAME_SECONDS + 0.001 } else { 0.0 };
        let tolerance = Tolerance { fraction, seconds };
        for ending in case["files"].split(',') {
            faults.extend(faults_of("corners", &case, ending, tolerance));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The reference does not say where the beam was at RUN. That decides when the screen opens and a
/// timer ticks, and how many cycles the display takes from a run of less than a frame or two.
#[test]
fn short_corners_take_the_measured_time_from_some_place_of_the_beam() {
    let cases = table("corners/cases.tsv");
    for name in DEPEND_ON_THE_BEAM {
        let case = cases.iter().find(|case| case["name"] == name).unwrap();
        let file = format!("corners/{name}.{}", case["files"]);
        let source = read_listing("CASE", &reference(&file).unwrap(), None).unwrap();
        let measured = case["machine_cycles"].parse::<f64>().unwrap() / 1_789_772.5;
        let error_from = |line| {
            let mut machine = octant_atari::load_at_line(&source, &Setup::default(), line).unwrap();
            machine.run_until(HOUR);
            // The sound goes by the beam, as the measurement did.
            (machine.take_sound().until.as_secs_f64() / measured - 1.0).abs()
        };
        let errors: Vec<f64> = (0..262).map(error_from).collect();
        let least = errors.iter().copied().fold(f64::INFINITY, f64::min);
        let most = errors.iter().copied().fold(0.0, f64::max);
        println!("{name}: {:.2}% to {:.1}%", least * 100.0, most * 100.0);
        assert!(least < 0.003 && most > 0.02, "{name} is out by {least} to {most}");
    }
}

/// The processor cycles of the first statement of the line marked `10`, as the tables measure them.
fn cycles(before: &str, statement: &str) -> f64 {
    let (first, setup) = before.split_once('\n').unwrap();
    let listing = format!("1 {first}\n5 {setup}\n10 {statement}\n20 END");
    let mut machine = load(&listing);
    let (mut trace, sources) = (Trace::default(), machine.sources().clone());
    let processor_time =
        |machine: &dyn Machine, trace: &Trace| machine.now() - trace.time_in(Work::Display);
    let mut step = |machine: &mut dyn Machine| {
        let stop = machine.run_traced(machine.now() + PeriodTime::TICK, &mut trace);
        (processor_time(machine, &trace), trace.statements(), stop.is_final())
    };
    let (mut start, mut begun) = (PeriodTime::ZERO, 0);
    while machine.site().map(|site| sources.line(site)) != Some(3) {
        (start, begun, _) = step(&mut *machine);
    }
    let mut end = start;
    loop {
        let (now, statements, is_over) = step(&mut *machine);
        if statements > begun + 1 {
            break;
        }
        end = now;
        if is_over {
            break;
        }
    }
    (end - start).as_secs_f64() * 1_789_772.5
}

const NEXT_LINE: f64 = 118.0;

/// Notes a cost that is out by more than 2%, or 60 cycles if that is more.
fn compare(what: &str, ours: f64, measured: &str, faults: &mut Vec<String>) {
    let measured: f64 = measured.parse().unwrap();
    if (ours - measured).abs() > (0.02 * measured).max(60.0) {
        faults.push(format!("{what}: {ours:.0} cycles, not {measured}"));
    }
}

#[test]
fn statements_cost_what_was_measured() {
    let variables =
        "DIM A$(300),B$(300),V(10),M(5,5):Z=0:A=1:B=2:C=50:D=160:H=0.5:P=3.14159265:N=-7:X=0:Y=0";
    let mut faults = Vec::new();
    for row in table("timing/statements.tsv") {
        let setup = if row["setup"].is_empty() { "REM" } else { &row["setup"] };
        let statement = &row["statement"];
        let jumps =
            statement.ends_with("20") && !statement.contains('Z') && !statement.starts_with("ON C");
        let stays = statement == "IF A THEN X=A" || statement == "IF A<B THEN X=A";
        let next_line = if jumps || stays { 0.0 } else { NEXT_LINE };
        let ours = cycles(&format!("{variables}\n{setup}"), statement) - next_line;
        compare(&format!("{setup} | {statement}"), ours, &row["cycles"], &mut faults);
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn drawing_costs_what_was_measured_in_every_mode() {
    let mut faults = Vec::new();
    for row in table("timing/modes.tsv").iter().filter(|row| row["mode"] != "off") {
        let mode = &row["mode"];
        let setup = |column| format!("A={column}:B=1:C=A+8:D=9\nGRAPHICS {mode}:COLOR 1:PLOT A,B");
        let mean = |statement| {
            (1..=8).map(|column| cycles(&setup(column), statement) - NEXT_LINE).sum::<f64>() / 8.0
        };
        compare(&format!("PLOT in {mode}"), mean("PLOT A,B"), &row["plot"], &mut faults);
        compare(&format!("LOCATE in {mode}"), mean("LOCATE A,B,X"), &row["locate"], &mut faults);
        let diagonal = (mean("DRAWTO C,D") - mean("DRAWTO A,B")) / 8.0;
        compare(
            &format!("DRAWTO in {mode}"),
            diagonal * 8.0,
            &(8 * row["drawto_pixel_diagonal"].parse::<u32>().unwrap()).to_string(),
            &mut faults,
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_mode_leaves_the_processor_its_measured_share() {
    for row in table("timing/modes.tsv") {
        let setting = if row["mode"] == "off" {
            "POKE 559,0".to_owned()
        } else {
            format!("GRAPHICS {}", row["mode"])
        };
        let mut machine = load(&format!("10 {setting}\n20 GOTO 20"));
        machine.run_until(PeriodTime::from_secs(1));
        let (mut trace, start) = (Trace::default(), machine.now());
        machine.run_traced(PeriodTime::from_secs(101), &mut trace);
        let lost =
            trace.time_in(Work::Display).as_secs_f64() / (machine.now() - start).as_secs_f64();
        let measured: f64 = row["cpu_left_per_frame"].parse().unwrap();
        assert!(((1.0 - lost) * 29_868.0 - measured).abs() < 2.0, "{setting}");
    }
}

#[test]
fn setting_a_mode_takes_the_measured_time_within_a_frame() {
    let mut faults = Vec::new();
    for row in table("timing/modes.tsv").iter().filter(|row| row["mode"] != "off") {
        for (extra, column) in
            [("", "graphics_machine_cycles"), ("+32", "graphics_plus_32_machine_cycles")]
        {
            let (least, most) = row[column].split_once("..").unwrap();
            let middle = least.parse::<f64>().unwrap().midpoint(most.parse().unwrap());
            let time = |delay: usize| {
                let mut machine = load(&format!(
                    "10 {}REM\n20 GRAPHICS {}{extra}",
                    "X=1:".repeat(delay),
                    row["mode"]
                ));
                machine.run_until(HOUR);
                machine.counters().mode_setting.as_secs_f64() * 1_789_772.5
            };
            let mean = (0..10).map(time).sum::<f64>() / 10.0;
            println!("{}{extra} {:.0}", row["mode"], mean - middle);
            if (mean - middle).abs() > 29_868.0 / 4.0 {
                faults.push(format!(
                    "{}{extra}: {mean:.0} machine cycles, not {middle}",
                    row["mode"]
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn expressions_give_the_measured_digits_errors_and_costs() {
    let mut faults = Vec::new();
    for row in table("numbers/expressions.tsv") {
        let (angle, expression) = (&row["angle"], &row["expression"]);
        let printed = run(&format!("10 {angle}:PRINT {expression};"));
        assert_eq!(
            (printed.machine.output(), printed.error().0.to_string()),
            (row["printed"].clone(), row["error"].clone()),
            "{expression}"
        );
        if row["bcd"].is_empty() {
            continue;
        }
        let stored = output(&format!(
            "10 {angle}:X={expression}:V=PEEK(134)+256*PEEK(135):FOR I=2 TO 7:? PEEK(V+I):NEXT I"
        ));
        let hexadecimal: String =
            stored.lines().map(|byte| format!("{:02X}", byte.parse::<u8>().unwrap())).collect();
        assert_eq!(hexadecimal, row["bcd"], "{expression}");
        let ours = cycles(&format!("REM\n{angle}"), &format!("X={expression}")) - NEXT_LINE;
        compare(expression, ours, &row["cycles"], &mut faults);
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn sines_cosines_and_roots_give_the_measured_digits_and_costs() {
    let mut faults = Vec::new();
    let functions = [
        ("sincos_deg", "degrees", "SIN", "sin_cycles"),
        ("sincos_deg", "degrees", "COS", "cos_cycles"),
        ("sqr", "n", "SQR", "cycles"),
    ];
    for (file, argument, function, cost) in functions {
        let column = |ending: &str| format!("{}_{ending}", function.to_lowercase());
        for row in table(&format!("numbers/{file}.tsv")) {
            let setup = format!("DEG:I={}", row[argument]);
            let printed = output(&format!("10 {setup}:? {function}(I):? STR$({function}(I))"));
            assert_eq!(
                printed,
                format!("{}\n{}\n", row[&column("printed")], row[&column("str")]),
                "{function} {setup}"
            );
            let ours = cycles(&format!("REM\n{setup}"), &format!("X={function}(I)")) - NEXT_LINE;
            compare(&format!("{function}({})", row[argument]), ours, &row[cost], &mut faults);
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

const FORMS: [(&str, &str); 5] = [
    ("ABBREV", "abbreviations"),
    ("DATAREAD", "data_read"),
    ("FILLXIO", "fill_xio"),
    ("STRINGS", "strings_basic"),
    ("USRCALLS", "usr_calls"),
];

#[test]
fn a_save_file_lists_as_basic_listed_it_and_runs_like_its_source() {
    for (form, program) in FORMS {
        let read = |ending| {
            let bytes = reference(&format!("forms/{form}.{ending}")).unwrap();
            read_listing(form, &bytes, None).unwrap()
        };
        assert_eq!(read("BAS"), read("LST"));
        let saved = Run::new(octant_atari::load(&read("BAS"), &Setup::default()).unwrap(), "");
        let typed = run(&reference_text(&format!("programs/{program}.lst")).unwrap());
        assert_eq!(
            saved.machine.output(),
            reference_text(&format!("programs/{program}.out")).unwrap()
        );
        assert_eq!(
            (saved.error(), saved.machine.picture()),
            (typed.error(), typed.machine.picture())
        );
    }
}

#[test]
fn the_disk_image_holds_the_ten_files() {
    let image = reference("forms/FORMS.ATR").unwrap();
    assert!(octant_atari::is_disk_image(&image));
    let files = octant_atari::read_disk("FORMS.ATR", &image).unwrap();
    assert_eq!(files.len(), 10);
    for (name, content) in files {
        assert_eq!(Some(content), reference(&format!("forms/{name}")), "{name}");
    }
}
