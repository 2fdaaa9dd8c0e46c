//! The pieces of a page that both the export and the player write. `maud` escapes every text that
//! goes into them.

pub(crate) mod controls;

use maud::{Markup, html};
use octant_archive::{Language, Page};
use octant_machine::{LexemeKind, Span};
use octant_player::{Lane, Scoreboard};

/// `file` counts the files that a page shows, and `index` the lines of that file's [`Page`].
pub fn line_id(file: usize, index: usize) -> String {
    match file {
        0 => format!("L{}", index + 1),
        _ => format!("L{}-{file}", index + 1),
    }
}

fn class(kind: LexemeKind) -> Option<&'static str> {
    match kind {
        LexemeKind::Keyword => Some("k"),
        LexemeKind::Number | LexemeKind::LineReference => Some("n"),
        LexemeKind::Text => Some("t"),
        LexemeKind::Comment | LexemeKind::LineNumber => Some("c"),
        LexemeKind::Directive => Some("d"),
        LexemeKind::Name | LexemeKind::Symbol => None,
    }
}

/// One line's words in their colours, with `marks` marked.
pub fn words(page: &Page, index: usize, marks: &[Span]) -> Markup {
    let line = page.lines[index];
    html! {
        (" ".repeat(line.indent.into()))
        @for (span, kind, is_marked) in page.pieces(line, marks) {
            @let class = kind.and_then(class);
            @if is_marked { mark class=[class] { (page.text(span)) } }
            @else if class.is_some() { span class=[class] { (page.text(span)) } }
            @else { (page.text(span)) }
        }
    }
}

/// The style sheet shows it, so that it is not copied with the source. BASIC has its own.
pub fn line_number(page: &Page, index: usize) -> Option<usize> {
    let is_basic =
        matches!(page.language, Language::AtariBasic | Language::GwBasic | Language::TurboBasicXl);
    (page.is_numbered(index) && !is_basic).then(|| page.lines[index].number)
}

/// With `file`, the lines have ids.
pub fn listing(page: &Page, file: Option<usize>) -> Markup {
    html! {
        pre { code {
            @for index in 0..page.lines.len() {
                span id=[file.map(|file| line_id(file, index))] data-n=[line_number(page, index)] {
                    (words(page, index, &[])) "\n"
                }
            }
        } }
    }
}

/// The lanes that are over in their order, and then the names of the others.
pub fn scoreboard(board: &Scoreboard, is_over: impl Fn(usize) -> bool) -> Markup {
    let columns = board.columns();
    let mut lanes: Vec<_> =
        board.standings.iter().enumerate().map(|(n, lane)| (is_over(n), lane)).collect();
    lanes.sort_by_key(|(is_over, lane)| {
        (!is_over, lane.place.filter(|_| *is_over).unwrap_or(usize::MAX))
    });
    html! {
        div.scrolls tabindex="0" role="region" aria-label="Scoreboard" { table.scores {
            tr { @for column in &columns { th.text[column.is_text()] scope="col" title=(column.meaning) { (column.heading) } } }
            @for (is_over, lane) in lanes {
                tr { @for column in &columns {
                    @if column.is_text() { th.text scope="row" { ((column.figure)(lane).to_string()) } }
                    @else { td { @if is_over { ((column.figure)(lane).to_string()) } } }
                } }
            }
        } }
        @for note in board.notes() { p.facts { (note) } }
    }
}

/// What a lane is doing, as its source has it.
pub(crate) fn statement(lane: &Lane) -> String {
    lane.running_site().map_or("", |site| lane.machine().sources().text(site)).to_owned()
}
