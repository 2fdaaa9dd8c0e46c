//! Every entry's picture, along a line of years.

use bevy::prelude::ResMut;
use bevy_egui::egui::{self, Align2, Rect, Sense, Ui, pos2, vec2};
use octant_archive::{Entry, Section, View};

use super::EntryList;
use super::thumbnails::Thumbnails;
use crate::window::context::UiContext;
use crate::window::screen::Picture;
use crate::window::{UiCommand, theme, widgets};

const WIDEST_PAGE: f32 = 1500.0;
const MARGIN: f32 = 28.0;
/// For the years and their line.
const RAIL: f32 = 104.0;
const LEAST_CARD_WIDTH: f32 = 138.0;
const CARD_GAP: f32 = 14.0;
const CARD_TEXT: f32 = 74.0;
const HEADING_HEIGHT: f32 = 44.0;

pub(super) fn draw(
    mut cx: UiContext,
    mut list: ResMut<EntryList>,
    mut thumbnails: ResMut<Thumbnails>,
) {
    thumbnails.begin_frame(cx.open.revision);
    cx.draw("gallery", |ui, cx| {
        egui::CentralPanel::default().frame(egui::Frame::new().fill(theme::BACKGROUND)).show(
            ui,
            |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    let side = ((ui.available_width() - WIDEST_PAGE) / 2.0).max(MARGIN);
                    let page = ui.available_rect_before_wrap().shrink2(vec2(side, 0.0));
                    ui.scope_builder(egui::UiBuilder::new().max_rect(page), |ui| {
                        introduction(ui, cx, &mut list);
                        for section in list.sections.iter() {
                            draw_section(ui, cx, section, &mut thumbnails);
                        }
                        if list.sections.is_empty() && list.searching.is_none() {
                            let is_empty = cx.archive().entries().len() == 0;
                            ui.label(theme::muted(if is_empty {
                                "There are no .PAS, .BAS or .LST programs here."
                            } else {
                                "Nothing matches."
                            }));
                        }
                    });
                });
            },
        );
    });
    thumbnails.end_frame();
}

fn introduction(ui: &mut Ui, cx: &mut UiContext, list: &mut EntryList) {
    let archive = cx.archive().clone();
    ui.add_space(20.0);
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(theme::title(archive.title())),
        |ui| list.search_box(ui, 220.0),
    );
    ui.scope(|ui| {
        ui.set_max_width(ui.available_width().min(760.0));
        cx.markdown(ui, archive.label());
    });
    if !archive.tours().is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label(theme::caption("Take a tour"));
            for tour in archive.tours() {
                if ui.button(format!("▸ {}", tour.title)).clicked() {
                    cx.send(UiCommand::show(View::Tour(tour.id.clone(), 1)));
                }
            }
        });
    }
    ui.add_space(10.0);
    ui.spacing_mut().item_spacing.y = 0.0;
}

fn draw_section(ui: &mut Ui, cx: &mut UiContext, section: &Section, thumbnails: &mut Thumbnails) {
    let room = ui.available_width() - RAIL + CARD_GAP;
    let columns = (room / (LEAST_CARD_WIDTH + CARD_GAP)).max(1.0) as usize;
    let width = room / columns as f32 - CARD_GAP;
    let card = vec2(width, width * 0.75 + CARD_TEXT);
    let rows = section.entries.len().div_ceil(columns);
    let height = HEADING_HEIGHT + rows as f32 * card.y;
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
    // A row more than is seen, so that Tab can move onto it.
    let seen = ui.clip_rect().expand2(vec2(0.0, card.y));
    if !whole.intersects(seen) {
        return;
    }

    let node = whole.min + vec2(RAIL - 22.0, HEADING_HEIGHT / 2.0);
    let painter = ui.painter();
    painter.vline(node.x, whole.y_range(), (2.0, theme::RULE));
    let (years, font, colour) = match &section.years {
        Some(years) if years.len() > 4 => (years.as_str(), theme::small_font(), theme::ACCENT),
        Some(year) => (year.as_str(), theme::heading_font(), theme::ACCENT),
        None => ("undated", theme::small_font(), theme::FAINT),
    };
    painter.circle(node, 6.0, colour, (3.0, theme::BACKGROUND));
    painter.text(node - vec2(14.0, 0.0), Align2::RIGHT_CENTER, years, font, colour);
    let left = whole.left() + RAIL;
    widgets::line_of_text(
        ui,
        pos2(left, node.y),
        room,
        &section.title,
        theme::heading_font(),
        theme::TEXT,
    );

    let top = whole.top() + HEADING_HEIGHT;
    let [first, last] = [seen.top(), seen.bottom()].map(|y| ((y - top) / card.y).max(0.0) as usize);
    for (index, entry) in
        section.entries.iter().enumerate().take((last + 1) * columns).skip(first * columns)
    {
        let corner = pos2(
            left + (index % columns) as f32 * (width + CARD_GAP),
            top + (index / columns) as f32 * card.y,
        );
        draw_card(ui, cx, Rect::from_min_size(corner, card), entry, thumbnails);
    }
}

fn draw_card(
    ui: &mut Ui,
    cx: &mut UiContext,
    rect: Rect,
    entry: &Entry,
    thumbnails: &mut Thumbnails,
) {
    let id = ui.id().with(&entry.id);
    let response =
        ui.interact(rect.expand(5.0).with_max_y(rect.bottom() - 6.0), id, Sense::click());
    if response.hovered() {
        ui.painter().rect_filled(response.rect, 6, theme::RAISED);
    }
    let screen = rect.with_max_y(rect.bottom() - CARD_TEXT);
    let mut facts: Vec<&str> = entry.date.iter().map(|date| date.day()).collect();
    match thumbnails.of(entry) {
        Some(Ok(thumbnail)) => {
            let picture = Picture::plain(&thumbnail.frame, cx.settings.look());
            cx.screens.paint(ui, id, picture.fit(ui, screen), picture);
            facts.push(&thumbnail.standing);
        }
        Some(Err(problem)) => {
            let place = problem.line().map_or_else(String::new, |line| format!(" Line {line}:"));
            widgets::blank_screen(
                ui,
                screen,
                &format!("⚠ Does not run.{place} {}", problem.message),
            );
        }
        None => widgets::blank_screen(ui, screen, ""),
    }
    let mut title = egui::text::LayoutJob::simple(
        entry.title.clone(),
        theme::body_font(),
        theme::TEXT,
        rect.width(),
    );
    title.wrap.max_rows = 2;
    let title = ui.painter().layout_job(title);
    let below = screen.left_bottom() + vec2(0.0, 15.0 + title.size().y);
    ui.painter().galley(screen.left_bottom() + vec2(0.0, 6.0), title, theme::TEXT);
    widgets::line_of_text(
        ui,
        below,
        rect.width() + CARD_GAP - 2.0,
        &facts.join(" · "),
        egui::FontId::proportional(11.0),
        theme::MUTED,
    );
    widgets::focus_ring(ui, &response);
    if response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(&entry.title)
        .clicked()
    {
        cx.send(UiCommand::show(View::Entry(entry.id.clone())));
    }
}
