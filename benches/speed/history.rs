//! Seeking, the memory of history, and the cost of watching.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use octant_archive::{Overrides, Store};
use octant_machine::{HISTORY_MEMORY, Machine, PeriodTime, Timeline, Trace};

use crate::{Bench, median, ms, reference, table, timed};

const TEN_MINUTES: PeriodTime = PeriodTime::from_secs(600);
const SCREENSAVERS: [&str; 6] = ["fun", "fun1-bak", "fun1", "fun2", "all-bak", "all"];
const SEEKS: u64 = 200;
const RUNS: usize = 7;

fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

fn machine(bench: &Bench, id: &str) -> Box<dyn Machine> {
    bench.built_in().resolve(id).unwrap().load(&Overrides::default()).unwrap().machine
}

pub fn rewinding(bench: &Bench) {
    let mut results = Vec::new();
    for entry in bench.built_in().entries() {
        let mut timeline = Timeline::new(machine(bench, &entry.id), HISTORY_MEMORY, clock);
        timeline.seek(TEN_MINUTES);
        let length = timeline.extent().nanos();
        // A stride that shares no factor with the count visits every place once, out of order.
        let moments =
            (0..SEEKS).map(|seek| PeriodTime::from_nanos(length / SEEKS * (seek * 77 % SEEKS)));
        let worst = moments.map(|moment| timed(|| timeline.seek(moment))).max().unwrap();
        results.push((worst, entry.id.clone(), timeline.history_size()));
    }
    let (worst, id, _) = results.iter().max().unwrap();
    table(&["Measure", "Figure"]);
    println!("| Slowest of {SEEKS} seeks in ten minutes of each entry | {} (`{id}`) |", ms(*worst));
    println!(
        "| Largest history of one entry | {} MB |",
        results.iter().map(|result| result.2).max().unwrap() >> 20
    );

    let ids = SCREENSAVERS.into_iter().chain(["program1", "points"]);
    let mut lanes: Vec<Timeline> =
        ids.map(|id| Timeline::new(machine(bench, id), HISTORY_MEMORY / 8, clock)).collect();
    let mut frames: Vec<Duration> = (1..=3600)
        .map(|frame| PeriodTime::from_secs_f64(f64::from(frame) / 60.0))
        .map(|moment| {
            timed(|| lanes.iter_mut().for_each(|lane| lane.play(moment, Duration::MAX, false)))
        })
        .collect();
    frames.sort();
    let (usual, slow) = (ms(frames[frames.len() / 2]), ms(frames[frames.len() * 99 / 100]));
    println!(
        "| Emulating eight lanes for one 60 Hz frame | {usual}; {slow} at the 99th percentile |"
    );
    let building = median(101, || lanes.iter().for_each(|lane| drop(lane.machine().frame())));
    println!("| Building their eight frames | {} |", ms(building));
    lanes.iter_mut().for_each(|lane| lane.seek(PeriodTime::from_secs(1800)));
    println!(
        "| Their history after half an hour | {} MB |",
        lanes.iter().map(Timeline::history_size).sum::<usize>() >> 20
    );
}

pub fn probing(bench: &Bench) {
    let files = [
        "atari/speed/speed_integer.lst",
        "atari/speed/speed_lines.lst",
        "atari/speed/speed_surface.lst",
        "pascal/speed/sieve.pas",
        "pascal/speed/plasma.pas",
        "pascal/speed/points.pas",
        "pascal/speed/rcircles.pas",
        "pascal/programs/m13virt.pas",
    ];
    let of_file = |file: &str| {
        let listing =
            octant_host::open_listing(&reference(file), None, &Store::in_memory()).unwrap();
        listing.load(&Overrides::default()).unwrap().machine
    };
    let entries = ["program1", "program6", "circle", "points", "fun", "all"]
        .map(|id| (id, machine(bench, id)));
    table(&["Program", "Plain", "Traced", "Slower by"]);
    for (name, start) in entries
        .into_iter()
        .chain(files.map(|file| (file.rsplit('/').next().unwrap(), of_file(file))))
    {
        let limit = if name.ends_with(".lst") { TEN_MINUTES } else { PeriodTime::from_secs(60) };
        // Copying the machine is no part of either time.
        let mut copies: Vec<_> = (0..2 * RUNS).map(|_| start.snapshot()).collect();
        let mut fresh = copies.iter_mut();
        let plain = median(RUNS, || drop(fresh.next().unwrap().run_until(limit)));
        let traced =
            median(RUNS, || drop(fresh.next().unwrap().run_traced(limit, &mut Trace::default())));
        println!(
            "| `{name}` | {} | {} | {:.1} |",
            ms(plain),
            ms(traced),
            traced.div_duration_f64(plain)
        );
    }
}
