//! The lanes' screens, each with its running statement, counts and place.

use std::time::Duration;

use bevy_egui::egui::{self, Align2, Rect, Sense, Ui, Vec2, vec2};
use octant_archive::View;
use octant_machine::Stop;
use octant_race::Figure;

use super::heat::Heat;
use crate::window::desk::Desk;
use crate::window::screen::{Picture, Viewer, authorship};
use crate::window::{Order, theme, widgets};

const GAP: f32 = 12.0;
const TITLE_HEIGHT: f32 = 24.0;
const FOOT_HEIGHT: f32 = 34.0;
/// Beside a screen, the text needs this much.
const SIDE_WIDTH: f32 = 128.0;
const TRACE_BUDGET: Duration = Duration::from_millis(8);

/// Lanes have letters, so that they are not told apart by colour alone or confused with places.
pub(super) fn letter(lane: usize) -> char {
    char::from(b'A' + lane as u8)
}

pub(super) fn badge(ui: &Ui, centre: egui::Pos2, lane: usize) {
    ui.painter().rect_filled(
        Rect::from_center_size(centre, Vec2::splat(16.0)),
        3,
        theme::SERIES[lane],
    );
    ui.painter().text(
        centre,
        Align2::CENTER_CENTER,
        letter(lane),
        theme::small_font(),
        theme::WELL,
    );
}

/// Where a lane's parts go.
struct Berth {
    title: Rect,
    screen: Rect,
    text: Rect,
}

/// The arrangement that gives the largest screens, with the text under or beside each.
fn berths(room: Rect, count: usize) -> Vec<Berth> {
    let plan = |(columns, is_beside): (usize, bool)| {
        let grid = vec2(columns as f32, count.div_ceil(columns) as f32);
        let cell = (room.size() + Vec2::splat(GAP)) / grid - Vec2::splat(GAP);
        let taken = if is_beside {
            vec2(SIDE_WIDTH, TITLE_HEIGHT)
        } else {
            vec2(0.0, TITLE_HEIGHT + FOOT_HEIGHT)
        };
        let height = (cell.y - taken.y).min((cell.x - taken.x) * 0.75).max(12.0);
        (height, columns, is_beside, cell, taken)
    };
    // Beside the screen there is room for all the counts, which is worth a slightly smaller one.
    let merit = |height: f32, is_beside| if is_beside { height * 1.2 } else { height };
    let plans = (1..=count)
        .map(|rows| count.div_ceil(rows))
        .flat_map(|columns| [(columns, true), (columns, false)])
        .map(plan);
    let Some((height, columns, is_beside, cell, taken)) =
        plans.max_by(|a, b| merit(a.0, a.2).total_cmp(&merit(b.0, b.2)))
    else {
        return Vec::new();
    };
    let screen_size = vec2(height / 0.75, height);
    let used = vec2(if is_beside { cell.x } else { screen_size.x }, height + taken.y);
    let berth = |lane: usize| {
        let place = vec2((lane % columns) as f32, (lane / columns) as f32);
        let whole = Rect::from_min_size(
            room.min + place * (cell + Vec2::splat(GAP)) + (cell - used) / 2.0,
            used,
        );
        let (title, rest) = whole.split_top_bottom_at_y(whole.top() + TITLE_HEIGHT);
        let screen = Rect::from_min_size(rest.min, screen_size);
        let text = if is_beside {
            rest.with_min_x(screen.right() + 10.0)
        } else {
            rest.with_min_y(screen.bottom() + 2.0)
        };
        Berth { title, screen, text }
    };
    (0..count).map(berth).collect()
}

pub(super) fn draw(
    ui: &mut Ui,
    desk: &mut Desk,
    heat: &mut Heat,
    viewer: &mut Viewer,
    shows_true_circle: bool,
) {
    for (index, berth) in
        berths(ui.available_rect_before_wrap(), heat.names.len()).into_iter().enumerate()
    {
        title(ui, desk, heat, index, berth.title);
        let mut look = desk.settings.look();
        // Errors are measured in pixels, so they are shown in plain square ones.
        if shows_true_circle {
            (look.clean, look.square_pixels) = (true, true);
        }
        let frame = heat.playback.lanes[index].frame().clone();
        let pointing = viewer.show(
            ui,
            &mut desk.screens,
            egui::Id::new(("lane", index)),
            berth.screen,
            Picture::plain(&frame, look),
        );
        let score = &heat.board.standings[index].score;
        if let (true, Some(outline), Some(picture)) =
            (shows_true_circle, &score.outline, &score.course.picture)
        {
            pointing.overlay(ui, &frame, picture, outline.circle);
        }
        if pointing.response.clicked() || viewer.is_inspecting && pointing.response.hovered() {
            heat.lead_with(index);
        }

        let lane = &heat.playback.lanes[index];
        let pixel = pointing.pixel.filter(|_| viewer.is_inspecting && index == heat.leader);
        let author = pixel.and_then(|pixel| {
            heat.observer
                .catch_up(&lane.timeline, TRACE_BUDGET)
                .inspect_err(|_| ui.request_repaint())
                .ok()?;
            authorship(lane, &heat.observer, pixel)
        });
        describe(
            ui,
            heat,
            index,
            berth.text,
            author.as_ref().map(|author| author.sentence.as_str()),
        );
        if let Some(author) = author.filter(|_| pointing.is_chosen) {
            heat.playback.is_playing = false;
            heat.playback.seek(author.stamp.at);
            ui.request_repaint();
        }
    }
}

fn title(ui: &Ui, desk: &mut Desk, heat: &mut Heat, index: usize, rect: Rect) {
    let standing = &heat.board.standings[index];
    let response = ui.interact(rect, ui.id().with(index), Sense::click());
    let colour = if response.hovered() { theme::ACCENT } else { theme::TEXT };
    badge(ui, rect.left_center() + vec2(8.0, 0.0), index);
    let text = widgets::line_of_text(
        ui,
        rect.left_center() + vec2(22.0, 0.0),
        rect.width() - 22.0,
        &standing.title,
        theme::body_font(),
        colour,
    );
    if index == heat.leader && !heat.playback.is_playing {
        ui.painter().hline(text.x_range(), text.bottom(), (1.0, theme::MUTED));
    }
    widgets::focus_ring(ui, &response);
    let hint = format!(
        "{} ({}) on {}. Click to open it.",
        standing.title, standing.version, standing.model
    );
    if response.has_focus() {
        heat.lead_with(index);
    }
    if response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(hint).clicked() {
        desk.order(Order::show(View::Entry(heat.names[index].clone())));
    }
}

fn describe(ui: &Ui, heat: &Heat, index: usize, rect: Rect, author: Option<&str>) {
    let (lane, standing) = (&heat.playback.lanes[index], &heat.board.standings[index]);
    let (machine, course) = (lane.machine(), &standing.score.course);
    let code = egui::FontId::monospace(11.0);
    let headline = match (author, standing.place.zip(course.finish()), &course.stop) {
        (Some(author), ..) => (author.to_owned(), theme::small_font(), theme::POINTER),
        _ if !lane.is_over() => (
            lane.running_site().map_or("", |site| machine.sources().text(site)).to_owned(),
            code.clone(),
            theme::TEXT,
        ),
        (_, Some((place, time)), _) => {
            let suffix = ["st", "nd", "rd"].get(place - 1).unwrap_or(&"th");
            (format!("{place}{suffix}  ·  {time}"), theme::body_font(), theme::ACCENT)
        }
        (.., Stop::Failed(failure)) => {
            (failure.message.clone(), theme::small_font(), theme::TROUBLE)
        }
        _ => ("Did not finish".to_owned(), theme::small_font(), theme::MUTED),
    };
    let counters = if lane.is_over() { course.counters } else { machine.counters() };
    let counts = [
        (counters.iterations, "iterations"),
        (counters.square_roots, "roots"),
        (counters.divides, "divides"),
        (counters.trig_calls, "trig calls"),
        (counters.pixels, "pixels"),
    ];
    let counts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, name)| format!("{} {name}", Figure::Count(*count)));
    let note = |text: String| (text, theme::small_font(), theme::MUTED);
    let setting = (heat.radius_texts[index].clone(), code, theme::POINTER);
    let mut lines = vec![headline];
    if rect.height() > FOOT_HEIGHT {
        lines.extend(
            [setting].into_iter().filter(|line| !line.0.is_empty()).chain(counts.map(note)),
        );
        lines.push((standing.version.clone(), theme::small_font(), theme::FAINT));
    } else {
        lines.push(note(counts.collect::<Vec<_>>().join(" · ")));
    }
    let pitch = if rect.height() > FOOT_HEIGHT { 17.0 } else { 16.0 };
    for (row, (text, font, colour)) in
        lines.into_iter().enumerate().take((rect.height() / pitch + 0.1) as usize)
    {
        widgets::line_of_text(
            ui,
            rect.min + vec2(0.0, pitch * (row as f32 + 0.55)),
            rect.width(),
            &text,
            font,
            colour,
        );
    }
}
