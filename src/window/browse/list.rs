//! The entries, down the side of an exhibit.

use bevy::prelude::{Local, ResMut};
use bevy_egui::egui::{self, Sense, Ui, vec2};
use octant_archive::{Entry, KioskView, View};

use super::EntryList;
use crate::window::context::UiContext;
use crate::window::shortcuts::Shortcut;
use crate::window::widgets::SidePanel;
use crate::window::{UiCommand, theme, widgets};

const ROW_HEIGHT: f32 = 23.0;

enum Row<'a> {
    Heading(&'a str),
    Entry(&'a Entry),
}

pub(super) fn draw(mut cx: UiContext, mut list: ResMut<EntryList>, mut revealed: Local<String>) {
    let Some(View::Entry(name)) = cx.navigator.view.clone() else { return };
    let archive = cx.archive().clone();
    let is_wanted = !cx.is_touring() && !cx.is_presenting() && cx.offers(KioskView::Gallery);
    let has_choice = list.entries().nth(1).is_some() || !list.query.is_empty();
    if !is_wanted || !has_choice || cx.settings.is_enlarged {
        return;
    }
    let current =
        archive.locate(&name).map_or_else(|_| String::new(), |(entry, _)| entry.id.clone());
    cx.draw("list", |ui, cx| {
        let pane = SidePanel {
            name: "list",
            side: egui::Panel::left,
            shares: [0.16, 0.1, 0.3],
            room: ui.available_width(),
            fill: theme::PANEL,
        };
        pane.show(ui, cx, |ui, cx| {
            list.search_box(ui, f32::INFINITY);
            let is_other = |entry: &&Entry| entry.id != current;
            let listed = || list.entries().filter(|entry| is_listed(entry, &current));
            let neighbour = if Shortcut::Next.pressed(ui) {
                listed().skip_while(is_other).nth(1).or(listed().next())
            } else if Shortcut::Previous.pressed(ui) {
                listed().rev().skip_while(is_other).nth(1).or(listed().next_back())
            } else {
                None
            };
            let reveals = std::mem::replace(&mut *revealed, current.clone()) != current;
            if let Some(entry) = rows(ui, &list, &current, reveals).or(neighbour) {
                cx.send(UiCommand::show(View::Entry(entry.id.clone())));
            }
        });
    });
}

/// A curator sees the hidden entries in the gallery only, and goes through the chosen ones here.
fn is_listed(entry: &Entry, current: &str) -> bool {
    !entry.hidden || entry.id == current
}

/// Gives the entry that was clicked.
fn rows<'a>(ui: &mut Ui, list: &'a EntryList, current: &str, reveals: bool) -> Option<&'a Entry> {
    let rows: Vec<Row> = (list.gallery.sections.iter())
        .flat_map(|section| {
            let mut entries =
                section.entries.iter().filter(|entry| is_listed(entry, current)).peekable();
            let heading = entries.peek().map(|_| Row::Heading(section.name()));
            heading.into_iter().chain(entries.map(Row::Entry))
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
                    (theme::ACCENT_FILL, theme::ACCENT)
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
