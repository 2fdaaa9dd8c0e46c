//! The editor's text, highlighted.

use std::sync::Arc;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{self, Galley, TextBuffer, TextFormat, Ui};
use octant_archive::Language;

use crate::window::theme;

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

    pub fn draw(&mut self, ui: &mut Ui, text: &mut String, language: Language) {
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let pixels = width * ui.pixels_per_point();
            self.laid_out.take_if(|(at, galley)| *at != pixels || galley.text() != text.as_str());
            let lay_out = || ui.painter().layout_job(highlighted(text.as_str(), language, width));
            self.laid_out.get_or_insert_with(|| (pixels, lay_out())).1.clone()
        };
        let field = egui::TextEdit::multiline(text)
            .id(self.id)
            .code_editor()
            .frame(egui::Frame::NONE)
            .desired_width(f32::INFINITY);
        let field = field.layouter(&mut layouter).min_size(ui.available_size());
        let scroll = egui::ScrollArea::vertical().id_salt(self.id).auto_shrink(false);
        let response = scroll.show(ui, |ui| ui.add(field)).inner;
        if std::mem::take(&mut self.is_new) {
            response.request_focus();
        }
        if response.changed() {
            ui.request_repaint();
        }
    }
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
