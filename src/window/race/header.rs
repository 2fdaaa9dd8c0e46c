//! Choosing a race, its lanes and its radius.

use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};
use octant_archive::{Entry, Lane, Race, Version, View};
use octant_player::Score;

use super::{RaceScene, lanes};
use crate::window::context::UiContext;
use crate::window::shortcuts::Shortcut;
use crate::window::{UiCommand, theme, widgets};

pub(super) fn draw(ui: &mut Ui, cx: &mut UiContext, scene: &mut RaceScene) {
    ui.horizontal(|ui| {
        choose_race(ui, cx, scene);
        choose_lanes(ui, cx, scene);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            scene.viewer.inspect_button(ui, |button| button);
            true_circle(ui, scene);
            radius(ui, scene);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let label =
                    scene.player.race().label.split_whitespace().collect::<Vec<_>>().join(" ");
                ui.add(egui::Label::new(theme::note(label)).truncate());
            });
        });
    });
}

fn choose_race(ui: &mut Ui, cx: &mut UiContext, scene: &RaceScene) {
    let archive = cx.archive().clone();
    let races = archive.races().iter().chain(&cx.navigator.own_race);
    let races: Vec<(String, String)> =
        races.map(|race| (race.id.clone(), race.title.clone())).collect();
    let current = races.iter().position(|(id, _)| *id == scene.player.race().id);
    let mut chosen = current;
    egui::ComboBox::from_id_salt("race")
        .selected_text(RichText::new(&scene.player.race().title).heading())
        .show_ui(ui, |ui| {
            for (index, (_, title)) in races.iter().enumerate() {
                ui.selectable_value(&mut chosen, Some(index), title);
            }
            if ui.selectable_label(false, "A new, empty race").clicked() {
                cx.send(UiCommand::SetOwnRace(Race::between([])));
            }
        });
    for (shortcut, step) in
        [(Shortcut::Next, 1), (Shortcut::Previous, races.len().saturating_sub(1))]
    {
        if !races.is_empty() && shortcut.pressed(ui) {
            chosen = Some(current.map_or(0, |index| (index + step) % races.len()));
        }
    }
    if let Some(index) = chosen.filter(|_| chosen != current) {
        cx.send(UiCommand::show(View::Race(races[index].0.clone())));
    }
}

/// A change to the lanes of any race makes it the user's own.
fn choose_lanes(ui: &mut Ui, cx: &mut UiContext, scene: &mut RaceScene) {
    let mut race = scene.player.race().clone();
    if race.lanes.len() < *Race::LANES.end()
        && let Some(entry) = widgets::pick_entry(ui, "add", "Add lane", 96.0, cx)
    {
        let versions = entry.versions();
        scene.adding = Some((entry, versions));
    }
    race.lanes.extend(
        choose_version(ui, &mut scene.adding).map(|entry| Lane { entry, ..Lane::default() }),
    );
    if !race.lanes.is_empty() {
        egui::ComboBox::from_id_salt("remove").selected_text("Remove").width(80.0).show_ui(
            ui,
            |ui| {
                for (index, lane) in scene.player.race().lanes.iter().enumerate() {
                    let title = scene.round().map_or_else(
                        || cx.archive().title_of(&lane.entry),
                        |round| round.board.standings[index].title.clone(),
                    );
                    if ui
                        .selectable_label(false, format!("{}  {title}", lanes::letter(index)))
                        .clicked()
                    {
                        race.lanes.remove(index);
                    }
                }
            },
        );
    }
    if race != *scene.player.race() {
        cx.send(UiCommand::SetOwnRace(race));
    }
}

/// Gives the lane's name once there is no more to ask.
fn choose_version(ui: &Ui, adding: &mut Option<(Entry, Vec<Version>)>) -> Option<String> {
    if let Some((entry, _)) = adding.take_if(|(_, versions)| versions.len() < 2) {
        return Some(entry.id.clone());
    }
    let (entry, versions) = adding.as_ref()?;
    let mut chosen = None;
    let answer = widgets::dialog(ui, &format!("Which version of {}?", entry.title), |ui| {
        ui.horizontal_wrapped(|ui| {
            for version in versions {
                if ui.button(version.to_string()).clicked() {
                    chosen = Some(format!("{}@{version}", entry.id));
                }
            }
        });
    });
    adding.take_if(|_| chosen.is_some() || answer.should_close());
    chosen
}

fn true_circle(ui: &mut Ui, scene: &mut RaceScene) {
    let Some(Ok(round)) = scene.player.round() else { return };
    let selected = &round.board.standings[round.selected()].score;
    let Ok(Score { result, outline: Some(outline), .. }) = selected else { return };
    let Some(picture) = &result.picture else { return };
    let button = ui.add(Button::new("True circle").selected(scene.shows_true_circle));
    if !button.on_hover_text("Magnify the pixels, and draw the true circle over them").clicked() {
        return;
    }
    scene.shows_true_circle ^= true;
    // At 60 degrees the methods' differences show best.
    let (circle, frame) = (outline.circle, &result.frame);
    let place = frame.place_of(
        picture,
        [circle.centre.0 + circle.radius * 0.5, circle.centre.1 - circle.radius * 0.866],
    );
    match place.filter(|_| scene.shows_true_circle) {
        Some([x, y]) => scene.viewer.zoom_to(frame, (x, y, 24.0)),
        None => scene.viewer.zoom = scene.usual_zoom.unwrap_or_default(),
    }
}

fn radius(ui: &mut Ui, scene: &mut RaceScene) {
    let Some((mut radius, (least, most))) = scene.player.radius() else { return };
    ui.spacing_mut().slider_width = 120.0;
    let slider = ui.add(
        egui::Slider::new(&mut radius, least..=most)
            .integer()
            .clamping(egui::SliderClamping::Edits),
    );
    ui.label(theme::muted("Radius"));
    if slider.changed() {
        scene.player.set_radius(radius);
    }
}
