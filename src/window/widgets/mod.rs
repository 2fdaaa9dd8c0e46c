//! Pieces that several scenes use.

pub mod code;
mod picker;
mod transport;

use bevy_egui::egui::{self, Color32, FontId, Pos2, Rect, RichText, Ui};
use octant_archive::{Listing, VersionKind};
use octant_machine::Diagnostic;
use octant_player::Slider;

pub use self::picker::{code_page_name, pick_code_page, pick_entry, pick_version};
pub use self::transport::{Tick, transport};
use super::context::UiContext;
use super::theme;

pub fn problem(ui: &mut Ui, problem: &Diagnostic) {
    let colour = if problem.is_error() { theme::ERROR } else { theme::ACCENT };
    ui.add(egui::Label::new(RichText::new(problem.brief()).color(colour)).wrap().selectable(true));
    if let Some(help) = &problem.help {
        ui.add(egui::Label::new(theme::muted(help)).wrap());
    }
}

/// Gives the parameter's name and its new value, if it was moved.
pub fn parameter(
    ui: &mut Ui,
    Slider { name, range: (least, most), value }: &Slider,
    style: impl FnOnce(egui::Slider) -> egui::Slider,
) -> Option<(String, f64)> {
    let mut value = *value;
    let is_whole = [*least, *most, value].iter().all(|number| number.fract() == 0.0);
    let bar = style(egui::Slider::new(&mut value, *least..=*most));
    let bar = if is_whole { bar.integer() } else { bar.max_decimals(4) };
    ui.add(bar.clamping(egui::SliderClamping::Edits)).changed().then(|| (name.clone(), value))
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
        VersionKind::Compiled => {
            "The program's .EXE or .COM file from the archive, and not this source."
        }
        VersionKind::Edited => "An edit made here. The archived file is unchanged.",
    };
    let text = theme::caption(&listing.standing()).color(theme::ACCENT);
    let frame = egui::Frame::new().stroke((1.0, theme::ACCENT_FILL)).corner_radius(3);
    let badge = frame
        .inner_margin(egui::Margin::symmetric(6, 2))
        .show(ui, |ui| ui.add(egui::Label::new(text).extend()));
    badge.response.on_hover_text(meaning);
}

/// A side panel whose size is remembered under `name` once it has been dragged.
pub struct SidePanel {
    pub name: &'static str,
    pub side: fn(&'static str) -> egui::Panel,
    /// Its usual, least and greatest size, as shares of `room`.
    pub shares: [f32; 3],
    /// The size of the free area along the axis that it takes from.
    pub room: f32,
    pub fill: Color32,
}

impl SidePanel {
    pub fn show(
        self,
        ui: &mut Ui,
        cx: &mut UiContext,
        contents: impl FnOnce(&mut Ui, &mut UiContext),
    ) {
        let [usual, least, most] = self.shares.map(|share| share * self.room);
        let remembered = cx.settings.stored.panels.get(self.name).copied();
        let size = remembered.unwrap_or(usual).max(least).min(most);
        // Only a drag may change the size: not the contents, and not an earlier, smaller window.
        let is_dragged = ui.is_being_dragged(egui::Id::new(self.name).with("__resize"));
        let slack = if is_dragged { least..=most } else { size - 0.01..=size };
        let panel = (self.side)(self.name).resizable(true).default_size(size).size_range(slack);
        let before = ui.available_size();
        panel.frame(theme::panel(self.fill)).show(ui, |ui| {
            let room = ui.available_rect_before_wrap();
            contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(room)), cx);
            ui.advance_cursor_after_rect(room);
        });
        if is_dragged {
            let taken = (before - ui.available_size()).max_elem();
            cx.settings.stored.panels.insert(self.name.to_owned(), taken.round());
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

/// A box with a heading, over everything else.
pub fn dialog(
    context: &egui::Context,
    title: &str,
    contents: impl FnOnce(&mut Ui),
) -> egui::ModalResponse<()> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(22);
    egui::Modal::new(egui::Id::new(title)).frame(frame).show(context, |ui| {
        ui.heading(title);
        contents(ui);
    })
}

/// In place of a picture, with the reason if there is one.
pub fn blank_screen(ui: &Ui, rect: Rect, reason: &str) {
    ui.painter().rect_filled(rect, 5, theme::INSET);
    let inside = rect.shrink(8.0);
    let text =
        ui.painter().layout(reason.to_owned(), theme::small_font(), theme::MUTED, inside.width());
    ui.painter().with_clip_rect(inside).galley(inside.min, text, theme::MUTED);
}

/// For a field that typing should go to at once.
pub fn focus_if_free(ui: &Ui, field: &egui::Response) {
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
}

pub fn waiting(ui: &mut Ui, text: &str) {
    ui.centered_and_justified(|ui| ui.label(theme::muted(text)));
}
