//! The pictures in labels, which are files of the archive.

use octant_machine::{Diagnostic, DiagnosticKind};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};

use crate::Archive;
use crate::tree::is_hidden;

#[derive(Clone, Debug)]
pub struct LabelPicture {
    /// In the archive.
    pub path: String,
    /// `png`, `gif` or `jpg`, by its content.
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

impl LabelPicture {
    /// Short, and fit to be part of a file name.
    pub fn checksum(&self) -> String {
        crate::fingerprint::checksum(&self.bytes)[..16].to_owned()
    }
}

/// The address of each picture in a Markdown text, as it is written.
pub fn pictures_in(label: &str) -> Vec<String> {
    let address = |event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    };
    Parser::new(label).filter_map(address).collect()
}

pub fn is_web_address(address: &str) -> bool {
    ["https://", "http://"].iter().any(|scheme| address.starts_with(scheme))
}

pub(crate) fn picture_path(address: &str) -> String {
    let path = percent_decode_str(address).decode_utf8_lossy().replace('\\', "/");
    path.trim_start_matches("./").to_owned()
}

impl Archive {
    /// Reads the picture at an address in a label, which is a path from the manifest's folder.
    pub fn label_picture(&self, address: &str) -> Result<LabelPicture, Diagnostic> {
        let refuse = |why: &str| {
            Diagnostic::error(DiagnosticKind::Manifest, format!("the picture {address} {why}"))
        };
        if is_web_address(address) {
            return Err(refuse("is on the web, and the window does not fetch it")
                .with_help("put the file into the archive's folder, and give its path"));
        }
        let path = picture_path(address);
        let bytes = self.read(&path)?;
        let extension = match bytes[..] {
            _ if is_hidden(&path) => return Err(refuse("is a dot file, and those stay private")),
            [0x89, b'P', b'N', b'G', ..] => "png",
            [b'G', b'I', b'F', b'8', ..] => "gif",
            [0xFF, 0xD8, 0xFF, ..] => "jpg",
            _ => return Err(refuse("is not a PNG, GIF or JPEG file")),
        };
        Ok(LabelPicture { path, extension, bytes })
    }

    /// Every Markdown text, with the list and the index of the manifest's item that holds it.
    pub(crate) fn labels(&self) -> Vec<(&'static str, usize, &str)> {
        let manifest = &self.catalogue.manifest;
        let mut labels = vec![("", 0, &*manifest.label), ("", 0, &*manifest.documented_lineage)];
        let entries = manifest.entries.iter().enumerate();
        labels.extend(entries.map(|(index, entry)| ("entries", index, &*entry.label)));
        let races = manifest.races.iter().enumerate();
        labels.extend(races.map(|(index, race)| ("races", index, &*race.label)));
        for (index, tour) in manifest.tours.iter().enumerate() {
            labels.extend(tour.steps.iter().map(|step| ("tours", index, &*step.text)));
        }
        labels
    }
}
