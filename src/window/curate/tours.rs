//! Building tours from the views on show.

use bevy_egui::egui::{self, Button, Ui};
use octant_archive::{Change, Cue, Panel, Step, StepField, Tour, View};
use octant_player::KioskLoop;

use super::form::Field;
use super::{Curation, unused_id};
use crate::window::context::UiContext;
use crate::window::exhibit::ExhibitScene;
use crate::window::race::RaceScene;
use crate::window::{UiCommand, navigation, theme};

pub(super) fn draw(
    ui: &mut Ui,
    cx: &mut UiContext,
    curation: &mut Curation,
    exhibit: Option<&ExhibitScene>,
    race: Option<&RaceScene>,
) {
    let archive = cx.archive().clone();
    let tours = archive.tours();
    let chosen =
        tours.iter().find(|tour| Some(&tour.id) == curation.tour.as_ref()).or(tours.first());
    ui.horizontal_wrapped(|ui| {
        if let Some(chosen) = chosen {
            egui::ComboBox::from_id_salt("tour").selected_text(&chosen.title).truncate().show_ui(
                ui,
                |ui| {
                    for tour in tours {
                        ui.selectable_value(&mut curation.tour, Some(tour.id.clone()), &tour.title);
                    }
                },
            );
        }
        if ui.button("New tour").clicked() {
            let id = unused_id("tour", tours.iter().map(|tour| tour.id.as_str()));
            curation.tour = Some(id.clone());
            curation.apply([Change::AddTour { id, title: format!("Tour {}", tours.len() + 1) }]);
        }
    });
    let Some(tour) = chosen else {
        ui.label(theme::note(
            "A tour is a row of views, each with a few words. The kiosk plays it.",
        ));
        return;
    };
    let retitle = |title| Ok(Change::TourTitle { id: tour.id.clone(), title });
    curation.form.edit(
        ui,
        ("tour", &tour.id),
        Field::line("The tour's title"),
        &tour.title,
        retitle,
    );

    let mut step = present_step(cx, exhibit, race);
    if let Some(step) = step.as_mut().filter(|step| exhibit.is_some() && step.cue.panel.is_none()) {
        ui.checkbox(&mut curation.shows_running_lines, "With the running lines in the kiosk");
        step.cue.panel = curation.shows_running_lines.then_some(Panel::Source);
    }
    let hidden = step.as_ref().and_then(|step| archive.hidden_entry_in(&step.view));
    let add = ui.add_enabled(step.is_some(), Button::new("Add this view as a step").selected(true));
    let add =
        add.on_hover_text("With its sliders, zoom, speed and keys, and its moment if it is paused");
    if let Some(step) = step.filter(|_| add.on_disabled_hover_text("Save the race first").clicked())
    {
        // To put an entry on a tour is to choose it.
        let choose =
            hidden.map(|entry| Change::Hide { ids: vec![entry.id.clone()], hidden: false });
        curation.apply(choose.into_iter().chain([Change::AddStep { tour: tour.id.clone(), step }]));
    }
    for index in 0..tour.steps.len() {
        edit_step(ui, cx, curation, tour, index);
    }
    ui.add_space(12.0);
    if ui.button("Remove this tour").clicked() {
        curation.apply([Change::RemoveTour(tour.id.clone())]);
    }
}

fn present_step(
    cx: &UiContext,
    exhibit: Option<&ExhibitScene>,
    race: Option<&RaceScene>,
) -> Option<Step> {
    let view = cx.navigator.view.clone().filter(|view| *view != navigation::own_race())?;
    let (title, text, cue) = match (exhibit, race) {
        (Some(scene), _) => {
            let entry = &scene.player.listing().entry;
            let mut cue = scene.present_cue();
            // Nobody is there to answer a kiosk's program.
            if cue.keys.is_empty() && cue.skip_to.is_none() {
                cx.open.survey.keys_for(entry).clone_into(&mut cue.keys);
            }
            (entry.title.clone(), entry.label.clone(), cue)
        }
        (_, Some(scene)) => {
            let race = scene.player.race();
            (race.title.clone(), race.label.clone(), scene.present_cue())
        }
        _ => (String::new(), String::new(), Cue::default()),
    };
    Some(Step { title, text, view, cue, seconds: None })
}

fn edit_step(ui: &mut Ui, cx: &mut UiContext, curation: &mut Curation, tour: &Tour, index: usize) {
    let (step, id) = (&tour.steps[index], || tour.id.clone());
    let name = if step.title.is_empty() { step.view.to_string() } else { step.title.clone() };
    let heading = egui::CollapsingHeader::new(format!("{}. {name}", index + 1));
    heading.id_salt((&tour.id, index)).show_unindented(ui, |ui| {
        let change = |field| Change::Step { tour: id(), index, field };
        let (form, owner) = (&mut curation.form, ("step", &tour.id, index));
        form.edit(ui, owner, Field::line("Title"), &step.title, |text| {
            Ok(change(StepField::Title(text)))
        });
        form.edit(ui, owner, Field::markdown("Caption"), &step.text, |text| {
            Ok(change(StepField::Text(text)))
        });
        let seconds = step.seconds.map(|seconds| seconds.to_string()).unwrap_or_default();
        form.edit(
            ui,
            owner,
            Field {
                hint: &KioskLoop::USUAL_STAY.to_string(),
                ..Field::line("Seconds in the kiosk")
            },
            &seconds,
            |text| {
                let seconds =
                    text.parse().ok().filter(|seconds| KioskLoop::STAYS.contains(seconds));
                if seconds.is_none() && !text.is_empty() {
                    return Err(format!(
                        "a number from {} to {}",
                        KioskLoop::STAYS.start(),
                        KioskLoop::STAYS.end()
                    ));
                }
                Ok(change(StepField::Seconds(seconds)))
            },
        );
        ui.horizontal(|ui| {
            let is_shown = cx.archive().hidden_entry_in(&step.view).is_none();
            if ui.add_enabled(is_shown, Button::new("Show")).clicked() {
                cx.send(UiCommand::show(View::Tour(id(), index + 1)));
            }
            let moves = [
                ("↑", index.checked_sub(1).map(|index| Change::SwapSteps { tour: id(), index })),
                (
                    "↓",
                    (index + 1 < tour.steps.len()).then(|| Change::SwapSteps { tour: id(), index }),
                ),
                ("Remove", Some(Change::RemoveStep { tour: id(), index })),
            ];
            for (name, change) in moves {
                if ui.add_enabled(change.is_some(), Button::new(name)).clicked() {
                    // What was typed belongs to the step at its present place.
                    curation.finish();
                    curation.apply(change);
                }
            }
        });
    });
    if let Some(entry) = cx.archive().hidden_entry_in(&step.view) {
        ui.horizontal_wrapped(|ui| {
            let note = format!("Left out, because {} is hidden.", entry.title);
            ui.label(theme::note(note).color(theme::ACCENT));
            if ui.small_button("Choose it").clicked() {
                curation.apply([Change::Hide { ids: vec![entry.id.clone()], hidden: false }]);
            }
        });
    }
}
