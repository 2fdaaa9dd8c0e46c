//! The pieces of a page. `maud` escapes every text that goes into them.

use std::collections::HashMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use octant_archive::{Diff, Page, is_web_address};
use octant_machine::Span;
use octant_player::Scoreboard;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::STYLE_SHEET;

pub(super) fn page(exhibit: &str, title: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="stylesheet" href=(STYLE_SHEET);
            }
            body {
                nav { a href="index.html" { (exhibit) } }
                main { h1 { (title) } (body) }
                footer { "Pictures and times come from running each listing in Octant." }
            }
        }
    }
}

/// A label's own HTML stays text, and its links lead only to web pages. `pictures` has the site's
/// address for each picture that can be shown.
pub(super) fn markdown(text: &str, pictures: &HashMap<String, String>) -> Markup {
    let mut open_pictures = Vec::new();
    let events = Parser::new(text).filter_map(|mut event| {
        match &mut event {
            Event::Start(Tag::Link { dest_url, .. }) if !is_web_address(dest_url) => {
                *dest_url = "#".into();
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let address = pictures.get(&**dest_url);
                open_pictures.push(address.is_some());
                *dest_url = address?.clone().into();
            }
            Event::End(TagEnd::Image) if open_pictures.pop() == Some(false) => return None,
            Event::Html(raw) | Event::InlineHtml(raw) => return Some(Event::Text(raw.clone())),
            _ => {}
        }
        Some(event)
    });
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, events);
    html! { div.label { (PreEscaped(rendered)) } }
}

fn line(page: &Page, index: usize, marks: &[Span]) -> Markup {
    let line = page.lines[index];
    html! {
        td.number { @if page.is_numbered(index) { (line.number) } }
        td.code {
            (" ".repeat(line.indent.into()))
            @for (span, kind, is_marked) in page.pieces(line, marks) {
                @let class = kind.map(|kind| format!("{kind:?}"));
                @if is_marked { mark class=[class] { (page.text(span)) } }
                @else if kind.is_some() { span class=[class] { (page.text(span)) } }
                @else { (page.text(span)) }
            }
        }
    }
}

pub(super) fn source(page: &Page) -> Markup {
    html! { table.listing { @for index in 0..page.lines.len() { tr { (line(page, index, &[])) } } } }
}

pub(super) fn diff(diff: &Diff) -> Markup {
    html! {
        table.listing {
            @for fold in diff.folds() {
                @if fold.unchanged {
                    tr.fold { td colspan="3" { (fold.rows.len()) " unchanged lines" } }
                } @else {
                    @for row in diff.unified(fold.rows) {
                        @let (side, index) = row.first();
                        @let (class, sign) = if row.changed { [("old", "−"), ("new", "+")][side] } else { ("same", "") };
                        tr class=(class) {
                            td.number { (sign) }
                            (line(&diff.sides[side].page, index, &diff.sides[side].changes))
                        }
                    }
                }
            }
        }
    }
}

pub(super) fn scoreboard(board: &Scoreboard) -> Markup {
    let columns = board.columns();
    html! {
        table.scores {
            tr { @for column in &columns { th.text[column.is_text()] title=(column.meaning) { (column.heading) } } }
            @for standing in board.in_finishing_order() {
                tr { @for column in &columns { td.text[column.is_text()] { ((column.figure)(standing).to_string()) } } }
            }
        }
        @for note in board.notes() { p.facts { (note) } }
    }
}
