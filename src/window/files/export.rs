//! Exporting what the window shows.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_egui::egui::{self, Ui};
use octant_archive::{Archive, Published, View};
use octant_export::SiteReport;
use octant_host::OutputFolder;
use octant_machine::{Diagnostic, DiagnosticKind};

use super::FileTasks;
use crate::export::{Export, NO_PLAYER, StillStyle, Subject};
use crate::window::exhibit::ExhibitScene;
use crate::window::notices::Notice;
use crate::window::race::RaceScene;
use crate::window::{UiCommand, screenshot, tasks};

/// For the file dialog to go, and its shade over the window.
const FRAMES_BEFORE_CAPTURE: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShownRegions>();
    app.add_systems(Update, capture_region.run_if(resource_exists::<CaptureRequest>));
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Still(StillStyle),
    /// A part of the window, pixel for pixel.
    AsShown(Region),
    Animation,
    Sound,
    Scoreboard,
    Site,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    Screens,
    Results,
}

/// Where each [`Region`] was last drawn, in physical pixels.
#[derive(Resource, Default)]
pub struct ShownRegions([URect; 2]);

impl ShownRegions {
    pub fn note(&mut self, ui: &Ui, region: Region, rect: egui::Rect) {
        let pixels = |at: egui::Pos2| (Vec2::new(at.x, at.y) * ui.pixels_per_point()).as_uvec2();
        self.0[region as usize] = URect::from_corners(pixels(rect.min), pixels(rect.max));
    }
}

impl Format {
    /// The menu's items for a view.
    pub fn all_for(view: Option<&View>, is_touring: bool) -> Vec<(&'static str, Self)> {
        let mut items = match view {
            Some(View::Entry(_)) => vec![
                ("The screen as shown…", Self::AsShown(Region::Screens)),
                ("The picture through the CRT…", Self::Still(StillStyle::Crt)),
                ("The picture in its true shape…", Self::Still(StillStyle::Aspect)),
                ("The raw picture…", Self::Still(StillStyle::Raw)),
                ("The run as a GIF…", Self::Animation),
                ("The sound as WAV…", Self::Sound),
            ],
            Some(View::Race(_)) => vec![
                ("The lanes as shown…", Self::AsShown(Region::Screens)),
                ("The plot or scoreboard as shown…", Self::AsShown(Region::Results)),
                ("The race as a GIF…", Self::Animation),
                ("The scoreboard as CSV…", Self::Scoreboard),
            ],
            _ => Vec::new(),
        };
        items.retain(|(_, format)| !is_touring || *format != Self::AsShown(Region::Results));
        items.push(("The exhibit as web pages…", Self::Site));
        items
    }
}

#[derive(Resource)]
struct CaptureRequest {
    region: Region,
    path: PathBuf,
    archive: Archive,
    frames_waited: u32,
}

pub(super) fn start(world: &mut World, archive: Archive, format: Format, path: PathBuf) {
    let subject = subject(world, archive.clone(), format);
    if let (Format::AsShown(region), Ok(_)) = (format, &subject) {
        return world.insert_resource(CaptureRequest { region, path, archive, frames_waited: 0 });
    }
    let mut file_tasks = world.resource_mut::<FileTasks>();
    let percent = file_tasks.progress.clone();
    file_tasks.start(move || {
        let path =
            if format == Format::Site { OutputFolder::within(&path, &archive) } else { path };
        let written = subject.and_then(|subject| write(&subject, format, &path, &percent));
        report(written, &path)
    });
}

fn report(written: Result<Option<SiteReport>, Diagnostic>, path: &Path) -> Vec<UiCommand> {
    let about = |site: SiteReport| {
        let lack = if site.has_player { String::new() } else { format!(" But {NO_PLAYER}.") };
        format!(
            ". Open index.html there. It holds {} of the archive's files, which files.html lists, and none of your imports or edits.{lack}",
            site.published.len()
        )
    };
    let done = |site: Option<_>| {
        Notice::Info(format!(
            "Exported to {}{}",
            path.display(),
            site.map(about).unwrap_or_default()
        ))
    };
    vec![UiCommand::Notify(written.map_or_else(Notice::Problem, done))]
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

fn write(
    subject: &Subject,
    format: Format,
    path: &Path,
    percent: &AtomicU32,
) -> Result<Option<SiteReport>, Diagnostic> {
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

fn capture_region(mut request: ResMut<CaptureRequest>, mut commands: Commands) {
    // The picture comes back from the renderer some frames later.
    tasks::wake();
    request.frames_waited += 1;
    if request.frames_waited == FRAMES_BEFORE_CAPTURE {
        commands.spawn(Screenshot::primary_window()).observe(save_region);
    }
}

fn save_region(
    captured: On<ScreenshotCaptured>,
    request: Res<CaptureRequest>,
    regions: Res<ShownRegions>,
    mut file_tasks: ResMut<FileTasks>,
    mut commands: Commands,
) {
    let (window, part) = (captured.image.clone(), regions.0[request.region as usize]);
    let (path, archive) = (request.path.clone(), request.archive.clone());
    file_tasks.start(move || {
        let png = screenshot::to_png(window, Some(part));
        report(
            png.and_then(|png| octant_host::write_output(&path, &png, &[&archive])).map(|()| None),
            &path,
        )
    });
    commands.remove_resource::<CaptureRequest>();
}
