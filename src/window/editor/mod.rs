//! Edits that are under way. They outlive their scene, until they have been saved.

mod check;
mod field;

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, RichText, Ui};
use octant_archive::{Listing, View};
use octant_player::{Draft, SaveState};

use self::check::Checker;
use self::field::TextField;
use super::context::UiContext;
use super::curate::Curation;
use super::shortcuts::Shortcut;
use super::{Layer, OpenArchive, Phase, UiCommand, tasks, theme};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Drafts>();
    app.add_systems(Update, save_drafts.in_set(Phase::Emulate));
    app.add_systems(EguiPrimaryContextPass, draw_unsaved.in_set(Layer::Notices));
    app.add_systems(EguiPrimaryContextPass, confirm_quit.in_set(Layer::Overlay));
}

#[derive(Resource, Default)]
pub struct Drafts {
    editor: Option<Editor>,
    /// Those that were left before they had been saved.
    left: Vec<Draft>,
    /// How many editors there have been, which gives each its own undo history.
    opened: u64,
    is_quitting: bool,
}

struct Editor {
    draft: Draft,
    field: TextField,
    checker: Checker,
    /// What to do once the text has been saved, or has failed to be.
    pending: Option<Action>,
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Run,
    Race,
    Close,
}

pub enum EditorEvent {
    Run(Listing),
    Race(Listing),
    Closed(Listing),
}

impl Drafts {
    pub fn is_editing(&self) -> bool {
        self.editor.is_some()
    }

    /// If this entry has an edit that could not be saved, that one is taken up again.
    pub fn open_editor(&mut self, base: Listing) {
        let unsaved = self.left.iter().position(|draft| {
            let (old, new) = (&draft.base().entry, &base.entry);
            old.id == new.id && old.archive().folder() == new.archive().folder()
        });
        let draft = unsaved.map_or_else(|| Draft::new(base, tasks::IO), |at| self.left.remove(at));
        self.opened += 1;
        self.editor = Some(Editor {
            draft,
            field: TextField::new(self.opened),
            checker: default(),
            pending: None,
        });
    }

    pub fn close_editor(&mut self) {
        if let Some(Editor { mut draft, .. }) = self.editor.take() {
            draft.save_now();
            self.left.push(draft);
        }
    }

    /// The editor gives [`EditorEvent::Race`] once the text has been saved, since a lane names a version.
    pub fn race_when_saved(&mut self) {
        if let Some(editor) = &mut self.editor {
            editor.pending = Some(Action::Race);
            editor.draft.save_now();
        }
    }

    pub fn quit_when_saved(&mut self) {
        self.all().for_each(Draft::save_now);
        self.is_quitting = true;
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Draft> {
        self.editor.iter_mut().map(|editor| &mut editor.draft).chain(&mut self.left)
    }

    pub fn draw_editor(&mut self, ui: &mut Ui) -> Option<EditorEvent> {
        let Editor { draft, field, checker, pending } = self.editor.as_mut()?;
        let is_escaped =
            field.has_focus(ui) && ui.input(|input| input.key_pressed(egui::Key::Escape));
        let clicked = ui.horizontal(|ui| buttons(ui, draft)).inner;
        if let Some(action) = clicked.or(is_escaped.then_some(Action::Close)) {
            *pending = Some(action);
            draft.save_now();
            ui.request_repaint();
        }
        if let SaveState::Failed(problem) = draft.state() {
            ui.label(RichText::new(&problem.message).small().color(theme::ERROR));
        }
        let (language, fault) = (draft.base().language, checker.first_fault(draft));
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 6, ..default() });
        egui::Panel::bottom("fault").frame(frame).exact_size(42.0).resizable(false).show(
            ui,
            |ui| match fault {
                Some(fault) => drop(ui.label(RichText::new(&fault.message).color(theme::ERROR))),
                None => drop(ui.label(theme::note("No errors."))),
            },
        );
        field.draw(ui, draft.text_mut(), language, fault.and_then(|fault| fault.span));
        match (pending.take_if(|_| draft.state() != SaveState::Saving)?, draft.is_saved()) {
            (Action::Run, _) => Some(EditorEvent::Run(draft.listing())),
            (Action::Race, is_saved) => is_saved.then(|| EditorEvent::Race(draft.listing())),
            (Action::Close, true) => Some(EditorEvent::Closed(self.editor.take()?.draft.listing())),
            // The unsaved text stays on show, but the keyboard must be able to leave it.
            (Action::Close, false) => {
                ui.memory_mut(|memory| memory.stop_text_input());
                None
            }
        }
    }
}

/// The window can also be stopped from its terminal, where nothing can be asked.
impl Drop for Drafts {
    fn drop(&mut self) {
        for draft in self.all() {
            draft.save_now();
            while draft.state() == SaveState::Saving {
                draft.poll();
                std::thread::sleep(Duration::from_millis(2));
            }
            if let SaveState::Failed(problem) = draft.state() {
                let id = &draft.base().entry.id;
                crate::terminal::report(format!(
                    "{problem}\nThe edit of {id} was:\n{}",
                    draft.text()
                ));
            }
        }
    }
}

fn buttons(ui: &mut Ui, draft: &Draft) -> Option<Action> {
    let runs = ui.button("Run").on_hover_text(Shortcut::RunEdit.hint()).clicked()
        || Shortcut::RunEdit.pressed(ui);
    let closes = ui.button("Done").clicked() || Shortcut::Leave.pressed(ui);
    let state = match draft.state() {
        SaveState::Unchanged => theme::note("Changes become a new version."),
        SaveState::Saving => theme::note("Saving…"),
        SaveState::Saved(version) => theme::note(format!("Saved as “{version}”.")),
        SaveState::Failed(_) => {
            copy_button(ui, draft);
            RichText::new("Not saved. Trying again.").color(theme::ERROR)
        }
    };
    ui.add(egui::Label::new(state).truncate());
    closes.then_some(Action::Close).or(runs.then_some(Action::Run))
}

fn copy_button(ui: &mut Ui, draft: &Draft) {
    if ui.button("Copy text").clicked() {
        ui.copy_text(draft.text().to_owned());
    }
}

fn save_drafts(
    mut drafts: ResMut<Drafts>,
    mut curation: ResMut<Curation>,
    mut open: ResMut<OpenArchive>,
    mut exit: MessageWriter<AppExit>,
) {
    drafts.all().filter_map(Draft::poll).for_each(tasks::wake_within);
    if drafts.all().map(Draft::take_new_version).filter(|&is_new| is_new).count() > 0 {
        open.note_new_versions();
    }
    drafts.left.retain(|draft| !draft.is_saved());
    if drafts.is_quitting && curation.finish() && drafts.all().all(|draft| draft.is_saved()) {
        exit.write(AppExit::Success);
    }
}

fn failure(draft: &Draft) -> Option<RichText> {
    let SaveState::Failed(problem) = draft.state() else { return None };
    let title = &draft.base().entry.title;
    let text = format!("Your edit of {title} is not saved: {}", problem.message);
    Some(RichText::new(text).color(theme::ERROR))
}

fn draw_unsaved(mut cx: UiContext, drafts: Res<Drafts>) {
    for (index, draft) in drafts.left.iter().enumerate() {
        let Some(text) = failure(draft) else { continue };
        cx.draw(&format!("unsaved {index}"), |ui, cx| {
            let panel = egui::Panel::top(ui.id().with("panel")).frame(theme::panel(theme::RAISED));
            panel.show(ui, |ui| {
                ui.horizontal_wrapped(|ui| {
                    if ui.button("Show").on_hover_text("Edit there takes up this text").clicked() {
                        cx.send(UiCommand::show(View::Entry(draft.base().name())));
                    }
                    copy_button(ui, draft);
                    ui.label(text);
                });
            });
        });
    }
}

fn confirm_quit(mut cx: UiContext, mut drafts: ResMut<Drafts>, mut exit: MessageWriter<AppExit>) {
    if !drafts.is_quitting || drafts.all().all(|draft| failure(draft).is_none()) {
        return;
    }
    let answer = super::widgets::dialog(&cx.context(), "Quit without saving?", |ui| {
        for draft in drafts.all() {
            if let Some(text) = failure(draft) {
                ui.label(text);
                copy_button(ui, draft);
            }
        }
        ui.separator();
        ui.horizontal(|ui| {
            if ui.button("Stay").clicked() {
                ui.close();
            }
            if ui.button("Quit and lose the edits").clicked() {
                exit.write(AppExit::Success);
            }
        });
    });
    drafts.is_quitting = !answer.should_close();
}
