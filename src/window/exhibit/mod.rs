//! One entry, running: its screen, source, label and timing.

mod editor;
mod keyboard;
mod label;
mod margin;
mod memory;
mod panels;
mod run;
mod source;
mod stage;
mod timing;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use octant_archive::{Cue, Listing, Overrides, Panel, Program, Version};
use octant_machine::{Diagnostic, Frame, PeriodTime};

use self::editor::Editor;
use self::run::Run;
use self::source::SourcePanel;
use super::playback::frame_time;
use super::screen::Viewer;
use super::{Layer, Phase};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, keyboard::pass_keys_to_program.in_set(Phase::Input));
    app.add_systems(Update, advance_run.run_if(resource_exists::<Exhibit>).in_set(Phase::Emulate));
    let panels = panels::draw.run_if(resource_exists::<Exhibit>);
    app.add_systems(EguiPrimaryContextPass, panels.in_set(Layer::Scene));
}

#[derive(Resource)]
pub struct Exhibit {
    /// As stored, before parameters are changed.
    listing: Listing,
    versions: Vec<Version>,
    /// Titles and ids of the entries that it is one click from a diff with.
    partners: Vec<(String, String)>,
    import_advice: Option<String>,
    /// For a repaired version.
    corrections: Vec<String>,
    cue: Cue,
    /// The parameters that this version has, with their ranges and present values.
    sliders: Vec<(String, (f64, f64), f64)>,
    run: Result<Run, Diagnostic>,
    source: SourcePanel,
    viewer: Viewer,
    panel: Panel,
    editor: Option<Editor>,
    planes: memory::Planes,
    has_keyboard: bool,
}

impl Exhibit {
    pub fn open(listing: Listing, cue: Cue) -> Self {
        let entry = &listing.entry;
        let (run, source) = start(&listing, &cue);
        let slider = |parameter: &octant_archive::Parameter| {
            let value = cue
                .set
                .get(&parameter.name)
                .copied()
                .or_else(|| listing.value_of(&parameter.name))?;
            Some((parameter.name.clone(), parameter.range, value))
        };
        // The panel shows BASIC's own line numbers, and not the file's.
        let explain = |correction: &octant_archive::Correction| {
            let line = &listing.source.text()[listing.source.line_span(correction.line).range()];
            format!("Line {}: {correction}", line.split_whitespace().next().unwrap_or_default())
        };
        Self {
            versions: entry.versions(),
            partners: entry
                .partners()
                .iter()
                .map(|other| (other.title.clone(), other.id.clone()))
                .collect(),
            import_advice: entry.import_advice(),
            corrections: listing.corrections.iter().map(explain).collect(),
            sliders: entry.parameters.iter().filter_map(slider).collect(),
            run,
            source,
            viewer: Viewer::default(),
            panel: cue.panel.unwrap_or_default(),
            editor: None,
            planes: default(),
            has_keyboard: false,
            listing,
            cue,
        }
    }

    pub fn is_editing(&self) -> bool {
        self.editor.is_some()
    }

    /// What the screen shows now.
    pub fn frame(&self) -> Result<Frame, Diagnostic> {
        let run = self.run.as_ref().map_err(Clone::clone)?;
        Ok(Frame::clone(run.lane().frame()))
    }

    /// A fresh copy of what is running.
    pub fn program(&self) -> Result<Program, Diagnostic> {
        load(&self.listing, &self.cue)
    }

    /// Brings the run to `moment`, or to its end, over as many calls as that takes.
    pub fn pose(&mut self, moment: Option<PeriodTime>) -> bool {
        self.run.as_mut().map_or(true, |run| run.pose(moment))
    }

    /// Runs again after a change to the listing or a parameter.
    fn rerun(&mut self) {
        let (run, mut source) = start(&self.listing, &self.cue);
        source.keep_choices_of(&self.source);
        (self.run, self.source) = (run, source);
    }
}

fn load(listing: &Listing, cue: &Cue) -> Result<Program, Diagnostic> {
    listing.load(&Overrides::of_cue(cue))
}

/// A listing that does not compile is still shown, with the place marked.
fn start(listing: &Listing, cue: &Cue) -> (Result<Run, Diagnostic>, SourcePanel) {
    match load(listing, cue) {
        Ok(program) => {
            let source = SourcePanel::of_program(&program, &cue.set);
            (Ok(Run::start(program, cue)), source)
        }
        Err(problem) => {
            let source = SourcePanel::of_problem(listing, &problem);
            (Err(problem), source)
        }
    }
}

fn advance_run(mut exhibit: ResMut<Exhibit>, time: Res<Time<Real>>) {
    let Exhibit { run: Ok(run), has_keyboard, viewer, cue, .. } = &mut *exhibit else { return };
    run.advance(frame_time(&time), *has_keyboard);
    // The frame's size is known only once the program has set its mode.
    if let Some(zoom) = cue.zoom.take_if(|_| !run.playback.is_seeking()) {
        viewer.zoom_to(run.lane().frame(), zoom);
    }
}
