//! Opening, importing and exporting from the window. The work runs on other threads.

mod dialog;
mod export;
mod new_program;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::prelude::*;
use octant_archive::{Archive, Outcome, View, attach, is_container_name};
use octant_host::{find_listings, path_text};
use octant_machine::Diagnostic;
use octant_player::Task;

pub use self::export::{Format, Region, ShownRegions};
use super::kiosk::Kiosk;
use super::navigation::Scene;
use super::notices::Notice;
use super::{OpenArchive, Phase, UiCommand, open_archive, tasks, unattached};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FileTasks>();
    let drops = take_dropped_files.run_if(not(resource_exists::<Kiosk>));
    app.add_systems(PreUpdate, (drops, report_finished).in_set(Phase::Poll));
    app.add_plugins((dialog::plugin, export::plugin, new_program::plugin));
}

/// What files are chosen for.
#[derive(Clone, Copy)]
pub enum Purpose {
    OpenFolder,
    /// A ZIP file, a disk image or a manifest.
    OpenArchiveFile,
    /// A listing, to be kept among the user's own programs.
    OpenProgram,
    Import,
    Export(Format),
}

pub enum FileCommand {
    Ask(Purpose),
    Use(Purpose, Vec<PathBuf>),
    OpenBuiltIn,
    NewProgram,
    ListUnattached,
}

#[derive(Resource, Default)]
pub struct FileTasks {
    running: Vec<Task<Vec<UiCommand>>>,
    /// In percent, plus one. 0 while nothing is being exported.
    progress: Arc<AtomicU32>,
}

impl FileTasks {
    pub fn progress(&self) -> Option<f32> {
        self.progress.load(Ordering::Relaxed).checked_sub(1).map(|percent| percent as f32 / 100.0)
    }

    /// The commands that `work` gives are executed when it is done.
    fn start(&mut self, work: impl FnOnce() -> Vec<UiCommand> + Send + 'static) {
        self.running.push(tasks::COMPUTE.start(|_| work()));
    }
}

impl FileCommand {
    pub fn execute(self, world: &mut World) {
        let archive = world.resource::<OpenArchive>().archive.clone();
        let (purpose, paths) = match self {
            Self::Ask(purpose) => return dialog::open(world, purpose),
            Self::OpenBuiltIn => return open_archive::switch_to(world, None),
            Self::NewProgram => return new_program::open_dialog(world),
            Self::ListUnattached => return unattached::open_dialog(world),
            Self::Use(purpose, paths) => (purpose, paths),
        };
        let Some(path) = paths.first().cloned() else { return };
        let mut file_tasks = world.resource_mut::<FileTasks>();
        match purpose {
            Purpose::OpenFolder | Purpose::OpenArchiveFile => {
                open_archive::switch_to(world, Some(path))
            }
            Purpose::OpenProgram => {
                file_tasks.start(move || show_own(octant_host::keep_file(&path, &archive), false));
            }
            Purpose::Import => file_tasks.start(move || import(&archive, &paths)),
            Purpose::Export(format) => export::start(world, archive, format, path),
        }
    }
}

/// For a program that has just been added to the user's own.
fn show_own(added: Result<String, Diagnostic>, is_edited: bool) -> Vec<UiCommand> {
    match added {
        Ok(id) if is_edited => vec![UiCommand::Reopen, UiCommand::Edit(id)],
        Ok(id) => vec![UiCommand::Reopen, UiCommand::show(View::Entry(id))],
        Err(problem) => vec![UiCommand::Notify(Notice::Problem(problem))],
    }
}

fn import(archive: &Archive, paths: &[PathBuf]) -> Vec<UiCommand> {
    let mut notices = Vec::new();
    for path in paths {
        match find_listings(path) {
            Err(problem) => notices.push(Notice::Problem(problem)),
            Ok(listings) => notices.extend(listings.iter().map(|found| {
                let result = attach(archive, found, None);
                match &result.outcome {
                    Outcome::Failed(problem) => {
                        Notice::Problem(Diagnostic::error(problem.kind, result.to_string()))
                    }
                    _ => Notice::Info(result.to_string()),
                }
            })),
        }
    }
    notices.into_iter().map(UiCommand::Notify).chain([UiCommand::Reopen]).collect()
}

/// A folder is opened, and so is a container that is dropped on the welcome. Files are imported.
fn take_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    scene: Res<State<Scene>>,
    mut commands: MessageWriter<UiCommand>,
) {
    let dropped = |event: &FileDragAndDrop| match event {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    };
    let paths: Vec<PathBuf> = drops.read().filter_map(dropped).collect();
    if let Some(first) = paths.first() {
        let is_opened =
            first.is_dir() || *scene == Scene::Welcome && is_container_name(&path_text(first));
        let purpose = if is_opened { Purpose::OpenFolder } else { Purpose::Import };
        commands.write(UiCommand::File(FileCommand::Use(purpose, paths)));
    }
}

fn report_finished(mut file_tasks: ResMut<FileTasks>, mut commands: MessageWriter<UiCommand>) {
    file_tasks.running.retain(|task| task.poll().map(|done| commands.write_batch(done)).is_none());
}
