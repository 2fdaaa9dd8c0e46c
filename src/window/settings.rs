//! What the window remembers between visits.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::WindowMode;
use octant_archive::{Store, write_atomically};
use octant_crt::Look;
use octant_machine::{Diagnostic, DiagnosticKind};
use serde::{Deserialize, Serialize};

use super::Order;
use super::library::Notice;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, save_changes);
}

/// A field that a file lacks has its default, so files of earlier releases open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stored {
    pub window_size: (u32, u32),
    pub text_size: f32,
    pub look: Look,
    pub unified_diff: bool,
    pub exact_diff: bool,
    /// Of the resizable panels, by name, in points.
    pub panels: std::collections::BTreeMap<String, f32>,
}

impl Default for Stored {
    fn default() -> Self {
        Self {
            window_size: (1280, 800),
            text_size: 1.0,
            look: Look::default(),
            unified_diff: false,
            exact_diff: false,
            panels: default(),
        }
    }
}

#[derive(Resource)]
pub struct Settings {
    pub stored: Stored,
    /// A tour's choice, which lasts for its step only.
    pub cued_square_pixels: Option<bool>,
    /// Whether an exhibit shows its screen alone.
    pub is_enlarged: bool,
    /// Where changes go, and what is there.
    file: Option<(PathBuf, Stored)>,
}

impl Settings {
    /// A file that cannot be read is left as it is, for its owner to mend.
    pub fn load(store: &Store, saves: bool) -> (Self, Option<Notice>) {
        let path = store.settings_file();
        let read = match std::fs::read_to_string(&path) {
            Ok(text) => ron::from_str::<Stored>(&text).map_err(|error| error.to_string()),
            Err(_) if !path.exists() => Ok(Stored::default()),
            Err(error) => Err(error.to_string()),
        };
        let problem = read.as_ref().err().map(|cause| {
            let problem = Diagnostic::warning(
                DiagnosticKind::Damaged,
                format!("cannot read {}: {cause}", path.display()),
            );
            Notice::Problem(
                problem.with_help("settings are not saved until it is mended or removed"),
            )
        });
        let mut stored = read.unwrap_or_default();
        stored.window_size =
            (stored.window_size.0.clamp(320, 8192), stored.window_size.1.clamp(320, 8192));
        let file = (saves && problem.is_none()).then(|| (path, stored.clone()));
        (Self { stored, cued_square_pixels: None, is_enlarged: false, file }, problem)
    }

    pub fn look(&self) -> Look {
        let look = self.stored.look;
        Look { square_pixels: self.cued_square_pixels.unwrap_or(look.square_pixels), ..look }
    }

    pub fn set_look(&mut self, look: Look) {
        (self.stored.look, self.cued_square_pixels) = (look, None);
    }
}

fn save_changes(
    mut settings: ResMut<Settings>,
    window: Single<&Window>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut orders: MessageWriter<Order>,
) {
    if window.mode == WindowMode::Windowed {
        settings.stored.window_size = (window.width() as u32, window.height() as u32);
    }
    let Settings { stored, file: Some((path, saved)), .. } = &mut *settings else { return };
    // A drag is saved once, at its end.
    if stored == saved || mouse.pressed(MouseButton::Left) {
        return;
    }
    saved.clone_from(stored);
    let text = ron::ser::to_string_pretty(stored, default())
        .map_err(|e| Diagnostic::error(DiagnosticKind::Io, e.to_string()));
    if let Err(problem) = text.and_then(|text| write_atomically(path, text.as_bytes())) {
        settings.file = None;
        orders.write(Order::Notify(Notice::Problem(problem)));
    }
}
