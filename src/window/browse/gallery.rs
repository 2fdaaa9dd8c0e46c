//! Every entry's picture, under headings or along a line of years.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Rect, Ui, pos2, vec2};
use octant_archive::{Section, View};
use octant_player::survey::Order;

use super::card::{Cards, Pointed, TEXT_HEIGHT};
use super::{EntryList, Thumbnails, triage};
use crate::window::context::UiContext;
use crate::window::curate::Curation;
use crate::window::{UiCommand, tasks, theme, widgets};

const WIDEST_PAGE: f32 = 1500.0;
const MARGIN: f32 = 28.0;
/// For the years and their line.
const YEARS_WIDTH: f32 = 104.0;
const LEAST_CARD_WIDTH: f32 = 138.0;
const CARD_GAP: f32 = 14.0;
/// So few entries need no headings, if those would push some out of view.
const FEW: usize = 12;
const HEADING_HEIGHT: f32 = 44.0;

pub(super) fn draw(
    mut cx: UiContext,
    mut list: ResMut<EntryList>,
    mut thumbnails: ResMut<Thumbnails>,
    mut curation: ResMut<Curation>,
    time: Res<Time<Real>>,
) {
    thumbnails.begin_frame(cx.open.revision);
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
    thumbnails.end_frame();
}

fn introduction(ui: &mut Ui, cx: &mut UiContext, list: &mut EntryList) {
    let archive = cx.archive().clone();
    ui.add_space(if cx.is_presenting() { 8.0 } else { 20.0 });
    let has_search = !cx.is_presenting();
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(theme::title(archive.title())),
        |ui| has_search.then(|| list.search_box(ui, 220.0)),
    );
    if !archive.label().is_empty() {
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width().min(760.0));
            cx.markdown(ui, archive.label());
        });
    }
    let mut tours = archive.tours().iter().filter(|tour| !tour.steps.is_empty()).peekable();
    if tours.peek().is_some() {
        ui.horizontal_wrapped(|ui| {
            ui.label(theme::caption("Take a tour"));
            for tour in tours {
                if ui.button(format!("▸ {}", tour.title)).clicked() {
                    cx.send(UiCommand::show(View::Tour(tour.id.clone(), 1)));
                }
            }
        });
    }
    if list.is_triaged(&cx.open) {
        let mut arrangement = list.arrangement(&cx.open);
        triage::draw(ui, &cx.open.survey, list.counts, &mut arrangement);
        if arrangement != list.arrangement(&cx.open) {
            list.chosen = Some(arrangement);
        }
    }
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.y = 0.0;
}

/// How cards are laid out in every section.
#[derive(Clone, Copy)]
struct Grid {
    years_width: f32,
    heading_height: f32,
    columns: usize,
    card: egui::Vec2,
}

impl Grid {
    /// With the largest cards at which everything is in view at once, or else the smallest.
    fn fitting(sections: &[Section], room: egui::Vec2) -> Self {
        // One heading over everything says nothing.
        let is_divided = sections.len() > 1;
        let has_years = is_divided && sections.iter().any(|section| section.years.is_some());
        let years_width = if has_years { YEARS_WIDTH } else { 0.0 };
        let across = room.x - years_width + CARD_GAP;
        let with_columns = |columns: usize| {
            let width = across / columns as f32 - CARD_GAP;
            let heading_height = if is_divided { HEADING_HEIGHT } else { 8.0 };
            Self {
                years_width,
                heading_height,
                columns,
                card: vec2(width, width * 0.75 + TEXT_HEIGHT),
            }
        };
        let most = (across / (LEAST_CARD_WIDTH + CARD_GAP)).max(1.0) as usize;
        let fits = |grid: &Self| grid.height_of_all(sections) <= room.y;
        (1..most).map(with_columns).find(fits).unwrap_or_else(|| with_columns(most))
    }

    fn height_of_all(&self, sections: &[Section]) -> f32 {
        sections.iter().map(|section| self.height_of(section)).sum()
    }

    fn height_of(&self, section: &Section) -> f32 {
        self.heading_height + section.entries.len().div_ceil(self.columns) as f32 * self.card.y
    }
}

fn sections(ui: &mut Ui, cx: &mut UiContext, list: &EntryList, cards: &mut Cards, height: f32) {
    let room = vec2(ui.available_width(), height);
    let is_crowded = || Grid::fitting(&list.sections, room).height_of_all(&list.sections) > height;
    let is_joined = !cards.shows_groups && list.entries().nth(FEW).is_none() && is_crowded();
    let joined = list
        .sections
        .first()
        .filter(|_| is_joined)
        .map(|first| [Section { entries: list.entries().cloned().collect(), ..first.clone() }]);
    let sections = joined.as_ref().map_or(list.sections.as_slice(), |joined| joined);
    let grid = Grid::fitting(sections, room);
    for section in sections {
        draw_section(ui, cx, section, grid, cards);
    }
    if list.sections.is_empty() && list.searching.is_none() {
        let archive = cx.archive();
        ui.label(theme::muted(match (archive.all_entries().count(), archive.entries().count()) {
            (0, _) => "There are no .PAS, .BAS or .LST programs here.",
            (_, 0) => "Every entry is hidden. Curate chooses some.",
            _ => "Nothing matches.",
        }));
    }
}

fn draw_section(ui: &mut Ui, cx: &mut UiContext, section: &Section, grid: Grid, cards: &mut Cards) {
    let Grid { columns, card, .. } = grid;
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), grid.height_of(section)));
    // A row more than is seen, so that Tab can move onto it.
    let seen = ui.clip_rect().expand2(vec2(0.0, card.y));
    if !whole.intersects(seen) {
        return;
    }
    let (left, top) = (whole.left() + grid.years_width, whole.top() + grid.heading_height);
    if grid.heading_height == HEADING_HEIGHT {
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
    if grid.years_width > 0.0 {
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
