//! Which routines the files share: a column for each routine, and the files in date order.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, Rect, Sense, Ui, pos2, vec2};
use octant_archive::{Archive, Cue, Family, KioskView, Lineage, Listing, Member, Relation, View};
use octant_player::Task;

use super::context::UiContext;
use super::navigation::{self, Scene};
use super::{Layer, UiCommand, tasks, theme, widgets};

const FILE_WIDTH: f32 = 400.0;
const COLUMN_WIDTH: f32 = 104.0;
const HEAD_HEIGHT: f32 = 54.0;
const ROW_HEIGHT: f32 = 27.0;
const NODE_RADIUS: f32 = 10.0;
const MOST_FILES_AT_FIRST: usize = 40;
const LEGEND: &str = "A filled mark is a new wording of a routine, and a hollow one repeats the wording \
    with its number. Click a mark for the diff, or a routine for its files alone.";

pub(super) fn plugin(app: &mut App) {
    let chart = draw_chart.run_if(in_state(Scene::Lineage));
    app.add_systems(EguiPrimaryContextPass, chart.in_set(Layer::Scene));
    app.add_systems(OnExit(Scene::Lineage), navigation::remove::<LineageScene>);
}

#[derive(Resource)]
pub struct LineageScene {
    reading: Task<Lineage>,
    lineage: Option<Lineage>,
    /// The routine whose files alone are listed.
    chosen: Option<usize>,
    /// The files listed, in order.
    rows: Option<Vec<usize>>,
}

impl LineageScene {
    pub fn open(archive: &Archive) -> Self {
        let archive = archive.clone();
        Self {
            reading: tasks::COMPUTE.start(move |worker| Lineage::of(&archive, worker)),
            lineage: None,
            chosen: None,
            rows: None,
        }
    }
}

fn draw_chart(mut cx: UiContext, mut chart: ResMut<LineageScene>) {
    let LineageScene { reading, lineage, chosen, rows } = &mut *chart;
    if let Some(read) = reading.poll() {
        // With hundreds of files the whole chart is mostly gaps, so it opens on one routine.
        *chosen = (files_with(&read, None).len() > MOST_FILES_AT_FIRST).then_some(0);
        *lineage = Some(read);
    }
    cx.draw("lineage", |ui, cx| {
        let frame = theme::panel(theme::BACKGROUND).inner_margin(egui::Margin::symmetric(28, 16));
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            ui.label(theme::title("Lineage"));
            let Some(lineage) = lineage else {
                return widgets::waiting(ui, "Reading every file…");
            };
            if lineage.families.is_empty() {
                return widgets::waiting(ui, "No routine is in more than one file.");
            }
            let archive = cx.archive().clone();
            ui.columns(2, |columns| {
                columns[0].label(theme::caption("Computed from the sources"));
                columns[0].vertical(|ui| ui.label(LEGEND));
                if !archive.documented_lineage().is_empty() {
                    columns[1].label(theme::caption("Documented"));
                    columns[1].vertical(|ui| cx.markdown(ui, archive.documented_lineage()));
                }
            });
            let files = rows.get_or_insert_with(|| files_with(lineage, *chosen));
            if let Some(caveat) = Listing::caveat(files.iter().map(|&file| &lineage.files[file])) {
                ui.label(theme::note(caveat).color(theme::ACCENT));
            }
            if let Some(family) = table(ui, cx, lineage, files, *chosen) {
                (*chosen, *rows) = (Some(family).filter(|_| *chosen != Some(family)), None);
                ui.request_repaint();
            }
        });
    });
}

fn files_with(lineage: &Lineage, chosen: Option<usize>) -> Vec<usize> {
    let families =
        chosen.map_or(&lineage.families[..], |family| &lineage.families[family..=family]);
    let mut files: Vec<usize> =
        families.iter().flat_map(|family| &family.members).map(|member| member.file).collect();
    files.sort_unstable();
    files.dedup();
    files
}

/// The headings and the files' names stay in view. Gives the routine whose heading was clicked.
fn table(
    ui: &mut Ui,
    cx: &mut UiContext,
    lineage: &Lineage,
    files: &[usize],
    chosen: Option<usize>,
) -> Option<usize> {
    let size = vec2(
        FILE_WIDTH + lineage.families.len() as f32 * COLUMN_WIDTH,
        HEAD_HEIGHT + files.len() as f32 * ROW_HEIGHT,
    );
    let mut clicked = None;
    egui::ScrollArea::both().auto_shrink(false).show_viewport(ui, |ui, seen| {
        let (_, whole) = ui.allocate_space(size);
        let view = seen.translate(whole.min.to_vec2());
        let body = Rect::from_min_max(view.min + vec2(FILE_WIDTH, HEAD_HEIGHT), view.max);
        let span = |from: f32, to: f32, pitch: f32, count: usize| {
            (from / pitch) as usize..count.min((to / pitch) as usize + 2)
        };
        let rows = span(seen.top(), seen.bottom(), ROW_HEIGHT, files.len());
        let y = |row: usize| whole.top() + HEAD_HEIGHT + (row as f32 + 0.5) * ROW_HEIGHT;
        let within = |ui: &mut Ui, name: &str, clip: Rect| {
            let mut part = ui.new_child(egui::UiBuilder::new().id_salt(name));
            part.shrink_clip_rect(clip);
            part
        };
        let names = within(ui, "files", view.with_min_y(body.top()));
        for row in rows.clone() {
            let is_first_undated = row > 0
                && [row - 1, row].map(|row| lineage.files[files[row]].entry.date.is_some())
                    == [true, false];
            let rect = Rect::from_x_y_ranges(
                view.x_range(),
                y(row) - ROW_HEIGHT / 2.0..=y(row) + ROW_HEIGHT / 2.0,
            );
            file_row(&names, cx, &lineage.files[files[row]], rect, row, is_first_undated);
        }
        let (heads, marks) =
            (within(ui, "heads", view.with_min_x(body.left())), within(ui, "marks", body));
        for column in
            span(seen.left(), seen.right() - FILE_WIDTH, COLUMN_WIDTH, lineage.families.len())
        {
            let (family, x) = (
                &lineage.families[column],
                whole.left() + FILE_WIDTH + (column as f32 + 0.5) * COLUMN_WIDTH,
            );
            let head = Rect::from_center_size(
                pos2(x, view.top() + HEAD_HEIGHT / 2.0),
                vec2(COLUMN_WIDTH - 6.0, HEAD_HEIGHT - 8.0),
            );
            clicked =
                clicked
                    .or(heading(&heads, family, head, column, chosen == Some(column))
                        .then_some(column));
            let placed: Vec<(usize, &Member)> = family
                .members
                .iter()
                .filter_map(|m| Some((files.binary_search(&m.file).ok()?, m)))
                .collect();
            if let (Some(first), Some(last)) = (placed.first(), placed.last()) {
                marks.painter().vline(
                    x,
                    y(first.0).max(view.top())..=y(last.0).min(view.bottom()),
                    (2.0, theme::RULE),
                );
            }
            for &(row, member) in placed.iter().filter(|(row, _)| rows.contains(row)) {
                mark(&marks, cx, lineage, member, pos2(x, y(row)));
            }
        }
    });
    clicked
}

fn file_row(
    ui: &Ui,
    cx: &mut UiContext,
    listing: &Listing,
    rect: Rect,
    row: usize,
    is_first_undated: bool,
) {
    if row.is_multiple_of(2) {
        ui.painter().rect_filled(rect, 3, theme::PANEL);
    }
    if is_first_undated {
        ui.painter().hline(rect.x_range(), rect.top(), (1.5, theme::FAINT));
    }
    let response =
        ui.interact(rect.with_max_x(rect.left() + FILE_WIDTH), ui.id().with(row), Sense::click());
    let date = listing.entry.date.as_ref().map_or("undated", |date| date.day());
    let at = |x: f32| rect.left_center() + vec2(x, 0.0);
    let ink = if response.hovered() { theme::ACCENT } else { theme::TEXT };
    widgets::line_of_text(ui, at(8.0), 76.0, date, theme::small_font(), theme::MUTED);
    widgets::line_of_text(
        ui,
        at(88.0),
        FILE_WIDTH - 180.0,
        &listing.entry.title,
        theme::body_font(),
        ink,
    );
    widgets::line_of_text(
        ui,
        at(FILE_WIDTH - 88.0),
        86.0,
        &listing.standing(),
        theme::small_font(),
        theme::FAINT,
    );
    widgets::focus_ring(ui, &response);
    if response.clicked() {
        cx.send(UiCommand::show(View::Entry(listing.name())));
    }
}

/// Tells whether it was clicked.
fn heading(ui: &Ui, family: &Family, rect: Rect, column: usize, is_chosen: bool) -> bool {
    let response = ui.interact(rect, ui.id().with(column), Sense::click()).on_hover_text(format!(
        "{}: {}",
        family.name,
        family.summary()
    ));
    let fill = if is_chosen {
        theme::ACCENT_FILL
    } else if response.hovered() {
        theme::RULE
    } else {
        theme::RAISED
    };
    ui.painter().rect_filled(rect, 4, fill);
    let at = |down: f32| rect.min + vec2(8.0, down);
    widgets::line_of_text(
        ui,
        at(14.0),
        rect.width() - 12.0,
        &family.name,
        theme::body_font(),
        theme::TEXT,
    );
    widgets::line_of_text(
        ui,
        at(33.0),
        rect.width() - 12.0,
        &format!("{} files", family.file_count()),
        theme::small_font(),
        theme::MUTED,
    );
    widgets::focus_ring(ui, &response);
    response.clicked()
}

fn mark(ui: &Ui, cx: &mut UiContext, lineage: &Lineage, member: &Member, centre: egui::Pos2) {
    let rect = Rect::from_center_size(centre, egui::Vec2::splat(NODE_RADIUS * 2.0 + 4.0));
    let response =
        ui.interact(rect, ui.id().with((member.file, member.span.start)), Sense::click());
    let listing = &lineage.files[member.file];
    let (relation, earlier) = match member.relation {
        Relation::First => ("first appears here", None),
        Relation::SameAs(file) => ("is the same as in", Some(&lineage.files[file])),
        Relation::ChangedFrom(file) => ("is changed from", Some(&lineage.files[file])),
    };
    let (fill, ink) = if matches!(member.relation, Relation::SameAs(_)) {
        (theme::BACKGROUND, theme::ACCENT)
    } else {
        (theme::ACCENT, theme::INSET)
    };
    ui.painter().circle(
        centre,
        NODE_RADIUS + f32::from(u8::from(response.hovered())),
        fill,
        (1.5, theme::ACCENT),
    );
    ui.painter().text(centre, Align2::CENTER_CENTER, member.variant + 1, theme::small_font(), ink);
    widgets::focus_ring(ui, &response);
    let hint =
        format!("{} {relation} {}", member.name, earlier.map_or("", |other| &other.entry.title));
    if response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(hint).clicked() {
        let view = earlier.filter(|_| cx.offers(KioskView::Compare)).map_or_else(
            || View::Entry(listing.name()),
            |other| View::Diff(other.name(), listing.name()),
        );
        let cue = Cue { line: Some(listing.source.line_of(member.span.start)), ..default() };
        cx.send(UiCommand::Show(view, Box::new(cue)));
    }
}
