//! Finding an entry: the gallery, the list beside an exhibit, and the search that both share.

mod gallery;
mod list;
mod thumbnails;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};
use octant_archive::{Entry, SearchIndex, Section};

use super::job::Job;
use super::shortcuts::Shortcut;
use super::{Layer, Library, Phase};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Catalogue>().init_resource::<thumbnails::Thumbnails>();
    app.add_systems(Update, update_catalogue.in_set(Phase::Emulate));
    let gallery = gallery::draw.run_if(resource_exists::<Gallery>).in_set(Layer::Scene);
    app.add_systems(EguiPrimaryContextPass, (list::draw.in_set(Layer::Browser), gallery));
}

#[derive(Resource)]
pub struct Gallery;

/// The entries that match the search, under their headings.
#[derive(Resource, Default)]
pub struct Catalogue {
    pub query: String,
    sections: Arc<Vec<Section>>,
    /// The revision of the library and the query that `sections` answer.
    answers: Option<(u64, String)>,
    /// Reading every source waits for the first search.
    index: Option<(u64, Job<SearchIndex>)>,
}

impl Catalogue {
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

fn update_catalogue(mut catalogue: ResMut<Catalogue>, library: Res<Library>) {
    let wanted = (library.revision, catalogue.query.trim().to_owned());
    if catalogue.answers.as_ref() == Some(&wanted) {
        return;
    }
    let entries = if wanted.1.is_empty() {
        library.archive.entries().collect()
    } else {
        catalogue.index.take_if(|(revision, _)| *revision != library.revision);
        let archive = library.archive.clone();
        let start = || (library.revision, Job::start(move || SearchIndex::of(&archive)));
        let Some(index) = catalogue.index.get_or_insert_with(start).1.get() else { return };
        index.search(&wanted.1)
    };
    (catalogue.sections, catalogue.answers) = (Arc::new(Section::arrange(entries)), Some(wanted));
}
