//! A museum floor: the tours go round until somebody touches the exhibit, and resume when they leave.

mod presentation;
mod redraw;

use std::time::Duration;

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::window::{
    CursorOptions, Monitor, MonitorSelection, PrimaryMonitor, WindowEvent, WindowMode,
};
use bevy_egui::{EguiContext, egui};
use octant_archive::{KioskView, Race, View};
use octant_player::{KioskLoop, Task, visitor_views};

use super::browse::EntryList;
use super::navigation::Navigator;
use super::settings::Stored;
use super::shortcuts::HelpOverlay;
use super::{OpenArchive, Phase, Settings, UiCommand, tasks};

pub(super) fn plugin(app: &mut App) {
    let loop_systems = (notice_visitor, move_on.pipe(reset_for_next_visitor), stop_on_chord);
    let systems = (fill_monitor, find_views, loop_systems.chain()).run_if(resource_exists::<Kiosk>);
    app.add_systems(PreUpdate, systems.in_set(Phase::Poll));
    app.add_systems(Update, hide_unused_pointer);
    app.add_plugins((presentation::plugin, redraw::plugin));
}

#[derive(Resource)]
pub struct Kiosk {
    tours: KioskLoop,
    /// Whether the visitor has left the large picture for the window's usual panels.
    shows_instruments: bool,
    /// The curator's, which each visitor starts from.
    settings: Stored,
    /// The curator's own, which visitors neither see nor change.
    own_race: Option<Race>,
    /// What the window showed, if it was started from there and is to return.
    came_from: Option<View>,
    views: Vec<KioskView>,
    /// For the archive's revision, which views have something in them.
    finding_views: Option<(u64, Task<Vec<KioskView>>)>,
}

impl Kiosk {
    pub fn is_presenting(&self) -> bool {
        !self.shows_instruments
    }

    pub fn offers(&self, view: KioskView) -> bool {
        self.views.contains(&view)
    }

    /// For input that the window system does not report.
    pub fn touch(&mut self) {
        self.tours.touch();
    }

    pub fn show_instruments(&mut self, shows: bool) {
        self.shows_instruments = shows;
    }
}

pub(super) fn start(world: &mut World, idle_seconds: u32, has_visitor: bool, is_from_window: bool) {
    let mut tours = KioskLoop::new(Duration::from_secs(idle_seconds.into()), crate::host::clock);
    if has_visitor {
        tours.touch();
    }
    let settings = world.resource::<Settings>().stored.clone();
    let mut views = world.resource::<OpenArchive>().archive.kiosk().views.clone();
    views.retain(|view| matches!(view, KioskView::Gallery | KioskView::Instruments));
    let mut navigator = world.resource_mut::<Navigator>();
    let came_from = is_from_window.then(|| navigator.view.clone().unwrap_or(View::Gallery));
    let own_race = navigator.take_own_race();
    // The loop begins at the beginning.
    navigator.tour = None;
    world.insert_resource(Kiosk {
        tours,
        shows_instruments: false,
        settings,
        own_race,
        came_from,
        views,
        finding_views: None,
    });
    // The click that started it is no visitor's.
    world.resource_mut::<Messages<WindowEvent>>().clear();
    tasks::wake();
}

fn find_views(mut kiosk: ResMut<Kiosk>, open: Res<OpenArchive>) {
    match &kiosk.finding_views {
        Some((revision, task)) if *revision == open.revision => {
            task.poll().into_iter().for_each(|views| kiosk.views = views);
        }
        _ => {
            let archive = open.archive.clone();
            let task = tasks::COMPUTE.start(move |worker| visitor_views(&archive, worker));
            kiosk.finding_views = Some((open.revision, task));
        }
    }
}

/// Full screen is a request to the window manager, and a museum's computer may have none.
fn fill_monitor(
    kiosk: Res<Kiosk>,
    mut window: Single<&mut Window>,
    monitors: Query<(&Monitor, Has<PrimaryMonitor>)>,
    mut is_done: Local<bool>,
) {
    *is_done &= !kiosk.is_added();
    let Some((monitor, _)) = monitors.iter().max_by_key(|(_, is_primary)| *is_primary) else {
        return;
    };
    if !std::mem::replace(&mut *is_done, true) {
        window.mode = WindowMode::BorderlessFullscreen(MonitorSelection::Primary);
        window.position = WindowPosition::At(monitor.physical_position);
        window.resolution.set_physical_resolution(monitor.physical_width, monitor.physical_height);
    }
}

fn hide_unused_pointer(kiosk: Option<Res<Kiosk>>, mut pointer: Single<&mut CursorOptions>) {
    let is_wanted = kiosk.is_none_or(|kiosk| kiosk.tours.has_visitor());
    if pointer.visible != is_wanted {
        pointer.visible = is_wanted;
    }
}

fn notice_visitor(mut kiosk: ResMut<Kiosk>, mut events: MessageReader<WindowEvent>) {
    // A pointer that only moves keeps a visit going, but a knock against the table starts none.
    let has_visitor = kiosk.tours.has_visitor();
    let is_touch = |event: &&WindowEvent| match event {
        WindowEvent::KeyboardInput(key) => key.state.is_pressed(),
        WindowEvent::MouseButtonInput(button) => button.state.is_pressed(),
        WindowEvent::MouseWheel(_) | WindowEvent::TouchInput(_) => true,
        WindowEvent::CursorMoved(pointer) => {
            has_visitor && pointer.delta.is_some_and(|delta| delta != Vec2::ZERO)
        }
        _ => false,
    };
    if events.read().filter(is_touch).count() > 0 {
        kiosk.tours.touch();
    }
}

/// Tells whether a visitor has just left.
fn move_on(
    mut kiosk: ResMut<Kiosk>,
    open: Res<OpenArchive>,
    navigator: Res<Navigator>,
    mut commands: MessageWriter<UiCommand>,
) -> bool {
    let (step, entry) = (navigator.tour.as_ref(), navigator.entry.as_deref());
    let next = kiosk.tours.poll(&open.archive, &open.survey, step, entry);
    tasks::wake_within(kiosk.tours.time_left());
    let Some(next) = next else { return false };
    commands.write(UiCommand::show(next.view));
    next.follows_visit
}

fn reset_for_next_visitor(
    In(has_left): In<bool>,
    mut kiosk: ResMut<Kiosk>,
    mut settings: ResMut<Settings>,
    mut help: ResMut<HelpOverlay>,
    mut list: ResMut<EntryList>,
    mut navigator: ResMut<Navigator>,
    mut contexts: Query<&mut EguiContext>,
) {
    if has_left {
        settings.stored = kiosk.settings.clone();
        (kiosk.shows_instruments, settings.is_enlarged, help.is_open) = (false, false, false);
        list.query.clear();
        navigator.take_own_race();
        contexts.iter_mut().for_each(|mut context| egui::Popup::close_all(context.get_mut()));
    }
}

fn stop_on_chord(
    mut presses: MessageReader<KeyboardInput>,
    held: Res<ButtonInput<KeyCode>>,
    kiosk: Res<Kiosk>,
    (mut settings, mut navigator): (ResMut<Settings>, ResMut<Navigator>),
    mut window: Single<&mut Window>,
    mut commands: Commands,
    mut was_pressed: Local<bool>,
) {
    use KeyCode::{AltLeft, AltRight, ControlLeft, ControlRight, KeyQ};
    let is_down = |keys: [KeyCode; 2]| held.any_pressed(keys) || held.any_just_released(keys);
    let is_q = presses.read().any(|press| press.key_code == KeyQ && press.state.is_pressed());
    let is_pressed = is_q && is_down([ControlLeft, ControlRight]) && is_down([AltLeft, AltRight]);
    // It stops a frame later, or the window would take the same keys for Quit.
    if !std::mem::replace(&mut *was_pressed, is_pressed) || is_pressed {
        if is_pressed {
            tasks::wake();
        }
        return;
    }
    let Some(view) = kiosk.came_from.clone() else {
        commands.write_message(AppExit::Success);
        return;
    };
    navigator.own_race.clone_from(&kiosk.own_race);
    commands.write_message(UiCommand::show(view));
    settings.stored = kiosk.settings.clone();
    let (width, height) = settings.stored.window_size;
    window.mode = WindowMode::Windowed;
    window.resolution.set(width as f32, height as f32);
    commands.remove_resource::<Kiosk>();
}
