//! Paths and wildcards. A path is held from the root, without the first backslash, and each of
//! its names is in upper case and cut to 8.3.

use octant_machine::short_name;

/// A name without its drive, or the colon after a device. Every drive is the same one.
pub(super) fn without_drive(name: &str) -> &str {
    let name = name.trim();
    match name.as_bytes() {
        [_, b':', ..] => &name[2..],
        _ => name.trim_end_matches(':'),
    }
}

/// The path that `name` means from within `directory`.
pub(super) fn resolve(directory: &str, name: &str) -> String {
    let name = without_drive(name);
    let base = if name.starts_with(['\\', '/']) { "" } else { directory };
    let mut parts = Vec::new();
    for part in base.split('\\').chain(name.split(['\\', '/'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(short_name(part)),
        }
    }
    parts.join("\\")
}

/// The directory and the name in it.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('\\').unwrap_or(("", path))
}

pub(super) fn join(directory: &str, name: &str) -> String {
    if directory.is_empty() { name.to_owned() } else { format!("{directory}\\{name}") }
}

pub(super) fn has_wildcards(name: &str) -> bool {
    name.contains(['*', '?'])
}

/// The eleven characters of a directory entry, with `*` spelled out as question marks.
pub(super) fn pad(name: &str) -> [char; 11] {
    let parts = name.split_once('.').filter(|(stem, _)| !stem.is_empty());
    let (stem, extension) = parts.unwrap_or((name, ""));
    let mut padded = [' '; 11];
    let (first, last) = padded.split_at_mut(8);
    for (field, text) in [(first, stem), (last, extension)] {
        field.iter_mut().zip(text.chars()).for_each(|(place, character)| *place = character);
        if let Some(star) = field.iter().position(|&character| character == '*') {
            field[star..].fill('?');
        }
    }
    padded
}

pub(super) fn matches(pattern: &str, name: &str) -> bool {
    pad(pattern).into_iter().zip(pad(name)).all(|(wanted, given)| wanted == '?' || wanted == given)
}
