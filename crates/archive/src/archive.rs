//! Opening an exhibit.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use octant_machine::{CodePage, Diagnostic, DiagnosticKind};

use crate::curation::ManifestFile;
use crate::files::{BuiltIn, Subfolder};
use crate::label::picture_path;
use crate::manifest::{self, ItemSpans, Manifest};
use crate::roles::{Compilation, Users};
use crate::store::Attachments;
use crate::tree::{cannot_read, is_hidden};
use crate::{
    Entry, EntrySpec, Executor, FileInfo, Files, KioskSpec, Location, Origin, Race, Store, Tour,
    Tree, VersionKind, View, kept_manifest, pictures_in, scan,
};

pub const MANIFEST_NAME: &str = "archive.ron";

/// An exhibit's catalogue. Listings are read when asked for. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Archive {
    pub(crate) catalogue: Arc<Catalogue>,
    published: Option<Published>,
    code_page: Option<CodePage>,
    pub(crate) derived: Arc<Derived>,
}

/// What is worked out from the files when it is first asked for. It depends on the code page, and
/// its messages on whether the archive is being published.
#[derive(Debug)]
pub(crate) struct Derived {
    /// By the entry's index.
    pub compilations: Vec<OnceLock<Compilation>>,
    pub users: OnceLock<Users>,
}

impl Derived {
    fn new(catalogue: &Catalogue) -> Arc<Self> {
        let compilations = catalogue.manifest.entries.iter().map(|_| OnceLock::new()).collect();
        Arc::new(Self { compilations, users: OnceLock::new() })
    }
}

/// Which stored versions others may see. By default, none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Published {
    pub imports: bool,
    pub edits: bool,
}

#[derive(Debug)]
pub(crate) struct Catalogue {
    pub manifest: Manifest,
    pub manifest_file: Option<ManifestFile>,
    pub places: ItemSpans,
    tree: Tree,
    store: Store,
    /// The path and bytes of a file that was opened alone. It is read wherever its link leads.
    named_file: Option<(String, Vec<u8>)>,
    /// The manifest's entries that are fit to use.
    usable: Vec<usize>,
    /// Those of them that are not hidden.
    shown: Vec<usize>,
    pub by_id: HashMap<String, usize>,
    /// By id, title and file name in lower case, once a name has been no id.
    pub by_any_name: OnceLock<HashMap<String, Vec<usize>>>,
    problems: Vec<Diagnostic>,
    pub near_copies: OnceLock<HashMap<String, String>>,
    pub attachments: Mutex<Option<Arc<Attachments>>>,
}

impl Archive {
    pub fn built_in(store: &Store) -> Self {
        let origin = Origin { location: Location::built_in(), ..Origin::default() };
        Self::with_manifest(Tree::new(BuiltIn, origin), MANIFEST_NAME, store)
            .expect("the built-in manifest is checked by the tests")
    }

    /// What the manifest at the path `name` lists, or a curator's version of it in the data folder.
    pub fn with_manifest(tree: Tree, name: &str, store: &Store) -> Result<Self, Diagnostic> {
        let (kept, warning) = kept_or_warning(&tree, name, store);
        let file = match kept {
            Some(kept) => kept,
            None => {
                let shown = format!("{}{name}", tree.origin.prefix);
                let bytes = tree.read(name).map_err(|error| cannot_read(&shown, &error))?;
                ManifestFile { name: name.to_owned(), bytes, kept_at: None }
            }
        };
        Self::from_manifest_file(tree, file, store, warning)
    }

    fn from_manifest_file(
        tree: Tree,
        file: ManifestFile,
        store: &Store,
        warning: Option<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let shown = match file.kept_at {
            Some(_) => format!("{} in the data folder", file.name),
            None => format!("{}{}", tree.origin.prefix, file.name),
        };
        let (manifest, places, mut problems) = manifest::read(&shown, &file.bytes)?;
        problems.extend(warning);
        Ok(Self::new(manifest, Some(file), places, problems, tree, store, None))
    }

    /// Files that have no manifest among them: by a curator's in the data folder, or else scanned.
    pub fn without_manifest(
        tree: Tree,
        store: &Store,
        executor: &impl Executor,
    ) -> Result<Self, Diagnostic> {
        match kept_or_warning(&tree, MANIFEST_NAME, store) {
            (Some(kept), _) => Self::from_manifest_file(tree, kept, store, None),
            (None, warning) => Ok(Self::scan_with(tree, store, executor, warning)),
        }
    }

    /// The programs among the files, whatever manifest there is.
    pub fn scan(tree: Tree, store: &Store, executor: &impl Executor) -> Self {
        Self::scan_with(tree, store, executor, None)
    }

    fn scan_with(
        tree: Tree,
        store: &Store,
        executor: &impl Executor,
        warning: Option<Diagnostic>,
    ) -> Self {
        let manifest = scan::catalogue(&tree, executor);
        let problems = tree.list().problems.iter().cloned().chain(warning).collect();
        Self::new(manifest, None, ItemSpans::default(), problems, tree, store, None)
    }

    /// What [`open_container`](crate::open_container) gave, by its manifest if it has one. That may
    /// lie in a folder that holds everything else, as it does when a folder is zipped.
    pub fn of_container(
        files: Box<dyn Files>,
        mut origin: Origin,
        store: &Store,
        executor: &impl Executor,
    ) -> Result<Self, Diagnostic> {
        let paths: Vec<String> = files.list().files.into_iter().map(|file| file.path).collect();
        let holds_all = |prefix: &&str| {
            (prefix.is_empty() || prefix.ends_with('/'))
                && paths.iter().all(|path| path.starts_with(prefix) || is_hidden(path))
        };
        let mut folders = paths.iter().filter_map(|path| path.strip_suffix(MANIFEST_NAME));
        let Some(prefix) = folders.find(holds_all).map(str::to_owned) else {
            return Self::without_manifest(Tree::new(files, origin), store, executor);
        };
        origin.prefix += &prefix;
        Self::with_manifest(Tree::new(Subfolder { files, prefix }, origin), MANIFEST_NAME, store)
    }

    /// One listing, which finds its units and data in `tree`.
    pub fn of_file(tree: Tree, file: &FileInfo, bytes: Vec<u8>, store: &Store) -> Self {
        let entry = scan::entry(file);
        let title = entry.file_name().to_owned();
        let manifest = Manifest { title, entries: vec![entry], ..Manifest::default() };
        let named = Some((file.path.clone(), bytes));
        Self::new(manifest, None, ItemSpans::default(), Vec::new(), tree, store, named)
    }

    pub(crate) fn new(
        mut manifest: Manifest,
        manifest_file: Option<ManifestFile>,
        places: ItemSpans,
        mut problems: Vec<Diagnostic>,
        tree: Tree,
        store: &Store,
        named_file: Option<(String, Vec<u8>)>,
    ) -> Self {
        if manifest.title.is_empty() {
            manifest.title.clone_from(&tree.origin.name);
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
            problems.push(places.point_at(
                Diagnostic::error(DiagnosticKind::Manifest, fault),
                "entries",
                index,
                &entry.id,
            ));
        }
        let code_page = manifest.code_page;
        let shown = usable.iter().copied().filter(|&at| !manifest.entries[at].hidden).collect();
        let catalogue = Catalogue {
            manifest,
            manifest_file,
            shown,
            places,
            tree,
            store: store.clone(),
            named_file,
            usable,
            by_id,
            by_any_name: OnceLock::new(),
            problems,
            near_copies: OnceLock::new(),
            attachments: Mutex::default(),
        };
        let derived = Derived::new(&catalogue);
        Self { catalogue: Arc::new(catalogue), published: None, code_page, derived }
    }

    /// The same archive as others may see it: its own files, only the stored versions asked for,
    /// and no path of the host in any message.
    pub fn for_publishing(&self, published: Published) -> Self {
        Self { published: Some(published), derived: Derived::new(&self.catalogue), ..self.clone() }
    }

    /// The same archive read in another code page than its manifest's.
    pub fn with_code_page(&self, code_page: Option<CodePage>) -> Self {
        Self { code_page, derived: Derived::new(&self.catalogue), ..self.clone() }
    }

    pub fn code_page(&self) -> Option<CodePage> {
        self.code_page
    }

    pub(crate) fn is_published(&self) -> bool {
        self.published.is_some()
    }

    pub fn kiosk(&self) -> &KioskSpec {
        &self.catalogue.manifest.kiosk
    }

    /// The absolute path that it was opened from; empty for the built-in exhibit.
    pub fn location(&self) -> &str {
        &self.tree().origin.location.path
    }

    pub(crate) fn shows(&self, kind: VersionKind) -> bool {
        self.published.is_none_or(|published| match kind {
            VersionKind::Edited => published.edits,
            _ => published.imports,
        })
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.catalogue.tree
    }

    pub fn store(&self) -> &Store {
        &self.catalogue.store
    }

    /// What messages call a file.
    pub(crate) fn display_name(&self, path: &str) -> String {
        let prefix = if self.published.is_some() { "" } else { &self.tree().origin.prefix };
        format!("{prefix}{path}")
    }

    pub(crate) fn read_raw(&self, path: &str) -> io::Result<Vec<u8>> {
        match &self.catalogue.named_file {
            Some((named, bytes)) if named == path => Ok(bytes.clone()),
            _ => self.tree().read(path),
        }
    }

    /// Reads a file by its path in the archive.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Diagnostic> {
        self.read_raw(path).map_err(|error| cannot_read(&self.display_name(path), &error))
    }

    /// The paths that the catalogue names: listings, preloads, chosen files and labels' pictures.
    pub fn named_files(&self) -> BTreeSet<String> {
        let of_entries = self.catalogue.manifest.entries.iter().flat_map(|entry| {
            let preloads = entry.preload.iter().map(|preload| &preload.file);
            preloads.chain(entry.files.values()).chain([&entry.file]).cloned()
        });
        let pictures = self.labels().into_iter().flat_map(|(.., label)| pictures_in(label));
        of_entries.chain(pictures.map(|address| picture_path(&address))).collect()
    }

    pub fn title(&self) -> &str {
        &self.catalogue.manifest.title
    }

    /// Markdown.
    pub fn label(&self) -> &str {
        &self.catalogue.manifest.label
    }

    /// Markdown.
    pub fn documented_lineage(&self) -> &str {
        &self.catalogue.manifest.documented_lineage
    }

    /// `None` for the built-in exhibit.
    pub fn folder(&self) -> Option<&Path> {
        self.tree().origin.folder.as_deref()
    }

    /// Pairs each file of a bare folder with the earlier one that it is nearly a copy of. It reads
    /// every file, so a window does it in the background. A manifest names its own pairs.
    pub fn pair_near_copies(&self, executor: &impl Executor) {
        if !self.has_manifest() {
            self.near_copies(executor);
        }
    }

    /// For each entry that is nearly a copy of an earlier one, that one's id.
    pub fn near_copies(&self, executor: &impl Executor) -> &HashMap<String, String> {
        // Not `get_or_init`, which would block a thread that the executor may be waiting for.
        self.catalogue.near_copies.get().unwrap_or_else(|| {
            let copies = crate::lineage::near_copies(self, executor);
            self.catalogue.near_copies.get_or_init(|| copies)
        })
    }

    pub fn is_single_file(&self) -> bool {
        self.catalogue.named_file.is_some()
    }

    /// What was left out of the catalogue, and why.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.catalogue.problems
    }

    /// Without the hidden ones.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> + '_ {
        self.catalogue.shown.iter().map(|&index| Entry::new(self.clone(), index))
    }

    pub fn all_entries(&self) -> impl ExactSizeIterator<Item = Entry> + '_ {
        self.catalogue.usable.iter().map(|&index| Entry::new(self.clone(), index))
    }

    pub fn races(&self) -> &[Race] {
        &self.catalogue.manifest.races
    }

    pub fn tours(&self) -> &[Tour] {
        &self.catalogue.manifest.tours
    }

    /// What the window shows first.
    pub fn opening(&self) -> View {
        match (&self.catalogue.manifest.opening, self.entries().next()) {
            (Some(view), _) => view.clone(),
            (None, Some(only)) if self.entries().len() == 1 => View::Entry(only.id.clone()),
            (None, _) => View::Gallery,
        }
    }
}

fn kept_or_warning(
    tree: &Tree,
    name: &str,
    store: &Store,
) -> (Option<ManifestFile>, Option<Diagnostic>) {
    kept_manifest::find(tree, name, store.storage())
        .map_or_else(|warning| (None, Some(warning)), |kept| (kept, None))
}

fn fill_in_names(entry: &mut EntrySpec) {
    if entry.id.is_empty() {
        entry.id = entry.file.replace('\\', "/");
    }
    // Manifests written on Windows have backslashes.
    let preloads = entry.preload.iter_mut().map(|preload| &mut preload.file);
    for file in preloads.chain(entry.files.values_mut()).chain([&mut entry.file]) {
        let parts: Vec<&str> = file.split(['/', '\\']).filter(|&part| part != ".").collect();
        *file = parts.join("/");
    }
    if entry.title.is_empty() {
        entry.title = entry.file_name().to_owned();
    }
}
