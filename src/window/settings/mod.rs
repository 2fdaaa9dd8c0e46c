//! What the window remembers between visits.

mod stored;

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::WindowMode;
use octant_crt::Look;
use octant_machine::Diagnostic;
use octant_player::Task;

pub use self::stored::Stored;
use super::notices::{Notice, Notices};
use super::tasks;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, (remember_window_size, save_changes).chain());
}

#[derive(Resource)]
pub struct Settings {
    pub stored: Stored,
    /// A tour's choice, which lasts for its step only.
    pub cued_square_pixels: Option<bool>,
    /// Whether an exhibit shows its screen alone.
    pub is_enlarged: bool,
    /// `None` if changes are not kept.
    file: Option<SettingsFile>,
}

struct SettingsFile {
    path: PathBuf,
    /// This window's settings when it last saved them, and when it last tried to.
    saved: Stored,
    tried: Stored,
    saving: Option<Task<Result<(), Diagnostic>>>,
}

impl SettingsFile {
    /// Takes the result of a save, if one has just ended.
    fn finish_save(&mut self) -> Option<Result<(), Diagnostic>> {
        let result = Task::finished(&mut self.saving)?;
        Some(result.inspect(|()| self.saved = self.tried.clone()))
    }
}

impl Settings {
    /// A file that cannot be read is left as it is, for its owner to mend.
    pub fn load(path: PathBuf, saves: bool) -> (Self, Option<Diagnostic>) {
        let read = Stored::read(&path);
        let stored = read.clone().unwrap_or_default();
        let (saved, tried) = (stored.clone(), stored.clone());
        let file = saves.then_some(SettingsFile { path, saved, tried, saving: None });
        (Self { stored, cued_square_pixels: None, is_enlarged: false, file }, read.err())
    }

    pub fn look(&self) -> Look {
        let look = self.stored.look;
        Look { square_pixels: self.cued_square_pixels.unwrap_or(look.square_pixels), ..look }
    }

    pub fn set_look(&mut self, look: Look) {
        if look.square_pixels != self.look().square_pixels {
            (self.stored.look.square_pixels, self.cued_square_pixels) = (look.square_pixels, None);
        }
        self.stored.look.clean = look.clean;
    }
}

/// A change made just before quitting is kept too.
impl Drop for Settings {
    fn drop(&mut self) {
        let Some(file) = &mut self.file else { return };
        while file.saving.is_some() && file.finish_save().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        if self.stored != file.tried
            && let Err(problem) = self.stored.save_changes(&file.saved, &file.path)
        {
            crate::cli::report(problem);
        }
    }
}

fn remember_window_size(mut settings: ResMut<Settings>, window: Single<&Window>) {
    if window.mode == WindowMode::Windowed {
        settings.stored.window_size = (window.width() as u32, window.height() as u32);
    }
}

fn save_changes(
    mut settings: ResMut<Settings>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut notices: ResMut<Notices>,
) {
    let Settings { stored, file: Some(file), .. } = &mut *settings else { return };
    if let Some(Err(problem)) = file.finish_save() {
        notices.push(Notice::Problem(problem));
        tasks::wake();
    }
    // A drag is saved once, at its end.
    if file.saving.is_none() && *stored != file.tried && !mouse.pressed(MouseButton::Left) {
        file.tried = stored.clone();
        let (now, before, path) = (stored.clone(), file.saved.clone(), file.path.clone());
        file.saving = Some(tasks::IO.start(move |_| now.save_changes(&before, &path)));
    }
}
