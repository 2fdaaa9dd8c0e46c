//! The real window on a virtual display, driven with real clicks and keys.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use octant_machine::Rgb;

use crate::common::*;

crate::tests![
    it_opens_on_a_circle_and_browses,
    one_click_leads_to_a_diff,
    a_race_is_scrubbed_to_its_finish_and_back,
    keys_reach_the_program_and_are_replayed,
    a_click_on_a_pixel_goes_to_its_moment,
    a_tour_goes_on_and_can_be_left,
    an_edit_is_kept_as_a_version_and_the_disk_is_followed,
    a_kiosk_tours_until_it_is_touched,
    settings_of_format_1_are_used_and_kept,
    a_screenshot_is_saved,
    a_missing_driver_or_display_is_explained,
];

const SIZE: [usize; 2] = [1280, 800];
/// A software renderer on a busy machine takes its time.
const PATIENCE: Duration = Duration::from_secs(60);

/// Left, top, right and bottom.
type Region = [usize; 4];
const SCREEN: Region = [240, 85, 820, 470];
const LANES: Region = [0, 120, 1280, 530];
const EXHIBIT_TIMELINE_Y: usize = 518;
const RACE_TIMELINE_Y: usize = 560;

pub fn has_tools() -> bool {
    ["Xvfb", "xdotool"].iter().all(|tool| Command::new(tool).arg("-help").output().is_ok())
}

fn is_red([red, green, blue]: Rgb) -> bool {
    red > 180 && green < 60 && blue < 60
}

fn is_bright_grey([red, green, blue]: Rgb) -> bool {
    red > 110 && red.abs_diff(green) < 4 && red.abs_diff(blue) < 6
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    octant: Option<Process>,
    _server: Process,
    display: String,
    sandbox: Sandbox,
}

impl Desktop {
    fn new() -> Self {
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

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.sandbox.command(arguments);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    fn open(mut self, arguments: &str, title: &str) -> Self {
        self.octant = Some(Process(self.command(arguments).stderr(Stdio::null()).spawn().unwrap()));
        self.expect_title(title);
        // The tab bar's amber shows that the first frame is up.
        self.expect("the bar", |desktop| {
            desktop.count([0, 0, 600, 40], |[r, _, b]| r > 220 && b < 110) > 10
        });
        self.xdotool("search --class octant windowfocus --sync");
        self
    }

    fn xdotool(&self, line: &str) -> String {
        finish(Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display)).out
    }

    /// The window must see the pointer arrive before it is pressed.
    fn click(&self, x: usize, y: usize) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.4 click 1 sleep 0.4"));
    }

    fn press(&self, keys: &str) {
        self.xdotool(&format!("key --delay 400 {keys}"));
    }

    /// Xvfb keeps its screen in a file, four bytes to a pixel at the end of it.
    fn count(&self, [left, top, right, bottom]: Region, is_wanted: impl Fn(Rgb) -> bool) -> usize {
        let file = fs::read(self.sandbox.path("Xvfb_screen0")).unwrap();
        let rows =
            file[file.len() - SIZE[0] * SIZE[1] * 4..].chunks(SIZE[0] * 4).take(bottom).skip(top);
        let pixels = rows.flat_map(|row| row[left * 4..right * 4].chunks(4));
        pixels.filter(|pixel| is_wanted([pixel[2], pixel[1], pixel[0]])).count()
    }

    #[track_caller]
    fn expect(&self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    #[track_caller]
    fn expect_title(&self, title: &str) {
        self.expect(title, |desktop| {
            desktop.xdotool("search --class octant getwindowname").starts_with(title)
        });
    }
}

fn it_opens_on_a_circle_and_browses() {
    let desktop = Desktop::new().open("", "CIRCLE.PAS");
    // An ellipse fills pi/4 of its bounds, and leaves their corners dark.
    desktop.expect("the red disc", |desktop| {
        (105_000..120_000).contains(&desktop.count(SCREEN, is_red))
    });
    assert_eq!(desktop.count([280, 138, 330, 170], is_red), 0);
    desktop.click(60, 302);
    desktop.expect_title("TIME.PAS");
    desktop.expect("the grey disc", |desktop| desktop.count(SCREEN, is_bright_grey) > 90_000);
    desktop.press("Next Next");
    desktop.expect_title("Point benchmark");
    desktop.press("1 slash");
    desktop.xdotool("type --delay 100 sunflower");
    desktop.expect("one card", |desktop| {
        desktop.count([300, 220, 1280, 800], |[r, g, b]| r.max(g).max(b) > 200) == 0
    });
    desktop.click(200, 280);
    desktop.expect_title("ALL.PAS");
}

fn one_click_leads_to_a_diff() {
    let desktop = Desktop::new().open("", "CIRCLE.PAS");
    desktop.click(296, 630);
    desktop.expect_title("TIME.PAS against CIRCLE.PAS");
    desktop.expect("added lines", |desktop| {
        desktop.count([480, 120, 950, 800], |pixel| pixel == [18, 36, 28]) > 10_000
    });
    desktop.expect("the wipe", |desktop| {
        desktop.count([970, 60, 1110, 300], is_bright_grey) > 10_000
            && desktop.count([1130, 60, 1280, 300], is_red) > 10_000
    });
}

fn a_race_is_scrubbed_to_its_finish_and_back() {
    let desktop = Desktop::new().open("", "CIRCLE.PAS");
    desktop.click(376, 20);
    desktop.expect_title("Race: The magazine's six");
    let screens = |desktop: &Desktop| {
        let region = |lane: usize| {
            [30 + lane % 3 * 421, 125 + lane / 3 * 226, 250 + lane % 3 * 421, 300 + lane / 3 * 226]
        };
        (0..6)
            .map(|lane| desktop.count(region(lane), |[r, g, b]| r.max(g).max(b) > 80))
            .collect::<Vec<_>>()
    };
    desktop.expect("the lanes", |desktop| {
        desktop.count(LANES, |pixel| pixel == [230, 159, 0]) > 0 || screens(desktop)[5] > 0
    });
    desktop.click(1259, RACE_TIMELINE_Y);
    desktop.expect("six circles", |desktop| screens(desktop).iter().all(|&lit| lit > 500));
    desktop.click(300, RACE_TIMELINE_Y);
    desktop.expect("only the machine code's circle", |desktop| {
        let lit = screens(desktop);
        lit[5] > 500 && lit[..5].iter().all(|&lit| lit < 150)
    });
}

fn keys_reach_the_program_and_are_replayed() {
    let desktop = Desktop::new().open("--view circle", "CIRCLE.PAS");
    let is_drawn = |desktop: &Desktop| desktop.count(SCREEN, is_red) > 105_000;
    let is_text = |desktop: &Desktop| {
        desktop.count(SCREEN, is_red) == 0
            && desktop.count([270, 85, 450, 135], |[r, ..]| r > 100) > 40
    };
    desktop.expect("the disc", is_drawn);
    desktop.click(530, 280);
    desktop.press("4");
    desktop.expect("the times in text mode", is_text);
    desktop.expect_title("CIRCLE.PAS");
    desktop.press("F12");
    desktop.click(240, EXHIBIT_TIMELINE_Y);
    desktop.expect("the start", |desktop| !is_text(desktop) && !is_drawn(desktop));
    desktop.press("End");
    desktop.expect("the key to be replayed", is_text);
}

fn a_click_on_a_pixel_goes_to_its_moment() {
    let desktop = Desktop::new().open("", "CIRCLE.PAS");
    desktop.expect("the disc", |desktop| desktop.count(SCREEN, is_red) > 105_000);
    desktop.xdotool("mousemove 530 250");
    desktop.expect("its statement to be marked", |desktop| {
        desktop.count([860, 80, 1280, 800], |pixel| pixel == [22, 58, 76]) > 500
    });
    desktop.press("i");
    desktop.click(530, 250);
    desktop.expect("the band so far", |desktop| {
        (15_000..45_000).contains(&desktop.count(SCREEN, is_red))
    });
}

fn a_tour_goes_on_and_can_be_left() {
    let desktop = Desktop::new().open("--view gallery", "Drawing circles");
    desktop.click(240, 151);
    desktop.expect_title("Program 1");
    desktop.click(112, 773);
    desktop.expect_title("Program 2");
    desktop.press("Next");
    desktop.expect_title("Program 4");
    desktop.press("Escape Next");
    desktop.expect_title("Program 5");
    desktop.press("Next");
    desktop.expect_title("Program 6");
}

fn an_edit_is_kept_as_a_version_and_the_disk_is_followed() {
    let listing = |hue: u8| format!("10 SETCOLOR 2,{hue},6\n");
    let desktop = Desktop::new();
    desktop.sandbox.write("old/a.lst", listing(12));
    let desktop = desktop.open("old", "a.lst");
    let tinted = |desktop: &Desktop, gun: usize| {
        desktop.count(SCREEN, |pixel| pixel[gun] > 110 && pixel[1 - gun] < pixel[gun] - 30)
    };
    desktop.expect("green", |desktop| tinted(desktop, 1) > 50_000);
    desktop.sandbox.write("old/a.lst", listing(3));
    desktop.expect("red", |desktop| tinted(desktop, 0) > 50_000);

    desktop.press("e ctrl+End");
    desktop.xdotool("type --delay 100 20PRINT6*7");
    desktop.expect("the edit to be saved", |desktop| {
        desktop.sandbox.octant("run a.lst@edited --archive old").out == "42\n"
    });
    assert_eq!(desktop.sandbox.read("old/a.lst"), listing(3));
}

fn a_kiosk_tours_until_it_is_touched() {
    let desktop = Desktop::new();
    let step = |view: &str| format!(r#"(title: "", text: "", view: "{view}", seconds: 2)"#);
    let (entries, steps) =
        (r#"(file: "a.lst"), (file: "b.lst")"#, [step("a.lst"), step("b.lst")].join(","));
    let manifest = format!(
        r#"(format: 1, title: "Hall", entries: [{entries}], tours: [(id: "t", title: "T", steps: [{steps}])])"#
    );
    desktop
        .sandbox
        .write("hall/archive.ron", manifest)
        .write("hall/a.lst", "10 REM\n")
        .write("hall/b.lst", "10 REM\n");
    let mut desktop = desktop.open("hall --kiosk --idle 6", "b.lst");
    desktop.expect_title("a.lst");
    desktop.press("ctrl+q 1");
    desktop.expect_title("Hall");
    desktop.expect_title("a.lst");
    desktop.press("ctrl+alt+q");
    assert!(desktop.octant.take().unwrap().0.wait().unwrap().success());
}

fn settings_of_format_1_are_used_and_kept() {
    let (desktop, file) = (Desktop::new(), ".data/octant/format-1/settings.ron");
    let stored =
        fs::read_to_string(in_checkout("tests/format-1/data/octant/format-1/settings.ron"))
            .unwrap();
    desktop.sandbox.write(file, &stored);
    let desktop = desktop.open("", "CIRCLE.PAS");
    assert!(desktop.xdotool("search --class octant getwindowgeometry").contains("1200x700"));
    desktop.expect("clean pixels", |desktop| {
        desktop.count([0, 0, 1200, 700], |pixel| pixel == [255, 0, 0]) > 10_000
    });
    desktop.press("c");
    let expected = stored.replace("clean: true", "clean: false");
    desktop.expect("that change alone to be saved", |desktop| {
        desktop.sandbox.read(file).trim() == expected.trim()
    });
}

fn a_screenshot_is_saved() {
    let desktop = Desktop::new();
    finish(&mut desktop.command("--view circle --screenshot a.png --size 1024x640")).exits(0);
    let file = BufReader::new(fs::File::open(desktop.sandbox.path("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; 1024 * 640 * 3];
    reader.next_frame(&mut bytes).unwrap();
    assert!(bytes.as_chunks().0.iter().filter(|&&pixel| is_red(pixel)).count() > 40_000);
    finish(&mut desktop.command("--view nothing --screenshot b.png"))
        .exits(2)
        .complains(&["no entry"]);
    desktop.sandbox.octant("export circle --style crt --out crt.png").exits(0);
}

fn a_missing_driver_or_display_is_explained() {
    let desktop = Desktop::new();
    let mut command = desktop.command("");
    command.env("VK_ICD_FILENAMES", "absent.json").env("VK_DRIVER_FILES", "absent.json");
    finish(&mut command).exits(2).complains(&["no graphics driver", "mesa-vulkan-drivers"]);
    let no_socket = desktop.sandbox.path("no-display:0");
    finish(desktop.command("").env("DISPLAY", no_socket))
        .exits(2)
        .complains(&["cannot open a window", "xvfb"]);
}
