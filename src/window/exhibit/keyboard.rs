//! The host's keyboard, passed to the program while its screen has the focus.

use std::collections::HashMap;

use bevy::input::keyboard::{Key as HostKey, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::EguiContextSettings;
use octant_machine::{Input, Key, Keystroke};
use octant_player::Command;

use super::ExhibitScene;

pub(super) fn pass_keys_to_program(
    mut events: MessageReader<KeyboardInput>,
    // A key comes up as what it went down as, even if Shift has been let go since.
    mut held: Local<HashMap<KeyCode, Key>>,
    mut had_keyboard: Local<bool>,
    mut egui: Single<&mut EguiContextSettings>,
    mut scene: Option<ResMut<ExhibitScene>>,
) {
    let run = scene.as_mut().and_then(|scene| scene.player.run_mut());
    let mut playback = run.map(|run| &mut run.playback);
    if let Some(playback) = &mut playback {
        for event in events.read() {
            let is_pressed = event.state.is_pressed();
            if is_pressed && event.logical_key == HostKey::F12 {
                playback.execute(Command::GiveKeyboard(false));
            }
            // The Enter that handed the keyboard over is not for the program.
            let is_handing_over = !*had_keyboard && event.repeat;
            let input = match guest_key(&event.logical_key) {
                Some(key) if is_pressed && playback.has_keyboard() && !is_handing_over => {
                    held.insert(event.key_code, key);
                    let is_down = |modifier| held.values().any(|&key| key == modifier);
                    let (control, alt) = (is_down(Key::Control), is_down(Key::Alt));
                    Some(Input::Press(Keystroke { key, control, alt }))
                }
                _ => held.remove(&event.key_code).map(Input::Release),
            };
            input.into_iter().for_each(|input| playback.execute(Command::Input(input)));
        }
        if !playback.has_keyboard() {
            held.drain().for_each(|(_, key)| playback.execute(Command::Input(Input::Release(key))));
        }
    }
    events.clear();
    *had_keyboard = playback.is_some_and(|playback| playback.has_keyboard());
    egui.input_system_settings.run_write_keyboard_input_messages_system = !*had_keyboard;
}

fn guest_key(key: &HostKey) -> Option<Key> {
    use HostKey::*;
    Some(match key {
        Character(text) => Key::Char(text.chars().next()?),
        Space => Key::Char(' '),
        Enter => Key::Enter,
        Escape => Key::Escape,
        Backspace => Key::Backspace,
        Tab => Key::Tab,
        Insert => Key::Insert,
        Delete => Key::Delete,
        Home => Key::Home,
        End => Key::End,
        PageUp => Key::PageUp,
        PageDown => Key::PageDown,
        ArrowUp => Key::Up,
        ArrowDown => Key::Down,
        ArrowLeft => Key::Left,
        ArrowRight => Key::Right,
        Shift => Key::Shift,
        Control => Key::Control,
        Alt => Key::Alt,
        other => {
            let row = [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11];
            Key::Function(row.iter().position(|function| function == other)? as u8 + 1)
        }
    })
}
