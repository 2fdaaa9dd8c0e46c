//! The entries, down the side of an exhibit.

use bevy::prelude::{Local, Res, ResMut};
use bevy_egui::egui::{self, Sense, Ui, vec2};
use octant_archive::{Entry, View};

use super::Catalogue;
use crate::window::desk::Desk;
use crate::window::navigation::Navigator;
use crate::window::shortcuts::Shortcut;
use crate::window::widgets::Pane;
use crate::window::{Order, theme, widgets};

const ROW_HEIGHT: f32 = 23.0;

enum Row<'a> {
    Heading(&'a str),
    Entry(&'a Entry),
}

pub(super) fn draw(
    mut desk: Desk,
    mut catalogue: ResMut<Catalogue>,
    navigator: Res<Navigator>,
    mut revealed: Local<String>,
) {
    let Some(View::Entry(name)) = &navigator.view else { return };
    let archive = desk.library.archive.clone();
    if desk.is_touring() || desk.settings.is_enlarged || archive.entries().len() < 2 {
        return;
    }
    let current =
        archive.locate(name).map_or_else(|_| String::new(), |(entry, _)| entry.id.clone());
    desk.draw("list", |ui, desk| {
        let pane = Pane {
            name: "list",
            side: egui::Panel::left,
            shares: [0.16, 0.1, 0.3],
            room: ui.available_width(),
            fill: theme::PANEL,
        };
        pane.show(ui, desk, |ui, desk| {
            catalogue.search_box(ui, f32::INFINITY);
            let is_other = |entry: &&Entry| entry.id != current;
            let neighbour = if Shortcut::Next.pressed(ui) {
                catalogue.entries().skip_while(is_other).nth(1).or(catalogue.entries().next())
            } else if Shortcut::Previous.pressed(ui) {
                catalogue
                    .entries()
                    .rev()
                    .skip_while(is_other)
                    .nth(1)
                    .or(catalogue.entries().next_back())
            } else {
                None
            };
            let reveals = std::mem::replace(&mut *revealed, current.clone()) != current;
            if let Some(entry) = rows(ui, &catalogue, &current, reveals).or(neighbour) {
                desk.order(Order::show(View::Entry(entry.id.clone())));
            }
        });
    });
}

/// Gives the entry that was clicked.
fn rows<'a>(
    ui: &mut Ui,
    catalogue: &'a Catalogue,
    current: &str,
    reveals: bool,
) -> Option<&'a Entry> {
    let rows: Vec<Row> = (catalogue.sections.iter())
        .flat_map(|section| {
            std::iter::once(Row::Heading(section.name()))
                .chain(section.entries.iter().map(Row::Entry))
        })
        .collect();
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).animated(false).show_rows(
        ui,
        ROW_HEIGHT,
        rows.len(),
        |ui, seen| {
            let is_current = |row: &Row| matches!(row, Row::Entry(entry) if entry.id == current);
            if let Some(index) = reveals.then(|| rows.iter().position(is_current)).flatten() {
                let top =
                    ui.cursor().min + vec2(0.0, (index as f32 - seen.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(
                    egui::Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT))
                        .expand2(vec2(0.0, ROW_HEIGHT)),
                    None,
                );
            }
            for row in &rows[seen] {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                let entry = match row {
                    Row::Entry(entry) => *entry,
                    Row::Heading(title) => {
                        let at = rect.left_center() + vec2(0.0, 3.0);
                        widgets::line_of_text(
                            ui,
                            at,
                            rect.width(),
                            title,
                            theme::small_font(),
                            theme::FAINT,
                        );
                        continue;
                    }
                };
                let response = ui.interact(rect, ui.id().with(&entry.id), Sense::click());
                let (fill, ink) = if is_current(row) {
                    (theme::ACCENT_WASH, theme::ACCENT)
                } else {
                    (theme::RAISED, theme::TEXT)
                };
                if is_current(row) || response.hovered() {
                    ui.painter().rect_filled(rect, 4, fill);
                }
                widgets::line_of_text(
                    ui,
                    rect.left_center() + vec2(7.0, 0.0),
                    rect.width() - 10.0,
                    &entry.title,
                    theme::body_font(),
                    ink,
                );
                widgets::focus_ring(ui, &response);
                if response.on_hover_text(&entry.title).clicked() {
                    clicked = Some(entry);
                }
            }
        },
    );
    clicked
}
