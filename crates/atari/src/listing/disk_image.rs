//! The files on an ATR image of a disk in the format of Atari DOS 2.

use std::collections::HashSet;

use octant_machine::{Diagnostic, DiagnosticKind};

const SIGNATURE: [u8; 2] = [0x96, 0x02];
const HEADER_BYTES: usize = 16;
/// The boot sectors are short even on a double-density disk.
const BOOT_SECTORS: usize = 3;
const SHORT_SECTOR: usize = 128;
const DIRECTORY: std::ops::RangeInclusive<usize> = 361..=368;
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

/// Every file's name and content. The names are distinct, and safe as file names on any host.
/// A file whose sectors do not link up has what could be read, and `.DAMAGED` after its name.
pub fn read_disk(name: &str, bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
    let refuse =
        |cause: &str| Diagnostic::error(DiagnosticKind::Damaged, format!("{name} {cause}"));
    let disk = Disk::new(bytes)
        .ok_or_else(|| refuse("is not an ATR disk image with sectors of 128 or 256 bytes"))?;
    let directory: Option<Vec<&[u8]>> = DIRECTORY.map(|sector| disk.sector(sector)).collect();
    let directory = directory.ok_or_else(|| refuse("is too short to hold a DOS 2 directory"))?;
    let entries = directory.iter().flat_map(|sector| sector[..SHORT_SECTOR].chunks(ENTRY_BYTES));

    let (mut files, mut taken, mut any_is_whole) = (Vec::new(), HashSet::new(), false);
    for (number, entry) in entries.enumerate().take_while(|(_, entry)| entry[0] != 0) {
        let (flags, start) = (entry[0], usize::from(u16::from_le_bytes([entry[3], entry[4]])));
        let exists = flags & IN_USE != 0 || flags & EXTENDED == EXTENDED;
        // Entries without sectors were used to put a title in the directory.
        if !exists || flags & (DELETED | SUBDIRECTORY) != 0 || entry[1..3] == [0, 0] {
            continue;
        }
        let mut file = host_name(&entry[5..13], &entry[13..]);
        while !taken.insert(file.clone()) {
            file.insert(0, '_');
        }
        let mut content = Vec::new();
        match disk.read_file(start, (flags & LONG_LINKS == 0).then_some(number as u8), &mut content)
        {
            Some(()) => any_is_whole = true,
            None => file.push_str(".DAMAGED"),
        }
        files.push((file, content));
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
        let sector_bytes =
            is_disk_image(image).then(|| usize::from(u16::from_le_bytes([image[4], image[5]])))?;
        matches!(sector_bytes, 128 | 256)
            .then(|| Self { sectors: &image[HEADER_BYTES..], sector_bytes })
    }

    /// Numbered from 1. No file is in the boot sectors.
    fn sector(&self, number: usize) -> Option<&'a [u8]> {
        let is_padded = self.sectors.len().is_multiple_of(self.sector_bytes);
        let boot = BOOT_SECTORS * if is_padded { self.sector_bytes } else { SHORT_SECTOR };
        let start = boot + number.checked_sub(BOOT_SECTORS + 1)? * self.sector_bytes;
        self.sectors.get(start..start + self.sector_bytes)
    }

    /// A sector ends with its file's number, the next sector's, and how many bytes it holds.
    fn read_file(&self, mut next: usize, owner: Option<u8>, content: &mut Vec<u8>) -> Option<()> {
        let mut visited = HashSet::new();
        while next != 0 && visited.insert(next) {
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
