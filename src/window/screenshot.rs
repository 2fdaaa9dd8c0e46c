//! `--screenshot`: lets the view run its course, saves the window and exits.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use octant_archive::write_output;
use octant_machine::{Diagnostic, DiagnosticKind, PeriodTime};

use super::exhibit::Exhibit;
use super::race::Track;
use super::{Phase, job};

/// Frames in which nothing may be left to do, since layout and shading take a few to settle.
const QUIET_FRAMES: u32 = 8;

#[derive(Resource)]
struct Sitting {
    path: PathBuf,
    at: Option<PeriodTime>,
    quiet_frames: u32,
}

pub(super) fn install(app: &mut App, path: &Path, at: Option<PeriodTime>) {
    app.insert_resource(Sitting { path: path.to_owned(), at, quiet_frames: 0 });
    app.add_systems(Update, capture_when_still.after(Phase::Emulate));
}

fn capture_when_still(
    mut sitting: ResMut<Sitting>,
    exhibit: Option<ResMut<Exhibit>>,
    track: Option<ResMut<Track>>,
    mut commands: Commands,
) {
    job::wake();
    let is_posed = exhibit.is_none_or(|mut exhibit| exhibit.pose(sitting.at))
        && track.is_none_or(|mut track| track.pose(sitting.at));
    let is_still = is_posed && job::all_done() || sitting.quiet_frames >= QUIET_FRAMES;
    sitting.quiet_frames = if is_still { sitting.quiet_frames + 1 } else { 0 };
    if sitting.quiet_frames == QUIET_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(save_and_exit);
    }
}

fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    sitting: Res<Sitting>,
    mut exit: MessageWriter<AppExit>,
) {
    let saved = to_png(captured.image.clone()).and_then(|png| write_output(&sitting.path, &png));
    exit.write(
        saved
            .inspect_err(|problem| eprintln!("{problem}"))
            .map_or(AppExit::error(), |()| AppExit::Success),
    );
}

fn to_png(image: Image) -> Result<Vec<u8>, Diagnostic> {
    let rgb = image
        .try_into_dynamic()
        .map_err(|error| Diagnostic::error(DiagnosticKind::Host, error.to_string()))?
        .to_rgb8();
    let (width, height) = (rgb.width() as usize, rgb.height() as usize);
    let image = octant_machine::Image {
        width,
        height,
        pixels: rgb.pixels().map(|pixel| pixel.0).collect(),
    };
    image.to_png()
}
