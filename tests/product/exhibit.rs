//! The built-in exhibit does what its labels say.

use serde_json::json;

use crate::common::*;

#[test]
fn it_has_no_problems() {
    assert!(Sandbox::new().octant("check").exits(0).out.ends_with("0 errors, 0 warnings\n"));
}

#[test]
fn only_the_lost_files_are_conjecture() {
    let list = Sandbox::new().octant("list --json").json();
    let guesses = list.as_array().unwrap().iter().filter(|entry| entry["conjecture"] == true);
    let ids: Vec<_> = guesses.map(|entry| entry["id"].as_str().unwrap()).collect();
    assert_eq!(ids, ["program7", "fun", "fun1-bak", "fun1", "fun2", "all-bak", "all"]);
}

#[test]
fn the_pascal_reconstructions_draw_the_originals_pixels() {
    let sandbox = Sandbox::new();
    for id in ["time", "circle", "points", "points-direct"] {
        let (report, drawn) = sandbox.run(id);
        assert_draws(&drawn, &format!("pascal/circles/{}.png", id.replace('-', "_")));
        assert_eq!(report["stop"], "waiting_for_key");
    }
    assert_draws(&sandbox.run("points-planar").1, "pascal/circles/points.png");
    let palette = std::fs::read(reference("pascal/circles/circle.pal")).unwrap();
    assert_eq!(sandbox.run("circle").0["palette"], json!(palette));
}

#[test]
fn the_atari_reconstructions_draw_the_originals_pixels_within_a_twentieth_of_their_time() {
    let sandbox = Sandbox::new();
    for (program, measured) in (1..).zip(MEASURED_SECONDS) {
        let (report, drawn) = sandbox.run(&format!("program{program}"));
        assert_draws(&drawn, &format!("atari/circles/circle{program}.png"));
        assert!((number(&report["period_seconds"]) / measured - 1.0).abs() < 0.05, "{report:#}");
    }
    for id in ["program6", "program7"] {
        assert_draws(&sandbox.run(id).1, "atari/circles/circle5.png");
    }
}

#[test]
fn the_reconstructions_keep_the_faults_at_the_edge_radii() {
    let sandbox = Sandbox::new();
    let cases = [
        ("circle", 0, None),
        ("circle", 1, None),
        ("circle", 182, Some(207)),
        ("time", 0, Some(207)),
        ("time", 1, Some(200)),
    ];
    for (id, radius, error) in cases {
        assert_eq!(sandbox.run(&format!("{id} --set radius={radius}")).0["error"], json!(error));
    }
}

#[test]
fn a_radius_changes_the_picture_and_the_time() {
    let sandbox = Sandbox::new();
    for id in ["circle", "program4", "program6"] {
        let [small, large] =
            [20, 40].map(|radius| sandbox.run(&format!("{id} --set radius={radius}")));
        assert!(large.1.lit_pixels() > small.1.lit_pixels() * 3 / 2);
        assert!(number(&large.0["last_pixel_seconds"]) > number(&small.0["last_pixel_seconds"]));
    }
}

#[test]
fn every_entry_draws_at_both_ends_of_its_range() {
    let sandbox = Sandbox::new();
    for entry in sandbox.octant("list --json").json().as_array().unwrap() {
        for radius in entry["parameters"][0]["range"].as_array().into_iter().flatten() {
            let (report, drawn) =
                sandbox.run(&format!("{} --set radius={radius}", entry["id"].as_str().unwrap()));
            assert!(report["error"].is_null() && drawn.lit_pixels() > 0, "{report:#}");
        }
    }
}

#[test]
fn the_screensavers_run_until_a_key_is_pressed() {
    let sandbox = Sandbox::new();
    for id in ["fun", "fun1-bak", "fun1", "fun2", "all-bak", "all"] {
        let (report, drawn) = sandbox.run(&format!("{id} --seconds 5"));
        assert!(report["stop"] == "deadline" && drawn.lit_pixels() > 3000, "{id}");
        assert_eq!(sandbox.run(&format!("{id} --keys x")).0["stop"], "ended", "{id}");
    }
}

#[test]
fn the_tour_s_stopwatch_really_fails() {
    let archive = octant_archive::Archive::built_in(&octant_archive::Store::in_memory());
    let steps = &archive.tour("bugs").unwrap().steps;
    let step = steps.iter().find(|step| step.cue.time_of_day.is_some()).unwrap();
    let listing = archive.resolve(&step.view.to_string()).unwrap();
    let mut machine = listing.load(&octant_archive::Overrides::of_cue(&step.cue)).unwrap().machine;
    octant_machine::run_unattended(
        &mut *machine,
        &step.cue.keys,
        octant_machine::PeriodTime::from_secs(9),
    );
    let elapsed: u32 = machine.text_screen()[1].parse().unwrap();
    assert!(elapsed > 65_000, "{elapsed}");
}
