//! Paths and wildcards. A path is held in upper case, from the root, without the first backslash.

use crate::from_cp437;

/// The path that `name` means from within `directory`. Every drive is the same one.
pub(super) fn resolve(directory: &str, name: &[u8]) -> String {
    let name: String = name.iter().map(|&byte| from_cp437(byte.to_ascii_uppercase())).collect();
    let name = name.trim().trim_end_matches(':');
    let name = name.split_once(':').map_or(name, |(_, rest)| rest);
    let base = if name.starts_with(['\\', '/']) { "" } else { directory };
    let mut parts = Vec::new();
    for part in base.split('\\').chain(name.split(['\\', '/'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part.trim_end_matches('.')),
        }
    }
    parts.join("\\")
}

/// The directory and the name in it.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('\\').unwrap_or(("", path))
}

/// The eleven characters of a directory entry, with `*` spelled out as question marks.
pub(super) fn pad(name: &str) -> [u8; 11] {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let mut padded = [b' '; 11];
    let (first, last) = padded.split_at_mut(8);
    for (field, text) in [(first, stem), (last, extension)] {
        field.iter_mut().zip(text.bytes()).for_each(|(place, byte)| *place = byte);
        if let Some(star) = field.iter().position(|&byte| byte == b'*') {
            field[star..].fill(b'?');
        }
    }
    padded
}

pub(super) fn matches(pattern: [u8; 11], name: &str) -> bool {
    pattern.into_iter().zip(pad(name)).all(|(wanted, byte)| wanted == b'?' || wanted == byte)
}
