//! Importing and exporting from the window. Dialogs and work both run on other threads.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::prelude::*;
use octant_archive::{Archive, Outcome, View, attach, find_listings};
use octant_machine::{Diagnostic, PeriodTime};

use super::exhibit::Exhibit;
use super::job::{self, Job};
use super::kiosk::Kiosk;
use super::library::Notice;
use super::race::Track;
use super::{Library, Order, Phase};
use crate::export::{Export, StillStyle, Subject};

const EXPORT_LIMIT: PeriodTime = PeriodTime::from_secs(300);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Transfers>();
    let drops = import_dropped_files.run_if(not(resource_exists::<Kiosk>));
    app.add_systems(Update, (drops, report_transfers).in_set(Phase::Input));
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
}

#[derive(Resource, Default)]
pub struct Transfers {
    jobs: Vec<Option<Job<Vec<Order>>>>,
    /// In percent, plus one. 0 while nothing is being exported.
    progress: Arc<AtomicU32>,
}

impl Transfers {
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
            Self::AskToImport => Job::start(move || {
                let dialog =
                    rfd::FileDialog::new().set_title("Import listings, articles or disk images");
                dialog.pick_files().map_or_else(Vec::new, |paths| import(&archive, &paths))
            }),
            Self::Import(paths) => Job::start(move || import(&archive, &paths)),
            Self::AskToExport(format) => {
                let subject = subject(world, archive, format);
                let progress = world.resource::<Transfers>().progress.clone();
                Job::start(move || {
                    let notice = subject.and_then(|subject| export(&subject, format, &progress));
                    let notice = notice.unwrap_or_else(|problem| Some(Notice::Problem(problem)));
                    notice.map(Order::Notify).into_iter().collect()
                })
            }
        };
        world.resource_mut::<Transfers>().jobs.push(Some(job));
    }
}

fn import(archive: &Archive, paths: &[PathBuf]) -> Vec<Order> {
    let mut notices = Vec::new();
    for path in paths {
        match find_listings(path) {
            Err(problem) => notices.push(Notice::Problem(problem)),
            Ok(listings) => notices.extend(listings.iter().map(|found| {
                let result = attach(archive, found, None);
                match result.outcome {
                    Outcome::Failed(_) => Notice::Problem(Diagnostic::error(result.to_string())),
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
        _ => Err(Diagnostic::error("nothing that can be exported is shown")),
    }
}

/// `None` if the dialog was cancelled.
fn export(
    subject: &Subject,
    format: Format,
    percent: &AtomicU32,
) -> Result<Option<Notice>, Diagnostic> {
    let dialog = rfd::FileDialog::new().set_title("Export");
    let (path, style) = match format {
        Format::Still(style) => (dialog.set_file_name("picture.png").save_file(), style),
        Format::Animation => (dialog.set_file_name("animation.gif").save_file(), default()),
        Format::Scoreboard => (dialog.set_file_name("scoreboard.csv").save_file(), default()),
        Format::Site => (dialog.pick_folder(), default()),
    };
    let Some(path) = path else { return Ok(None) };
    let progress = |share: f32| {
        let now = (share * 100.0) as u32 + 1;
        if percent.swap(now, Ordering::Relaxed) != now {
            job::wake();
        }
    };
    progress(0.0);
    let written =
        Export { path: &path, style, limit: EXPORT_LIMIT, progress: &progress }.write(subject);
    percent.store(0, Ordering::Relaxed);
    written.map(|()| Some(Notice::News(format!("Exported to {}", path.display()))))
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
