//! The curator's panel. Every change goes into the manifest at once, and can be undone.

mod entry;
mod exhibit;
mod form;
mod race;
mod tours;

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Button, Layout, Ui};
use octant_archive::{Archive, Change, View};
use octant_host::Curator;
use octant_machine::Diagnostic;
use octant_player::Task;

use self::form::Form;
use super::browse::EntryList;
use super::context::UiContext;
use super::exhibit::ExhibitScene;
use super::navigation::{self, Navigator, Scene};
use super::notices::{Notice, Notices};
use super::race::RaceScene;
use super::shortcuts::Shortcut;
use super::widgets::SidePanel;
use super::{Layer, OpenArchive, Phase, UiCommand, tasks, theme};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Curation>();
    app.add_systems(PreUpdate, save_changes.in_set(Phase::Poll));
    app.add_systems(EguiPrimaryContextPass, draw_panel.in_set(Layer::Curator));
}

enum Request {
    Apply(Vec<Change>),
    Undo,
    Redo,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    /// Whatever is on show.
    #[default]
    View,
    Tours,
    Kiosk,
}

#[derive(Resource, Default)]
pub struct Curation {
    pub is_open: bool,
    tab: Tab,
    form: Form,
    /// The one that is being worked on.
    tour: Option<String>,
    /// For the next step that is added.
    shows_running_lines: bool,
    /// A view that exists only once the changes have been saved.
    show_when_saved: Option<View>,
    requests: VecDeque<Request>,
    /// It is with `saving` while that runs.
    curator: Curator,
    saving: Option<Task<(Curator, Result<Archive, Diagnostic>)>>,
    can_undo: bool,
    can_redo: bool,
}

impl Curation {
    /// As one step for Undo.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.requests.push_back(Request::Apply(changes.into_iter().collect()));
        tasks::wake();
    }

    /// Sends what is still being typed, and tells whether everything has been written.
    pub fn finish(&mut self) -> bool {
        for change in self.form.take_all() {
            self.apply([change]);
        }
        self.is_idle()
    }

    fn is_idle(&self) -> bool {
        self.requests.is_empty() && self.saving.is_none()
    }
}

fn save_changes(
    mut curation: ResMut<Curation>,
    mut open: ResMut<OpenArchive>,
    mut notices: ResMut<Notices>,
    mut navigator: ResMut<Navigator>,
    mut commands: Commands,
) {
    if let Some((curator, result)) = Task::finished(&mut curation.saving) {
        (curation.can_undo, curation.can_redo) = (curator.can_undo(), curator.can_redo());
        curation.curator = curator;
        match result {
            Ok(archive) => {
                open.replace(archive);
                commands.queue(navigation::follow_archive);
                if curation.is_idle() {
                    curation.form.forget_sent();
                    if let Some(view) = curation.show_when_saved.take() {
                        // The user's own race has become the manifest's.
                        if matches!(view, View::Race(_)) {
                            navigator.take_own_race();
                        }
                        commands.write_message(UiCommand::show(view));
                    }
                }
            }
            Err(problem) => notices.push(Notice::Problem(problem)),
        }
    }
    if curation.saving.is_none()
        && let Some(request) = curation.requests.pop_front()
    {
        let (mut curator, archive) = (std::mem::take(&mut curation.curator), open.archive.clone());
        let read_again = open.reader();
        curation.saving = Some(tasks::IO.start(move |_| {
            let done = match request {
                Request::Apply(changes) => curator.apply(&archive, &changes),
                Request::Undo => curator.undo(&archive),
                Request::Redo => curator.redo(&archive),
            };
            (curator, done.and_then(|()| read_again()))
        }));
    }
}

fn draw_panel(
    mut cx: UiContext,
    mut curation: ResMut<Curation>,
    scene: Res<State<Scene>>,
    list: Res<EntryList>,
    exhibit: Option<Res<ExhibitScene>>,
    race: Option<Res<RaceScene>>,
) {
    let curation = &mut *curation;
    if curation.is_open && cx.can_curate() {
        cx.draw("curate", |ui, cx| {
            let panel = SidePanel {
                name: "curate",
                side: egui::Panel::right,
                shares: [0.25, 0.18, 0.45],
                room: ui.available_width(),
                fill: theme::PANEL,
            };
            panel.show(ui, cx, |ui, cx| {
                header(ui, curation);
                if is_in_data_folder(cx.archive()) {
                    ui.label(theme::note("Saved on this computer, not in the archive."));
                }
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    match (curation.tab, exhibit.as_deref(), race.as_deref()) {
                        (Tab::Tours, exhibit, race) => tours::draw(ui, cx, curation, exhibit, race),
                        (Tab::Kiosk, ..) => exhibit::kiosk(ui, cx, curation),
                        (Tab::View, Some(exhibit), _) => entry::draw(ui, cx, curation, exhibit),
                        (Tab::View, _, Some(race)) => race::draw(ui, cx, curation, race),
                        (Tab::View, ..) => {
                            exhibit::draw(
                                ui,
                                cx,
                                curation,
                                (*scene == Scene::Gallery).then_some(&list),
                            );
                        }
                    }
                });
            });
        });
    }
    for change in curation.form.take_finished(&cx.context()) {
        curation.apply([change]);
    }
}

fn is_in_data_folder(archive: &Archive) -> bool {
    archive.folder().is_none() || archive.manifest_file().is_some_and(|file| file.kept_at.is_some())
}

fn header(ui: &mut Ui, curation: &mut Curation) {
    ui.horizontal(|ui| {
        ui.heading("Curate");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let steps = [
                ("Redo", curation.can_redo, Shortcut::Redo, Request::Redo),
                ("Undo", curation.can_undo, Shortcut::Undo, Request::Undo),
            ];
            for (name, is_possible, shortcut, request) in steps {
                let button =
                    ui.add_enabled(is_possible, Button::new(name)).on_hover_text(shortcut.hint());
                // A text field has an undo of its own.
                if button.clicked()
                    || is_possible && !ui.text_edit_focused() && shortcut.pressed(ui)
                {
                    curation.finish();
                    curation.requests.push_back(request);
                    ui.request_repaint();
                }
            }
        });
    });
    ui.horizontal(|ui| {
        for (tab, name) in [(Tab::View, "This view"), (Tab::Tours, "Tours"), (Tab::Kiosk, "Kiosk")]
        {
            ui.selectable_value(&mut curation.tab, tab, name);
        }
    });
    ui.separator();
}

/// A short name that none of `taken` has, such as `tour-2`.
fn unused_id<'a>(stem: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let is_free = |id: &String| !taken.clone().any(|other| other.eq_ignore_ascii_case(id));
    (1..).map(|number| format!("{stem}-{number}")).find(is_free).unwrap_or_default()
}
