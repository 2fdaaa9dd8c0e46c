//! A kiosk runs all day, so it draws no frame that looks like the one before.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use bevy_egui::egui::ClippedPrimitive;
use bevy_egui::egui::epaint::Primitive;
use bevy_egui::{EguiPostUpdateSet, EguiRenderOutput};

use super::Kiosk;
use crate::window::screen::ShadingQueue;
use crate::window::tasks;

/// How often a running program is looked at while its picture stands still.
const POLL_INTERVAL: Duration = Duration::from_millis(40);
/// A new size reaches the renderer a frame late.
const FRAMES_AFTER_A_CHANGE: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    let skip = skip_unchanged_frames.after(EguiPostUpdateSet::ProcessOutput);
    app.add_systems(PostUpdate, skip.before(EguiPostUpdateSet::PostProcessOutput));
}

fn skip_unchanged_frames(
    kiosk: Option<Res<Kiosk>>,
    view: Single<(&mut Camera, &EguiRenderOutput)>,
    shading: Res<ShadingQueue>,
    mut redraws: ResMut<Messages<RequestRedraw>>,
    mut last: Local<Vec<ClippedPrimitive>>,
    mut unchanged_for: Local<u32>,
) {
    let (mut camera, output) = view.into_inner();
    let is_presenting = kiosk.is_some_and(|kiosk| kiosk.is_presenting());
    let has_new_shapes = !is_presenting || !look_alike(&last, &output.paint_jobs);
    if is_presenting && has_new_shapes {
        last.clone_from(&output.paint_jobs);
    }
    let has_new_textures = !output.textures_delta.is_empty();
    *unchanged_for = if has_new_shapes || has_new_textures { 0 } else { *unchanged_for + 1 };
    let is_drawn = *unchanged_for < FRAMES_AFTER_A_CHANGE || !shading.is_empty();
    if camera.is_active != is_drawn {
        camera.is_active = is_drawn;
    }
    // A frame that is not drawn does not wait for the monitor, so the next must wait for a timer.
    if !is_drawn && redraws.drain().count() > 0 {
        tasks::wake_within(POLL_INTERVAL);
    }
}

fn look_alike(old: &[ClippedPrimitive], new: &[ClippedPrimitive]) -> bool {
    let is_same = |(old, new): (&ClippedPrimitive, &ClippedPrimitive)| {
        old.clip_rect == new.clip_rect
            && matches!((&old.primitive, &new.primitive), (Primitive::Mesh(a), Primitive::Mesh(b)) if a == b)
    };
    old.len() == new.len() && old.iter().zip(new).all(is_same)
}
