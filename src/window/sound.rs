//! Plays the sound of the program on show.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use octant_audio::AudioOutput;
use octant_machine::Diagnostic;
use octant_player::Task;

use super::context::UiContext;
use super::exhibit::ExhibitScene;
use super::kiosk::Kiosk;
use super::notices::{Notice, Notices};
use super::race::RaceScene;
use super::shortcuts::Shortcut;
use super::{OpenArchive, Phase, Settings, tasks};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Speaker>();
    app.add_systems(Update, (connect, play).chain().after(Phase::Emulate));
}

#[derive(Resource)]
enum Speaker {
    Connecting(Task<Result<AudioOutput, Diagnostic>>),
    Connected(AudioOutput),
    /// With the reason, until that has been shown.
    Missing(Option<Diagnostic>),
}

impl Default for Speaker {
    fn default() -> Self {
        Self::Connecting(tasks::IO.start(|_| AudioOutput::open()))
    }
}

fn connect(mut speaker: ResMut<Speaker>) {
    if let Speaker::Connecting(task) = &*speaker
        && let Some(opened) = task.poll()
    {
        *speaker =
            opened.map_or_else(|problem| Speaker::Missing(Some(problem)), Speaker::Connected);
    }
}

fn play(
    mut speaker: ResMut<Speaker>,
    (exhibit, race): (Option<ResMut<ExhibitScene>>, Option<ResMut<RaceScene>>),
    (kiosk, open): (Option<Res<Kiosk>>, Res<OpenArchive>),
    settings: Res<Settings>,
    time: Res<Time<Real>>,
    mut notices: ResMut<Notices>,
) {
    let run = exhibit.and_then(|scene| scene.into_inner().player.run_mut());
    let playback = run
        .map(|run| &mut run.playback)
        .or(race.and_then(|scene| scene.into_inner().heard_playback()));
    let is_allowed = kiosk.is_none() || open.archive.kiosk().sound;
    let is_wanted =
        is_allowed && !settings.stored.is_muted && !matches!(*speaker, Speaker::Missing(None));
    let sound = playback.and_then(|playback| {
        if !is_wanted {
            playback.stop_sound();
            return None;
        }
        playback.take_sound(tasks::frame_time(&time))
    });
    match (&mut *speaker, sound) {
        (Speaker::Connected(output), None) => output.stop(),
        (Speaker::Connected(output), Some(sound)) => {
            if sound.is_restart {
                output.stop();
            }
            output.set_volume(settings.stored.volume);
            output.push(&sound.samples);
            // A tone can outlast the picture's last change.
            tasks::wake_within(std::time::Duration::from_millis(20));
        }
        (Speaker::Missing(problem), Some(sound)) if !sound.is_silent() => {
            let as_warning =
                |problem| Diagnostic { severity: octant_machine::Severity::Warning, ..problem };
            problem
                .take()
                .into_iter()
                .for_each(|problem| notices.push(Notice::Problem(as_warning(problem))));
        }
        _ => {}
    }
}

pub(super) fn menu(ui: &mut Ui, cx: &mut UiContext) {
    let stored = &mut cx.settings.stored;
    let name = if stored.is_muted { "Muted" } else { "Sound" };
    let stays_open = egui::containers::menu::MenuConfig::new()
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    egui::containers::menu::MenuButton::new(name).config(stays_open).ui(ui, |ui| {
        ui.checkbox(&mut stored.is_muted, format!("Mute  ({})", Shortcut::Mute.keys()));
        ui.add(egui::Slider::new(&mut stored.volume, 0.0..=1.0).show_value(false).text("Volume"));
        ui.label(super::theme::note("Programs are heard at period speed."));
    });
}
