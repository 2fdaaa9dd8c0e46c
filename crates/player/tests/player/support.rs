//! A host whose clock and threads the test controls, and exhibits in memory.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use octant_archive::{Archive, Cue, MANIFEST_NAME, MemoryFiles, Origin, Serial, Store, Tree};
use octant_player::survey::{Examination, Survey};
use octant_player::{EntryPlayer, Host};

pub const FRAME: Duration = Duration::from_millis(20);

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static SPAWNED: RefCell<Vec<Box<dyn FnOnce() + Send>>> = const { RefCell::new(Vec::new()) };
}

/// Each look at it takes a while, so that work uses up its budget alike on every computer.
pub fn clock() -> Duration {
    wait(Duration::from_micros(200));
    NOW.get()
}

pub fn wait(time: Duration) {
    NOW.set(NOW.get() + time);
}

/// What it spawns waits for [`run_background`].
pub const HOST: Host = Host {
    spare_time: None,
    spawn: |work| SPAWNED.with_borrow_mut(|spawned| spawned.push(work)),
    ..Host::single_threaded(clock)
};

/// Tells whether there was any work.
pub fn run_background() -> bool {
    SPAWNED.take().into_iter().map(|work| work()).count() > 0
}

/// Draws frames until `frame` says that it needs no more and nothing is left in the background.
pub fn settle(mut frame: impl FnMut() -> bool) {
    let is_settled = (0..5000).any(|_| !(frame() | run_background()));
    assert!(is_settled, "it never came to rest");
}

pub fn settle_entry(player: &mut EntryPlayer) {
    settle(|| player.advance(FRAME) | player.needs_frame());
}

fn tree(files: &[(&str, &str)]) -> Tree {
    let files = files.iter().fold(MemoryFiles::default(), |all, (name, text)| all.with(name, text));
    Tree::new(files, Origin::default())
}

/// By the manifest among the files, if there is one.
pub fn archive_in(store: &Store, files: &[(&str, &str)]) -> Archive {
    if files.iter().any(|(name, _)| *name == MANIFEST_NAME) {
        let archive = Archive::with_manifest(tree(files), MANIFEST_NAME, store).unwrap();
        assert_eq!(archive.problems(), []);
        return archive;
    }
    Archive::scan(tree(files), store, &Serial)
}

pub fn archive(files: &[(&str, &str)]) -> Archive {
    archive_in(&Store::in_memory(), files)
}

pub fn built_in() -> Archive {
    Archive::built_in(&Store::in_memory())
}

pub fn open(archive: &Archive, id: &str, cue: Cue) -> EntryPlayer {
    EntryPlayer::open(archive.resolve(id).unwrap(), cue, &HOST.worker())
}

pub fn survey(archive: &Archive) -> Survey {
    let mut survey = Survey::new(archive.all_entries().len());
    for entry in archive.all_entries() {
        survey.add(&entry, &Examination::of(&entry, &HOST.worker()));
    }
    survey.finish(archive, &HOST.worker());
    survey
}
