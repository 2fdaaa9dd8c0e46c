//! Pictures for the cards in view, read from the cache or else made in the background.

use std::collections::HashMap;

use bevy::prelude::Resource;
use octant_archive::Entry;
use octant_host::Thumbnail;
use octant_machine::Diagnostic;
use octant_player::Task;

use crate::window::{OpenArchive, tasks};

/// Enough that one slow program holds up no others.
const MOST_TASKS: usize = 4;
/// Of those that have left the view. The cache has them too.
const MOST_OUT_OF_VIEW: usize = 32;

type Made = Result<Thumbnail, Diagnostic>;

/// All that a picture depends on, as far as the window knows without reading files.
#[derive(Clone, PartialEq)]
struct Request {
    /// Of the archive.
    revision: u64,
    keys: String,
}

enum Progress {
    Unknown,
    NotCached,
    Making(Task<Made>),
    Done,
}

struct Slot {
    entry: Entry,
    request: Request,
    progress: Progress,
    /// An old one is shown until the new one is ready.
    made: Option<Made>,
    /// When it was last asked for, in the order of asking.
    asked: u64,
}

/// By entry: what was asked for, and the picture if it needs no run.
type Found = Vec<(String, Request, Option<Thumbnail>)>;

#[derive(Resource, Default)]
pub struct Thumbnails {
    /// By entry.
    slots: HashMap<String, Slot>,
    reading: Option<Task<Found>>,
    revision: u64,
    /// How many have been asked for, in all and before this frame.
    asked: u64,
    asked_before: u64,
}

impl Thumbnails {
    pub fn begin_frame(&mut self, open: &OpenArchive) {
        (self.revision, self.asked_before) = (open.revision, self.asked);
        for (id, request, found) in Task::finished(&mut self.reading).unwrap_or_default() {
            if let Some(slot) = self.slots.get_mut(&id).filter(|slot| slot.request == request) {
                slot.progress = if found.is_some() { Progress::Done } else { Progress::NotCached };
                slot.made = found.map(Ok).or(slot.made.take());
            }
        }
        for slot in self.slots.values_mut() {
            if let Progress::Making(task) = &slot.progress
                && let Some(made) = task.poll()
            {
                (slot.made, slot.progress) = (Some(made), Progress::Done);
            }
        }
    }

    /// `None` until it has been made.
    pub fn of(&mut self, entry: &Entry, keys: &str) -> Option<&Made> {
        let request = Request { revision: self.revision, keys: keys.to_owned() };
        let fresh = |made| Slot {
            entry: entry.clone(),
            request: request.clone(),
            progress: Progress::Unknown,
            made,
            asked: 0,
        };
        let slot = self.slots.entry(entry.id.clone()).or_insert_with(|| fresh(None));
        if slot.request != request {
            *slot = fresh(slot.made.take());
        }
        self.asked += 1;
        slot.asked = self.asked;
        slot.made.as_ref()
    }

    /// Gives up on what has left the view, and starts on what was asked for in this frame.
    pub fn end_frame(&mut self, open: &OpenArchive) {
        let before = self.asked_before;
        self.slots.retain(|_, slot| slot.asked > before || matches!(slot.progress, Progress::Done));
        let mut by_age: Vec<u64> = self.slots.values().map(|slot| slot.asked).collect();
        by_age.retain(|&asked| asked <= before);
        by_age.sort_unstable();
        let oldest = by_age.iter().rev().nth(MOST_OUT_OF_VIEW).copied().unwrap_or(0);
        self.slots.retain(|_, slot| slot.asked > oldest);
        if self.reading.is_none() {
            self.read_cache(open);
        }
        self.make_missing(open);
    }

    fn read_cache(&mut self, open: &OpenArchive) {
        let unknown = self.slots.values().filter(|slot| matches!(slot.progress, Progress::Unknown));
        let wanted: Vec<_> =
            unknown.map(|s| (s.entry.clone(), s.request.clone(), s.made.clone())).collect();
        if wanted.is_empty() {
            return;
        }
        let data = open.data.clone();
        self.reading = Some(tasks::COMPUTE.start(move |_| {
            let find = |(entry, request, last): (Entry, Request, Option<Made>)| {
                let last = last.and_then(Result::ok).filter(|t| t.holds_for(&entry, &request.keys));
                let found = last.or_else(|| Thumbnail::cached(&entry, &request.keys, &data));
                (entry.id.clone(), request, found)
            };
            wanted.into_iter().map(find).collect()
        }));
    }

    fn make_missing(&mut self, open: &OpenArchive) {
        let is_making = |slot: &&Slot| matches!(slot.progress, Progress::Making(_));
        let free = MOST_TASKS - self.slots.values().filter(is_making).count();
        let mut missing: Vec<&mut Slot> = self.slots.values_mut().collect();
        missing.retain(|slot| matches!(slot.progress, Progress::NotCached));
        missing.sort_unstable_by_key(|slot| slot.asked);
        for slot in missing.into_iter().take(free) {
            let (entry, keys, data) =
                (slot.entry.clone(), slot.request.keys.clone(), open.data.clone());
            slot.progress = Progress::Making(tasks::BACKGROUND.start(move |worker| {
                // A card without a picture says what the file is, which takes compiling it to know.
                Thumbnail::make(&entry, &keys, &data, worker).inspect_err(|_| _ = entry.role())
            }));
        }
    }

    pub fn cancel(&mut self) {
        self.slots.retain(|_, slot| matches!(slot.progress, Progress::Done));
    }
}
