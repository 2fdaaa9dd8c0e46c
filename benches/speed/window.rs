//! The real window, by the frame times that it logs.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::{Bench, archives, engines, ms, table};

const WATCHED: Duration = Duration::from_secs(8);
/// The first frame has the layout, and the one after it the shaded screen.
const FRAMES_TO_PICTURE: usize = 3;

pub fn frames(bench: &Bench) {
    if !cfg!(all(target_os = "linux", feature = "window")) || std::env::var_os("DISPLAY").is_none()
    {
        return println!(
            "Skipped: it needs Linux and a display (`xvfb-run -s '-screen 0 1280x800x24' cargo bench`)."
        );
    }
    archives::write_folder(bench, "folder", 10_000);
    bench.write("long.pas", &engines::pascal_program(2000));
    table(&[
        "View",
        "First picture",
        "Our work in a frame",
        "99th percentile",
        "Memory",
        "Processor afterwards",
    ]);
    let views = [
        ("The opening exhibit", "--view circle", false),
        ("Six lanes racing", "--view race:compute", false),
        ("A screensaver", "--view all", false),
        ("Scrolling 20,000 lines", "long.pas", true),
        ("Scrolling 10,000 programs", "folder", true),
    ];
    for (name, arguments, scrolls) in views {
        println!("| {name} | {} |", watch(bench, arguments, scrolls).join(" | "));
    }
}

fn watch(bench: &Bench, arguments: &str, scrolls: bool) -> [String; 5] {
    let started = Instant::now();
    let mut command = bench.command(arguments);
    let mut octant = command
        .env("RUST_LOG", "octant=debug")
        .env("NO_COLOR", "1")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (log, (sender, frames)) = (BufReader::new(octant.stderr.take().unwrap()), mpsc::channel());
    std::thread::spawn(move || {
        let micros = |line: String| line.split("frame: ").nth(1)?.split(' ').next()?.parse().ok();
        log.lines()
            .map_while(Result::ok)
            .filter_map(micros)
            .try_for_each(|n| sender.send(Duration::from_micros(n)))
    });
    frames.iter().take(FRAMES_TO_PICTURE).count();
    let first_picture = started.elapsed();
    let xdotool = |line: &str| drop(Command::new("xdotool").args(line.split(' ')).status());
    if scrolls {
        xdotool("mousemove 1100 500 click --repeat 200 --delay 40 5");
    } else {
        std::thread::sleep(WATCHED);
    }
    let mut times: Vec<Duration> = frames.try_iter().collect();
    times.sort();

    xdotool("search --class octant windowfocus key End sleep 5");
    let status =
        |file: &str| std::fs::read_to_string(format!("/proc/{}/{file}", octant.id())).unwrap();
    // User and system time, in hundredths of a second.
    let ticks = || {
        status("stat").split(' ').skip(13).take(2).map(|n| n.parse::<f64>().unwrap()).sum::<f64>()
    };
    let before = ticks();
    std::thread::sleep(Duration::from_secs(4));
    let paused = (ticks() - before) / 4.0;
    let peak = status("status").lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok()
    });
    octant.kill().and_then(|()| octant.wait()).unwrap();
    let percentile =
        |share: usize| times.get(times.len() * share / 100).copied().map_or_else(String::new, ms);
    [
        ms(first_picture),
        percentile(50),
        percentile(99),
        format!("{} MB", peak.unwrap_or(0) >> 10),
        format!("{paused:.1}%"),
    ]
}
