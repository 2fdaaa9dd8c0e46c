//! What an export has worked out, kept in the data folder so that the next redoes only what changed.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use octant_archive::{Archive, Dependencies, UsedFiles, checksum};
use octant_host::{CacheFile, OutputFolder};
use octant_machine::Diagnostic;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{address, lock};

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
        self.needs(&name);
        Ok(name)
    }

    pub fn needs(&mut self, name: &str) {
        self.files.insert(name.to_owned());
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
    file: CacheFile<'a>,
    earlier: HashMap<String, Record>,
    used: Mutex<HashMap<String, Record>>,
    jobs_run: AtomicUsize,
}

impl<'a> Cache<'a> {
    pub fn open(archive: &'a Archive, folder: &'a OutputFolder, file: CacheFile<'a>) -> Self {
        let earlier =
            file.read().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self {
            archive,
            folder,
            file,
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
        let used = || lock(&self.used);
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
        let (used, jobs_run) = (lock(&self.used), self.jobs_run.into_inner());
        if jobs_run > 0 || used.len() != self.earlier.len() {
            self.file.write(&serde_json::to_vec(&*used).unwrap_or_default());
        }
        jobs_run
    }
}
