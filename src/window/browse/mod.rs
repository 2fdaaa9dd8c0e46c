//! Finding an entry: the gallery, the list beside an exhibit, and the search that both share.

mod gallery;
mod list;
mod thumbnails;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};
use octant_archive::{Entry, SearchIndex, Section};
use octant_player::Task;

use self::thumbnails::Thumbnails;
use super::navigation::Scene;
use super::shortcuts::Shortcut;
use super::{Layer, OpenArchive, Phase, tasks};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EntryList>().init_resource::<Thumbnails>();
    app.add_systems(Update, update_list.in_set(Phase::Emulate));
    let gallery = gallery::draw.run_if(in_state(Scene::Gallery)).in_set(Layer::Scene);
    app.add_systems(EguiPrimaryContextPass, (list::draw.in_set(Layer::Browser), gallery));
    app.add_systems(OnExit(Scene::Gallery), |mut thumbnails: ResMut<Thumbnails>| {
        thumbnails.cancel()
    });
}

/// The entries that match the search, under their headings.
#[derive(Resource, Default)]
pub struct EntryList {
    pub query: String,
    sections: Arc<Vec<Section>>,
    /// The revision of the archive and the query that were last searched for.
    searched: Option<(u64, String)>,
    /// Reading every source waits for the first search.
    index: Option<Arc<SearchIndex>>,
    searching: Option<Task<(Option<Arc<SearchIndex>>, Vec<Section>)>>,
}

impl EntryList {
    fn search_box(&mut self, ui: &mut Ui, width: f32) {
        let field = egui::TextEdit::singleline(&mut self.query)
            .hint_text("Search")
            .margin(egui::vec2(8.0, 4.0));
        let response =
            ui.add(field.desired_width(width)).on_hover_text("Titles, labels and source  (/)");
        if Shortcut::Search.pressed(ui) {
            response.request_focus();
        }
        if response.changed() {
            ui.request_repaint();
        }
    }

    fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.sections.iter().flat_map(|section| &section.entries)
    }
}

fn update_list(mut list: ResMut<EntryList>, open: Res<OpenArchive>) {
    if let Some((index, sections)) = Task::finished(&mut list.searching) {
        (list.index, list.sections) = (index, Arc::new(sections));
    }
    let wanted = (open.revision, list.query.trim().to_owned());
    // One search at a time, because the first may be building the index.
    if list.searched.as_ref() == Some(&wanted) || list.searching.is_some() {
        return;
    }
    let is_same_archive = list.searched.as_ref().is_some_and(|last| last.0 == open.revision);
    let (archive, query) = (open.archive.clone(), wanted.1.clone());
    let mut index = list.index.take().filter(|_| is_same_archive);
    list.searched = Some(wanted);
    list.searching = Some(tasks::COMPUTE.start(move |worker| {
        let entries = match query.as_str() {
            "" => archive.entries().collect(),
            query => {
                index.get_or_insert_with(|| SearchIndex::of(&archive, worker).into()).search(query)
            }
        };
        (index, Section::arrange(entries))
    }));
}
