//! Writing what a user asked for without replacing a file of any archive.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use octant_archive::{Archive, Found, Imported, MANIFEST_NAME, Outcome, Store, is_listing_name};
use octant_machine::{Diagnostic, DiagnosticKind};

use crate::disk::{real_path, system_time};
use crate::write::{cannot_write, replace, write_new};
use crate::{open, path_text, read_file};

const OUTPUT_EXTENSIONS: [&str; 5] = ["png", "gif", "wav", "json", "csv"];
/// A PNG's signature and its first chunk, which must stay first.
const PNG_HEADER_BYTES: usize = 33;
const PNG_MARK: &[u8] = b"tEXtSoftware\0Octant";
/// A comment block, and then the trailer.
const GIF_MARK: &[u8] = b"\x21\xFE\x06Octant\x00\x3B";
/// A last chunk, which names the software.
const WAV_MARK: &[u8] = b"LIST\x14\0\0\0INFOISFT\x07\0\0\0Octant\0\0";
/// A report, and a scoreboard.
const JSON_KEYS: [[&str; 3]; 2] = [["id", "stop", "period_seconds"], ["id", "title", "lanes"]];

/// Writes a picture, report or the like. `archives` are those that the user has open.
///
/// An existing file is replaced only if Octant wrote it and no manifest names it, or if it has an
/// output's extension and lies in no archive. Pictures are marked, so that Octant knows them again.
/// No output takes the name of a listing or a manifest.
pub fn write_output(path: &Path, bytes: &[u8], archives: &[&Archive]) -> Result<(), Diagnostic> {
    let bytes = marked(bytes);
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|s| path.starts_with(s));
    let written = match path.metadata() {
        Ok(there) if is_stream || !there.is_file() => {
            File::options().append(true).open(path).and_then(|mut file| file.write_all(&bytes))
        }
        Ok(_) => {
            let real = real_path(path).map_err(|error| cannot_write(path, &error))?;
            if let Some(reason) = reason_to_keep(&real, archives) {
                let message = format!("{} {reason}, so it is not replaced", path_text(path));
                return Err(Diagnostic::error(DiagnosticKind::Protected, message)
                    .with_help("choose another name, or remove the file yourself"));
            }
            replace(&real, &bytes)
        }
        Err(_) if leads_to_listing_name(path) => {
            let message =
                format!("{} would pass for a listing, disk image or manifest", path_text(path));
            return Err(Diagnostic::error(DiagnosticKind::Protected, message)
                .with_help("choose another extension"));
        }
        // It leads to no file yet.
        Err(_) if path.is_symlink() => fs::write(path, &bytes),
        Err(_) => replace(path, &bytes),
    };
    written.map_err(|error| cannot_write(path, &error))
}

fn leads_to_listing_name(path: &Path) -> bool {
    const MOST_LINKS: usize = 40;
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let mut names = std::iter::successors(Some(path.to_owned()), target).take(MOST_LINKS);
    names.any(|name| is_listing_name(&path_text(name)))
}

fn reason_to_keep(real: &Path, archives: &[&Archive]) -> Option<&'static str> {
    const BELONGS: &str = "belongs to an archive";
    if is_listing_name(&path_text(real)) {
        return Some("is a listing, disk image or manifest");
    }
    let with_manifest: Vec<&Path> =
        real.ancestors().skip(1).filter(|folder| folder.join(MANIFEST_NAME).exists()).collect();
    let around: Vec<Archive> =
        with_manifest.iter().filter_map(|folder| open(folder, &Store::in_memory()).ok()).collect();
    // Everyone's files lie there, so a stray listing does not make it an archive.
    let temporary = real_path(&std::env::temp_dir()).unwrap_or_default();
    let (mut is_named, mut is_inside) = (false, !with_manifest.is_empty());
    for archive in archives.iter().copied().chain(&around) {
        if let Some(inside) = archive.folder().and_then(|folder| real.strip_prefix(folder).ok()) {
            is_named |= archive.named_files().contains(&path_text(inside));
            is_inside |= !archive.is_single_file() || archive.folder() != Some(&temporary);
        }
    }
    let has_listings = |folder: &Path| {
        let mut items = fs::read_dir(folder).into_iter().flatten().flatten();
        items.any(|item| is_listing_name(&path_text(item.file_name())))
    };
    let further_up = real.ancestors().skip(1).take_while(|folder| *folder != temporary).skip(1);
    let extension = real.extension().unwrap_or_default();
    if is_named {
        Some(BELONGS)
    } else if is_own_output(real) {
        None
    } else if is_inside {
        Some(BELONGS)
    } else if real.metadata().is_ok_and(|there| there.len() == 0) {
        // As `mktemp` leaves it.
        None
    } else if real.parent().into_iter().chain(further_up).any(has_listings) {
        Some("lies among listings and was not written by Octant")
    } else {
        let is_output = OUTPUT_EXTENSIONS.iter().any(|usual| extension.eq_ignore_ascii_case(usual));
        (!is_output).then_some("was not written by Octant")
    }
}

fn marked(bytes: &[u8]) -> Vec<u8> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] if bytes.len() > PNG_HEADER_BYTES => {
            let (header, rest) = bytes.split_at(PNG_HEADER_BYTES);
            let length = (PNG_MARK.len() - "tEXt".len()) as u32;
            let check = crc32fast::hash(PNG_MARK);
            [header, &length.to_be_bytes(), PNG_MARK, &check.to_be_bytes(), rest].concat()
        }
        [b'G', b'I', b'F', .., 0x3B] => [&bytes[..bytes.len() - 1], GIF_MARK].concat(),
        [b'R', b'I', b'F', b'F', _, _, _, _, rest @ ..] => {
            let length = (rest.len() + WAV_MARK.len()) as u32;
            [b"RIFF", &length.to_le_bytes(), rest, WAV_MARK].concat()
        }
        _ => bytes.to_vec(),
    }
}

fn is_own_output(path: &Path) -> bool {
    // An animation can be larger than any file that is opened as input.
    const LARGEST_OUTPUT: u64 = 1 << 30;
    let mut bytes = Vec::new();
    if File::open(path).and_then(|file| file.take(LARGEST_OUTPUT).read_to_end(&mut bytes)).is_err()
    {
        return false;
    }
    let has_keys = |value: serde_json::Value| {
        JSON_KEYS.iter().any(|keys| keys.iter().all(|key| value.get(key).is_some()))
    };
    let heading = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    bytes.get(PNG_HEADER_BYTES + 4..).is_some_and(|chunk| chunk.starts_with(PNG_MARK))
        || bytes.ends_with(GIF_MARK)
        || bytes.ends_with(WAV_MARK)
        || serde_json::from_slice(&bytes).is_ok_and(has_keys)
        || (heading.starts_with(b"id,") && heading.ends_with(b",estimated,stop,error"))
}

/// Writes a file into `folder`, byte for byte and with its date. A different file of that name is left alone.
pub fn write_into(folder: &Path, found: &Found) -> Imported {
    let path = folder.join(&found.name);
    let shown = path_text(&path);
    let is_same = || path.is_file() && read_file(&path).is_ok_and(|bytes| bytes == found.bytes());
    let outcome = if let Some(problem) = &found.problem {
        Outcome::Failed(problem.clone())
    } else if path.symlink_metadata().is_err() {
        let date = found.date.as_ref().and_then(system_time);
        let dated = |date| File::options().write(true).open(&path)?.set_modified(date);
        write_new(&path, found.bytes())
            .and_then(|()| date.map_or(Ok(()), dated).map_err(|error| cannot_write(&path, &error)))
            .map_or_else(Outcome::Failed, |()| Outcome::Written(shown))
    } else if is_same() {
        Outcome::AlreadyWritten(shown)
    } else {
        let message = format!("{shown} exists and differs");
        Outcome::Failed(Diagnostic::error(DiagnosticKind::Protected, message))
    };
    Imported { origin: found.origin.clone(), outcome }
}
