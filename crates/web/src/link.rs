//! The query by which a link carries the parameters, the keys and the moment.

use octant_archive::Values;
use octant_machine::PeriodTime;
use octant_player::TIME_LIMIT;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const PARAMETER: &str = "set.";

/// `set.radius=40&keys=y&at=1.5`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Link {
    pub set: Values,
    pub keys: String,
    pub at: Option<PeriodTime>,
}

impl Link {
    /// Others add fields of their own to links, so what is not understood is passed over.
    pub fn parse(query: &str) -> Self {
        let mut link = Self::default();
        for (name, value) in
            query.trim_start_matches('?').split('&').filter_map(|it| it.split_once('='))
        {
            let [name, value] =
                [name, value].map(|text| percent_decode_str(text).decode_utf8_lossy());
            match (&*name, name.strip_prefix(PARAMETER), number(&value)) {
                ("keys", ..) => link.keys = value.into_owned(),
                ("at", _, seconds) => {
                    link.at = seconds.map(|it| PeriodTime::from_secs_f64(it).min(TIME_LIMIT))
                }
                (_, Some(parameter), Some(value)) => {
                    _ = link.set.insert(parameter.to_owned(), value)
                }
                _ => {}
            }
        }
        link
    }

    pub fn query(&self) -> String {
        let encoded = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
        let set =
            self.set.iter().map(|(name, value)| format!("{PARAMETER}{}={value}", encoded(name)));
        let keys = (!self.keys.is_empty()).then(|| format!("keys={}", encoded(&self.keys)));
        let at = self.at.map(|at| format!("at={}", at.as_secs_f64()));
        set.chain(keys).chain(at).collect::<Vec<_>>().join("&")
    }
}

pub(crate) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_comes_back_whole_and_strange_fields_are_passed_over() {
        let set = Values::from([("R&D".to_owned(), -0.5)]);
        let link =
            Link { set, keys: "a&=\n".to_owned(), at: Some(PeriodTime::from_nanos(1_234_567_891)) };
        assert_eq!(Link::parse(&format!("?{}&utm_source=x&set.y=NaN&&z", link.query())), link);
        assert_eq!(Link::parse("at=1e300").at, Some(TIME_LIMIT));
    }
}
