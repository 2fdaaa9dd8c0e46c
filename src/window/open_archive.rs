//! The open archive, kept in step with its folder or container.

use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use notify_debouncer_full::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, DebouncedEvent, Debouncer, RecommendedCache};
use octant_archive::{Archive, Change, Serial, Unattached};
use octant_host::{DataFolder, open_bare, open_or_built_in};
use octant_machine::{CodePage, Diagnostic, DiagnosticKind};
use octant_player::Task;
use octant_player::survey::Survey;

use super::browse::{EntryList, Thumbnails};
use super::curate::Curation;
use super::editor::Drafts;
use super::navigation::{self, Navigator};
use super::notices::{Notice, Notices};
use super::{Phase, Settings, tasks};

/// Editors save in several steps.
const DEBOUNCE: Duration = Duration::from_millis(80);
/// How often the gallery shows how far a survey has come.
const SURVEY_UPDATES: Duration = Duration::from_millis(400);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (enter_next_archive, follow_the_disk).chain().in_set(Phase::Poll));
    app.add_systems(Update, inspect.in_set(Phase::Input));
}

type Watcher = Debouncer<RecommendedWatcher, RecommendedCache>;

#[derive(Resource)]
pub struct OpenArchive {
    pub archive: Archive,
    /// Grows whenever what the archive holds may have changed.
    pub revision: u64,
    /// What each program does, as far as that is known yet.
    pub survey: Arc<Survey>,
    pub survey_revision: u64,
    /// What [`Archive::unlisted`] gave.
    pub unlisted: Option<(usize, Change)>,
    pub data: DataFolder,
    path: Option<PathBuf>,
    /// The menu's choice, which overrules the manifest.
    code_page: Option<CodePage>,
    /// Why the manifest cannot be read, while an older reading or the bare folder is shown.
    manifest_problem: Option<Diagnostic>,
    is_stale: Arc<AtomicBool>,
    reading: Option<Task<Result<Archive, Diagnostic>>>,
    /// Another archive, which takes this one's place when it is ready.
    next: Option<Task<Result<Self, Diagnostic>>>,
    /// `None` when it is due.
    inspection: Option<Inspection>,
    watcher: Option<notify::Result<Watcher>>,
}

/// What is found out in the background, by reading or running every file.
struct Inspection {
    lost_versions: Task<Vec<Unattached>>,
    unlisted: Task<Option<(usize, Change)>>,
    latest_survey: Arc<Mutex<Option<Survey>>>,
    _surveying: Task<()>,
}

impl Inspection {
    fn start(open: &OpenArchive) -> Self {
        let (archive, data) = (open.archive.clone(), open.data.clone());
        let latest_survey = Arc::new(Mutex::new(None));
        let (slot, shown) = (latest_survey.clone(), open.survey.progress().0);
        let _surveying = tasks::BACKGROUND.start(move |worker| {
            let last_update = Mutex::new(Instant::now());
            let progress = |survey: &Survey| {
                let Ok(mut last) = last_update.lock() else { return };
                // One that has not come as far as the last would undo the gallery's order.
                let is_due = survey.progress().0 > shown && last.elapsed() >= SURVEY_UPDATES;
                if is_due || survey.is_finished() {
                    slot.lock().into_iter().for_each(|mut slot| *slot = Some(survey.clone()));
                    *last = Instant::now();
                    tasks::wake();
                }
            };
            if archive.can_be_curated() {
                octant_host::survey(&archive, &data, worker, &progress);
            }
        });
        let [archive, again] = [(); 2].map(|()| open.archive.clone());
        Self {
            lost_versions: tasks::IO.start(move |_| archive.lost_versions()),
            unlisted: tasks::BACKGROUND.start(move |_| again.unlisted(&Serial)),
            latest_survey,
            _surveying,
        }
    }
}

impl OpenArchive {
    /// Unless `is_strict`, a folder whose manifest cannot be read opens as a bare folder.
    pub fn open(
        path: Option<&Path>,
        data: DataFolder,
        is_strict: bool,
    ) -> Result<Self, Diagnostic> {
        let (archive, manifest_problem) = match (open_or_built_in(path, &data.store()), path) {
            (Ok(archive), _) => (archive, None),
            (Err(problem), Some(path))
                if problem.kind == DiagnosticKind::Manifest && !is_strict =>
            {
                let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
                (open_bare(folder, &data.store())?, Some(problem))
            }
            (Err(problem), _) => return Err(problem),
        };
        let is_stale = Arc::new(AtomicBool::new(false));
        Ok(Self {
            watcher: watch(&archive, path, is_stale.clone()),
            archive,
            revision: 0,
            survey: default(),
            survey_revision: 0,
            unlisted: None,
            path: path.map(Path::to_owned),
            data,
            code_page: None,
            manifest_problem,
            is_stale,
            reading: None,
            next: None,
            inspection: None,
        })
    }

    /// Reads the archive again, on any thread.
    pub fn reader(&self) -> impl FnOnce() -> Result<Archive, Diagnostic> + use<> {
        let (path, store) = (self.path.clone(), self.data.store());
        move || open_or_built_in(path.as_deref(), &store)
    }

    /// With what [`OpenArchive::reader`] gave.
    pub fn replace(&mut self, archive: Archive) {
        self.archive =
            if self.code_page.is_some() { archive.with_code_page(self.code_page) } else { archive };
        // A reading that is still under way may be the older one.
        self.is_stale.fetch_or(self.reading.take().is_some(), Ordering::SeqCst);
        (self.manifest_problem, self.unlisted) = (None, None);
        self.note_new_versions();
    }

    pub fn set_code_page(&mut self, code_page: Option<CodePage>) {
        (self.code_page, self.archive) = (code_page, self.archive.with_code_page(code_page));
        self.note_new_versions();
    }

    /// After a change to the stored versions.
    pub fn note_new_versions(&mut self) {
        self.archive.reload_versions();
        (self.revision, self.inspection) = (self.revision + 1, None);
    }

    fn problems(&self, lost: &[Unattached]) -> Vec<Diagnostic> {
        let lost = lost.iter().map(|versions| {
            versions
                .to_diagnostic()
                .with_help("File > Versions without an entry attaches them again")
        });
        let own = self.manifest_problem.iter().chain(self.archive.problems()).cloned();
        let unwatched =
            self.watcher.iter().filter_map(|watcher| watcher.as_ref().err()).map(|error| {
                Diagnostic::warning(
                    DiagnosticKind::Host,
                    format!("changes on disk will not show: {error}"),
                )
            });
        own.chain(lost).chain(unwatched).collect()
    }
}

/// `None` for the built-in exhibit.
fn watch(
    archive: &Archive,
    path: Option<&Path>,
    is_stale: Arc<AtomicBool>,
) -> Option<notify::Result<Watcher>> {
    // A lone file may lie in a home folder, with everything below it.
    let is_alone = archive.is_single_file() || archive.folder().is_none();
    let depth = if is_alone { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
    let Some(folder) = archive.folder() else {
        // A container is often replaced by a new file, which a watch on the old one would miss.
        let container = path?.canonicalize().ok()?;
        let folder = container.parent()?.to_owned();
        return Some(watch_folder(&folder, depth, move |path| *path == container, is_stale));
    };
    let root = folder.to_owned();
    // Nothing reads what lies in a dot folder such as .git, which can be very busy.
    let is_visible = move |path: &PathBuf| {
        let is_hidden = |part: Component| part.as_os_str().as_encoded_bytes().starts_with(b".");
        !path.strip_prefix(&root).is_ok_and(|inside| inside.components().any(is_hidden))
    };
    Some(watch_folder(folder, depth, is_visible, is_stale))
}

fn watch_folder(
    folder: &Path,
    depth: RecursiveMode,
    is_read: impl Fn(&PathBuf) -> bool + Send + 'static,
    is_stale: Arc<AtomicBool>,
) -> notify::Result<Watcher> {
    let on_change = move |events: DebounceEventResult| {
        let matters = |event: &DebouncedEvent| {
            event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(&is_read)
        };
        if events.is_ok_and(|events| events.iter().any(matters)) {
            is_stale.store(true, Ordering::SeqCst);
            tasks::wake();
        }
    };
    let mut watcher = notify_debouncer_full::new_debouncer(DEBOUNCE, None, on_change)?;
    watcher.watch(folder, depth).map(|()| watcher)
}

/// `None` is the built-in exhibit.
pub(super) fn switch_to(world: &mut World, path: Option<PathBuf>) {
    world.resource_mut::<Drafts>().close_editor();
    let mut open = world.resource_mut::<OpenArchive>();
    let data = open.data.clone();
    open.next =
        Some(tasks::COMPUTE.start(move |_| OpenArchive::open(path.as_deref(), data, false)));
}

fn enter_next_archive(world: &mut World) {
    if world.resource::<OpenArchive>().next.is_none() || !world.resource_mut::<Curation>().finish()
    {
        return;
    }
    let mut open = world.resource_mut::<OpenArchive>();
    let next = match Task::finished(&mut open.next) {
        Some(Ok(next)) => OpenArchive { revision: open.revision + 1, ..next },
        Some(Err(problem)) => {
            return world.resource_mut::<Notices>().push(Notice::Problem(problem));
        }
        None => return,
    };
    let opening = next.archive.opening();
    world.resource_mut::<Settings>().note_opened(next.path.as_deref());
    world.insert_resource(next);
    world.insert_resource(Navigator::default());
    world.insert_resource(Curation::default());
    world.insert_resource(EntryList::default());
    world.insert_resource(Thumbnails::default());
    navigation::show(world, opening, default());
}

fn follow_the_disk(mut open: ResMut<OpenArchive>, mut commands: Commands) {
    match Task::finished(&mut open.reading) {
        Some(Ok(archive)) => {
            open.replace(archive);
            commands.queue(navigation::follow_archive);
        }
        Some(Err(problem)) => (open.manifest_problem, open.inspection) = (Some(problem), None),
        None => {}
    }
    if open.reading.is_none() && open.is_stale.swap(false, Ordering::SeqCst) {
        let read = open.reader();
        open.reading = Some(tasks::COMPUTE.start(|_| read()));
    }
}

fn inspect(mut open: ResMut<OpenArchive>, mut notices: ResMut<Notices>) {
    let inspection = open.inspection.take().unwrap_or_else(|| Inspection::start(&open));
    if let Some(lost) = inspection.lost_versions.poll() {
        notices.set_archive_problems(open.problems(&lost));
    }
    if let Some(unlisted) = inspection.unlisted.poll() {
        open.unlisted = unlisted;
    }
    if let Some(survey) = inspection.latest_survey.lock().ok().and_then(|mut slot| slot.take()) {
        (open.survey, open.survey_revision) = (Arc::new(survey), open.survey_revision + 1);
    }
    open.inspection = Some(inspection);
}
