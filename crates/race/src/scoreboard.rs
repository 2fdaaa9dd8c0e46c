//! The table of a race, defined once for the window, the terminal, JSON, CSV and HTML.

use std::fmt;

use octant_machine::{FailureKind, PeriodTime, Stop};
use rayon::prelude::*;

use crate::{Contestant, Score};

/// One lane's result.
#[derive(Clone, Debug)]
pub struct Standing {
    pub id: String,
    pub title: String,
    /// `reconstruction`, `conjecture`, `repaired` and so on.
    pub version: String,
    pub model: String,
    pub is_estimate: bool,
    pub published: Option<PeriodTime>,
    /// From 1, by the last pixel. `None` for a lane that did not finish.
    pub place: Option<usize>,
    pub score: Score,
}

#[derive(Clone, Debug)]
pub struct Scoreboard {
    /// In the order of the lanes.
    pub standings: Vec<Standing>,
}

impl Scoreboard {
    /// Runs every lane flat out, for `limit` at most.
    pub fn of(contestants: &[Contestant], limit: PeriodTime) -> Self {
        let scores: Vec<Score> =
            contestants.par_iter().map(|lane| Score::of(lane, limit)).collect();
        let finishes: Vec<PeriodTime> = scores.iter().filter_map(|s| s.course.finish()).collect();
        let place = |finish| 1 + finishes.iter().filter(|&&other| other < finish).count();
        let standing = |(Contestant { title, program }, score): (&Contestant, Score)| {
            let listing = &program.listing;
            Standing {
                id: listing.entry.id.clone(),
                title: title.clone(),
                version: listing.standing(),
                model: program.machine.model().to_owned(),
                is_estimate: program.machine.times_are_estimates(),
                published: listing.published_time(),
                place: score.course.finish().map(place),
                score,
            }
        };
        Self { standings: contestants.iter().zip(scores).map(standing).collect() }
    }

    /// The winner first, and those that did not finish last.
    pub fn in_finishing_order(&self) -> Vec<&Standing> {
        let mut standings: Vec<&Standing> = self.standings.iter().collect();
        standings.sort_by_key(|standing| standing.place.unwrap_or(usize::MAX));
        standings
    }

    /// Those that have a figure for some lane.
    pub fn columns(&self) -> Vec<&'static Column> {
        let is_used = |column: &&Column| {
            self.standings.iter().any(|standing| (column.figure)(standing) != Figure::None)
        };
        COLUMNS.iter().filter(is_used).collect()
    }

    /// Which versions ran, for where the lanes do not say so themselves.
    pub fn versions(&self) -> String {
        let named = |standing: &Standing| format!("{} ({})", standing.id, standing.version);
        match self.standings.as_slice() {
            [first, rest @ ..] if rest.iter().all(|other| other.version == first.version) => {
                format!("The version in every lane: {}.", first.version)
            }
            mixed => {
                format!("Versions: {}.", mixed.iter().map(named).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// What a reader must know about the times.
    pub fn footnote(&self) -> Option<String> {
        let estimated = self.standings.iter().find(|standing| standing.is_estimate)?;
        Some(format!("Times on the PC are estimates: {}.", estimated.model))
    }
}

/// A stop as reports spell it.
pub fn stop_name(stop: &Stop) -> &'static str {
    match stop {
        Stop::Deadline => "deadline",
        Stop::WaitingForKey => "waiting_for_key",
        Stop::Ended => "ended",
        Stop::Failed(failure) if failure.kind == FailureKind::Unsupported => "unsupported",
        Stop::Failed(_) => "error",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    None,
    Text(String),
    Count(u64),
    Time(PeriodTime),
    /// A time as its source printed it, with no digits added or dropped.
    Quoted(PeriodTime),
    /// A length in pixels.
    Distance(f64),
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.pad("–"),
            Self::Text(text) => f.pad(text),
            Self::Count(count) => {
                let digits = count.to_string();
                let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
                f.pad(&groups.collect::<Vec<_>>().join(","))
            }
            Self::Time(time) => time.fmt(f),
            Self::Quoted(time) => f.pad(&format!("{} s", time.as_secs_f64())),
            Self::Distance(pixels) => f.pad(&format!("{pixels:.2}")),
        }
    }
}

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
        figure: |lane| time(lane.score.course.finish()),
    },
    Column {
        key: "mode_setting_seconds",
        heading: "Mode set",
        meaning: "The part of that time spent setting the screen mode and clearing the screen.",
        figure: |lane| Figure::Time(lane.score.mode_setting),
    },
    Column {
        key: "drawing_seconds",
        heading: "The rest",
        meaning: "The time without setting the mode.",
        figure: |lane| time(lane.score.course.finish().map(|at| at - lane.score.mode_setting)),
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
        figure: |lane| count(lane.score.outline.as_ref().map(|o| o.circle.radius.round() as usize)),
    },
    Column {
        key: "iterations",
        heading: "Iterations",
        meaning: "Passes through the program's loops.",
        figure: |lane| Figure::Count(lane.score.course.counters.iterations),
    },
    Column {
        key: "square_roots",
        heading: "Roots",
        meaning: "Square roots that the program asks for.",
        figure: |lane| Figure::Count(lane.score.course.counters.square_roots),
    },
    Column {
        key: "divides",
        heading: "Divides",
        meaning: "Divisions and remainders that the program asks for.",
        figure: |lane| Figure::Count(lane.score.course.counters.divides),
    },
    Column {
        key: "trig_calls",
        heading: "Trig",
        meaning: "Sines, cosines and arctangents.",
        figure: |lane| Figure::Count(lane.score.course.counters.trig_calls),
    },
    Column {
        key: "pixels",
        heading: "Pixels",
        meaning: "Pixels stored, each as often as it is stored.",
        figure: |lane| Figure::Count(lane.score.course.counters.pixels),
    },
    Column {
        key: "drawn_twice",
        heading: "Twice",
        meaning: "Pixels on the screen that were drawn more than once.",
        figure: |lane| count(lane.score.drawn_twice),
    },
    Column {
        key: "max_radial_error",
        heading: "Error",
        meaning: "The furthest that a pixel of the outline lies from the true circle, in pixels.",
        figure: |lane| {
            lane.score
                .outline
                .as_ref()
                .map_or(Figure::None, |o| Figure::Distance(o.largest_error()))
        },
    },
    Column {
        key: "gaps",
        heading: "Gaps",
        meaning: "Breaks in the outline. Pixels that touch at a corner are joined.",
        figure: |lane| count(lane.score.outline.as_ref().map(|outline| outline.gaps)),
    },
];
