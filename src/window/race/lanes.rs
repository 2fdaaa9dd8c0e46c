//! The lanes' screens, each with its running statement, counts and place.

use bevy_egui::egui::{self, Align2, Rect, Sense, Ui, Vec2, vec2};
use octant_archive::View;
use octant_player::{Command, Figure, Lane, Round, Score};

use crate::window::context::UiContext;
use crate::window::screen::{Picture, Viewer};
use crate::window::{UiCommand, theme, widgets};

const GAP: f32 = 12.0;
const TITLE_HEIGHT: f32 = 24.0;
const FOOT_HEIGHT: f32 = 34.0;
/// Beside a screen, the text needs this much.
const SIDE_WIDTH: f32 = 128.0;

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
        theme::INSET,
    );
}

/// Where a lane's parts go.
struct LaneLayout {
    title: Rect,
    screen: Rect,
    text: Rect,
}

/// The arrangement that gives the largest screens, with the text under or beside each.
fn layouts(room: Rect, count: usize) -> Vec<LaneLayout> {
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
    let layout = |lane: usize| {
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
        LaneLayout { title, screen, text }
    };
    (0..count).map(layout).collect()
}

/// Gives the lane that was clicked.
pub(super) fn draw(
    ui: &mut Ui,
    cx: &mut UiContext,
    round: &mut Round,
    viewer: &mut Viewer,
    shows_true_circle: bool,
) -> Option<usize> {
    let mut clicked = None;
    let mut look = cx.settings.look();
    // Errors are measured in pixels, so they are shown in plain square ones.
    if shows_true_circle {
        (look.clean, look.square_pixels) = (true, true);
    }
    let layouts = layouts(ui.available_rect_before_wrap(), round.board.standings.len());
    for (index, layout) in layouts.into_iter().enumerate() {
        title(ui, cx, round, index, layout.title);
        let Some(frame) = round.lane(index).map(|lane| lane.frame().clone()) else {
            let remark = round.board.standings[index].remark().unwrap_or_default();
            widgets::blank_screen(ui, layout.screen, &format!("⚠ It {remark}"));
            continue;
        };
        let (id, picture) = (egui::Id::new(("lane", index)), Picture::plain(&frame, look));
        let screen = viewer.show(ui, &mut cx.screens, id, layout.screen, picture);
        round.lane(index).into_iter().for_each(|lane| screen.pixel_grid(ui, lane));
        if shows_true_circle
            && let Ok(Score { result, outline: Some(outline), .. }) =
                &round.board.standings[index].score
            && let Some(picture) = &result.picture
        {
            screen.overlay(ui, &frame, picture, outline.circle);
        }
        clicked = clicked.or(screen.response.clicked().then_some(index));
        let is_pointed = viewer.is_inspecting && screen.response.hovered();
        if index != round.selected() && (screen.response.clicked() || is_pointed) {
            round.select(index);
            ui.request_repaint();
        }

        let pixel = screen.pixel.filter(|_| viewer.is_inspecting && index == round.selected());
        let author = pixel.and_then(|pixel| round.playback.author_of(pixel));
        if let Some(lane) = round.lane(index) {
            let sentence = author.as_ref().map(|author| author.sentence.as_str());
            describe(ui, round, (index, lane), layout.text, sentence);
        }
        if let Some(author) = author.filter(|_| screen.is_chosen) {
            round.playback.execute(Command::Seek(author.stamp.at));
            ui.request_repaint();
        }
    }
    clicked
}

fn title(ui: &Ui, cx: &mut UiContext, round: &mut Round, index: usize, rect: Rect) {
    let standing = &round.board.standings[index];
    let response = ui.interact(rect, ui.id().with(index), Sense::click());
    let colour =
        if response.hovered() && !cx.is_presenting() { theme::ACCENT } else { theme::TEXT };
    badge(ui, rect.left_center() + vec2(8.0, 0.0), index);
    let text = widgets::line_of_text(
        ui,
        rect.left_center() + vec2(22.0, 0.0),
        rect.width() - 22.0,
        &standing.title,
        theme::body_font(),
        colour,
    );
    if index == round.selected() && !round.playback.is_playing() {
        ui.painter().hline(text.x_range(), text.bottom(), (1.0, theme::MUTED));
    }
    widgets::focus_ring(ui, &response);
    let model = standing.model.as_ref().map_or_else(String::new, |model| format!(" on {model}"));
    let hint = format!("{} ({}){model}. Click to open it.", standing.title, standing.version);
    if response.has_focus() {
        round.select(index);
    }
    if !cx.is_presenting()
        && response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(hint).clicked()
    {
        cx.send(UiCommand::show(View::Entry(round.lineup.race.lanes[index].entry.clone())));
    }
}

fn describe(
    ui: &Ui,
    round: &Round,
    (index, lane): (usize, &Lane),
    rect: Rect,
    author: Option<&str>,
) {
    let (standing, machine) = (&round.board.standings[index], lane.machine());
    let code = egui::FontId::monospace(11.0);
    let headline = match (author, standing.place.zip(standing.finish()), standing.error()) {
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
        (.., Some(error)) => (error.to_owned(), theme::small_font(), theme::ERROR),
        _ => ("Did not finish".to_owned(), theme::small_font(), theme::MUTED),
    };
    let result = standing.result().filter(|_| lane.is_over());
    let counters = result.map_or_else(|| machine.counters(), |result| result.counters);
    let counts = [
        (counters.iterations, "iteration"),
        (counters.square_roots, "root"),
        (counters.divides, "divide"),
        (counters.trig_calls, "trig call"),
        (counters.pixels, "pixel"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, name)| {
        format!("{} {name}{}", Figure::Count(*count), if *count == 1 { "" } else { "s" })
    });
    let note = |text: String| (text, theme::small_font(), theme::MUTED);
    let radius = round.radius_text(index).to_owned();
    let setting = (radius, code, theme::POINTER);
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
