//! Choosing a race, its lanes and its radius.

use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};
use octant_archive::{Race, View};
use octant_race::RADIUS;

use super::{Track, lanes};
use crate::window::desk::Desk;
use crate::window::shortcuts::Shortcut;
use crate::window::{Order, theme, widgets};

pub(super) fn draw(ui: &mut Ui, desk: &mut Desk, track: &mut Track) {
    ui.horizontal(|ui| {
        choose_race(ui, desk, track);
        choose_lanes(ui, desk, track);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            track.viewer.inspect_button(ui, |button| button);
            true_circle(ui, track);
            radius(ui, track);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let label = track.race.label.split_whitespace().collect::<Vec<_>>().join(" ");
                ui.add(egui::Label::new(theme::note(label)).truncate());
            });
        });
    });
}

fn choose_race(ui: &mut Ui, desk: &mut Desk, track: &Track) {
    let races = track.archive.races();
    let current = races.iter().position(|race| race.id == track.race.id);
    let mut chosen = current;
    egui::ComboBox::from_id_salt("race")
        .selected_text(RichText::new(&track.race.title).heading())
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
        desk.order(Order::show(View::Race(races[index].id.clone())));
    }
}

fn choose_lanes(ui: &mut Ui, desk: &mut Desk, track: &Track) {
    let before: Vec<String> = track.race.lanes.iter().map(|lane| lane.entry.clone()).collect();
    let mut entries = before.clone();
    if entries.len() < *Race::LANES.end() {
        entries.extend(
            widgets::pick_entry(ui, "add", "Add lane", 96.0, &track.archive)
                .map(|entry| entry.id.clone()),
        );
    }
    if entries.len() > *Race::LANES.start() {
        egui::ComboBox::from_id_salt("remove").selected_text("Remove").width(80.0).show_ui(
            ui,
            |ui| {
                for (index, lane) in track.race.lanes.iter().enumerate() {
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
        desk.order(Order::show(View::Race(Race::between(entries.iter().map(String::as_str)).id)));
    }
}

fn true_circle(ui: &mut Ui, track: &mut Track) {
    let Some(Ok(heat)) = &track.heat else { return };
    let score = &heat.board.standings[heat.leader].score;
    let (Some(outline), Some(picture)) = (&score.outline, &score.course.picture) else { return };
    let button = ui.add(Button::new("True circle").selected(track.shows_true_circle));
    if !button.on_hover_text("Magnify the pixels, and draw the true circle over them").clicked() {
        return;
    }
    track.shows_true_circle ^= true;
    // At 60 degrees the methods' differences show best.
    let (circle, frame) = (outline.circle, &score.course.frame);
    let place = frame.place_of(
        picture,
        [circle.centre.0 + circle.radius * 0.5, circle.centre.1 - circle.radius * 0.866],
    );
    match place.filter(|_| track.shows_true_circle) {
        Some([x, y]) => track.viewer.zoom_to(frame, (x, y, 24.0)),
        None => track.viewer.zoom = track.framing,
    }
}

fn radius(ui: &mut Ui, track: &mut Track) {
    let Some(Ok(heat)) = &track.heat else { return };
    let (Some((least, most)), Some(shown)) = (heat.radii, heat.radius) else { return };
    let mut radius = track.cue.set.get(RADIUS).copied().unwrap_or(shown);
    ui.spacing_mut().slider_width = 120.0;
    let slider = ui.add(
        egui::Slider::new(&mut radius, least..=most)
            .integer()
            .clamping(egui::SliderClamping::Edits),
    );
    ui.label(theme::muted("Radius"));
    if slider.changed() {
        track.set_radius(radius);
    }
}
