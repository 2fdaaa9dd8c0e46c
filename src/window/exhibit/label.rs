//! The wall label, and what a visitor can do from it.

use bevy_egui::egui::{self, Ui};
use octant_archive::View;

use super::Exhibit;
use crate::window::desk::Desk;
use crate::window::playback::Speed;
use crate::window::{Order, theme, widgets};

/// The rest are in `octant check`.
const MOST_WARNINGS: usize = 5;
const SLIDER_ROOM: f32 = 180.0;
const MOST_PARTNERS: usize = 6;

pub(super) fn draw(ui: &mut Ui, desk: &mut Desk, exhibit: &mut Exhibit) {
    let entry = exhibit.listing.entry.clone();
    ui.label(theme::note(entry.facts().join(" · ")));
    if !exhibit.partners.is_empty() || exhibit.versions.len() > 1 || !exhibit.sliders.is_empty() {
        ui.horizontal_wrapped(|ui| {
            diff_buttons(ui, desk, exhibit);
            sliders(ui, exhibit);
        });
    }
    desk.markdown(ui, &entry.label);
    if let Some(advice) = exhibit.import_advice.as_ref().filter(|_| !desk.is_kiosk()) {
        ui.label(theme::note(advice));
    }
    if let Ok(run) = &exhibit.run {
        run.lane()
            .machine()
            .warnings()
            .iter()
            .take(MOST_WARNINGS)
            .for_each(|warning| widgets::problem(ui, warning));
    }
}

fn diff_buttons(ui: &mut Ui, desk: &mut Desk, exhibit: &Exhibit) {
    let listing = &exhibit.listing;
    for (title, id) in exhibit.partners.iter().take(MOST_PARTNERS) {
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
            desk.order(Order::show(listing.diff_with(id)));
        }
    }
    let earlier = exhibit.versions.iter().take_while(|&&version| version != listing.version).last();
    if let Some(earlier) = earlier
        && ui.button(format!("Diff with {earlier}")).clicked()
    {
        desk.order(Order::show(View::Diff(
            format!("{}@{earlier}", listing.entry.id),
            listing.name(),
        )));
    }
}

fn sliders(ui: &mut Ui, exhibit: &mut Exhibit) {
    let mut is_changed = false;
    for (name, (least, most), value) in &mut exhibit.sliders {
        let is_whole = [*least, *most, *value].iter().all(|number| number.fract() == 0.0);
        let slider = egui::Slider::new(value, *least..=*most)
            .clamping(egui::SliderClamping::Edits)
            .text(name.as_str());
        ui.spacing_mut().slider_width = 80.0;
        // A slider is several widgets, which do not wrap as one.
        if ui.available_size_before_wrap().x < SLIDER_ROOM
            && ui.cursor().left() > ui.max_rect().left()
        {
            ui.end_row();
        }
        if ui.add(if is_whole { slider.integer() } else { slider.max_decimals(4) }).changed() {
            exhibit.cue.set.insert(name.clone(), *value);
            is_changed = true;
        }
    }
    if is_changed {
        // Somebody who has chosen to run flat out wants each new picture at once.
        let is_flat_out =
            exhibit.run.as_ref().is_ok_and(|run| run.playback.speed == Speed::FlatOut);
        exhibit.rerun();
        if let (Ok(run), true) = (&mut exhibit.run, is_flat_out) {
            run.playback.speed = Speed::FlatOut;
        }
    }
}
