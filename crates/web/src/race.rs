//! A race's stage: its lanes, its radius and its scoreboard.

use std::time::Duration;

use octant_archive::{Archive, Cue, Race};
use octant_machine::{Diagnostic, PeriodTime};
use octant_player::{Command, Host, RADIUS, RacePlayer, Round, Slider};

use crate::Visit;
use crate::link::{Link, number};
use crate::markup::{controls, scoreboard, statement};
use crate::update::Document;

pub(crate) struct RaceStage {
    pub player: RacePlayer,
    has_sliders: bool,
    /// Which lanes were over when the scoreboard was last sent.
    scored: Option<Vec<bool>>,
}

impl RaceStage {
    pub fn open(
        archive: &Archive,
        race: Race,
        cue: Cue,
        link: Link,
        visit: &Visit,
        host: Host,
    ) -> Result<Self, Diagnostic> {
        let mut player = RacePlayer::open(archive, race, cue, host);
        player.advance(Duration::ZERO);
        if let Some((radius, (_, (least, most)))) = link.set.get(RADIUS).zip(player.radius()) {
            player.set_radius(radius.clamp(least, most));
            player.advance(Duration::ZERO);
        }
        player.round().transpose().map_err(Clone::clone)?;
        if let Some(round) = player.round_mut() {
            let at = link.at.or(visit.prefers_stillness.then(|| round.playback.length()));
            at.into_iter().for_each(|moment| round.playback.execute(Command::Seek(moment)));
        }
        Ok(Self { player, has_sliders: false, scored: None })
    }

    pub fn round(&self) -> Option<&Round> {
        self.player.round()?.ok()
    }

    fn slider(&self) -> Option<Slider> {
        self.player.radius().map(|(value, range)| Slider { name: RADIUS.to_owned(), range, value })
    }

    pub fn link(&self, at: PeriodTime) -> Link {
        Link { set: self.player.present_cue().set, keys: String::new(), at: Some(at) }
    }

    pub fn input(&mut self, id: &str, value: &str) {
        if let Some((_, radius)) = controls::slider_number(id).zip(number(value)) {
            self.player.set_radius(radius);
        }
    }

    pub fn advance(&mut self, elapsed: Duration) {
        let was_provisional = self.round().is_some_and(Round::is_provisional);
        let is_new = self.player.advance(elapsed);
        if is_new || was_provisional != self.round().is_some_and(Round::is_provisional) {
            self.scored = None;
        }
    }

    /// The parts that are sent as markup, before anything in them is set.
    pub fn renew(&mut self, document: &mut Document) {
        if !std::mem::replace(&mut self.has_sliders, true) {
            document.replace("sliders", controls::sliders(self.slider().as_slice()));
        }
        let Some(round) = self.round() else { return };
        let over: Vec<bool> =
            (0..round.board.standings.len()).map(|lane| round.is_over(lane)).collect();
        if self.scored.as_ref() != Some(&over) {
            document.replace("scores", scoreboard(&round.board, |lane| over[lane]));
            self.scored = Some(over);
        }
    }

    pub fn show(&self, document: &mut Document) {
        controls::show_sliders(self.slider().as_slice(), document);
        let problem = self.player.round().and_then(Result::err);
        document.text("problem", problem.map(ToString::to_string).unwrap_or_default());
        let Some(round) = self.round() else { return };
        for (number, standing) in round.board.standings.iter().enumerate() {
            let (text, class) = match (round.lane(number), standing.place.zip(standing.finish())) {
                (Some(lane), _) if !lane.is_over() => (statement(lane), "statement"),
                (_, Some((place, time))) => (format!("Place {place}: {time}"), "result"),
                _ => (standing.remark().unwrap_or_default(), "problem"),
            };
            document.text(&controls::lane_note(number), text);
            document.set(&controls::lane_note(number), "className", class);
        }
    }

    pub fn status(&self) -> String {
        let Some(round) = self.round() else { return "It does not run.".to_owned() };
        let winner = round.board.standings.iter().find(|standing| standing.place == Some(1));
        match winner {
            Some(winner) if round.playback.is_over() => {
                format!("The race is over. First: {}.", winner.title)
            }
            _ if round.playback.is_over() => "The race is over.".to_owned(),
            _ if round.playback.is_playing() => "Racing.".to_owned(),
            _ => "Paused.".to_owned(),
        }
    }
}
