//! The Atari's character set, to and from Unicode.
//!
//! Every code has one character of its own, so text decoded here can be encoded again without
//! loss. Graphics characters become their likenesses, and inverse letters and digits become
//! enclosed ones. What has no likeness is in the private use area, where Atari fonts have it.

/// Ends a line.
pub const EOL: u8 = 155;

/// Set in the code of a character in inverse video.
pub const INVERSE: u8 = 0x80;

const PRIVATE_USE: u32 = 0xE000;

/// Codes 0 to 31.
const GRAPHICS: [char; 32] = [
    '♥', '├', '▕', '┘', '┤', '┐', '╱', '╲', '◢', '▗', '◣', '▝', '▘', '▔', '▂', '▖', //
    '♣', '┌', '─', '┼', '●', '▄', '▎', '┬', '┴', '▌', '└', '␛', '↑', '↓', '←', '→',
];

#[rustfmt::skip]
const OTHER_LIKENESSES: [(u8, char); 20] = [
    (96, '♦'), (123, '♠'), (125, '↰'), (126, '◀'), (127, '▶'), (130, '▊'), (136, '◤'), (137, '▛'),
    (138, '◥'), (139, '▙'), (140, '▟'), (141, '▆'), (143, '▜'), (148, '◘'), (149, '▀'), (153, '▐'),
    (EOL, '\n'), (160, '█'), (176, '⓿'), (224, '◇'),
];

/// Runs of inverse characters: the first code, how many there are, and the first character.
const ENCLOSED: [(u8, u8, char); 3] = [(177, 9, '❶'), (193, 26, '🅰'), (225, 26, 'ⓐ')];

/// Runs that other converters write for inverse characters.
const BOLD: [(u8, u8, char); 4] = [(176, 10, '𝟬'), (193, 26, '𝗔'), (225, 26, '𝗮'), (193, 26, '🅐')];

/// What other converters, web pages and word processors write.
#[rustfmt::skip]
const ALTERNATIVES: [(u8, &str); 31] = [
    (0, "♡❤"), (1, "┣"), (2, "🮇"), (3, "┛"), (4, "┫"), (5, "┓"), (13, "🮂"), (14, "▁"), (17, "┏"),
    (18, "━"), (19, "╋"), (20, "•⚫"), (22, "▏"), (23, "┳"), (24, "┻"), (26, "┗"),
    (b' ', "␣\u{a0}\u{2002}\u{2003}\u{2007}\u{2009}\u{202f}"), (b'"', "“”„″"), (b'\'', "‘’"),
    (b'-', "‐‑–—−"), (96, "◆"), (124, "│┃"), (125, "🢰↖⇱"), (126, "◁◄"), (127, "▷►"), (142, "🮅"),
    (150, "🮊"), (156, "⇑"), (157, "⇓"), (158, "⇐"), (159, "⇒"),
];

pub fn to_char(code: u8) -> char {
    let enclosed = |&(first, count, start): &(u8, u8, char)| {
        let step = code.checked_sub(first).filter(|&step| step < count)?;
        char::from_u32(u32::from(start) + u32::from(step))
    };
    match code {
        0..32 => GRAPHICS[usize::from(code)],
        32..=95 | 97..=122 | 124 => char::from(code),
        _ => (OTHER_LIKENESSES.iter().find(|pair| pair.0 == code).map(|pair| pair.1))
            .or_else(|| ENCLOSED.iter().find_map(enclosed))
            .unwrap_or_else(|| to_private_char(code)),
    }
}

/// A character that is only ever text: for a quotation mark or a line end inside a string, and for a
/// space at either end of DATA, all of which would be lost if they were typed.
pub fn to_literal_char(code: u8) -> char {
    if code == b' ' { '␣' } else { to_private_char(code) }
}

/// The character that Atari fonts have for a code.
pub fn to_private_char(code: u8) -> char {
    char::from_u32(PRIVATE_USE + u32::from(code)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The inverse of [`to_char`], which also takes the other renderings that are in use. ASCII stands
/// for its own codes, so `}` clears the screen.
pub fn from_char(character: char) -> Option<u8> {
    let in_run = |&(first, count, start): &(u8, u8, char)| {
        let step = u8::try_from(u32::from(character).checked_sub(start.into())?).ok()?;
        (step < count).then(|| first + step)
    };
    match character {
        '\n' => Some(EOL),
        '\0'..='\x7f' => Some(character as u8),
        // Atari fonts have the international set in the second page.
        '\u{e000}'..='\u{e1ff}' => Some(u32::from(character) as u8),
        _ => (GRAPHICS.iter().position(|&likeness| likeness == character).map(|code| code as u8))
            .or_else(|| OTHER_LIKENESSES.iter().find(|pair| pair.1 == character).map(|pair| pair.0))
            .or_else(|| ENCLOSED.iter().chain(&BOLD).find_map(in_run))
            .or_else(|| ALTERNATIVES.iter().find(|pair| pair.1.contains(character)).map(|p| p.0)),
    }
}

/// Decodes a file. One whose line ends were changed to LF or CRLF on its way here keeps them.
pub fn decode(bytes: &[u8]) -> String {
    // Either byte can also be inside a string, but there it seldom comes before a line number.
    let lines = |end: u8| {
        let ends = bytes.iter().enumerate().filter(|&(_, &byte)| byte == end);
        ends.filter(|&(at, _)| bytes.get(at + 1).is_none_or(u8::is_ascii_digit)).count()
    };
    if lines(b'\n') <= lines(EOL) {
        return bytes.iter().copied().map(to_char).collect();
    }
    let character = |(at, &code): (usize, &u8)| match code {
        b'\r' if bytes.get(at + 1) == Some(&b'\n') => None,
        b'\n' => Some('\n'),
        EOL => Some(to_private_char(EOL)),
        _ => Some(to_char(code)),
    };
    bytes.iter().enumerate().filter_map(character).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_survives_a_round_trip() {
        for code in 0..=255 {
            assert_eq!(from_char(to_char(code)), Some(code));
            assert_eq!(from_char(to_private_char(code)), Some(code));
        }
    }

    #[test]
    fn graphics_and_inverse_letters_are_readable() {
        assert_eq!(decode(b"\x11\x12\x05 \x00 \xC8\xE9\xB1\x9B"), "┌─┐ ♥ 🅷ⓘ❶\n");
    }

    #[test]
    fn takes_other_renderings() {
        let codes: Vec<_> = "}🢰┏𝗔“\u{a0}é".chars().map(from_char).collect();
        assert_eq!(codes, [Some(125), Some(125), Some(17), Some(193), Some(34), Some(32), None]);
    }

    #[test]
    fn line_ends_may_have_been_converted() {
        assert_eq!(decode(b"1 ?\"\xC1\"\r\n2 END\r\n"), "1 ?\"🅰\"\n2 END\n");
        assert_eq!(decode(b"1 ?\"\n\"\x9B2 END\x9B"), "1 ?\"◣\"\n2 END\n");
    }
}
