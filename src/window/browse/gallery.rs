//! Every entry's picture, under headings or along a line of years.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Rect, Ui, pos2, vec2};
use octant_archive::Section;
use octant_player::TourStep;
use octant_player::gallery::{CARD_GAP, Grid, HEADING_HEIGHT, YEARS_WIDTH};
use octant_player::survey::Order;

use super::card::{Cards, Pointed};
use super::{EntryList, Thumbnails, triage};
use crate::window::context::UiContext;
use crate::window::curate::Curation;
use crate::window::{UiCommand, tasks, theme, widgets};

const WIDEST_PAGE: f32 = 1500.0;
const MARGIN: f32 = 28.0;

pub(super) fn draw(
    mut cx: UiContext,
    mut list: ResMut<EntryList>,
    mut thumbnails: ResMut<Thumbnails>,
    mut curation: ResMut<Curation>,
    time: Res<Time<Real>>,
) {
    thumbnails.begin_frame(&cx.open);
    let mut pointed = std::mem::take(&mut list.pointed);
    if let Some(player) = &mut pointed.player {
        player.advance(tasks::frame_time(&time));
    }
    pointed.is_current = false;
    let arrangement = list.arrangement(&cx.open);
    let mut cards = Cards {
        thumbnails: &mut thumbnails,
        pointed: &mut pointed,
        curation: &mut curation,
        shows_copies: arrangement.folds_copies,
        shows_groups: arrangement.order != Order::Listed,
        waits_for_survey: arrangement.order == Order::Best && list.query.is_empty(),
    };
    cx.draw("gallery", |ui, cx| {
        egui::CentralPanel::default().frame(egui::Frame::new().fill(theme::BACKGROUND)).show(
            ui,
            |ui| {
                let height = ui.available_height();
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    let side = ((ui.available_width() - WIDEST_PAGE) / 2.0).max(MARGIN);
                    let page = ui.available_rect_before_wrap().shrink2(vec2(side, 0.0));
                    ui.scope_builder(egui::UiBuilder::new().max_rect(page), |ui| {
                        introduction(ui, cx, &mut list);
                        let room = height - (ui.cursor().top() - page.top());
                        sections(ui, cx, &list, &mut cards, room);
                    });
                });
            },
        );
    });
    list.pointed = if pointed.is_current { pointed } else { Pointed::default() };
    thumbnails.end_frame(&cx.open);
}

fn introduction(ui: &mut Ui, cx: &mut UiContext, list: &mut EntryList) {
    let archive = cx.archive().clone();
    ui.add_space(if cx.is_presenting() { 8.0 } else { 20.0 });
    let mut tours: Vec<TourStep> = TourStep::starts(&archive).collect();
    // A kiosk has no search, and needs the height for its pictures.
    let only_tour = (cx.is_presenting() && tours.len() == 1).then(|| tours.remove(0));
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(theme::title(archive.title())),
        |ui| match &only_tour {
            Some(start) => tour_button(ui, cx, start),
            None if cx.is_presenting() => {}
            None => list.search_box(ui, 220.0),
        },
    );
    if !archive.label().is_empty() {
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width().min(760.0));
            cx.markdown(ui, archive.label());
        });
    }
    if !tours.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label(theme::caption("Take a tour"));
            tours.iter().for_each(|start| tour_button(ui, cx, start));
        });
    }
    if list.is_triaged(&cx.open) {
        let shown = list.arrangement(&cx.open);
        let changed = triage::draw(ui, &cx.open.survey, list.gallery.counts, &shown);
        list.chosen = changed.or(list.chosen.take());
    }
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.y = 0.0;
}

fn tour_button(ui: &mut Ui, cx: &mut UiContext, start: &TourStep) {
    if ui.button(format!("▸ {}", start.tour().title)).clicked() {
        cx.send(UiCommand::show(start.view()));
    }
}

fn sections(ui: &mut Ui, cx: &mut UiContext, list: &EntryList, cards: &mut Cards, height: f32) {
    let room = [ui.available_width(), height];
    let joined = list.gallery.joined(room).filter(|_| !cards.shows_groups);
    let sections = joined.as_ref().map_or(&list.gallery.sections[..], std::slice::from_ref);
    let grid = Grid::fitting(sections, room);
    for section in sections {
        draw_section(ui, cx, section, grid, cards);
    }
    if sections.is_empty() && list.searching.is_none() {
        let archive = cx.archive();
        ui.label(theme::muted(match (archive.all_entries().count(), archive.entries().count()) {
            (0, _) => "There are no .PAS, .BAS or .LST programs here.",
            (_, 0) => "Every entry is hidden. Curate chooses some.",
            _ => "Nothing matches.",
        }));
    }
}

fn draw_section(ui: &mut Ui, cx: &mut UiContext, section: &Section, grid: Grid, cards: &mut Cards) {
    let (columns, card) = (grid.columns, egui::Vec2::from(grid.card));
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), grid.height_of(section)));
    // A row more than is seen, so that Tab can move onto it.
    let seen = ui.clip_rect().expand2(vec2(0.0, card.y));
    if !whole.intersects(seen) {
        return;
    }
    let (left, top) = (whole.left() + grid.offset()[0], whole.top() + grid.offset()[1]);
    if grid.has_headings {
        let at = pos2(left, whole.top() + HEADING_HEIGHT / 2.0);
        widgets::line_of_text(
            ui,
            at,
            whole.right() - left,
            &section.title,
            theme::heading_font(),
            theme::TEXT,
        );
    }
    if grid.has_years {
        draw_years(ui, section, whole);
    }
    let [first, last] = [seen.top(), seen.bottom()].map(|y| ((y - top) / card.y).max(0.0) as usize);
    for (index, entry) in
        section.entries.iter().enumerate().take((last + 1) * columns).skip(first * columns)
    {
        let corner = pos2(
            left + (index % columns) as f32 * (card.x + CARD_GAP),
            top + (index / columns) as f32 * card.y,
        );
        cards.draw(ui, cx, Rect::from_min_size(corner, card), entry);
    }
}

fn draw_years(ui: &Ui, section: &Section, whole: Rect) {
    let node = whole.min + vec2(YEARS_WIDTH - 22.0, HEADING_HEIGHT / 2.0);
    let painter = ui.painter();
    painter.vline(node.x, whole.y_range(), (2.0, theme::RULE));
    let (years, font, colour) = match &section.years {
        Some(years) if years.len() > 4 => (years.as_str(), theme::small_font(), theme::ACCENT),
        Some(year) => (year.as_str(), theme::heading_font(), theme::ACCENT),
        None => ("undated", theme::small_font(), theme::FAINT),
    };
    painter.circle(node, 6.0, colour, (3.0, theme::BACKGROUND));
    painter.text(node - vec2(14.0, 0.0), Align2::RIGHT_CENTER, years, font, colour);
}
