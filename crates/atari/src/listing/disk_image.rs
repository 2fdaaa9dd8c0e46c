//! The files on an ATR or XFD image of a disk in the format of Atari DOS 2 or MyDOS.

use std::collections::HashSet;

use octant_machine::{Diagnostic, DiagnosticKind};

const SIGNATURE: [u8; 2] = [0x96, 0x02];
const HEADER_BYTES: usize = 16;
/// The boot sectors are short even on a double-density disk.
const BOOT_SECTORS: usize = 3;
const SHORT_SECTOR: usize = 128;
const ROOT_DIRECTORY: usize = 361;
const DIRECTORY_SECTORS: usize = 8;
/// An XFD image has no header, and only one with long sectors is larger than this.
const ENHANCED_DENSITY_BYTES: usize = 1040 * SHORT_SECTOR;
const DEEPEST_FOLDER: usize = 32;
const ENTRY_BYTES: usize = 16;

/// Bits of a directory entry's first byte.
const DELETED: u8 = 0x80;
const IN_USE: u8 = 0x40;
const SUBDIRECTORY: u8 = 0x10;
/// MyDOS, on a large disk, keeps no file number in the links.
const LONG_LINKS: u8 = 0x04;
/// DOS 2.5 hides a file that reaches past sector 719 from DOS 2 with these and without `IN_USE`.
const EXTENDED: u8 = 0x03;

/// Names that Windows takes for devices.
const RESERVED_NAMES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "COM", "LPT"];

pub fn is_disk_image(bytes: &[u8]) -> bool {
    bytes.len() >= HEADER_BYTES && bytes.starts_with(&SIGNATURE)
}

/// Every file's path and content. The paths are distinct, and safe on any host. A file whose
/// sectors do not link up has what could be read, and `.DAMAGED` after its name.
pub fn read_disk(name: &str, bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    let refuse =
        |cause: &str| Diagnostic::error(DiagnosticKind::Damaged, format!("{name} {cause}"));
    let disk = Disk::new(bytes)
        .ok_or_else(|| refuse("is not an ATR or XFD image with sectors of 128 or 256 bytes"))?;
    let root = disk.directory(ROOT_DIRECTORY);
    let root = root.ok_or_else(|| refuse("is too short to hold a DOS 2 directory"))?;

    let (mut files, mut taken, mut any_is_whole) = (Vec::new(), HashSet::new(), false);
    let (mut folders, mut visited) = (vec![(String::new(), root)], HashSet::from([ROOT_DIRECTORY]));
    let mut bytes_read = 0;
    while let Some((folder, entries)) = folders.pop() {
        for (number, entry) in entries.iter().enumerate().take_while(|(_, entry)| entry[0] != 0) {
            let (flags, start) = (entry[0], usize::from(u16::from_le_bytes([entry[3], entry[4]])));
            let exists = flags & (IN_USE | SUBDIRECTORY) != 0 || flags & EXTENDED == EXTENDED;
            // Entries without sectors were used to put a title in the directory.
            if !exists || flags & DELETED != 0 || entry[1..3] == [0, 0] {
                continue;
            }
            let mut file = host_name(&entry[5..13], &entry[13..]);
            while !taken.insert(format!("{folder}{file}")) {
                file.insert(0, '_');
            }
            let (mut path, mut content) = (format!("{folder}{file}"), Vec::new());
            if flags & SUBDIRECTORY != 0 {
                let is_new = visited.insert(start) && path.matches('/').count() < DEEPEST_FOLDER;
                match disk.directory(start).filter(|_| is_new) {
                    Some(entries) => folders.push((path + "/", entries)),
                    None => files.push((path + ".DAMAGED", content)),
                }
                continue;
            }
            let owner = (flags & LONG_LINKS == 0).then_some(number as u8);
            match disk.read_file(start, owner, &mut content, &mut bytes_read) {
                Some(()) => any_is_whole = true,
                None => path.push_str(".DAMAGED"),
            }
            files.push((path, content));
            if bytes_read > 8 * bytes.len() {
                return Err(refuse("has many files that claim the same sectors"));
            }
        }
    }
    if !any_is_whole {
        return Err(refuse(
            "has no DOS 2 files: it may be a boot disk, or be in another DOS's format",
        ));
    }
    Ok(files)
}

struct Disk<'a> {
    sectors: &'a [u8],
    sector_bytes: usize,
}

impl<'a> Disk<'a> {
    fn new(image: &'a [u8]) -> Option<Self> {
        if !is_disk_image(image) {
            let is_long = image.len() > ENHANCED_DENSITY_BYTES;
            let sector_bytes = if is_long { 2 * SHORT_SECTOR } else { SHORT_SECTOR };
            let is_whole = image.len().is_multiple_of(SHORT_SECTOR);
            return is_whole.then_some(Self { sectors: image, sector_bytes });
        }
        let sector_bytes = usize::from(u16::from_le_bytes([image[4], image[5]]));
        matches!(sector_bytes, 128 | 256)
            .then(|| Self { sectors: &image[HEADER_BYTES..], sector_bytes })
    }

    /// The entries of the directory that begins at sector `first`.
    fn directory(&self, first: usize) -> Option<Vec<&'a [u8]>> {
        let sectors: Vec<&[u8]> =
            (first..first + DIRECTORY_SECTORS).map(|n| self.sector(n)).collect::<Option<_>>()?;
        Some(sectors.iter().flat_map(|sector| sector[..SHORT_SECTOR].chunks(ENTRY_BYTES)).collect())
    }

    /// Numbered from 1. No file is in the boot sectors.
    fn sector(&self, number: usize) -> Option<&'a [u8]> {
        let is_padded = self.sectors.len().is_multiple_of(self.sector_bytes);
        let boot = BOOT_SECTORS * if is_padded { self.sector_bytes } else { SHORT_SECTOR };
        let start = boot + number.checked_sub(BOOT_SECTORS + 1)? * self.sector_bytes;
        self.sectors.get(start..start + self.sector_bytes)
    }

    /// A sector ends with its file's number, the next sector's, and how many bytes it holds.
    fn read_file(
        &self,
        mut next: usize,
        owner: Option<u8>,
        content: &mut Vec<u8>,
        bytes_read: &mut usize,
    ) -> Option<()> {
        let mut visited = HashSet::new();
        while next != 0 && visited.insert(next) {
            *bytes_read += self.sector_bytes;
            let (data, &[high, low, count]) = self.sector(next)?.split_last_chunk()?;
            let count = if self.sector_bytes == SHORT_SECTOR { count & 0x7F } else { count };
            content.extend(
                data.get(..count.into())
                    .filter(|_| owner.is_none_or(|owner| owner == high >> 2))?,
            );
            next = u16::from_be_bytes([if owner.is_some() { high & 3 } else { high }, low]).into();
        }
        (next == 0).then_some(())
    }
}

fn host_name(base: &[u8], extension: &[u8]) -> String {
    let safe = |part: &[u8]| -> String {
        let character = |code: &u8| {
            if code.is_ascii_alphanumeric() { code.to_ascii_uppercase().into() } else { '_' }
        };
        part.trim_ascii_end().iter().map(character).collect()
    };
    let (mut name, extension) = (safe(base), safe(extension));
    if name.is_empty()
        || RESERVED_NAMES.contains(&name.trim_end_matches(|last: char| last.is_ascii_digit()))
    {
        name.push('_');
    }
    if extension.is_empty() { name } else { format!("{name}.{extension}") }
}
