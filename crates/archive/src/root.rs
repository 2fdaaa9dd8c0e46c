//! Where an archive's files are, and the fence around them.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use include_dir::{Dir, include_dir};
use octant_machine::{Diagnostic, DiagnosticKind, Folder};

/// No file is read past this size, which is over ten floppy disks.
const FILE_LIMIT: u64 = 16 << 20;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../archive");

/// Reads a whole file, unless it is too large to be anything that Octant opens.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_within_limit(path).map_err(|error| cannot_read(path.display(), &error))
}

fn cannot_read(name: impl Display, error: &io::Error) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Io, format!("cannot read {name}: {error}"))
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(FILE_LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > FILE_LIMIT {
        return Err(io::Error::other(format!("it is larger than {} MB", FILE_LIMIT >> 20)));
    }
    Ok(bytes)
}

#[derive(Clone, Debug)]
pub(crate) enum Root {
    BuiltIn,
    /// `shown` is the path as the user gave it, and `real` the same without links.
    Disk {
        shown: PathBuf,
        real: PathBuf,
    },
}

impl Root {
    pub fn on_disk(folder: &Path) -> Result<Self, Diagnostic> {
        let real = Path::new(".").join(folder).canonicalize();
        let real = real.map_err(|error| cannot_read(folder.display(), &error))?;
        Ok(Self::Disk { real, shown: folder.into() })
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::BuiltIn => None,
            Self::Disk { real, .. } => Some(real),
        }
    }

    /// What messages call a file.
    pub fn shown(&self, relative: &str) -> String {
        match self {
            Self::BuiltIn => relative.to_owned(),
            Self::Disk { shown, .. } => shown.join(relative).display().to_string(),
        }
    }

    pub fn read(&self, relative: &str) -> Result<Vec<u8>, Diagnostic> {
        self.bytes_of(relative).map_err(|error| cannot_read(self.shown(relative), &error))
    }

    fn bytes_of(&self, relative: &str) -> io::Result<Vec<u8>> {
        match self {
            Self::BuiltIn => {
                let file = BUILT_IN.get_file(relative).ok_or(io::ErrorKind::NotFound)?;
                Ok(file.contents().to_vec())
            }
            Self::Disk { real, .. } => {
                let path = inside(real, relative)?;
                // Opening a pipe or a device could wait for ever.
                if !path.is_file() {
                    return Err(io::Error::other("it is not a plain file"));
                }
                read_within_limit(&path)
            }
        }
    }

    /// The files in the same folder as `relative`, for the program in it to use.
    pub fn beside(&self, relative: &str) -> Arc<dyn Folder> {
        let folder = Path::new(relative).parent().unwrap_or(Path::new("")).to_owned();
        Arc::new(Neighbours { root: self.clone(), folder, files: OnceLock::new() })
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let paths: Vec<PathBuf> = match self {
            Self::BuiltIn => {
                let files = BUILT_IN.get_dir(folder).into_iter().flat_map(Dir::files);
                files.map(|file| file.path().to_owned()).collect()
            }
            Self::Disk { real, .. } => {
                let listing = inside(real, &folder.to_string_lossy()).and_then(fs::read_dir);
                let items = listing.into_iter().flatten().flatten();
                let files = items.filter(|item| item.file_type().is_ok_and(|kind| !kind.is_dir()));
                files.map(|item| item.path()).collect()
            }
        };
        let mut names: Vec<String> =
            paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();
        names.sort();
        names
    }
}

/// The real path of `relative`, provided that neither it nor a link leads out of `root`.
fn inside(root: &Path, relative: &str) -> io::Result<PathBuf> {
    let outside = || io::Error::other("it lies outside the archive's folder");
    let descends = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !Path::new(relative).components().all(descends) {
        return Err(outside());
    }
    let path = root.join(relative).canonicalize()?;
    if path.starts_with(root) { Ok(path) } else { Err(outside()) }
}

/// Keeps what it has read, so that a replay sees the same files as the first run did.
struct Neighbours {
    root: Root,
    folder: PathBuf,
    files: OnceLock<Vec<Neighbour>>,
}

struct Neighbour {
    name: String,
    bytes: OnceLock<Arc<[u8]>>,
}

impl Neighbours {
    fn files(&self) -> &[Neighbour] {
        self.files.get_or_init(|| {
            let names = self.root.names_in(&self.folder).into_iter();
            names.map(|name| Neighbour { name, bytes: OnceLock::new() }).collect()
        })
    }
}

impl Folder for Neighbours {
    fn names(&self) -> Vec<String> {
        self.files().iter().map(|file| file.name.clone()).collect()
    }

    fn read(&self, name: &str) -> io::Result<Arc<[u8]>> {
        let file = self.files().iter().find(|file| file.name == name);
        let kept = &file.ok_or(io::ErrorKind::NotFound)?.bytes;
        if let Some(bytes) = kept.get() {
            return Ok(bytes.clone());
        }
        let bytes = self.root.bytes_of(&self.folder.join(name).to_string_lossy())?;
        Ok(kept.get_or_init(|| bytes.into()).clone())
    }
}
