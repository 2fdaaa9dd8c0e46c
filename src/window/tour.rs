//! Guided tours: a strip of text under the view that each step sets up.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Button, Layout, TextStyle, Ui};
use octant_player::TourStep;

use super::context::UiContext;
use super::shortcuts::Shortcut;
use super::{Layer, UiCommand, theme};

const TEXT_SIZE: f32 = 17.0;
const HEADING_WIDTH: f32 = 250.0;
const STRIP_HEIGHT: f32 = 132.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw_strip.in_set(Layer::Tour));
}

fn draw_strip(mut cx: UiContext) {
    let Some(current) = cx.navigator.tour.clone().filter(|_| !cx.is_presenting()) else { return };
    let (tour, step) = (current.tour(), current.step());
    cx.draw("tour", |ui, cx| {
        let frame = theme::panel(theme::INSET).inner_margin(egui::Margin::symmetric(24, 14));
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
                            controls(ui, cx, &current)
                        });
                    },
                );
                ui.add_space(16.0);
                egui::ScrollArea::vertical().id_salt(current.number()).auto_shrink(false).show(
                    ui,
                    |ui| {
                        ui.vertical(|ui| {
                            ui.set_max_width(ui.available_width().min(900.0));
                            let styles = &mut ui.style_mut().text_styles;
                            styles.insert(TextStyle::Body, egui::FontId::proportional(TEXT_SIZE));
                            styles.insert(
                                TextStyle::Monospace,
                                egui::FontId::monospace(TEXT_SIZE - 2.0),
                            );
                            cx.markdown(ui, &step.text);
                        });
                    },
                );
            });
        });
    });
}

fn controls(ui: &mut Ui, cx: &mut UiContext, current: &TourStep) {
    let back = ui.add_enabled(current.place().0 > 1, Button::new("Back"));
    if (back.clicked() || Shortcut::Previous.pressed(ui))
        && let Some(previous) = current.previous()
    {
        cx.send(UiCommand::show(previous.view()));
    }
    let name = if current.is_last() { "Next tour" } else { "Next" };
    if (ui.add(Button::new(name).selected(true)).clicked() || Shortcut::Next.pressed(ui))
        && let Some(next) = current.next(cx.archive())
    {
        cx.send(UiCommand::show(next.view()));
    }
    if ui.button("Leave").clicked() || Shortcut::Leave.pressed(ui) {
        cx.send(UiCommand::show(current.step().view.clone()));
    }
    let (number, count) = current.place();
    let place = format!("{number}/{count}");
    ui.add(egui::Label::new(theme::note(place)).extend());
}
