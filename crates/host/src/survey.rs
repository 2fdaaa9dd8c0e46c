//! Surveying an archive, with a cache in the data folder.

use std::collections::HashMap;
use std::time::Duration;

use octant_archive::{Archive, Entry, Executor};
use octant_player::Worker;
use octant_player::survey::{Examination, Survey};

use crate::DataFolder;
use crate::cache::CacheFile;

/// Between two batches, other work gets the threads.
const BATCH: usize = 32;
/// Where there is no other work. At the end of each batch, cores wait for its slowest program.
const LARGE_BATCH: usize = 256;
/// The most work that is lost if Octant is ended during a survey.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

/// [`triage`], and then [`Archive::find_uses`], which a window needs as well.
pub fn survey(
    archive: &Archive,
    data: &DataFolder,
    worker: &Worker,
    progress: &(dyn Fn(&Survey) + Sync),
) -> Survey {
    let survey = triage_in_batches(archive, data, worker, progress, BATCH);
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
/// batch once one has had to be run, and with the whole survey.
pub fn triage(
    archive: &Archive,
    data: &DataFolder,
    worker: &Worker,
    progress: &(dyn Fn(&Survey) + Sync),
) -> Survey {
    triage_in_batches(archive, data, worker, progress, LARGE_BATCH)
}

fn triage_in_batches(
    archive: &Archive,
    data: &DataFolder,
    worker: &Worker,
    progress: &(dyn Fn(&Survey) + Sync),
    batch_size: usize,
) -> Survey {
    let file = CacheFile::of_survey(data, archive);
    let cache = file.read().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut cache: HashMap<String, Examination> = cache.unwrap_or_default();

    let mut entries: Vec<Entry> = archive.all_entries().collect();
    // Those on show are waited for.
    entries.sort_by_key(|entry| entry.hidden);
    let (mut survey, mut is_changed) = (Survey::new(entries.len()), false);
    let save = |cache: &HashMap<_, _>| serde_json::to_vec(cache).iter().for_each(|j| file.write(j));
    let mut saved_at = (worker.host.clock)();
    for batch in entries.chunks(batch_size) {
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
        if is_changed && (worker.host.clock)() - saved_at >= SAVE_INTERVAL {
            save(&cache);
            saved_at = (worker.host.clock)();
        }
        if is_changed {
            progress(&survey);
        }
    }
    if is_changed {
        cache.retain(|id, _| archive.entry(id).is_ok());
        save(&cache);
    }
    // Finding copies takes the most memory.
    drop(cache);
    if !worker.is_cancelled() {
        survey.finish(archive, worker);
        progress(&survey);
    }
    survey
}
