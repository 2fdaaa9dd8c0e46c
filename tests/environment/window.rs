//! The window's own part: that keys reach the player and its state reaches the screen. How playing
//! behaves is tested in `crates/player`.

use std::fs;
use std::io::BufReader;

use octant_machine::Rgb;

use crate::common::*;
use crate::desktop::*;

crate::tests![
    it_opens_on_a_circle_browses_and_rests,
    a_diff_shows_both_pictures,
    a_race_goes_to_its_finish,
    keys_reach_the_program_and_are_replayed,
    a_click_on_a_pixel_goes_to_its_moment,
    a_tour_goes_on_and_can_be_left,
    only_a_change_to_its_own_files_restarts_a_program,
    undo_in_one_edit_does_not_reach_another,
    an_edit_that_cannot_be_saved_is_kept_until_it_can,
    a_label_shows_its_picture,
    a_new_program_is_written_and_kept,
    a_curator_s_change_is_saved_and_undone_while_the_program_runs_on,
    an_edit_is_raced_as_it_is_typed,
    a_kiosk_returns_to_the_curator_s_panel,
    a_kiosk_tours_until_it_is_touched,
    a_kiosk_fills_the_screen_with_the_picture,
    settings_of_format_1_are_used_and_kept,
    a_screenshot_is_saved,
    a_missing_driver_or_display_is_explained,
];

const SCREEN: Region = [240, 85, 820, 470];

fn is_red([red, green, blue]: Rgb) -> bool {
    red > 180 && green < 60 && blue < 60
}

fn is_disc_drawn(desktop: &Desktop) -> bool {
    (95_000..120_000).contains(&desktop.count(SCREEN, is_red))
}

fn is_bright_grey([red, green, blue]: Rgb) -> bool {
    red > 110 && red.abs_diff(green) < 4 && red.abs_diff(blue) < 6
}

fn it_opens_on_a_circle_browses_and_rests() {
    let desktop = Desktop::new().open("", "Welcome");
    desktop.press("2");
    desktop.expect_title("Program 1");
    let desktop = desktop.open("", "CIRCLE.PAS");
    // An ellipse fills pi/4 of its bounds, and leaves their corners dark.
    desktop.expect("the red disc", is_disc_drawn);
    assert_eq!(desktop.count([280, 138, 330, 170], is_red), 0);
    desktop.press("Prior");
    desktop.expect_title("TIME.PAS");
    desktop.expect("the grey disc", |desktop| desktop.count(SCREEN, is_bright_grey) > 90_000);
    desktop.press("Next Next");
    desktop.expect_title("Point benchmark");
    desktop.press("1");
    desktop.expect_title("Drawing circles");
    // A thumbnail plays while it is pointed at.
    desktop.xdotool("mousemove 700 20");
    desktop.press("slash");
    desktop.xdotool("type --delay 100 sunflower");
    desktop.expect("one large card", |desktop| {
        let bright = |region| desktop.count(region, |[r, g, b]| r.max(g).max(b) > 200);
        bright([850, 220, 1280, 800]) == 0 && bright([300, 300, 600, 600]) > 1000
    });
    desktop.expect_rest();
}

fn a_diff_shows_both_pictures() {
    let desktop = Desktop::new().open("--view circle", "CIRCLE.PAS");
    desktop.press("3");
    desktop.expect_title("TIME.PAS against CIRCLE.PAS");
    desktop.expect("added lines", |desktop| {
        desktop.count([480, 120, 950, 800], |pixel| pixel == [18, 36, 28]) > 10_000
    });
    desktop.expect("the wipe", |desktop| {
        desktop.count([970, 60, 1110, 300], is_bright_grey) > 10_000
            && desktop.count([1130, 60, 1280, 300], is_red) > 10_000
    });
}

fn a_race_goes_to_its_finish() {
    let desktop = Desktop::new().open("--view circle", "CIRCLE.PAS");
    desktop.press("4");
    desktop.expect_title("Race: The magazine's six");
    let screens = |desktop: &Desktop| {
        let region = |lane: usize| {
            [30 + lane % 3 * 421, 125 + lane / 3 * 226, 250 + lane % 3 * 421, 300 + lane / 3 * 226]
        };
        (0..6)
            .map(|lane| desktop.count(region(lane), |[r, g, b]| r.max(g).max(b) > 80))
            .collect::<Vec<_>>()
    };
    desktop.expect("the lanes", |desktop| screens(desktop)[5] > 0);
    desktop.press("End");
    desktop.expect("six circles", |desktop| screens(desktop).iter().all(|&lit| lit > 500));
    desktop.expect_rest();
}

fn keys_reach_the_program_and_are_replayed() {
    let desktop = Desktop::new().open("--view circle", "CIRCLE.PAS");
    let is_text = |desktop: &Desktop| {
        desktop.count(SCREEN, is_red) == 0
            && desktop.count([270, 85, 450, 135], |[r, ..]| r > 100) > 40
    };
    desktop.expect("the disc", is_disc_drawn);
    desktop.press("Return 4");
    desktop.expect("the times in text mode", is_text);
    desktop.expect_title("CIRCLE.PAS");
    desktop.press("F12");
    desktop.xdotool("key --repeat 50 --delay 30 Left");
    desktop.expect("an earlier moment", |desktop| !is_text(desktop));
    desktop.press("End");
    desktop.expect("the key to be replayed", is_text);
}

fn a_click_on_a_pixel_goes_to_its_moment() {
    let desktop = Desktop::new().open("--view circle", "CIRCLE.PAS");
    desktop.expect("the disc", is_disc_drawn);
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
    desktop.press("6");
    desktop.expect_title("Program 1");
    desktop.press("Next");
    desktop.expect_title("Program 2");
    desktop.press("Next");
    desktop.expect_title("Program 4");
    desktop.press("Escape");
    desktop.expect("the list of entries", |desktop| {
        desktop.count([0, 80, 200, 400], |pixel| pixel == [72, 54, 24]) > 1000
    });
}

/// Until a key is pressed, and after.
const GREEN_THEN_RED: &str = "10 SETCOLOR 2,12,6:OPEN #1,4,0,\"K:\":GET #1,K:SETCOLOR 2,3,6\n";

fn is_tinted(desktop: &Desktop, gun: usize) -> bool {
    desktop.count(SCREEN, |pixel| pixel[gun] > 110 && pixel[1 - gun] < pixel[gun] - 30) > 30_000
}

fn only_a_change_to_its_own_files_restarts_a_program() {
    let listing = GREEN_THEN_RED;
    let manifest =
        |title: &str| format!(r#"(format: 1, entries: [(file: "a.lst", label: "{title}")])"#);
    let desktop = Desktop::new();
    desktop.sandbox.write("old/a.lst", listing).write("old/archive.ron", manifest("One"));
    let desktop = desktop.open("old", "a.lst");
    desktop.expect("green", |desktop| is_tinted(desktop, 1));
    desktop.press("Return a F12");
    desktop.expect("red", |desktop| is_tinted(desktop, 0));

    desktop
        .sandbox
        .write("old/.git/index", "1")
        .write("old/notes.txt", "2")
        .write("old/b.lst", listing);
    desktop.sandbox.write("old/archive.ron", manifest("Two"));
    desktop.expect_rest();
    assert!(is_tinted(&desktop, 0));
    desktop.sandbox.write("old/a.lst", format!("{listing}20 REM\n"));
    desktop.expect("green again", |desktop| is_tinted(desktop, 1));
}

fn two_listings() -> Desktop {
    let desktop = Desktop::new();
    desktop.sandbox.write("old/a.lst", "10 PRINT \"A\"\n").write("old/b.lst", "10 PRINT \"B\"\n");
    desktop.open("old --view a.lst", "a.lst")
}

fn expect_edit(desktop: &Desktop, id: &str, prints: &str) {
    desktop.expect("the edit to be saved", |desktop| {
        desktop.sandbox.octant(&format!("run {id}@edited --archive old")).out == prints
    });
}

fn undo_in_one_edit_does_not_reach_another() {
    let desktop = two_listings();
    desktop.press("e ctrl+End");
    desktop.xdotool("type --delay 100 20PRINT6*7");
    expect_edit(&desktop, "a.lst", "A\n42\n");
    desktop.expect_rest();
    desktop.press("Escape");
    desktop.expect_rest();
    desktop.press("Next");
    desktop.expect_title("b.lst");
    desktop.press("e ctrl+z ctrl+z ctrl+End");
    desktop.xdotool("type --delay 100 20PRINT5");
    expect_edit(&desktop, "b.lst", "B\n5\n");
    assert_eq!(desktop.sandbox.read("old/a.lst"), "10 PRINT \"A\"\n");
}

fn an_edit_that_cannot_be_saved_is_kept_until_it_can() {
    let mut desktop = two_listings();
    // Nothing can be written below a plain file, even by root.
    desktop.sandbox.write(".data/octant/format-2", "");
    let complains =
        |desktop: &Desktop| desktop.count(WHOLE_WINDOW, |pixel| pixel == [255, 138, 122]) > 20;
    desktop.press("e ctrl+End");
    desktop.xdotool("type --delay 100 20PRINT6*7");
    desktop.expect("the editor to say so", complains);
    desktop.press("Escape");
    desktop.expect("the keyboard to leave the editor", |desktop| {
        desktop.press("Next");
        desktop.xdotool("search --class octant getwindowname").starts_with("b.lst")
    });
    desktop.expect("the window to say so", complains);
    desktop.press("ctrl+q");
    let mut octant = desktop.octant.take().unwrap();
    assert!(octant.0.try_wait().unwrap().is_none());

    fs::remove_file(desktop.sandbox.path(".data/octant/format-2")).unwrap();
    expect_edit(&desktop, "a.lst", "A\n42\n");
    assert!(octant.0.wait().unwrap().success());
}

fn a_label_shows_its_picture() {
    const VIOLET: Rgb = [200, 0, 255];
    let desktop = Desktop::new();
    let picture = octant_machine::Image { width: 60, height: 40, pixels: vec![VIOLET; 2400] };
    desktop
        .sandbox
        .write("old/a.lst", "10 REM\n")
        .write("old/scans/the box.png", picture.to_png().unwrap());
    let manifest =
        r#"(format: 1, entries: [(file: "a.lst", label: "![Box](scans/the%20box.png)")])"#;
    desktop.sandbox.write("old/archive.ron", manifest);
    let desktop = desktop.open("old", "a.lst");
    desktop.expect("the picture", |desktop| {
        desktop.count(WHOLE_WINDOW, |pixel| pixel == VIOLET) > 2000
    });
}

fn a_new_program_is_written_and_kept() {
    let desktop = two_listings();
    // All of the chord within one frame.
    desktop.xdotool("key --delay 0 ctrl+n");
    desktop.expect_rest();
    desktop.xdotool("type --delay 100 Ring");
    desktop.press("Return");
    desktop.expect_title("Ring");
    desktop.press("ctrl+a");
    desktop.xdotool("type --delay 100 10PRINT6*7");
    desktop.expect("the program to be kept", |desktop| {
        desktop.sandbox.octant("run mine/Ring").out == "42\n"
    });
}

fn a_curator_s_change_is_saved_and_undone_while_the_program_runs_on() {
    let manifest =
        "( // Ours\n  format: 1,\n  entries: [\n    (file: \"a.lst\"), // The best\n  ],\n)\n";
    let desktop = Desktop::new();
    desktop.sandbox.write("old/a.lst", GREEN_THEN_RED).write("old/archive.ron", manifest);
    let desktop = desktop.open("old", "a.lst");
    desktop.press("Return a F12 u");
    desktop.expect("red", |desktop| is_tinted(desktop, 0));
    desktop.click(1150, 187);
    desktop.press("ctrl+a");
    desktop.xdotool("type --delay 100 Best");
    desktop.press("Return");
    desktop.expect_title("Best");
    let titled = manifest.replace("\"a.lst\"", "\"a.lst\", title: \"Best\"");
    assert_eq!(desktop.sandbox.read("old/archive.ron"), titled);
    desktop.press("ctrl+z");
    desktop.expect_title("a.lst");
    desktop.expect_rest();
    assert_eq!(desktop.sandbox.read("old/archive.ron"), manifest);
    assert!(is_tinted(&desktop, 0));
}

fn an_edit_is_raced_as_it_is_typed() {
    let desktop = two_listings();
    let race_it = || {
        desktop.expect_rest();
        desktop.click(250, 615);
        desktop.expect_title("Race");
    };
    race_it();
    desktop.press("2");
    desktop.expect_title("a.lst");
    desktop.press("e ctrl+End");
    desktop.xdotool("type --delay 100 20SETCOLOR2,3,6");
    race_it();
    desktop.expect("the second lane to be red", |desktop| {
        desktop.count([640, 100, 1280, 600], |[r, g, _]| r > 110 && g < r - 30) > 30_000
    });
}

fn a_kiosk_returns_to_the_curator_s_panel() {
    let desktop = two_listings();
    desktop.press("Next u");
    desktop.expect_title("b.lst");
    desktop.click(1145, 96);
    let has_start_button = |desktop: &Desktop| {
        desktop.count([970, 300, 1100, 450], |pixel| pixel == [72, 54, 24]) > 1000
    };
    desktop.expect("the kiosk's tab", has_start_button);
    desktop.click(1030, 402);
    desktop.expect_title("a.lst");
    desktop.press("ctrl+alt+q");
    desktop.expect_title("b.lst");
    desktop.expect("the kiosk's tab again", has_start_button);
}

fn a_kiosk_fills_the_screen_with_the_picture() {
    let desktop = Desktop::new();
    desktop.sandbox.write(
        "hall/a.pas",
        "begin asm mov ax, 13h; int 10h end; FillChar(Mem[$A000:0], 64000, 40); ReadLn end.",
    );
    desktop.sandbox.write("hall/archive.ron", r#"(format: 1, entries: [(file: "a.pas")])"#);
    let desktop = desktop.open("hall --kiosk --size 800x600", "a.pas");
    desktop.expect("half the screen to be red", |desktop| {
        desktop.count(WHOLE_WINDOW, is_red) > 1280 * 800 / 2
    });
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
