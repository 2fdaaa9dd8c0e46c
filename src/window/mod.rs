//! The Bevy app. Each feature is a plugin. A panel draws the player's state, and sends commands to
//! the player or, as [`UiCommand`]s, to the window.

mod bar;
mod browse;
mod command;
mod compare;
mod context;
mod curate;
mod editor;
mod exhibit;
mod files;
mod frame_log;
#[cfg(target_os = "linux")]
mod game_pad;
mod kiosk;
mod label_pictures;
mod lineage;
mod menus;
mod modifiers;
mod navigation;
mod notices;
mod open_archive;
mod race;
mod screen;
mod screenshot;
mod settings;
mod shortcuts;
mod sound;
mod tasks;
mod theme;
mod tour;
mod unattached;
mod welcome;
mod widgets;

use std::path::Path;
use std::time::Duration;

use bevy::input::InputSystems;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::WindowCloseRequested;
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};
use octant_host::DataFolder;
use octant_machine::{Diagnostic, DiagnosticKind};

use self::command::UiCommand;
use self::notices::{Notice, Notices};
use self::open_archive::OpenArchive;
use self::settings::Settings;
use crate::args::WindowArgs;

const SMALLEST_WINDOW: Vec2 = Vec2::new(800.0, 520.0);
const MISSING_LIBRARIES: &str = "the window needs a display and its libraries; on Debian or \
    Ubuntu: sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6. With no monitor, install xvfb \
    and start Octant through xvfb-run. The subcommands (octant --help) need none of this";

/// What happens before anything is drawn, in order. The first two are in `PreUpdate`, so that a
/// change of scene takes effect within their frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Poll,
    Execute,
    Input,
    Emulate,
}

/// What is drawn, in order. Each takes its room from what the ones before have left.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Layer {
    Bar,
    Notices,
    Curator,
    Tour,
    Browser,
    Scene,
    Overlay,
}

pub fn open(args: &WindowArgs, path: Option<&Path>, data: DataFolder) -> Result<(), Diagnostic> {
    // SAFETY: The command line starts no thread before it opens the window. Opening the archive does.
    #[allow(unsafe_code)]
    unsafe {
        tasks::limit_heaps();
    }
    let is_unattended = args.screenshot.is_some();
    let mut notices = Notices::default();
    let (mut settings, problem) =
        Settings::load(data.settings_file(), !is_unattended && !args.kiosk);
    problem.into_iter().map(Notice::Problem).for_each(|notice| notices.push(notice));
    let open = OpenArchive::open(path, data, is_unattended)?;
    settings.note_opened(path);
    let is_plain = path.is_none() && args.view.is_none() && !args.kiosk;
    let is_welcomed = is_plain && settings.take_first_launch();
    let view = args.view.clone().unwrap_or_else(|| open.archive.opening());
    if is_unattended || args.view.is_some() {
        navigation::check(&open.archive, &view, is_unattended)?;
    }
    check_display()?;

    let mut app = App::new();
    // The driver is asked after a failure only, because asking opens and closes the display, and
    // an X server with no other client then restarts under the window.
    explaining_failure(|| add_bevy(&mut app, args, &settings))
        .map_err(|failure| octant_crt::has_driver().err().unwrap_or(failure))?;
    app.insert_resource(open).insert_resource(settings).insert_resource(notices);
    app.configure_sets(PreUpdate, (Phase::Poll, Phase::Execute).chain().after(InputSystems));
    app.configure_sets(Update, (Phase::Input, Phase::Emulate).chain());
    let layers = (
        Layer::Bar,
        Layer::Notices,
        Layer::Curator,
        Layer::Tour,
        Layer::Browser,
        Layer::Scene,
        Layer::Overlay,
    );
    app.configure_sets(EguiPrimaryContextPass, layers.chain());
    app.add_plugins((tasks::plugin, theme::plugin, context::plugin, screen::plugin));
    app.add_plugins((settings::plugin, open_archive::plugin, command::plugin, navigation::plugin));
    app.add_plugins((bar::plugin, notices::plugin, files::plugin, unattached::plugin));
    app.add_plugins((browse::plugin, exhibit::plugin, compare::plugin, race::plugin));
    app.add_plugins((lineage::plugin, tour::plugin, editor::plugin, label_pictures::plugin));
    app.add_plugins((
        shortcuts::plugin,
        modifiers::plugin,
        frame_log::plugin,
        welcome::plugin,
        curate::plugin,
        kiosk::plugin,
    ));
    let outside_kiosk = not(resource_exists::<kiosk::Kiosk>);
    app.add_systems(PreUpdate, quit_on_close.run_if(outside_kiosk).in_set(Phase::Poll));
    if is_welcomed {
        app.world_mut()
            .resource_mut::<NextState<navigation::Scene>>()
            .set(navigation::Scene::Welcome);
    } else {
        app.world_mut().write_message(UiCommand::show(view));
    }
    if !is_unattended {
        app.add_plugins(sound::plugin);
        #[cfg(target_os = "linux")]
        app.add_plugins(game_pad::plugin);
    }
    if args.kiosk {
        kiosk::start(app.world_mut(), args.idle, args.view.is_some(), false);
    }
    if let Some(path) = &args.screenshot {
        screenshot::install(&mut app, path, args.at);
    }
    tasks::run_systems_on_main_thread(&mut app);
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => {
            Err(Diagnostic::error(DiagnosticKind::Host, "the window closed after an error"))
        }
    }
}

/// Edits are saved first.
fn quit_on_close(
    mut requests: MessageReader<WindowCloseRequested>,
    mut commands: MessageWriter<UiCommand>,
) {
    commands.write_batch(requests.read().map(|_| UiCommand::Quit));
}

fn check_display() -> Result<(), Diagnostic> {
    let is_named = |variable| std::env::var_os(variable).is_some_and(|name| !name.is_empty());
    let needs_name = cfg!(all(unix, not(target_os = "macos")));
    if needs_name && !is_named("DISPLAY") && !is_named("WAYLAND_DISPLAY") {
        return Err(Diagnostic::error(
            DiagnosticKind::Host,
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set",
        )
        .with_help(MISSING_LIBRARIES));
    }
    Ok(())
}

/// Bevy and winit panic when the display cannot be opened or a library is missing.
fn explaining_failure(start: impl FnOnce()) -> Result<(), Diagnostic> {
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let started = std::panic::catch_unwind(std::panic::AssertUnwindSafe(start));
    std::panic::set_hook(usual_hook);
    started.map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map_or("", String::as_str);
        Diagnostic::error(DiagnosticKind::Host, format!("cannot open a window: {cause}"))
            .with_help(MISSING_LIBRARIES)
    })
}

fn add_bevy(app: &mut App, args: &WindowArgs, settings: &Settings) {
    let mut window = Window {
        title: "Octant".to_owned(),
        name: Some("octant".to_owned()),
        resolution: args.size.unwrap_or(settings.stored.window_size).into(),
        ..default()
    };
    window.resize_constraints.min_width = SMALLEST_WINDOW.x;
    window.resize_constraints.min_height = SMALLEST_WINDOW.y;
    let windows =
        WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    // Without a desktop portal to ask, the title bar reports an error and is drawn all the same.
    let logs =
        LogPlugin { level: Level::ERROR, filter: "sctk_adwaita=off".to_owned(), ..default() };
    // Frames are drawn on demand, so a pipeline would leave the last one waiting in it.
    let plugins = DefaultPlugins.set(windows).set(tasks::pools()).set(logs);
    app.add_plugins((plugins.build().disable::<PipelinedRenderingPlugin>(), EguiPlugin::default()));
    // Whatever moves asks for the next frame, and tasks and timers wake the window.
    let on_demand = UpdateMode::reactive_low_power(Duration::from_secs(3600));
    app.insert_resource(WinitSettings { focused_mode: on_demand, unfocused_mode: on_demand });
    app.add_systems(Startup, |mut commands: Commands| {
        commands.spawn((Camera2d, Msaa::Off));
    });
}
