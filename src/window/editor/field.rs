//! The editor's text: highlighted, numbered and indented, with its error marked.

use std::sync::Arc;

use bevy_egui::egui::text::{CCursor, CCursorRange, LayoutJob};
use bevy_egui::egui::text_edit::TextEditOutput;
use bevy_egui::egui::{self, Align2, Galley, TextBuffer, TextFormat, Ui};
use octant_archive::Language;
use octant_machine::Span;

use crate::window::theme;

const GUTTER: i8 = 36;

pub(super) struct TextField {
    /// egui keeps the cursor and the undo history under this.
    id: egui::Id,
    is_new: bool,
    /// With the width in physical pixels that it was made for.
    laid_out: Option<(f32, Arc<Galley>)>,
}

impl TextField {
    /// No two fields may have the same `number`.
    pub fn new(number: u64) -> Self {
        Self { id: egui::Id::new(("editor", number)), is_new: true, laid_out: None }
    }

    pub fn has_focus(&self, ui: &Ui) -> bool {
        ui.memory(|memory| memory.has_focus(self.id))
    }

    pub fn draw(
        &mut self,
        ui: &mut Ui,
        text: &mut String,
        language: Language,
        fault: Option<Span>,
    ) {
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let pixels = width * ui.pixels_per_point();
            self.laid_out.take_if(|(at, galley)| *at != pixels || galley.text() != text.as_str());
            let lay_out = || ui.painter().layout_job(highlighted(text.as_str(), language, width));
            self.laid_out.get_or_insert_with(|| (pixels, lay_out())).1.clone()
        };
        let field = egui::TextEdit::multiline(text)
            .id(self.id)
            .code_editor()
            .frame(
                egui::Frame::NONE.inner_margin(egui::Margin { left: GUTTER, ..Default::default() }),
            )
            .desired_width(f32::INFINITY);
        let field = field.layouter(&mut layouter).min_size(ui.available_size());
        let scroll = egui::ScrollArea::vertical().id_salt(self.id).auto_shrink(false);
        let output = scroll.show(ui, |ui| {
            let output = field.show(ui);
            let fault = fault.and_then(|span| characters_of(output.galley.text(), span));
            draw_gutter(ui, &output, fault);
            output
        });
        let output = output.inner;
        let response = output.response.response.clone();
        if std::mem::take(&mut self.is_new) {
            response.request_focus();
        }
        // Otherwise Escape would take the focus first, and with it what was typed in that frame.
        let keys = egui::EventFilter {
            tab: true,
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: true,
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(self.id, keys));
        if response.changed() {
            if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
                indent_like_line_above(ui, self.id, text, output);
            }
            ui.request_repaint();
        }
    }
}

/// `None` if the text has changed so that `span` is not in it.
fn characters_of(text: &str, span: Span) -> Option<[usize; 2]> {
    let count = |end: u32| Some(text.get(..end as usize)?.chars().count());
    Some([count(span.start)?, count(span.end)?])
}

/// The lines' numbers, and a line under the characters of `fault`.
fn draw_gutter(ui: &Ui, output: &TextEditOutput, fault: Option<[usize; 2]>) {
    let (galley, origin) = (&output.galley, output.galley_pos.to_vec2());
    let place =
        |character: usize| galley.pos_from_cursor(CCursor::new(character)).translate(origin);
    let fault = fault.map(|ends| ends.map(place));
    let (mut number, mut starts_line) = (0, true);
    for row in &galley.rows {
        let rect = row.rect().translate(origin);
        number += usize::from(starts_line);
        if std::mem::replace(&mut starts_line, row.ends_with_newline)
            && ui.is_rect_visible(rect.expand(1.0))
        {
            let at = egui::pos2(origin.x - 10.0, rect.center().y);
            ui.painter().text(
                at,
                Align2::RIGHT_CENTER,
                number,
                egui::FontId::monospace(11.0),
                theme::FAINT,
            );
        }
        if let Some([start, end]) =
            fault.filter(|[start, _]| rect.y_range().contains(start.center().y))
        {
            let right = if end.top() == start.top() { end.left() } else { rect.right() };
            ui.painter().hline(
                start.left()..=right.max(start.left() + 8.0),
                rect.bottom() - 1.0,
                (2.0, theme::ERROR),
            );
            let sign = egui::pos2(origin.x - 4.0, rect.center().y);
            ui.painter().circle_filled(sign, 3.0, theme::ERROR);
        }
    }
}

/// Gives the line that Enter has just begun the same indentation.
fn indent_like_line_above(ui: &Ui, id: egui::Id, text: &mut String, mut output: TextEditOutput) {
    let Some(cursor) = output.cursor_range.map(|range| range.primary) else { return };
    let at = text.char_indices().nth(cursor.index.into()).map_or(text.len(), |(at, _)| at);
    let Some(above) = text[..at].strip_suffix('\n').and_then(|before| before.rsplit('\n').next())
    else {
        return;
    };
    let indent = above[..above.len() - above.trim_start_matches([' ', '\t']).len()].to_owned();
    text.insert_str(at, &indent);
    output.state.cursor.set_char_range(Some(CCursorRange::one(cursor + indent.len())));
    output.state.store(ui, id);
}

fn highlighted(text: &str, language: Language, width: f32) -> LayoutJob {
    let format = |kind| TextFormat::simple(theme::code_font(), theme::syntax(kind));
    let (mut job, mut at) = (LayoutJob::default(), 0);
    for lexeme in language.lexemes(text) {
        job.append(&text[at..lexeme.span.end as usize], 0.0, format(Some(lexeme.kind)));
        at = lexeme.span.end as usize;
    }
    job.append(&text[at..], 0.0, format(None));
    job.wrap.max_width = width;
    job
}
