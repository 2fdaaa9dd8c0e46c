//! A virtual display with the real window on it, driven with real clicks and keys.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use octant_machine::Rgb;

use crate::common::*;

const SIZE: [usize; 2] = [1280, 800];
/// A software renderer on a busy machine takes its time.
const PATIENCE: Duration = Duration::from_secs(60);

/// Left, top, right and bottom.
pub type Region = [usize; 4];
pub const WHOLE_WINDOW: Region = [0, 0, SIZE[0], SIZE[1]];

pub fn has_tools() -> bool {
    ["Xvfb", "xdotool"].iter().all(|tool| Command::new(tool).arg("-help").output().is_ok())
}

pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    pub octant: Option<Process>,
    _server: Process,
    display: String,
    pub sandbox: Sandbox,
}

impl Desktop {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "1280x800x24",
            "-fbdir",
        ]);
        let mut server = server
            .arg(sandbox.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self {
            octant: None,
            _server: Process(server),
            display: format!(":{}", number.trim()),
            sandbox,
        }
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.sandbox.command(arguments);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    pub fn open(mut self, arguments: &str, title: &str) -> Self {
        self.octant = None;
        let log = fs::File::create(self.sandbox.path("log")).unwrap();
        let mut command = self.command(arguments);
        self.octant =
            Some(Process(command.env("RUST_LOG", "octant=debug").stderr(log).spawn().unwrap()));
        self.expect_title(title);
        self.expect("the first frame's amber", |desktop| {
            desktop.count(WHOLE_WINDOW, |pixel| pixel == [240, 176, 72]) > 10
        });
        self.xdotool("search --class octant windowfocus --sync");
        self
    }

    pub fn xdotool(&self, line: &str) -> String {
        finish(Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display)).out
    }

    /// The window must see the pointer arrive before it is pressed.
    pub fn click(&self, x: usize, y: usize) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.4 click 1 sleep 0.4"));
    }

    pub fn press(&self, keys: &str) {
        self.xdotool(&format!("key --delay 400 {keys}"));
    }

    /// Xvfb keeps its screen in a file, four bytes to a pixel at the end of it.
    pub fn count(
        &self,
        [left, top, right, bottom]: Region,
        is_wanted: impl Fn(Rgb) -> bool,
    ) -> usize {
        let file = fs::read(self.sandbox.path("Xvfb_screen0")).unwrap();
        let rows =
            file[file.len() - SIZE[0] * SIZE[1] * 4..].chunks(SIZE[0] * 4).take(bottom).skip(top);
        let pixels = rows.flat_map(|row| row[left * 4..right * 4].chunks(4));
        pixels.filter(|pixel| is_wanted([pixel[2], pixel[1], pixel[0]])).count()
    }

    #[track_caller]
    pub fn expect(&self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Waits until the window has stopped drawing frames.
    #[track_caller]
    pub fn expect_rest(&self) {
        self.expect("the window to rest", |desktop| {
            let frames = || desktop.sandbox.read("log").matches("frame: ").count();
            let before = frames();
            std::thread::sleep(Duration::from_secs(2));
            before > 0 && frames() == before
        });
    }

    #[track_caller]
    pub fn expect_title(&self, title: &str) {
        self.expect(title, |desktop| {
            desktop.xdotool("search --class octant getwindowname").starts_with(title)
        });
    }
}
