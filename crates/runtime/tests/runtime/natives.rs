//! The registry, and jmodex.

use octant_machine::{NoProbe, PeriodTime, Setup};
use octant_pc::{Pause, Pc};
use octant_runtime::{BUILTIN_UNITS, Library, Native, Progress};

use crate::call;
use crate::pc_support::{CODE, boot, reference};

fn in_mode_x(model: &str) -> (Pc, Library) {
    let mut library = Library::default();
    let mut pc = Pc::new(&Setup { model: Some(model.into()), ..Setup::default() }).unwrap();
    pc.board.cpu = boot().board.cpu;
    pc.board.set_deadline(PeriodTime::from_secs(60));
    assert_eq!(call(&mut pc, &mut library, "jmodex", "set_modex", &[7]), Ok(0xFFFF));
    (pc, library)
}

#[test]
fn every_routine_without_a_body_is_native() {
    for unit in BUILTIN_UNITS.iter().filter(|unit| !["Strings", "Overlay"].contains(&unit.name)) {
        let (interface, implementation) = unit.source.split_once("\nimplementation").unwrap();
        let headings = |text: &'static str| {
            text.lines().filter_map(|line| {
                let rest = line.strip_prefix("procedure ").or(line.strip_prefix("function "))?;
                Some((rest.split(['(', ':', ';']).next()?, line.ends_with("external;")))
            })
        };
        for (name, _) in headings(interface).chain(headings(implementation)) {
            let has_body = headings(implementation).any(|heading| heading == (name, false));
            assert_eq!(Native::find(unit.name, name).is_none(), has_body, "{}.{name}", unit.name);
        }
    }
}

/// Two models have the same video card, so their difference counts instructions.
#[test]
fn jmodex_takes_the_measured_instructions_within_three_percent() {
    let table = reference("timing/instructions.tsv");
    let rows = table.lines().filter_map(|row| row.strip_prefix("jmodex\t")?.split_once('\t'));
    // Clearing is charged as the `rep stosw` that it is.
    for (statement, measured) in rows.filter(|(statement, _)| !statement.starts_with("clear")) {
        let (name, list) = statement.trim_start_matches("i:=").split_once('(').unwrap();
        let constants: Vec<Option<i32>> =
            list.trim_end_matches(')').split(',').map(|item| item.parse().ok()).collect();
        let arguments: Vec<i32> = constants.iter().map(|constant| constant.unwrap_or(7)).collect();
        // The caller pushes a variable in one instruction and a constant in two.
        let callers = arguments.len()
            + constants.iter().flatten().count()
            + usize::from(statement.starts_with("i:="));
        let [slow, fast] = ["386dx", "486sx"].map(|model| {
            let (mut pc, mut library) = in_mode_x(model);
            pc.board.port_out8(0x21, 0xFF);
            let began = pc.board.clock.now();
            call(&mut pc, &mut library, "jmodex", name, &arguments).unwrap();
            (
                (pc.board.clock.now() - began).nanos() as f64,
                pc.board.clock.instruction_nanos() as f64,
            )
        });
        let counted = (slow.0 - fast.0) / (slow.1 - fast.1) + callers as f64;
        let measured: f64 = measured.parse().unwrap();
        assert!((counted / measured - 1.0).abs() < 0.03, "{statement}: {counted} for {measured}");
    }
}

#[test]
fn a_line_from_negative_to_positive_x_floods_the_measured_number_of_pixels() {
    let (mut pc, mut library) = in_mode_x("386sx");
    call(&mut pc, &mut library, "jmodex", "draw_line", &[-8, 10, 20, 10, 1]).unwrap();
    assert_eq!(pc.picture().unwrap().lit_pixels(), 107_293);
}

#[test]
fn a_line_appears_a_pixel_at_a_time() {
    let (mut pc, mut library) = in_mode_x("386sx");
    crate::pc_support::load(&mut pc, &[]);
    [0, 0, 9, 19, 5].into_iter().for_each(|word| pc.board.push(word));
    let line = Native::find("jmodex", "draw_line").unwrap();
    assert_eq!(library.call(&mut pc, line, CODE, &mut NoProbe).unwrap(), Progress::UnderWay);
    for drawn in 1..=20 {
        pc.board.set_deadline(pc.board.clock.now() + PeriodTime::TICK);
        assert_eq!(library.run(&mut pc, &mut NoProbe), Err(Pause::Deadline));
        assert_eq!(
            (pc.picture().unwrap().lit_pixels(), pc.board.counters.pixels),
            (drawn, drawn as u64)
        );
    }
}
