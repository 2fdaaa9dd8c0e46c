//! Two to eight programs on one clock.

mod header;
mod heat;
mod lanes;
mod plots;
mod scoreboard;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};
use octant_archive::{Archive, Cue, Race};
use octant_crt::Zoom;
use octant_machine::{Diagnostic, PeriodTime};
use octant_race::RADIUS;

use self::heat::Heat;
use super::desk::Desk;
use super::job::Job;
use super::playback::frame_time;
use super::screen::Viewer;
use super::widgets::{self, Pane, Tick};
use super::{Layer, Phase, theme};
use crate::export::Subject;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, advance_lanes.run_if(resource_exists::<Track>).in_set(Phase::Emulate));
    let track = draw_track.run_if(resource_exists::<Track>);
    app.add_systems(EguiPrimaryContextPass, track.in_set(Layer::Scene));
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Sheet {
    #[default]
    Scoreboard,
    TimeByRadius,
    ErrorByAngle,
}

#[derive(Resource)]
pub struct Track {
    archive: Archive,
    race: Race,
    cue: Cue,
    heat: Option<Result<Heat, Diagnostic>>,
    /// The next heat. While a slider moves, the last one stays on show.
    scoring: Option<Job<Result<Heat, Diagnostic>>>,
    needs_new_heat: bool,
    viewer: Viewer,
    /// The zoom that the lanes have unless the visitor changes it.
    framing: Zoom,
    shows_true_circle: bool,
    sheet: Sheet,
    sweep: Option<Job<plots::Sweep>>,
    is_posed: bool,
}

impl Track {
    pub fn open(archive: &Archive, race: Race, cue: Cue) -> Self {
        Self {
            archive: archive.clone(),
            race,
            cue,
            heat: None,
            scoring: None,
            needs_new_heat: true,
            viewer: Viewer::default(),
            framing: Zoom::default(),
            shows_true_circle: false,
            sheet: Sheet::default(),
            sweep: None,
            is_posed: false,
        }
    }

    pub fn subject(&self) -> Result<Subject, Diagnostic> {
        let lanes = heat::contestants(&self.archive, &self.race, &self.cue)?;
        Ok(Subject::Race(self.race.clone(), lanes))
    }

    /// Brings the race to `moment`, or to its end, over as many calls as that takes.
    pub fn pose(&mut self, moment: Option<PeriodTime>) -> bool {
        let Some(Ok(Heat { playback, .. })) = &mut self.heat else { return self.heat.is_some() };
        if !std::mem::replace(&mut self.is_posed, true) {
            playback.is_playing = false;
            playback.seek(moment.unwrap_or(playback.length()));
        }
        !playback.is_seeking()
    }

    fn set_radius(&mut self, radius: f64) {
        self.cue.set.insert(RADIUS.to_owned(), radius);
        self.needs_new_heat = true;
    }
}

fn advance_lanes(mut track: ResMut<Track>, time: Res<Time<Real>>) {
    let track = &mut *track;
    if let Some(mut heat) = Job::finished(&mut track.scoring) {
        if let (Ok(heat), Some(Ok(last))) = (&mut heat, &track.heat) {
            heat.carry_on_from(last);
        }
        // The view only ever widens, or a growing circle would not be seen to grow.
        let framing = heat.as_ref().ok().and_then(Heat::framing).unwrap_or_default();
        if track.heat.is_none() || framing.factor < track.framing.factor {
            if track.viewer.zoom == track.framing {
                track.viewer.zoom = framing;
            }
            track.framing = framing;
        }
        if let (Ok(heat), Some(zoom)) = (&heat, track.cue.zoom.take()) {
            track.viewer.zoom_to(&heat.board.standings[0].score.course.frame, zoom);
        }
        track.heat = Some(heat);
    }
    if track.scoring.is_none() && std::mem::take(&mut track.needs_new_heat) {
        let (archive, race, cue) = (track.archive.clone(), track.race.clone(), track.cue.clone());
        track.scoring = Some(Job::start(move || Heat::prepare(&archive, &race, &cue)));
    }
    if let Some(Ok(heat)) = &mut track.heat {
        heat.playback.advance(frame_time(&time), false);
    }
}

fn draw_track(mut desk: Desk, mut track: ResMut<Track>) {
    let track = &mut *track;
    desk.draw("race", |ui, desk| {
        let height = ui.available_height();
        if !desk.is_touring() {
            egui::Panel::top("race header")
                .frame(theme::panel(theme::WALL))
                .show_separator_line(false)
                .show(ui, |ui| header::draw(ui, desk, track));
        }
        if let Some(Ok(heat)) = &mut track.heat {
            track.viewer.read_keys(ui, heat.playback.lanes[heat.leader].frame());
            if !desk.is_touring() {
                let usual = (scoreboard::height(heat) + 56.0) / height;
                let shares = [usual.min(0.3), 0.08, 0.6];
                let pane = Pane {
                    name: "scoreboard",
                    side: egui::Panel::bottom,
                    shares,
                    room: height,
                    fill: theme::PANEL,
                };
                pane.show(ui, desk, |ui, _| sheets(ui, track));
            }
        }
        if let Some(Ok(heat)) = &mut track.heat {
            let frame = theme::panel(theme::WALL).inner_margin(egui::Margin {
                left: 14,
                right: 14,
                top: 0,
                bottom: 8,
            });
            egui::Panel::bottom("race transport")
                .frame(frame)
                .show_separator_line(false)
                .show(ui, |ui| transport(ui, heat));
        }
        let frame = theme::panel(theme::WALL).inner_margin(egui::Margin::symmetric(14, 4));
        egui::CentralPanel::default().frame(frame).show(ui, |ui| match &mut track.heat {
            None => widgets::waiting(ui, "Lining up…"),
            Some(Err(problem)) => widgets::problem(ui, problem),
            Some(Ok(heat)) => {
                lanes::draw(ui, desk, heat, &mut track.viewer, track.shows_true_circle)
            }
        });
        if track.needs_new_heat
            || matches!(&track.heat, Some(Ok(heat)) if heat.playback.is_moving(false))
        {
            ui.request_repaint();
        }
    });
}

fn transport(ui: &mut Ui, heat: &mut Heat) {
    let finish = |(lane, standing): (usize, &octant_race::Standing)| {
        let label = if heat.playback.lanes[lane].is_over() { lanes::letter(lane) } else { ' ' };
        Tick {
            at: standing.score.course.rests_at(),
            label: label.to_string(),
            colour: theme::SERIES[lane],
        }
    };
    let ticks: Vec<Tick> = heat.board.standings.iter().enumerate().map(finish).collect();
    widgets::transport(ui, &mut heat.playback, heat.leader, &ticks);
}

fn sheets(ui: &mut Ui, track: &mut Track) {
    let Some(Ok(heat)) = &track.heat else { return };
    ui.horizontal(|ui| {
        ui.selectable_value(&mut track.sheet, Sheet::Scoreboard, "Scoreboard");
        if heat.radii.is_some() {
            ui.selectable_value(&mut track.sheet, Sheet::TimeByRadius, "Time against radius");
        }
        if heat.board.standings.iter().any(|standing| standing.score.outline.is_some()) {
            ui.selectable_value(&mut track.sheet, Sheet::ErrorByAngle, "Error against angle");
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add(
                egui::Label::new(theme::note(heat.board.footnote().unwrap_or_default())).truncate(),
            );
        });
    });
    match (track.sheet, heat.radii) {
        (Sheet::TimeByRadius, Some(radii)) => {
            let start = || plots::Sweep::start(&track.archive, &track.race, &track.cue, radii);
            match track.sweep.get_or_insert_with(start).get() {
                Some(sweep) => plots::time_by_radius(ui, heat, sweep),
                None => widgets::waiting(ui, "Running every lane at every radius…"),
            }
        }
        (Sheet::ErrorByAngle, _) => plots::error_by_angle(ui, heat),
        _ => scoreboard::draw(ui, heat),
    }
}
