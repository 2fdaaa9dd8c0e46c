//! Listings as people have them: text in any form, SAVE files and disk images.

mod cassette;
pub mod dialect;
mod disk_image;
mod text;
mod turbo;
mod words;

use octant_machine::{Charset, Diagnostic, DiagnosticKind, LexemeKind, Source, atascii};

pub use self::cassette::{is_cassette, read_cassette};
pub use self::disk_image::{is_disk_image, read_disk};
pub use self::text::{Text, TextLine};
pub use self::turbo::list_turbo_basic;
pub use self::words::{lexemes, spell_out};
use crate::basic::list::Listing;
use crate::basic::tables::{self, DIRECT_LINE, Tables};

/// Over twenty times what fits in the machine.
const LARGEST_LISTING: usize = 1 << 20;

/// A program's text. A file that SAVE wrote is listed as LIST would list it.
pub fn read_listing(
    name: &str,
    bytes: &[u8],
    charset: Option<Charset>,
) -> Result<Source, Diagnostic> {
    check_size(name, bytes.len())?;
    let error = |kind, what: &str| Diagnostic::error(kind, format!("{name} is {what}"));
    let refuse = |what: &str| error(DiagnosticKind::NotAProgram, what);
    let refuse_dialect = |what: &str| error(DiagnosticKind::OtherLanguage, what);
    if is_disk_image(bytes) {
        return Err(
            refuse("a disk image").with_help("`octant import` takes the programs out of it")
        );
    }
    if tables::save_file_length(bytes).is_some() {
        let tables = Tables::from_save_file(bytes).ok_or_else(|| {
            error(DiagnosticKind::Damaged, "an Atari BASIC SAVE file that has been cut short")
        })?;
        let foreign =
            "a SAVE file of Turbo-BASIC XL or a like dialect, with tokens that Atari BASIC lacks";
        return Ok(Source::new(name, &list(&tables).ok_or_else(|| refuse_dialect(foreign))?)
            .listed_from(bytes));
    }
    let text = Charset::Atascii.decode(bytes, charset);
    let is_numbered =
        |line: &str| line.trim_start().starts_with(|first: char| first.is_ascii_digit());
    let is_binary =
        bytes.iter().any(|&byte| byte < b'\t') && !text.lines().take(10).any(is_numbered);
    match bytes {
        [0xFF, 0xFF, ..] => Err(refuse("an Atari machine-code file, not a BASIC listing")),
        [0xFF, ..] if is_binary => {
            Err(refuse_dialect("a tokenised Microsoft BASIC file, not Atari BASIC"))
        }
        [0xDD, 0, ..] => Err(refuse_dialect("a SAVE file of BASIC XE, not Atari BASIC")),
        _ if is_binary => {
            Err(refuse("a binary file, neither a listing nor an Atari BASIC SAVE file"))
        }
        _ if is_listed_by_basic(bytes, &text) => Ok(Source::new(name, &keep_final_blanks(&text))),
        _ => Ok(Source::new(name, &text)),
    }
}

/// Whether a file was read as ATASCII with the Atari's own line ends.
fn is_listed_by_basic(bytes: &[u8], text: &str) -> bool {
    bytes.contains(&atascii::EOL) && bytes.iter().copied().map(atascii::to_char).eq(text.chars())
}

/// The screen editor drops the blanks at the end of a typed line, but ENTER keeps those of DATA, of
/// REM and of a string that is not closed. Marks the last of them, so that they stay.
fn keep_final_blanks(text: &str) -> String {
    let mark = |line: &str| {
        let marked = format!("{}{}", line.strip_suffix(' ')?, atascii::to_literal_char(b' '));
        let ends_in_text = |text: &str| {
            let last = Text::new(text).lines.pop().and_then(|line| line.parse().words.pop());
            last.is_some_and(|word| matches!(word.kind, LexemeKind::Text | LexemeKind::Comment))
        };
        (ends_in_text(line) && ends_in_text(&marked)).then_some(marked)
    };
    let lines = text.split('\n').map(|line| mark(line).unwrap_or_else(|| line.to_owned()));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn check_size(name: &str, bytes: usize) -> Result<(), Diagnostic> {
    if bytes > LARGEST_LISTING {
        return Err(Diagnostic::error(
            DiagnosticKind::Limit,
            format!("{name} is over 1 MB, far more than an Atari can hold"),
        ));
    }
    Ok(())
}

/// `None` if there are tokens of another dialect.
pub fn list(tables: &Tables) -> Option<String> {
    let mut listing = Listing::default();
    tables.lines.range(..DIRECT_LINE).for_each(|(_, line)| listing.add_line(line, &tables.names));
    let character = |(at, &code)| match listing.literal.binary_search(&at) {
        Ok(_) => atascii::to_literal_char(code),
        Err(_) => atascii::to_char(code),
    };
    (!listing.foreign).then(|| listing.text.iter().enumerate().map(character).collect())
}
