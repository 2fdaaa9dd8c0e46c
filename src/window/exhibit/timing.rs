//! Live times and counts, and where the time has gone.

use bevy_egui::egui::{self, Align2, Rect, RichText, Sense, Ui, vec2};
use octant_player::{Figure, Run};

use crate::window::{theme, widgets};

const ROW_HEIGHT: f32 = 15.5;

pub(super) fn in_one_line(ui: &mut Ui, run: &Run) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        let is_nonzero = |figure: &Figure| *figure != Figure::Count(0);
        for (name, figure) in run
            .figures()
            .into_iter()
            .filter(|(name, figure)| is_nonzero(figure) && !name.starts_with("Setting"))
        {
            ui.add(egui::Label::new(RichText::new(format!("{name} {figure}")).small()).extend());
        }
    });
}

pub(super) fn in_brief(ui: &mut Ui, run: &Run) {
    ui.spacing_mut().item_spacing.y = 1.0;
    in_one_line(ui, run);
    time_split(ui, run);
}

pub(super) fn draw(ui: &mut Ui, run: &Run) {
    ui.spacing_mut().item_spacing.y = 0.0;
    row(ui, run.lane().machine().model(), "", theme::FAINT);
    for (name, figure) in run.figures() {
        row(ui, name, &figure.to_string(), theme::MUTED);
    }
    ui.add_space(6.0);
    match run.playback.trace_progress() {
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
    let Some(split) = run.playback.time_split() else { return };
    let parts = split.into_iter().zip(theme::SERIES).filter(|(part, _)| part.share > 0.0);
    let shares: Vec<_> = parts.map(|(part, colour)| (part.name, part.share, colour)).collect();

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
