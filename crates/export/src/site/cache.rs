//! What an export has worked out, kept in the data folder so that the next redoes only what changed.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use octant_archive::{Archive, Dependencies, UsedFiles, checksum};
use octant_host::{OutputFolder, path_text};
use octant_machine::Diagnostic;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::address;

fn this_build() -> String {
    let binary = std::env::current_exe().and_then(|path| path.metadata()).ok();
    format!("{:?}", binary.map(|binary| (binary.len(), binary.modified().ok())))
}

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    value: Value,
    /// Of the site. Each is named by its content, so it is right if it is there.
    files: BTreeSet<String>,
    /// What each program read, by its entry's id.
    dependencies: Vec<(String, Dependencies)>,
}

/// Takes note of what one piece of work writes and rests on.
pub struct Job<'a> {
    folder: &'a OutputFolder,
    files: BTreeSet<String>,
    programs: Vec<UsedFiles>,
}

impl Job<'_> {
    pub fn write(&mut self, name: String, bytes: &[u8]) -> Result<String, Diagnostic> {
        self.folder.write(&name, bytes)?;
        self.files.insert(name.clone());
        Ok(name)
    }

    /// Gives its address.
    pub fn picture(&mut self, bytes: &[u8], extension: &str) -> Result<String, Diagnostic> {
        self.write(address::picture(bytes, extension), bytes)
    }

    /// All that the program has read by the end of the job counts.
    pub fn rests_on(&mut self, program: &UsedFiles) {
        self.programs.push(program.clone());
    }
}

pub struct Cache<'a> {
    archive: &'a Archive,
    folder: &'a OutputFolder,
    path: String,
    earlier: HashMap<String, Record>,
    used: Mutex<HashMap<String, Record>>,
    jobs_run: AtomicUsize,
}

impl<'a> Cache<'a> {
    pub fn open(archive: &'a Archive, folder: &'a OutputFolder, site: &Path) -> Self {
        let site = path_text(std::path::absolute(site).unwrap_or_default());
        let path = format!("cache/site-{}.json", &checksum(site.as_bytes())[..16]);
        let stored = archive.store().storage().read(&path).ok();
        let stored = stored.and_then(|bytes| serde_json::from_slice::<(String, _)>(&bytes).ok());
        let (_, earlier) = stored.filter(|(build, _)| *build == this_build()).unwrap_or_default();
        Self {
            archive,
            folder,
            path,
            earlier,
            used: Mutex::default(),
            jobs_run: AtomicUsize::new(0),
        }
    }

    /// `inputs` must hold all that the result depends on, but for what its programs read as they run.
    pub fn result_of<T: Serialize + DeserializeOwned>(
        &self,
        inputs: &impl Serialize,
        work: impl FnOnce(&mut Job) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let used = || self.used.lock().unwrap_or_else(PoisonError::into_inner);
        let key = checksum(serde_json::json!(inputs).to_string().as_bytes());
        let holds = |(id, used): &(String, Dependencies)| {
            self.archive.entry(id).is_ok_and(|entry| used.hold_for(&entry))
        };
        let is_current = |record: &&Record| {
            record.dependencies.iter().all(holds) && self.folder.keep(&record.files)
        };
        let known = used().get(&key).cloned();
        if let Some(record) = known.or_else(|| self.earlier.get(&key).filter(is_current).cloned())
            && let Ok(value) = T::deserialize(&record.value)
        {
            used().insert(key, record);
            return Ok(value);
        }
        let mut job = Job { folder: self.folder, files: BTreeSet::new(), programs: Vec::new() };
        let value = work(&mut job)?;
        self.jobs_run.fetch_add(1, Ordering::Relaxed);
        let read = |program: &UsedFiles| (program.main_entry().id.clone(), program.dependencies());
        let dependencies = job.programs.iter().map(read).collect();
        used().insert(
            key,
            Record { value: serde_json::json!(value), files: job.files, dependencies },
        );
        Ok(value)
    }

    /// Tells how many jobs were run, and not taken from the last export.
    pub fn save(self) -> usize {
        let (used, jobs_run) = (
            self.used.into_inner().unwrap_or_else(PoisonError::into_inner),
            self.jobs_run.into_inner(),
        );
        if jobs_run > 0 || used.len() != self.earlier.len() {
            // Without its cache the next export only takes longer.
            let json = serde_json::to_vec(&(this_build(), used)).unwrap_or_default();
            let _ = self.archive.store().storage().replace(&self.path, &json);
        }
        jobs_run
    }
}
