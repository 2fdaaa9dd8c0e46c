//! The user's own programs. Each is an archive of one entry in the data folder.

use std::collections::BTreeMap;
use std::io;

use octant_machine::{Diagnostic, DiagnosticKind, FileIndex};

use crate::store::entry_name;
use crate::{
    Archive, Entry, FileInfo, FileList, Files, Language, Listing, Location, MANIFEST_NAME, Origin,
    Overrides, Store, Tree,
};

const FOLDER: &str = "programs";
const ID_PREFIX: &str = "mine/";

/// For each machine: the file's name, its text, and what a race needs to know of its circle.
const PASCAL: (&str, &str, &str) = (
    "CIRCLE.PAS",
    include_str!("../templates/CIRCLE.PAS"),
    r#", parameters: [(name: "radius", range: (2, 119))], centre: (160, 120)"#,
);
const BASIC: (&str, &str, &str) = (
    "CIRCLE.LST",
    include_str!("../templates/CIRCLE.LST"),
    r#", parameters: [(name: "radius", range: (2, 79))], centre: (160, 80)"#,
);

#[derive(Debug)]
struct StoredFolder {
    store: Store,
    path: String,
}

impl Files for StoredFolder {
    fn list(&self) -> FileList {
        let names = self.store.storage().list(&self.path).into_iter();
        let files = names.map(|path| FileInfo { path, size: 0, date: None });
        FileList { files: files.collect(), problems: Vec::new() }
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let bytes = self.store.storage().read(&format!("{}/{name}", self.path));
        bytes.map_err(|problem| io::Error::other(problem.message))
    }
}

impl Archive {
    fn own_program_in(&self, folder: &str) -> Option<Entry> {
        let files =
            StoredFolder { store: self.store().clone(), path: format!("{FOLDER}/{folder}") };
        let origin = Origin { location: Location::own_programs(), ..Origin::default() };
        let archive = Self::with_manifest(Tree::new(files, origin), MANIFEST_NAME, self.store());
        archive.ok()?.entries().next()
    }

    pub(crate) fn own_program(&self, id: &str) -> Option<Entry> {
        let name =
            id.strip_prefix(ID_PREFIX).filter(|_| crate::HAS_DISK && !self.is_published())?;
        self.own_program_in(&entry_name(name))
    }

    /// They are not among its entries, but their names resolve in every archive.
    pub fn own_programs(&self) -> Vec<Entry> {
        let mut folders = self.store().storage().list(FOLDER);
        folders.retain(|_| !self.is_published());
        folders.sort_by_key(|folder| folder.to_lowercase());
        folders.iter().filter_map(|folder| self.own_program_in(folder)).collect()
    }

    /// Starts a program that draws a circle, and tells its id.
    pub fn new_program(&self, name: &str, language: Language) -> Result<String, Diagnostic> {
        let (file, text, fields) = match language {
            Language::Pascal => PASCAL,
            Language::AtariBasic => BASIC,
            other => {
                let message = format!("a new program cannot be in {other}");
                return Err(Diagnostic::error(DiagnosticKind::Usage, message));
            }
        };
        self.add_own_program(name, file, fields, &[(file.to_owned(), text.into())].into())
    }

    /// Copies a listing in, with the files beside it that it compiles with or names, and tells its
    /// id. If the same files are there already, that is their id.
    pub fn keep(&self, listing: &Listing) -> Result<String, Diagnostic> {
        let (entry, origin) = (&listing.entry, listing.entry.archive());
        let (program, used) = listing.try_load(&Overrides::default());
        let sources = program.map(|program| program.machine.sources().files.clone());
        let sources = sources.unwrap_or_default().into_iter().chain([listing.source.clone()]);
        let text: String = sources.map(|source| source.text().to_uppercase()).collect();
        let beside = origin.tree().list().files.iter().map(|file| file.path.clone());
        let is_named = |path: &String| {
            let name = FileIndex::split(path).1.to_uppercase();
            let stands_alone = |(at, _): (usize, &str)| {
                text[..at].ends_with(['\'', '"', ':', '\\'])
                    && text[at + name.len()..].starts_with(['\'', '"'])
            };
            text.match_indices(&name).any(stands_alone)
        };
        let mut files = BTreeMap::new();
        for path in beside.filter(is_named).chain(used.paths()).chain([entry.file.clone()]) {
            files.insert(FileIndex::split(&path).1.to_owned(), origin.read(&path)?);
        }
        files.remove(MANIFEST_NAME);
        let has_them = |own: &Entry| {
            own.file == entry.file_name()
                && files.iter().all(|(name, bytes)| own.read(name).is_ok_and(|had| had == *bytes))
        };
        match self.own_programs().into_iter().find(has_them) {
            Some(same) => Ok(same.id.clone()),
            None => self.add_own_program(entry.file_name(), entry.file_name(), "", &files),
        }
    }

    fn add_own_program(
        &self,
        name: &str,
        main: &str,
        fields: &str,
        files: &BTreeMap<String, Vec<u8>>,
    ) -> Result<String, Diagnostic> {
        // These have a meaning in the names of views and versions.
        let plain = name.replace(|c: char| ",@/".contains(c) || c.is_control(), " ");
        let plain = Some(plain.trim()).filter(|name| !name.is_empty()).unwrap_or("Program");
        let (storage, mut title, mut number) = (self.store().storage(), plain.to_owned(), 1);
        let folder = |title: &str| format!("{FOLDER}/{}", entry_name(title));
        while !storage.list(&folder(&title)).is_empty()
            || self.store().has_own_versions(&format!("{ID_PREFIX}{title}"))
        {
            number += 1;
            title = format!("{plain} {number}");
        }
        let (id, folder) = (format!("{ID_PREFIX}{title}"), folder(&title));
        for (file, bytes) in files {
            storage.create(&format!("{folder}/{file}"), bytes)?;
        }
        // Written last, so that a program is there whole or not at all.
        let entry =
            format!(r#"id: {id:?}, title: {title:?}, file: {main:?}, group: "Your programs""#);
        let manifest = format!("(format: 1, entries: [({entry}{fields})])\n");
        storage.create(&format!("{folder}/{MANIFEST_NAME}"), manifest.as_bytes()).map(|()| id)
    }
}
