//! Guided tours: a strip of text under the view that each step sets up.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Button, Layout, TextStyle, Ui};
use octant_archive::{Archive, Cue, Tour, View};

use super::desk::Desk;
use super::shortcuts::Shortcut;
use super::{Layer, Order, theme};

const TEXT_SIZE: f32 = 17.0;
const HEADING_WIDTH: f32 = 250.0;
const STRIP_HEIGHT: f32 = 132.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Guide>();
    app.add_systems(EguiPrimaryContextPass, draw_strip.in_set(Layer::Guide));
}

/// The tour under way, and the index of its step.
#[derive(Resource, Default)]
pub struct Guide(pub Option<(Tour, usize)>);

impl Guide {
    pub fn is_touring(&self) -> bool {
        self.0.is_some()
    }

    /// If `view` is a step of a tour, gives what the step shows. Any other view ends the tour.
    pub fn go_to(&mut self, archive: &Archive, view: &View) -> Option<(View, Cue)> {
        self.0 = None;
        let View::Tour(id, number) = view else { return None };
        let tour = archive.tour(id).ok()?;
        let index = number.saturating_sub(1).min(tour.steps.len() - 1);
        self.0 = Some((tour.clone(), index));
        Some((tour.steps[index].view.clone(), tour.steps[index].cue.clone()))
    }

    /// The next step, going on to the next tour and round to the first.
    pub fn onwards(&self, archive: &Archive) -> Option<View> {
        let mut tours = archive.tours().iter().filter(|tour| !tour.steps.is_empty());
        let next = match &self.0 {
            Some((tour, index)) if index + 1 < tour.steps.len() => {
                return Some(View::Tour(tour.id.clone(), index + 2));
            }
            Some((tour, _)) => tours.clone().skip_while(|other| other.id != tour.id).nth(1),
            None => None,
        };
        next.or_else(|| tours.next()).map(|tour| View::Tour(tour.id.clone(), 1))
    }
}

fn draw_strip(mut desk: Desk, guide: Res<Guide>) {
    let Some((tour, index)) = &guide.0 else { return };
    let step = &tour.steps[*index];
    desk.draw("tour", |ui, desk| {
        let frame = theme::panel(theme::WELL).inner_margin(egui::Margin::symmetric(24, 14));
        egui::Panel::bottom("tour").frame(frame).exact_size(STRIP_HEIGHT).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(
                    egui::vec2(HEADING_WIDTH, ui.available_height()),
                    Layout::top_down(Align::Min),
                    |ui| {
                        ui.set_width(HEADING_WIDTH);
                        ui.add(
                            egui::Label::new(theme::note(&tour.title).color(theme::ACCENT))
                                .truncate(),
                        );
                        ui.heading(&step.title);
                        ui.with_layout(Layout::left_to_right(Align::Max), |ui| {
                            controls(ui, desk, &guide, tour, *index)
                        });
                    },
                );
                ui.add_space(16.0);
                egui::ScrollArea::vertical().id_salt(index).auto_shrink(false).show(ui, |ui| {
                    ui.vertical(|ui| {
                        ui.set_max_width(ui.available_width().min(900.0));
                        let styles = &mut ui.style_mut().text_styles;
                        styles.insert(TextStyle::Body, egui::FontId::proportional(TEXT_SIZE));
                        styles
                            .insert(TextStyle::Monospace, egui::FontId::monospace(TEXT_SIZE - 2.0));
                        desk.markdown(ui, &step.text);
                    });
                });
            });
        });
    });
}

fn controls(ui: &mut Ui, desk: &mut Desk, guide: &Guide, tour: &Tour, index: usize) {
    let is_last = index + 1 == tour.steps.len();
    if (ui.add_enabled(index > 0, Button::new("Back")).clicked() | Shortcut::Previous.pressed(ui))
        && index > 0
    {
        desk.order(Order::show(View::Tour(tour.id.clone(), index)));
    }
    let next = ui.add(Button::new(if is_last { "Next tour" } else { "Next" }).selected(true));
    if (next.clicked() || Shortcut::Next.pressed(ui))
        && let Some(view) = guide.onwards(&desk.library.archive)
    {
        desk.order(Order::show(view));
    }
    if ui.button("Leave").clicked() || Shortcut::Leave.pressed(ui) {
        desk.order(Order::show(tour.steps[index].view.clone()));
    }
    ui.add(egui::Label::new(theme::note(format!("{}/{}", index + 1, tour.steps.len()))).extend());
}
