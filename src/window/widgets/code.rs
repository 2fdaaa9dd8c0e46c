//! One highlighted line of a listing.

use std::sync::Arc;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Color32, Galley, Rect, Stroke, TextFormat, Ui, Vec2, vec2};
use octant_archive::{Line, Page};
use octant_machine::Span;

use crate::window::theme;

pub const ROW_HEIGHT: f32 = 18.0;
/// The rest of a longer line is read in the tidy layout.
const LONGEST_SHOWN: u32 = 4000;
const TAB: &str = "    ";

/// How the marked parts of a line stand out.
#[derive(Clone, Copy, Default)]
pub struct Emphasis {
    pub background: Color32,
    pub underline: Stroke,
    pub strikethrough: Stroke,
}

pub fn character_width(ui: &Ui) -> f32 {
    ui.fonts_mut(|fonts| fonts.glyph_width(&theme::code_font(), '0'))
}

/// In characters.
pub fn widest_line(page: &Page) -> f32 {
    let width =
        |line: &Line| u32::from(line.indent) + (line.span.end - line.span.start).min(LONGEST_SHOWN);
    page.lines.iter().map(width).max().unwrap_or(0) as f32
}

pub struct CodeLine<'a> {
    page: &'a Page,
    line: Line,
    pub galley: Arc<Galley>,
}

impl<'a> CodeLine<'a> {
    pub fn new(ui: &Ui, page: &'a Page, index: usize, marks: &[Span], emphasis: Emphasis) -> Self {
        let mut line = page.lines[index];
        let limit =
            page.source.text().floor_char_boundary((line.span.start + LONGEST_SHOWN) as usize);
        line.span.end = line.span.end.min(limit as u32);
        let plain = |kind| TextFormat::simple(theme::code_font(), theme::syntax(kind));
        let mut job = LayoutJob::default();
        job.append(&" ".repeat(line.indent.into()), 0.0, plain(None));
        for (span, kind, is_marked) in page.pieces(line, marks) {
            let Emphasis { background, underline, strikethrough } =
                if is_marked { emphasis } else { Emphasis::default() };
            let format = TextFormat { background, underline, strikethrough, ..plain(kind) };
            job.append(&page.text(span).replace('\t', TAB), 0.0, format);
        }
        Self { page, line, galley: ui.painter().layout_job(job) }
    }

    /// From the top left of its row to that of the text.
    pub fn inset(&self) -> Vec2 {
        vec2(0.0, ((ROW_HEIGHT - self.galley.size().y) / 2.0).round())
    }

    /// Where the part of `span` that is on this line lies, from the top left of the row.
    pub fn rect_of(&self, ui: &Ui, span: Span) -> Option<Rect> {
        let (start, end) = (span.start.max(self.line.span.start), span.end.min(self.line.span.end));
        let x = |offset: u32| {
            let before =
                self.page.source.text().get(self.line.span.start as usize..offset as usize)?;
            let columns =
                before.chars().map(|c| if c == '\t' { TAB.len() } else { 1 }).sum::<usize>();
            Some((columns + usize::from(self.line.indent)) as f32 * character_width(ui))
        };
        (start < end).then(|| Some(Rect::from_x_y_ranges(x(start)?..=x(end)?, 0.0..=ROW_HEIGHT)))?
    }
}
