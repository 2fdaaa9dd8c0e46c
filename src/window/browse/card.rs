//! One entry in the gallery. Its thumbnail plays while it is pointed at.

use bevy_egui::egui::{self, Rect, Sense, Ui, vec2};
use octant_archive::{Change, Cue, Entry, View};
use octant_player::gallery::TEXT_HEIGHT;
use octant_player::{EntryPlayer, Task};

use super::thumbnails::Thumbnails;
use crate::window::context::UiContext;
use crate::window::curate::Curation;
use crate::window::screen::Picture;
use crate::window::{UiCommand, tasks, theme, widgets};

/// The side of the square in the corner that a curator ticks, with its margin.
const TICK_BOX: f32 = 30.0;

/// The entry under the pointer, running.
#[derive(Default)]
pub(super) struct Pointed {
    id: String,
    opening: Option<Task<Option<EntryPlayer>>>,
    pub player: Option<EntryPlayer>,
    /// Whether it was pointed at in this frame.
    pub is_current: bool,
}

impl Pointed {
    fn play(&mut self, entry: &Entry, keys: &str) {
        if self.id != entry.id {
            let (shown, cue) = (entry.clone(), Cue { keys: keys.to_owned(), ..Cue::default() });
            let opening = tasks::COMPUTE.start(move |worker| {
                Some(EntryPlayer::open(shown.default_listing().ok()?, cue, worker))
            });
            *self = Self { id: entry.id.clone(), opening: Some(opening), ..Self::default() };
        }
        self.player = self.player.take().or_else(|| Task::finished(&mut self.opening).flatten());
        self.is_current = true;
    }
}

/// What cards are drawn with.
pub(super) struct Cards<'a> {
    pub thumbnails: &'a mut Thumbnails,
    pub pointed: &'a mut Pointed,
    pub curation: &'a mut Curation,
    pub shows_copies: bool,
    pub shows_groups: bool,
    /// Whether a card that the survey has yet to move goes without a picture.
    pub waits_for_survey: bool,
}

impl Cards<'_> {
    pub fn draw(&mut self, ui: &mut Ui, cx: &mut UiContext, rect: Rect, entry: &Entry) {
        let id = ui.id().with(&entry.id);
        let response =
            ui.interact(rect.expand(5.0).with_max_y(rect.bottom() - 6.0), id, Sense::click());
        // A kiosk's pointer rests wherever it was left.
        let is_pointed = response.contains_pointer() && !cx.is_presenting();
        if is_pointed {
            ui.painter().rect_filled(response.rect, 6, theme::RAISED);
        }
        let screen = rect.with_max_y(rect.bottom() - TEXT_HEIGHT);
        let mut facts: Vec<String> = entry.date.iter().map(|date| date.day().to_owned()).collect();
        // Sorted by what they do, files of one name are told apart by their folder.
        facts.extend(
            entry
                .group
                .rsplit('/')
                .next()
                .filter(|name| self.shows_groups && !name.is_empty())
                .map(String::from),
        );
        facts.extend(self.picture(ui, cx, id, screen, entry, is_pointed));
        match cx.open.survey.copies_of(&entry.id) {
            0 => {}
            _ if !self.shows_copies => {}
            1 => facts.insert(0, "1 copy".to_owned()),
            count => facts.insert(0, format!("{count} copies")),
        }
        words(ui, screen, entry, &facts.join(" · "));
        widgets::focus_ring(ui, &response);
        if self.has_tick_box(cx, entry) {
            self.tick_box(ui, screen, entry);
        }
        let mut response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        if !cx.is_kiosk() {
            response = response.on_hover_text(&entry.file);
        }
        if response.clicked() {
            cx.send(UiCommand::show(View::Entry(entry.id.clone())));
        }
    }

    fn has_tick_box(&self, cx: &UiContext, entry: &Entry) -> bool {
        self.curation.is_open && cx.can_curate() && entry.archive().can_be_curated()
    }

    /// Gives the name of the version shown, unless that is simply the original.
    fn picture(
        &mut self,
        ui: &Ui,
        cx: &mut UiContext,
        id: egui::Id,
        screen: Rect,
        entry: &Entry,
        is_pointed: bool,
    ) -> Option<String> {
        let keys = cx.open.survey.keys_for(entry).to_owned();
        let is_untried = entry.archive().can_be_curated() && !cx.open.survey.has_tried(&entry.id);
        let text_top = screen.top() + if self.has_tick_box(cx, entry) { TICK_BOX } else { 0.0 };
        let is_wanted = !(self.waits_for_survey && is_untried);
        let thumbnail = match is_wanted.then(|| self.thumbnails.of(entry, &keys)).flatten() {
            Some(Ok(thumbnail)) => thumbnail,
            made => {
                let reason = made.and_then(|made| made.as_ref().err()).map(|p| reason(entry, p));
                widgets::blank_screen(ui, screen, "");
                widgets::blank_screen(ui, screen.with_min_y(text_top), &reason.unwrap_or_default());
                return None;
            }
        };
        let mut frame = &thumbnail.frame;
        if is_pointed {
            self.pointed.play(entry, &keys);
            if let Some(run) = self.pointed.player.as_ref().and_then(|player| player.run().ok()) {
                frame = run.lane().frame();
                if run.needs_frame() {
                    ui.request_repaint();
                }
            }
        }
        let picture = Picture::plain(frame, cx.settings.look());
        cx.screens.paint(ui, id, picture.fit(ui, screen), picture);
        Some(thumbnail.standing().to_owned()).filter(|standing| standing != "original")
    }

    fn tick_box(&mut self, ui: &mut Ui, screen: Rect, entry: &Entry) {
        let rect =
            Rect::from_min_max(screen.min + vec2(4.0, 4.0), screen.min + vec2(TICK_BOX, TICK_BOX));
        let response = ui.interact(rect, ui.id().with(("tick", &entry.id)), Sense::click());
        let fill = if entry.hidden { theme::INSET } else { theme::ACCENT };
        ui.painter().rect(rect, 4, fill, (1.5, theme::ACCENT), egui::StrokeKind::Inside);
        if !entry.hidden {
            ui.painter().text(
                rect.center(),
                egui::Align2::CENTER_CENTER,
                "✓",
                theme::heading_font(),
                theme::INSET,
            );
        }
        if response.on_hover_text("In the exhibit").clicked() {
            self.curation
                .apply([Change::Hide { ids: vec![entry.id.clone()], hidden: !entry.hidden }]);
        }
    }
}

/// Why an entry has no picture.
fn reason(entry: &Entry, problem: &octant_machine::Diagnostic) -> String {
    entry.describe_role().unwrap_or_else(|| {
        let place = problem.line().map_or_else(String::new, |line| format!(" Line {line}:"));
        format!("⚠ Does not run.{place} {}", problem.message)
    })
}

fn words(ui: &Ui, screen: Rect, entry: &Entry, facts: &str) {
    let ink = if entry.hidden { theme::MUTED } else { theme::TEXT };
    let mut title =
        egui::text::LayoutJob::simple(entry.title.clone(), theme::body_font(), ink, screen.width());
    title.wrap.max_rows = 2;
    let title = ui.painter().layout_job(title);
    let below = screen.left_bottom() + vec2(0.0, 15.0 + title.size().y);
    ui.painter().galley(screen.left_bottom() + vec2(0.0, 6.0), title, ink);
    let font = egui::FontId::proportional(11.0);
    widgets::line_of_text(ui, below, screen.width() + 10.0, facts, font, theme::MUTED);
}
