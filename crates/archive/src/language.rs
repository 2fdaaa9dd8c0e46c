//! The languages of listings, and the engine behind each.

use std::fmt;
use std::path::Path;

use octant_machine::{Charset, CodePage, Diagnostic, DiagnosticKind, Lexeme, LexemeKind, Source};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    Pascal,
    AtariBasic,
    Assembly6502,
}

impl Language {
    /// The language that a file's extension stands for.
    pub fn by_extension(name: &str) -> Option<Self> {
        match extension(name).as_str() {
            "pas" | "pp" | "inc" => Some(Self::Pascal),
            "bas" | "lst" => Some(Self::AtariBasic),
            "asm" => Some(Self::Assembly6502),
            _ => None,
        }
    }

    /// By the extension, and for `.BAK` and the like by how the file begins.
    pub(crate) fn of(name: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::by_extension(name).or_else(|| Self::by_content(bytes)).ok_or_else(|| {
            Diagnostic::error(DiagnosticKind::OtherLanguage, format!("{name} is neither Turbo Pascal nor Atari BASIC")).with_help(
                "a listing ends in .PAS, .BAS or .LST; `octant import FILE --into DIR` takes them out of articles and disk images",
            )
        })
    }

    fn by_content(bytes: &[u8]) -> Option<Self> {
        let text = Charset::Cp437.decode(bytes, None);
        // A tokenised SAVE file begins with a zero word.
        if text.trim_start().starts_with(|c: char| c.is_ascii_digit()) || bytes.starts_with(&[0, 0])
        {
            return Some(Self::AtariBasic);
        }
        let first = octant_pascal::lexemes(&text)
            .into_iter()
            .find(|lexeme| !matches!(lexeme.kind, LexemeKind::Comment | LexemeKind::Directive))?;
        opens_pascal(&text[first.span.range()]).then_some(Self::Pascal)
    }

    /// Decodes a file of this language.
    pub fn read(
        self,
        name: &str,
        bytes: &[u8],
        charset: Option<Charset>,
    ) -> Result<Source, Diagnostic> {
        self.read_with(name, bytes, charset, None)
    }

    pub(crate) fn read_with(
        self,
        name: &str,
        bytes: &[u8],
        charset: Option<Charset>,
        code_page: Option<CodePage>,
    ) -> Result<Source, Diagnostic> {
        let text = match self {
            Self::AtariBasic => return octant_atari::read_listing(name, bytes, charset),
            Self::Assembly6502 => Charset::Atascii.decode(bytes, charset),
            Self::Pascal => Charset::Cp437.decode_with(bytes, charset, code_page),
        };
        // Old editors padded the last sector with zeros.
        let text = text.trim_end_matches('\0');
        if text.matches('\0').count() > text.len() / 20 {
            return Err(Diagnostic::error(
                DiagnosticKind::NotAProgram,
                format!("{name} is a binary file, not {self} source"),
            )
            .with_help("if it is UTF-16 without a byte order mark, save it again as UTF-8"));
        }
        Ok(Source::new(name, text))
    }

    pub fn lexemes(self, text: &str) -> Vec<Lexeme> {
        match self {
            Self::Pascal => octant_pascal::lexemes(text),
            Self::AtariBasic => octant_atari::lexemes(text),
            Self::Assembly6502 => octant_atari::assembly_lexemes(text),
        }
    }

    pub(crate) fn usual_extension(self) -> &'static str {
        match self {
            Self::Pascal => "pas",
            Self::AtariBasic => "lst",
            Self::Assembly6502 => "asm",
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pascal => "Turbo Pascal",
            Self::AtariBasic => "Atari BASIC",
            Self::Assembly6502 => "6502 assembly",
        })
    }
}

/// Whether the extension is that of a listing, a backup, a container or a manifest.
pub fn is_listing_name(name: &str) -> bool {
    Language::by_extension(name).is_some()
        || matches!(extension(name).as_str(), "bak" | "atr" | "xfd" | "cas" | "ron")
}

/// In lower case; empty if there is none.
pub(crate) fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Whether a Pascal file can begin with this word.
pub(crate) fn opens_pascal(word: &str) -> bool {
    ["program", "unit", "uses", "label", "const", "type", "var", "procedure", "function", "begin"]
        .iter()
        .any(|opener| word.eq_ignore_ascii_case(opener))
}
