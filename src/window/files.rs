//! Importing and exporting from the window. The file dialog is drawn in it, so it needs nothing of
//! the desktop, and the work runs on other threads.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use egui_file_dialog::{DialogState, FileDialog};
use octant_archive::{Archive, Outcome, View, attach, find_listings};
use octant_machine::{Diagnostic, DiagnosticKind, PeriodTime};

use super::desk::Desk;
use super::exhibit::Exhibit;
use super::job::{self, Job};
use super::kiosk::Kiosk;
use super::library::Notice;
use super::race::Track;
use super::{Layer, Library, Order, Phase};
use crate::export::{Export, StillStyle, Subject};

const EXPORT_LIMIT: PeriodTime = PeriodTime::from_secs(300);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Transfers>();
    let drops = import_dropped_files.run_if(not(resource_exists::<Kiosk>));
    app.add_systems(Update, (drops, report_transfers).in_set(Phase::Input));
    app.add_systems(EguiPrimaryContextPass, draw_dialog.in_set(Layer::Overlay));
}

#[derive(Clone, Copy)]
pub enum Format {
    Still(StillStyle),
    Animation,
    Scoreboard,
    Site,
}

pub enum FileOrder {
    AskToImport,
    Import(Vec<PathBuf>),
    AskToExport(Format),
    Export(Format, PathBuf),
}

#[derive(Resource, Default)]
pub struct Transfers {
    /// With the format to export, or `None` to import.
    dialog: Option<(FileDialog, Option<Format>)>,
    /// Where the last dialog was left.
    folder: Option<PathBuf>,
    jobs: Vec<Option<Job<Vec<Order>>>>,
    /// In percent, plus one. 0 while nothing is being exported.
    progress: Arc<AtomicU32>,
}

impl Transfers {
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

impl FileOrder {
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

    pub fn carry_out(self, world: &mut World) {
        let archive = world.resource::<Library>().archive.clone();
        let job = match self {
            Self::AskToImport => return world.resource_mut::<Transfers>().ask(None),
            Self::AskToExport(format) => {
                return world.resource_mut::<Transfers>().ask(Some(format));
            }
            Self::Import(paths) => Job::start(move || import(&archive, &paths)),
            Self::Export(format, path) => {
                let subject = subject(world, archive, format);
                let percent = world.resource::<Transfers>().progress.clone();
                Job::start(move || {
                    let written =
                        subject.and_then(|subject| export(&subject, format, &path, &percent));
                    let done = |()| Notice::News(format!("Exported to {}", path.display()));
                    vec![Order::Notify(written.map_or_else(Notice::Problem, done))]
                })
            }
        };
        world.resource_mut::<Transfers>().jobs.push(Some(job));
    }
}

fn draw_dialog(mut desk: Desk, mut transfers: ResMut<Transfers>) {
    let Some((dialog, format)) = &mut transfers.dialog else { return };
    let (order, chosen) = match (dialog.update(&desk.context()).state().clone(), *format) {
        (DialogState::Open, _) => return,
        (DialogState::Picked(path), Some(format)) => {
            (Some(FileOrder::Export(format, path.clone())), Some(path))
        }
        (DialogState::PickedMultiple(paths), _) => {
            (Some(FileOrder::Import(paths.clone())), paths.into_iter().next())
        }
        _ => (None, None),
    };
    transfers.dialog = None;
    transfers.folder =
        chosen.and_then(|path| Some(path.parent()?.to_owned())).or(transfers.folder.take());
    order.into_iter().for_each(|order| desk.order(Order::File(order)));
}

fn import(archive: &Archive, paths: &[PathBuf]) -> Vec<Order> {
    let mut notices = Vec::new();
    for path in paths {
        match find_listings(path) {
            Err(problem) => notices.push(Notice::Problem(problem)),
            Ok(listings) => notices.extend(listings.iter().map(|found| {
                let result = attach(archive, found, None);
                match result.outcome {
                    Outcome::Failed(_) => {
                        Notice::Problem(Diagnostic::error(DiagnosticKind::Io, result.to_string()))
                    }
                    _ => Notice::News(result.to_string()),
                }
            })),
        }
    }
    notices.into_iter().map(Order::Notify).chain([Order::Refresh]).collect()
}

fn subject(world: &World, archive: Archive, format: Format) -> Result<Subject, Diagnostic> {
    match (format, world.get_resource::<Exhibit>(), world.get_resource::<Track>()) {
        (Format::Site, ..) => Ok(Subject::Exhibit(archive)),
        (Format::Still(_), Some(exhibit), _) => exhibit.frame().map(Subject::Still),
        (_, Some(exhibit), _) => exhibit.program().map(Subject::Run),
        (_, _, Some(track)) => track.subject(),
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
            job::wake();
        }
    };
    progress(0.0);
    let written = Export { path, style, limit: EXPORT_LIMIT, progress: &progress }.write(subject);
    percent.store(0, Ordering::Relaxed);
    written
}

fn import_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    mut orders: MessageWriter<Order>,
) {
    let dropped = |event: &FileDragAndDrop| match event {
        FileDragAndDrop::DroppedFile { path_buf, .. } => Some(path_buf.clone()),
        _ => None,
    };
    let paths: Vec<PathBuf> = drops.read().filter_map(dropped).collect();
    if !paths.is_empty() {
        orders.write(Order::File(FileOrder::Import(paths)));
    }
}

fn report_transfers(mut transfers: ResMut<Transfers>, mut orders: MessageWriter<Order>) {
    orders.write_batch(transfers.jobs.iter_mut().filter_map(Job::finished).flatten());
    transfers.jobs.retain(Option::is_some);
}
