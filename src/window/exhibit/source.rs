//! The listing beside the screen, with the running statement and each line's share of the time.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_egui::egui::{self, Align, Align2, Button, Color32, Key, Rect, Sense, Stroke, Ui, vec2};
use octant_archive::{Language, Layout, Listing, Page, Values};
use octant_machine::{Diagnostic, DiagnosticKind, FileId, Site, SiteId, SourceMap, Span, Stop};
use octant_player::{EntryPlayer, Run};

use super::margin;
use crate::window::shortcuts::Shortcut;
use crate::window::widgets::code::{self, CodeLine, Emphasis, ROW_HEIGHT};
use crate::window::{theme, widgets};

/// Real seconds for which the running statement may be out of view before the view follows it.
/// Following at once would shake between a loop and the routine that it calls.
const FOLLOW_DELAY: f64 = 1.2;

/// One file, laid out.
struct FileLayout {
    page: Page,
    columns: usize,
    /// The statements that begin on each line.
    sites: HashMap<usize, Vec<SiteId>>,
}

pub struct SourcePanel {
    sources: Arc<SourceMap>,
    language: Language,
    layout: Layout,
    file: FileId,
    laid_out: Option<FileLayout>,
    /// In the main file: numbers that have been changed, and the place of a compile error.
    marks: Vec<Span>,
    /// The statement under the pointer or the keyboard's cursor, whose pixels light up.
    pointed: Option<SiteId>,
    cursor: Option<SiteId>,
    /// The statement that drew the pixel under the pointer.
    author: Option<SiteId>,
    /// The statement that the view last came to rest on.
    followed: Option<SiteId>,
    /// The real time since which the running statement has been out of view.
    unseen_since: Option<f64>,
    reveal: Option<u32>,
    /// Once the visitor has scrolled, or a changed number is on show, a running program is not followed.
    is_browsing: bool,
}

impl SourcePanel {
    /// A listing that does not compile is still shown, with the place marked.
    pub fn of(player: &EntryPlayer) -> Self {
        match player.run() {
            Ok(run) if run.listing().is_compiled() => Self::of_text(run.listing(), None),
            Ok(run) => Self::of_run(run, player.values()),
            Err(problem) => Self::of_text(player.listing(), Some(problem)),
        }
    }

    fn of_run(run: &Run, values: &Values) -> Self {
        let (listing, sources) = (run.listing(), run.lane().machine().sources().clone());
        let own = sources.files.iter().position(|file| file.name() == listing.source.name());
        let mut marks: Vec<Span> =
            values.keys().filter_map(|name| listing.place_of(name)).collect();
        marks.sort_by_key(|mark| mark.start);
        Self { file: FileId(own.unwrap_or(0) as u16), ..Self::new(sources, listing, marks) }
    }

    /// With no statements to follow.
    fn of_text(listing: &Listing, problem: Option<&Diagnostic>) -> Self {
        let is_in_code = |problem: &&Diagnostic| {
            problem.kind != DiagnosticKind::Manifest && problem.kind != DiagnosticKind::Io
        };
        let place = problem.filter(is_in_code).and_then(|problem| problem.place.as_deref());
        let mut sources = SourceMap::default();
        sources.add_file(place.map_or(&listing.source, |(source, _)| source).clone());
        Self::new(Arc::new(sources), listing, place.map(|&(_, span)| span).into_iter().collect())
    }

    fn new(sources: Arc<SourceMap>, listing: &Listing, marks: Vec<Span>) -> Self {
        Self {
            sources,
            language: listing
                .entry
                .called_by
                .as_ref()
                .map_or(listing.language, |_| Language::AtariBasic),
            layout: listing.suited_layout(),
            file: FileId(0),
            laid_out: None,
            reveal: marks.first().map(|mark| mark.start),
            is_browsing: !marks.is_empty(),
            marks,
            pointed: None,
            cursor: None,
            author: None,
            followed: None,
            unseen_since: Some(f64::NEG_INFINITY),
        }
    }

    pub fn with_layout_of(self, earlier: &Self) -> Self {
        Self { layout: earlier.layout, ..self }
    }

    /// It is forgotten unless the panel is drawn again.
    pub fn pointed(&mut self) -> Option<SiteId> {
        self.pointed.take()
    }

    /// Tells whether that changed anything.
    pub fn mark_author(&mut self, author: Option<SiteId>) -> bool {
        std::mem::replace(&mut self.author, author) != author
    }

    pub fn layout_toggle(&mut self, ui: &mut Ui) {
        let is_tidy = self.layout == Layout::Tidy;
        let button = ui
            .add(Button::new("Tidy").selected(is_tidy))
            .on_hover_text("One statement to a line. The text itself is unchanged.  (T)");
        if button.clicked() || Shortcut::Tidy.pressed(ui) {
            (self.layout, self.laid_out) =
                (if is_tidy { Layout::AsWritten } else { Layout::Tidy }, None);
        }
    }

    fn show_file(&mut self, file: FileId) {
        if std::mem::replace(&mut self.file, file) != file {
            self.laid_out = None;
        }
    }

    /// A BASIC program's further files are the machine code that it calls.
    fn language_of_file(&self) -> Language {
        let is_preload = self.language == Language::AtariBasic && self.file != FileId(0);
        if is_preload { Language::Assembly6502 } else { self.language }
    }

    fn lay_out(&self, columns: usize) -> FileLayout {
        let page = Page::new(self.sources.file(self.file), self.language_of_file(), self.layout)
            .wrapped(columns);
        let mut sites: HashMap<usize, Vec<SiteId>> = HashMap::new();
        for (site, id) in
            self.sources.sites.iter().zip(0..).filter(|(site, _)| site.file == self.file)
        {
            sites.entry(page.line_at(site.span.start)).or_default().push(SiteId(id));
        }
        sites
            .values_mut()
            .for_each(|line| line.sort_by_key(|&id| self.sources.site(id).span.start));
        FileLayout { columns, page, sites }
    }

    /// Gives the statement whose breakpoint was clicked.
    pub fn draw(&mut self, ui: &mut Ui, run: Option<&Run>) -> Option<SiteId> {
        let mut clicked = None;
        self.file_tabs(ui);
        let running = run.and_then(|run| run.lane().running_site());
        let area = ui.interact(
            ui.available_rect_before_wrap(),
            ui.id().with("statements"),
            Sense::focusable_noninteractive(),
        );
        self.move_cursor(ui, &area, running);
        self.is_browsing |= area.contains_pointer()
            && ui.input(|input| input.is_scrolling() || input.pointer.any_down());
        run.into_iter().for_each(|run| self.follow(ui, running, run));

        // BASIC's lines have numbers of their own.
        let is_basic = self.language_of_file() == Language::AtariBasic;
        let digits = if is_basic {
            0.0
        } else {
            self.sources.file(self.file).line_count().to_string().len() as f32
        };
        let gutter = margin::WIDTH + digits * code::character_width(ui) + 17.0;
        let width = ui.available_width();
        let columns = code::columns_in(ui, width - gutter - 4.0);
        let laid_out = self.laid_out.take().filter(|laid_out| laid_out.columns == columns);
        let laid_out = laid_out.unwrap_or_else(|| self.lay_out(columns));
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = egui::ScrollArea::vertical()
            .id_salt(laid_out.page.source.name())
            .auto_shrink(false)
            .animated(false);
        scroll.show_rows(ui, ROW_HEIGHT, laid_out.page.lines.len(), |ui, seen| {
            if let Some(line) = self
                .reveal
                .take()
                .map(|offset| laid_out.page.line_at(offset))
                .filter(|line| !(seen.start + 1..seen.end.saturating_sub(2)).contains(line))
            {
                let top =
                    ui.cursor().min + vec2(0.0, (line as f32 - seen.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(
                    Rect::from_min_size(top, vec2(ui.clip_rect().width(), ROW_HEIGHT)),
                    Some(Align::Center),
                );
                ui.request_repaint();
            }
            let is_seen = |site: Site| {
                site.file == self.file && seen.contains(&laid_out.page.line_at(site.span.start))
            };
            if running.is_none_or(|site| is_seen(self.sources.site(site))) {
                self.unseen_since = None;
            }
            for index in seen {
                let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
                let sites = laid_out.sites.get(&index).map_or(&[][..], Vec::as_slice);
                self.line(ui, &laid_out, index, rect.with_min_x(rect.left() + gutter), sites, run);
                if let Some(run) = run {
                    margin::draw(ui, rect, sites, run);
                    let gutter = rect.with_max_x(rect.left() + gutter);
                    clicked = clicked.or(margin::breakpoint(ui, gutter, sites, run));
                }
            }
        });
        self.pointed = self.pointed.or(self.cursor);
        widgets::focus_ring(ui, &area);
        self.laid_out = Some(laid_out);
        clicked
    }

    fn file_tabs(&mut self, ui: &mut Ui) {
        if self.sources.files.len() < 2 {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for (file, id) in self.sources.clone().files.iter().zip((0..).map(FileId)) {
                let name = file.name().rsplit(['/', '\\']).next().unwrap_or_default();
                if ui
                    .add(
                        Button::selectable(id == self.file, egui::RichText::new(name).small())
                            .small(),
                    )
                    .clicked()
                {
                    self.show_file(id);
                    self.is_browsing = true;
                }
            }
        });
    }

    /// With the keyboard's focus here, the arrows go from statement to statement.
    fn move_cursor(&mut self, ui: &Ui, area: &egui::Response, running: Option<SiteId>) {
        if !area.has_focus() || self.sources.sites.is_empty() {
            self.cursor = None;
            return;
        }
        let arrows = egui::EventFilter { vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(area.id, arrows));
        let step = ui.input(|input| {
            input.num_presses(Key::ArrowDown) as i32 - input.num_presses(Key::ArrowUp) as i32
        });
        let from = self.cursor.or(running).map_or(0, |site| site.0);
        self.cursor =
            Some(SiteId(from.saturating_add_signed(step).min(self.sources.sites.len() as u32 - 1)));
    }

    fn follow(&mut self, ui: &Ui, running: Option<SiteId>, run: &Run) {
        let now = ui.input(|input| input.time);
        let is_overdue = now - *self.unseen_since.get_or_insert(now) > FOLLOW_DELAY;
        let is_moving = run.playback.is_moving();
        let is_halted =
            !run.playback.is_playing() || matches!(run.lane().timeline().stop(), Stop::Failed(_));
        let asked_for = self.author.or(self.cursor);
        let wanted = asked_for.or(running);
        let resting_on = wanted.filter(|_| asked_for.is_some() || !is_moving);
        let is_new = std::mem::replace(&mut self.followed, resting_on) != resting_on;
        let is_wanted = match resting_on {
            Some(_) => is_new && (asked_for.is_some() || is_halted || !self.is_browsing),
            None => is_overdue && !self.is_browsing,
        };
        if let Some(site) = wanted.filter(|_| is_wanted).map(|site| self.sources.site(site)) {
            self.show_file(site.file);
            (self.reveal, self.unseen_since) = (Some(site.span.start), None);
        }
    }

    fn line(
        &mut self,
        ui: &Ui,
        laid_out: &FileLayout,
        index: usize,
        rect: Rect,
        sites: &[SiteId],
        run: Option<&Run>,
    ) {
        let running = run.and_then(|run| run.lane().running_site());
        let marks = if self.file == FileId(0) { &self.marks[..] } else { &[] };
        let colour = if run.is_some() { theme::POINTER } else { theme::ERROR };
        let emphasis = Emphasis {
            background: colour.gamma_multiply(0.3),
            underline: Stroke::new(1.5, colour),
            ..Default::default()
        };
        let line = CodeLine::new(ui, &laid_out.page, laid_out.page.lines[index], marks, emphasis);
        let place = |id: SiteId| {
            let site = Some(self.sources.site(id)).filter(|site| site.file == self.file)?;
            Some(line.rect_of(ui, site.span)?.translate(rect.min.to_vec2()).expand2(vec2(2.0, 0.0)))
        };
        let pointer = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(rect));
        let hovered = pointer.and_then(|at| {
            sites.iter().rfind(|&&site| place(site).is_some_and(|place| place.contains(at)))
        });
        let has_failed =
            run.is_some_and(|run| matches!(run.lane().timeline().stop(), Stop::Failed(_)));
        let (ink, fill) = if has_failed {
            (theme::ERROR, Color32::from_rgb(92, 38, 32))
        } else {
            (theme::ACCENT, theme::ACCENT_FILL)
        };
        let highlights = [
            (running, "▶", ink, fill),
            (
                self.author.or(hovered.copied()).or(self.cursor),
                "◆",
                theme::POINTER,
                theme::POINTER_FILL,
            ),
        ];
        for (site, sign, ink, fill) in highlights {
            if let Some(place) = site.and_then(place) {
                ui.painter().rect_filled(place, 3, fill);
                ui.painter().text(
                    rect.left_center() - vec2(8.0, 0.0),
                    Align2::CENTER_CENTER,
                    sign,
                    egui::FontId::proportional(9.0),
                    ink,
                );
            }
        }
        if laid_out.page.is_numbered(index) && laid_out.page.language != Language::AtariBasic {
            let number = laid_out.page.lines[index].number;
            ui.painter().text(
                rect.left_center() - vec2(13.0, 0.0),
                Align2::RIGHT_CENTER,
                number,
                egui::FontId::monospace(11.0),
                theme::FAINT,
            );
        }
        ui.painter().galley(rect.min + line.inset(), line.galley.clone(), theme::TEXT);
        self.pointed = hovered.copied().or(self.pointed);
    }
}
