//! `--screenshot`: lets the view play to its end, saves the window and exits.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use octant_machine::{Diagnostic, DiagnosticKind, PeriodTime};
use octant_player::Command;

use super::exhibit::ExhibitScene;
use super::navigation::Navigator;
use super::race::RaceScene;
use super::{OpenArchive, Phase, tasks};

/// Frames in which nothing may be left to do, since layout and shading take a few to settle.
const QUIET_FRAMES: u32 = 8;

#[derive(Resource)]
struct ScreenshotRequest {
    path: PathBuf,
    at: Option<PeriodTime>,
    is_paused: bool,
    quiet_frames: u32,
}

pub(super) fn install(app: &mut App, path: &Path, at: Option<PeriodTime>) {
    let path = path.to_owned();
    app.insert_resource(ScreenshotRequest { path, at, is_paused: false, quiet_frames: 0 });
    app.add_systems(Update, (pause_at_moment, capture_when_still).chain().after(Phase::Emulate));
}

fn pause_at_moment(
    mut request: ResMut<ScreenshotRequest>,
    navigator: Res<Navigator>,
    exhibit: Option<ResMut<ExhibitScene>>,
    race: Option<ResMut<RaceScene>>,
) {
    if request.is_paused || navigator.is_preparing() {
        return;
    }
    if let Some(run) = exhibit.and_then(|exhibit| exhibit.into_inner().player.run_mut()) {
        run.pause_for_picture(request.at, &tasks::COMPUTE.worker());
    }
    if let Some(mut race) = race {
        if race.player.round().is_none_or(|round| round.is_ok_and(|round| round.is_provisional())) {
            return;
        }
        if let Some(playback) = race.player.round_mut().map(|round| &mut round.playback) {
            playback.execute(Command::Seek(request.at.unwrap_or(playback.length())));
        }
    }
    request.is_paused = true;
}

fn capture_when_still(mut request: ResMut<ScreenshotRequest>, mut commands: Commands) {
    tasks::wake();
    let is_still = request.is_paused && tasks::all_done() || request.quiet_frames >= QUIET_FRAMES;
    request.quiet_frames = if is_still { request.quiet_frames + 1 } else { 0 };
    if request.quiet_frames == QUIET_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(save_and_exit);
    }
}

fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    request: Res<ScreenshotRequest>,
    open: Res<OpenArchive>,
    mut exit: MessageWriter<AppExit>,
) {
    let saved = to_png(captured.image.clone(), None)
        .and_then(|png| octant_host::write_output(&request.path, &png, &[&open.archive]));
    exit.write(
        saved.map_err(crate::terminal::report).map_or(AppExit::error(), |()| AppExit::Success),
    );
}

/// The whole of a captured window, or a part of it.
pub fn to_png(window: Image, part: Option<URect>) -> Result<Vec<u8>, Diagnostic> {
    let failed = |error: bevy::image::IntoDynamicImageError| {
        Diagnostic::error(DiagnosticKind::Host, error.to_string())
    };
    let mut whole = window.try_into_dynamic().map_err(failed)?;
    if let Some(part) = part {
        whole = whole.crop_imm(part.min.x, part.min.y, part.width(), part.height());
    }
    let rgb = whole.to_rgb8();
    let (width, height) = (rgb.width() as usize, rgb.height() as usize);
    let image = octant_machine::Image {
        width,
        height,
        pixels: rgb.pixels().map(|pixel| pixel.0).collect(),
    };
    image.to_png()
}
