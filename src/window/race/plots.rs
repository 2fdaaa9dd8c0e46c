//! Time against radius, and radial error against angle.

use bevy_egui::egui::{self, Ui};
use egui_plot::{GridInput, GridMark, Line, MarkerShape, Plot, Points};
use octant_machine::PeriodTime;
use octant_player::{Round, Sweep};

use super::lanes;
use crate::window::{theme, widgets};

const KEY_WIDTH: f32 = 210.0;
/// Each lane has a shape as well as a colour. The characters stand for them in the key.
const MARKERS: [(MarkerShape, char); 8] = [
    (MarkerShape::Circle, '●'),
    (MarkerShape::Square, '■'),
    (MarkerShape::Up, '▲'),
    (MarkerShape::Diamond, '◆'),
    (MarkerShape::Down, '▼'),
    (MarkerShape::Cross, '×'),
    (MarkerShape::Plus, '+'),
    (MarkerShape::Right, '▶'),
];

/// The lanes' key, at the right of a plot, and the plot's caption. Gives the lane that is pointed at in the key.
fn draw_key(ui: &mut Ui, round: &Round, caption: &str) -> Option<usize> {
    let mut pointed = None;
    let key = egui::Panel::right("key")
        .frame(egui::Frame::NONE)
        .resizable(false)
        .show_separator_line(false);
    key.exact_size(KEY_WIDTH).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().show(ui, |ui| {
            for (lane, standing) in round.board.standings.iter().enumerate() {
                let (rect, response) =
                    ui.allocate_exact_size(egui::vec2(KEY_WIDTH, 17.0), egui::Sense::click());
                let text =
                    format!("{} {}  {}", MARKERS[lane].1, lanes::letter(lane), standing.title);
                widgets::line_of_text(
                    ui,
                    rect.left_center() + egui::vec2(10.0, 0.0),
                    KEY_WIDTH - 12.0,
                    &text,
                    theme::small_font(),
                    theme::SERIES[lane],
                );
                widgets::focus_ring(ui, &response);
                pointed = pointed.or((response.hovered() || response.has_focus()).then_some(lane));
            }
        });
    });
    ui.label(theme::note(caption));
    pointed
}

fn plot(name: &str) -> Plot<'static> {
    Plot::new(name)
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
        .grid_color(theme::RULE)
}

/// Labelled grid lines at the multiples of `step`, or of a multiple of it if they would crowd.
fn every(step: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    const MOST_LINES: f64 = 10.0;
    move |GridInput { bounds: (least, most), .. }| {
        let step = step * ((most - least) / step / MOST_LINES).ceil().max(1.0);
        let multiples = (least / step).ceil() as i32..=(most / step).floor() as i32;
        multiples.map(|n| GridMark { value: f64::from(n) * step, step_size: step * 3.0 }).collect()
    }
}

fn markers(lane: usize, points: Vec<[f64; 2]>, radius: f32) -> Points<'static> {
    Points::new("", points).shape(MARKERS[lane].0).color(theme::SERIES[lane]).radius(radius)
}

pub(super) fn time_by_radius(ui: &mut Ui, round: &Round, sweep: &Sweep) {
    let pointed = draw_key(
        ui,
        round,
        "Time without setting the mode, tenfold at each line, against the radius in pixels",
    );
    let times = plot("time by radius")
        .y_grid_spacer(every(1.0))
        .x_grid_spacer(every(20.0))
        .y_axis_min_width(56.0);
    let times = times
        .y_axis_formatter(|mark, _| PeriodTime::from_secs_f64(10f64.powf(mark.value)).to_string());
    times.include_x(0.0).show(ui, |plot| {
        for (lane, times) in
            sweep.iter().enumerate().filter(|(lane, _)| pointed.is_none_or(|only| only == *lane))
        {
            let points: Vec<[f64; 2]> = times
                .iter()
                .map(|(radius, time)| [*radius, time.as_secs_f64().max(1e-7).log10()])
                .collect();
            plot.line(Line::new("", points.clone()).color(theme::SERIES[lane]).width(1.5));
            plot.points(markers(lane, points, 3.5));
        }
    });
}

/// The lanes draw mostly the same pixels, so one is shown in front of the others' grey.
pub(super) fn error_by_angle(ui: &mut Ui, round: &Round) {
    let caption = "Pixels outside the true circle, against degrees round it. Point at a lane in the key to bring it forward.";
    let standings = &round.board.standings;
    let mut lanes = [round.selected()].into_iter().chain(0..standings.len());
    let usual = lanes.find(|&lane| standings[lane].outline().is_some());
    let front = draw_key(ui, round, caption).or(usual).unwrap_or_default();
    let errors = plot("error by angle").x_grid_spacer(every(45.0)).y_grid_spacer(every(0.5));
    let errors =
        errors.y_axis_formatter(|mark, _| format!("{:+.1}", mark.value)).y_axis_min_width(36.0);
    errors.include_x(0.0).include_x(360.0).include_y(-0.6).include_y(0.6).show(ui, |plot| {
        for lane in (0..round.board.standings.len()).filter(|&lane| lane != front).chain([front]) {
            let Some(outline) = round.board.standings[lane].outline() else { continue };
            // A filled screen has an outline too, and far too many pixels in it to plot.
            let stride = outline.errors.len().div_ceil(2000).max(1);
            let points = outline.errors.iter().step_by(stride).copied().collect();
            plot.points(if lane == front {
                markers(lane, points, 2.0)
            } else {
                markers(lane, points, 1.0).color(theme::FAINT)
            });
        }
    });
}
