//! Running what the pages show: an entry, a race, or two listings side by side.

use std::collections::BTreeMap;
use std::sync::Arc;

use octant_archive::{Contents, Cue, Excerpt, Listing, Overrides, Program, Race, UsedFiles};
use octant_machine::{Diagnostic, Frame, Stop};
use octant_player::{Comparison, Lineup, RunResult, Scoreboard, TIME_LIMIT};
use octant_web::{Stage, Subject};
use serde::{Deserialize, Serialize};

use super::assets::HAS_PLAYER;
use super::cache::Job;
use super::poster::Still;
use super::shots::{Shot, on_excerpt};
use super::{Site, address};
use crate::animation::light_race_gif;

/// How much of a text screen a picture's description quotes, in characters.
const LONGEST_QUOTE: usize = 300;

#[derive(Serialize, Deserialize)]
pub struct EntryRun {
    /// Or why it does not run.
    pub poster: Result<Poster, String>,
    pub stage: Option<Stage>,
}

#[derive(Serialize, Deserialize)]
pub struct Poster {
    pub still: Still,
    /// Its address.
    pub animation: Option<String>,
    pub description: String,
    pub caption: String,
}

#[derive(Serialize, Deserialize)]
pub struct RaceRun {
    pub animation: String,
    /// HTML.
    pub scoreboard: String,
    pub stage: Option<Stage>,
}

#[derive(Serialize, Deserialize)]
pub struct DiffRun {
    pub stills: [Still; 2],
    /// How many pixels differ. `None` if the screen modes do.
    pub differing: Option<usize>,
    pub mask: Option<Still>,
    pub figures: Vec<(String, [String; 2])>,
    pub has_estimate: bool,
}

impl Site<'_> {
    pub(super) fn run_entry(&self, listing: &Listing, cue: &Cue) -> Result<EntryRun, Diagnostic> {
        let mut run: EntryRun = self.cache.result_of(&self.shots.key(listing, cue), |job| {
            let (program, files) = listing.try_load(&Overrides::of_cue(cue));
            job.rests_on(&files);
            let poster = match program.and_then(|program| Shot::of(program, cue, self.worker)) {
                Ok(shot) => {
                    let poster = poster(&shot, job)?;
                    self.shots.keep(self.shots.key(listing, cue), shot, &poster.still);
                    Ok(poster)
                }
                Err(problem) => Err(problem.brief()),
            };
            let (excerpt, contents) = Excerpt::of([&files]);
            let stage = stage(Subject::Entry(listing.name()), excerpt, &contents, job)?;
            Ok(EntryRun { poster, stage })
        })?;
        self.publish(&mut run.stage, cue);
        Ok(run)
    }

    /// The inner error tells why the race does not run.
    pub(super) fn run_race(
        &self,
        race: &Race,
        cue: &Cue,
    ) -> Result<Result<RaceRun, Diagnostic>, Diagnostic> {
        let lineup = match Lineup::of(self.archive, race, &Overrides::of_cue(cue)) {
            Ok(lineup) => lineup,
            Err(problem) => return Ok(Err(problem)),
        };
        let race = Race { label: String::new(), ..race.clone() };
        let files: Vec<UsedFiles> = lineup.used_files().unwrap_or_default();
        // A hidden entry's source is not published.
        let can_be_live =
            !files.is_empty() && lineup.contestants.iter().all(|lane| !lane.entry.hidden);
        let digests: Vec<String> =
            lineup.contestants.iter().map(|lane| lane.entry.run_digest()).collect();
        let inputs =
            (&race, &cue.set, cue.time_of_day, can_be_live, digests, Excerpt::of(&files).0);
        let mut run: RaceRun = self.cache.result_of(&inputs, |job| {
            lineup.programs().for_each(|program| job.rests_on(&program.files));
            let (mut lineup, race) = (&lineup, pinned(&race, &lineup));
            let mut board = Scoreboard::of(lineup, TIME_LIMIT, self.worker);
            let (excerpt, contents) =
                Excerpt::of(lineup.programs().map(|it| &it.files).chain(&files));
            // It would show the names of files that are not published.
            let alone;
            if lineup.programs().any(|program| program.files.has_listed_a_directory()) {
                let archive = excerpt.open(&contents)?;
                let lanes = lineup.contestants.iter().zip(&race.lanes);
                let listings =
                    lanes.map(|(own, lane)| (own.entry.clone(), archive.resolve(&lane.entry)));
                alone = Lineup::of_listings(&race, listings.collect(), &Overrides::of_cue(cue))?;
                (lineup, board) = (&alone, Scoreboard::of(&alone, TIME_LIMIT, self.worker));
            }
            let stage = match can_be_live {
                true => stage(Subject::Race(race), excerpt, &contents, job)?,
                false => None,
            };
            Ok(RaceRun {
                animation: job.picture(&light_race_gif(lineup, &board)?, "gif")?,
                scoreboard: octant_web::markup::scoreboard(&board, |_| true).into_string(),
                stage,
            })
        })?;
        self.publish(&mut run.stage, cue);
        Ok(Ok(run))
    }

    /// `None` if one of them does not run.
    pub(super) fn run_diff(
        &self,
        pair: &[Listing; 2],
        cue: &Cue,
    ) -> Result<Option<DiffRun>, Diagnostic> {
        let cue = &Cue { set: cue.set.clone(), time_of_day: cue.time_of_day, ..Cue::default() };
        let keys = pair.each_ref().map(|listing| self.shots.key(listing, cue));
        self.cache.result_of(&keys, |job| {
            let mut side = |side: usize| {
                let program = pair[side].load(&Overrides::of_cue(cue)).ok()?;
                job.rests_on(&program.files);
                if let Some(kept) = self.shots.get(&keys[side]) {
                    job.rests_on(&kept.files);
                    return Some((program, kept.result, Some(kept.still)));
                }
                let Shot { program, result, .. } = Shot::of(program, cue, self.worker).ok()?;
                Some((program, result, None))
            };
            let Some((old, new)) = side(0).zip(side(1)) else { return Ok(None) };
            let compare = |programs: [&Program; 2]| {
                Comparison::of_pictures(programs, [old.1.clone(), new.1.clone()], self.worker)
            };
            let mut comparison = compare([&old.0, &new.0]);
            // It may have run a program further than that one's own picture did.
            if comparison.sides.iter().any(|side| side.files.has_listed_a_directory()) {
                comparison = compare([&on_excerpt(&old.0, cue)?, &on_excerpt(&new.0, cue)?]);
            }
            let frames = comparison.sides.each_ref().map(|side| &side.result.frame);
            let mut still = |(_, result, kept): (_, RunResult, Option<Still>),
                             frame: &Arc<Frame>| {
                match kept.filter(|_| Arc::ptr_eq(frame, &result.frame)) {
                    Some(still) => Ok(still.used_by(job)),
                    None => Still::of(frame, job),
                }
            };
            let stills = [still(old, frames[0])?, still(new, frames[1])?];
            let differing = comparison.differing.as_deref();
            let mask = differing
                .filter(|_| comparison.differing_count > 0)
                .map(|it| Still::of(&mask(frames[1], it), job));
            let figures = comparison
                .figures()
                .map(|(name, both)| (name.to_owned(), both.map(|it| it.to_string())));
            Ok(Some(DiffRun {
                stills,
                mask: mask.transpose()?,
                differing: differing.map(|_| comparison.differing_count),
                figures: figures.into(),
                has_estimate: comparison.sides.iter().any(|side| side.is_estimate),
            }))
        })
    }

    fn publish(&self, stage: &mut Option<Stage>, cue: &Cue) {
        let Some(stage) = stage else { return };
        stage.cue = cue.clone();
        let files: BTreeMap<_, _> =
            stage.excerpt.files().map(|(name, key)| (name.clone(), Some(key.clone()))).collect();
        self.published().extend(files);
    }
}

fn poster(
    Shot { program, result, animation: moving }: &Shot,
    job: &mut Job,
) -> Result<Poster, Diagnostic> {
    let animation = moving.as_ref().map(|it| job.picture(&it.gif, "gif")).transpose()?;
    let estimate = if program.machine.times_are_estimates() { " (an estimate)" } else { "" };
    let mut caption = format!("{}.", program.machine.model());
    if let Stop::Failed(failure) = &result.stop {
        caption += &format!(" It stops with {}.", failure.message);
    }
    if let Some(time) = result.finish() {
        caption += &format!(" Last pixel after {time}{estimate}.");
    }
    if moving.as_ref().is_some_and(|it| it.is_speeded_up) {
        caption += " The moving picture is speeded up.";
    }
    let words: Vec<&str> =
        result.text_screen.iter().flat_map(|row| row.split_whitespace()).collect();
    let description = match result.picture {
        Some(_) => format!("What {} draws", program.listing.entry.title),
        None if words.is_empty() => "An empty screen".to_owned(),
        None => format!("A screen of text: {:.LONGEST_QUOTE$}", words.join(" ")),
    };
    Ok(Poster { still: Still::of(&result.frame, job)?, animation, description, caption })
}

/// Writes the files that the player needs. Without a player, they are not published.
fn stage(
    subject: Subject,
    excerpt: Excerpt,
    contents: &Contents,
    job: &mut Job,
) -> Result<Option<Stage>, Diagnostic> {
    if !HAS_PLAYER {
        return Ok(None);
    }
    for (key, bytes) in contents {
        job.write(address::content(key), bytes)?;
    }
    Ok(Some(Stage { subject, cue: Cue::default(), excerpt }))
}

/// With each lane named by its id and version, which an excerpt could otherwise choose differently.
fn pinned(race: &Race, lineup: &Lineup) -> Race {
    let mut race = race.clone();
    for (lane, contestant) in race.lanes.iter_mut().zip(&lineup.contestants) {
        contestant.listing.iter().for_each(|listing| lane.entry = listing.name());
    }
    race
}

/// Light where the two frames differ.
fn mask(frame: &Frame, differing: &[bool]) -> Frame {
    let mut palette = [[0; 3]; 256];
    palette[1] = [240, 176, 72];
    Frame {
        indices: differing.iter().map(|&differs| differs.into()).collect(),
        palettes: vec![palette],
        ..*frame
    }
}
