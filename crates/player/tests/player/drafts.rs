//! Saving an edit while it is typed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use octant_archive::{Archive, Location, MemoryStorage, Overrides, Storage, Store};
use octant_machine::{Diagnostic, DiagnosticKind, PeriodTime};
use octant_player::{Draft, SaveState};

use crate::support::*;

#[derive(Debug, Default)]
struct Disk {
    files: MemoryStorage,
    is_full: Arc<AtomicBool>,
}

impl Disk {
    fn check_room(&self) -> Result<(), Diagnostic> {
        let full = Diagnostic::error(DiagnosticKind::Io, "the disk is full");
        if self.is_full.load(Ordering::Relaxed) { Err(full) } else { Ok(()) }
    }
}

impl Storage for Disk {
    fn list(&self, folder: &str) -> Vec<String> {
        self.files.list(folder)
    }
    fn read(&self, path: &str) -> Result<Vec<u8>, Diagnostic> {
        self.files.read(path)
    }
    fn create(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.check_room().and_then(|()| self.files.create(path, bytes))
    }
    fn replace(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.check_room().and_then(|()| self.files.replace(path, bytes))
    }
    fn remove(&self, path: &str) -> Result<(), Diagnostic> {
        self.files.remove(path)
    }
    fn still_exists(&self, location: &Location) -> bool {
        self.files.still_exists(location)
    }
}

fn start() -> (Draft, Archive, Arc<AtomicBool>) {
    let disk = Disk::default();
    let is_full = disk.is_full.clone();
    let archive = archive_in(&Store::new(disk), &[("a.lst", "10 PRINT 1\n")]);
    (Draft::new(archive.resolve("a.lst").unwrap(), HOST), archive, is_full)
}

fn let_time_pass(draft: &mut Draft) {
    draft.poll();
    wait(Duration::from_secs(5));
    draft.poll();
    run_background();
    draft.poll();
}

fn stored(archive: &Archive) -> Vec<String> {
    let entry = archive.entry("a.lst").unwrap();
    let text = |version| entry.listing(version).unwrap().source.text().to_owned();
    entry.versions().into_iter().skip(1).map(text).collect()
}

#[test]
fn typing_becomes_one_new_version() {
    let (mut draft, archive, _) = start();
    let_time_pass(&mut draft);
    assert_eq!((draft.state(), stored(&archive).len()), (SaveState::Unchanged, 0));
    for line in ["20 PRINT 2\n", "30 PRINT 3\n"] {
        draft.text_mut().push_str(line);
        assert_eq!(draft.state(), SaveState::Saving);
        let_time_pass(&mut draft);
        assert_eq!(draft.state(), SaveState::Saved("edited".parse().unwrap()));
        assert_eq!(stored(&archive), [draft.text()]);
    }
}

#[test]
fn typing_during_a_save_is_saved_after_it() {
    let (mut draft, archive, _) = start();
    draft.text_mut().push_str("20 PRINT 2\n");
    draft.save_now();
    draft.poll();
    draft.text_mut().push_str("30 PRINT 3\n");
    run_background();
    draft.poll();
    assert_eq!(draft.state(), SaveState::Saving);
    let_time_pass(&mut draft);
    assert_eq!(stored(&archive), [draft.text()]);
}

#[test]
fn on_a_full_disk_it_says_so_keeps_the_text_and_saves_once_there_is_room() {
    let (mut draft, archive, is_full) = start();
    draft.text_mut().push_str("20 PRINT 2\n");
    let_time_pass(&mut draft);
    is_full.store(true, Ordering::Relaxed);
    draft.text_mut().push_str("30 PRINT 3\n");
    let_time_pass(&mut draft);
    assert!(matches!(draft.state(), SaveState::Failed(_)) && !draft.is_saved());

    let mut machine = draft.listing().load(&Overrides::default()).unwrap().machine;
    machine.run_until(PeriodTime::from_secs(1));
    assert_eq!(machine.output(), "1\n2\n3\n");

    is_full.store(false, Ordering::Relaxed);
    let_time_pass(&mut draft);
    assert!(draft.is_saved());
    assert_eq!(stored(&archive), [draft.text()]);
}
