//! Pieces that several scenes use.

pub mod code;
mod picker;
mod transport;

use bevy_egui::egui::{self, Color32, FontId, Pos2, Rect, RichText, Ui};
use octant_archive::{Listing, VersionKind};
use octant_machine::Diagnostic;

pub use self::picker::{pick_entry, pick_version};
pub use self::transport::{Tick, transport};
use super::desk::Desk;
use super::theme;

pub fn problem(ui: &mut Ui, problem: &Diagnostic) {
    let colour = if problem.is_error() { theme::TROUBLE } else { theme::ACCENT };
    ui.add(egui::Label::new(RichText::new(problem.brief()).color(colour)).wrap().selectable(true));
    if let Some(help) = &problem.help {
        ui.add(egui::Label::new(theme::muted(help)).wrap());
    }
}

/// Says which version is shown.
pub fn standing(ui: &mut Ui, listing: &Listing) {
    let meaning = match listing.version.kind {
        _ if listing.is_conjecture() => {
            "Written for this exhibit, and a guess beyond the few documented facts."
        }
        VersionKind::Reconstruction => "Written for this exhibit, from the documented method.",
        VersionKind::Original => "The text as it was published or found.",
        VersionKind::Repaired => "The published text, with its scanning errors mended.",
        VersionKind::Edited => "An edit made here. The archived file is unchanged.",
    };
    let text = theme::caption(&listing.standing()).color(theme::ACCENT);
    let frame = egui::Frame::new().stroke((1.0, theme::ACCENT_WASH)).corner_radius(3);
    let badge = frame
        .inner_margin(egui::Margin::symmetric(6, 2))
        .show(ui, |ui| ui.add(egui::Label::new(text).extend()));
    badge.response.on_hover_text(meaning);
}

/// A side panel whose size is remembered under `name` once it has been dragged.
pub struct Pane {
    pub name: &'static str,
    pub side: fn(&'static str) -> egui::Panel,
    /// Its usual, least and greatest size, as shares of `room`.
    pub shares: [f32; 3],
    /// The size of the free area along the axis that it takes from.
    pub room: f32,
    pub fill: Color32,
}

impl Pane {
    pub fn show(self, ui: &mut Ui, desk: &mut Desk, contents: impl FnOnce(&mut Ui, &mut Desk)) {
        let [usual, least, most] = self.shares.map(|share| share * self.room);
        let remembered =
            desk.settings.stored.panels.get(self.name).copied().filter(|size| size.is_finite());
        let size = remembered.unwrap_or(usual).max(least).min(most);
        // Only a drag may change the size: not the contents, and not an earlier, smaller window.
        let is_dragged = ui.is_being_dragged(egui::Id::new(self.name).with("__resize"));
        let slack = if is_dragged { least..=most } else { size - 0.01..=size };
        let panel = (self.side)(self.name).resizable(true).default_size(size).size_range(slack);
        let before = ui.available_size();
        panel.frame(theme::panel(self.fill)).show(ui, |ui| {
            let room = ui.available_rect_before_wrap();
            contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(room)), desk);
            ui.advance_cursor_after_rect(room);
        });
        if is_dragged {
            let taken = (before - ui.available_size()).max_elem();
            desk.settings.stored.panels.insert(self.name.to_owned(), taken.round());
        }
    }
}

/// Paints one line, cut short with an ellipsis at `width`. `at` is its left end's middle.
pub fn line_of_text(
    ui: &Ui,
    at: Pos2,
    width: f32,
    text: &str,
    font: FontId,
    colour: Color32,
) -> Rect {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width.max(1.0));
    let galley = ui.painter().layout_job(job);
    let rect = egui::Align2::LEFT_CENTER.anchor_size(at, galley.size());
    ui.painter().galley(rect.min, galley, colour);
    rect
}

/// Shows where the keyboard's focus is, on something that paints itself.
pub fn focus_ring(ui: &Ui, response: &egui::Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 4, (1.0, theme::ACCENT), egui::StrokeKind::Inside);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}

pub fn waiting(ui: &mut Ui, text: &str) {
    ui.centered_and_justified(|ui| ui.label(theme::muted(text)));
}
