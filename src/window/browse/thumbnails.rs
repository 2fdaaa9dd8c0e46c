//! Pictures for the gallery, made in the background for the cards in view.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::prelude::Resource;
use octant_archive::{Entry, Overrides, UsedFiles};
use octant_machine::{Diagnostic, Frame};
use octant_player::{Task, Worker, thumbnail};

use crate::window::tasks;

const MOST_TASKS: usize = 2;
/// Several to a task, so that the rate of frames does not hold them back.
const BATCH_SIZE: usize = 4;
const MOST_KEPT: usize = 300;

#[derive(Clone)]
pub struct Thumbnail {
    pub standing: String,
    pub frame: Arc<Frame>,
    files: UsedFiles,
    /// What else the picture depends on: the version, the keys and the moment.
    recipe: (String, String, Option<f64>),
}

type Made = Result<Thumbnail, Diagnostic>;

struct Kept {
    made: Made,
    /// Of the archive that it was made from.
    revision: u64,
    keys: String,
    /// The frame in which it was last in view.
    seen: u64,
}

struct Batch {
    ids: Vec<String>,
    task: Task<Vec<(Made, String)>>,
}

#[derive(Resource, Default)]
pub struct Thumbnails {
    /// By entry.
    kept: HashMap<String, Kept>,
    batches: Vec<Batch>,
    /// The entries in view whose pictures are missing or may be out of date.
    wanted: Vec<(Entry, String)>,
    revision: u64,
    frame: u64,
}

impl Thumbnails {
    pub fn begin_frame(&mut self, revision: u64) {
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.cancel();
        }
        self.frame += 1;
        self.batches.retain(|Batch { ids, task }| {
            let Some(results) = task.poll() else { return true };
            let kept = results.into_iter().map(|(made, keys)| Kept {
                made,
                revision,
                keys,
                seen: self.frame,
            });
            self.kept.extend(ids.iter().cloned().zip(kept));
            false
        });
        if self.kept.len() > MOST_KEPT {
            self.kept.retain(|_, kept| kept.seen + 1 >= self.frame);
        }
    }

    /// `None` until it has been made. An old one is shown until the new one is ready.
    pub fn of(&mut self, entry: &Entry, keys: &str) -> Option<&Made> {
        let kept = self.kept.get_mut(&entry.id);
        if kept.as_ref().is_none_or(|kept| kept.revision != self.revision || kept.keys != keys) {
            self.wanted.push((entry.clone(), keys.to_owned()));
        }
        let kept = kept?;
        kept.seen = self.frame;
        Some(&kept.made)
    }

    /// Gives up on what has left the view, and starts on what was asked for in this frame.
    pub fn end_frame(&mut self) {
        let mut wanted = std::mem::take(&mut self.wanted);
        self.batches.retain(|batch| wanted.iter().any(|(entry, _)| batch.ids.contains(&entry.id)));
        wanted.retain(|(entry, _)| !self.batches.iter().any(|batch| batch.ids.contains(&entry.id)));
        for entries in wanted.chunks(BATCH_SIZE).take(MOST_TASKS - self.batches.len()) {
            let last = |entry: &Entry| self.kept.get(&entry.id)?.made.clone().ok();
            let work: Vec<_> =
                entries.iter().map(|wanted| (wanted.clone(), last(&wanted.0))).collect();
            let task = tasks::COMPUTE.start(move |worker| {
                work.into_iter()
                    .map(|((entry, keys), last)| (make(&entry, &keys, last, worker), keys))
                    .collect()
            });
            self.batches
                .push(Batch { ids: entries.iter().map(|(e, _)| e.id.clone()).collect(), task });
        }
    }

    pub fn cancel(&mut self) {
        self.batches.clear();
    }
}

fn make(entry: &Entry, keys: &str, last: Option<Thumbnail>, worker: &Worker) -> Made {
    let listing = entry.default_listing()?;
    let recipe = (listing.name(), keys.to_owned(), entry.thumbnail_seconds);
    if let Some(last) =
        last.filter(|last| last.recipe == recipe && !last.files.changed_in(entry.archive()))
    {
        return Ok(last);
    }
    // A card without a picture says what the file is, which takes compiling it to know.
    let program = listing.load(&Overrides::default()).inspect_err(|_| _ = entry.role())?;
    let frame = thumbnail(&program, keys, worker).frame;
    Ok(Thumbnail { standing: listing.standing(), frame, files: program.files, recipe })
}
