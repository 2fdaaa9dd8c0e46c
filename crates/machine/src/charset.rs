//! The one rule by which a file's bytes become text.

use serde::{Deserialize, Serialize};

use crate::atascii;

/// Ends a DOS text file. Old editors left rubbish after it.
const CONTROL_Z: u8 = 0x1A;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Charset {
    /// UTF-8, or UTF-16 with a byte order mark.
    Unicode,
    /// The IBM PC's code page 437.
    Cp437,
    Atascii,
}

impl Charset {
    /// Decodes a file from a machine whose own character set is `self`. A file that is valid
    /// Unicode was saved again since, and any other is in the period character set. `forced`
    /// overrides that. Line ends become `\n`.
    pub fn decode(self, bytes: &[u8], forced: Option<Self>) -> String {
        let (unicode, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let charset = forced.unwrap_or(if malformed { self } else { Self::Unicode });
        let mut text = match charset {
            Self::Unicode => unicode.into_owned(),
            Self::Cp437 => yore::code_pages::CP437.decode(bytes).into_owned(),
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
        assert_eq!(Charset::Cp437.decode(b"\xC4\xBF", None), "Ŀ");
        assert_eq!(Charset::Cp437.decode(b"\xC4\xBF", Some(Charset::Cp437)), "─┐");
    }
}
