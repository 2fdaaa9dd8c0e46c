//! A manifest's values as RON, on one line and without what is the default.

use std::fmt::Debug;

use octant_machine::PeriodTime;

use super::{Cue, EntrySpec, KioskSpec, Lane, Race, Step};
use crate::{Parameter, Values};

pub(super) type Field = (&'static str, Option<String>);

/// Rust's debug form of a string, number, tuple, list, map or plain variant is also RON's.
pub(super) fn ron(value: &(impl Debug + ?Sized)) -> String {
    format!("{value:?}")
}

pub(super) fn unless_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| ron(text))
}

pub(super) fn record(fields: impl IntoIterator<Item = Field>) -> String {
    let present = |(name, value): Field| Some(format!("{name}: {}", value?));
    format!("({})", fields.into_iter().filter_map(present).collect::<Vec<_>>().join(", "))
}

fn list<T>(items: &[T], write: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(write).collect::<Vec<_>>().join(", "))
}

fn values(values: &Values) -> Option<String> {
    (!values.is_empty()).then(|| ron(values))
}

/// The fields that follow from an entry's file.
pub(super) fn scanned_entry(entry: &EntrySpec) -> String {
    record([
        ("file", Some(ron(&entry.file))),
        ("group", unless_empty(&entry.group)),
        ("date", entry.date.as_ref().map(|date| ron(&date.to_string()))),
        ("size", entry.size.as_ref().map(ron)),
        ("compare", (!entry.compare.is_empty()).then(|| ron(&entry.compare))),
        ("checksum", entry.checksum.as_ref().map(ron)),
        ("hidden", entry.hidden.then(|| ron(&true))),
    ])
}

pub(super) fn parameters(parameters: &[Parameter]) -> Option<String> {
    let write = |parameter: &Parameter| {
        record([
            ("name", Some(ron(&parameter.name))),
            ("range", Some(ron(&parameter.range))),
            ("after", parameter.after.as_ref().map(ron)),
            ("after_in_original", parameter.after_in_original.as_ref().map(ron)),
        ])
    };
    (!parameters.is_empty()).then(|| list(parameters, write))
}

pub(super) fn race_fields(race: &Race) -> [Field; 4] {
    let lane = |lane: &Lane| {
        record([
            ("entry", Some(ron(&lane.entry))),
            ("title", lane.title.as_ref().map(ron)),
            ("model", lane.model.as_ref().map(ron)),
            ("set", values(&lane.set)),
        ])
    };
    [
        ("id", Some(ron(&race.id))),
        ("title", Some(ron(&race.title))),
        ("label", unless_empty(&race.label)),
        ("lanes", Some(list(&race.lanes, lane))),
    ]
}

pub(super) fn step(step: &Step) -> String {
    record([
        ("title", Some(ron(&step.title))),
        ("text", Some(ron(&step.text))),
        ("view", Some(ron(&step.view.to_string()))),
        ("seconds", step.seconds.as_ref().map(ron)),
        ("cue", (step.cue != Cue::default()).then(|| cue(&step.cue))),
    ])
}

fn cue(cue: &Cue) -> String {
    let time_of_day = |time: PeriodTime| {
        let since_midnight = jiff::SignedDuration::from_secs_f64(time.as_secs_f64());
        ron(&jiff::civil::Time::MIN.wrapping_add(since_midnight).to_string())
    };
    record([
        ("set", values(&cue.set)),
        ("time_of_day", cue.time_of_day.map(|time| time_of_day(time.0))),
        ("keys", unless_empty(&cue.keys)),
        ("skip_to", cue.skip_to.as_ref().map(ron)),
        ("speed", cue.speed.as_ref().map(ron)),
        ("zoom", cue.zoom.as_ref().map(ron)),
        ("square_pixels", cue.square_pixels.as_ref().map(ron)),
        ("panel", cue.panel.as_ref().map(ron)),
        ("line", cue.line.as_ref().map(ron)),
    ])
}

pub(super) fn kiosk(kiosk: &KioskSpec) -> Option<String> {
    let usual = KioskSpec::default();
    let fields = [
        ("views", (kiosk.views != usual.views).then(|| ron(&kiosk.views))),
        ("sound", kiosk.sound.then(|| ron(&true))),
    ];
    (*kiosk != usual).then(|| record(fields))
}
