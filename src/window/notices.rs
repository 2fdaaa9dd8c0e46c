//! Messages under the bar, which stay until they are dismissed.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Layout};
use octant_machine::Diagnostic;

use super::context::UiContext;
use super::shortcuts::Shortcut;
use super::{Layer, theme, widgets};

/// The oldest give way past this.
const MOST_NOTICES: usize = 50;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notices>();
    app.add_systems(EguiPrimaryContextPass, draw_notices.in_set(Layer::Notices));
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Info(String),
    Problem(Diagnostic),
}

#[derive(Resource, Default)]
pub struct Notices {
    shown: Vec<Notice>,
    /// What was wrong with the archive when it was last read, dismissed or not.
    of_archive: Vec<Notice>,
}

impl Notices {
    pub fn push(&mut self, notice: Notice) {
        self.shown.retain(|old| *old != notice);
        self.shown.drain(..self.shown.len().saturating_sub(MOST_NOTICES));
        self.shown.push(notice);
    }

    /// Problems that have been mended go, and those that were dismissed do not come back.
    pub fn set_archive_problems(&mut self, problems: Vec<Diagnostic>) {
        let now: Vec<Notice> =
            problems.into_iter().take(MOST_NOTICES).map(Notice::Problem).collect();
        self.shown.retain(|notice| now.contains(notice) || !self.of_archive.contains(notice));
        self.shown.extend(now.iter().filter(|notice| !self.of_archive.contains(notice)).cloned());
        self.of_archive = now;
    }
}

fn draw_notices(mut cx: UiContext, mut notices: ResMut<Notices>) {
    if notices.shown.is_empty() || cx.is_kiosk() {
        return;
    }
    cx.draw("notices", |ui, _| {
        egui::Panel::top("notices").frame(theme::panel(theme::RAISED)).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                if ui.button("Dismiss").clicked() || Shortcut::Leave.pressed(ui) {
                    notices.shown.clear();
                    ui.request_repaint();
                }
                let list =
                    egui::ScrollArea::vertical().max_height(130.0).min_scrolled_height(130.0);
                list.auto_shrink([false, true]).show(ui, |ui| {
                    ui.vertical(|ui| {
                        for notice in &notices.shown {
                            match notice {
                                Notice::Info(text) => drop(ui.label(text)),
                                Notice::Problem(problem) => widgets::problem(ui, problem),
                            }
                        }
                    });
                });
            });
        });
    });
}
