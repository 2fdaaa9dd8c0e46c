//! The settings' file, which several windows may share.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use octant_crt::Look;
use octant_host::write_atomically;
use octant_machine::{Diagnostic, DiagnosticKind};
use serde::{Deserialize, Serialize};

const USUAL_VOLUME: f32 = 0.6;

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
    pub panels: BTreeMap<String, f32>,
    /// From 0 to 1.
    #[serde(skip_serializing_if = "is_usual_volume")]
    pub volume: f32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_muted: bool,
    /// The paths of archives, the latest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recent: Vec<String>,
}

fn is_usual_volume(volume: &f32) -> bool {
    *volume == USUAL_VOLUME
}

impl Default for Stored {
    fn default() -> Self {
        Self {
            window_size: (1280, 800),
            text_size: 1.0,
            look: Look::default(),
            unified_diff: false,
            exact_diff: false,
            panels: BTreeMap::new(),
            volume: USUAL_VOLUME,
            is_muted: false,
            recent: Vec::new(),
        }
    }
}

impl Stored {
    /// A missing file gives the defaults.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let read = match fs::read_to_string(path) {
            Ok(text) => {
                ron::from_str(text.trim_start_matches('\u{feff}')).map_err(|e| e.to_string())
            }
            Err(_) if !path.exists() => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        read.map(Self::within_range).map_err(|cause| {
            let message = format!("cannot read {}: {cause}", path.display());
            Diagnostic::warning(DiagnosticKind::Damaged, message)
                .with_help("settings are not saved until it is mended or removed")
        })
    }

    /// A value out of range becomes the nearest that is not, and one that is no number the default.
    fn within_range(mut self) -> Self {
        let clamp = |value: f32, least, most, usual| {
            if value.is_nan() { usual } else { value.clamp(least, most) }
        };
        let usual = Self::default();
        self.window_size =
            (self.window_size.0.clamp(320, 8192), self.window_size.1.clamp(320, 8192));
        self.text_size = clamp(self.text_size, 0.5, 2.0, usual.text_size);
        self.volume = clamp(self.volume, 0.0, 1.0, usual.volume);
        self.panels.retain(|_, size| size.is_finite());
        self
    }

    /// Writes the values that differ from `before`, and keeps whatever else the file has.
    pub fn save_changes(&self, before: &Self, path: &Path) -> Result<(), Diagnostic> {
        let failed = |error: &dyn std::fmt::Display| {
            let message = format!("cannot write {}: {error}", path.display());
            Diagnostic::error(DiagnosticKind::Io, message)
        };
        // The file itself is replaced by each save, so the lock is on another.
        let lock = fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| File::create(path.with_extension("lock")))
            .map_err(|error| failed(&error))?;
        lock.lock().map_err(|error| failed(&error))?;
        let merged = self.merged_into(before, Self::read(path)?);
        let text = ron::ser::to_string_pretty(&merged, Default::default());
        write_atomically(path, text.map_err(|error| failed(&error))?.as_bytes())
    }

    fn merged_into(&self, before: &Self, theirs: Self) -> Self {
        macro_rules! latest {
            ($($field:ident).+) => {
                if self.$($field).+ == before.$($field).+ { theirs.$($field).+ } else { self.$($field).+ }
            };
        }
        Self {
            window_size: latest!(window_size),
            text_size: latest!(text_size),
            look: Look { clean: latest!(look.clean), square_pixels: latest!(look.square_pixels) },
            unified_diff: latest!(unified_diff),
            exact_diff: latest!(exact_diff),
            volume: latest!(volume),
            is_muted: latest!(is_muted),
            recent: {
                let newest = self.recent.first().filter(|_| self.recent != before.recent);
                newest.map_or(theirs.recent.clone(), |newest| with_latest(&theirs.recent, newest))
            },
            panels: merged_map(&self.panels, &before.panels, theirs.panels),
        }
    }
}

pub(super) fn with_latest(recent: &[String], latest: &String) -> Vec<String> {
    const MOST_RECENT: usize = 8;
    let others = recent.iter().filter(|&other| other != latest);
    [latest].into_iter().chain(others).take(MOST_RECENT).cloned().collect()
}

fn merged_map<V: Copy + PartialEq>(
    ours: &BTreeMap<String, V>,
    before: &BTreeMap<String, V>,
    mut theirs: BTreeMap<String, V>,
) -> BTreeMap<String, V> {
    theirs.retain(|key, _| ours.contains_key(key) || !before.contains_key(key));
    let changed = ours.iter().filter(|(key, value)| before.get(*key) != Some(value));
    theirs.extend(changed.map(|(key, value)| (key.clone(), *value)));
    theirs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_windows_keep_each_other_s_changes() {
        let folder = tempfile::tempdir().unwrap();
        let (path, start) = (folder.path().join("data/settings.ron"), Stored::default());
        let (mut one, mut other) = (start.clone(), start.clone());
        (one.look.clean, one.text_size) = (true, 1.25);
        one.panels.insert("source".into(), 300.0);
        other.look.square_pixels = true;
        other.panels.insert("label".into(), 200.0);
        one.save_changes(&start, &path).unwrap();
        other.save_changes(&start, &path).unwrap();

        let both = Stored::read(&path).unwrap();
        assert_eq!((both.look, both.text_size), (Look { clean: true, square_pixels: true }, 1.25));
        assert_eq!(both.panels, [("label".into(), 200.0), ("source".into(), 300.0)].into());
    }

    #[test]
    fn values_that_are_no_numbers_give_the_defaults_and_the_rest_is_kept() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = r#"(text_size: NaN, window_size: (0, 99999), panels: {"a": NaN, "b": inf}, exact_diff: true)"#;
        fs::write(&file, text).unwrap();
        let expected = Stored { window_size: (320, 8192), exact_diff: true, ..Stored::default() };
        assert_eq!(Stored::read(file.path()).unwrap(), expected);
    }

    #[test]
    fn a_damaged_file_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (path, start) = (folder.path().join("settings.ron"), Stored::default());
        fs::write(&path, "(text_size: ").unwrap();
        let changed = Stored { exact_diff: true, ..start.clone() };
        assert_eq!(changed.save_changes(&start, &path).unwrap_err().kind, DiagnosticKind::Damaged);
        assert_eq!(fs::read_to_string(&path).unwrap(), "(text_size: ");
    }
}
