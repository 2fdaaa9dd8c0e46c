//! How an exhibit's parts are laid out, and the side panel's tabs.

use bevy::prelude::ResMut;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use octant_archive::{Panel, View};

use super::editor::{Editor, Verdict};
use super::{Exhibit, label, memory, stage, timing};
use crate::window::desk::Desk;
use crate::window::library::Notice;
use crate::window::shortcuts::Shortcut;
use crate::window::widgets::{self, Pane};
use crate::window::{Order, theme};

/// A window lower than this has no room under the screen during a tour.
const LOW: f32 = 560.0;

pub(super) fn draw(mut desk: Desk, mut exhibit: ResMut<Exhibit>) {
    let exhibit = &mut *exhibit;
    desk.draw("exhibit", |ui, desk| {
        if !desk.settings.is_enlarged {
            surroundings(ui, desk, exhibit);
        }
        egui::CentralPanel::default()
            .frame(theme::panel(theme::WALL))
            .show(ui, |ui| stage::draw(ui, desk, exhibit));
        if exhibit.run.as_ref().is_ok_and(|run| run.is_busy(exhibit.has_keyboard)) {
            ui.request_repaint();
        }
    });
}

fn surroundings(ui: &mut Ui, desk: &mut Desk, exhibit: &mut Exhibit) {
    let (width, height) = ui.available_size().into();
    let side = Pane {
        name: "source",
        side: egui::Panel::right,
        shares: [0.43, 0.2, 0.6],
        room: width,
        fill: theme::WELL,
    };
    side.show(ui, desk, |ui, desk| side_panel(ui, desk, exhibit));
    if !desk.is_touring() {
        let below = Pane {
            name: "label",
            side: egui::Panel::bottom,
            shares: [0.3, 0.12, 0.55],
            room: height,
            fill: theme::PANEL,
        };
        below.show(ui, desk, |ui, desk| label_and_timing(ui, desk, exhibit));
    } else if let (Ok(run), true) = (&exhibit.run, height > LOW) {
        egui::Panel::bottom("counts")
            .frame(theme::panel(theme::PANEL))
            .show(ui, |ui| timing::in_one_line(ui, run));
    }
}

fn label_and_timing(ui: &mut Ui, desk: &mut Desk, exhibit: &mut Exhibit) {
    let whole = ui.available_rect_before_wrap();
    let (left, right) =
        whole.split_left_right_at_x(whole.right() - (whole.width() * 0.42).clamp(190.0, 280.0));
    let mut column = |name: &str, rect, contents: &mut dyn FnMut(&mut Ui)| {
        let mut column = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
        egui::ScrollArea::vertical().auto_shrink(false).show(&mut column, contents);
    };
    column("label", left.with_max_x(left.right() - 16.0), &mut |ui| label::draw(ui, desk, exhibit));
    if let Ok(run) = &exhibit.run {
        column("timing", right, &mut |ui| timing::draw(ui, run));
    }
}

fn side_panel(ui: &mut Ui, desk: &mut Desk, exhibit: &mut Exhibit) {
    if exhibit.editor.is_some() {
        return edit(ui, desk, exhibit);
    }
    ui.horizontal(|ui| {
        for (panel, name) in
            [(Panel::Source, "Source"), (Panel::Variables, "Variables"), (Panel::Memory, "Memory")]
        {
            ui.selectable_value(&mut exhibit.panel, panel, name);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !desk.is_kiosk()
                && (ui.button("Edit").on_hover_text(Shortcut::Edit.hint()).clicked()
                    || Shortcut::Edit.pressed(ui))
            {
                let shown = exhibit
                    .listing
                    .with_values(&exhibit.cue.set)
                    .unwrap_or_else(|_| exhibit.listing.clone());
                exhibit.editor = Some(Editor::open(shown));
            }
            if exhibit.panel != Panel::Memory {
                exhibit.source.layout_toggle(ui);
            }
        });
    });
    match (exhibit.panel, &exhibit.run) {
        (Panel::Memory, Ok(run)) => {
            return memory::draw(ui, &mut exhibit.planes, run.lane().machine());
        }
        (Panel::Variables, Ok(run)) => {
            let below = egui::Panel::bottom("variables")
                .resizable(false)
                .exact_size(ui.available_height() * 0.42);
            let frame =
                egui::Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
            below.frame(frame).show(ui, |ui| variables(ui, run.lane().machine()));
        }
        _ => {}
    }
    corrections(ui, &exhibit.corrections);
    exhibit.source.draw(ui, exhibit.run.as_ref().ok());
}

fn corrections(ui: &mut Ui, corrections: &[String]) {
    if corrections.is_empty() {
        return;
    }
    let heading =
        theme::note(format!("Scanning errors mended: {}", corrections.len())).color(theme::ACCENT);
    egui::CollapsingHeader::new(heading).id_salt("corrections").show(ui, |ui| {
        egui::ScrollArea::vertical().max_height(160.0).auto_shrink([false, true]).show(ui, |ui| {
            corrections.iter().for_each(|correction| drop(ui.label(theme::note(correction))));
        });
    });
}

fn variables(ui: &mut Ui, machine: &dyn octant_machine::Machine) {
    let variables = machine.variables();
    if variables.is_empty() {
        return widgets::waiting(ui, "No variables are in scope.");
    }
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        egui::Grid::new("variables").spacing([18.0, 2.0]).min_row_height(18.0).show(ui, |ui| {
            for variable in variables {
                ui.label(RichText::new(variable.name).monospace().color(theme::MUTED));
                ui.monospace(variable.value);
                ui.end_row();
            }
        });
    });
}

fn edit(ui: &mut Ui, desk: &mut Desk, exhibit: &mut Exhibit) {
    let Some(editor) = &mut exhibit.editor else { return };
    match editor.draw(ui) {
        Ok(Verdict::Editing) => {}
        Ok(Verdict::Run(listing)) => {
            (exhibit.versions, exhibit.listing) = (listing.entry.versions(), listing);
            // The edit has the parameters' values written in, and may have moved them.
            exhibit.cue.set.clear();
            exhibit.sliders.clear();
            exhibit.rerun();
        }
        Ok(Verdict::Done(listing)) => {
            exhibit.editor = None;
            desk.order(Order::show(View::Entry(listing.name())));
        }
        Err(problem) => desk.order(Order::Notify(Notice::Problem(problem))),
    }
}
