//! The names of an entry's versions.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VersionKind {
    /// Written for the exhibit.
    Reconstruction,
    /// As published or found, scanning errors and all.
    Original,
    /// An original with its scanning errors mended.
    Repaired,
    /// A visitor's.
    Edited,
    /// The program's own .EXE or .COM file, with the source beside it.
    Compiled,
}

impl fmt::Display for VersionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Reconstruction => "reconstruction",
            Self::Original => "original",
            Self::Repaired => "repaired",
            Self::Edited => "edited",
            Self::Compiled => "compiled",
        })
    }
}

/// Spelled `original`, `edited`, `edited-2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub kind: VersionKind,
    /// Among the entry's versions of that kind, from 1.
    pub number: u32,
}

impl Version {
    pub fn first(kind: VersionKind) -> Self {
        Self { kind, number: 1 }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            1 => self.kind.fmt(f),
            number => f.pad(&format!("{}-{number}", self.kind)),
        }
    }
}

impl FromStr for Version {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        use VersionKind::*;
        let (name, number) = text.split_once('-').unwrap_or((text, "1"));
        let kinds = [Reconstruction, Original, Repaired, Edited, Compiled];
        let kind = kinds.into_iter().find(|kind| kind.to_string() == name).ok_or(())?;
        Ok(Self { kind, number: number.parse().map_err(drop)? })
    }
}
