//! The rows of a diff, with unchanged stretches folded.

use std::collections::HashSet;

use bevy_egui::egui::{self, Align, Align2, Button, Color32, Rect, Sense, Stroke, Ui, vec2};
use octant_archive::{Diff, Layout, Line, Listing, Row, Side, Strictness};
use octant_machine::LexemeKind;
use octant_player::Task;

use crate::window::shortcuts::Shortcut;
use crate::window::widgets::code::{self, CodeLine, Emphasis, ROW_HEIGHT};
use crate::window::{tasks, theme, widgets};

const GUTTER: f32 = 58.0;
/// Folding fewer rows than this would save no room.
const SHORTEST_FOLD: usize = 4;

/// Signs and lines through or under the words say what the colours say.
struct ChangeStyle {
    sign: &'static str,
    row: Color32,
    words: Color32,
    ink: Color32,
}

const STYLES: [ChangeStyle; 2] = [
    ChangeStyle {
        sign: "−",
        row: Color32::from_rgb(42, 24, 21),
        words: Color32::from_rgb(102, 48, 42),
        ink: theme::ERROR,
    },
    ChangeStyle {
        sign: "+",
        row: Color32::from_rgb(18, 36, 28),
        words: Color32::from_rgb(30, 84, 56),
        ink: Color32::from_rgb(130, 220, 160),
    },
];

/// One line on the screen, of which a long row has several.
#[derive(Clone, Copy)]
struct ScreenLine {
    row: Row,
    pieces: [Option<Line>; 2],
    is_first: bool,
}

#[derive(Clone, Copy)]
enum Item {
    ScreenLine(ScreenLine),
    /// The row that it begins at, and how many it hides.
    Fold(usize, usize),
}

#[derive(Default)]
pub struct TextDiff {
    diff: Option<Diff>,
    /// How the latest diff was asked for. The one before stays on show while it is worked out.
    options: Option<(Layout, Strictness)>,
    comparing: Option<Task<Diff>>,
    is_unified: bool,
    /// Folds that have been opened, by their first row.
    opened: HashSet<usize>,
    items: Vec<Item>,
    /// Indices into `items`.
    changes: Vec<usize>,
    /// An index into `changes`.
    current: usize,
    reveals_current: bool,
    /// A line of the new text to start at.
    first_line: Option<usize>,
    /// Of a side's text, in characters.
    columns: usize,
}

impl TextDiff {
    pub fn starting_at(first_line: Option<usize>) -> Self {
        Self { first_line, ..Self::default() }
    }

    pub fn update(
        &mut self,
        listings: &[Listing; 2],
        layout: Layout,
        strictness: Strictness,
        is_unified: bool,
    ) {
        if self.options.replace((layout, strictness)) != Some((layout, strictness)) {
            let listings = listings.clone();
            let compare =
                move || Diff::new(listings.map(|listing| listing.page(layout)), strictness);
            self.comparing = Some(tasks::COMPUTE.start(|_| compare()));
        }
        let is_new =
            Task::finished(&mut self.comparing).map(|diff| self.diff = Some(diff)).is_some();
        if is_new {
            self.opened.clear();
        }
        if is_new || self.is_unified != is_unified {
            (self.is_unified, self.columns) = (is_unified, 0);
        }
    }

    fn arrange(&mut self) {
        let Some(diff) = &self.diff else { return };
        self.items.clear();
        for fold in diff.folds() {
            let (first, count) = (fold.rows.start, fold.rows.len());
            if fold.unchanged
                && count >= SHORTEST_FOLD
                && !self.opened.contains(&first)
                && !diff.is_same()
            {
                self.items.push(Item::Fold(first, count));
            } else {
                let rows = if self.is_unified {
                    diff.unified(fold.rows)
                } else {
                    diff.rows[fold.rows].to_vec()
                };
                self.items.extend(
                    rows.into_iter()
                        .flat_map(|row| screen_lines(diff, row, self.columns, self.is_unified)),
                );
            }
        }
        let is_changed = |index: usize| matches!(self.items.get(index), Some(Item::ScreenLine(line)) if line.row.changed);
        self.changes = (0..self.items.len())
            .filter(|&at| is_changed(at) && !is_changed(at.wrapping_sub(1)))
            .collect();
        self.current = self.current.min(self.changes.len().saturating_sub(1));
        if let Some(wanted) = self.first_line.take() {
            let number = |item: &Item| match item {
                Item::ScreenLine(ScreenLine {
                    row: Row { lines: [_, Some(line)], .. }, ..
                }) => Some(diff.sides[1].page.lines[*line].number),
                _ => None,
            };
            let is_past = |&at: &usize| {
                self.items[at..].iter().find_map(number).is_some_and(|line| line >= wanted)
            };
            self.current = self.changes.iter().position(is_past).unwrap_or(0);
            self.reveals_current = true;
        }
    }

    pub fn navigation(&mut self, ui: &mut Ui) {
        let count = self.changes.len();
        if count == 0 {
            ui.label(theme::muted(if self.diff.is_some() {
                "No differences."
            } else {
                "Comparing…"
            }));
            return;
        }
        for (sign, shortcut, step) in
            [("↑", Shortcut::Previous, count - 1), ("↓", Shortcut::Next, 1)]
        {
            if ui.add(Button::new(sign)).on_hover_text(shortcut.hint()).clicked()
                || shortcut.pressed(ui)
            {
                (self.current, self.reveals_current) = ((self.current + step) % count, true);
            }
        }
        ui.label(theme::muted(format!("Change {} of {count}", self.current + 1)));
    }

    pub fn draw(&mut self, ui: &mut Ui) {
        let view = ui.available_rect_before_wrap();
        let side_width = view.width() / if self.is_unified { 1.0 } else { 2.0 };
        let columns = code::columns_in(ui, side_width - GUTTER - 10.0);
        if std::mem::replace(&mut self.columns, columns) != columns {
            self.arrange();
            ui.request_repaint();
        }
        let Some(diff) = &self.diff else { return };
        let mut to_open = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).animated(false).show_rows(
            ui,
            ROW_HEIGHT,
            self.items.len(),
            |ui, seen| {
                let current = self.changes.get(self.current).copied();
                if let Some(index) = current.filter(|_| std::mem::take(&mut self.reveals_current)) {
                    let top = ui.cursor().top() + (index as f32 - seen.start as f32) * ROW_HEIGHT;
                    ui.scroll_to_rect(
                        Rect::from_x_y_ranges(view.x_range(), top..=top + ROW_HEIGHT),
                        Some(Align::Center),
                    );
                    ui.request_repaint();
                }
                for index in seen {
                    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                    match self.items[index] {
                        Item::Fold(first, count) => {
                            to_open = to_open.or(fold(ui, rect, first, count).then_some(first))
                        }
                        Item::ScreenLine(line) if self.is_unified => {
                            cell(ui, rect, diff, line, line.row.first().0)
                        }
                        Item::ScreenLine(line) => {
                            let (left, right) = rect.split_left_right_at_fraction(0.5);
                            [left, right]
                                .into_iter()
                                .zip(0..)
                                .for_each(|(half, side)| cell(ui, half, diff, line, side));
                            ui.painter().vline(right.left(), rect.y_range(), (1.0, theme::RULE));
                        }
                    }
                    if current == Some(index) {
                        ui.painter().rect_filled(
                            rect.with_max_x(rect.left() + 3.0),
                            0,
                            theme::ACCENT,
                        );
                    }
                }
            },
        );
        if let Some(first) = to_open {
            self.opened.insert(first);
            self.arrange();
        }
    }
}

/// Tells whether it was clicked.
fn fold(ui: &Ui, rect: Rect, first: usize, count: usize) -> bool {
    let response = ui
        .interact(rect, ui.id().with(first), Sense::click())
        .on_hover_cursor(egui::CursorIcon::PointingHand);
    ui.painter().rect_filled(
        rect.shrink2(vec2(0.0, 1.0)),
        0,
        if response.hovered() { theme::RAISED } else { theme::PANEL },
    );
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        format!("⋯ {count} unchanged lines ⋯"),
        theme::small_font(),
        theme::MUTED,
    );
    widgets::focus_ring(ui, &response);
    response.clicked()
}

fn screen_lines(diff: &Diff, row: Row, columns: usize, is_unified: bool) -> Vec<Item> {
    let wrapped = [0, 1].map(|side| {
        let page = &diff.sides[side].page;
        let line = row.lines[side].filter(|_| !is_unified || side == row.first().0);
        line.map_or_else(Vec::new, |line| page.wrap(page.lines[line], columns))
    });
    let line = |index| ScreenLine {
        row,
        pieces: wrapped.each_ref().map(|side| side.get(index).copied()),
        is_first: index == 0,
    };
    (0..wrapped[0].len().max(wrapped[1].len())).map(line).map(Item::ScreenLine).collect()
}

fn cell(
    ui: &Ui,
    rect: Rect,
    diff: &Diff,
    ScreenLine { row, pieces, is_first }: ScreenLine,
    side: usize,
) {
    let (Side { page, changes }, style) = (&diff.sides[side], &STYLES[side]);
    let Some(index) = row.lines[side] else {
        ui.painter().rect_filled(rect, 0, theme::BACKGROUND);
        return;
    };
    // A blank line is no change for standing beside one.
    let is_filler = page.text(page.lines[index].span).is_empty() && !row.lines.contains(&None);
    let is_changed = row.changed && !is_filler;
    let at = |x: f32| rect.left_center() + vec2(x, 0.0);
    if is_changed {
        ui.painter().rect_filled(rect, 0, style.row);
    }
    let Some(piece) = pieces[side] else { return };
    if is_changed {
        ui.painter().text(
            at(GUTTER - 10.0),
            Align2::CENTER_CENTER,
            style.sign,
            theme::code_font(),
            style.ink,
        );
    }
    if is_first && page.is_numbered(index) {
        ui.painter().text(
            at(GUTTER - 20.0),
            Align2::RIGHT_CENTER,
            piece.number,
            egui::FontId::monospace(11.0),
            theme::FAINT,
        );
    }
    let mut strokes = [Stroke::NONE; 2];
    strokes[side] = Stroke::new(1.0, style.ink.gamma_multiply(0.7));
    let emphasis =
        Emphasis { background: style.words, strikethrough: strokes[0], underline: strokes[1] };
    // A line that is new from end to end says so by its sign, and reads better unmarked.
    let is_kept = |&(span, kind, is_marked): &(_, Option<_>, bool)| {
        !is_marked && kind != Some(LexemeKind::LineNumber) && !page.text(span).trim().is_empty()
    };
    let keeps_some = page.pieces(page.lines[index], changes).iter().any(is_kept);
    let line = CodeLine::new(ui, page, piece, if keeps_some { changes } else { &[] }, emphasis);
    ui.painter().galley(rect.min + line.inset() + vec2(GUTTER, 0.0), line.galley, theme::TEXT);
}
