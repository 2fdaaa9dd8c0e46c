//! An entry in the kiosk: its picture alone or, if the step asks, with the lines that are running.

use bevy_egui::egui::{self, Align2, Rect, Ui, vec2};
use octant_archive::Panel;
use octant_player::Run;

use super::ExhibitScene;
use crate::window::context::UiContext;
use crate::window::screen::Picture;
use crate::window::{theme, widgets};

/// Above and below the running one.
const LINES_AROUND: usize = 2;
const LINE_HEIGHT: f32 = 16.0;

pub(super) fn draw(ui: &mut Ui, cx: &mut UiContext, scene: &mut ExhibitScene) {
    let frame = egui::Frame::new().fill(theme::BACKGROUND).inner_margin(6);
    egui::CentralPanel::default().frame(frame).show(ui, |ui| {
        let mut room = ui.available_rect_before_wrap();
        let Ok(run) = scene.player.run() else {
            return widgets::waiting(ui, "This program does not run.");
        };
        if cx.navigator.tour.as_ref().is_some_and(|at| at.step().cue.panel == Some(Panel::Source)) {
            let height = (2 * LINES_AROUND + 1) as f32 * LINE_HEIGHT + 14.0;
            let lines;
            (room, lines) = room.split_top_bottom_at_y(room.bottom() - height);
            running_lines(
                ui,
                run,
                lines.with_min_y(lines.top() + 6.0),
                &mut scene.first_line_shown,
            );
        }
        let picture = Picture::plain(run.lane().frame(), cx.settings.look());
        let picture = Picture { zoom: scene.viewer.zoom, ..picture };
        cx.screens.paint(ui, "screen".into(), picture.fit(ui, room), picture);
    });
}

/// They scroll only when the running line leaves them, so that a loop stands still.
fn running_lines(ui: &Ui, run: &Run, rect: Rect, first: &mut usize) {
    ui.painter().rect_filled(rect, 4, theme::INSET);
    let sources = run.lane().machine().sources();
    let running = run.lane().running_site();
    let source = sources.file(running.map(|site| sources.site(site).file).unwrap_or_default());
    let (current, count) = (running.map(|site| sources.line(site)), 2 * LINES_AROUND + 1);
    if let Some(current) = current.filter(|line| !(*first..*first + count).contains(line)) {
        *first = current.saturating_sub(LINES_AROUND);
    }
    *first = (*first).clamp(1, source.line_count().saturating_sub(count) + 1);
    let painter = ui.painter().with_clip_rect(rect);
    for (row, line) in (*first..=source.line_count()).take(count).enumerate() {
        let top = rect.min + vec2(0.0, 4.0 + row as f32 * LINE_HEIGHT);
        let strip = Rect::from_min_size(top, vec2(rect.width(), LINE_HEIGHT));
        let is_running = current == Some(line);
        if is_running {
            painter.rect_filled(strip, 0, theme::ACCENT_FILL);
        }
        let text = &source.text()[source.line_span(line).range()];
        let text = &text[..text.floor_char_boundary(200)];
        let ink = if is_running { theme::ACCENT } else { theme::TEXT };
        painter.text(
            strip.left_center() + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            text,
            theme::code_font(),
            ink,
        );
    }
}
