//! The pieces of a page. `maud` escapes every text that goes into them.

use std::collections::HashMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use octant_archive::{Diff, is_web_address};
use octant_web::Stage;
use octant_web::markup::{line_number, words};
use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::address;
use super::poster::Still;
use super::runs::Poster;

pub(super) const GENERATOR: &str = r#"<meta name="generator" content="Octant">"#;
/// Holds the browser to what the pages do anyway: they load nothing but the site's own files.
const POLICY: &str =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'";

pub(super) fn document(title: &str, class: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                (PreEscaped(GENERATOR))
                title { (title) }
                link rel="icon" href="octant.svg";
                link rel="stylesheet" href="octant.css";
                script src="page.js" defer {}
            }
            body class=(class) { (body) }
        }
    }
}

/// A label's own HTML stays text, and its links lead only to web pages. `pictures` has the site's
/// address for each picture that can be shown. One on the web becomes a link, because a site asks
/// nothing of another server.
pub(super) fn markdown(text: &str, pictures: &HashMap<String, String>) -> Markup {
    let mut ends = Vec::new();
    let events = Parser::new(text).filter_map(|mut event| {
        match &mut event {
            Event::Start(Tag::Link { dest_url, .. }) => {
                ends.push(is_web_address(dest_url).then_some(TagEnd::Link));
                ends.last()?.as_ref()?;
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let address = pictures.get(&**dest_url);
                let is_link = address.is_none() && is_web_address(dest_url);
                ends.push(address.map(|_| TagEnd::Image).or(is_link.then_some(TagEnd::Link)));
                if is_link {
                    let (dest_url, link_type) = (dest_url.clone(), LinkType::Inline);
                    return Some(Event::Start(Tag::Link {
                        link_type,
                        dest_url,
                        title: "".into(),
                        id: "".into(),
                    }));
                }
                *dest_url = address?.clone().into();
            }
            Event::End(TagEnd::Image | TagEnd::Link) => return ends.pop()?.map(Event::End),
            Event::Html(raw) | Event::InlineHtml(raw) => return Some(Event::Text(raw.clone())),
            _ => {}
        }
        Some(event)
    });
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, events);
    html! { div.label { (PreEscaped(rendered)) } }
}

pub(super) fn still(still: &Still, description: &str) -> Markup {
    html! { img src=(still.address) alt=(description) style={ "--aspect: " (still.aspect) }; }
}

pub(super) fn poster(poster: &Poster) -> Markup {
    html! {
        figure {
            div.screen {
                (still(&poster.still, &poster.description))
                @if let Some(animation) = &poster.animation {
                    img.moving src=(animation) alt="" loading="lazy" fetchpriority="low"
                        style={ "--aspect: " (poster.still.aspect) };
                }
            }
            figcaption { (poster.caption) }
        }
    }
}

/// `poster` is shown until the player takes its place.
pub(super) fn stage(stage: Option<&Stage>, poster: &Markup) -> Markup {
    let files = stage.map(|stage| {
        stage.content_keys().map(|key| address::content(key)).collect::<Vec<_>>().join(" ")
    });
    let json = stage.and_then(|stage| serde_json::to_string(stage).ok());
    html! {
        section #stage aria-label="The running program" {
            div #poster { (poster) }
            @if stage.is_some() {
                p #notice .facts role="status" {}
                div #live hidden data-files=[files] data-stage=[json] {}
            }
        }
    }
}

/// The script makes the address in it absolute.
pub(super) fn embedding(page: &str, title: &str, [width, height]: [u32; 2]) -> Markup {
    let address = address::embedded(page);
    let line = html! { iframe src=(address) title=(title) width=(width) height=(height) loading="lazy" style="border: 0; max-width: 100%" {} };
    html! {
        label.field {
            "To show this in a page of your own, copy this line"
            input #embedding readonly value=(line.into_string()) data-address=(address);
        }
    }
}

pub(super) fn diff(diff: &Diff) -> Markup {
    html! {
        div.listing.diff #changes tabindex="0" role="region" aria-label="Changes" { pre { code {
            @for fold in diff.folds() {
                @if fold.unchanged {
                    span.fold { (fold.rows.len()) " unchanged " (if fold.rows.len() == 1 { "line" } else { "lines" }) "\n" }
                } @else {
                    @for row in diff.unified(fold.rows) {
                        @let (side, index) = row.first();
                        @let (page, changes) = (&diff.sides[side].page, &diff.sides[side].changes);
                        @let (number, words) = (line_number(page, index), words(page, index, changes));
                        @if !row.changed { span data-n=[number] { (words) "\n" } }
                        @else if side == 0 { del data-n=[number] { (words) "\n" } }
                        @else { ins data-n=[number] { (words) "\n" } }
                    }
                }
            }
        } } }
    }
}
