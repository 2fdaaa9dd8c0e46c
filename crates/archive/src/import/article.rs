//! Telling listings from the prose around them.

use std::ops::Range;
use std::path::Path;

use octant_machine::{Charset, Diagnostic, DiagnosticKind, LexemeKind, Setup, Source};

use super::Found;
use crate::Language;
use crate::language::{extension, opens_pascal};

/// Wide enough that no line of a listing is wrapped.
const PAGE_WIDTH: usize = 100_000;
/// Magazines broke lines at the Atari's 38 columns, or a little before.
const SHORTEST_WRAPPED_LINE: usize = 30;
/// A line of BASIC fills three of the screen's at most, or a few more once it is listed.
const MOST_WRAPS: usize = 3;
/// How many ways of starting a Pascal program without a heading are compiled to find out.
const MOST_ATTEMPTS: usize = 20;

/// A book has fewer.
const MOST_LINES: usize = 50_000;
/// The HTML parser slows with the square of the depth. Tags that need no closing count too.
const MOST_OPEN_TAGS: usize = 20_000;

struct FoundListing {
    /// Where it begins in the article.
    start: usize,
    language: Language,
    text: String,
}

/// The listings in a saved article, text or HTML, in order.
pub(super) fn listings(name: &str, shown: &str, bytes: &[u8]) -> Result<Vec<Found>, Diagnostic> {
    let too_large = |limit: String| {
        Diagnostic::error(DiagnosticKind::Limit, format!("{shown} has more than {limit}"))
            .with_help("save the part with the listings on its own")
    };
    let mut text = Charset::Unicode.decode(bytes, None);
    if matches!(extension(name).as_str(), "html" | "htm") || text.trim_start().starts_with('<') {
        if text.matches('<').count().saturating_sub(2 * text.matches("</").count()) > MOST_OPEN_TAGS
        {
            return Err(too_large(format!("{MOST_OPEN_TAGS} tags that are not closed")));
        }
        text = html2text::config::with_decorator(html2text::render::TrivialDecorator::new())
            .raw_mode(true)
            .string_from_read(text.as_bytes(), PAGE_WIDTH)
            .map_err(|error| {
                Diagnostic::error(
                    DiagnosticKind::Damaged,
                    format!("cannot read {shown} as HTML: {error}"),
                )
            })?;
    }
    // A web page keeps its layout with spaces that no compiler ever saw.
    let article = Source::new(shown, &text.replace('\u{a0}', " "));
    if article.line_count() > MOST_LINES {
        return Err(too_large(format!("{MOST_LINES} lines")));
    }
    let mut listings = basic_listings(&article);
    listings.extend(pascal_listings(&article));
    listings.sort_by_key(|listing| listing.start);

    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let found = |(index, FoundListing { start, language, text }): (usize, FoundListing)| {
        let origin = format!("{shown}, listing {}", index + 1);
        if text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Diagnostic::error(
                DiagnosticKind::Damaged,
                "this listing has characters that are not UTF-8",
            )
            .at(&article, (start..start).into())
            .with_help("save an article again as UTF-8; give a period file its usual extension"));
        }
        Ok(Found {
            name: format!("{stem}-{}.{}", index + 1, language.usual_extension()),
            listing: Some((language, Source::new(&origin, &text))),
            origin,
            date: None,
            problem: None,
            bytes: text.into_bytes(),
        })
    };
    listings.into_iter().enumerate().map(found).collect()
}

fn lines(article: &Source) -> impl Iterator<Item = (Range<usize>, &str)> {
    (1..=article.line_count())
        .map(|line| article.line_span(line).range())
        .map(|range| (range.clone(), article.text()[range].trim()))
}

/// The number of a line that goes on like a BASIC statement.
fn basic_number(line: &str) -> Option<u16> {
    let statement = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - statement.len()].parse().ok()?;
    statement
        .trim_start()
        .starts_with(|c: char| c.is_ascii_alphabetic() || c == '?')
        .then_some(number)
}

/// A numbered line, with whatever was wrapped onto the lines below it.
struct Numbered {
    start: usize,
    /// Counts the blank lines above it.
    paragraph: usize,
    text: String,
}

/// Runs of lines with rising numbers, most of which BASIC accepts.
fn basic_listings(article: &Source) -> Vec<FoundListing> {
    let mut runs: Vec<Vec<Numbered>> = Vec::new();
    let (mut last_number, mut may_wrap, mut wrapped, mut paragraph) = (None, false, Vec::new(), 0);
    for (range, line) in lines(article) {
        let Some(number) = basic_number(line) else {
            // Text between two lines of one listing is the rest of the first, if that was full.
            if line.is_empty() {
                paragraph += 1;
            } else if may_wrap && wrapped.len() < MOST_WRAPS {
                wrapped.push(line);
            } else {
                last_number = None;
            }
            may_wrap &= line.len() >= SHORTEST_WRAPPED_LINE;
            continue;
        };
        let numbered = Numbered { start: range.start, paragraph, text: line.to_owned() };
        match runs.last_mut().filter(|_| last_number.is_some_and(|last| last < number)) {
            Some(run) => {
                run.last_mut().into_iter().for_each(|above| above.text += &wrapped.concat());
                run.push(numbered);
            }
            None => runs.push(vec![numbered]),
        }
        wrapped.clear();
        (last_number, may_wrap) = (Some(number), line.len() >= SHORTEST_WRAPPED_LINE);
    }
    runs.iter().filter_map(|run| basic_in(run)).collect()
}

/// Leaves out numbered sentences that happen to stand just above or below.
fn basic_in(run: &[Numbered]) -> Option<FoundListing> {
    let joined =
        |lines: &[Numbered]| lines.iter().flat_map(|line| [&*line.text, "\n"]).collect::<String>();
    let accepted = |text: &str| {
        let machine = octant_atari::load(&Source::new("", text), &Setup::default());
        machine.map_or(0, |machine| text.lines().count().saturating_sub(machine.warnings().len()))
    };
    // A scanner makes single small letters out of digits, but no words.
    let has_word =
        |text: &str| text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_lowercase));
    let is_prose = |lines: &&[Numbered]| has_word(&joined(lines)) && accepted(&joined(lines)) == 0;
    let paragraphs = || run.chunk_by(|a, b| a.paragraph == b.paragraph);
    let above: usize = paragraphs().take_while(is_prose).map(<[_]>::len).sum();
    let below: usize = paragraphs().rev().take_while(is_prose).map(<[_]>::len).sum();
    let listing = run.get(above..run.len() - below)?;
    let start = listing.first()?.start;
    let text = joined(listing);
    let mended = octant_atari::repair(&Source::new("", &text)).text;
    (accepted(&mended) * 2 > listing.len()).then_some(FoundListing {
        start,
        language: Language::AtariBasic,
        text,
    })
}

/// From a heading, or from wherever makes it compile, to a line that ends in `end.`.
fn pascal_listings(article: &Source) -> Vec<FoundListing> {
    let text = article.text();
    let (mut listings, mut starts) = (Vec::new(), Vec::new());
    for (range, line) in lines(article) {
        let first_word = line.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or("");
        if opens_pascal(first_word) || line.starts_with("{$") {
            starts.push((range.start, heading_rank(line)));
        }
        if !ends_program(line) {
            continue;
        }
        let compiles = |start: &usize| {
            octant_pascal::load(&Source::new("", &text[*start..range.end]), &Setup::default())
                .is_ok()
        };
        let heading = starts.iter().enumerate().filter(|(_, (_, rank))| *rank > 0);
        let start = match heading.max_by_key(|(_, (_, rank))| *rank) {
            Some((index, _)) => Some(with_directives(text, &starts[..=index])),
            None => starts.iter().map(|&(start, _)| start).take(MOST_ATTEMPTS).find(compiles),
        };
        if let Some(start) = start {
            let text = format!("{}\n", text[start..range.end].trim_end());
            listings.push(FoundListing { start, language: Language::Pascal, text });
        }
        starts.clear();
    }
    listings
}

/// The last of `starts`, moved up over the lines of directives just above it.
fn with_directives(text: &str, starts: &[(usize, u8)]) -> usize {
    let mut start = text.len();
    for (index, &(earlier, _)) in starts.iter().rev().enumerate() {
        let between = text[earlier..start].trim();
        if index > 0 && !(between.starts_with("{$") && between.ends_with('}')) {
            break;
        }
        start = earlier;
    }
    start
}

/// 2 for `program Name;` and `unit Name;`, 1 for `uses Name;`, and 0 for prose that begins alike.
fn heading_rank(line: &str) -> u8 {
    let mut lexemes = octant_pascal::lexemes(line);
    lexemes.retain(|lexeme| !matches!(lexeme.kind, LexemeKind::Comment | LexemeKind::Directive));
    let [keyword, name, after, ..] = lexemes[..] else { return 0 };
    let word = |lexeme: octant_machine::Lexeme| line[lexeme.span.range()].to_ascii_lowercase();
    match (word(keyword).as_str(), name.kind, word(after).as_str()) {
        ("program", LexemeKind::Name, ";" | "(") | ("unit", LexemeKind::Name, ";") => 2,
        ("uses", LexemeKind::Name, ";" | ",") if line.contains(';') || line.ends_with(',') => 1,
        _ => 0,
    }
}

fn ends_program(line: &str) -> bool {
    let lower = line.to_ascii_lowercase();
    lower.match_indices("end.").any(|(at, end)| {
        let after = lower[at + end.len()..].trim_start();
        !lower[..at].ends_with(|c: char| c.is_alphanumeric())
            && (after.is_empty() || after.starts_with('{') || after.starts_with("(*"))
    })
}
