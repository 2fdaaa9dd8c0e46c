//! The source's margin: each line's count, its share of the time, and its breakpoint.

use bevy_egui::egui::{self, Align2, Rect, Sense, Ui, pos2, vec2};
use octant_machine::SiteId;
use octant_player::Run;

use crate::window::theme;
use crate::window::widgets::code::ROW_HEIGHT;

pub(super) const WIDTH: f32 = 60.0;
const COUNT_WIDTH: f32 = 30.0;

/// How often a line's first statement has run, and the share of the time that its statements took.
pub(super) fn draw(ui: &Ui, row: Rect, sites: &[SiteId], run: &Run) {
    let Some((count, share)) = run.playback.line_profile(sites) else { return };
    let count = match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{}M", count / 1_000_000),
    };
    let at = |x: f32| pos2(row.left() + x, row.center().y);
    let bar = Rect::from_min_size(row.min + vec2(0.0, 2.0), vec2(WIDTH * share, ROW_HEIGHT - 4.0));
    let (painter, font) = (ui.painter(), egui::FontId::monospace(10.5));
    painter.rect_filled(bar, 2, theme::ACCENT_FILL);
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

/// A dot at the right of `gutter`. Gives the line's first statement if the gutter was clicked.
pub(super) fn breakpoint(ui: &Ui, gutter: Rect, sites: &[SiteId], run: &Run) -> Option<SiteId> {
    let site = *sites.first()?;
    let response = ui.interact(gutter, ui.id().with(("breakpoint", site)), Sense::CLICK);
    let centre = gutter.right_center() - vec2(8.0, 0.0);
    if run.playback.breakpoints().contains(&site) {
        ui.painter().circle_stroke(centre, 5.5, (2.0, theme::ERROR));
    } else if response.hovered() {
        ui.painter().circle_stroke(centre, 5.5, (1.0, theme::MUTED));
    }
    response.on_hover_text("Pause when this line is reached").clicked().then_some(site)
}
