//! Running what the pages show: an entry, a race, or two listings side by side.

use std::collections::BTreeMap;

use octant_archive::{Contents, Cue, Excerpt, Listing, Overrides, Program, Race, UsedFiles};
use octant_machine::{Diagnostic, Frame, PeriodTime, Stop};
use octant_player::{Comparison, Film, Lineup, RunResult, Scoreboard, TIME_LIMIT, picture};
use octant_web::{Stage, Subject};
use serde::{Deserialize, Serialize};

use super::assets::HAS_PLAYER;
use super::cache::Job;
use super::poster::{Animation, Still};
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
    pub animation: Option<Animation>,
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
    /// With how many pixels differ. `None` if the screen modes do.
    pub difference: Option<(Still, usize)>,
    pub figures: Vec<(String, [String; 2])>,
    pub has_estimate: bool,
}

impl Site<'_> {
    pub(super) fn run_entry(&self, listing: &Listing, cue: &Cue) -> Result<EntryRun, Diagnostic> {
        let overrides = Overrides::of_cue(cue);
        let (program, files) = listing.try_load(&overrides);
        // The rest of a cue does not change the picture.
        let inputs = (
            listing.name(),
            &cue.set,
            cue.time_of_day,
            &cue.keys,
            cue.skip_to,
            Excerpt::of([&files]).0,
        );
        let mut run: EntryRun = self.cache.result_of(&inputs, |job| {
            job.rests_on(&files);
            let mut run = program.map(|program| (self.result_of(&program, cue), program));
            let (excerpt, contents) = Excerpt::of([&files]);
            // It would show the names of files that are not published.
            if files.has_listed_a_directory() {
                let program = excerpt.open(&contents)?.resolve(&listing.name())?.load(&overrides);
                run = program.map(|program| (self.result_of(&program, cue), program));
            }
            let poster = match run {
                Ok((result, program)) => Ok(self.poster(&program, &result, cue, job)?),
                Err(problem) => Err(problem.brief()),
            };
            Ok(EntryRun {
                poster,
                stage: stage(Subject::Entry(listing.name()), excerpt, &contents, job)?,
            })
        })?;
        self.publish(&mut run.stage, cue);
        Ok(run)
    }

    fn result_of(&self, program: &Program, cue: &Cue) -> RunResult {
        match cue.skip_to.map(PeriodTime::from_secs_f64) {
            Some(moment) => {
                Film::of(program, &cue.keys, self.worker).result_at(moment.min(TIME_LIMIT))
            }
            None => picture(program, self.worker),
        }
    }

    fn poster(
        &self,
        program: &Program,
        result: &RunResult,
        cue: &Cue,
        job: &mut Job,
    ) -> Result<Poster, Diagnostic> {
        let keys = if cue.skip_to.is_some() { &cue.keys } else { &program.listing.entry.keys };
        let film = || Film::of(program, keys, self.worker);
        let animation = Animation::of(film(), result, job)?;
        let estimate = if program.machine.times_are_estimates() { " (an estimate)" } else { "" };
        let sentences = [
            Some(format!("{}.", program.machine.model())),
            if let Stop::Failed(failure) = &result.stop {
                Some(format!("It stops with {}.", failure.message))
            } else {
                None
            },
            result.finish().map(|time| format!("Last pixel after {time}{estimate}.")),
            animation
                .as_ref()
                .filter(|it| it.is_speeded_up)
                .map(|_| "The moving picture is speeded up.".to_owned()),
        ];
        let description = match result.picture {
            Some(_) => format!("What {} draws", program.listing.entry.title),
            None => {
                let words = result.text_screen.iter().flat_map(|row| row.split_whitespace());
                let text: String =
                    words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_QUOTE).collect();
                if text.is_empty() {
                    "An empty screen".to_owned()
                } else {
                    format!("A screen of text: {text}")
                }
            }
        };
        let caption = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Ok(Poster { still: Still::of(&result.frame, job)?, animation, description, caption })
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
            let board = Scoreboard::of(&lineup, TIME_LIMIT, self.worker);
            let (excerpt, contents) = Excerpt::of(&files);
            let stage = match can_be_live {
                true => stage(Subject::Race(pinned(&race, &lineup)), excerpt, &contents, job)?,
                false => None,
            };
            Ok(RaceRun {
                animation: job.picture(&light_race_gif(&lineup, &board)?, "gif")?,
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
        let overrides = Overrides::of_cue(cue);
        let files = pair.each_ref().map(|listing| listing.try_load(&overrides).1);
        let inputs =
            (pair.each_ref().map(Listing::name), &cue.set, cue.time_of_day, Excerpt::of(&files).0);
        self.cache.result_of(&inputs, |job| {
            let Ok(mut comparison) = Comparison::of(pair, &overrides, self.worker) else {
                return Ok(None);
            };
            let files = comparison.sides.each_ref().map(|side| side.files.clone());
            files.iter().for_each(|files| job.rests_on(files));
            if files.iter().any(UsedFiles::has_listed_a_directory) {
                let alone = |side: usize| {
                    let (excerpt, contents) = Excerpt::of([&files[side]]);
                    excerpt.open(&contents)?.resolve(&pair[side].name())
                };
                let Ok(alone) = Comparison::of(&[alone(0)?, alone(1)?], &overrides, self.worker)
                else {
                    return Ok(None);
                };
                comparison = alone;
            }
            let [old, new] = comparison.sides.each_ref().map(|side| &*side.result.frame);
            let mask = comparison
                .differing
                .as_deref()
                .map(|differing| Still::of(&mask(new, differing), job));
            let figures = comparison
                .figures()
                .map(|(name, both)| (name.to_owned(), both.map(|it| it.to_string())));
            Ok(Some(DiffRun {
                difference: mask.transpose()?.map(|mask| (mask, comparison.differing_count)),
                stills: [Still::of(old, job)?, Still::of(new, job)?],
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
