//! Dates as exact as the evidence for them.

use std::fmt;

use jiff::civil::{DateTime, Time};
use octant_machine::PeriodTime;
use serde::{Deserialize, Serialize, Serializer};

/// What a shorter date is padded with to check it.
const PADDING: &str = "0000-01-01 00:00";
const FORMAT: &str = "%Y-%m-%d %H:%M";

/// `1983`, `1983-07`, `1995-07-23` or `1995-07-23 12:30`; a range of years, `1994-1996`; or
/// either after `c.`. They sort by their start.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Date {
    start: String,
    last_year: String,
    text: String,
}

impl Date {
    /// To the minute. `None` if there is no such day or time.
    pub fn at(year: u16, month: u8, day: u8, hour: u8, minute: u8) -> Option<Self> {
        format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}").try_into().ok()
    }

    pub fn year(&self) -> &str {
        &self.start[..4]
    }

    /// Of a range; otherwise the year.
    pub fn last_year(&self) -> &str {
        &self.last_year
    }

    /// Without the time of day.
    pub fn day(&self) -> &str {
        self.start.get(10..).and_then(|time| self.text.strip_suffix(time)).unwrap_or(&self.text)
    }
}

impl TryFrom<String> for Date {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let exists = |text: &str| {
            crate::HAS_DISK && [4, 7, 10, 16].contains(&text.len()) && {
                let padded = format!("{text}{}", &PADDING[text.len()..]);
                DateTime::strptime(FORMAT, &padded)
                    .is_ok_and(|date| date.strftime(FORMAT).to_string() == padded)
            }
        };
        let lower = text.trim().to_lowercase();
        let about =
            ["circa", "about", "ca.", "c."].iter().find_map(|word| lower.strip_prefix(word));
        let date = about.unwrap_or(&lower).trim_start();
        let years = date.split_once(['-', '–']).map(|(first, last)| (first.trim(), last.trim()));
        let is_range = |(first, last): &(&str, &str)| first.len() == 4 && last.len() == 4;
        let (start, last) = years.filter(is_range).unwrap_or((date, date));
        if exists(start) && exists(last) && start <= last {
            let (start, last_year) = (start.to_owned(), last[..4].to_owned());
            return Ok(Self { start, last_year, text: text.trim().to_owned() });
        }
        Err(format!(
            "`{text}` is not a date; write 1995, 1995-07, 1995-07-23, 1995-07-23 12:30, c. 1995 or \
             1994-1996"
        ))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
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

impl Serialize for TimeOfDay {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let since_midnight = std::time::Duration::from_nanos(self.0.nanos());
        serializer.collect_str(&Time::MIN.wrapping_add(since_midnight))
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

    #[test]
    fn approximate_dates_sort_by_their_start() {
        let texts = ["1993-12-31 23:59", "1994–1996", "1994-07", "c. 1995", "1995-01"];
        let dates = texts.map(|text| Date::try_from(text.to_owned()).unwrap());
        assert!(dates.is_sorted());
        assert_eq!(
            (dates[1].year(), dates[1].last_year(), dates[3].day()),
            ("1994", "1996", "c. 1995")
        );
        assert_eq!(dates[0].day(), "1993-12-31");
        assert!(Date::try_from("1996-1994".to_owned()).is_err());
    }
}
