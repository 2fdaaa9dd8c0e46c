//! A measured value, and how it is written.

use std::fmt;

use octant_machine::PeriodTime;

/// Goes with every table that holds such a time. `docs/pc.md` has the measurement.
pub const ESTIMATE_NOTE: &str =
    "Times on the PC are estimates, whose benchmark scores are within 18% of real machines'";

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
