//! D:, a disk in memory with the commands of DOS 2. It starts with the files beside the program,
//! and nothing that is written to it leaves the machine.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use octant_machine::Folder;
use octant_machine::atascii::{self, EOL};

use super::cio::{self, Channel, READ, Status, WRITE};

const SECTOR_BYTES: usize = 125;
/// What a program may write: an enhanced-density disk's worth.
const SECTORS: usize = 1010;
const MOST_FILES: usize = 64;
const LARGEST_HOST_FILE: usize = 1 << 20;

const APPEND: u8 = WRITE | 1;
const DIRECTORY: u8 = READ | 2;
const UPDATE: u8 = READ | WRITE;

const RENAME: u8 = 32;
const DELETE: u8 = 33;
const LOCK: u8 = 35;
const UNLOCK: u8 = 36;
const FORMAT: u8 = 254;

/// Eight characters and three, padded with spaces. In a pattern, `?` matches anything.
type Name = [u8; 11];

#[derive(Clone, Hash)]
enum Content {
    /// Still only in the folder, under this name.
    Host(Arc<str>),
    Written(Arc<Vec<u8>>),
}

#[derive(Clone, Hash)]
struct File {
    content: Content,
    locked: bool,
}

#[derive(Clone, Hash)]
struct OpenFile {
    /// Where the bytes go when it is closed, if it may be written to.
    saved_as: Option<Name>,
    bytes: Arc<Vec<u8>>,
    position: usize,
    /// The length that writing may reach.
    room: usize,
}

#[derive(Clone)]
pub struct Disk {
    folder: Arc<dyn Folder>,
    /// `None` until the program first uses the disk.
    files: Option<Arc<BTreeMap<Name, File>>>,
    channels: [Option<OpenFile>; 8],
}

impl Hash for Disk {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.files, &self.channels).hash(state);
    }
}

impl Disk {
    pub fn new(folder: Arc<dyn Folder>) -> Self {
        Self { folder, files: None, channels: Default::default() }
    }

    pub fn size(&self) -> usize {
        let written = self.channels.iter().flatten().filter(|file| file.saved_as.is_some());
        written.map(|file| file.bytes.len()).sum()
    }

    pub fn is_open(&self, channel: Channel) -> bool {
        self.channels[channel.index()].is_some()
    }

    pub fn open(&mut self, channel: Channel, path: &[u8], access: u8) -> Result<(), Status> {
        let pattern = parse_path(path)?.0;
        let found = self.matching(pattern).ok().map(|names| names[0]);
        let (name, bytes) = match (access, found) {
            (DIRECTORY, _) => (pattern, self.directory(pattern).into()),
            (WRITE | APPEND | UPDATE, Some(name)) if self.files()[&name].locked => {
                return Err(Status::FILE_LOCKED);
            }
            (WRITE, Some(name)) => (name, Arc::default()),
            (WRITE, None) if pattern.contains(&b'?') => return Err(Status::BAD_FILE_NAME),
            (WRITE, None) if self.written().count() >= MOST_FILES => {
                return Err(Status::DIRECTORY_FULL);
            }
            (WRITE, None) => (pattern, Arc::default()),
            (READ | APPEND | UPDATE, Some(name)) => (name, self.read(name)?),
            (READ | APPEND | UPDATE, None) => return Err(Status::FILE_NOT_FOUND),
            _ => return Err(Status::BAD_DISK_COMMAND),
        };
        let saved_as = (access & WRITE != 0).then_some(name);
        if access == WRITE {
            self.save(name, bytes.clone());
        }
        let position = if access == APPEND { bytes.len() } else { 0 };
        let room = if access == UPDATE {
            bytes.len()
        } else {
            position + self.free_sectors() * SECTOR_BYTES
        };
        self.channels[channel.index()] = Some(OpenFile { saved_as, bytes, position, room });
        Ok(())
    }

    pub fn close(&mut self, channel: Channel) {
        if let Some(OpenFile { saved_as: Some(name), bytes, .. }) =
            self.channels[channel.index()].take()
        {
            self.save(name, bytes);
        }
    }

    pub fn get(&mut self, channel: Channel) -> Result<u8, Status> {
        let file = self.open_file(channel)?;
        let byte = *file.bytes.get(file.position).ok_or(Status::END_OF_FILE)?;
        file.position += 1;
        Ok(byte)
    }

    pub fn put(&mut self, channel: Channel, byte: u8) -> Result<(), Status> {
        let file = self.open_file(channel)?;
        file.saved_as.ok_or(Status::READ_ONLY)?;
        if file.position >= file.room {
            return Err(Status::DISK_FULL);
        }
        let bytes = Arc::make_mut(&mut file.bytes);
        match bytes.get_mut(file.position) {
            Some(place) => *place = byte,
            None => bytes.push(byte),
        }
        file.position += 1;
        Ok(())
    }

    /// A sector and a byte in it. Every file's sectors are numbered from 1.
    pub fn note(&mut self, channel: Channel) -> Result<(u16, u8), Status> {
        let position = self.open_file(channel)?.position;
        Ok(((position / SECTOR_BYTES + 1) as u16, (position % SECTOR_BYTES) as u8))
    }

    pub fn point(&mut self, channel: Channel, sector: u16, byte: u8) -> Result<(), Status> {
        let file = self.open_file(channel)?;
        let position = usize::from(sector.wrapping_sub(1)) * SECTOR_BYTES + usize::from(byte);
        if usize::from(byte) > SECTOR_BYTES || position > file.bytes.len() {
            return Err(Status::BAD_POINT);
        }
        file.position = position;
        Ok(())
    }

    pub fn command(&mut self, command: u8, path: &[u8]) -> Result<(), Status> {
        match command {
            FORMAT => self.files = Some(Arc::default()),
            cio::STATUS | RENAME | DELETE | LOCK | UNLOCK => {
                let (pattern, rest) = parse_path(path)?;
                for name in self.matching(pattern)? {
                    self.change(command, name, rest)?;
                }
            }
            _ => return Err(Status::BAD_DISK_COMMAND),
        }
        Ok(())
    }

    fn change(&mut self, command: u8, name: Name, rest: &[u8]) -> Result<(), Status> {
        let files = self.files_mut();
        let Some(file) = files.get_mut(&name) else { return Ok(()) };
        match command {
            LOCK | UNLOCK => file.locked = command == LOCK,
            _ if file.locked => return Err(Status::FILE_LOCKED),
            DELETE => drop(files.remove(&name)),
            RENAME => {
                let new = parse_name(rest.get(1..).unwrap_or_default())?.0;
                let new =
                    std::array::from_fn(|at| if new[at] == b'?' { name[at] } else { new[at] });
                let file = files.remove(&name);
                files.extend(file.map(|file| (new, file)));
            }
            _ => {}
        }
        Ok(())
    }

    fn open_file(&mut self, channel: Channel) -> Result<&mut OpenFile, Status> {
        self.channels[channel.index()].as_mut().ok_or(Status::NOT_OPEN)
    }

    fn files(&mut self) -> &mut Arc<BTreeMap<Name, File>> {
        self.files.get_or_insert_with(|| {
            let on_disk = |host: String| {
                let upper = host.to_ascii_uppercase();
                let (name, rest) = parse_name(upper.as_bytes()).ok()?;
                let file = File { content: Content::Host(host.into()), locked: false };
                (rest.is_empty() && !name.contains(&b'?')).then_some((name, file))
            };
            Arc::new(self.folder.names().into_iter().filter_map(on_disk).collect())
        })
    }

    fn files_mut(&mut self) -> &mut BTreeMap<Name, File> {
        Arc::make_mut(self.files())
    }

    fn save(&mut self, name: Name, bytes: Arc<Vec<u8>>) {
        self.files_mut().insert(name, File { content: Content::Written(bytes), locked: false });
    }

    /// Never empty.
    fn matching(&mut self, pattern: Name) -> Result<Vec<Name>, Status> {
        let matches = |name: &Name| {
            name.iter().zip(pattern).all(|(&is, wanted)| wanted == b'?' || is == wanted)
        };
        let names: Vec<Name> = self.files().keys().copied().filter(matches).collect();
        if names.is_empty() { Err(Status::FILE_NOT_FOUND) } else { Ok(names) }
    }

    fn read(&mut self, name: Name) -> Result<Arc<Vec<u8>>, Status> {
        match self.files()[&name].content.clone() {
            Content::Written(bytes) => Ok(bytes),
            Content::Host(host) => {
                let bytes =
                    self.folder.read(&host).ok().filter(|bytes| bytes.len() <= LARGEST_HOST_FILE);
                let bytes = bytes.ok_or(Status::FILE_NOT_FOUND)?;
                Ok(Arc::new(host_text_as_atascii(&bytes).unwrap_or_else(|| bytes.to_vec())))
            }
        }
    }

    /// The lengths of the files that the program has written.
    fn written(&mut self) -> impl Iterator<Item = usize> {
        self.files().values().filter_map(|file| match &file.content {
            Content::Written(bytes) => Some(bytes.len()),
            Content::Host(_) => None,
        })
    }

    fn free_sectors(&mut self) -> usize {
        SECTORS.saturating_sub(self.written().map(sectors_for).sum())
    }

    fn directory(&mut self, pattern: Name) -> Vec<u8> {
        let mut text = Vec::new();
        for name in self.matching(pattern).unwrap_or_default().into_iter().take(MOST_FILES) {
            let sectors = self.read(name).map_or(0, |bytes| sectors_for(bytes.len()));
            text.extend(if self.files()[&name].locked { b"* " } else { b"  " });
            text.extend(name);
            text.extend(format!(" {:03}", sectors.min(999)).bytes().chain([EOL]));
        }
        text.extend(
            format!("{:03} FREE SECTORS", self.free_sectors().min(999)).bytes().chain([EOL]),
        );
        text
    }
}

fn sectors_for(bytes: usize) -> usize {
    bytes.div_ceil(SECTOR_BYTES).max(1)
}

/// A text file that was saved on the host has the host's line ends, which INPUT would read past.
fn host_text_as_atascii(bytes: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let is_text = text.contains('\n') && !text.contains(|c: char| c.is_control() && c != '\n');
    text.chars().map(atascii::from_char).collect::<Option<_>>().filter(|_| is_text)
}

/// The name after `D:` or `D1:`, and what follows it. All drives hold the same disk.
fn parse_path(path: &[u8]) -> Result<(Name, &[u8]), Status> {
    let colon = path.iter().take(3).position(|&code| code == b':').ok_or(Status::BAD_FILE_NAME)?;
    parse_name(&path[colon + 1..])
}

fn parse_name(mut text: &[u8]) -> Result<(Name, &[u8]), Status> {
    let mut name = [b' '; 11];
    let (base, extension) = name.split_at_mut(8);
    for (field, separator) in [(base, &b""[..]), (extension, b".")] {
        let Some(rest) = text.strip_prefix(separator) else { break };
        let belongs = |code: &&u8| matches!(code, b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'?' | b'*');
        let word;
        (word, text) = rest.split_at(rest.iter().take_while(belongs).count());
        field.iter_mut().zip(word).for_each(|(place, &code)| *place = code);
        if let Some(star) = field.iter().position(|&code| code == b'*') {
            field[star..].fill(b'?');
        }
    }
    if name[0] == b' ' { Err(Status::BAD_FILE_NAME) } else { Ok((name, text)) }
}
