//! Live times and counts, and where the time has gone.

use bevy_egui::egui::{self, Align2, Rect, RichText, Sense, Ui, vec2};
use octant_machine::{PeriodTime, Work};
use octant_race::Figure;

use super::run::Run;
use crate::window::{theme, widgets};

const ROW_HEIGHT: f32 = 16.5;

fn figures(run: &Run) -> Vec<(&'static str, Figure)> {
    let machine = run.lane().machine();
    let counters = machine.counters();
    let elapsed =
        if machine.times_are_estimates() { "Period time, estimated" } else { "Period time" };
    let mut figures = vec![(elapsed, Figure::Time(run.playback.clock().min(machine.now())))];
    figures.extend(run.published.map(|time| ("Published", Figure::Quoted(time))));
    figures.extend([
        ("Setting the mode", Figure::Time(counters.mode_setting)),
        ("Iterations", Figure::Count(counters.iterations)),
        ("Square roots", Figure::Count(counters.square_roots)),
        ("Divides", Figure::Count(counters.divides)),
        ("Pixels", Figure::Count(counters.pixels)),
    ]);
    figures
}

pub(super) fn in_one_line(ui: &mut Ui, run: &Run) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        let is_telling = |figure: &Figure| *figure != Figure::Count(0);
        for (name, figure) in figures(run)
            .into_iter()
            .filter(|(name, figure)| is_telling(figure) && !name.starts_with("Setting"))
        {
            ui.add(egui::Label::new(RichText::new(format!("{name} {figure}")).small()).extend());
        }
    });
}

pub(super) fn draw(ui: &mut Ui, run: &Run) {
    ui.spacing_mut().item_spacing.y = 0.0;
    row(ui, run.lane().machine().model(), "", theme::FAINT);
    for (name, figure) in figures(run) {
        row(ui, name, &figure.to_string(), theme::MUTED);
    }
    ui.add_space(6.0);
    match run.tracing {
        Some(share) => row(ui, "Tracing", &format!("{:.0}%", share * 100.0), theme::FAINT),
        None => time_split(ui, run),
    }
}

fn row(ui: &mut Ui, name: &str, value: &str, colour: egui::Color32) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width() - 4.0, ROW_HEIGHT));
    let value = ui.painter().text(
        rect.right_center(),
        Align2::RIGHT_CENTER,
        value,
        theme::code_font(),
        theme::TEXT,
    );
    widgets::line_of_text(
        ui,
        rect.left_center(),
        rect.width() - value.width() - 4.0,
        name,
        theme::small_font(),
        colour,
    );
}

fn time_split(ui: &mut Ui, run: &Run) {
    let Some(trace) = run.observer.trace() else { return };
    let whole = run.lane().timeline.now();
    let kinds = [
        ("Arithmetic", Work::Arithmetic),
        ("Drawing", Work::Drawing),
        ("ANTIC", Work::Display),
        ("Waiting", Work::Waiting),
    ];
    let mut parts = kinds.map(|(name, kind)| (name, trace.time_in(kind))).to_vec();
    parts.insert(2, ("Overhead", parts.iter().fold(whole, |rest, &(_, time)| rest - time)));
    let total = parts.iter().map(|(_, time)| time.as_secs_f64()).sum::<f64>();
    let parts =
        parts.into_iter().zip(theme::SERIES).filter(|((_, time), _)| *time > PeriodTime::ZERO);
    let shares: Vec<_> = parts
        .map(|((name, time), colour)| (name, (time.as_secs_f64() / total) as f32, colour))
        .collect();

    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width() - 4.0, 7.0), Sense::hover());
    let mut left = bar.left();
    for &(_, share, colour) in &shares {
        let right = left + bar.width() * share;
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(left..=(right - 1.0).max(left), bar.y_range()),
            1,
            colour,
        );
        left = right;
    }
    ui.add_space(3.0);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ui.horizontal_wrapped(|ui| {
        for (name, share, colour) in shares.into_iter().filter(|&(_, share, _)| share >= 0.005) {
            ui.add(
                egui::Label::new(
                    theme::note(format!("{name} {:.0}%", share * 100.0)).color(colour),
                )
                .extend(),
            );
        }
    });
}
