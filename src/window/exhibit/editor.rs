//! Changing a listing. The change is a new version in the data folder, saved as it is typed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{self, Galley, TextBuffer, TextFormat, Ui};
use octant_archive::{Language, Listing, Version};
use octant_machine::Diagnostic;

use crate::window::shortcuts::Shortcut;
use crate::window::{job, theme};

/// The most typing that a crash can lose.
const SAVE_DELAY: Duration = Duration::from_millis(400);

pub enum Verdict {
    Editing,
    Run(Listing),
    Done(Listing),
}

pub struct Editor {
    base: Listing,
    text: String,
    saved_as: Option<Version>,
    unsaved_since: Option<Instant>,
    is_new: bool,
    laid_out: Option<(f32, Arc<Galley>)>,
}

impl Editor {
    pub fn open(base: Listing) -> Self {
        Self {
            text: base.source.text().to_owned(),
            base,
            saved_as: None,
            unsaved_since: None,
            is_new: true,
            laid_out: None,
        }
    }

    /// If it fails, the text stays in the editor.
    fn save(&mut self) -> Result<Listing, Diagnostic> {
        self.unsaved_since = None;
        if self.saved_as.is_none() && self.text == self.base.source.text() {
            return Ok(self.base.clone());
        }
        let version = self.base.entry.save_edit(&self.text, self.saved_as)?;
        self.saved_as = Some(version);
        self.base.entry.listing(version)
    }

    pub fn draw(&mut self, ui: &mut Ui) -> Result<Verdict, Diagnostic> {
        let (runs, is_done) = ui.horizontal(|ui| self.buttons(ui)).inner;
        let Self { text, laid_out, base, .. } = self;
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            laid_out.take_if(|(at, galley)| {
                *at != width * ui.pixels_per_point() || galley.text() != text.as_str()
            });
            let lay_out = || {
                (
                    width * ui.pixels_per_point(),
                    ui.painter().layout_job(highlighted(text.as_str(), base.language, width)),
                )
            };
            laid_out.get_or_insert_with(lay_out).1.clone()
        };
        let field = egui::TextEdit::multiline(text)
            .code_editor()
            .frame(egui::Frame::NONE)
            .desired_width(f32::INFINITY);
        let field = field.layouter(&mut layouter).min_size(ui.available_size());
        let response =
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| ui.add(field)).inner;
        if std::mem::take(&mut self.is_new) {
            response.request_focus();
        }
        if response.changed() {
            self.unsaved_since.get_or_insert_with(Instant::now);
        }
        if is_done {
            return self.save().map(Verdict::Done);
        } else if runs {
            return self.save().map(Verdict::Run);
        }
        match self.unsaved_since.map(|since| SAVE_DELAY.saturating_sub(since.elapsed())) {
            Some(Duration::ZERO) => drop(self.save().inspect(|_| ui.request_repaint())?),
            Some(left) => job::wake_within(left),
            None => {}
        }
        Ok(Verdict::Editing)
    }

    /// Whether to run, and whether to close.
    fn buttons(&self, ui: &mut Ui) -> (bool, bool) {
        let runs = ui.button("Run").on_hover_text(Shortcut::RunEdit.hint()).clicked()
            || Shortcut::RunEdit.pressed(ui);
        let is_done = ui.button("Done").clicked() || Shortcut::Leave.pressed(ui);
        let state = self.saved_as.map_or("Changes become a new version.".to_owned(), |version| {
            format!("Saved as “{version}”.")
        });
        ui.add(egui::Label::new(theme::note(state)).truncate());
        (runs, is_done)
    }
}

/// Leaving for another scene, or closing the window, loses no typing.
impl Drop for Editor {
    fn drop(&mut self) {
        if let Err(problem) = self.save() {
            eprintln!("{problem}");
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
