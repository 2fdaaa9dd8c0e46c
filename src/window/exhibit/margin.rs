//! The source's margin: each line's count and share of the time.

use bevy_egui::egui::{self, Align2, Rect, Ui, pos2, vec2};
use octant_machine::{PeriodTime, SiteId};

use super::run::Run;
use crate::window::theme;
use crate::window::widgets::code::ROW_HEIGHT;

pub(super) const WIDTH: f32 = 60.0;
const COUNT_WIDTH: f32 = 30.0;

/// How often a line's first statement has run, and the share of the time that its statements took.
pub(super) fn draw(ui: &Ui, row: Rect, sites: &[SiteId], run: &Run) {
    let (Some(trace), Some(&first), None) = (run.observer.trace(), sites.first(), run.tracing)
    else {
        return;
    };
    let now = run.lane().timeline.now();
    let count = trace.profile(first, now).count;
    if count == 0 {
        return;
    }
    let time =
        sites.iter().fold(PeriodTime::ZERO, |sum, &site| sum + trace.profile(site, now).time);
    let share = (time.as_secs_f64() / now.as_secs_f64().max(1e-9)).min(1.0) as f32;
    let count = match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{}M", count / 1_000_000),
    };
    let at = |x: f32| pos2(row.left() + x, row.center().y);
    let bar = Rect::from_min_size(row.min + vec2(0.0, 2.0), vec2(WIDTH * share, ROW_HEIGHT - 4.0));
    let (painter, font) = (ui.painter(), egui::FontId::monospace(10.5));
    painter.rect_filled(bar, 2, theme::ACCENT_WASH);
    painter.text(at(COUNT_WIDTH - 2.0), Align2::RIGHT_CENTER, count, font.clone(), theme::MUTED);
    if share >= 0.005 {
        painter.text(
            at(WIDTH - 3.0),
            Align2::RIGHT_CENTER,
            format!("{:.0}%", share * 100.0),
            font,
            theme::ACCENT,
        );
    }
}
