//! Text fields whose contents become a change when the curator leaves them.

use std::collections::HashMap;
use std::hash::Hash;

use bevy_egui::egui::{self, RichText, TextEdit, Ui};
use octant_archive::Change;

use crate::window::theme;

#[derive(Default)]
pub(super) struct Form(HashMap<egui::Id, Typed>);

struct Typed {
    text: String,
    /// What the text means, or what is wrong with it. `None` once it has been sent.
    change: Option<Result<Change, String>>,
}

/// How a field looks.
pub(super) struct Field<'a> {
    pub name: &'a str,
    pub hint: &'a str,
    pub rows: usize,
}

impl<'a> Field<'a> {
    pub fn line(name: &'a str) -> Self {
        Self { name, hint: "", rows: 1 }
    }

    pub fn markdown(name: &'a str) -> Self {
        Self { name, hint: "Markdown: *italic*, **bold**", rows: 4 }
    }
}

impl Form {
    /// Shows `stored` until something is typed. `owner` tells whose field it is. Gives the text.
    pub fn edit(
        &mut self,
        ui: &mut Ui,
        owner: impl Hash + std::fmt::Debug,
        field: Field,
        stored: &str,
        meaning: impl FnOnce(String) -> Result<Change, String>,
    ) -> String {
        let id = egui::Id::new(("form", owner, field.name));
        let mut text = self.0.get(&id).map_or(stored, |typed| &typed.text).to_owned();
        ui.label(theme::caption(field.name));
        let edit = match field.rows {
            1 => TextEdit::singleline(&mut text),
            rows => TextEdit::multiline(&mut text).desired_rows(rows),
        };
        if ui.add(edit.id(id).hint_text(field.hint).desired_width(f32::INFINITY)).changed() {
            let change = Some(meaning(text.trim().to_owned()));
            self.0.insert(id, Typed { text: text.clone(), change });
        }
        if let Some(Typed { change: Some(Err(fault)), .. }) = self.0.get(&id) {
            ui.label(RichText::new(fault).small().color(theme::ERROR));
        }
        text
    }

    /// The changes of the fields that have lost the focus, or are no longer drawn.
    pub fn take_finished(&mut self, context: &egui::Context) -> Vec<Change> {
        let focused = context.memory(|memory| memory.focused());
        self.take(|id| Some(id) != focused)
    }

    pub fn take_all(&mut self) -> Vec<Change> {
        self.take(|_| true)
    }

    fn take(&mut self, is_finished: impl Fn(egui::Id) -> bool) -> Vec<Change> {
        let finished = self.0.iter_mut().filter(|(id, _)| is_finished(**id));
        finished
            .filter_map(|(_, typed)| typed.change.take_if(|change| change.is_ok())?.ok())
            .collect()
    }

    /// Once the manifest has them. Until then they stay on show, so a failed save loses no typing.
    pub fn forget_sent(&mut self) {
        self.0.retain(|_, typed| typed.change.is_some());
    }
}
