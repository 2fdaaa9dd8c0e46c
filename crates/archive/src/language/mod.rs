//! The languages of listings, and the engine behind each.

mod gw_basic;
mod other_basic;

use std::fmt;
use std::path::Path;

use octant_machine::{Charset, CodePage, Diagnostic, DiagnosticKind, Lexeme, LexemeKind, Source};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    Pascal,
    AtariBasic,
    Assembly6502,
    /// This and the next two are shown, and not run.
    QBasic,
    GwBasic,
    TurboBasicXl,
}

impl Language {
    /// The language that a file's extension stands for. Every BASIC counts as the Atari's.
    pub fn by_extension(name: &str) -> Option<Self> {
        match extension(name).as_str() {
            "pas" | "pp" | "inc" => Some(Self::Pascal),
            "bas" | "lst" | "tur" => Some(Self::AtariBasic),
            "asm" => Some(Self::Assembly6502),
            _ => None,
        }
    }

    /// Whether Octant has an engine for it.
    pub fn runs(self) -> bool {
        matches!(self, Self::Pascal | Self::AtariBasic | Self::Assembly6502)
    }

    /// By the extension, and for `.BAK` and the like by how the file begins. Which BASIC it is
    /// follows from its words.
    pub(crate) fn of(
        name: &str,
        bytes: &[u8],
        charset: Option<Charset>,
    ) -> Result<Self, Diagnostic> {
        let language = match Self::by_extension(name).or_else(|| Self::by_content(bytes)) {
            Some(Self::AtariBasic) => Some(other_basic::identify(bytes, charset)),
            other => other,
        };
        language.ok_or_else(|| {
            Diagnostic::error(DiagnosticKind::OtherLanguage, format!("{name} is neither Turbo Pascal nor Atari BASIC")).with_help(
                "a listing ends in .PAS, .BAS or .LST; `octant import FILE --into DIR` takes them out of articles and disk images",
            )
        })
    }

    pub(crate) fn by_content(bytes: &[u8]) -> Option<Self> {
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
            Self::TurboBasicXl => octant_atari::list_turbo_basic(bytes)
                .unwrap_or_else(|| Charset::Atascii.decode(bytes, charset)),
            Self::QBasic | Self::GwBasic => {
                let refuse = |form| {
                    let message = format!("{name} is a {self} program, {form}");
                    Diagnostic::error(DiagnosticKind::OtherLanguage, message)
                };
                other_basic::sealed_form(bytes).map_or(Ok(()), |form| Err(refuse(form)))?;
                match bytes {
                    [gw_basic::TOKENISED, ..0xFE, ..] => {
                        gw_basic::list(bytes, code_page.unwrap_or_default())
                            .ok_or_else(|| refuse("but damaged or with another BASIC's tokens"))?
                    }
                    _ => Charset::Cp437.decode_with(bytes, charset, code_page),
                }
            }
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
            Self::QBasic | Self::GwBasic | Self::TurboBasicXl => other_basic::lexemes(text),
        }
    }

    pub(crate) fn usual_extension(self) -> &'static str {
        match self {
            Self::Pascal => "pas",
            Self::AtariBasic => "lst",
            Self::Assembly6502 => "asm",
            Self::QBasic | Self::GwBasic | Self::TurboBasicXl => "bas",
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pascal => "Turbo Pascal",
            Self::AtariBasic => "Atari BASIC",
            Self::Assembly6502 => "6502 assembly",
            Self::QBasic => "QBasic",
            Self::GwBasic => "GW-BASIC",
            Self::TurboBasicXl => "Turbo-BASIC XL",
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
