//! Handles, and reading and writing the files behind them.

use std::io::SeekFrom;
use std::sync::Arc;

use super::disk::{Content, DISK_BYTES, Disk, File};
use super::drivers::EMS_DEVICE;
use super::error::DosError;
use super::names;

/// As many as DOS gives a program.
const HANDLES: usize = 20;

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
    File { key: String, position: u32, access: Access },
}

#[derive(Clone, Hash)]
pub struct Files {
    pub disk: Disk,
    handles: [Option<Open>; HANDLES],
}

impl Files {
    pub(super) fn new(disk: Disk) -> Self {
        let console = Device::Console;
        let standard = [console, console, console, Device::Serial, Device::Printer];
        Self {
            disk,
            handles: std::array::from_fn(|handle| standard.get(handle).copied().map(Open::Device)),
        }
    }

    /// An empty name is the console. A device is in every directory, with any extension.
    fn device_named(&self, name: &[u8]) -> Option<Device> {
        let path = self.disk.path(name);
        Some(match names::split(&path).1.split('.').next()? {
            _ if name.is_empty() => Device::Console,
            "CON" => Device::Console,
            "NUL" | EMS_DEVICE => Device::Null,
            "PRN" | "LPT1" | "LPT2" | "LPT3" => Device::Printer,
            "AUX" | "COM1" | "COM2" | "COM3" | "COM4" => Device::Serial,
            _ => return None,
        })
    }

    fn free_handle(&self) -> Result<usize, DosError> {
        self.handles.iter().position(Option::is_none).ok_or(DosError::TOO_MANY_OPEN_FILES)
    }

    fn open_by(
        &mut self,
        name: &[u8],
        access: Access,
        find: fn(&mut Disk, &[u8]) -> Result<String, DosError>,
    ) -> Result<u16, DosError> {
        let handle = self.free_handle()?;
        self.handles[handle] = Some(match self.device_named(name) {
            Some(device) => Open::Device(device),
            None => {
                let key = find(&mut self.disk, name)?;
                if access != Access::Read {
                    self.disk.check_writable(&key)?;
                }
                Open::File { key, position: 0, access }
            }
        });
        Ok(handle as u16)
    }

    pub fn open(&mut self, name: &[u8], access: Access) -> Result<u16, DosError> {
        self.open_by(name, access, Disk::find)
    }

    pub fn create(&mut self, name: &[u8]) -> Result<u16, DosError> {
        self.open_by(name, Access::ReadWrite, Disk::create)
    }

    /// A second handle for a file, which has a position of its own.
    pub(super) fn duplicate(&mut self, handle: u16, into: Option<u16>) -> Result<u16, DosError> {
        let open = self.opened(handle)?.clone();
        let copy = into.map_or_else(|| self.free_handle(), |into| Ok(into.into()))?;
        *self.handles.get_mut(copy).ok_or(DosError::INVALID_HANDLE)? = Some(open);
        Ok(copy as u16)
    }

    /// A bit for each.
    pub(super) fn open_handles(&self) -> u32 {
        self.handles.iter().rev().fold(0, |bits, open| bits << 1 | u32::from(open.is_some()))
    }

    pub(super) fn close_all_but(&mut self, kept: u32) {
        (0..HANDLES)
            .filter(|handle| kept >> handle & 1 == 0)
            .for_each(|it| self.handles[it] = None);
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

    /// An open file and its position, unless it was opened for `only`.
    pub(super) fn file(
        &mut self,
        handle: u16,
        only: Option<Access>,
    ) -> Result<(&mut File, &mut u32), DosError> {
        match self.handles.get_mut(usize::from(handle)) {
            Some(Some(Open::File { key, position, access })) if only != Some(*access) => {
                Ok((self.disk.file(key)?, position))
            }
            Some(Some(_)) => Err(DosError::ACCESS_DENIED),
            _ => Err(DosError::INVALID_HANDLE),
        }
    }

    pub fn size(&self, handle: u16) -> Result<u32, DosError> {
        Ok(match self.opened(handle)? {
            Open::File { key, .. } => {
                self.disk.files.get(key).map_or(0, |file| file.bytes().len() as u32)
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
        let (file, position) = self.file(handle, Some(Access::Write))?;
        let rest = file.bytes().get(*position as usize..).unwrap_or_default();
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
        let room = DISK_BYTES.saturating_sub(self.disk.written_bytes());
        let (file, position) = self.file(handle, Some(Access::Read))?;
        let size = file.bytes().len();
        let counted = if matches!(file.content, Content::Written(_)) { size } else { 0 };
        let needed = size.max((*position as usize).saturating_add(more));
        if needed - counted > room {
            return Ok(None);
        }
        if !matches!(file.content, Content::Written(_)) {
            file.content = Content::Written(Arc::new(file.bytes().to_vec()));
        }
        let Content::Written(bytes) = &mut file.content else { return Ok(None) };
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
}
