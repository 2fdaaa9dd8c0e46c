//! ZIP files, floppy images and tapes, which open like folders.

mod fat;
mod zip;

use octant_machine::{Diagnostic, DiagnosticKind, FileIndex};

use crate::language::extension;
use crate::tree::cannot_read;
use crate::{FILE_LIMIT, FileInfo, Files, MemoryFiles};

/// Of a container that is opened or imported by itself. One in a folder is a file like any other.
pub const CONTAINER_LIMIT: u64 = 256 << 20;
const MOST_FILES: usize = 50_000;
const MOST_UNPACKED_BYTES: u64 = 1 << 30;

/// Known by their extension, and not opened.
const REFUSED: [(&str, &str); 7] = [
    ("dcm", "a DiskComm image; convert it to ATR"),
    ("atx", "an image of a copy-protected Atari disk; convert it to ATR"),
    ("td0", "a Teledisk image; convert it to a plain IMG"),
    ("imd", "an ImageDisk image; convert it to a plain IMG"),
    ("d64 adf", "a disk of another computer"),
    ("arj lzh lha rar 7z arc zoo uc2 ace cab", "packed, but not as a ZIP file; unpack it first"),
    ("tar gz tgz bz2 xz atz iso", "packed, but not as a ZIP file; unpack it first"),
];
/// Pictures and the desktop of Turbo Pascal's editor have these extensions too.
const FLOPPY_EXTENSIONS: [&str; 7] = ["img", "ima", "dsk", "vfd", "flp", "360", "720"];

/// What may still be unpacked, from one container or from all those of one archive together.
#[derive(Clone, Debug)]
pub(crate) struct Allowance {
    files: usize,
    bytes: u64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { files: MOST_FILES, bytes: MOST_UNPACKED_BYTES }
    }
}

impl Allowance {
    fn take(&mut self, name: &str, files: usize, bytes: u64) -> Result<(), Diagnostic> {
        let limit = match (self.files.checked_sub(files), self.bytes.checked_sub(bytes)) {
            (Some(files), Some(bytes)) => {
                *self = Self { files, bytes };
                return Ok(());
            }
            (None, _) => format!("{MOST_FILES} files"),
            (_, None) => format!("{} MB", MOST_UNPACKED_BYTES >> 20),
        };
        let message = format!("{name} would unpack past the limit of {limit}");
        Err(Diagnostic::error(DiagnosticKind::Limit, message)
            .with_help("unpack it with another program, and open the folder"))
    }
}

fn refusal(extension: &str) -> Option<&'static str> {
    let found = REFUSED.iter().find(|(all, _)| all.split(' ').any(|known| known == extension));
    found.map(|(_, what)| *what)
}

pub(crate) fn is_atari_container_name(name: &str) -> bool {
    matches!(extension(name).as_str(), "atr" | "xfd" | "cas")
}

/// Whether a file of this name may be a container, of a kind that Octant opens or not.
pub fn is_container_name(name: &str) -> bool {
    let extension = extension(name);
    extension == "zip"
        || is_atari_container_name(name)
        || FLOPPY_EXTENSIONS.contains(&&*extension)
        || refusal(&extension).is_some()
}

/// The files in a container, or `None` if the file is none. `name` is what messages call it.
pub fn open_container(name: &str, bytes: &[u8]) -> Result<Option<Box<dyn Files>>, Diagnostic> {
    open_within(name, bytes, &mut Allowance::default())
}

/// The same for one of an archive's files, which is read only if it may open.
pub(crate) fn open_among(
    files: &dyn Files,
    file: &FileInfo,
    name: &str,
    allowance: &mut Allowance,
) -> Result<Option<Box<dyn Files>>, Diagnostic> {
    let bytes = match refusal(&extension(name)) {
        Some(_) => Vec::new(),
        None if file.size > FILE_LIMIT => {
            let message =
                format!("{name} is over {} MB, so it is not opened here", FILE_LIMIT >> 20);
            return Err(Diagnostic::error(DiagnosticKind::Limit, message).with_help(
                "open it by itself, or unpack it with `octant import FILE --into DIR`",
            ));
        }
        None => files.read(&file.path).map_err(|error| cannot_read(name, &error))?,
    };
    open_within(name, &bytes, allowance)
}

fn open_within(
    name: &str,
    bytes: &[u8],
    allowance: &mut Allowance,
) -> Result<Option<Box<dyn Files>>, Diagnostic> {
    let extension = extension(name);
    let atari_files = if zip::is_zip(bytes) || extension == "zip" {
        return Ok(Some(Box::new(zip::ZipFiles::open(name, bytes, allowance)?)));
    } else if fat::is_floppy(bytes) {
        return Ok(Some(Box::new(fat::read(name, bytes, allowance)?)));
    } else if octant_atari::is_cassette(bytes) {
        let file = FileIndex::split(name).1;
        octant_atari::read_cassette(
            name,
            file.rsplit_once('.').map_or(file, |(stem, _)| stem),
            bytes,
        )?
    } else if octant_atari::is_disk_image(bytes) || matches!(&*extension, "atr" | "xfd") {
        octant_atari::read_disk(name, bytes)?
    } else {
        let what = match &*extension {
            "cas" => Some("not an Atari tape image"),
            _ if FLOPPY_EXTENSIONS.contains(&&*extension) && fat::has_floppy_size(bytes) => {
                Some("a floppy image, but has no FAT12 file system")
            }
            other => refusal(other),
        };
        let refuse =
            |what| Diagnostic::error(DiagnosticKind::Unsupported, format!("{name} is {what}"));
        return what.map_or(Ok(None), |what| Err(refuse(what)));
    };
    let size: usize = atari_files.iter().map(|(_, bytes)| bytes.len()).sum();
    allowance.take(name, atari_files.len(), size as u64)?;
    let mut files = MemoryFiles::default();
    atari_files.into_iter().for_each(|(path, bytes)| files.insert(&path, bytes, None));
    Ok(Some(Box::new(files)))
}

/// A name from a container as a path that stays inside any folder. It may be empty.
fn safe_path(name: &str) -> String {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    let safe = |part: &str| part.replace(|c: char| c.is_control() || c == ':', "_");
    parts.map(safe).collect::<Vec<_>>().join("/")
}
