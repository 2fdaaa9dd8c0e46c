//! Importing and exporting from the window. The file dialog is drawn in it, so it needs nothing of
//! the desktop, and the work runs on other threads.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use egui_file_dialog::{DialogState, FileDialog};
use octant_archive::{Archive, Outcome, Published, View, attach};
use octant_host::find_listings;
use octant_machine::{Diagnostic, DiagnosticKind};
use octant_player::Task;

use super::context::UiContext;
use super::exhibit::ExhibitScene;
use super::kiosk::Kiosk;
use super::notices::Notice;
use super::race::RaceScene;
use super::{Layer, OpenArchive, Phase, UiCommand, tasks, unattached};
use crate::export::{Export, StillStyle, Subject};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FileTasks>();
    let drops = import_dropped_files.run_if(not(resource_exists::<Kiosk>));
    app.add_systems(PreUpdate, (drops, report_finished).in_set(Phase::Poll));
    app.add_systems(EguiPrimaryContextPass, draw_dialog.in_set(Layer::Overlay));
}

#[derive(Clone, Copy)]
pub enum Format {
    Still(StillStyle),
    Animation,
    Scoreboard,
    Site,
}

impl Format {
    fn caveat(self) -> &'static str {
        match self {
            Self::Site => {
                ". The pages hold the archive's own files, and none of your imports or edits."
            }
            _ => "",
        }
    }
}

pub enum FileCommand {
    AskToImport,
    Import(Vec<PathBuf>),
    AskToExport(Format),
    Export(Format, PathBuf),
    ListUnattached,
}

#[derive(Resource, Default)]
pub struct FileTasks {
    /// With the format to export, or `None` to import.
    dialog: Option<(FileDialog, Option<Format>)>,
    /// Where the last dialog was left.
    folder: Option<PathBuf>,
    running: Vec<Task<Vec<UiCommand>>>,
    /// In percent, plus one. 0 while nothing is being exported.
    progress: Arc<AtomicU32>,
}

impl FileTasks {
    fn ask(&mut self, format: Option<Format>) {
        let (title, name) = match format {
            None => ("Import listings, saved articles or disk images", ""),
            Some(Format::Still(_)) => ("Export the picture", "picture.png"),
            Some(Format::Animation) => ("Export an animation", "animation.gif"),
            Some(Format::Scoreboard) => ("Export the scoreboard", "scoreboard.csv"),
            Some(Format::Site) => ("Export web pages into a new folder", "exhibit"),
        };
        let dialog = FileDialog::new().title(title).default_file_name(name).show_devices(false);
        let mut dialog =
            dialog.anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).default_size([720.0, 420.0]);
        if let Some(folder) = &self.folder {
            dialog = dialog.initial_directory(folder.clone());
        }
        if format.is_some() {
            dialog.save_file()
        } else {
            dialog.pick_multiple()
        }
        self.dialog = Some((dialog, format));
    }

    pub fn progress(&self) -> Option<f32> {
        self.progress.load(Ordering::Relaxed).checked_sub(1).map(|percent| percent as f32 / 100.0)
    }
}

impl FileCommand {
    /// The menu's items for a view.
    pub fn exports_for(view: Option<&View>) -> Vec<(&'static str, Format)> {
        let mut items = match view {
            Some(View::Entry(_)) => vec![
                ("Export the picture through the CRT…", Format::Still(StillStyle::Crt)),
                ("Export the picture in its true shape…", Format::Still(StillStyle::Aspect)),
                ("Export the raw picture…", Format::Still(StillStyle::Raw)),
                ("Export the run as a GIF…", Format::Animation),
            ],
            Some(View::Race(_)) => vec![
                ("Export the race as a GIF…", Format::Animation),
                ("Export the scoreboard as CSV…", Format::Scoreboard),
            ],
            _ => Vec::new(),
        };
        items.push(("Export the exhibit as web pages…", Format::Site));
        items
    }

    pub fn execute(self, world: &mut World) {
        let archive = world.resource::<OpenArchive>().archive.clone();
        let task = match self {
            Self::AskToImport => return world.resource_mut::<FileTasks>().ask(None),
            Self::AskToExport(format) => {
                return world.resource_mut::<FileTasks>().ask(Some(format));
            }
            Self::ListUnattached => return unattached::open_dialog(world),
            Self::Import(paths) => tasks::COMPUTE.start(move |_| import(&archive, &paths)),
            Self::Export(format, path) => {
                let subject = subject(world, archive, format);
                let percent = world.resource::<FileTasks>().progress.clone();
                tasks::COMPUTE.start(move |_| {
                    let written =
                        subject.and_then(|subject| export(&subject, format, &path, &percent));
                    let done = |()| {
                        Notice::Info(format!("Exported to {}{}", path.display(), format.caveat()))
                    };
                    vec![UiCommand::Notify(written.map_or_else(Notice::Problem, done))]
                })
            }
        };
        world.resource_mut::<FileTasks>().running.push(task);
    }
}

fn draw_dialog(mut cx: UiContext, mut file_tasks: ResMut<FileTasks>) {
    let Some((dialog, format)) = &mut file_tasks.dialog else { return };
    let (command, chosen) = match (dialog.update(&cx.context()).state().clone(), *format) {
        (DialogState::Open, _) => return,
        (DialogState::Picked(path), Some(format)) => {
            (Some(FileCommand::Export(format, path.clone())), Some(path))
        }
        (DialogState::PickedMultiple(paths), _) => {
            (Some(FileCommand::Import(paths.clone())), paths.into_iter().next())
        }
        _ => (None, None),
    };
    file_tasks.dialog = None;
    file_tasks.folder =
        chosen.and_then(|path| Some(path.parent()?.to_owned())).or(file_tasks.folder.take());
    command.into_iter().for_each(|command| cx.send(UiCommand::File(command)));
}

fn import(archive: &Archive, paths: &[PathBuf]) -> Vec<UiCommand> {
    let mut notices = Vec::new();
    for path in paths {
        match find_listings(path) {
            Err(problem) => notices.push(Notice::Problem(problem)),
            Ok(listings) => notices.extend(listings.iter().map(|found| {
                let result = attach(archive, found, None);
                match result.outcome {
                    Outcome::Failed(ref problem) => {
                        Notice::Problem(Diagnostic::error(problem.kind, result.to_string()))
                    }
                    _ => Notice::Info(result.to_string()),
                }
            })),
        }
    }
    notices.into_iter().map(UiCommand::Notify).chain([UiCommand::Reopen]).collect()
}

fn subject(world: &World, archive: Archive, format: Format) -> Result<Subject, Diagnostic> {
    let run = world.get_resource::<ExhibitScene>().map(|scene| scene.player.run());
    let round = world.get_resource::<RaceScene>().and_then(|scene| scene.player.round());
    match (format, run, round) {
        (Format::Site, ..) => Ok(Subject::Exhibit(archive, Published::default())),
        (_, Some(Err(problem)), _) | (_, _, Some(Err(problem))) => Err(problem.clone()),
        (Format::Still(_), Some(Ok(run)), _) => {
            Ok(Subject::Still(run.lane().frame().clone(), archive))
        }
        (_, Some(Ok(run)), _) => Ok(Subject::Run(run.program())),
        (_, _, Some(Ok(round))) => Ok(Subject::Race(round.lineup.clone())),
        _ => Err(Diagnostic::error(DiagnosticKind::Usage, "nothing that can be exported is shown")),
    }
}

fn export(
    subject: &Subject,
    format: Format,
    path: &Path,
    percent: &AtomicU32,
) -> Result<(), Diagnostic> {
    let style = if let Format::Still(style) = format { style } else { default() };
    let progress = |share: f32| {
        let now = (share * 100.0) as u32 + 1;
        if percent.swap(now, Ordering::Relaxed) != now {
            tasks::wake();
        }
    };
    progress(0.0);
    let written = Export { path, style, limit: None, progress: &progress }.write(subject);
    percent.store(0, Ordering::Relaxed);
    written
}

fn import_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    mut commands: MessageWriter<UiCommand>,
) {
    let dropped = |event: &FileDragAndDrop| match event {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    };
    let paths: Vec<PathBuf> = drops.read().filter_map(dropped).collect();
    if !paths.is_empty() {
        commands.write(UiCommand::File(FileCommand::Import(paths)));
    }
}

fn report_finished(mut file_tasks: ResMut<FileTasks>, mut commands: MessageWriter<UiCommand>) {
    file_tasks.running.retain(|task| task.poll().map(|done| commands.write_batch(done)).is_none());
}
