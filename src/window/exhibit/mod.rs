//! One entry, running: its screen, source, label and timing.

mod keyboard;
mod label;
mod margin;
mod memory;
mod panels;
mod presentation;
mod screen_panel;
mod source;
mod timing;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use octant_archive::{Cue, Listing, Panel};
use octant_player::{EntryPlayer, Worker};

pub use self::label::EntryDetails;
use self::source::SourcePanel;
use super::kiosk::Kiosk;
use super::navigation::{self, Scene};
use super::screen::Viewer;
use super::{Layer, Phase, tasks};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, keyboard::pass_keys_to_program.in_set(Phase::Input));
    app.add_systems(Update, advance_run.run_if(in_state(Scene::Exhibit)).in_set(Phase::Emulate));
    let panels = panels::draw.run_if(in_state(Scene::Exhibit));
    app.add_systems(EguiPrimaryContextPass, panels.in_set(Layer::Scene));
    app.add_systems(OnExit(Scene::Exhibit), navigation::remove::<ExhibitScene>);
}

#[derive(Resource)]
pub struct ExhibitScene {
    pub player: EntryPlayer,
    details: EntryDetails,
    source: SourcePanel,
    viewer: Viewer,
    /// A cue's, which waits until the program has set its mode and the frame's size is known.
    cued_zoom: Option<(f32, f32, f32)>,
    /// The pixel that was last gone to.
    pinned: Option<[usize; 2]>,
    panel: Panel,
    planes: memory::Planes,
    /// The first of the few lines of source that a kiosk shows.
    first_line_shown: usize,
}

impl ExhibitScene {
    pub fn open(listing: Listing, cue: Cue, worker: &Worker) -> Self {
        let (cued_zoom, panel) = (cue.zoom, cue.panel.unwrap_or_default());
        let player = EntryPlayer::open(listing, cue, worker);
        Self {
            details: EntryDetails::of(player.listing()),
            source: SourcePanel::of(&player),
            player,
            viewer: Viewer::default(),
            cued_zoom,
            pinned: None,
            panel,
            planes: default(),
            first_line_shown: 1,
        }
    }

    /// The variables and constants that the source sets to a number.
    pub fn numbers(&self) -> &[(String, f64)] {
        &self.details.numbers
    }

    /// The cue that would bring a visitor to what is shown now.
    pub fn present_cue(&self) -> Cue {
        let zoom = self.player.run().ok().and_then(|run| self.viewer.cued_zoom(run.lane().frame()));
        let panel = Some(self.panel).filter(|&panel| panel != Panel::Source);
        Cue { zoom, panel, ..self.player.present_cue() }
    }

    /// Takes a new label and the like, while the program runs on.
    pub fn refresh(&mut self, listing: Listing, details: EntryDetails) {
        self.player.refresh(listing);
        self.details = details;
    }
}

fn advance_run(mut scene: ResMut<ExhibitScene>, kiosk: Option<Res<Kiosk>>, time: Res<Time<Real>>) {
    let scene = &mut *scene;
    if scene.player.advance(tasks::frame_time(&time)) {
        scene.source = SourcePanel::of(&scene.player).with_layout_of(&scene.source);
        (scene.pinned, scene.planes) = default();
    }
    if let Some(run) =
        scene.player.run_mut().filter(|_| kiosk.is_none_or(|kiosk| !kiosk.is_presenting()))
    {
        run.playback.trace_selected();
    }
    if let Ok(run) = scene.player.run()
        && let Some(zoom) = scene.cued_zoom.take_if(|_| !run.playback.is_seeking())
    {
        scene.viewer.zoom_to(run.lane().frame(), zoom);
    }
}
