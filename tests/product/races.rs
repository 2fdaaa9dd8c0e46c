//! The scoreboard, against figures worked out here from each method's mathematics.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::common::*;

type Point = (i32, i32);

fn four_ways((x, y): Point) -> [Point; 4] {
    [(x, y), (-x, y), (x, -y), (-x, -y)]
}

fn eight_ways((x, y): Point) -> Vec<Point> {
    [four_ways((x, y)), four_ways((y, x))].concat()
}

fn edge(radius: i32, row: i32) -> i32 {
    f64::from(radius * radius - row * row).sqrt().round() as i32
}

/// Pixels, pixels drawn twice, largest error and gaps of a thin outline plotted as `points`.
fn figures(points: &[Point], radius: i32) -> Value {
    let mut times: HashMap<Point, u32> = HashMap::new();
    points.iter().for_each(|&point| *times.entry(point).or_default() += 1);
    let error = |&(x, y): &Point| (f64::from(x).hypot(y.into()) - f64::from(radius)).abs();
    let mut ring: Vec<Point> = times.keys().copied().collect();
    ring.sort_by(|a, b| {
        f64::from(a.1).atan2(a.0.into()).total_cmp(&f64::from(b.1).atan2(b.0.into()))
    });
    let neighbours = ring.iter().zip(ring.iter().cycle().skip(1));
    let gaps = neighbours.filter(|(a, b)| (a.0 - b.0).abs().max((a.1 - b.1).abs()) > 1).count();
    let twice = times.values().filter(|&&count| count > 1).count();
    json!([points.len(), twice, format!("{:.6}", ring.iter().map(error).fold(0.0, f64::max)), gaps])
}

fn measured(lane: &Value) -> Value {
    json!([
        lane["pixels"],
        lane["drawn_twice"],
        format!("{:.6}", number(&lane["max_radial_error"])),
        lane["gaps"]
    ])
}

fn counted(lane: &Value) -> Value {
    json!([lane["iterations"], lane["square_roots"], lane["divides"], lane["trig_calls"]])
}

#[test]
fn the_pc_s_figures_follow_from_the_methods() {
    for radius in [37, 150] {
        let lanes = &Sandbox::new().octant(&format!("race pc --json --set radius={radius}")).json()
            ["lanes"];

        let on_circle = |degrees: i32| {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            ((f64::from(radius) * cosine).round() as i32, (f64::from(radius) * sine).round() as i32)
        };
        assert_eq!(counted(&lanes[0]), json!([360, 0, 0, 720]));
        if radius == 150 {
            assert_eq!(
                measured(&lanes[0]),
                figures(&(0..360).map(on_circle).collect::<Vec<_>>(), radius)
            );
        }

        let quadrant: Vec<Point> =
            (0..=radius).flat_map(|y| four_ways((edge(radius, y), y))).collect();
        assert_eq!(counted(&lanes[3]), json!([radius + 1, radius + 1, 0, 0]));
        assert_eq!(measured(&lanes[3]), figures(&quadrant, radius));

        let rows = (f64::from(radius) / 2f64.sqrt()).round() as i32 + 1;
        let step = |exact: &mut f64, y: i32| {
            *exact -= f64::from(y) / *exact;
            Some(eight_ways((exact.round() as i32, y)))
        };
        let stepped: Vec<Point> = (0..rows).scan(radius.into(), step).flatten().collect();
        assert_eq!(counted(&lanes[6]), json!([rows, 2, rows + 1, 0]));
        assert_eq!(measured(&lanes[6]), figures(&stepped, radius));
    }
}

#[test]
fn the_atari_s_figures_follow_from_the_methods() {
    let lanes = &Sandbox::new().octant("race atari --json --set radius=60").json()["lanes"];
    assert_eq!(counted(&lanes[0]), json!([361, 0, 0, 722]));
    assert_eq!(counted(&lanes[1]), json!([46, 0, 0, 92]));
    assert_eq!(counted(&lanes[2]), json!([121, 121, 0, 0]));
    let quadrant: Vec<Point> = (0..=60).flat_map(|y| four_ways((edge(60, y), y))).collect();
    assert_eq!(measured(&lanes[3]), figures(&quadrant, 60));
}

#[test]
fn the_magazine_s_six_finish_in_the_published_order() {
    let lanes = &Sandbox::new().octant("race compute --json").json()["lanes"];
    assert_eq!(column(lanes, "place"), json!([6, 4, 5, 3, 2, 1]));
    assert_eq!(lanes[5]["published_seconds"], 0.1833);
    // `atari/timing/modes.tsv`: GRAPHICS 8 takes about 148,600 cycles, give or take a frame.
    assert!((number(&lanes[0]["mode_setting_seconds"]) * 1_789_772.5 - 148_600.0).abs() < 29_868.0);
}

#[test]
fn a_runtime_error_ends_its_lane_only_and_machines_mix() {
    let sandbox = Sandbox::new();
    sandbox.write("off.lst", "10 GRAPHICS 8:COLOR 1:PLOT 1,1:PLOT 400,1\n");
    let lanes = &sandbox.octant("race off.lst program5 pc-bresenham --json").json()["lanes"];
    assert_eq!(column(lanes, "place"), json!([null, 2, 1]));
    assert_eq!(column(lanes, "stop"), json!(["error", "ended", "waiting_for_key"]));
    assert_eq!(column(lanes, "estimated"), json!([false, false, true]));
}

#[test]
fn the_command_an_export_and_the_site_give_one_scoreboard() {
    let sandbox = Sandbox::new();
    let ring = |radius: u32, delay: u32| {
        format!(
            "10 R={radius}:GRAPHICS 8:COLOR 1:FOR I=1 TO {delay}:NEXT I\n\
             20 FOR A=0 TO 6.3 STEP 0.02:PLOT 160+R*COS(A),80+R*SIN(A):NEXT A\n"
        )
    };
    let entry = |file: &str| {
        format!(r#"(file: "{file}", parameters: [(name: "radius", range: (5, 70), after: "R=")])"#)
    };
    let (small, slow) = (entry("small.lst"), entry("slow.lst"));
    let manifest = format!(
        r#"(format: 1, entries: [{small}, {slow}, (file: "broken.pas")], races: [(id: "r", title: "R",
            lanes: [(entry: "slow.lst"), (entry: "broken.pas"), (entry: "small.lst")])])"#
    );
    sandbox.write("show/archive.ron", manifest).write("show/broken.pas", "begin oops end.");
    sandbox.write("show/small.lst", ring(20, 1)).write("show/slow.lst", ring(60, 200_000));

    let raced = sandbox.octant("race r --archive show --json").complains(&["broken.pas:1"]).json();
    assert_eq!(column(&raced["lanes"], "place"), json!([2, null, 1]));
    assert_eq!(column(&raced["lanes"], "radius"), json!([20, null, 20]));
    assert_eq!(raced["lanes"][1]["stop"], "does_not_compile");
    assert!(number(&raced["lanes"][0]["period_seconds"]) > 300.0);

    sandbox.octant("export r --archive show --out r.json").exits(0);
    assert_eq!(serde_json::from_str::<Value>(&sandbox.read("r.json")).unwrap(), raced);
    sandbox.octant("export --archive show --out site").exits(0);
    let page = sandbox.read("site/race-r.html");
    let cells = page.split("<table").nth(1).unwrap().split(['<', '>']).skip(1).step_by(2);
    let on_page: Vec<&str> = cells.flat_map(str::split_whitespace).collect();
    let table = sandbox.octant("race r --archive show").out;
    assert!(
        on_page.starts_with(&table.split_whitespace().collect::<Vec<_>>()),
        "{table}{on_page:?}"
    );
}

#[test]
fn a_race_has_two_to_eight_lanes() {
    Sandbox::new().octant(&format!("race {}", "time ".repeat(9))).exits(2).complains(&["2 to 8"]);
    Sandbox::new().octant("race time").exits(2).complains(&["no race `time`"]);
}
