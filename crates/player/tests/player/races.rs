//! The rules of a race, and a race being played.

use octant_archive::{Archive, Cue, Overrides, Race};
use octant_machine::{DiagnosticKind, PeriodTime};
use octant_player::*;

use crate::support::*;

const QUICK: &str = "10 GRAPHICS 8:COLOR 1:PLOT 1,1\n";
/// An empty pass takes about 2 ms, so this takes some seven minutes.
const SLOW: &str = "10 GRAPHICS 8:COLOR 1:FOR I=1 TO 200000:NEXT I:PLOT 1,1\n";
const ENDLESS: &str = "10 GRAPHICS 8:COLOR 1\n20 PLOT 1,1:GOTO 20\n";

fn disk() -> Archive {
    let broken = ("broken.pas", "begin oops end.");
    archive(&[("quick.lst", QUICK), ("slow.lst", SLOW), ("endless.lst", ENDLESS), broken])
}

fn lineup(archive: &Archive, name: &str) -> Lineup {
    Lineup::of(archive, &archive.race(name).unwrap(), &Overrides::default()).unwrap()
}

fn board(archive: &Archive, name: &str) -> Scoreboard {
    Scoreboard::of(&lineup(archive, name), TIME_LIMIT, &HOST.worker())
}

fn figures(board: &Scoreboard) -> Vec<Figure> {
    let lanes = board.standings.iter();
    lanes.flat_map(|lane| COLUMNS.iter().map(|column| (column.figure)(lane))).collect()
}

fn settle_race(player: &mut RacePlayer) {
    settle(|| player.advance(FRAME) | player.needs_frame());
}

fn played(archive: &Archive, name: &str) -> RacePlayer {
    let mut player = RacePlayer::open(archive, archive.race(name).unwrap(), Cue::default(), HOST);
    settle_race(&mut player);
    player
}

fn radii(lineup: &Lineup) -> Vec<f64> {
    lineup.programs().filter_map(|program| program.listing.value_of(RADIUS)).collect()
}

#[test]
fn lanes_whose_defaults_differ_take_the_smallest_radius() {
    assert_eq!(radii(&lineup(&built_in(), "program5,pc-bresenham")), [50.0, 50.0]);
}

#[test]
fn radii_that_the_manifest_sets_stay_as_they_are() {
    let mut race = Race::between(["program5", "pc-bresenham"]);
    race.lanes[0].set.insert(RADIUS.into(), 30.0);
    let lineup = Lineup::of(&built_in(), &race, &Overrides::default()).unwrap();
    assert_eq!(radii(&lineup), [30.0, 150.0]);
}

#[test]
fn one_program_races_itself_on_two_models() {
    let mut race = Race::between(["pc-bresenham"; 2]);
    (race.lanes[0].model, race.lanes[1].model) = (Some("286".into()), Some("486sx".into()));
    let lineup = Lineup::of(&built_in(), &race, &Overrides::default()).unwrap();
    let board = Scoreboard::of(&lineup, TIME_LIMIT, &HOST.worker());
    assert_eq!([0, 1].map(|lane| board.standings[lane].place), [Some(2), Some(1)]);
    assert!(board.standings[0].title.ends_with("(286)"));
}

#[test]
fn two_versions_of_an_entry_are_told_apart() {
    let disk = disk();
    disk.resolve("quick.lst").unwrap().save_edit(SLOW, None).unwrap();
    let lineup = lineup(&disk, "quick.lst,quick.lst@edited");
    let titles: Vec<&str> = lineup.contestants.iter().map(|lane| &*lane.title).collect();
    assert_eq!(titles, ["quick.lst (original)", "quick.lst (edited)"]);
}

#[test]
fn a_lane_that_does_not_compile_leaves_the_others_to_race() {
    let mut player = played(&disk(), "broken.pas,quick.lst");
    let round = player.round_mut().unwrap();
    let [broken, quick] = &round.board.standings[..] else { panic!() };
    assert_eq!(
        (broken.stop_name(), broken.place, quick.place),
        ("does_not_compile", None, Some(1))
    );
    assert!(broken.error().unwrap().contains("oops"));
    assert!(round.lane(0).is_none() && round.lane(1).unwrap().is_over());
    assert_eq!(round.selected(), 1);
}

#[test]
fn a_lane_that_lacks_its_own_parameter_leaves_the_others_to_race() {
    let mut race = Race::between(["quick.lst"; 2]);
    race.lanes[0].set.insert("absent".into(), 1.0);
    let lineup = Lineup::of(&disk(), &race, &Overrides::default()).unwrap();
    assert_eq!((lineup.problems().count(), lineup.programs().count()), (1, 1));
}

#[test]
fn a_race_is_refused_if_no_lane_runs_or_a_name_is_wrong() {
    let refusal = |lanes: [&str; 2], overrides: &Overrides| {
        Lineup::of(&disk(), &Race::between(lanes), overrides).err().unwrap().kind
    };
    let usual = Overrides::default();
    assert_eq!(refusal(["broken.pas"; 2], &usual), DiagnosticKind::Compile);
    assert_eq!(refusal(["quick.lst", "absent"], &usual), DiagnosticKind::UnknownName);
    assert_eq!(refusal(["quick.lst", "slow.lst@edited"], &usual), DiagnosticKind::UnknownName);
    let unknown = Overrides { values: [("i".into(), 2.0)].into(), ..usual };
    assert_eq!(refusal(["quick.lst", "slow.lst"], &unknown), DiagnosticKind::UnknownName);
}

#[test]
fn a_played_race_ends_as_it_is_scored() {
    let races = [(built_in(), "compute"), (built_in(), "program5,pc-bresenham")];
    for (archive, name) in races.into_iter().chain([(disk(), "slow.lst,endless.lst,quick.lst")]) {
        let (player, scored) = (played(&archive, name), board(&archive, name));
        let round = player.round().unwrap().unwrap();
        assert_eq!(figures(&round.board), figures(&scored), "{name}");
        for (number, standing) in scored.standings.iter().enumerate() {
            let (lane, result) = (round.lane(number).unwrap(), standing.result().unwrap());
            assert!(lane.is_over());
            assert_eq!(lane.frame(), &result.frame, "{name}, lane {number}");
        }
    }
}

#[test]
fn a_slow_lane_finishes_and_an_endless_one_is_shown_as_long() {
    let board = board(&disk(), "slow.lst,endless.lst");
    let [slow, endless] = [0, 1].map(|lane| board.standings[lane].result().unwrap());
    assert!(slow.finish().unwrap() > PeriodTime::from_secs(300));
    assert!(endless.is_still_running() && endless.stopped_at >= TIME_LIMIT);
    assert_eq!(board.end_of(endless), slow.end());
}

#[test]
fn a_new_radius_after_the_finish_shows_its_result_at_once() {
    let mut player = played(&built_in(), "program4,program5");
    player.set_radius(20.0);
    while !player.advance(FRAME) {
        run_background();
    }
    let round = player.round().unwrap().unwrap();
    assert_eq!(radii(&round.lineup), [20.0, 20.0]);
    assert_eq!(round.playback.clock(), round.playback.length());
}

#[test]
fn mode_setting_leaves_out_the_return_to_text_in_a_race_and_in_a_comparison() {
    let returning = "10 GRAPHICS 8:COLOR 1:PLOT 1,1:GRAPHICS 0\n";
    let late =
        "10 GRAPHICS 8:FOR I=1 TO 500:NEXT I:COLOR 1:PLOT 1,1:FOR I=1 TO 500:NEXT I:GRAPHICS 0\n";
    let disk = archive(&[("a.lst", QUICK), ("b.lst", returning), ("c.lst", late)]);
    let board = board(&disk, "a.lst,b.lst,c.lst");
    let without_return = board.results().next().unwrap().counters.mode_setting;
    let pair = ["b.lst", "c.lst"].map(|id| disk.resolve(id).unwrap());
    let comparison = Comparison::of(&pair, &Overrides::default(), &HOST.worker()).unwrap();
    for result in board.results().chain(comparison.sides.iter().map(|side| &side.result)) {
        // The length of a line shifts the call against the frame by a few cycles.
        let difference = result.mode_setting.nanos().abs_diff(without_return.nanos());
        assert!(difference < 2_000_000, "{} against {without_return}", result.mode_setting);
    }
}

#[test]
fn the_sweep_grows_with_the_radius() {
    let sweep = lineup(&built_in(), "program5,pc-bresenham").sweep(&HOST.worker());
    assert!(sweep.iter().all(|lane| lane.len() == 12 && lane.is_sorted_by(|a, b| a.1 < b.1)));
}
