//! What one pad's events mean to an Atari.

use std::collections::{HashMap, HashSet};

use evdev::{AbsoluteAxisCode as Axis, AttributeSetRef, EventSummary, InputEvent, KeyCode};
use octant_machine::{Input, Joystick, Key};

/// How far from its middle a stick closes a switch, as a share of its travel.
const THRESHOLD: f32 = 0.5;
const ACROSS: [Axis; 2] = [Axis::ABS_X, Axis::ABS_HAT0X];
const DOWN: [Axis; 2] = [Axis::ABS_Y, Axis::ABS_HAT0Y];
const FIRE: [KeyCode; 8] = [
    KeyCode::BTN_SOUTH,
    KeyCode::BTN_EAST,
    KeyCode::BTN_NORTH,
    KeyCode::BTN_WEST,
    KeyCode::BTN_TRIGGER,
    KeyCode::BTN_THUMB,
    KeyCode::BTN_THUMB2,
    KeyCode::BTN_TOP,
];

/// Linux gives every pad the first of these, and every joystick the second.
pub(super) fn is_game_pad(keys: &AttributeSetRef<KeyCode>) -> bool {
    keys.contains(KeyCode::BTN_SOUTH) || keys.contains(KeyCode::BTN_TRIGGER)
}

pub(super) struct Pad {
    port: u8,
    /// By the axis's code: its middle and half its travel.
    ranges: HashMap<u16, (f32, f32)>,
    /// By the axis's code, from -1 to 1.
    positions: HashMap<u16, f32>,
    held: HashSet<KeyCode>,
    state: Joystick,
}

impl Pad {
    /// With the least and the greatest value of each axis.
    pub fn new(port: u8, axes: impl Iterator<Item = (Axis, i32, i32)>) -> Self {
        let range = |(axis, least, most): (Axis, i32, i32)| {
            let (least, most) = (least as f32, most as f32);
            (least < most).then_some((axis.0, ((least + most) / 2.0, (most - least) / 2.0)))
        };
        let (positions, held, state) = Default::default();
        Self { port, ranges: axes.filter_map(range).collect(), positions, held, state }
    }

    /// `None` if the Atari would notice nothing.
    pub fn take(&mut self, event: InputEvent) -> Option<Input> {
        match event.destructure() {
            // The function keys that stand for START and SELECT.
            EventSummary::Key(_, KeyCode::BTN_START, value) => return Some(console(4, value)),
            EventSummary::Key(_, KeyCode::BTN_SELECT, value) => return Some(console(3, value)),
            EventSummary::Key(_, key, 0) => _ = self.held.remove(&key),
            EventSummary::Key(_, key, _) => _ = self.held.insert(key),
            EventSummary::AbsoluteAxis(_, axis, value) => {
                let (middle, half) = self.ranges.get(&axis.0)?;
                self.positions.insert(axis.0, (value as f32 - middle) / half);
            }
            _ => return None,
        }
        let state = self.joystick();
        (std::mem::replace(&mut self.state, state) != state)
            .then_some(Input::Joystick { port: self.port, state })
    }

    fn joystick(&self) -> Joystick {
        // A real stick cannot close opposite switches at once.
        let along = |axes: [Axis; 2], [back, forth]: [KeyCode; 2]| {
            let sticks: f32 = axes.iter().filter_map(|axis| self.positions.get(&axis.0)).sum();
            sticks + f32::from(self.held.contains(&forth)) - f32::from(self.held.contains(&back))
        };
        let x = along(ACROSS, [KeyCode::BTN_DPAD_LEFT, KeyCode::BTN_DPAD_RIGHT]);
        let y = along(DOWN, [KeyCode::BTN_DPAD_UP, KeyCode::BTN_DPAD_DOWN]);
        Joystick {
            up: y < -THRESHOLD,
            down: y > THRESHOLD,
            left: x < -THRESHOLD,
            right: x > THRESHOLD,
            trigger: FIRE.iter().any(|button| self.held.contains(button)),
        }
    }
}

fn console(function_key: u8, value: i32) -> Input {
    let key = Key::Function(function_key);
    if value == 0 { Input::Release(key) } else { Input::Press(key.into()) }
}

#[cfg(test)]
mod tests {
    use evdev::{AbsoluteAxisEvent, KeyEvent};

    use super::*;

    fn pad() -> Pad {
        Pad::new(1, [(Axis::ABS_X, 0, 255), (Axis::ABS_HAT0Y, -1, 1)].into_iter())
    }

    fn stick(state: Joystick) -> Option<Input> {
        Some(Input::Joystick { port: 1, state })
    }

    #[test]
    fn a_stick_closes_a_switch_past_half_way_and_only_changes_are_told() {
        let (mut pad, rest) = (pad(), Joystick::default());
        let mut tilt = |axis, value| pad.take(*AbsoluteAxisEvent::new(axis, value));
        assert_eq!([128, 70].map(|value| tilt(Axis::ABS_X, value)), [None, None]);
        assert_eq!(tilt(Axis::ABS_X, 60), stick(Joystick { left: true, ..rest }));
        assert_eq!(tilt(Axis::ABS_X, 0), None);
        assert_eq!(tilt(Axis::ABS_HAT0Y, -1), stick(Joystick { left: true, up: true, ..rest }));
        assert_eq!(tilt(Axis::ABS_X, 255), stick(Joystick { right: true, up: true, ..rest }));
        assert_eq!(tilt(Axis::ABS_RZ, 255), None);
    }

    #[test]
    fn any_fire_button_holds_the_trigger_and_start_is_the_console_s() {
        let (mut pad, rest) = (pad(), Joystick::default());
        let mut press = |key, value| pad.take(*KeyEvent::new(key, value));
        assert_eq!(press(KeyCode::BTN_SOUTH, 1), stick(Joystick { trigger: true, ..rest }));
        assert_eq!([press(KeyCode::BTN_EAST, 1), press(KeyCode::BTN_SOUTH, 0)], [None, None]);
        assert_eq!(press(KeyCode::BTN_EAST, 0), stick(rest));
        assert_eq!(press(KeyCode::BTN_DPAD_DOWN, 1), stick(Joystick { down: true, ..rest }));
        assert_eq!(press(KeyCode::BTN_DPAD_UP, 1), stick(rest));
        assert_eq!(press(KeyCode::BTN_START, 1), Some(Input::Press(Key::Function(4).into())));
    }
}
