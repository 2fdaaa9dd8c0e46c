//! D:, a disk in memory that behaves as under DOS 2.5. It starts with the files beside the program,
//! and nothing that is written to it leaves the machine.

mod file;
mod name;

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use octant_machine::atascii::{self, EOL};
use octant_machine::{FileIndex, Folder};

use self::file::{Cursor, Sector, Sectors, sectors_of};
use self::name::{Name, parse_name, parse_path};
use super::channel::{Channel, READ, STATUS, WRITE};
use super::status::{Reply, Status};

const MOST_FILES: usize = 64;
const LARGEST_HOST_FILE: usize = 1 << 20;

const APPEND: u8 = WRITE | 1;
const DIRECTORY: u8 = READ | 2;
const EXTENDED_DIRECTORY: u8 = DIRECTORY | 1;
const UPDATE: u8 = READ | WRITE;

const RENAME: u8 = 32;
const DELETE: u8 = 33;
const LOCK: u8 = 35;
const UNLOCK: u8 = 36;
const FORMAT_SINGLE_DENSITY: u8 = 253;
const FORMAT: u8 = 254;

#[derive(Clone, Hash)]
enum Content {
    /// Still only in the folder, under this name.
    Host(Arc<str>),
    Written(Sectors),
    /// Being written. The file cannot be found until it is closed.
    Open,
}

#[derive(Clone, Hash)]
struct File {
    name: Name,
    content: Content,
    locked: bool,
}

#[derive(Clone, Hash)]
struct Volume {
    /// In the directory's order. A new file takes the first empty place.
    entries: Vec<Option<File>>,
    free_sectors: BTreeSet<u16>,
}

impl Volume {
    /// Enhanced density, less the sectors for booting and the directory, and sector 720.
    fn new(entries: Vec<Option<File>>) -> Self {
        Self { entries, free_sectors: (4..360).chain(369..720).chain(721..1024).collect() }
    }

    /// The places in the directory of the files that match a pattern, and the files.
    fn matching(&self, pattern: Name) -> impl Iterator<Item = (usize, &File)> {
        let files = self.entries.iter().enumerate();
        files.filter_map(|(slot, file)| Some((slot, file.as_ref()?))).filter(move |(_, file)| {
            !matches!(file.content, Content::Open) && name::matches(&file.name, &pattern)
        })
    }

    /// The lowest free sector that a file does not already have the number of.
    fn allocate(&mut self, file: &[Sector]) -> Result<Sector, Status> {
        let first = file.iter().take_while(|sector| !sector.is_allocated).count() as u16 + 1;
        let number = *self.free_sectors.range(first..).next().ok_or(Status::DISK_FULL)?;
        self.free_sectors.remove(&number);
        Ok(Sector::allocated(number))
    }

    fn delete(&mut self, slot: usize) {
        if let Some(File { content: Content::Written(sectors), .. }) = self.entries[slot].take() {
            let allocated = sectors.iter().filter(|sector| sector.is_allocated);
            self.free_sectors.extend(allocated.map(|sector| sector.number));
        }
    }

    fn empty_slot(&mut self) -> Result<usize, Status> {
        let files = self.entries.iter().flatten();
        if files.filter(|file| !matches!(file.content, Content::Host(_))).count() >= MOST_FILES {
            return Err(Status::DIRECTORY_FULL);
        }
        Ok(self.entries.iter().position(Option::is_none).unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() - 1
        }))
    }
}

#[derive(Clone, Hash)]
struct OpenFile {
    access: u8,
    slot: usize,
    cursor: Cursor,
}

#[derive(Clone)]
pub struct Disk {
    folder: Arc<dyn Folder>,
    /// `None` until the program first uses the disk.
    volume: Option<Arc<Volume>>,
    channels: [Option<OpenFile>; 8],
}

impl Hash for Disk {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.volume, &self.channels).hash(state);
    }
}

impl Disk {
    pub fn new(folder: Arc<dyn Folder>) -> Self {
        Self { folder, volume: None, channels: Default::default() }
    }

    pub fn size(&self) -> usize {
        let written = self.channels.iter().flatten().filter(|file| file.access & WRITE != 0);
        written.map(|file| size_of_val(file.cursor.sectors.as_slice())).sum()
    }

    pub fn is_open(&self, channel: Channel) -> bool {
        self.channels[channel.index()].is_some()
    }

    pub fn open(&mut self, channel: Channel, path: &[u8], access: u8) -> Result<(), Status> {
        let pattern = parse_path(path)?.0;
        let found = self.volume().matching(pattern).next().map(|(slot, file)| (slot, file.clone()));
        let (slot, cursor) = match (access, found) {
            (DIRECTORY | EXTENDED_DIRECTORY, _) => {
                (0, Cursor::at_start(sectors_of(&self.directory(pattern))))
            }
            (WRITE | APPEND | UPDATE, Some((_, file))) if file.locked => {
                return Err(Status::FILE_LOCKED);
            }
            (READ | UPDATE, Some((slot, file))) => (slot, Cursor::at_start(self.read(&file)?)),
            (APPEND, Some((slot, file))) => {
                (slot, self.start_writing(slot, file.name, self.read(&file)?)?)
            }
            (WRITE, Some((slot, file))) => {
                self.volume_mut().delete(slot);
                (slot, self.start_writing(slot, file.name, Sectors::default())?)
            }
            (WRITE, None) if pattern.contains(&b'?') => return Err(Status::BAD_FILE_NAME),
            (WRITE, None) => {
                let slot = self.volume_mut().empty_slot()?;
                (slot, self.start_writing(slot, pattern, Sectors::default())?)
            }
            (READ | APPEND | UPDATE, None) => return Err(Status::FILE_NOT_FOUND),
            _ => return Err(Status::BAD_DISK_COMMAND),
        };
        self.channels[channel.index()] = Some(OpenFile { access, slot, cursor });
        Ok(())
    }

    pub fn close(&mut self, channel: Channel) {
        if let Some(OpenFile { access, slot, cursor }) = self.channels[channel.index()].take()
            && access & WRITE != 0
            && let Some(Some(file)) = self.volume_mut().entries.get_mut(slot)
        {
            file.content = Content::Written(cursor.sectors);
        }
    }

    pub fn get(&mut self, channel: Channel) -> Result<Reply, Status> {
        self.open_file(channel)?.cursor.get()
    }

    pub fn put(&mut self, channel: Channel, byte: u8) -> Result<(), Status> {
        let file = self.channels[channel.index()].as_mut().ok_or(Status::NOT_OPEN)?;
        match (file.access, &mut self.volume) {
            (UPDATE, _) => file.cursor.update(byte),
            (WRITE | APPEND, Some(volume)) => {
                if file.cursor.is_full() {
                    file.cursor.add_sector(Arc::make_mut(volume).allocate(&file.cursor.sectors)?);
                }
                file.cursor.push(byte);
                Ok(())
            }
            _ => Err(Status::READ_ONLY),
        }
    }

    /// A sector and a byte in it.
    pub fn note(&mut self, channel: Channel) -> Result<(u16, u8), Status> {
        Ok(self.open_file(channel)?.cursor.note())
    }

    pub fn point(&mut self, channel: Channel, sector: u16, byte: u8) -> Result<(), Status> {
        let file = self.open_file(channel)?;
        if file.access & READ == 0 {
            return Err(Status::BAD_POINT);
        }
        file.cursor.point(sector, byte)
    }

    pub fn command(&mut self, command: u8, path: &[u8]) -> Result<(), Status> {
        match command {
            FORMAT | FORMAT_SINGLE_DENSITY => {
                self.volume = Some(Arc::new(Volume::new(Vec::new())));
                Ok(())
            }
            STATUS | RENAME | DELETE | LOCK | UNLOCK => {
                let (pattern, rest) = parse_path(path)?;
                let slots: Vec<_> = self.volume().matching(pattern).map(|(slot, _)| slot).collect();
                slots.first().ok_or(Status::FILE_NOT_FOUND)?;
                slots.into_iter().try_for_each(|slot| self.change(command, slot, rest))
            }
            _ => Err(Status::BAD_DISK_COMMAND),
        }
    }

    fn change(&mut self, command: u8, slot: usize, rest: &[u8]) -> Result<(), Status> {
        let volume = self.volume_mut();
        let Some(file) = &mut volume.entries[slot] else { return Ok(()) };
        match command {
            LOCK | UNLOCK => file.locked = command == LOCK,
            _ if file.locked => return Err(Status::FILE_LOCKED),
            DELETE => volume.delete(slot),
            RENAME => {
                let new = parse_name(rest.get(1..).unwrap_or_default())?.0;
                let letters = file.name.iter_mut().zip(new).filter(|(_, new)| *new != b'?');
                letters.for_each(|(letter, new)| *letter = new);
            }
            _ => {}
        }
        Ok(())
    }

    /// Writing begins in a sector of its own, even when it adds to a file whose last has room.
    fn start_writing(&mut self, slot: usize, name: Name, kept: Sectors) -> Result<Cursor, Status> {
        let volume = self.volume_mut();
        let sector = volume.allocate(&kept)?;
        volume.entries[slot] = Some(File { name, content: Content::Open, locked: false });
        let mut cursor = Cursor::at_start(kept);
        cursor.add_sector(sector);
        Ok(cursor)
    }

    fn open_file(&mut self, channel: Channel) -> Result<&mut OpenFile, Status> {
        self.channels[channel.index()].as_mut().ok_or(Status::NOT_OPEN)
    }

    fn volume(&mut self) -> &mut Arc<Volume> {
        self.volume.get_or_insert_with(|| {
            let on_disk = |host: String| {
                let upper = host.to_ascii_uppercase();
                let (name, rest) = parse_name(upper.as_bytes()).ok()?;
                let file = File { name, content: Content::Host(host.into()), locked: false };
                (rest.is_empty() && !name.contains(&b'?')).then_some(file)
            };
            let files = self.folder.names().into_iter().filter_map(on_disk);
            Arc::new(Volume::new(files.map(Some).collect()))
        })
    }

    fn volume_mut(&mut self) -> &mut Volume {
        Arc::make_mut(self.volume())
    }

    fn read(&self, file: &File) -> Result<Sectors, Status> {
        self.sectors(file, |host| self.folder.read(host).ok())
    }

    fn sector_count(&self, file: &File) -> usize {
        let path = |host: &str| FileIndex::join(self.folder.home(), host);
        let sectors = self.sectors(file, |host| self.folder.read_for_size(&path(host)).ok());
        sectors.map_or(0, |sectors| sectors.len())
    }

    fn sectors(
        &self,
        file: &File,
        read: impl Fn(&str) -> Option<Arc<[u8]>>,
    ) -> Result<Sectors, Status> {
        match &file.content {
            Content::Written(sectors) => Ok(sectors.clone()),
            Content::Host(host) => {
                let bytes = read(host).filter(|bytes| bytes.len() <= LARGEST_HOST_FILE);
                let bytes = bytes.ok_or(Status::FILE_NOT_FOUND)?;
                Ok(sectors_of(host_text_as_atascii(&bytes).as_deref().unwrap_or(&bytes)))
            }
            Content::Open => Err(Status::FILE_NOT_FOUND),
        }
    }

    fn directory(&mut self, pattern: Name) -> Vec<u8> {
        let (volume, mut text) = (self.volume().clone(), Vec::new());
        for (_, file) in volume.matching(pattern).take(MOST_FILES) {
            let sectors = self.sector_count(file);
            text.extend(if file.locked { b"* " } else { b"  " });
            text.extend(file.name);
            text.extend(format!(" {:03}", sectors.min(999)).bytes().chain([EOL]));
        }
        let free = volume.free_sectors.len();
        let more = if free > 999 { '+' } else { ' ' };
        text.extend(format!("{:03}{more}FREE SECTORS", free.min(999)).bytes().chain([EOL]));
        text
    }
}

/// A text file that was saved on the host has the host's line ends, which INPUT would read past.
fn host_text_as_atascii(bytes: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let is_text = text.contains('\n') && !text.contains(|c: char| c.is_control() && c != '\n');
    text.chars().map(atascii::from_char).collect::<Option<_>>().filter(|_| is_text)
}
