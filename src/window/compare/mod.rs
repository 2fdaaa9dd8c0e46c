//! Two listings side by side: what changed in the text, and what that changed in the run.

mod runs;
mod text;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Button, Ui};
use octant_archive::{Cue, Layout, Listing, Overrides, Strictness, UsedFiles, Version, View};

use self::runs::RunsPanel;
use self::text::TextDiff;
use super::context::UiContext;
use super::navigation::{self, Scene};
use super::shortcuts::Shortcut;
use super::widgets::{self, SidePanel};
use super::{Layer, UiCommand, theme};

pub(super) fn plugin(app: &mut App) {
    let comparison = draw_comparison.run_if(in_state(Scene::Compare));
    app.add_systems(EguiPrimaryContextPass, comparison.in_set(Layer::Scene));
    app.add_systems(OnExit(Scene::Compare), navigation::remove::<CompareScene>);
}

#[derive(Resource)]
pub struct CompareScene {
    /// The old and the new.
    listings: [Listing; 2],
    versions: [Vec<Version>; 2],
    layout: Layout,
    text: TextDiff,
    runs: RunsPanel,
}

impl CompareScene {
    pub fn open(listings: [Listing; 2], cue: &Cue) -> Self {
        Self {
            versions: listings.each_ref().map(|listing| listing.entry.versions()),
            layout: Layout::for_pair(&listings[0], &listings[1]),
            text: TextDiff::starting_at(cue.line),
            runs: RunsPanel::start(listings.clone(), Overrides::of_cue(cue)),
            listings,
        }
    }

    /// `None` until both have run.
    pub fn used_files(&self) -> Option<Vec<UsedFiles>> {
        Some(self.runs.comparison()?.sides.iter().map(|side| side.files.clone()).collect())
    }
}

fn draw_comparison(mut cx: UiContext, mut comparison: ResMut<CompareScene>) {
    let comparison = &mut *comparison;
    cx.draw("compare", |ui, cx| {
        if cx.is_presenting() {
            return present(ui, cx, comparison);
        }
        let side = SidePanel {
            name: "behaviour",
            side: egui::Panel::right,
            shares: [0.25, 0.18, 0.55],
            room: ui.available_width(),
            fill: theme::PANEL,
        };
        side.show(ui, cx, |ui, cx| comparison.runs.draw(ui, cx));
        egui::Panel::top("sides").frame(theme::panel(theme::BACKGROUND)).show(ui, |ui| {
            ui.columns(2, |columns| {
                (0..).zip(columns).for_each(|(side, ui)| choose_side(ui, cx, comparison, side))
            });
            ui.horizontal_wrapped(|ui| options(ui, cx, comparison));
            if let Some(caveat) = Listing::caveat(&comparison.listings) {
                ui.label(theme::note(caveat).color(theme::ACCENT));
            }
        });
        let frame = egui::Frame::new().fill(theme::INSET);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| comparison.text.draw(ui));
    });
}

/// In the kiosk: both pictures, over the first change.
fn present(ui: &mut Ui, cx: &mut UiContext, comparison: &mut CompareScene) {
    let (frame, height) =
        (theme::panel(theme::BACKGROUND).inner_margin(6), ui.available_height() * 0.55);
    let pictures = egui::Panel::top("pictures").frame(frame).exact_size(height).resizable(false);
    pictures.show(ui, |ui| comparison.runs.draw_side_by_side(ui, cx));
    if let Some(caveat) = Listing::caveat(&comparison.listings) {
        egui::Panel::bottom("caveat")
            .frame(frame)
            .show(ui, |ui| ui.label(theme::note(caveat).color(theme::ACCENT)));
    }
    comparison.text.update(&comparison.listings, comparison.layout, Strictness::Tokens, true);
    let frame = egui::Frame::new().fill(theme::INSET);
    egui::CentralPanel::default().frame(frame).show(ui, |ui| comparison.text.draw(ui));
}

fn choose_side(ui: &mut Ui, cx: &mut UiContext, comparison: &CompareScene, side: usize) {
    let listing = &comparison.listings[side];
    ui.push_id(side, |ui| {
        ui.horizontal(|ui| {
            ui.heading(["A", "B"][side]);
            let width = (ui.available_width() - 150.0).clamp(80.0, 300.0);
            let entry = widgets::pick_entry(ui, "entry", &listing.entry.title, width, cx);
            let version = widgets::pick_version(ui, "version", listing, &comparison.versions[side]);
            let with_version = version.map(|version| format!("{}@{version}", listing.entry.id));
            if let Some(name) = entry.map(|entry| entry.id.clone()).or(with_version) {
                let mut names = comparison.listings.each_ref().map(Listing::name);
                names[side] = name;
                let [old, new] = names;
                cx.send(UiCommand::show(View::Diff(old, new)));
            }
        });
    });
}

fn options(ui: &mut Ui, cx: &mut UiContext, comparison: &mut CompareScene) {
    let stored = &mut cx.settings.stored;
    let mut is_tidy = comparison.layout == Layout::Tidy;
    let mut toggle = |value: &mut bool, name: &str, meaning: &str| {
        *value ^= ui.add(Button::new(name).selected(*value)).on_hover_text(meaning).clicked();
    };
    toggle(&mut stored.unified_diff, "Unified", "One column, in place of two");
    toggle(&mut stored.exact_diff, "Exact", "Count layout, letter case and line numbers too");
    toggle(&mut is_tidy, "Tidy", "One statement to a line  (T)");
    comparison.layout =
        if is_tidy ^ Shortcut::Tidy.pressed(ui) { Layout::Tidy } else { Layout::AsWritten };
    let strictness = if stored.exact_diff { Strictness::Exact } else { Strictness::Tokens };
    comparison.text.update(
        &comparison.listings,
        comparison.layout,
        strictness,
        stored.unified_diff,
    );

    if ui.button("Swap").clicked() {
        let [old, new] = comparison.listings.each_ref().map(Listing::name);
        cx.send(UiCommand::show(View::Diff(new, old)));
    }
    ui.separator();
    comparison.text.navigation(ui);
}
