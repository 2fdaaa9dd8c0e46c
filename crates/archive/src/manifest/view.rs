//! The names of what the window can show, as `--view`, tours and `export` spell them.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub enum View {
    Gallery,
    Lineage,
    /// `ID` or `ID@VERSION`.
    Entry(String),
    /// `race:ID`, or `race:A,B,C` for entries.
    Race(String),
    /// `diff:A,B`.
    Diff(String, String),
    /// `tour:ID`, or `tour:ID,STEP` counting from 1.
    Tour(String, usize),
}

impl From<String> for View {
    fn from(text: String) -> Self {
        let pair = |rest: &str| {
            let (first, second) = rest.split_once(',').unwrap_or((rest, ""));
            (first.trim().to_owned(), second.trim().to_owned())
        };
        match text.split_once(':') {
            Some(("race", id)) => Self::Race(id.to_owned()),
            Some(("diff", rest)) => {
                let (old, new) = pair(rest);
                Self::Diff(old, new)
            }
            Some(("tour", rest)) => {
                let (id, step) = pair(rest);
                Self::Tour(id, step.parse().unwrap_or(1))
            }
            _ if text == "gallery" => Self::Gallery,
            _ if text == "lineage" => Self::Lineage,
            _ => Self::Entry(text),
        }
    }
}

impl FromStr for View {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.to_owned().into())
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gallery => f.write_str("gallery"),
            Self::Lineage => f.write_str("lineage"),
            Self::Entry(id) => f.write_str(id),
            Self::Race(id) => write!(f, "race:{id}"),
            Self::Diff(old, new) => write!(f, "diff:{old},{new}"),
            Self::Tour(id, step) => write!(f, "tour:{id},{step}"),
        }
    }
}
