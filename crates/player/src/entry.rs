//! One version of an entry on show, and its parameters.

use std::time::Duration;

use octant_archive::{Cue, Listing, Overrides, Parameter, UsedFiles, Values};
use octant_machine::Diagnostic;

use crate::{Command, Host, Run, Speed, Task, Worker};

/// A parameter that this version has.
pub struct Slider {
    pub name: String,
    pub range: (f64, f64),
    pub value: f64,
}

pub struct EntryPlayer {
    host: Host,
    /// As stored, before parameters are changed.
    listing: Listing,
    cue: Cue,
    sliders: Vec<Slider>,
    run: Result<Run, Diagnostic>,
    files: UsedFiles,
    /// The next run. The last one stays on show while it compiles.
    next: Option<Task<(Result<Run, Diagnostic>, UsedFiles)>>,
    is_outdated: bool,
}

impl EntryPlayer {
    /// Compiles the listing. One that does not compile is still on show, without a run.
    pub fn open(listing: Listing, cue: Cue, worker: &Worker) -> Self {
        let (run, files) = start(&listing, &cue, worker);
        Self {
            host: worker.host,
            sliders: sliders(&listing, &cue.set),
            run,
            files,
            next: None,
            is_outdated: false,
            listing,
            cue,
        }
    }

    pub fn listing(&self) -> &Listing {
        &self.listing
    }

    /// The parameters that have been changed.
    pub fn values(&self) -> &Values {
        &self.cue.set
    }

    pub fn sliders(&self) -> &[Slider] {
        &self.sliders
    }

    pub fn run(&self) -> Result<&Run, &Diagnostic> {
        self.run.as_ref()
    }

    pub fn run_mut(&mut self) -> Option<&mut Run> {
        self.run.as_mut().ok()
    }

    /// What the program has read so far, even if it does not compile.
    pub fn files(&self) -> &UsedFiles {
        &self.files
    }

    /// Takes the same text from the archive as read again, without disturbing the run.
    pub fn refresh(&mut self, listing: Listing) {
        (self.sliders, self.listing) = (sliders(&listing, &self.cue.set), listing);
    }

    /// Runs again with another value.
    pub fn set_parameter(&mut self, name: &str, value: f64) {
        self.cue.set.insert(name.to_owned(), value);
        let changed = self.sliders.iter_mut().filter(|slider| slider.name == name);
        changed.for_each(|slider| slider.value = value);
        self.is_outdated = true;
    }

    /// Runs an edit, whose text already has the parameters' values in it.
    pub fn set_listing(&mut self, listing: Listing) {
        self.cue.set.clear();
        self.sliders = sliders(&listing, &self.cue.set);
        (self.listing, self.next, self.is_outdated) = (listing, None, true);
    }

    /// The cue that would bring a visitor to the present state.
    pub fn present_cue(&self) -> Cue {
        let Ok(run) = &self.run else { return self.cue.clone() };
        let cue = run.playback.present_cue(&self.cue);
        Cue { keys: run.typed(), speed: cue.speed.filter(|_| run.slowed_from().is_none()), ..cue }
    }

    /// Lets `elapsed` real time pass. Tells whether a new run has begun.
    pub fn advance(&mut self, elapsed: Duration) -> bool {
        // One at a time, so that a slider that keeps moving still shows results.
        if self.next.is_none() && std::mem::take(&mut self.is_outdated) {
            let (listing, cue) = (self.listing.clone(), self.cue.clone());
            self.next = Some(self.host.start(move |worker| start(&listing, &cue, worker)));
        }
        let Some(next) = Task::finished(&mut self.next) else {
            self.run_mut().into_iter().for_each(|run| run.advance(elapsed));
            return false;
        };
        // Somebody who has chosen to run flat out wants each new picture at once.
        let was_flat_out = self.run().is_ok_and(|run| run.playback.speed() == Speed::FlatOut);
        (self.run, self.files) = next;
        if let Some(run) = self.run_mut() {
            if was_flat_out {
                run.playback.execute(Command::SetSpeed(Speed::FlatOut));
            }
            run.advance(Duration::ZERO);
        }
        true
    }

    /// Whether another frame is needed though nobody does anything.
    pub fn needs_frame(&self) -> bool {
        self.is_outdated && self.next.is_none() || self.run().is_ok_and(Run::needs_frame)
    }
}

fn start(listing: &Listing, cue: &Cue, worker: &Worker) -> (Result<Run, Diagnostic>, UsedFiles) {
    let (program, files) = listing.try_load(&Overrides::of_cue(cue));
    (program.map(|program| Run::start(program, cue, worker)), files)
}

fn sliders(listing: &Listing, values: &Values) -> Vec<Slider> {
    let slider = |Parameter { name, range, .. }: &Parameter| {
        let value = values.get(name).copied().or_else(|| listing.value_of(name))?;
        Some(Slider { name: name.clone(), range: *range, value })
    };
    listing.entry.parameters.iter().filter_map(slider).collect()
}
