//! How an exhibit's parts are laid out, and the side panel's tabs.

use bevy::prelude::ResMut;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use octant_archive::{Panel, View};
use octant_player::Command;

use super::{EntryDetails, ExhibitScene, label, memory, presentation, screen_panel, timing};
use crate::window::context::UiContext;
use crate::window::editor::{Drafts, EditorEvent};
use crate::window::shortcuts::Shortcut;
use crate::window::widgets::{self, SidePanel};
use crate::window::{UiCommand, theme};

/// A window lower than this has no room under the screen during a tour.
const LOW: f32 = 560.0;
/// With less room than this for the screen and the source, the label has none for the timing beside it.
const NARROW: f32 = 1020.0;
/// Of the tabs and buttons over the source, with their usual padding.
const TABS_WIDTH: f32 = 340.0;

pub(super) fn draw(mut cx: UiContext, mut scene: ResMut<ExhibitScene>, mut drafts: ResMut<Drafts>) {
    let scene = &mut *scene;
    cx.draw("exhibit", |ui, cx| {
        if cx.is_presenting() {
            presentation::draw(ui, cx, scene);
        } else {
            if !cx.settings.is_enlarged {
                side_panels(ui, cx, scene, &mut drafts);
            }
            egui::CentralPanel::default()
                .frame(theme::panel(theme::BACKGROUND))
                .show(ui, |ui| screen_panel::draw(ui, cx, scene));
        }
        if scene.player.needs_frame() {
            ui.request_repaint();
        }
    });
}

fn side_panels(ui: &mut Ui, cx: &mut UiContext, scene: &mut ExhibitScene, drafts: &mut Drafts) {
    let (width, height) = ui.available_size().into();
    let side = SidePanel {
        name: "source",
        side: egui::Panel::right,
        shares: [0.43, 0.2, 0.6],
        room: width,
        fill: theme::INSET,
    };
    let is_narrow = width < NARROW;
    side.show(ui, cx, |ui, cx| {
        if let Some(run) = scene.player.run().ok().filter(|_| is_narrow && !cx.is_touring()) {
            let frame =
                egui::Frame::new().inner_margin(egui::Margin { top: 6, ..Default::default() });
            egui::Panel::bottom("brief timing")
                .frame(frame)
                .show(ui, |ui| timing::in_brief(ui, run));
        }
        source_panel(ui, cx, scene, drafts);
    });
    if !cx.is_touring() {
        let below = SidePanel {
            name: "label",
            side: egui::Panel::bottom,
            shares: [0.3, 0.12, 0.55],
            room: height,
            fill: theme::PANEL,
        };
        below.show(ui, cx, |ui, cx| {
            if is_narrow {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| label::draw(ui, cx, scene, drafts));
            } else {
                label_and_timing(ui, cx, scene, drafts);
            }
        });
    } else if let (Ok(run), true) = (scene.player.run(), height > LOW) {
        egui::Panel::bottom("counts")
            .frame(theme::panel(theme::PANEL))
            .show(ui, |ui| timing::in_one_line(ui, run));
    }
}

fn label_and_timing(
    ui: &mut Ui,
    cx: &mut UiContext,
    scene: &mut ExhibitScene,
    drafts: &mut Drafts,
) {
    let whole = ui.available_rect_before_wrap();
    let (left, right) =
        whole.split_left_right_at_x(whole.right() - (whole.width() * 0.42).clamp(190.0, 280.0));
    let mut column = |name: &str, rect, contents: &mut dyn FnMut(&mut Ui)| {
        let mut column = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
        egui::ScrollArea::vertical().auto_shrink(false).show(&mut column, contents);
    };
    column("label", left.with_max_x(left.right() - 16.0), &mut |ui| {
        label::draw(ui, cx, scene, drafts)
    });
    if let Ok(run) = scene.player.run() {
        column("timing", right, &mut |ui| timing::draw(ui, run));
    }
}

fn source_panel(ui: &mut Ui, cx: &mut UiContext, scene: &mut ExhibitScene, drafts: &mut Drafts) {
    if drafts.is_editing() {
        return edit(ui, cx, scene, drafts);
    }
    ui.horizontal(|ui| {
        if ui.available_width() < TABS_WIDTH {
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (4.0, 2.0);
        }
        for (panel, name) in
            [(Panel::Source, "Source"), (Panel::Variables, "Variables"), (Panel::Memory, "Memory")]
        {
            ui.selectable_value(&mut scene.panel, panel, name);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !cx.is_kiosk()
                && !cx.navigator.is_preparing()
                && (ui.button("Edit").on_hover_text(Shortcut::Edit.hint()).clicked()
                    || Shortcut::Edit.pressed(ui))
            {
                let listing = scene.player.listing();
                let shown = listing.with_values(scene.player.values());
                drafts.open_editor(shown.unwrap_or_else(|_| listing.clone()));
                ui.request_repaint();
            }
            if scene.panel != Panel::Memory {
                scene.source.layout_toggle(ui);
            }
        });
    });
    match (scene.panel, scene.player.run()) {
        (Panel::Memory, Ok(run)) => {
            return memory::draw(ui, &mut scene.planes, run.lane().machine());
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
    corrections(ui, &scene.details.corrections);
    if let Some((site, run)) =
        scene.source.draw(ui, scene.player.run().ok()).zip(scene.player.run_mut())
    {
        run.playback.execute(Command::ToggleBreakpoint(site));
        ui.request_repaint();
    }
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

fn edit(ui: &mut Ui, cx: &mut UiContext, scene: &mut ExhibitScene, drafts: &mut Drafts) {
    match drafts.draw_editor(ui) {
        None => {}
        Some(EditorEvent::Run(listing)) => {
            scene.details = EntryDetails::of(&listing);
            scene.player.set_listing(listing);
        }
        Some(EditorEvent::Race(listing)) => label::enter_in_race(cx, &listing),
        Some(EditorEvent::Closed(listing)) => cx.send(UiCommand::show(View::Entry(listing.name()))),
    }
}
