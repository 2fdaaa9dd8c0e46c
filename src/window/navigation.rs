//! Which scene is shown, and the orders that change it.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use octant_archive::{Archive, Cue, Overrides, View};
use octant_machine::{Diagnostic, DiagnosticKind};
use octant_race::Contestant;

use super::browse::Gallery;
use super::compare::Comparison;
use super::desk::Desk;
use super::exhibit::Exhibit;
use super::files::FileOrder;
use super::library::Notice;
use super::lineage::Chart;
use super::race::Track;
use super::tour::Guide;
use super::{Layer, Library, Phase, Settings, theme, widgets};

/// The oldest notices give way past this.
const MOST_NOTICES: usize = 50;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Order>().init_resource::<Navigator>();
    app.add_systems(Update, carry_out_orders.in_set(Phase::Navigate));
    let dead_end = draw_dead_end.run_if(resource_exists::<DeadEnd>);
    app.add_systems(EguiPrimaryContextPass, dead_end.in_set(Layer::Scene));
}

#[derive(Message)]
pub enum Order {
    Show(View, Box<Cue>),
    /// The archive's contents have changed.
    Refresh,
    Notify(Notice),
    Dismiss,
    File(FileOrder),
}

impl Order {
    pub fn show(view: View) -> Self {
        Self::Show(view, default())
    }
}

#[derive(Resource, Default)]
pub struct Navigator {
    /// Never a tour, but the view of its step.
    pub view: Option<View>,
    cue: Cue,
    /// The latest of each kind, which its tab goes back to.
    pub entry: Option<String>,
    pub race: Option<String>,
}

/// In place of a scene that could not be opened.
#[derive(Resource)]
struct DeadEnd(Diagnostic);

/// Whether a view that was asked for by name exists and, if `must_run`, loads.
pub(super) fn check(archive: &Archive, view: &View, must_run: bool) -> Result<(), Diagnostic> {
    let usual = Overrides::default();
    match view {
        View::Gallery | View::Lineage => Ok(()),
        View::Entry(name) if must_run => archive.resolve(name)?.load(&usual).map(drop),
        View::Entry(name) => {
            archive.entry(name).map(drop).or_else(|_| archive.resolve(name).map(drop))
        }
        View::Race(name) if must_run => {
            Contestant::all_of(archive, &archive.race(name)?, &usual).map(drop)
        }
        View::Race(name) => archive.race(name).map(drop),
        View::Diff(old, new) => archive.resolve(old).and_then(|_| archive.resolve(new)).map(drop),
        View::Tour(id, _) => archive.tour(id).map(drop),
    }
}

fn carry_out_orders(world: &mut World) {
    let orders: Vec<Order> = world.resource_mut::<Messages<Order>>().drain().collect();
    for order in orders {
        match order {
            Order::Show(view, cue) => show(world, view, *cue),
            Order::Refresh => refresh(world),
            Order::Notify(notice) => {
                let notices = &mut world.resource_mut::<Library>().notices;
                notices.retain(|old| *old != notice);
                notices.drain(..notices.len().saturating_sub(MOST_NOTICES));
                notices.push(notice);
            }
            Order::Dismiss => world.resource_mut::<Library>().notices.clear(),
            Order::File(order) => order.carry_out(world),
        }
    }
}

fn show(world: &mut World, view: View, cue: Cue) {
    let archive = world.resource::<Library>().archive.clone();
    let step = world.resource_mut::<Guide>().go_to(&archive, &view);
    let (view, cue) = step.unwrap_or((view, cue));
    open(world, view, cue);
}

fn refresh(world: &mut World) {
    world.resource_mut::<Library>().revision += 1;
    if world.get_resource::<Exhibit>().is_some_and(Exhibit::is_editing) {
        return;
    }
    let Navigator { view, cue, .. } = world.resource::<Navigator>();
    if let (Some(view), cue) = (view.clone(), cue.clone()) {
        open(world, view, cue);
    }
}

fn open(world: &mut World, view: View, cue: Cue) {
    world.remove_resource::<Gallery>();
    world.remove_resource::<Exhibit>();
    world.remove_resource::<Comparison>();
    world.remove_resource::<Track>();
    world.remove_resource::<Chart>();
    world.remove_resource::<DeadEnd>();
    world.resource_mut::<Settings>().cued_square_pixels = cue.square_pixels;

    let archive = world.resource::<Library>().archive.clone();
    let mut navigator = world.resource_mut::<Navigator>();
    match &view {
        View::Entry(name) => navigator.entry = Some(name.clone()),
        View::Race(name) => navigator.race = Some(name.clone()),
        _ => {}
    }
    (navigator.view, navigator.cue) = (Some(view.clone()), cue.clone());

    let subject = insert_scene(world, &archive, &view, cue).unwrap_or_else(|problem| {
        world.insert_resource(DeadEnd(problem));
        view.to_string()
    });
    for mut window in world.query::<&mut Window>().iter_mut(world) {
        window.title = format!("{subject} - Octant");
    }
}

/// Gives the window's title.
fn insert_scene(
    world: &mut World,
    archive: &Archive,
    view: &View,
    cue: Cue,
) -> Result<String, Diagnostic> {
    Ok(match view {
        View::Gallery => {
            world.insert_resource(Gallery);
            archive.title().to_owned()
        }
        View::Lineage => {
            world.insert_resource(Chart::open(archive));
            "Lineage".to_owned()
        }
        View::Entry(name) => {
            let listing = archive.resolve(name)?;
            let title = listing.entry.title.clone();
            world.insert_resource(Exhibit::open(listing, cue));
            title
        }
        View::Race(name) => {
            let race = archive.race(name)?;
            let title = format!("Race: {}", race.title);
            world.insert_resource(Track::open(archive, race, cue));
            title
        }
        View::Diff(old, new) => {
            let pair = [archive.resolve(old)?, archive.resolve(new)?];
            let title = format!("{} against {}", pair[0].entry.title, pair[1].entry.title);
            world.insert_resource(Comparison::open(pair, cue));
            title
        }
        View::Tour(id, _) => {
            return Err(Diagnostic::error(
                DiagnosticKind::UnknownName,
                format!("there is no tour `{id}` to start here"),
            ));
        }
    })
}

fn draw_dead_end(mut desk: Desk, dead_end: Res<DeadEnd>) {
    desk.draw("dead end", |ui, _| {
        let frame = theme::panel(theme::WALL).inner_margin(32);
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            ui.heading("This cannot be shown");
            widgets::problem(ui, &dead_end.0);
        });
    });
}
