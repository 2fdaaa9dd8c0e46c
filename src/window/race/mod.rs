//! Two to eight programs on one clock.

mod header;
mod lanes;
mod plots;
mod scoreboard;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};
use octant_archive::{Archive, Cue, Entry, Race, UsedFiles, Version};
use octant_crt::Zoom;
use octant_player::{Circle, Playback, RacePlayer, Round, Score, Scoreboard};

use super::context::UiContext;
use super::files::Region;
use super::navigation::{self, Scene};
use super::screen::Viewer;
use super::widgets::{self, SidePanel, Tick};
use super::{Layer, Phase, tasks, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, advance_race.run_if(in_state(Scene::Race)).in_set(Phase::Emulate));
    let race = draw_race.run_if(in_state(Scene::Race));
    app.add_systems(EguiPrimaryContextPass, race.in_set(Layer::Scene));
    app.add_systems(OnExit(Scene::Race), navigation::remove::<RaceScene>);
}

#[derive(Clone, Copy, Default, PartialEq)]
enum ResultsTab {
    #[default]
    Scoreboard,
    TimeByRadius,
    ErrorByAngle,
}

#[derive(Resource)]
pub struct RaceScene {
    pub player: RacePlayer,
    viewer: Viewer,
    /// The zoom that the lanes have unless the visitor changes it. `None` before the first round.
    usual_zoom: Option<Zoom>,
    cued_zoom: Option<(f32, f32, f32)>,
    shows_true_circle: bool,
    tab: ResultsTab,
    /// The only one that is heard.
    clicked_lane: Option<usize>,
    /// An entry that is to become a lane, while one of its versions is chosen.
    adding: Option<(Entry, Vec<Version>)>,
}

impl RaceScene {
    pub fn open(archive: &Archive, race: Race, cue: Cue) -> Self {
        Self {
            cued_zoom: cue.zoom,
            player: RacePlayer::open(archive, race, cue, tasks::COMPUTE),
            viewer: Viewer::default(),
            usual_zoom: None,
            shows_true_circle: false,
            tab: ResultsTab::default(),
            adding: None,
            clicked_lane: None,
        }
    }

    /// `None` if they are not known yet, or `archive` describes the race differently.
    pub fn used_files(&self, archive: &Archive) -> Option<Vec<UsedFiles>> {
        let race = self.player.race();
        if !race.id.is_empty() && archive.race(&race.id).as_ref() != Ok(race) {
            return None;
        }
        self.round()?.lineup.used_files()
    }

    /// The cue that would bring a visitor to what is shown now.
    pub fn present_cue(&self) -> Cue {
        let round = self.round().filter(|_| Some(self.viewer.zoom) != self.usual_zoom);
        let zoom = round.and_then(|round| self.viewer.cued_zoom(round.playback.lane().frame()));
        Cue { zoom, ..self.player.present_cue() }
    }

    /// `None` unless its selected lane is the one that was clicked.
    pub fn heard_playback(&mut self) -> Option<&mut Playback> {
        let round =
            self.player.round_mut().filter(|round| Some(round.selected()) == self.clicked_lane)?;
        Some(&mut round.playback)
    }

    pub fn round(&self) -> Option<&Round> {
        self.player.round()?.ok()
    }
}

fn advance_race(mut scene: ResMut<RaceScene>, time: Res<Time<Real>>) {
    let RaceScene { player, viewer, usual_zoom, cued_zoom, .. } = &mut *scene;
    let is_new = player.advance(tasks::frame_time(&time));
    let Some(round) = player.round_mut() else { return };
    if viewer.is_inspecting {
        round.playback.trace_selected();
    }
    if !is_new {
        return;
    }
    // The view only ever widens, or a growing circle would not be seen to grow.
    let fitting = zoom_that_fits(&round.board).unwrap_or_default();
    if usual_zoom.is_none_or(|usual| fitting.factor < usual.factor) {
        if viewer.zoom == usual_zoom.unwrap_or_default() {
            viewer.zoom = fitting;
        }
        *usual_zoom = Some(fitting);
    }
    if let Some((zoom, result)) = cued_zoom.take().zip(round.board.results().next()) {
        viewer.zoom_to(&result.frame, zoom);
    }
}

/// A zoom that all the lanes' circles fit in, if they share a screen and a centre.
fn zoom_that_fits(board: &Scoreboard) -> Option<Zoom> {
    const FILL: f32 = 0.8;
    let own = |Score { result, outline, .. }: &Score| {
        let Circle { centre: (x, y), radius } = outline.as_ref()?.circle;
        let place = |x, y| {
            let [x, y] = result.frame.place_of(result.picture.as_ref()?, [x, y])?;
            Some([x / result.frame.width as f32, y / result.frame.height as f32])
        };
        let (centre, corner) = (place(x, y)?, place(x + radius, y + radius)?);
        let reach = (corner[0] - centre[0]).max(corner[1] - centre[1]);
        Some(Zoom::new(centre, (FILL / 2.0 / reach).min(2.0)))
    };
    let scores = board.standings.iter().filter_map(|standing| standing.score.as_ref().ok());
    let zooms: Vec<Zoom> = scores.map(own).collect::<Option<_>>()?;
    zooms.first().copied().filter(|first| zooms.iter().all(|zoom| zoom == first))
}

fn draw_race(mut cx: UiContext, mut scene: ResMut<RaceScene>) {
    let scene = &mut *scene;
    cx.draw("race", |ui, cx| {
        let height = ui.available_height();
        let has_panels = !cx.is_touring() && !cx.is_presenting();
        if has_panels {
            egui::Panel::top("race header")
                .frame(theme::panel(theme::BACKGROUND))
                .show_separator_line(false)
                .show(ui, |ui| header::draw(ui, cx, scene));
        }
        if let Some(Ok(round)) = scene.player.round() {
            scene.viewer.read_keys(ui, round.playback.lane().frame());
            let usual = match scene.tab {
                ResultsTab::Scoreboard => ((scoreboard::height(round) + 56.0) / height).min(0.3),
                ResultsTab::TimeByRadius | ResultsTab::ErrorByAngle => 0.38,
            };
            let panel = SidePanel {
                name: if scene.tab == ResultsTab::Scoreboard { "scoreboard" } else { "plot" },
                side: egui::Panel::bottom,
                shares: [usual, 0.08, 0.6],
                room: height,
                fill: theme::PANEL,
            };
            if has_panels {
                panel.show(ui, cx, |ui, cx| results(ui, cx, scene));
            }
        }
        if let Some(round) = scene.player.round_mut().filter(|_| !cx.is_presenting()) {
            let margin = egui::Margin { left: 14, right: 14, top: 0, bottom: 8 };
            egui::Panel::bottom("race transport")
                .frame(theme::panel(theme::BACKGROUND).inner_margin(margin))
                .show_separator_line(false)
                .show(ui, |ui| transport(ui, round));
        }
        let frame = theme::panel(theme::BACKGROUND).inner_margin(egui::Margin::symmetric(14, 4));
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            if let Some(round) = scene.player.round_mut() {
                cx.regions.note(ui, Region::Screens, ui.max_rect());
                let clicked =
                    lanes::draw(ui, cx, round, &mut scene.viewer, scene.shows_true_circle);
                scene.clicked_lane = clicked.or(scene.clicked_lane);
            } else if scene.player.race().lanes.len() < *Race::LANES.start() {
                let lanes = &scene.player.race().lanes;
                let first = lanes.first().map_or_else(String::new, |lane| {
                    format!("Lane A is {}. ", cx.archive().title_of(&lane.entry))
                });
                widgets::waiting(ui, &format!("{first}A race needs two lanes: choose Add lane."));
            } else if let Some(Err(problem)) = scene.player.round() {
                widgets::problem(ui, problem);
            } else {
                widgets::waiting(ui, "Lining up…");
            }
        });
        if scene.player.needs_frame() {
            ui.request_repaint();
        }
    });
}

fn transport(ui: &mut Ui, round: &mut Round) {
    let finish = |number: usize| {
        let lane = round.lane(number)?;
        let label = if lane.is_over() { lanes::letter(number) } else { ' ' };
        Some(Tick { at: lane.end()?, label: label.to_string(), colour: theme::SERIES[number] })
    };
    let ticks: Vec<Tick> = (0..round.board.standings.len()).filter_map(finish).collect();
    widgets::transport(ui, &mut round.playback, &ticks);
}

fn results(ui: &mut Ui, cx: &mut UiContext, scene: &mut RaceScene) {
    let RaceScene { player, tab, .. } = scene;
    let has_radius = player.radius().is_some();
    let sweep = (*tab == ResultsTab::TimeByRadius).then(|| player.sweep().cloned()).flatten();
    let Some(Ok(round)) = player.round() else { return };
    let shown = *tab;
    ui.horizontal(|ui| {
        ui.selectable_value(tab, ResultsTab::Scoreboard, "Scoreboard");
        if has_radius {
            ui.selectable_value(tab, ResultsTab::TimeByRadius, "Time against radius");
        }
        if round.board.standings.iter().any(|standing| standing.outline().is_some()) {
            ui.selectable_value(tab, ResultsTab::ErrorByAngle, "Error against angle");
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let pending = round.is_provisional().then(|| "Still timing a long lane…".to_owned());
            let note = pending.or_else(|| round.board.estimate_note()).unwrap_or_default();
            ui.add(egui::Label::new(theme::note(note)).truncate());
        });
    });
    cx.regions.note(
        ui,
        Region::Results,
        ui.available_rect_before_wrap().expand2(egui::vec2(10.0, 4.0)),
    );
    match (shown, sweep) {
        (ResultsTab::Scoreboard, _) => scoreboard::draw(ui, round),
        (ResultsTab::ErrorByAngle, _) => plots::error_by_angle(ui, round),
        (ResultsTab::TimeByRadius, Some(sweep)) => plots::time_by_radius(ui, round, &sweep),
        (ResultsTab::TimeByRadius, None) => {
            widgets::waiting(ui, "Running every lane at every radius…");
        }
    }
}
