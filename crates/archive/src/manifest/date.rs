//! Dates as exact as the evidence for them.

use std::fmt;

use jiff::civil::{DateTime, Time};
use octant_machine::PeriodTime;
use serde::Deserialize;

/// What a shorter date is padded with to check it.
const PADDING: &str = "0000-01-01 00:00";
const FORMAT: &str = "%Y-%m-%d %H:%M";

/// `1983`, `1983-07`, `1995-07-23` or `1995-07-23 12:30`, which sort as text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Date(String);

impl Date {
    /// To the minute. `None` if there is no such day or time.
    pub fn at(year: u16, month: u8, day: u8, hour: u8, minute: u8) -> Option<Self> {
        format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}").try_into().ok()
    }

    pub fn year(&self) -> &str {
        &self.0[..4]
    }

    /// Without the time of day.
    pub fn day(&self) -> &str {
        self.0.get(..10).unwrap_or(&self.0)
    }
}

impl TryFrom<String> for Date {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let exists = [4, 7, 10, 16].contains(&text.len()) && {
            let padded = format!("{text}{}", &PADDING[text.len()..]);
            DateTime::strptime(FORMAT, &padded)
                .is_ok_and(|date| date.strftime(FORMAT).to_string() == padded)
        };
        if exists {
            return Ok(Self(text));
        }
        Err(format!("`{text}` is not a date; write 1995, 1995-07, 1995-07-23 or 1995-07-23 12:30"))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// `12:30:59.95`: what the guest's clock reads when its program starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct TimeOfDay(pub PeriodTime);

impl TryFrom<String> for TimeOfDay {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let time: Time = text
            .parse()
            .map_err(|_| format!("`{text}` is not a time of day; write 12:30:59.95"))?;
        Ok(Self(PeriodTime::from_secs_f64(time.duration_since(Time::MIN).as_secs_f64())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_any_precision_but_only_days_that_exist() {
        let is_date = |text: &str| Date::try_from(text.to_owned()).is_ok();
        assert!(["1983", "1983-07", "1996-02-29", "1995-07-23 12:30"].into_iter().all(is_date));
        assert!(
            !["83", "1995-13", "1995-02-29", "23/07/1995", "1995-7-123"].into_iter().any(is_date)
        );
    }
}
