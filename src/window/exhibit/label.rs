//! The wall label, and what a visitor can do from it.

use bevy_egui::egui::{self, Ui};
use octant_archive::{Correction, Cue, KioskView, Listing, Race, Version, View};
use octant_machine::Diagnostic;
use octant_player::EntryPlayer;

use super::ExhibitScene;
use crate::window::context::UiContext;
use crate::window::editor::Drafts;
use crate::window::{UiCommand, theme, widgets};

/// The rest are in `octant check`.
const MOST_WARNINGS: usize = 5;
const SLIDER_ROOM: f32 = 180.0;
const MOST_PARTNERS: usize = 6;

/// What is shown of an entry and takes reading files to find out.
pub struct EntryDetails {
    pub(super) versions: Vec<Version>,
    /// Titles and ids of the entries that it is one click from a diff with.
    partners: Vec<(String, String)>,
    import_advice: Option<String>,
    compiled_notice: Option<Diagnostic>,
    pub(super) numbers: Vec<(String, f64)>,
    /// For a repaired version.
    pub(super) corrections: Vec<String>,
}

impl EntryDetails {
    pub fn of(listing: &Listing) -> Self {
        let entry = &listing.entry;
        // The panels ask for it later, when it must be known.
        entry.role();
        // The panel shows BASIC's own line numbers, and not the file's.
        let explain = |correction: &Correction| {
            let line = &listing.source.text()[listing.source.line_span(correction.line).range()];
            format!("Line {}: {correction}", line.split_whitespace().next().unwrap_or_default())
        };
        let partners = entry.partners().into_iter().take(MOST_PARTNERS);
        Self {
            versions: entry.versions(),
            partners: partners.map(|other| (other.title.clone(), other.id.clone())).collect(),
            import_advice: entry.import_advice(),
            compiled_notice: listing.compiled_notice(),
            numbers: listing.assigned_numbers(),
            corrections: listing.corrections.iter().map(explain).collect(),
        }
    }
}

pub(super) fn draw(ui: &mut Ui, cx: &mut UiContext, scene: &mut ExhibitScene, drafts: &mut Drafts) {
    let ExhibitScene { player, details, .. } = scene;
    let entry = player.listing().entry.clone();
    details.compiled_notice.iter().for_each(|notice| widgets::problem(ui, notice));
    ui.label(theme::note(entry.facts().join(" · ")));
    ui.horizontal_wrapped(|ui| {
        if cx.offers(KioskView::Compare) {
            diff_buttons(ui, cx, player.listing(), details);
        }
        if (player.run().is_ok() || drafts.is_editing()) && !cx.is_kiosk() {
            race_button(ui, cx, player.listing(), drafts);
        }
        keys_button(ui, cx, player);
        sliders(ui, player);
    });
    cx.markdown(ui, &entry.label);
    if let Some(advice) = details.import_advice.as_ref().filter(|_| !cx.is_kiosk()) {
        ui.label(theme::note(advice));
    }
    let elsewhere = player.files().taken_elsewhere();
    if !elsewhere.is_empty() {
        let paths: Vec<String> = elsewhere.into_iter().collect();
        ui.label(theme::note(format!("Taken from elsewhere in the archive: {}", paths.join(", "))));
    }
    if let Ok(run) = player.run() {
        run.lane()
            .machine()
            .warnings()
            .iter()
            .take(MOST_WARNINGS)
            .for_each(|warning| widgets::problem(ui, warning));
    }
}

fn race_button(ui: &mut Ui, cx: &mut UiContext, listing: &Listing, drafts: &mut Drafts) {
    if !ui.button("Race it").on_hover_text("Add this version to your race").clicked() {
        return;
    }
    if drafts.is_editing() {
        drafts.race_when_saved();
        ui.request_repaint();
    } else {
        enter_in_race(cx, listing);
    }
}

pub(super) fn enter_in_race(cx: &mut UiContext, listing: &Listing) {
    let mut race = cx.navigator.own_race.clone().unwrap_or_else(|| Race::between([]));
    race.enter(listing.name());
    cx.send(UiCommand::SetOwnRace(race));
}

/// The way to the thumbnail's picture, for a program that asks questions first.
fn keys_button(ui: &mut Ui, cx: &mut UiContext, player: &EntryPlayer) {
    let keys = cx.open.survey.keys_for(&player.listing().entry).to_owned();
    if keys.is_empty() || !player.run().is_ok_and(|run| run.typed().is_empty()) {
        return;
    }
    let hint = format!("Types {}, as for its thumbnail", keys.replace('\n', " ⏎ ").trim());
    if ui.button("Answer for me").on_hover_text(hint).clicked() {
        let cue = Cue { keys, set: player.values().clone(), ..Cue::default() };
        let view = cx.navigator.view.clone().unwrap_or(View::Entry(player.listing().name()));
        cx.send(UiCommand::Show(view, Box::new(cue)));
    }
}

fn diff_buttons(ui: &mut Ui, cx: &mut UiContext, listing: &Listing, details: &EntryDetails) {
    for (title, id) in &details.partners {
        if ui
            .add(
                egui::Button::new(format!(
                    "Diff with {}",
                    title.split(':').next().unwrap_or(title)
                ))
                .truncate(),
            )
            .clicked()
        {
            cx.send(UiCommand::show(listing.diff_with(id)));
        }
    }
    let earlier = details.versions.iter().take_while(|&&version| version != listing.version).last();
    if let Some(earlier) = earlier
        && ui.button(format!("Diff with {earlier}")).clicked()
    {
        cx.send(UiCommand::show(View::Diff(
            format!("{}@{earlier}", listing.entry.id),
            listing.name(),
        )));
    }
}

fn sliders(ui: &mut Ui, player: &mut EntryPlayer) {
    let mut changed = None;
    for slider in player.sliders() {
        ui.spacing_mut().slider_width = 80.0;
        // A slider is several widgets, which do not wrap as one.
        if ui.available_size_before_wrap().x < SLIDER_ROOM
            && ui.cursor().left() > ui.max_rect().left()
        {
            ui.end_row();
        }
        changed = widgets::parameter(ui, slider, |bar| bar.text(&slider.name)).or(changed);
    }
    if let Some((name, value)) = changed {
        player.set_parameter(&name, value);
    }
}
