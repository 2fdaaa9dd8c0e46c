//! Surveying an archive, with a cache in the data folder.

use std::collections::HashMap;

use octant_archive::{Archive, Entry, Executor, Storage, checksum};
use octant_player::Worker;
use octant_player::survey::{Examination, Survey};

use crate::DataFolder;

/// Between two batches, other work gets the threads.
const BATCH: usize = 32;

/// [`triage`], and then [`Archive::find_uses`], which a window needs as well.
pub fn survey(
    archive: &Archive,
    data: &DataFolder,
    worker: &Worker,
    progress: &(dyn Fn(&Survey) + Sync),
) -> Survey {
    let survey = triage(archive, data, worker, progress);
    let entries: Vec<Entry> = archive.all_entries().collect();
    for batch in entries.chunks(BATCH).take_while(|_| !worker.is_cancelled()) {
        worker.map(batch, Entry::role);
    }
    if !worker.is_cancelled() {
        archive.find_uses(worker);
    }
    survey
}

/// Tries every program that has changed since it was last tried. `progress` is called after each
/// batch, and with the whole survey.
pub fn triage(
    archive: &Archive,
    data: &DataFolder,
    worker: &Worker,
    progress: &(dyn Fn(&Survey) + Sync),
) -> Survey {
    let path = format!("cache/survey-{}.json", &checksum(archive.location().as_bytes())[..16]);
    let cache = data.read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let (_, mut cache): (String, HashMap<String, Examination>) =
        cache.filter(|(build, _)| *build == this_build()).unwrap_or_default();

    let entries: Vec<Entry> = archive.all_entries().collect();
    let (mut survey, mut is_changed) = (Survey::new(entries.len()), false);
    for batch in entries.chunks(BATCH) {
        let fresh = worker.map(batch, |entry| {
            let is_current = cache.get(&entry.id).is_some_and(|known| known.holds_for(entry));
            (!is_current).then(|| Examination::of(entry, worker))
        });
        // Runs that were cut short say nothing.
        if worker.is_cancelled() {
            break;
        }
        for (entry, fresh) in batch.iter().zip(fresh) {
            is_changed |= fresh.is_some();
            cache.extend(fresh.map(|fresh| (entry.id.clone(), fresh)));
            survey.add(entry, &cache[&entry.id]);
        }
        progress(&survey);
    }
    if is_changed {
        cache.retain(|id, _| archive.entry(id).is_ok());
        // Without its cache a survey only takes longer.
        let _ = serde_json::to_vec(&(this_build(), cache)).map(|json| data.replace(&path, &json));
    }
    if !worker.is_cancelled() {
        survey.finish(archive, worker);
        progress(&survey);
    }
    survey
}

/// Another build may run a program differently.
fn this_build() -> String {
    let binary = std::env::current_exe().and_then(|path| path.metadata()).ok();
    let stamp = binary.map(|binary| (binary.len(), binary.modified().ok()));
    format!("{} {stamp:?}", env!("CARGO_PKG_VERSION"))
}
