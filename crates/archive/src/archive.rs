//! Opening an exhibit, and finding things in it by name.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use octant_machine::{Diagnostic, DiagnosticKind};

use crate::manifest::{self, Manifest, Places};
use crate::root::Root;
use crate::{Entry, EntrySpec, Lane, Listing, Race, Store, Tour, View, scan};

pub const MANIFEST_NAME: &str = "archive.ron";

/// An exhibit's catalogue. Listings are read when asked for. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Archive(pub(crate) Arc<Catalogue>);

#[derive(Debug)]
pub(crate) struct Catalogue {
    pub manifest: Manifest,
    pub places: Places,
    pub root: Root,
    pub store: Store,
    /// A file that the user named is read wherever its link leads; nothing else is.
    pub named_file: Option<Vec<u8>>,
    /// The manifest's entries that are fit to use.
    usable: Vec<usize>,
    by_id: HashMap<String, usize>,
    problems: Vec<Diagnostic>,
    /// Of a bare folder, once they have been looked for.
    pub near_copies: OnceLock<HashMap<String, String>>,
}

impl Archive {
    pub fn built_in(store: &Store) -> Self {
        Self::from_manifest(Root::BuiltIn, MANIFEST_NAME, store)
            .expect("the built-in manifest is checked by the tests")
    }

    pub fn open_or_built_in(path: Option<&Path>, store: &Store) -> Result<Self, Diagnostic> {
        path.map_or_else(|| Ok(Self::built_in(store)), |path| Self::open(path, store))
    }

    /// Opens a manifest, a folder with or without one, or a single listing.
    pub fn open(path: &Path, store: &Store) -> Result<Self, Diagnostic> {
        if path.is_dir() && path.join(MANIFEST_NAME).exists() {
            return Self::from_manifest(Root::on_disk(path)?, MANIFEST_NAME, store);
        } else if path.is_dir() {
            return Self::bare_folder(path, store);
        }
        let bytes = crate::read_file(path)?;
        let root = Root::on_disk(path.parent().unwrap_or(path))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if crate::language::extension(&name) == "ron" {
            return Self::from_manifest(root, &name, store);
        }
        let entries = vec![scan::entry(&name, path.metadata().ok().as_ref())];
        let manifest = Manifest { title: name.into_owned(), entries, ..Manifest::default() };
        Ok(Self::new(manifest, Places::default(), Vec::new(), root, store, Some(bytes)))
    }

    /// The programs in a folder, whatever manifest it has.
    pub fn bare_folder(folder: &Path, store: &Store) -> Result<Self, Diagnostic> {
        let root = Root::on_disk(folder)?;
        let (manifest, problems) = scan::folder(&root);
        Ok(Self::new(manifest, Places::default(), problems, root, store, None))
    }

    fn from_manifest(root: Root, name: &str, store: &Store) -> Result<Self, Diagnostic> {
        let (manifest, places, problems) = manifest::read(&root.shown(name), &root.read(name)?)?;
        Ok(Self::new(manifest, places, problems, root, store, None))
    }

    fn new(
        mut manifest: Manifest,
        places: Places,
        mut problems: Vec<Diagnostic>,
        root: Root,
        store: &Store,
        named_file: Option<Vec<u8>>,
    ) -> Self {
        if manifest.title.is_empty() {
            let folder = root.folder().and_then(Path::file_name).unwrap_or_default();
            manifest.title = folder.to_string_lossy().into_owned();
        }
        let (mut usable, mut by_id) = (Vec::new(), HashMap::new());
        for (index, entry) in manifest.entries.iter_mut().enumerate() {
            fill_in_names(entry);
            let fault = if entry.file.is_empty() {
                "this entry has no `file`".to_owned()
            } else if by_id.contains_key(&entry.id) {
                format!("an earlier entry has the id `{}` too", entry.id)
            } else {
                by_id.insert(entry.id.clone(), index);
                usable.push(index);
                continue;
            };
            problems.push(places.blame(
                Diagnostic::error(DiagnosticKind::Manifest, fault),
                "entries",
                index,
                &entry.id,
            ));
        }
        let store = store.for_archive(&root);
        Self(Arc::new(Catalogue {
            manifest,
            places,
            root,
            store,
            named_file,
            usable,
            by_id,
            problems,
            near_copies: OnceLock::new(),
        }))
    }

    pub fn title(&self) -> &str {
        &self.0.manifest.title
    }

    /// Markdown.
    pub fn label(&self) -> &str {
        &self.0.manifest.label
    }

    /// Markdown.
    pub fn documented_lineage(&self) -> &str {
        &self.0.manifest.documented_lineage
    }

    /// `None` for the built-in exhibit.
    pub fn folder(&self) -> Option<&Path> {
        self.0.root.folder()
    }

    /// Pairs each file of a bare folder with the earlier one that it is nearly a copy of. It reads
    /// every file, so a window does it in the background. A manifest names its own pairs.
    pub fn pair_near_copies(&self) {
        // No manifest has format 0.
        if self.0.manifest.format == 0 && !self.is_single_file() {
            self.0.near_copies.get_or_init(|| crate::lineage::near_copies(self));
        }
    }

    pub fn is_single_file(&self) -> bool {
        self.0.named_file.is_some()
    }

    /// What was left out of the catalogue, and why.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.0.problems
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> + '_ {
        self.0.usable.iter().map(|&index| Entry::new(self.clone(), index))
    }

    pub fn races(&self) -> &[Race] {
        &self.0.manifest.races
    }

    pub fn tours(&self) -> &[Tour] {
        &self.0.manifest.tours
    }

    /// What the window shows first.
    pub fn opening(&self) -> View {
        match (&self.0.manifest.opening, self.entries().next()) {
            (Some(view), _) => view.clone(),
            (None, Some(only)) if self.entries().len() == 1 => View::Entry(only.id.clone()),
            (None, _) => View::Gallery,
        }
    }

    /// By id; failing that, by an id, title or file name that is the same but for letter case.
    pub fn entry(&self, name: &str) -> Result<Entry, Diagnostic> {
        if let Some(&index) = self.0.by_id.get(name) {
            return Ok(Entry::new(self.clone(), index));
        }
        let is_called = |entry: &Entry| {
            [&entry.id, &entry.title, entry.file_name()]
                .iter()
                .any(|n| n.eq_ignore_ascii_case(name))
        };
        let matches: Vec<Entry> = self.entries().filter(is_called).collect();
        let message = match matches.as_slice() {
            [only] => return Ok(only.clone()),
            [] => format!("there is no entry `{name}`"),
            [one, other, ..] => format!("`{name}` could be `{}` or `{}`", one.id, other.id),
        };
        Err(Diagnostic::error(DiagnosticKind::UnknownName, message)
            .with_help("`octant list` shows the ids"))
    }

    /// The entry that `ID` or `ID@VERSION` names, and the version if it gives one. Nothing is read.
    pub fn locate<'n>(&self, name: &'n str) -> Result<(Entry, Option<&'n str>), Diagnostic> {
        match (self.entry(name), name.rsplit_once('@')) {
            (Err(_), Some((id, version))) => Ok((self.entry(id)?, Some(version))),
            (entry, _) => Ok((entry?, None)),
        }
    }

    /// `ID` or `ID@VERSION`.
    pub fn resolve(&self, name: &str) -> Result<Listing, Diagnostic> {
        match self.locate(name)? {
            (entry, Some(version)) => entry.listing_called(version),
            (entry, None) => entry.default_listing(),
        }
    }

    /// A race of the manifest, or one between entries named with commas between them.
    pub fn race(&self, name: &str) -> Result<Race, Diagnostic> {
        let race = match self.races().iter().find(|race| race.id.eq_ignore_ascii_case(name)) {
            Some(race) => race.clone(),
            None if name.contains(',') => Race::between(name.split(',').map(str::trim)),
            None => {
                return Err(Diagnostic::error(
                    DiagnosticKind::UnknownName,
                    format!("there is no race `{name}`"),
                )
                .with_help("`octant list` shows the races, or name two to eight entries"));
            }
        };
        race.check_size().map(|()| race)
    }

    pub fn tour(&self, id: &str) -> Result<&Tour, Diagnostic> {
        let tour = self.tours().iter().find(|tour| tour.id == id && !tour.steps.is_empty());
        tour.ok_or_else(|| {
            Diagnostic::error(
                DiagnosticKind::UnknownName,
                format!("there is no tour `{id}` with steps"),
            )
        })
    }
}

impl Race {
    /// A race that the manifest does not have.
    pub fn between<'a>(entries: impl IntoIterator<Item = &'a str>) -> Self {
        let entries: Vec<&str> = entries.into_iter().collect();
        let lane = |&entry: &&str| Lane { entry: entry.to_owned(), ..Lane::default() };
        Self {
            id: entries.join(","),
            title: "Your race".to_owned(),
            label: String::new(),
            lanes: entries.iter().map(lane).collect(),
        }
    }

    pub fn check_size(&self) -> Result<(), Diagnostic> {
        let (count, least, most) = (self.lanes.len(), Self::LANES.start(), Self::LANES.end());
        if Self::LANES.contains(&count) {
            return Ok(());
        }
        Err(Diagnostic::error(
            DiagnosticKind::Usage,
            format!("a race has {least} to {most} lanes, not {count}"),
        ))
    }
}

fn fill_in_names(entry: &mut EntrySpec) {
    // Manifests written on Windows have backslashes.
    for file in entry.preload.iter_mut().map(|preload| &mut preload.file).chain([&mut entry.file]) {
        *file = file.replace('\\', "/");
    }
    if entry.id.is_empty() {
        entry.id = entry.file.clone();
    }
    if entry.title.is_empty() {
        entry.title = entry.file_name().to_owned();
    }
}
