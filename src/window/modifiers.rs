//! Corrects what bevy_egui tells egui of Ctrl, Shift and Alt.

use bevy::input::keyboard::{Key, KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use bevy_egui::egui::{self, Event};
use bevy_egui::helpers::bevy_to_egui_physical_key;
use bevy_egui::{EguiInput, EguiPreUpdateSet};

pub(super) fn plugin(app: &mut App) {
    let systems = (drop_unchanged_modifiers, restore_quick_chords);
    let systems = systems.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, systems);
}

/// They are reported in every frame, and egui answers any event by asking for another frame, so
/// the window would never rest.
fn drop_unchanged_modifiers(mut input: Single<&mut EguiInput>, mut last: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        Event::ModifiersChanged(now) => std::mem::replace(&mut *last, *now) != *now,
        _ => true,
    });
}

/// Each key is reported with the modifiers as they are at the end of the frame, so a chord that is
/// over within one frame would arrive as a plain letter.
fn restore_quick_chords(
    mut input: Single<&mut EguiInput>,
    mut keys: MessageReader<KeyboardInput>,
    mut focus_losses: MessageReader<KeyboardFocusLost>,
    mut held: Local<egui::Modifiers>,
) {
    if focus_losses.read().count() > 0 {
        *held = default();
    }
    let mut next = 0;
    for key in keys.read() {
        let is_down = key.state.is_pressed();
        match key.logical_key {
            Key::Control if !cfg!(target_os = "macos") => {
                (held.ctrl, held.command) = (is_down, is_down)
            }
            Key::Super if cfg!(target_os = "macos") => {
                (held.mac_cmd, held.command) = (is_down, is_down)
            }
            Key::Shift => held.shift = is_down,
            Key::Alt => held.alt = is_down,
            _ => {}
        }
        let Some(physical) = bevy_to_egui_physical_key(&key.key_code) else { continue };
        let is_it = |event: &Event| matches!(event, Event::Key { physical_key, pressed, .. } if *physical_key == Some(physical) && *pressed == is_down);
        let Some(at) = input.events.iter().skip(next).position(is_it).map(|at| at + next) else {
            continue;
        };
        if let Event::Key { modifiers, .. } = &mut input.events[at] {
            *modifiers = *held;
        }
        // The letter was typed too, just before its key was reported.
        let has_text = at > next && matches!(input.events[at - 1], Event::Text(_));
        next = at + 1;
        if has_text && held.command && !held.alt {
            input.events.remove(at - 1);
            next -= 1;
        }
    }
}
