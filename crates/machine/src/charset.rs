//! The one rule by which a file's bytes become text.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use yore::code_pages::{CP437, CP437G, CP850, CP852, CP866};

use crate::atascii;

/// Ends a DOS text file. Old editors left rubbish after it.
const CONTROL_Z: u8 = 0x1A;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Charset {
    /// UTF-8, or UTF-16 with a byte order mark.
    Unicode,
    /// The IBM PC's: code page 437, unless the archive names another.
    Cp437,
    Atascii,
}

/// A character set of DOS. Manifests give its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "u16", into = "u16")]
#[repr(u16)]
pub enum CodePage {
    #[default]
    Cp437 = 437,
    /// Western Europe.
    Cp850 = 850,
    /// Central Europe.
    Cp852 = 852,
    /// Cyrillic.
    Cp866 = 866,
}

impl From<CodePage> for u16 {
    fn from(page: CodePage) -> Self {
        page as Self
    }
}

impl TryFrom<u16> for CodePage {
    type Error = String;

    fn try_from(number: u16) -> Result<Self, String> {
        let page = Self::ALL.into_iter().find(|&page| u16::from(page) == number);
        page.ok_or_else(|| format!("the code page is 437, 850, 852 or 866, not {number}"))
    }
}

impl CodePage {
    pub const ALL: [Self; 4] = [Self::Cp437, Self::Cp850, Self::Cp852, Self::Cp866];

    /// A byte of a text stream. Those below 32 stay control characters.
    pub fn decode_byte(self, byte: u8) -> char {
        match self {
            Self::Cp437 => CP437.decode_byte(byte),
            Self::Cp850 => CP850.decode_byte(byte),
            Self::Cp852 => CP852.decode_byte(byte),
            Self::Cp866 => CP866.decode_byte(byte),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        bytes.iter().map(|&byte| self.decode_byte(byte)).collect()
    }

    /// A file's name: UTF-8, or else as it stood on a DOS disk.
    pub fn name_text(name: &[u8]) -> String {
        str::from_utf8(name).map_or_else(|_| Self::Cp437.decode(name), str::to_owned)
    }

    /// The byte that shows as `character`, or is that control character.
    pub fn encode_char(self, character: char) -> Option<u8> {
        let byte = match self {
            Self::Cp437 => CP437.encode_char(character),
            Self::Cp850 => CP850.encode_char(character),
            Self::Cp852 => CP852.encode_char(character),
            Self::Cp866 => CP866.encode_char(character),
        };
        // The glyphs of the control codes are the same on every page.
        byte.or_else(|| CP437G.encode_char(character).filter(u8::is_ascii))
    }

    /// The page that holds every character outside the comments of Pascal source: `chosen` if it
    /// does, or else the first that does.
    pub fn holding(source: &str, chosen: Option<Self>) -> Option<Self> {
        let characters = characters_outside_comments(source);
        let holds = |page: &Self| characters.iter().all(|&c| page.encode_char(c).is_some());
        chosen.into_iter().chain(Self::ALL).find(holds)
    }
}

/// Those that are not ASCII, since only they can reach the machine and differ between pages.
fn characters_outside_comments(source: &str) -> BTreeSet<char> {
    let (mut found, mut rest) = (BTreeSet::new(), source);
    let mut is_quoted = false;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        let past = |end| rest.split_once(end).map_or("", |(_, after)| after);
        match character {
            '\'' => is_quoted = !is_quoted,
            '\n' | '\r' => is_quoted = false,
            '{' if !is_quoted => rest = past("}"),
            '(' if !is_quoted && rest.starts_with('*') => rest = past("*)"),
            _ if !character.is_ascii() => drop(found.insert(character)),
            _ => {}
        }
    }
    found
}

impl Charset {
    /// [`Charset::decode_with`] where no code page was chosen.
    pub fn decode(self, bytes: &[u8], forced: Option<Self>) -> String {
        self.decode_with(bytes, forced, None)
    }

    /// Decodes a file from a machine whose own character set is `self`, for the PC in `page`. A
    /// file that is valid Unicode was saved again since, and any other is in the period character
    /// set. `forced` overrides that. Line ends become `\n`.
    ///
    /// A box-drawing character and its neighbour can be valid UTF-8 by chance. So a DOS file with
    /// no byte order mark, only such pairs, and characters that no page holds is a period file too.
    pub fn decode_with(self, bytes: &[u8], forced: Option<Self>, page: Option<CodePage>) -> String {
        let (unicode, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let is_chance = || {
            self == Self::Cp437
                && !unicode.is_ascii()
                && encoding_rs::Encoding::for_bom(bytes).is_none()
                && unicode.chars().all(|character| character.len_utf8() <= 2)
                && CodePage::holding(&unicode, page).is_none()
        };
        let by_rule = || if malformed || is_chance() { self } else { Self::Unicode };
        let mut text = match forced.unwrap_or_else(by_rule) {
            Self::Unicode => unicode.into_owned(),
            Self::Cp437 => page.unwrap_or_default().decode(bytes),
            Self::Atascii => atascii::decode(bytes),
        };
        // Inside a line, Ctrl-Z is the arrow that DOS editors let one type into a string.
        if self == Self::Cp437 {
            let ends_file = |&at: &usize| {
                let closes_program = text[..at].ends_with(['\n', '\r', '.']);
                closes_program || text[at..].bytes().all(|byte| byte <= b' ')
            };
            let marks = text.match_indices(char::from(CONTROL_Z)).map(|(at, _)| at);
            text.truncate({ marks }.find(ends_file).unwrap_or(text.len()));
        }
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dos_file_reads_the_same_however_it_was_saved_again() {
        let utf16: Vec<u8> =
            "\u{feff}'╔═é'\r\nend.\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms: [&[u8]; 5] = [
            b"'\xC9\xCD\x82'\r\nend.\r\n\x1Aleft-overs",
            "'╔═é'\nend.\n".as_bytes(),
            "\u{feff}'╔═é'\r\nend.\r\n\u{1a}".as_bytes(),
            "'╔═é'\rend.\r".as_bytes(),
            &utf16,
        ];
        for bytes in forms {
            assert_eq!(Charset::Cp437.decode(bytes, None), "'╔═é'\nend.\n");
        }
    }

    #[test]
    fn a_manifest_can_overrule_bytes_that_happen_to_be_utf8() {
        assert_eq!(Charset::Cp437.decode(b"\xC3\xB4", None), "ô");
        assert_eq!(Charset::Cp437.decode(b"\xC3\xB4", Some(Charset::Cp437)), "├┤");
    }

    #[test]
    fn pairs_that_no_page_holds_are_period_bytes() {
        assert_eq!(Charset::Cp437.decode(b"'\xC4\xBF\xC3\xB4'", None), "'─┐├┤'");
        for saved_again in ["'é' { œ }", "'Круг' (* é *)", "'Łódź'", "'€'"] {
            assert_eq!(Charset::Cp437.decode(saved_again.as_bytes(), None), saved_again);
        }
    }

    #[test]
    fn the_page_is_the_chosen_one_or_the_first_that_holds_the_strings() {
        let number = |text, chosen| CodePage::holding(text, chosen).map(u16::from);
        let texts = ["'é☺' { Ж }", "'ø'", "'{Ł'", "'Ж═'", "'Жé'"];
        assert_eq!(
            texts.map(|text| number(text, None)),
            [Some(437), Some(850), Some(852), Some(866), None]
        );
        assert_eq!(number("'é'", Some(CodePage::Cp852)), Some(852));
        assert_eq!(Charset::Cp437.decode_with(b"\x86", None, Some(CodePage::Cp866)), "Ж");
    }
}
