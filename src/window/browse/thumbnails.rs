//! Pictures for the gallery, made in the background for the cards in view.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::Resource;
use octant_archive::{Entry, Overrides};
use octant_machine::{Diagnostic, Frame, PeriodTime, Stop};

use crate::window::job::Job;

const MOST_AT_ONCE: usize = 2;
const MOST_KEPT: usize = 300;
/// A program is stopped for its picture at whichever of these comes first.
const PERIOD_LIMIT: PeriodTime = PeriodTime::from_secs(90);
const PIXEL_LIMIT: u64 = 700_000;
const HOST_LIMIT: Duration = Duration::from_millis(500);
const SLICE: PeriodTime = PeriodTime::from_millis(100);

pub struct Thumbnail {
    pub standing: String,
    pub frame: Arc<Frame>,
}

type Made = Result<Thumbnail, Diagnostic>;
type Batch = Job<Vec<(String, Made)>>;

#[derive(Resource, Default)]
pub struct Thumbnails {
    /// By entry, with the frame number at which each was last in view.
    made: HashMap<String, (u64, Made)>,
    batches: [Option<Batch>; MOST_AT_ONCE],
    under_way: Vec<String>,
    wanted: Vec<Entry>,
    revision: u64,
    frame: u64,
}

impl Thumbnails {
    pub fn begin_frame(&mut self, revision: u64) {
        if self.revision != revision {
            *self = Self { revision, ..Self::default() };
        }
        self.frame += 1;
        for (id, made) in self.batches.iter_mut().filter_map(Job::finished).flatten() {
            self.under_way.retain(|other| *other != id);
            self.made.insert(id, (self.frame, made));
        }
        if self.made.len() > MOST_KEPT {
            let recent = self.frame - 1;
            self.made.retain(|_, (seen, _)| *seen >= recent);
        }
    }

    /// `None` until it has been made.
    pub fn of(&mut self, entry: &Entry) -> Option<&Made> {
        if !self.made.contains_key(&entry.id) && !self.under_way.contains(&entry.id) {
            self.wanted.push(entry.clone());
        }
        let (seen, made) = self.made.get_mut(&entry.id)?;
        *seen = self.frame;
        Some(made)
    }

    /// Starts on what was asked for in this frame, a few to a job so that frames do not pace it.
    pub fn end_frame(&mut self) {
        let idle = self.batches.iter_mut().filter(|batch| batch.is_none());
        for (batch, entries) in idle.zip(self.wanted.chunks(4)) {
            self.under_way.extend(entries.iter().map(|entry| entry.id.clone()));
            let entries = entries.to_vec();
            *batch =
                Some(Job::start(move || entries.iter().map(|e| (e.id.clone(), make(e))).collect()));
        }
        self.wanted.clear();
    }
}

fn make(entry: &Entry) -> Made {
    let listing = entry.default_listing()?;
    let mut machine = listing.load(&Overrides::default())?.machine;
    let started = Instant::now();
    let (limit, pixels) = match entry.thumbnail_seconds.map(PeriodTime::from_secs_f64) {
        Some(moment) => (moment, u64::MAX),
        None => (PERIOD_LIMIT, PIXEL_LIMIT),
    };
    while machine.run_until(limit.min(machine.now() + SLICE)) == Stop::Deadline
        && machine.now() < limit
        && machine.counters().pixels < pixels
        && started.elapsed() < HOST_LIMIT
    {}
    Ok(Thumbnail { standing: listing.standing(), frame: Arc::new(machine.picture_frame()) })
}
