//! One highlighted line of a listing.

use std::sync::Arc;

use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{Color32, Galley, Rect, Stroke, TextFormat, Ui, Vec2, vec2};
use octant_archive::{Line, Page};
use octant_machine::{Span, atascii};

use crate::window::theme;

pub const ROW_HEIGHT: f32 = 18.0;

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

/// How many characters fit in `width`.
pub fn columns_in(ui: &Ui, width: f32) -> usize {
    (width / character_width(ui)).max(16.0) as usize
}

pub struct CodeLine<'a> {
    page: &'a Page,
    line: Line,
    pub galley: Arc<Galley>,
}

impl<'a> CodeLine<'a> {
    pub fn new(ui: &Ui, page: &'a Page, line: Line, marks: &[Span], emphasis: Emphasis) -> Self {
        let plain = |kind| TextFormat::simple(theme::code_font(), theme::syntax(kind));
        let mut job = LayoutJob::default();
        job.append(&" ".repeat(line.indent.into()), 0.0, plain(None));
        for (span, kind, is_marked) in page.pieces(line, marks) {
            let Emphasis { background, underline, strikethrough } = emphasis;
            let marked = TextFormat {
                color: Color32::WHITE,
                background,
                underline,
                strikethrough,
                ..plain(kind)
            };
            append(&mut job, page.text(span), if is_marked { marked } else { plain(kind) });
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
                before.chars().map(|c| if c == '\t' { Page::TAB_WIDTH } else { 1 }).sum::<usize>();
            Some((columns + usize::from(self.line.indent)) as f32 * character_width(ui))
        };
        (start < end).then(|| Some(Rect::from_x_y_ranges(x(start)?..=x(end)?, 0.0..=ROW_HEIGHT)))?
    }
}

/// The Atari's inverse characters are in no font, and are drawn as the plain ones inverted.
fn append(job: &mut LayoutJob, text: &str, format: TextFormat) {
    let text = text.replace('\t', &" ".repeat(Page::TAB_WIDTH));
    if text.is_ascii() {
        return job.append(&text, 0.0, format);
    }
    let inverted = TextFormat { color: theme::INSET, background: format.color, ..format.clone() };
    for character in text.chars() {
        let (shown, format) =
            plain_of_inverse(character).map_or((character, &format), |plain| (plain, &inverted));
        job.append(shown.encode_utf8(&mut [0; 4]), 0.0, format.clone());
    }
}

fn plain_of_inverse(character: char) -> Option<char> {
    // The PC's own block graphics have inverse twins on the Atari, and are left as they are.
    let is_block_graphic = ('\u{2500}'..='\u{25FF}').contains(&character);
    let code = atascii::from_char(character).filter(|&code| code >= 0x80 && !is_block_graphic)?;
    (atascii::to_char(code) == character).then(|| atascii::to_char(code & 0x7F))
}
