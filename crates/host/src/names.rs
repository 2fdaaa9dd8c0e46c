//! File names as text. One that was copied from a DOS disk byte for byte is in code page 437.

use std::ffi::{OsStr, OsString};
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use octant_machine::CodePage;

/// A path as text from which [`path_named`] finds the same file again.
pub fn path_text(path: impl AsRef<OsStr>) -> String {
    let is_separator = |byte: &u8| MAIN_SEPARATOR_STR.as_bytes() == [*byte];
    let names = path.as_ref().as_encoded_bytes().split(is_separator).map(CodePage::name_text);
    names.collect::<Vec<_>>().join("/")
}

/// The path that [`path_text`] made this text from.
pub fn path_named(text: &str) -> PathBuf {
    descend(Path::new(""), text)
}

pub(crate) fn descend(start: &Path, text: &str) -> PathBuf {
    Path::new(text).iter().fold(start.to_owned(), |path, name| {
        let exists = |path: &PathBuf| path.symlink_metadata().is_ok();
        let in_period_bytes = period_name(name).map(|name| path.join(name)).filter(exists);
        in_period_bytes.filter(|_| !exists(&path.join(name))).unwrap_or_else(|| path.join(name))
    })
}

#[cfg(unix)]
fn period_name(name: &OsStr) -> Option<OsString> {
    let name = name.to_str().filter(|name| !name.is_ascii())?;
    // Only the upper half: the glyphs of control codes never stood in a name.
    let byte = |c| CodePage::Cp437.encode_char(c).filter(|byte| c.is_ascii() == byte.is_ascii());
    name.chars().map(byte).collect::<Option<_>>().map(std::os::unix::ffi::OsStringExt::from_vec)
}

/// Other systems keep names as Unicode.
#[cfg(not(unix))]
fn period_name(_: &OsStr) -> Option<OsString> {
    None
}
