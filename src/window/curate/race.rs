//! Curating the race on show.

use bevy_egui::egui::{Button, Ui};
use octant_archive::{Change, Race, View};

use super::form::Field;
use super::{Curation, unused_id};
use crate::window::context::UiContext;
use crate::window::race::RaceScene;
use crate::window::theme;

pub(super) fn draw(ui: &mut Ui, cx: &mut UiContext, curation: &mut Curation, scene: &RaceScene) {
    let (races, shown) = (cx.archive().races(), scene.player.race());
    let put = |race: Race| Ok(Change::PutRace(race));
    if let Some(race) = races.iter().find(|race| race.id == shown.id) {
        let (form, owner) = (&mut curation.form, ("race", &race.id));
        form.edit(ui, owner, Field::line("Title"), &race.title, |title| {
            put(Race { title, ..race.clone() })
        });
        form.edit(ui, owner, Field::markdown("Label"), &race.label, |label| {
            put(Race { label, ..race.clone() })
        });
        if let Some(tour) = cx.archive().tour_showing(&View::Race(race.id.clone())) {
            let title = &tour.title;
            ui.label(theme::note(format!("To remove it, first remove its step from “{title}”.")));
        } else if ui.button("Remove this race").clicked() {
            curation.apply([Change::RemoveRace(race.id.clone())]);
            curation.show_when_saved = Some(View::Gallery);
        }
        return;
    }
    let race = scene.player.race_as_set();
    // The manifest travels with the archive, and these do not.
    let is_private = |name: &str| {
        let found = cx.archive().locate(name).ok();
        found.is_none_or(|(entry, version)| {
            cx.curated_entry(&entry.id).is_none()
                || version.is_some_and(|v| v != entry.own_version().to_string())
        })
    };
    if race.lanes.iter().any(|lane| is_private(&lane.entry)) {
        ui.label(theme::note("A lane is one of your own programs or versions, so the saved race runs on this computer only."));
    }
    if ui.add_enabled(race.check_size().is_ok(), Button::new("Save this race")).clicked() {
        let id = unused_id("race", races.iter().map(|race| race.id.as_str()));
        curation.apply([Change::PutRace(Race {
            title: format!("Race {}", races.len() + 1),
            id: id.clone(),
            ..race
        })]);
        curation.show_when_saved = Some(View::Race(id));
    }
}
