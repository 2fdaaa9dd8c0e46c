//! Choosing a race, its lanes and its radius.

use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};
use octant_archive::{Race, View};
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
    let races = archive.races();
    let current = races.iter().position(|race| race.id == scene.player.race().id);
    let mut chosen = current;
    egui::ComboBox::from_id_salt("race")
        .selected_text(RichText::new(&scene.player.race().title).heading())
        .show_ui(ui, |ui| {
            for (index, race) in races.iter().enumerate() {
                ui.selectable_value(&mut chosen, Some(index), &race.title);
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
        cx.send(UiCommand::show(View::Race(races[index].id.clone())));
    }
}

fn choose_lanes(ui: &mut Ui, cx: &mut UiContext, scene: &RaceScene) {
    let before: Vec<String> =
        scene.player.race().lanes.iter().map(|lane| lane.entry.clone()).collect();
    let mut entries = before.clone();
    if entries.len() < *Race::LANES.end() {
        entries.extend(
            widgets::pick_entry(ui, "add", "Add lane", 96.0, cx.archive())
                .map(|entry| entry.id.clone()),
        );
    }
    if entries.len() > *Race::LANES.start() {
        egui::ComboBox::from_id_salt("remove").selected_text("Remove").width(80.0).show_ui(
            ui,
            |ui| {
                for (index, lane) in scene.player.race().lanes.iter().enumerate() {
                    let title = lane.title.as_ref().unwrap_or(&lane.entry);
                    if ui
                        .selectable_label(false, format!("{}  {title}", lanes::letter(index)))
                        .clicked()
                    {
                        entries.remove(index);
                    }
                }
            },
        );
    }
    if entries != before {
        cx.send(UiCommand::show(View::Race(Race::between(entries.iter().map(String::as_str)).id)));
    }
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
