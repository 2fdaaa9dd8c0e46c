//! A ZIP file, whose members are unpacked when they are read.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use octant_machine::{CodePage, Diagnostic, DiagnosticKind};
use zip::ZipArchive;

use super::{Allowance, safe_path};
use crate::{Date, FileInfo, FileList, Files, read_within_limit};

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

#[derive(Debug)]
pub(super) struct ZipFiles {
    archive: ZipArchive<Cursor<Arc<[u8]>>>,
    /// By path, each with its number in the ZIP file.
    members: BTreeMap<String, (usize, FileInfo)>,
}

impl ZipFiles {
    pub fn open(name: &str, bytes: &[u8], allowance: &mut Allowance) -> Result<Self, Diagnostic> {
        let damaged = |error| {
            Diagnostic::error(DiagnosticKind::Damaged, format!("cannot open {name}: {error}"))
        };
        let mut archive = ZipArchive::new(Cursor::new(Arc::from(bytes))).map_err(damaged)?;
        let mut left = allowance.clone();
        left.take(name, archive.len(), 0)?;
        let mut members = BTreeMap::new();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).map_err(damaged)?;
            left.take(name, 0, member.size())?;
            // Not every program that writes UTF-8 sets the flag that says so.
            let mut path = safe_path(&CodePage::name_text(member.name_raw()));
            if member.is_dir() || member.is_symlink() || path.is_empty() {
                continue;
            }
            if members.contains_key(&path) {
                path = format!("duplicate-{index}/{path}");
            }
            let date = member.last_modified().and_then(|time| {
                Date::at(time.year(), time.month(), time.day(), time.hour(), time.minute())
            });
            members.insert(path.clone(), (index, FileInfo { path, size: member.size(), date }));
        }
        *allowance = left;
        Ok(Self { archive, members })
    }
}

impl Files for ZipFiles {
    fn list(&self) -> FileList {
        let files = self.members.values().map(|(_, info)| info.clone());
        FileList { files: files.collect(), problems: Vec::new() }
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (index, info) = self.members.get(path).ok_or(io::ErrorKind::NotFound)?;
        let mut archive = self.archive.clone();
        // The limits were checked against the stated size, so that must be true.
        let bytes = read_within_limit(archive.by_index(*index)?.take(info.size + 1))?;
        if bytes.len() as u64 != info.size {
            return Err(io::Error::other("its size is not what the ZIP file states"));
        }
        Ok(bytes)
    }
}
