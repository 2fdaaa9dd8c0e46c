//! The columns of a scoreboard, defined once for the window, the terminal, JSON, CSV and HTML.

use octant_machine::{Counters, PeriodTime};

use crate::{Figure, RunResult, Standing};

pub struct Column {
    /// In JSON and CSV.
    pub key: &'static str,
    pub heading: &'static str,
    pub meaning: &'static str,
    pub figure: fn(&Standing) -> Figure,
}

impl Column {
    /// Whether it holds words, which are set to the left, and not numbers.
    pub fn is_text(&self) -> bool {
        self.key == "title"
    }
}

fn count(value: Option<usize>) -> Figure {
    value.map_or(Figure::None, |value| Figure::Count(value as u64))
}

fn counter(lane: &Standing, which: fn(&Counters) -> u64) -> Figure {
    lane.result().map_or(Figure::None, |result| Figure::Count(which(&result.counters)))
}

fn time(value: Option<PeriodTime>) -> Figure {
    value.map_or(Figure::None, Figure::Time)
}

pub const COLUMNS: [Column; 15] = [
    Column {
        key: "place",
        heading: "Place",
        meaning: "The order of the last pixels. A lane that fails or never stops has none.",
        figure: |lane| count(lane.place),
    },
    Column {
        key: "title",
        heading: "Method",
        meaning: "The lane's title.",
        figure: |lane| Figure::Text(lane.title.clone()),
    },
    Column {
        key: "period_seconds",
        heading: "Time",
        meaning: "Period time from the start of the program to its last pixel.",
        figure: |lane| time(lane.finish()),
    },
    Column {
        key: "mode_setting_seconds",
        heading: "Mode set",
        meaning: "The part of that time spent setting the screen mode and clearing the screen.",
        figure: |lane| time(lane.result().map(|result| result.mode_setting)),
    },
    Column {
        key: "drawing_seconds",
        heading: "The rest",
        meaning: "The time without setting the mode.",
        figure: |lane| time(lane.result().and_then(RunResult::drawing_time)),
    },
    Column {
        key: "published_seconds",
        heading: "Published",
        meaning: "The time printed with the original, shown while the program is unchanged.",
        figure: |lane| lane.published.map_or(Figure::None, Figure::Quoted),
    },
    Column {
        key: "radius",
        heading: "Radius",
        meaning: "Of the true circle, in pixels.",
        figure: |lane| count(lane.outline().map(|o| o.circle.radius.round() as usize)),
    },
    Column {
        key: "iterations",
        heading: "Iterations",
        meaning: "Passes through the program's loops.",
        figure: |lane| counter(lane, |counters| counters.iterations),
    },
    Column {
        key: "square_roots",
        heading: "Roots",
        meaning: "Square roots that the program asks for.",
        figure: |lane| counter(lane, |counters| counters.square_roots),
    },
    Column {
        key: "divides",
        heading: "Divides",
        meaning: "Divisions and remainders that the program asks for.",
        figure: |lane| counter(lane, |counters| counters.divides),
    },
    Column {
        key: "trig_calls",
        heading: "Trig",
        meaning: "Sines, cosines and arctangents.",
        figure: |lane| counter(lane, |counters| counters.trig_calls),
    },
    Column {
        key: "pixels",
        heading: "Pixels",
        meaning: "Pixels stored, each as often as it is stored.",
        figure: |lane| counter(lane, |counters| counters.pixels),
    },
    Column {
        key: "drawn_twice",
        heading: "Twice",
        meaning: "Pixels on the screen that were drawn more than once.",
        figure: |lane| count(lane.score.as_ref().ok().and_then(|score| score.drawn_twice)),
    },
    Column {
        key: "max_radial_error",
        heading: "Error",
        meaning: "The furthest that a pixel of the outline lies from the true circle, in pixels.",
        figure: |lane| lane.outline().map_or(Figure::None, |o| Figure::Distance(o.largest_error())),
    },
    Column {
        key: "gaps",
        heading: "Gaps",
        meaning: "Breaks in the outline. Pixels that touch at a corner are joined.",
        figure: |lane| count(lane.outline().map(|outline| outline.gaps)),
    },
];
