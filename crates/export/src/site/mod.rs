//! The whole exhibit as plain files for any web server. `docs/site.md` describes them.

mod address;
mod assets;
mod cache;
mod lists;
mod markup;
mod pages;
mod poster;
mod runs;
mod shots;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use maud::{Markup, html};
use octant_archive::{Archive, Entry, Executor, Lineage, Listing, Published, View, pictures_in};
use octant_host::{CacheFile, DataFolder, OutputFolder};
use octant_machine::Diagnostic;
use octant_player::Worker;

use self::cache::Cache;
use self::shots::Shots;
use crate::Progress;

#[derive(Debug)]
pub struct SiteReport {
    /// The archive's files that the site holds, and the stored versions as `ID@VERSION`.
    pub published: Vec<String>,
    /// Of entries, races and diffs. The others were taken from the last export.
    pub runs: usize,
    pub has_player: bool,
}

/// Writes `index.html` and what it links to into `path`, which must be new, empty or an earlier
/// export. Of the stored versions, only those that `published` asks for are in it.
pub fn write_site(
    archive: &Archive,
    published: Published,
    path: &Path,
    data: &DataFolder,
    progress: Progress,
    worker: &Worker,
) -> Result<SiteReport, Diagnostic> {
    let archive = &archive.for_publishing(published);
    let folder = &OutputFolder::open(path, address::is_exported)?;
    assets::all().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    archive.pair_near_copies(worker);
    archive.find_roles(worker);
    let lineage = Lineage::of(archive, worker);
    let site = Site {
        archive,
        folder,
        worker,
        cache: Cache::open(archive, folder, CacheFile::of_site(data, path)),
        shots: Shots::default(),
        has_lineage: !lineage.families.is_empty(),
        published: Mutex::default(),
    };

    let entries: Vec<Entry> = archive.entries().collect();
    let pairs = worker.map(&entries, pairs_of).into_iter().flatten();
    // Two entries may each name the other.
    let diffs: BTreeMap<String, _> = pairs.map(|pair| (pages::diff_address(&pair), pair)).collect();
    let diffs: Vec<[Listing; 2]> = diffs.into_values().collect();
    let mut diffs_of: HashMap<&str, Vec<[Listing; 2]>> = HashMap::new();
    for pair in &diffs {
        pair.iter().for_each(|side| diffs_of.entry(&side.entry.id).or_default().push(pair.clone()));
    }
    let tours: Vec<_> = archive.tours().iter().map(|tour| (tour, site.steps_of(tour))).collect();
    let steps = tours
        .iter()
        .flat_map(|(tour, steps)| (0..steps.len()).map(move |place| (*tour, steps, place)));
    let steps: Vec<_> = steps.collect();

    let (done, total) =
        (AtomicUsize::new(0), entries.len() + diffs.len() + archive.races().len() + steps.len());
    let count = || progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / total as f32);
    let stills = each(worker, &entries, &count, |entry| {
        site.entry_page(entry, diffs_of.get(entry.id.as_str()).map_or(&[], Vec::as_slice))
    })?;
    each(worker, archive.races(), &count, |race| site.race_page(race))?;
    each(worker, &diffs, &count, |pair| site.diff_page(pair))?;
    each(worker, &steps, &count, |(tour, steps, place)| site.tour_page(tour, steps, *place))?;

    let stills =
        entries.iter().zip(stills).filter_map(|(entry, still)| Some((entry.id.as_str(), still?)));
    site.index_page(&stills.collect())?;
    if site.has_lineage {
        site.lineage_page(&lineage, &diffs)?;
    }
    site.files_page()?;
    folder.finish()?;
    let published = site.published().keys().cloned().collect();
    Ok(SiteReport { published, runs: site.cache.save(), has_player: assets::HAS_PLAYER })
}

fn each<T: Sync, R: Send>(
    worker: &Worker,
    items: &[T],
    count: &(impl Fn() + Sync),
    work: impl Fn(&T) -> Result<R, Diagnostic> + Sync,
) -> Result<Vec<R>, Diagnostic> {
    worker.map(items, |item| work(item).inspect(|_| count())).into_iter().collect()
}

/// The diffs that an entry is to have, each with the older first.
fn pairs_of(entry: &Entry) -> Vec<[Listing; 2]> {
    let pair = |id: &str| {
        let View::Diff(old, new) = entry.default_listing().ok()?.diff_with(id) else { return None };
        let pair = [entry.archive().resolve(&old).ok()?, entry.archive().resolve(&new).ok()?];
        pair.iter().all(|side| !side.entry.hidden).then_some(pair)
    };
    entry.comparisons().into_iter().filter_map(pair).collect()
}

/// What these locks guard is whole after every step.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Site<'a> {
    archive: &'a Archive,
    folder: &'a OutputFolder,
    worker: &'a Worker,
    cache: Cache<'a>,
    shots: Shots,
    has_lineage: bool,
    /// Each name, and the key of its content if the site holds it as a file too.
    published: Mutex<BTreeMap<String, Option<String>>>,
}

impl Site<'_> {
    fn published(&self) -> MutexGuard<'_, BTreeMap<String, Option<String>>> {
        lock(&self.published)
    }

    /// Copies the label's pictures into the site. One that cannot be read shows as its description.
    fn label(&self, text: &str) -> Result<Markup, Diagnostic> {
        let mut pictures = HashMap::new();
        for address in pictures_in(text) {
            let Ok(picture) = self.archive.label_picture(&address) else { continue };
            let name = format!("label-{}.{}", picture.checksum(), picture.extension);
            self.folder.write(&name, &picture.bytes)?;
            self.published().entry(picture.path).or_default();
            pictures.insert(address, name);
        }
        Ok(markup::markdown(text, &pictures))
    }

    fn write_page(&self, name: &str, title: &str, body: Markup) -> Result<(), Diagnostic> {
        let exhibit = self.archive.title();
        let body = html! {
            nav.row aria-label="The exhibit" {
                a href=(address::INDEX) { (exhibit) }
                @if self.has_lineage { a href=(address::LINEAGE) { "Lineage" } }
            }
            main { h1 { (title) } (body) }
            footer {
                "Pictures and times come from running each listing in Octant. "
                a href=(address::FILES) { "Published files" }
                @if assets::HAS_PLAYER { " · " a href="credits.txt" { "The player’s licence and credits" } }
            }
        };
        let title =
            if title == exhibit { title.to_owned() } else { format!("{title} · {exhibit}") };
        self.folder.write(name, markup::document(&title, "page", &body).into_string().as_bytes())
    }

    /// For the frame in which someone else shows `page`.
    fn write_embedded(&self, page: &str, title: &str, stage: Markup) -> Result<(), Diagnostic> {
        let body =
            html! { main { h1 { a #home href=(page) target="_blank" { (title) } } (stage) } };
        let html = markup::document(title, "embedded", &body).into_string();
        self.folder.write(&address::embedded(page), html.as_bytes())
    }
}
