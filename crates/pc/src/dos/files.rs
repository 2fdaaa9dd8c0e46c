//! Drive C: the program's folder, read when needed and changed only in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::SeekFrom;
use std::sync::Arc;

use octant_machine::Folder;

use super::error::DosError;
use super::names;
use crate::to_cp437;
use crate::unhashed::Unhashed;

/// As many as DOS gives a program.
const HANDLES: usize = 20;
/// The disk is full when the files that the program has written come to this.
pub(super) const DISK_BYTES: usize = 16 << 20;
/// Of files, and of directories.
const MOST_ENTRIES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Device {
    Console,
    Null,
    Printer,
    Serial,
}

#[derive(Clone, Hash)]
enum Open {
    Device(Device),
    File { path: String, position: u32, access: Access },
}

#[derive(Clone, Hash)]
enum Content {
    /// The folder's, which cannot change during a run.
    Original(Unhashed<Arc<[u8]>>),
    /// Snapshots share it until one of them writes.
    Written(Arc<Vec<u8>>),
    Deleted,
}

impl Content {
    fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Original(bytes) => Some(bytes),
            Self::Written(bytes) => Some(bytes),
            Self::Deleted => None,
        }
    }
}

/// The folder is the root of drive C. A file named in a directory that does not exist is looked
/// for in the root, since old programs name places on their authors' disks.
#[derive(Clone, Hash)]
pub struct Files {
    folder: Unhashed<Arc<dyn Folder>>,
    contents: BTreeMap<String, Content>,
    directories: BTreeSet<String>,
    current: String,
    handles: [Option<Open>; HANDLES],
}

fn device(path: &str) -> Option<Device> {
    Some(match names::split(path).1 {
        "" | "CON" => Device::Console,
        "NUL" => Device::Null,
        "PRN" | "LPT1" | "LPT2" | "LPT3" => Device::Printer,
        "AUX" | "COM1" | "COM2" | "COM3" | "COM4" => Device::Serial,
        _ => return None,
    })
}

impl Files {
    pub fn new(folder: Arc<dyn Folder>) -> Self {
        let console = Device::Console;
        let standard = [console, console, console, Device::Serial, Device::Printer];
        Self {
            folder: Unhashed(folder),
            contents: BTreeMap::new(),
            directories: BTreeSet::new(),
            current: String::new(),
            handles: std::array::from_fn(|handle| standard.get(handle).copied().map(Open::Device)),
        }
    }

    fn is_directory(&self, path: &str) -> bool {
        path.is_empty() || self.directories.contains(path)
    }

    pub(super) fn path(&self, name: &[u8]) -> String {
        if name.is_empty() {
            return String::new();
        }
        let path = names::resolve(&self.current, name);
        match names::split(&path) {
            (directory, name) if !self.is_directory(directory) => name.to_owned(),
            _ => path,
        }
    }

    pub(super) fn content(&mut self, path: &str) -> Result<&[u8], DosError> {
        if !self.contents.contains_key(path) {
            let name = self.folder.find(path).ok_or(DosError::FILE_NOT_FOUND)?;
            let bytes = self.folder.read(&name).map_err(|_| DosError::ACCESS_DENIED)?;
            self.contents.insert(path.to_owned(), Content::Original(Unhashed(bytes)));
        }
        self.contents[path].bytes().ok_or(DosError::FILE_NOT_FOUND)
    }

    fn free_handle(&self) -> Result<usize, DosError> {
        self.handles.iter().position(Option::is_none).ok_or(DosError::TOO_MANY_OPEN_FILES)
    }

    /// An empty name is the console.
    pub fn open(&mut self, name: &[u8], access: Access) -> Result<u16, DosError> {
        let (path, handle) = (self.path(name), self.free_handle()?);
        self.handles[handle] = Some(match device(&path) {
            Some(device) => Open::Device(device),
            None => {
                self.content(&path)?;
                Open::File { path, position: 0, access }
            }
        });
        Ok(handle as u16)
    }

    pub fn create(&mut self, name: &[u8]) -> Result<u16, DosError> {
        let path = self.path(name);
        self.free_handle()?;
        if device(&path).is_none() {
            self.put(path, Content::Written(Arc::default()))?;
        }
        self.open(name, Access::ReadWrite)
    }

    fn put(&mut self, path: String, content: Content) -> Result<(), DosError> {
        let full = self.contents.len() >= MOST_ENTRIES && !self.contents.contains_key(&path);
        if full || self.is_directory(&path) || path.contains(['*', '?']) {
            return Err(DosError::ACCESS_DENIED);
        }
        self.contents.insert(path, content);
        Ok(())
    }

    pub fn close(&mut self, handle: u16) -> Result<(), DosError> {
        let slot = self.handles.get_mut(usize::from(handle));
        slot.and_then(Option::take).map(drop).ok_or(DosError::INVALID_HANDLE)
    }

    fn opened(&self, handle: u16) -> Result<&Open, DosError> {
        self.handles
            .get(usize::from(handle))
            .and_then(Option::as_ref)
            .ok_or(DosError::INVALID_HANDLE)
    }

    pub(super) fn device(&self, handle: u16) -> Result<Option<Device>, DosError> {
        Ok(match self.opened(handle)? {
            Open::Device(device) => Some(*device),
            Open::File { .. } => None,
        })
    }

    pub fn is_device(&self, handle: u16) -> bool {
        matches!(self.device(handle), Ok(Some(_)))
    }

    /// An open file's content and position, unless it was opened for `only`.
    fn file(
        &mut self,
        handle: u16,
        only: Option<Access>,
    ) -> Result<(&mut Content, &mut u32), DosError> {
        match self.handles.get_mut(usize::from(handle)) {
            Some(Some(Open::File { path, position, access })) if only != Some(*access) => {
                Ok((self.contents.get_mut(path).ok_or(DosError::FILE_NOT_FOUND)?, position))
            }
            Some(Some(_)) => Err(DosError::ACCESS_DENIED),
            _ => Err(DosError::INVALID_HANDLE),
        }
    }

    pub fn size(&self, handle: u16) -> Result<u32, DosError> {
        Ok(match self.opened(handle)? {
            Open::File { path, .. } => {
                self.contents.get(path).and_then(Content::bytes).map_or(0, <[u8]>::len) as u32
            }
            Open::Device(_) => 0,
        })
    }

    pub fn seek(&mut self, handle: u16, to: SeekFrom) -> Result<u32, DosError> {
        let size = self.size(handle)?;
        let Ok((_, position)) = self.file(handle, None) else { return Ok(0) };
        *position = match to {
            SeekFrom::Start(offset) => offset as u32,
            SeekFrom::Current(offset) => position.wrapping_add(offset as u32),
            SeekFrom::End(offset) => size.wrapping_add(offset as u32),
        };
        Ok(*position)
    }

    pub(super) fn read(&mut self, handle: u16, count: u16) -> Result<Vec<u8>, DosError> {
        let (content, position) = self.file(handle, Some(Access::Write))?;
        let rest =
            content.bytes().and_then(|bytes| bytes.get(*position as usize..)).unwrap_or_default();
        let read = &rest[..rest.len().min(count.into())];
        *position += read.len() as u32;
        Ok(read.to_vec())
    }

    /// A file's own bytes, grown to hold `more` at its position; `None` if the disk is too full.
    fn writable(
        &mut self,
        handle: u16,
        more: usize,
    ) -> Result<Option<(&mut Vec<u8>, &mut u32)>, DosError> {
        let room = DISK_BYTES.saturating_sub(self.written_bytes());
        let (content, position) = self.file(handle, Some(Access::Read))?;
        let size = content.bytes().map_or(0, <[u8]>::len);
        let counted = if matches!(content, Content::Written(_)) { size } else { 0 };
        let needed = size.max(*position as usize + more);
        if needed - counted > room {
            return Ok(None);
        }
        if !matches!(content, Content::Written(_)) {
            *content = Content::Written(Arc::new(content.bytes().unwrap_or_default().to_vec()));
        }
        let Content::Written(bytes) = content else { return Ok(None) };
        let bytes = Arc::make_mut(bytes);
        bytes.resize(needed, 0);
        Ok(Some((bytes, position)))
    }

    /// Returns how many bytes were written, which is none if the disk is full.
    pub(super) fn write(&mut self, handle: u16, data: &[u8]) -> Result<u16, DosError> {
        let Some((bytes, position)) = self.writable(handle, data.len())? else { return Ok(0) };
        bytes[*position as usize..][..data.len()].copy_from_slice(data);
        *position += data.len() as u32;
        Ok(data.len() as u16)
    }

    /// Ends the file at its position.
    pub fn truncate(&mut self, handle: u16) -> Result<(), DosError> {
        if !self.is_device(handle) {
            let (bytes, position) = self.writable(handle, 0)?.ok_or(DosError::ACCESS_DENIED)?;
            bytes.truncate(*position as usize);
        }
        Ok(())
    }

    pub fn delete(&mut self, name: &[u8]) -> Result<(), DosError> {
        let path = self.path(name);
        self.content(&path)?;
        if self.folder.find(&path).is_some() {
            self.contents.insert(path, Content::Deleted);
        } else {
            self.contents.remove(&path);
        }
        Ok(())
    }

    pub fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), DosError> {
        let (old, new) = (self.path(from), self.path(to));
        self.content(&old)?;
        if self.content(&new).is_ok() {
            return Err(DosError::ACCESS_DENIED);
        }
        self.put(new, self.contents[&old].clone())?;
        self.delete(from)
    }

    pub fn make_dir(&mut self, name: &[u8]) -> Result<(), DosError> {
        let path = names::resolve(&self.current, name);
        if !self.is_directory(names::split(&path).0) {
            return Err(DosError::PATH_NOT_FOUND);
        }
        if self.is_directory(&path)
            || self.content(&path).is_ok()
            || self.directories.len() >= MOST_ENTRIES
        {
            return Err(DosError::ACCESS_DENIED);
        }
        self.directories.insert(path);
        Ok(())
    }

    pub fn remove_dir(&mut self, name: &[u8]) -> Result<(), DosError> {
        let path = names::resolve(&self.current, name);
        if path == self.current || !self.list(&path).is_empty() {
            return Err(DosError::ACCESS_DENIED);
        }
        self.directories.remove(&path).then_some(()).ok_or(DosError::PATH_NOT_FOUND)
    }

    pub fn change_dir(&mut self, name: &[u8]) -> Result<(), DosError> {
        let path = names::resolve(&self.current, name);
        self.is_directory(&path).then(|| self.current = path).ok_or(DosError::PATH_NOT_FOUND)
    }

    /// With its drive, as `GetDir` gives it.
    pub fn current_dir(&self) -> Vec<u8> {
        format!("C:\\{}", self.current).chars().filter_map(to_cp437).collect()
    }

    /// The paths in a directory, and for each whether it is a directory too.
    pub(super) fn list(&self, directory: &str) -> BTreeMap<String, bool> {
        let originals = self.folder.names().into_iter().map(|name| name.to_ascii_uppercase());
        let files = originals.chain(self.contents.keys().cloned());
        let files = files.filter(|path| !matches!(self.contents.get(path), Some(Content::Deleted)));
        let all = files
            .map(|path| (path, false))
            .chain(self.directories.iter().map(|path| (path.clone(), true)));
        all.filter(|(path, _)| names::split(path).0 == directory).collect()
    }

    pub fn written_bytes(&self) -> usize {
        let written =
            self.contents.values().filter(|content| matches!(content, Content::Written(_)));
        written.filter_map(Content::bytes).map(<[u8]>::len).sum()
    }
}
