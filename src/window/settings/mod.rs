//! What the window remembers between visits.

mod stored;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::WindowMode;
use octant_crt::Look;
use octant_machine::Diagnostic;
use octant_player::Task;

pub use self::stored::Stored;
use super::kiosk::Kiosk;
use super::notices::{Notice, Notices};
use super::tasks;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Last,
        (remember_window_size, save_changes).chain().run_if(not(resource_exists::<Kiosk>)),
    );
}

#[derive(Resource)]
pub struct Settings {
    pub stored: Stored,
    /// A tour's choice, which lasts for its step only.
    pub cued_square_pixels: Option<bool>,
    /// Whether an exhibit shows its screen alone.
    pub is_enlarged: bool,
    is_first_launch: bool,
    /// `None` if changes are not kept.
    file: Option<SettingsFile>,
}

struct SettingsFile {
    path: PathBuf,
    /// This window's settings when it last saved them, and when it last tried to.
    saved: Stored,
    tried: Option<Stored>,
    saving: Option<Task<Result<(), Diagnostic>>>,
}

impl SettingsFile {
    /// Takes the result of a save, if one has just ended.
    fn finish_save(&mut self) -> Option<Result<(), Diagnostic>> {
        let result = Task::finished(&mut self.saving)?;
        Some(result.inspect(|()| self.saved = self.tried.clone().unwrap_or_default()))
    }
}

impl Settings {
    /// A file that cannot be read is left as it is, for its owner to mend.
    pub fn load(path: PathBuf, saves: bool) -> (Self, Option<Diagnostic>) {
        let read = Stored::read(&path);
        let stored = read.clone().unwrap_or_default();
        let (saved, tried) = (stored.clone(), Some(stored.clone()));
        let is_first_launch = !path.exists();
        let file = saves.then_some(SettingsFile { path, saved, tried, saving: None });
        (
            Self { stored, cued_square_pixels: None, is_enlarged: false, is_first_launch, file },
            read.err(),
        )
    }

    /// Whether there was no file yet. If so one is written, and the next launch is not the first.
    pub fn take_first_launch(&mut self) -> bool {
        if let Some(file) = self.file.as_mut().filter(|_| self.is_first_launch) {
            file.tried = None;
        }
        std::mem::take(&mut self.is_first_launch)
    }

    /// Puts an archive first among the recent ones.
    pub fn note_opened(&mut self, path: Option<&Path>) {
        if let Some(path) = path.and_then(|path| std::path::absolute(path).ok()) {
            self.stored.recent =
                stored::with_latest(&self.stored.recent, &octant_host::path_text(path));
        }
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
        if Some(&self.stored) != file.tried.as_ref()
            && let Err(problem) = self.stored.save_changes(&file.saved, &file.path)
        {
            crate::terminal::report(problem);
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
    if file.saving.is_none()
        && Some(&*stored) != file.tried.as_ref()
        && !mouse.pressed(MouseButton::Left)
    {
        file.tried = Some(stored.clone());
        let (now, before, path) = (stored.clone(), file.saved.clone(), file.path.clone());
        file.saving = Some(tasks::IO.start(move |_| now.save_changes(&before, &path)));
    }
}
