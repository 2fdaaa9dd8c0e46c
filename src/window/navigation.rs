//! Which scene is shown. The next one is prepared on another thread while the last stays on show.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use octant_archive::{Archive, Cue, Listing, Overrides, Race, UsedFiles, View};
use octant_machine::{Diagnostic, DiagnosticKind};
use octant_player::{Lineup, Task, TourStep, Worker};

use super::command::execute_commands;
use super::compare::CompareScene;
use super::context::UiContext;
use super::editor::Drafts;
use super::exhibit::{EntryDetails, ExhibitScene};
use super::kiosk::Kiosk;
use super::lineage::LineageScene;
use super::race::RaceScene;
use super::{Layer, OpenArchive, Phase, Settings, tasks, theme, widgets};

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Scene>().init_resource::<Navigator>();
    app.add_systems(PreUpdate, enter_prepared_scene.after(execute_commands).in_set(Phase::Execute));
    let error = draw_error.run_if(in_state(Scene::Error));
    app.add_systems(EguiPrimaryContextPass, error.in_set(Layer::Scene));
    app.add_systems(OnExit(Scene::Error), remove::<ErrorScene>);
}

/// Each but the first three has a resource, which exists only while it is shown.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scene {
    #[default]
    Starting,
    Welcome,
    Gallery,
    Exhibit,
    Compare,
    Race,
    Lineage,
    Error,
}

/// For leaving a scene. Its tasks are cancelled with it.
pub fn remove<R: Resource>(mut commands: Commands) {
    commands.remove_resource::<R>();
}

/// What was asked for last, which is on show or about to be.
#[derive(Resource, Default)]
pub struct Navigator {
    /// Never a tour, but the view of its step.
    pub view: Option<View>,
    cue: Cue,
    pub tour: Option<TourStep>,
    /// The latest of each kind, which its tab goes back to.
    pub entry: Option<String>,
    pub race: Option<String>,
    /// The one that the user is putting together, which [`own_race`] shows.
    pub own_race: Option<Race>,
    preparing: Option<Task<Prepared>>,
    /// Whether `preparing` only looks for changes on disk, and may leave the scene as it is.
    is_checking: bool,
    opens_editor: bool,
}

impl Navigator {
    /// Whether the scene on show is about to give way to another.
    pub fn is_preparing(&self) -> bool {
        self.preparing.is_some() && !self.is_checking
    }

    pub fn take_own_race(&mut self) -> Option<Race> {
        self.race.take_if(|name| name.is_empty());
        self.own_race.take()
    }
}

pub fn own_race() -> View {
    View::Race(String::new())
}

/// In place of a scene that could not be opened.
#[derive(Resource)]
struct ErrorScene(Diagnostic);

enum Prepared {
    Scene {
        title: String,
        contents: Contents,
    },
    /// The archive was read again, and no program on show has changed.
    Unchanged(Option<Box<(Listing, EntryDetails)>>),
}

enum Contents {
    Gallery,
    Exhibit(Box<ExhibitScene>),
    Compare(Box<CompareScene>),
    Race(Box<RaceScene>),
    Lineage(LineageScene),
    Error(Diagnostic),
}

/// Whether a view that was asked for by name exists and, if `must_run`, loads.
pub(super) fn check(archive: &Archive, view: &View, must_run: bool) -> Result<(), Diagnostic> {
    let usual = Overrides::default();
    match view {
        View::Gallery | View::Lineage => Ok(()),
        View::Entry(name) if must_run => archive.resolve(name)?.load(&usual).map(drop),
        View::Entry(name) => {
            archive.entry(name).map(drop).or_else(|_| archive.resolve(name).map(drop))
        }
        View::Race(name) if must_run => Lineup::of(archive, &archive.race(name)?, &usual).map(drop),
        View::Race(name) => archive.race(name).map(drop),
        View::Diff(old, new) => archive.resolve(old).and_then(|_| archive.resolve(new)).map(drop),
        View::Tour(id, _) => archive.tour(id).map(drop),
    }
}

/// A step of a tour shows its own view. Any other view ends the tour.
pub(super) fn show(world: &mut World, view: View, mut cue: Cue) {
    let archive = world.resource::<OpenArchive>().archive.clone();
    world.resource_mut::<Drafts>().close_editor();
    // Nobody is there to answer a kiosk's program.
    if let (View::Entry(name), true) = (&view, world.contains_resource::<Kiosk>())
        && let Ok((entry, _)) = archive.locate(name)
    {
        cue.keys = world.resource::<OpenArchive>().survey.keys_for(&entry).to_owned();
    }
    let mut navigator = world.resource_mut::<Navigator>();
    navigator.tour = match &view {
        View::Tour(id, number) => TourStep::find(&archive, id, *number).ok(),
        _ => None,
    };
    let of_step = |tour: &TourStep| (tour.step().view.clone(), tour.step().cue.clone());
    let (view, cue) = navigator.tour.as_ref().map_or((view, cue), of_step);
    match &view {
        View::Entry(name) => navigator.entry = Some(name.clone()),
        View::Race(name) => navigator.race = Some(name.clone()),
        _ => {}
    }
    (navigator.view, navigator.cue, navigator.opens_editor) = (Some(view), cue, false);
    prepare_unless_unchanged(world, None);
}

pub(super) fn edit(world: &mut World, name: String) {
    show(world, View::Entry(name), Cue::default());
    world.resource_mut::<Navigator>().opens_editor = true;
}

pub(super) fn set_own_race(world: &mut World, race: Race) {
    let usual = Race::between([]);
    world.resource_mut::<Navigator>().own_race = Some(Race { lanes: race.lanes, ..usual });
    show(world, own_race(), Cue::default());
}

pub(super) fn reopen(world: &mut World) {
    world.resource_mut::<OpenArchive>().note_new_versions();
    if !world.resource::<Drafts>().is_editing() {
        prepare_unless_unchanged(world, None);
    }
}

/// After the archive has been read again. Programs whose files are as before keep running.
pub(super) fn follow_archive(world: &mut World) {
    let archive = world.resource::<OpenArchive>().archive.clone();
    let mut navigator = world.resource_mut::<Navigator>();
    navigator.entry.take_if(|name| archive.locate(name).is_err());
    navigator.race.take_if(|name| !name.is_empty() && archive.race(name).is_err());
    navigator
        .own_race
        .iter_mut()
        .for_each(|race| race.lanes.retain(|lane| archive.locate(&lane.entry).is_ok()));
    if let Some(old) = navigator.tour.take() {
        navigator.tour = TourStep::find(&archive, &old.tour().id, old.number()).ok();
        let shows_other = |new: &&TourStep| {
            (&new.step().view, &new.step().cue) != (&old.step().view, &old.step().cue)
        };
        if let Some(view) = navigator.tour.as_ref().filter(shows_other).map(TourStep::view) {
            return show(world, view, Cue::default());
        }
    }
    if !world.resource::<Drafts>().is_editing() {
        let used = used_files(world, &archive);
        prepare_unless_unchanged(world, used);
    }
}

/// `None` if the scene must be opened again whatever has changed.
fn used_files(world: &World, archive: &Archive) -> Option<Vec<UsedFiles>> {
    if world.resource::<Navigator>().is_preparing() {
        return None;
    }
    match world.resource::<State<Scene>>().get() {
        Scene::Exhibit => Some(vec![world.get_resource::<ExhibitScene>()?.player.files().clone()]),
        Scene::Compare => world.get_resource::<CompareScene>()?.used_files(),
        Scene::Race => world.get_resource::<RaceScene>()?.used_files(archive),
        Scene::Starting | Scene::Welcome | Scene::Gallery | Scene::Lineage | Scene::Error => None,
    }
}

fn prepare_unless_unchanged(world: &mut World, used: Option<Vec<UsedFiles>>) {
    let archive = world.resource::<OpenArchive>().archive.clone();
    let shown = world.get_resource::<ExhibitScene>().map(|scene| scene.player.listing().name());
    let mut navigator = world.resource_mut::<Navigator>();
    let (Some(view), cue) = (navigator.view.clone(), navigator.cue.clone()) else { return };
    let own_race = navigator.own_race.clone();
    navigator.is_checking = used.is_some();
    navigator.preparing = Some(tasks::COMPUTE.start(move |worker| {
        if used.is_some_and(|used| !used.iter().any(|files| files.changed_in(&archive))) {
            let listing = shown.and_then(|name| archive.resolve(&name).ok());
            let with_details = |listing| (EntryDetails::of(&listing), listing);
            let refreshed = listing.map(with_details).map(|(details, listing)| (listing, details));
            return Prepared::Unchanged(refreshed.map(Box::new));
        }
        let (title, contents) = prepare(&archive, &view, cue, own_race, worker)
            .unwrap_or_else(|problem| (view.to_string(), Contents::Error(problem)));
        Prepared::Scene { title, contents }
    }));
}

/// Gives the window's title too.
fn prepare(
    archive: &Archive,
    view: &View,
    cue: Cue,
    own_race: Option<Race>,
    worker: &Worker,
) -> Result<(String, Contents), Diagnostic> {
    Ok(match view {
        View::Gallery => (archive.title().to_owned(), Contents::Gallery),
        View::Lineage => ("Lineage".to_owned(), Contents::Lineage(LineageScene::open(archive))),
        View::Entry(name) => {
            let listing = archive.resolve(name)?;
            let title = listing.entry.title.clone();
            (title, Contents::Exhibit(Box::new(ExhibitScene::open(listing, cue, worker))))
        }
        View::Race(name) => {
            let race = match name.as_str() {
                "" => own_race.unwrap_or_else(|| Race::between([])),
                name => archive.race(name)?,
            };
            let title = format!("Race: {}", race.title);
            (title, Contents::Race(Box::new(RaceScene::open(archive, race, cue))))
        }
        View::Diff(old, new) => {
            let pair = [archive.resolve(old)?, archive.resolve(new)?];
            let title = format!("{} against {}", pair[0].entry.title, pair[1].entry.title);
            (title, Contents::Compare(Box::new(CompareScene::open(pair, &cue))))
        }
        View::Tour(id, _) => {
            let message = format!("there is no tour `{id}` to start here");
            return Err(Diagnostic::error(DiagnosticKind::UnknownName, message));
        }
    })
}

fn enter_prepared_scene(world: &mut World) {
    fn insert(world: &mut World, resource: impl Resource, scene: Scene) -> Scene {
        world.insert_resource(resource);
        scene
    }
    let mut navigator = world.resource_mut::<Navigator>();
    let square_pixels = navigator.cue.square_pixels;
    let (title, contents) = match Task::finished(&mut navigator.preparing) {
        Some(Prepared::Scene { title, contents }) => (title, contents),
        Some(Prepared::Unchanged(Some(refreshed))) => {
            set_title(world, &refreshed.0.entry.title);
            if let Some(mut exhibit) = world.get_resource_mut::<ExhibitScene>() {
                exhibit.refresh(refreshed.0, refreshed.1);
            }
            return;
        }
        Some(Prepared::Unchanged(None)) | None => return,
    };
    let scene = match contents {
        Contents::Gallery => Scene::Gallery,
        Contents::Exhibit(scene) => {
            if std::mem::take(&mut world.resource_mut::<Navigator>().opens_editor) {
                world.resource_mut::<Drafts>().open_editor(scene.player.listing().clone());
            }
            insert(world, *scene, Scene::Exhibit)
        }
        Contents::Compare(scene) => insert(world, *scene, Scene::Compare),
        Contents::Race(scene) => insert(world, *scene, Scene::Race),
        Contents::Lineage(scene) => insert(world, scene, Scene::Lineage),
        Contents::Error(problem) => insert(world, ErrorScene(problem), Scene::Error),
    };
    // Leaving a scene for one of its own kind would remove the new resource.
    if *world.resource::<State<Scene>>() != scene {
        world.resource_mut::<NextState<Scene>>().set(scene);
    }
    world.resource_mut::<Settings>().cued_square_pixels = square_pixels;
    set_title(world, &title);
}

fn set_title(world: &mut World, title: &str) {
    for mut window in world.query::<&mut Window>().iter_mut(world) {
        window.title = format!("{title} - Octant");
    }
}

fn draw_error(mut cx: UiContext, error: Res<ErrorScene>) {
    cx.draw("error", |ui, _| {
        let frame = theme::panel(theme::BACKGROUND).inner_margin(32);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            ui.heading("This cannot be shown");
            widgets::problem(ui, &error.0);
        });
    });
}
