//! The reader's keys and pointer: passed to the program, or used to ask who drew a pixel.

use std::collections::HashMap;

use octant_machine::{Input, Key, Keystroke};
use octant_player::{Authorship, Command, Playback};

#[derive(Default)]
pub(crate) struct Controls {
    /// While this is on, the program gets nothing.
    pub is_inspecting: bool,
    /// The keys on the screen have no Shift to hold.
    pub types_capitals: bool,
    /// The frame pixel that is pointed at.
    pixel: Option<[usize; 2]>,
    /// Whether the run is to go to the moment at which it was drawn, once the trace tells that.
    is_chosen: bool,
    /// A key comes up as what it went down as, even if Shift has been let go since.
    held: HashMap<String, Key>,
}

impl Controls {
    pub fn pixel(&self) -> Option<[usize; 2]> {
        self.pixel
    }

    pub fn toggle_inspecting(&mut self, playback: &mut Playback) {
        self.release(playback);
        self.is_inspecting ^= true;
        if self.is_inspecting {
            playback.execute(Command::Pause);
        }
    }

    pub fn release(&mut self, playback: &mut Playback) {
        playback.execute(Command::GiveKeyboard(false));
        self.held
            .drain()
            .for_each(|(_, key)| playback.execute(Command::Input(Input::Release(key))));
        self.pixel.take_if(|_| !self.is_inspecting);
    }

    pub fn key(&mut self, name: &str, code: String, is_down: bool, playback: &mut Playback) {
        let capital = (self.types_capitals && name.len() == 1).then(|| name.to_ascii_uppercase());
        match key_named(capital.as_deref().unwrap_or(name)).filter(|_| is_down) {
            Some(key) if self.is_inspecting => self.steer(key, playback),
            Some(key) => {
                self.held.insert(code, key);
                let is_held = |modifier| self.held.values().any(|&key| key == modifier);
                let keystroke =
                    Keystroke { key, control: is_held(Key::Control), alt: is_held(Key::Alt) };
                // Shift alone may be the start of Shift+Tab, which only passes through.
                if key != Key::Shift || playback.has_keyboard() {
                    playback.execute(Command::GiveKeyboard(true));
                    playback.execute(Command::Input(Input::Press(keystroke)));
                }
            }
            None => {
                let released = self.held.remove(&code).filter(|_| playback.has_keyboard());
                released
                    .into_iter()
                    .for_each(|key| playback.execute(Command::Input(Input::Release(key))));
            }
        }
    }

    /// The arrows move the pointer, and Enter chooses its pixel.
    fn steer(&mut self, key: Key, playback: &Playback) {
        let frame = playback.lane().frame();
        let [x, y] = self.pixel.unwrap_or([frame.width / 2, frame.height / 2]);
        let [x, y] = match key {
            Key::Left => [x.saturating_sub(1), y],
            Key::Right => [x + 1, y],
            Key::Up => [x, y.saturating_sub(1)],
            Key::Down => [x, y + 1],
            _ => [x, y],
        };
        self.pixel = Some([x.min(frame.width - 1), y.min(frame.height - 1)]);
        self.is_chosen = key == Key::Enter;
    }

    /// `pixel` is `None` beside the picture.
    pub fn point(
        &mut self,
        pixel: Option<[usize; 2]>,
        buttons: u8,
        is_press: bool,
        playback: &mut Playback,
    ) {
        if self.is_inspecting {
            // The answer stays when a finger is lifted.
            self.pixel = pixel.or(self.pixel);
        } else if playback.has_keyboard() {
            let mouse = |[x, y]: [usize; 2]| Input::Mouse {
                x: x as u16,
                y: y as u16,
                buttons: buttons & 3,
            };
            pixel.map(mouse).into_iter().for_each(|input| playback.execute(Command::Input(input)));
        } else if is_press {
            self.pixel = None;
            playback.execute(Command::GiveKeyboard(true));
        } else {
            self.pixel = pixel;
        }
    }

    pub fn choose(&mut self) {
        self.is_chosen = true;
    }

    /// Call it in each frame, once the trace has been brought up to date.
    pub fn author(&mut self, playback: &mut Playback) -> Option<Authorship> {
        let author = playback.author_of(self.pixel?);
        if playback.trace_progress().is_none() && std::mem::take(&mut self.is_chosen) {
            author.iter().for_each(|author| playback.execute(Command::Seek(author.stamp.at)));
        }
        author
    }
}

/// By its `KeyboardEvent.key`.
fn key_named(name: &str) -> Option<Key> {
    let mut characters = name.chars();
    Some(match name {
        "Enter" => Key::Enter,
        "Escape" => Key::Escape,
        "Backspace" => Key::Backspace,
        "Tab" => Key::Tab,
        "Insert" => Key::Insert,
        "Delete" => Key::Delete,
        "Home" => Key::Home,
        "End" => Key::End,
        "PageUp" => Key::PageUp,
        "PageDown" => Key::PageDown,
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "Shift" => Key::Shift,
        "Control" => Key::Control,
        "Alt" => Key::Alt,
        _ => match (characters.next()?, characters.as_str()) {
            (only, "") => Key::Char(only),
            ('F', number) => Key::Function(number.parse().ok().filter(|n| (1..=12).contains(n))?),
            _ => return None,
        },
    })
}
