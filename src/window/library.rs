//! The open archive, kept in step with its folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::prelude::*;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use octant_archive::{Archive, Store};
use octant_machine::{Diagnostic, DiagnosticKind};

use super::job::{self, Job};
use super::{Order, Phase};

/// Editors save in several steps.
const SETTLING: Duration = Duration::from_millis(80);
/// Exports often land beside the listings, and are no reason to restart one.
const IGNORED_EXTENSIONS: [&str; 6] = ["png", "gif", "csv", "json", "html", "css"];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, follow_the_disk.in_set(Phase::Input));
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    News(String),
    Problem(Diagnostic),
}

#[derive(Resource)]
pub struct Library {
    pub archive: Archive,
    pub store: Store,
    /// Shown until they are dismissed.
    pub notices: Vec<Notice>,
    /// Grows whenever what the archive holds may have changed.
    pub revision: u64,
    path: Option<PathBuf>,
    /// The notices that are about the archive, and go when it is read again.
    own_notices: Vec<Notice>,
    is_stale: Arc<AtomicBool>,
    reading: Option<Job<Result<Archive, Diagnostic>>>,
    _watcher: Option<RecommendedWatcher>,
}

impl Library {
    /// Unless `is_strict`, a folder whose manifest is past reading opens as a bare folder.
    pub fn open(path: Option<&Path>, store: Store, is_strict: bool) -> Result<Self, Diagnostic> {
        let (archive, problem) = match (Archive::open_or_built_in(path, &store), path) {
            (Ok(archive), _) => (archive, None),
            (Err(problem), Some(path)) if problem.place.is_some() && !is_strict => {
                let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
                (Archive::bare_folder(folder, &store)?, Some(problem))
            }
            (Err(problem), _) => return Err(problem),
        };
        let is_stale = Arc::new(AtomicBool::new(false));
        let watcher = archive.folder().map(|folder| watch(folder, &archive, is_stale.clone()));
        let unwatched = watcher.as_ref().and_then(|watcher| watcher.as_ref().err()).map(|error| {
            Notice::Problem(Diagnostic::warning(
                DiagnosticKind::Host,
                format!("changes on disk will not show: {error}"),
            ))
        });
        let mut library = Self {
            archive,
            store,
            notices: unwatched.into_iter().collect(),
            revision: 0,
            path: path.map(Path::to_owned),
            own_notices: Vec::new(),
            is_stale,
            reading: None,
            _watcher: watcher.and_then(Result::ok),
        };
        library.post_problems(problem);
        library.pair_near_copies();
        Ok(library)
    }

    fn pair_near_copies(&self) {
        let archive = self.archive.clone();
        Job::start(move || archive.pair_near_copies());
    }

    fn post_problems(&mut self, fatal: Option<Diagnostic>) {
        self.notices.retain(|notice| !self.own_notices.contains(notice));
        let problems =
            fatal.map_or_else(|| self.archive.problems().to_vec(), |problem| vec![problem]);
        self.own_notices = problems.into_iter().map(Notice::Problem).collect();
        self.notices.extend_from_slice(&self.own_notices);
    }
}

fn watch(
    folder: &Path,
    archive: &Archive,
    is_stale: Arc<AtomicBool>,
) -> notify::Result<RecommendedWatcher> {
    let matters = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with('.') && !IGNORED_EXTENSIONS.iter().any(|ignored| name.ends_with(ignored))
    };
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(matters)) {
            is_stale.store(true, Ordering::SeqCst);
            job::wake();
        }
    })?;
    // A lone file may lie in a home folder, with everything below it.
    let depth = if archive.is_single_file() {
        RecursiveMode::NonRecursive
    } else {
        RecursiveMode::Recursive
    };
    watcher.watch(folder, depth).map(|()| watcher)
}

fn follow_the_disk(mut library: ResMut<Library>, mut orders: MessageWriter<Order>) {
    match Job::finished(&mut library.reading) {
        Some(Ok(archive)) => {
            library.archive = archive;
            library.post_problems(None);
            library.pair_near_copies();
            orders.write(Order::Refresh);
        }
        Some(Err(problem)) => library.post_problems(Some(problem)),
        None => {}
    }
    if library.reading.is_none() && library.is_stale.load(Ordering::SeqCst) {
        let (path, store, is_stale) =
            (library.path.clone(), library.store.clone(), library.is_stale.clone());
        library.reading = Some(Job::start(move || {
            std::thread::sleep(SETTLING);
            is_stale.store(false, Ordering::SeqCst);
            Archive::open_or_built_in(path.as_deref(), &store)
        }));
    }
}
