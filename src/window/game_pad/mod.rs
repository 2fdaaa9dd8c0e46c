//! Game pads as the Atari's joysticks. They are read from Linux's event devices, which needs no
//! library of the system's.

mod pad;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use bevy::prelude::*;
use evdev::Device;
use notify_debouncer_full::notify::event::{EventKind, ModifyKind};
use notify_debouncer_full::notify::{self, RecommendedWatcher, RecursiveMode, Watcher};
use octant_archive::Language;
use octant_machine::{Input, Joystick};
use octant_player::Command;

use self::pad::Pad;
use super::exhibit::ExhibitScene;
use super::kiosk::Kiosk;
use super::{Phase, tasks};

const DEVICES: &str = "/dev/input";

pub(super) fn plugin(app: &mut App) {
    let (sender, inputs) = mpsc::channel();
    let ports = Ports { devices: default(), sender };
    let first = ports.clone();
    std::thread::spawn(move || first.connect_new_pads());
    // A new device is made first, and opened to the user a moment later.
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_new = |kind| {
            matches!(kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Metadata(_)))
        };
        if event.is_ok_and(|event| is_new(event.kind)) {
            ports.connect_new_pads();
        }
    });
    let _watcher = watcher.ok().and_then(|mut watcher| {
        watcher.watch(Path::new(DEVICES), RecursiveMode::NonRecursive).ok().map(|()| watcher)
    });
    app.insert_resource(GamePads { inputs: Mutex::new(inputs), _watcher });
    app.add_systems(Update, pass_pads_to_program.in_set(Phase::Input));
}

#[derive(Resource)]
struct GamePads {
    inputs: Mutex<Receiver<Input>>,
    _watcher: Option<RecommendedWatcher>,
}

#[derive(Clone)]
struct Ports {
    /// The device in each of the two.
    devices: Arc<Mutex<[Option<PathBuf>; 2]>>,
    sender: Sender<Input>,
}

impl Ports {
    fn connect_new_pads(&self) {
        let mut devices = self.devices.lock().unwrap_or_else(PoisonError::into_inner);
        let mut found: Vec<(PathBuf, Device)> = evdev::enumerate().collect();
        found.retain(|(path, device)| {
            device.supported_keys().is_some_and(pad::is_game_pad)
                && !devices.iter().flatten().any(|known| known == path)
        });
        found.sort_by(|a, b| a.0.cmp(&b.0));
        let free = (0..).zip(devices.iter_mut()).filter(|(_, device)| device.is_none());
        for ((port, slot), (path, device)) in free.zip(found) {
            *slot = Some(path);
            let ports = self.clone();
            std::thread::spawn(move || ports.read_until_unplugged(port, device));
        }
    }

    fn read_until_unplugged(&self, port: u8, mut device: Device) {
        let axes = device.get_absinfo().into_iter().flatten();
        let mut pad =
            Pad::new(port, axes.map(|(axis, info)| (axis, info.minimum(), info.maximum())));
        let send = |input| {
            // It fails only once the window has closed.
            let _ = self.sender.send(input);
            tasks::wake();
        };
        loop {
            match device.fetch_events() {
                Ok(events) => events.filter_map(|event| pad.take(event)).for_each(send),
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                Err(_) => break,
            }
        }
        send(Input::Joystick { port, state: Joystick::default() });
        self.devices.lock().unwrap_or_else(PoisonError::into_inner)[usize::from(port)] = None;
    }
}

fn pass_pads_to_program(
    pads: Res<GamePads>,
    window: Single<&Window>,
    mut scene: Option<ResMut<ExhibitScene>>,
    mut kiosk: Option<ResMut<Kiosk>>,
    // The inputs that would let go of what the program has been told is held.
    mut releases: Local<Vec<Input>>,
) {
    let Ok(inputs) = pads.inputs.lock() else { return };
    // A pad is heard by every program on the computer, whichever is in front.
    let is_in_front = window.focused || kiosk.is_some();
    for input in inputs.try_iter() {
        kiosk.iter_mut().for_each(|kiosk| kiosk.touch());
        let run = scene.as_mut().and_then(|scene| scene.player.run_mut());
        let Some(run) = run.filter(|run| run.listing().language != Language::Pascal) else {
            continue;
        };
        let was_held = releases.extract_if(.., |release| *release == input).count() > 0;
        // Input in the past replaces what followed, which a knock against the pad should not do.
        if was_held || is_in_front && run.playback.is_playing() {
            run.playback.execute(Command::GiveGamePad);
            run.playback.execute(Command::Input(input));
            let release = match input {
                Input::Joystick { port, .. } => Input::Joystick { port, state: default() },
                Input::Press(keystroke) => Input::Release(keystroke.key),
                other => other,
            };
            if release != input && !releases.contains(&release) {
                releases.push(release);
            }
        }
    }
}
