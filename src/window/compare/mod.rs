//! Two listings side by side: what changed in the text, and what that changed in the run.

mod behaviour;
mod text;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Button, Ui};
use octant_archive::{Cue, Layout, Listing, Overrides, Strictness, Version, View};

use self::behaviour::Behaviour;
use self::text::TextDiff;
use super::desk::Desk;
use super::shortcuts::Shortcut;
use super::widgets::{self, Pane};
use super::{Layer, Order, theme};

pub(super) fn plugin(app: &mut App) {
    let comparison = draw_comparison.run_if(resource_exists::<Comparison>);
    app.add_systems(EguiPrimaryContextPass, comparison.in_set(Layer::Scene));
}

#[derive(Resource)]
pub struct Comparison {
    /// The old and the new.
    listings: [Listing; 2],
    versions: [Vec<Version>; 2],
    layout: Layout,
    text: TextDiff,
    behaviour: Behaviour,
}

impl Comparison {
    pub fn open(listings: [Listing; 2], cue: Cue) -> Self {
        Self {
            versions: listings.each_ref().map(|listing| listing.entry.versions()),
            layout: Layout::for_pair(&listings[0], &listings[1]),
            text: TextDiff::starting_at(cue.line),
            behaviour: Behaviour::start(listings.clone(), Overrides::of_cue(&cue)),
            listings,
        }
    }
}

fn draw_comparison(mut desk: Desk, mut comparison: ResMut<Comparison>) {
    let comparison = &mut *comparison;
    desk.draw("compare", |ui, desk| {
        let side = Pane {
            name: "behaviour",
            side: egui::Panel::right,
            shares: [0.25, 0.18, 0.55],
            room: ui.available_width(),
            fill: theme::PANEL,
        };
        side.show(ui, desk, |ui, desk| comparison.behaviour.draw(ui, desk));
        egui::Panel::top("sides").frame(theme::panel(theme::WALL)).show(ui, |ui| {
            ui.columns(2, |columns| {
                (0..).zip(columns).for_each(|(side, ui)| choose_side(ui, desk, comparison, side))
            });
            ui.horizontal_wrapped(|ui| options(ui, desk, comparison));
            if let Some(caveat) = Listing::caveat(&comparison.listings) {
                ui.label(theme::note(caveat).color(theme::ACCENT));
            }
        });
        let frame = egui::Frame::new().fill(theme::WELL);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| comparison.text.draw(ui));
    });
}

fn choose_side(ui: &mut Ui, desk: &mut Desk, comparison: &Comparison, side: usize) {
    let listing = &comparison.listings[side];
    ui.push_id(side, |ui| {
        ui.horizontal(|ui| {
            ui.heading(["A", "B"][side]);
            let width = (ui.available_width() - 150.0).clamp(80.0, 300.0);
            let entry = widgets::pick_entry(
                ui,
                "entry",
                &listing.entry.title,
                width,
                &desk.library.archive,
            );
            let version = widgets::pick_version(ui, "version", listing, &comparison.versions[side]);
            let with_version = version.map(|version| format!("{}@{version}", listing.entry.id));
            if let Some(name) = entry.map(|entry| entry.id.clone()).or(with_version) {
                let mut names = comparison.listings.each_ref().map(Listing::name);
                names[side] = name;
                let [old, new] = names;
                desk.order(Order::show(View::Diff(old, new)));
            }
        });
    });
}

fn options(ui: &mut Ui, desk: &mut Desk, comparison: &mut Comparison) {
    let stored = &mut desk.settings.stored;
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
        desk.order(Order::show(View::Diff(new, old)));
    }
    ui.separator();
    comparison.text.navigation(ui);
}
