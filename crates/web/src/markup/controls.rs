//! The player's controls. They are written only once it runs, so a page never has dead ones.

use maud::{Markup, html};
use octant_archive::{Language, Listing};
use octant_player::{Playback, Scoreboard, Slider, Speed};

use crate::update::Document;

/// An arrow key moves the timeline by one.
pub const TIMELINE_STEPS: f64 = 500.0;

/// What is written on each key, and its `KeyboardEvent.key`.
type Keys = [(&'static str, &'static str)];
const ARROWS: &Keys =
    &[("←", "ArrowLeft"), ("↑", "ArrowUp"), ("↓", "ArrowDown"), ("→", "ArrowRight")];
const COMMON: &Keys = &[("Esc", "Escape"), ("Space", " "), ("Enter", "Enter")];
const ATARI: &Keys = &[
    ("Fire", "Control"),
    ("Option", "F2"),
    ("Select", "F3"),
    ("Start", "F4"),
    ("Break", "F7"),
    ("Back", "Backspace"),
];
const PC: &Keys = &[
    ("Ctrl", "Control"),
    ("Alt", "Alt"),
    ("Tab", "Tab"),
    ("PgUp", "PageUp"),
    ("PgDn", "PageDown"),
    ("Back", "Backspace"),
];
const CHARACTERS: [&str; 5] =
    ["1234567890", "qwertyuiop", "asdfghjkl+", "zxcvbnm,.-", "*/=?:\"\\<>!"];

fn screen(number: usize, title: &str) -> Markup {
    html! {
        div.screen {
            canvas id={ "screen-" (number) } tabindex="0" role="application" aria-label={ "The screen of " (title) } {}
            div.marker id={ "marker-" (number) } hidden {}
        }
    }
}

fn status() -> Markup {
    html! { p #status role="status" {} pre.problem #problem {} }
}

fn transport() -> Markup {
    html! {
        div.row {
            button #play type="button" { "Pause" }
            input #timeline type="range" max=(TIMELINE_STEPS) aria-label="Timeline";
            span #clock {}
        }
        div.row {
            button #restart type="button" { "Restart" }
            button #back type="button" aria-label="Step back one statement" { "‹ Step" }
            button #step type="button" aria-label="Step on one statement" { "Step ›" }
            select #speed aria-label="Speed" {}
            button #sound type="button" { "Sound" }
            button #tube type="button" title="Show it as on the monitor of its day" { "CRT" }
            button #zoom type="button" { "Zoom" }
            button #inspect type="button" { "Who drew a pixel?" }
            button #drawn type="button" hidden { "Go to that moment" }
            button #link type="button" { "Link to this moment" }
        }
        label.field #shared hidden { "The link " span #link-note hidden { "(to the program without your edit) " } input #address readonly; }
        div #sliders {}
    }
}

fn keyboard(language: Language) -> Markup {
    let row = |keys: &Keys| html! { @for (label, key) in keys { button type="button" data-key=(key) { (label) } } };
    html! {
        div.keys { (row(ARROWS)) (row(COMMON)) }
        div.keys { (row(if language == Language::Pascal { PC } else { ATARI })) }
        @for characters in CHARACTERS {
            div.keys { @for key in characters.chars() { button type="button" data-key=(key) { (key.to_ascii_uppercase()) } } }
        }
        @if language == Language::Pascal {
            div.keys { @for number in 1..=10 { button type="button" data-key={ "F" (number) } { "F" (number) } } }
        }
        div.keys { button #capitals type="button" { "Capitals" } }
    }
}

pub fn entry(listing: &Listing, shows_variables: bool) -> Markup {
    let panels = [
        ("figures", "Times and counts", false),
        ("variables", "Variables", shows_variables),
        ("words", "Text on the screen", false),
    ];
    html! {
        (screen(0, &listing.entry.title))
        p.statement #statement aria-hidden="true" {}
        (status())
        details #keys { summary { "Keys" } (keyboard(listing.language)) }
        (transport())
        @for (id, title, is_open) in panels {
            details.panel id=(id) open[is_open] { summary { (title) } pre id={ (id) "-text" } tabindex="0" {} }
        }
    }
}

pub fn editor() -> Markup {
    html! {
        div.row {
            button #edit type="button" { "Edit the source" }
            button #original type="button" hidden { "Run the original again" }
        }
        div #editing hidden {
            textarea #draft aria-label="Source" spellcheck="false" autocapitalize="off" autocomplete="off" wrap="off" {}
            div.row {
                button #run type="button" aria-keyshortcuts="Control+Enter" { "Run" }
                button #discard type="button" { "Discard my changes" }
                span.facts { "They are kept in this browser only." }
            }
            pre.problem #mistake role="alert" {}
        }
    }
}

pub fn lane_note(number: usize) -> String {
    format!("note-{number}")
}

pub fn race(board: &Scoreboard) -> Markup {
    html! {
        div.lanes data-lanes=(board.standings.len()) {
            @for (number, lane) in board.standings.iter().enumerate() {
                figure {
                    (screen(number, &lane.title))
                    figcaption { b { (lane.title) } span id=(lane_note(number)) {} }
                }
            }
        }
        (status())
        (transport())
    }
}

pub fn slider_number(id: &str) -> Option<usize> {
    id.strip_prefix("slider-")?.parse().ok()
}

pub fn sliders(sliders: &[Slider]) -> Markup {
    html! {
        @for (number, Slider { name, range: (least, most), value }) in sliders.iter().enumerate() {
            @let is_whole = [least, most, value].iter().all(|number| number.fract() == 0.0);
            label.row {
                span { (name) }
                input id={ "slider-" (number) } type="range" min=(least) max=(most) step=(if is_whole { "1" } else { "any" }) value=(value);
                span.value id={ "value-" (number) } aria-hidden="true" {}
            }
        }
    }
}

pub fn show_sliders(sliders: &[Slider], document: &mut Document) {
    for (number, slider) in sliders.iter().enumerate() {
        document.text(&format!("value-{number}"), slider.value.to_string());
    }
}

pub fn show_transport(playback: &Playback, document: &mut Document) {
    let action = match playback.is_playing() {
        _ if playback.is_over() => "Again",
        true => "Pause",
        false => "Play",
    };
    document.text("play", action);
    let (clock, speed) = (playback.clock(), playback.speed());
    document.set("timeline", "value", (playback.position_of(clock) * TIMELINE_STEPS).round());
    let estimate = if playback.lanes().iter().any(|lane| lane.machine().times_are_estimates()) {
        " (est.)"
    } else {
        ""
    };
    document.text("clock", format!("{clock}{estimate}"));
    // A screen reader would never fall silent if this followed a running clock.
    if !playback.is_moving() {
        document.set("timeline", "ariaValueText", clock.to_string());
    }
    let mut speeds: Vec<Speed> = playback.speeds().collect();
    // A tour may ask for one that is not on offer.
    speeds.extend((!speeds.contains(&speed)).then_some(speed));
    let options = html! { @for (number, offered) in speeds.iter().enumerate() { option value=(number) { (offered.name()) } } };
    document.set("speed", "innerHTML", options.into_string());
    document.set("speed", "selectedIndex", speeds.iter().position(|&offered| offered == speed));
}

/// `at` runs from 0 to 1 across and down the screen's room.
pub fn show_marker(screen: usize, at: Option<[f32; 2]>, document: &mut Document) {
    let id = format!("marker-{screen}");
    document.set(&id, "hidden", at.is_none());
    if let Some([x, y]) = at {
        document.set(&id, "style", format!("left: {}%; top: {}%", x * 100.0, y * 100.0));
    }
}
