//! The table under a race. A lane's figures appear when it is over.

use bevy_egui::egui::{self, Align2, Rect, Sense, Ui, vec2};
use octant_player::{Column, Round};

use super::lanes;
use crate::window::theme;

const ROW_HEIGHT: f32 = 19.0;
const LEAST_GAP: f32 = 9.0;
const BADGE_WIDTH: f32 = 24.0;

pub(super) fn height(round: &Round) -> f32 {
    (round.board.standings.len() + 1) as f32 * ROW_HEIGHT
}

pub(super) fn draw(ui: &mut Ui, round: &Round) {
    let (standings, columns) = (&round.board.standings, round.board.columns());
    let is_over = |lane: usize| round.is_over(lane);
    let mut order: Vec<usize> = (0..standings.len()).collect();
    order
        .sort_by_key(|&lane| standings[lane].place.filter(|_| is_over(lane)).unwrap_or(usize::MAX));

    let measure =
        |text: String| ui.painter().layout_no_wrap(text, theme::small_font(), theme::TEXT).size().x;
    let natural = |column: &&Column| {
        let figures = standings.iter().map(|standing| (column.figure)(standing).to_string());
        figures.chain([column.heading.to_owned()]).map(measure).fold(0.0, f32::max)
    };
    let widths: Vec<f32> = columns.iter().map(natural).collect();
    let needed = widths.iter().sum::<f32>() + BADGE_WIDTH;
    let gap = ((ui.available_width() - needed) / columns.len() as f32).max(LEAST_GAP);

    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let (_, table) =
            ui.allocate_space(vec2(needed + gap * columns.len() as f32 - 1.0, height(round)));
        let row = |index: usize| {
            Rect::from_min_size(
                table.min + vec2(0.0, index as f32 * ROW_HEIGHT),
                vec2(table.width(), ROW_HEIGHT),
            )
        };
        for index in (1..=order.len()).step_by(2) {
            ui.painter().rect_filled(row(index), 2, theme::BACKGROUND);
        }
        let mut left = table.left();
        for (column, width) in columns.iter().zip(widths) {
            let indent = if column.is_text() { BADGE_WIDTH } else { 0.0 };
            let (x, anchor) = if column.is_text() {
                (left + indent, Align2::LEFT_CENTER)
            } else {
                (left + width, Align2::RIGHT_CENTER)
            };
            let write = |index: usize, text: String, colour| {
                ui.painter().text(
                    egui::pos2(x, row(index).center().y),
                    anchor,
                    text,
                    theme::small_font(),
                    colour,
                )
            };
            let heading = write(0, column.heading.to_owned(), theme::MUTED);
            ui.interact(heading, ui.id().with(column.key), Sense::hover())
                .on_hover_text(column.meaning);
            for (index, &lane) in (1..).zip(&order) {
                if column.is_text() {
                    lanes::badge(ui, egui::pos2(left + 8.0, row(index).center().y), lane);
                }
                if is_over(lane) || column.is_text() {
                    let colour =
                        if column.key == "period_seconds" { theme::ACCENT } else { theme::TEXT };
                    write(index, (column.figure)(&standings[lane]).to_string(), colour);
                }
            }
            left += indent + width + gap;
        }
    });
}
