//! The open archive, kept in step with its folder.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::prelude::*;
use notify_debouncer_full::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, DebouncedEvent, Debouncer, RecommendedCache};
use octant_archive::{Archive, Store, Unattached};
use octant_host::{open_bare, open_or_built_in};
use octant_machine::{Diagnostic, DiagnosticKind};
use octant_player::Task;

use super::notices::{Notice, Notices};
use super::{Phase, navigation, tasks};

/// Editors save in several steps.
const DEBOUNCE: Duration = Duration::from_millis(80);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, follow_the_disk.in_set(Phase::Poll));
}

type Watcher = Debouncer<RecommendedWatcher, RecommendedCache>;

#[derive(Resource)]
pub struct OpenArchive {
    pub archive: Archive,
    /// Grows whenever what the archive holds may have changed.
    pub revision: u64,
    path: Option<PathBuf>,
    store: Store,
    /// Why the manifest cannot be read, while an older reading or the bare folder is shown.
    manifest_problem: Option<Diagnostic>,
    is_stale: Arc<AtomicBool>,
    reading: Option<Task<Result<Archive, Diagnostic>>>,
    /// Reads every file, for near copies and for stored versions that have lost their entry.
    surveying: Option<Task<Vec<Unattached>>>,
    is_surveyed: bool,
    _watcher: Option<Watcher>,
}

impl OpenArchive {
    /// Unless `is_strict`, a folder whose manifest cannot be read opens as a bare folder.
    pub fn open(
        path: Option<&Path>,
        store: Store,
        is_strict: bool,
        notices: &mut Notices,
    ) -> Result<Self, Diagnostic> {
        let (archive, manifest_problem) = match (open_or_built_in(path, &store), path) {
            (Ok(archive), _) => (archive, None),
            (Err(problem), Some(path))
                if problem.kind == DiagnosticKind::Manifest && !is_strict =>
            {
                let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
                (open_bare(folder, &store)?, Some(problem))
            }
            (Err(problem), _) => return Err(problem),
        };
        let is_stale = Arc::new(AtomicBool::new(false));
        let watcher = archive.folder().map(|folder| watch(folder, &archive, is_stale.clone()));
        if let Some(Err(error)) = &watcher {
            let message = format!("changes on disk will not show: {error}");
            notices.push(Notice::Problem(Diagnostic::warning(DiagnosticKind::Host, message)));
        }
        Ok(Self {
            archive,
            revision: 0,
            path: path.map(Path::to_owned),
            store,
            manifest_problem,
            is_stale,
            reading: None,
            surveying: None,
            is_surveyed: false,
            _watcher: watcher.and_then(Result::ok),
        })
    }

    /// After a change to the stored versions.
    pub fn note_new_versions(&mut self) {
        (self.revision, self.is_surveyed) = (self.revision + 1, false);
    }

    fn problems(&self, lost: &[Unattached]) -> Vec<Diagnostic> {
        let lost = lost.iter().map(|versions| {
            versions
                .to_diagnostic()
                .with_help("File > Versions without an entry attaches them again")
        });
        let own = self.manifest_problem.iter().chain(self.archive.problems()).cloned();
        own.chain(lost).collect()
    }
}

fn watch(folder: &Path, archive: &Archive, is_stale: Arc<AtomicBool>) -> notify::Result<Watcher> {
    let root = folder.to_owned();
    // Nothing reads what lies in a dot folder such as .git, which can be very busy.
    let is_visible = move |path: &PathBuf| {
        let is_hidden = |part: Component| part.as_os_str().as_encoded_bytes().starts_with(b".");
        !path.strip_prefix(&root).is_ok_and(|inside| inside.components().any(is_hidden))
    };
    let on_change = move |events: DebounceEventResult| {
        let matters = |event: &DebouncedEvent| {
            event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(&is_visible)
        };
        if events.is_ok_and(|events| events.iter().any(matters)) {
            is_stale.store(true, Ordering::SeqCst);
            tasks::wake();
        }
    };
    let mut watcher = notify_debouncer_full::new_debouncer(DEBOUNCE, None, on_change)?;
    // A lone file may lie in a home folder, with everything below it.
    let depth = if archive.is_single_file() {
        RecursiveMode::NonRecursive
    } else {
        RecursiveMode::Recursive
    };
    watcher.watch(folder, depth).map(|()| watcher)
}

fn follow_the_disk(
    mut open: ResMut<OpenArchive>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match Task::finished(&mut open.reading) {
        Some(Ok(archive)) => {
            (open.archive, open.manifest_problem) = (archive, None);
            open.note_new_versions();
            commands.queue(navigation::follow_archive);
        }
        Some(Err(problem)) => (open.manifest_problem, open.is_surveyed) = (Some(problem), false),
        None => {}
    }
    if open.reading.is_none() && open.is_stale.swap(false, Ordering::SeqCst) {
        let (path, store) = (open.path.clone(), open.store.clone());
        open.reading =
            Some(tasks::COMPUTE.start(move |_| open_or_built_in(path.as_deref(), &store)));
    }
    if let Some(lost) = Task::finished(&mut open.surveying) {
        notices.set_archive_problems(open.problems(&lost));
    }
    if open.surveying.is_none() && !std::mem::replace(&mut open.is_surveyed, true) {
        let archive = open.archive.clone();
        open.surveying = Some(tasks::COMPUTE.start(move |worker| {
            archive.pair_near_copies(worker);
            archive.lost_versions()
        }));
    }
}
