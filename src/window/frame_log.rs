//! With `RUST_LOG=octant=debug`, logs what each frame costs before it is handed to the renderer.

use std::time::Instant;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(FrameStart(Instant::now()));
    app.add_systems(First, |mut start: ResMut<FrameStart>| start.0 = Instant::now());
    app.add_systems(Last, |start: Res<FrameStart>| {
        debug!("frame: {} µs", start.0.elapsed().as_micros())
    });
}

#[derive(Resource)]
struct FrameStart(Instant);
