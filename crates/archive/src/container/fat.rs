//! A sector-by-sector image of a DOS floppy disk.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use fatfs::{FileSystem, FsOptions, OemCpConverter};
use octant_machine::{CodePage, Diagnostic, DiagnosticKind, FileIndex};

use super::{Allowance, safe_path};
use crate::{Date, MemoryFiles};

const SECTOR: usize = 512;
/// In kilobytes.
const SIZES: [usize; 10] = [160, 180, 320, 360, 720, 1200, 1440, 1680, 1720, 2880];
/// Where the boot sector describes the disk.
const PARAMETERS: usize = 11;
/// DOS 1 described a disk only by the first byte of its FAT. For each such byte: sectors in a
/// cluster, entries in the root, sectors on the disk and sectors in a FAT.
const DOS_1_DISKS: [(u8, u8, u8, u16, u8); 4] =
    [(0xFE, 1, 64, 320, 1), (0xFC, 1, 64, 360, 2), (0xFF, 2, 112, 640, 1), (0xFD, 2, 112, 720, 2)];
/// DOS allowed paths of 64 characters.
const DEEPEST_FOLDER: usize = 32;
/// Of a read past the image's end. The library would take `UnexpectedEof` for a folder's end.
const CUT_SHORT: io::ErrorKind = io::ErrorKind::NotFound;

pub(super) fn has_floppy_size(bytes: &[u8]) -> bool {
    SIZES.iter().any(|size| size * 1024 == bytes.len())
}

/// The boot sector's description of the disk, or the one that a disk of DOS 1 implies.
fn parameters(bytes: &[u8]) -> Option<[u8; 13]> {
    let own: [u8; 13] = bytes.get(PARAMETERS..PARAMETERS + 13)?.try_into().ok()?;
    if let [0, 2, 1 | 2 | 4 | 8, 1..=255, 0, 1 | 2, _, _, _, _, 0xF0..=0xFF, 1..=12, 0] = own {
        return Some(own);
    }
    let &[media, 0xFF, 0xFF] = bytes.get(SECTOR..SECTOR + 3)? else { return None };
    let is_it = |disk: &&(u8, u8, u8, u16, u8)| {
        disk.0 == media && usize::from(disk.3) * SECTOR == bytes.len()
    };
    let &(_, cluster, root, sectors, fat) = DOS_1_DISKS.iter().find(is_it)?;
    let [low, high] = sectors.to_le_bytes();
    Some([0, 2, cluster, 1, 0, 2, root, 0, low, high, media, fat, 0])
}

pub(super) fn is_floppy(bytes: &[u8]) -> bool {
    bytes.len() > 4 * SECTOR && parameters(bytes).is_some()
}

/// A file whose clusters do not link up has what could be read, and `.DAMAGED` after its name.
/// A folder that cannot be read to its end leaves an empty file of such a name.
pub(super) fn read(
    name: &str,
    bytes: &[u8],
    allowance: &mut Allowance,
) -> Result<MemoryFiles, Diagnostic> {
    let damaged = |error: io::Error| {
        Diagnostic::error(DiagnosticKind::Damaged, format!("cannot open {name}: {error}"))
    };
    // Old boot sectors have code where later ones have further fields, and no signature.
    let mut image = bytes.to_vec();
    image[..SECTOR].fill(0);
    image[PARAMETERS..PARAMETERS + 13].copy_from_slice(&parameters(bytes).unwrap_or_default());
    image[SECTOR - 2..SECTOR].copy_from_slice(&[0x55, 0xAA]);
    let disk = BoundedDisk { left: 8 * image.len(), image: Cursor::new(image) };
    let options = FsOptions::new().oem_cp_converter(&Cp437Names);
    let system = FileSystem::new(disk, options).map_err(damaged)?;

    let (mut files, mut left) = (MemoryFiles::default(), allowance.clone());
    let mut folders = vec![(String::new(), system.root_dir())];
    while let Some((folder, directory)) = folders.pop() {
        // Every folder but the root has at least `.` and `..`.
        let mut is_whole = folder.is_empty();
        for item in directory.iter() {
            is_whole = item.is_ok();
            let item = match item {
                Err(error) if error.kind() == CUT_SHORT => break,
                other => other.map_err(damaged)?,
            };
            let own_name = safe_path(&item.file_name()).replace('/', "_");
            let mut path = FileIndex::join(&folder, &own_name);
            if own_name.is_empty() {
                continue;
            }
            left.take(name, 1, 0)?;
            if item.is_dir() {
                if path.matches('/').count() == DEEPEST_FOLDER {
                    return Err(damaged(io::Error::other("a folder contains itself")));
                }
                folders.push((path, item.to_dir()));
                continue;
            }
            let mut content = Vec::new();
            let outcome = item.to_file().take(bytes.len() as u64).read_to_end(&mut content);
            if outcome.is_err() || content.len() as u64 != item.len() {
                path += ".DAMAGED";
            }
            left.take(name, 0, content.len() as u64)?;
            let fatfs::DateTime { date, time } = item.modified();
            let [month, day, hour, minute] =
                [date.month, date.day, time.hour, time.min].map(|field| field as u8);
            files.insert(&path, content, Date::at(date.year, month, day, hour, minute));
        }
        if !is_whole {
            let folder = if folder.is_empty() { "ROOT" } else { &folder };
            files.insert(&format!("{folder}.DAMAGED"), Vec::new(), None);
        }
    }
    *allowance = left;
    Ok(files)
}

#[derive(Debug)]
struct Cp437Names;

impl OemCpConverter for Cp437Names {
    fn decode(&self, byte: u8) -> char {
        CodePage::Cp437.decode_byte(byte)
    }

    fn encode(&self, character: char) -> Option<u8> {
        CodePage::Cp437.encode_char(character)
    }
}

/// Fails once it has been read many times over, since the library follows a circular chain for ever.
struct BoundedDisk {
    image: Cursor<Vec<u8>>,
    left: usize,
}

impl Read for BoundedDisk {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.image.read(buffer)?;
        if count == 0 && !buffer.is_empty() {
            return Err(io::Error::new(CUT_SHORT, "it is cut short"));
        }
        let circular = || io::Error::other("its clusters are linked in a circle");
        self.left = self.left.checked_sub(count).ok_or_else(circular)?;
        Ok(count)
    }
}

impl Seek for BoundedDisk {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.image.seek(position)
    }
}

/// The library asks for it, but nothing here writes.
impl Write for BoundedDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
