//! One running of a race: scored in advance, then played.

use std::sync::Arc;

use octant_archive::Cue;
use octant_machine::PeriodTime;

use super::scoreboard::ENDLESS_SHOWN_FOR;
use crate::{
    Command, Contestant, Lane, Lineup, Pacing, Playback, Scoreboard, Speed, TIME_LIMIT, Task,
    Worker,
};

pub struct Round {
    pub lineup: Arc<Lineup>,
    pub board: Scoreboard,
    /// These two take reading the sources, which is too slow for every frame.
    radius_texts: Vec<String>,
    pub(super) radius: Option<(f64, (f64, f64))>,
    /// Its lanes are those of the lineup that compile.
    pub playback: Playback,
    /// A lane that runs for long would keep everyone waiting, so the race begins on a scoreboard of
    /// its first minutes while the full one is worked out.
    final_board: Option<Task<Option<Scoreboard>>>,
}

impl Round {
    pub(super) fn start(lineup: Lineup, cue: &Cue, worker: &Worker) -> Self {
        let lineup = Arc::new(lineup);
        let board = Scoreboard::of(&lineup, ENDLESS_SHOWN_FOR, worker);
        let final_board = board.has_running_lane().then(|| {
            let lineup = lineup.clone();
            worker.host.start(move |worker| {
                let worker = worker.in_spare_time();
                Some(Scoreboard::of(&lineup, TIME_LIMIT, &worker))
                    .filter(|_| !worker.is_cancelled())
            })
        });
        let machines = lineup.programs().map(|program| program.machine.snapshot());
        let mut playback = Playback::new(machines.collect(), worker.host);
        playback.pace(board.ends(), board.pacing(&lineup));
        playback.speed = cue.speed.map_or(Speed::Paced, Speed::Times);
        playback.seek(cue.skip_to.map_or(playback.start, PeriodTime::from_secs_f64));
        let text = |lane: &Contestant| lane.radius_text().unwrap_or_default().to_owned();
        let radius_texts = lineup.contestants.iter().map(text).collect();
        let radius = lineup.radius().zip(lineup.radii());
        Self { lineup, board, radius_texts, radius, playback, final_board }
    }

    pub(super) fn receive_final_board(&mut self) {
        // During a seek the lanes may be on another thread.
        if !self.playback.is_seeking()
            && let Some(Some(board)) = Task::finished(&mut self.final_board)
        {
            let pacing = Pacing::new(self.playback.start, board.ends().into_iter());
            self.playback.pace(board.ends(), pacing);
            self.board = board;
        }
    }

    /// Whether a lane that is still running may yet be found to finish.
    pub fn is_provisional(&self) -> bool {
        self.final_board.is_some()
    }

    /// Keeps the visitor's speed and lane. After a finished race, it shows the new result at once.
    pub(super) fn carry_on_from(&mut self, last: &Self) {
        self.playback.speed = last.playback.speed;
        self.select(last.selected());
        if last.playback.is_over() {
            self.playback.seek(self.playback.length());
        }
    }

    /// The race's lane numbers of the playback's lanes.
    fn numbers(&self) -> impl Iterator<Item = usize> {
        let lanes = self.lineup.contestants.iter().enumerate();
        lanes.filter(|(_, lane)| lane.program.is_ok()).map(|(number, _)| number)
    }

    /// `None` for a lane that does not compile.
    pub fn lane(&self, number: usize) -> Option<&Lane> {
        self.numbers().zip(self.playback.lanes()).find(|(n, _)| *n == number).map(|(_, lane)| lane)
    }

    /// The words of a lane's source that set its radius, such as `Radius = 150`.
    pub fn radius_text(&self, number: usize) -> &str {
        &self.radius_texts[number]
    }

    /// Whether a lane's figures are final at the present moment.
    pub fn is_over(&self, number: usize) -> bool {
        self.lane(number).is_none_or(Lane::is_over)
    }

    /// The lane that steps go by, and whose pixels are traced.
    pub fn selected(&self) -> usize {
        self.numbers().nth(self.playback.selected()).unwrap_or_default()
    }

    pub fn select(&mut self, number: usize) {
        let index = self.numbers().position(|other| other == number);
        index.into_iter().for_each(|index| self.playback.execute(Command::Select(index)));
    }
}
