//! The programs of a race, and the rules by which they enter it.

use octant_archive::{
    Archive, Entry, Executor, Lane, Listing, Overrides, Program, Race, UsedFiles,
};
use octant_machine::{Diagnostic, DiagnosticKind, PeriodTime};

use crate::{Circle, RunResult, TIME_LIMIT, Worker};

/// The parameter that a race's slider sets.
pub const RADIUS: &str = "radius";
const SWEEP_SAMPLES: u32 = 12;

/// For each lane, radii and the time that drawing takes at each.
pub type Sweep = Vec<Vec<(f64, PeriodTime)>>;

pub struct Contestant {
    pub entry: Entry,
    pub title: String,
    /// As stored. `None` if it cannot be read.
    pub listing: Option<Listing>,
    /// A lane that does not compile stays in the race, with the reason.
    pub program: Result<Program, Diagnostic>,
    /// What its first compilation read.
    files: Option<UsedFiles>,
    /// The race's, with the lane's own.
    overrides: Overrides,
}

impl Contestant {
    /// `overrides` win over the lane's own values and model.
    fn new(
        entry: Entry,
        listing: Result<Listing, Diagnostic>,
        lane: &Lane,
        overrides: &Overrides,
    ) -> Self {
        let mut values = lane.set.clone();
        values.extend(overrides.values.clone());
        let model = overrides.model.clone().or_else(|| lane.model.clone());
        let usual_title = match model.as_ref().filter(|_| lane.model.is_some()) {
            Some(model) => format!("{} ({model})", entry.title),
            None => entry.title.clone(),
        };
        let overrides = Overrides { values, model, ..overrides.clone() };
        let (program, files) = match listing.as_ref().map(|listing| listing.try_load(&overrides)) {
            Ok((program, files)) => (program, Some(files)),
            Err(problem) => (Err(problem.clone()), None),
        };
        Self {
            title: lane.title.clone().unwrap_or(usual_title),
            entry,
            program,
            files,
            listing: listing.ok(),
            overrides,
        }
    }

    fn with_radius(&self, radius: f64) -> Option<Result<Program, Diagnostic>> {
        let mut overrides = self.overrides.clone();
        overrides.values.insert(RADIUS.to_owned(), radius);
        Some(self.listing.as_ref().filter(|_| self.program.is_ok())?.load(&overrides))
    }

    fn radius(&self) -> Option<f64> {
        self.program.as_ref().ok()?.listing.value_of(RADIUS)
    }

    pub(super) fn radius_text(&self) -> Option<&str> {
        self.program.as_ref().ok()?.listing.setting_of(RADIUS)
    }

    /// The circle that the manifest says it draws.
    pub(super) fn circle(&self) -> Option<Circle> {
        Some(Circle { centre: self.entry.centre?, radius: self.radius()? })
    }
}

/// A race whose programs are compiled. At least one of them runs.
pub struct Lineup {
    pub race: Race,
    /// In the order of the lanes.
    pub contestants: Vec<Contestant>,
}

impl Lineup {
    pub fn of(archive: &Archive, race: &Race, overrides: &Overrides) -> Result<Self, Diagnostic> {
        race.check_size()?;
        let find = |lane: &Lane| Ok((archive.locate(&lane.entry)?.0, archive.resolve(&lane.entry)));
        let listings = race.lanes.iter().map(find).collect::<Result<_, Diagnostic>>()?;
        Self::of_listings(race, listings, overrides)
    }

    /// `listings` has each lane's entry, and its listing if that can be read.
    pub fn of_listings(
        race: &Race,
        listings: Vec<(Entry, Result<Listing, Diagnostic>)>,
        overrides: &Overrides,
    ) -> Result<Self, Diagnostic> {
        let enter = |((entry, listing), lane)| Contestant::new(entry, listing, lane, overrides);
        let contestants = listings.into_iter().zip(&race.lanes).map(enter).collect();
        let mut lineup = Self { race: race.clone(), contestants };

        // A name that is wrong in the request, such as a version or a `--set`, is no fault of a lane.
        let none_runs = lineup.programs().next().is_none();
        let asks_more = !overrides.values.is_empty() || overrides.model.is_some();
        let stops_race = |lane: &Contestant| {
            let problem = lane.program.as_ref().err()?;
            let is_misnamed = problem.kind == DiagnosticKind::UnknownName
                && (asks_more || lane.listing.is_none());
            (none_runs || is_misnamed).then(|| problem.clone())
        };
        if let Some(problem) = lineup.contestants.iter().find_map(stops_race) {
            return Err(problem);
        }
        lineup.name_versions();
        lineup.equalise_radii();
        Ok(lineup)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> + Clone {
        self.contestants.iter().filter_map(|lane| lane.program.as_ref().ok())
    }

    /// `None` if a lane's file cannot be read, which any change might mend.
    pub fn used_files(&self) -> Option<Vec<UsedFiles>> {
        let own = |lane: &Contestant| match &lane.program {
            Ok(program) => Some(program.files.clone()),
            Err(_) => lane.files.clone(),
        };
        self.contestants.iter().map(own).collect()
    }

    /// Why some lanes do not run.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.contestants.iter().filter_map(|lane| lane.program.as_ref().err())
    }

    /// Two versions of one entry would otherwise have one title.
    fn name_versions(&mut self) {
        let named =
            |lane: &Contestant| (lane.title.clone(), lane.listing.as_ref().map(|l| l.version));
        let names: Vec<_> = self.contestants.iter().map(named).collect();
        for (lane, (title, version)) in self.contestants.iter_mut().zip(&names) {
            if let Some(own) = version
                && names.iter().any(|other| other.0 == *title && other.1 != *version)
            {
                lane.title = format!("{title} ({own})");
            }
        }
    }

    /// Lanes that differ in radius only by their listings' defaults all take the smallest.
    fn equalise_radii(&mut self) {
        let is_meant = |lane: &Contestant| lane.overrides.values.contains_key(RADIUS);
        let radii = || self.contestants.iter().filter_map(Contestant::radius);
        let (Some((least, most)), Some(smallest)) = (self.radii(), radii().reduce(f64::min)) else {
            return;
        };
        if self.contestants.iter().any(is_meant) || radii().all(|radius| radius == smallest) {
            return;
        }
        for lane in &mut self.contestants {
            if let Some(program) = lane.with_radius(smallest.clamp(least, most)) {
                lane.program = program;
            }
        }
    }

    /// Of the first lane that runs.
    pub fn radius(&self) -> Option<f64> {
        self.contestants.iter().find_map(Contestant::radius)
    }

    /// The radii that every lane can draw. `None` if one has no radius, or they share none.
    pub fn radii(&self) -> Option<(f64, f64)> {
        let own = |Program { listing, .. }: &Program| {
            let parameter =
                listing.entry.parameters.iter().find(|parameter| parameter.name == RADIUS)?;
            listing.place_of(RADIUS).map(|_| parameter.range)
        };
        let ranges: Vec<(f64, f64)> = self.programs().map(own).collect::<Option<_>>()?;
        let shared = ranges.into_iter().reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)));
        shared.filter(|(least, most)| least < most)
    }

    /// How each lane's time grows over [`Lineup::radii`]. A radius at which a lane does not finish
    /// is left out.
    pub fn sweep(&self, worker: &Worker) -> Sweep {
        let time = |lane: &Contestant, sample: u32| {
            let (least, most) = self.radii()?;
            let share = f64::from(sample) / f64::from(SWEEP_SAMPLES - 1);
            let radius = (least + (most - least) * share).round();
            let machine = lane.with_radius(radius)?.ok()?.machine;
            Some((radius, RunResult::of(&*machine, TIME_LIMIT, worker).drawing_time()?))
        };
        worker.map(&self.contestants, |lane| {
            (0..SWEEP_SAMPLES).filter_map(|sample| time(lane, sample)).collect()
        })
    }
}
