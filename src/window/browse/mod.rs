//! Finding an entry: the gallery, the list beside an exhibit, and the search that both share.

mod card;
mod gallery;
mod list;
mod thumbnails;
mod triage;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};
use octant_archive::{Entry, SearchIndex};
use octant_player::Task;
use octant_player::gallery::{Audience, Gallery};
use octant_player::survey::{Arrangement, Order};

pub use self::thumbnails::Thumbnails;
use super::curate::Curation;
use super::kiosk::Kiosk;
use super::navigation::Scene;
use super::shortcuts::Shortcut;
use super::{Layer, OpenArchive, Phase, tasks};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EntryList>().init_resource::<Thumbnails>();
    app.add_systems(Update, update_list.in_set(Phase::Emulate));
    let gallery = gallery::draw.run_if(in_state(Scene::Gallery)).in_set(Layer::Scene);
    app.add_systems(EguiPrimaryContextPass, (list::draw.in_set(Layer::Browser), gallery));
    app.add_systems(OnExit(Scene::Gallery), stop_pictures);
}

/// The entries that match the search, under their headings.
#[derive(Resource, Default)]
pub struct EntryList {
    pub query: String,
    /// `None` until the user changes it.
    chosen: Option<Arrangement>,
    audience: Audience,
    gallery: Gallery,
    asked: Option<Request>,
    /// Reading every source waits for the first search.
    index: Option<Arc<SearchIndex>>,
    searching: Option<Task<Found>>,
    pointed: card::Pointed,
}

/// The result of a search, with the index for the next one.
type Found = (Option<Arc<SearchIndex>>, Gallery);

/// Everything that the sections depend on.
#[derive(Clone, PartialEq)]
struct Request {
    revision: u64,
    survey_revision: u64,
    query: String,
    arrangement: Arrangement,
    audience: Audience,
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

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.gallery.entries()
    }

    /// Whether the gallery offers to sort and filter by what the programs do.
    fn is_triaged(&self, open: &OpenArchive) -> bool {
        self.audience != Audience::Visitor && open.archive.can_be_curated()
    }

    /// A disk that nobody has sorted yet leads with its best pictures.
    fn arrangement(&self, open: &OpenArchive) -> Arrangement {
        let is_unsorted = !open.archive.has_manifest() || self.audience == Audience::Curator;
        let is_best_first = is_unsorted && open.archive.can_be_curated();
        let order = if is_best_first { Order::Best } else { Order::Listed };
        let chosen = self.chosen.clone().filter(|_| self.is_triaged(open));
        chosen.unwrap_or(Arrangement { order, only: None, folds_copies: is_best_first })
    }
}

pub(super) fn stop_pictures(mut thumbnails: ResMut<Thumbnails>, mut list: ResMut<EntryList>) {
    thumbnails.cancel();
    list.pointed = default();
}

fn update_list(
    mut list: ResMut<EntryList>,
    open: Res<OpenArchive>,
    curation: Res<Curation>,
    kiosk: Option<Res<Kiosk>>,
) {
    if let Some(found) = Task::finished(&mut list.searching) {
        (list.index, list.gallery) = found;
    }
    list.audience = match (kiosk, curation.is_open) {
        (Some(_), _) => Audience::Visitor,
        (None, true) => Audience::Curator,
        (None, false) => Audience::User,
    };
    let wanted = Request {
        revision: open.revision,
        survey_revision: open.survey_revision,
        query: list.query.trim().to_owned(),
        arrangement: list.arrangement(&open),
        audience: list.audience,
    };
    // One search at a time, because the first may be building the index.
    if list.asked.as_ref() == Some(&wanted) || list.searching.is_some() {
        return;
    }
    let is_same_archive = list.asked.as_ref().is_some_and(|last| last.revision == open.revision);
    let mut index = list.index.take().filter(|_| is_same_archive);
    let (archive, survey) = (open.archive.clone(), open.survey.clone());
    list.asked = Some(wanted.clone());
    list.searching = Some(tasks::COMPUTE.start(move |worker| {
        let Request { query, arrangement, audience, .. } = wanted;
        let found = (!query.is_empty()).then(|| {
            index.get_or_insert_with(|| SearchIndex::of(&archive, worker).into()).search_all(&query)
        });
        (index, Gallery::of(&archive, found, &survey, &arrangement, audience))
    }));
}
