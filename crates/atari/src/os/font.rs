//! The two character sets. Letters and signs are from the public-domain font8x8, and the graphics
//! characters are drawn here, so that none of it comes from a ROM.

use font8x8::{BASIC_FONTS, LATIN_FONTS, UnicodeFonts};

use super::codes::to_screen_code;
use crate::hardware::memory::Memory;

pub const DOMESTIC: u16 = 0xE000;
const INTERNATIONAL: u16 = 0xCC00;

/// What the international set has for codes 0 to 26, 96 and 123.
const ACCENTED: &str = "áùÑÉçôòì£ïüäÖúóöÜâûîéèñêåàÅ¡Ä";

/// Rows from the top, the leftmost pixel highest.
type Glyph = [u8; 8];

pub fn install(memory: &mut Memory) {
    let mut put = |set: u16, code: u8, glyph: Glyph| {
        memory.fill_rom(set + 8 * u16::from(to_screen_code(code)), &glyph);
    };
    for code in 0..128 {
        let glyph = graphic(code).unwrap_or_else(|| letter(code.into()));
        put(DOMESTIC, code, glyph);
        put(INTERNATIONAL, code, glyph);
    }
    for (code, character) in (0..27).chain([96, 123]).zip(ACCENTED.chars()) {
        put(INTERNATIONAL, code, letter(character));
    }
}

/// Programs count on a blank top row, as in inverse video. A letter that reaches it gives up the
/// row that is most like the one above.
fn letter(character: char) -> Glyph {
    const BASELINE: usize = 6;
    let rows = BASIC_FONTS.get(character).or_else(|| LATIN_FONTS.get(character));
    let mut rows = rows.unwrap_or_default().map(u8::reverse_bits);
    let likest = (1..=BASELINE).min_by_key(|&row| {
        ((rows[row] ^ rows[row - 1]).count_ones(), rows[row] | rows[row - 1] != 0)
    });
    if let Some(row) = likest.filter(|_| rows[0] != 0 && character.is_ascii()) {
        rows[..=row].rotate_right(1);
        rows[0] = 0;
    }
    rows
}

/// The pixels for which `is_set(x, y)`.
fn drawn(is_set: impl Fn(u8, u8) -> bool) -> Glyph {
    std::array::from_fn(|y| (0..8).fold(0, |row, x| row << 1 | u8::from(is_set(x, y as u8))))
}

/// Lines two pixels thick, from the centre to some of the edges.
fn lines(edges: &str) -> Glyph {
    drawn(|x, y| {
        let (upright, level) = (matches!(x, 3 | 4), matches!(y, 3 | 4));
        edges.chars().any(|edge| match edge {
            'N' => upright && y <= 4,
            'S' => upright && y >= 3,
            'W' => level && x <= 4,
            _ => level && x >= 3,
        })
    })
}

/// Distance from the middle of the cell, which lies between two pixels.
fn off_centre(at: u8) -> u8 {
    if at < 4 { 3 - at } else { at - 4 }
}

fn arrow(along: u8, across: u8) -> bool {
    (1..7).contains(&along) && off_centre(across) <= if along < 4 { along - 1 } else { 0 }
}

fn pointer(along: u8, across: u8) -> bool {
    (2..6).contains(&along) && off_centre(across) + 2 <= along
}

fn graphic(code: u8) -> Option<Glyph> {
    Some(match code {
        0 => [0x00, 0x66, 0xFF, 0xFF, 0x7E, 0x3C, 0x18, 0x00],
        1 => lines("NSE"),
        2 => drawn(|x, _| x >= 6),
        3 => lines("NW"),
        4 => lines("NSW"),
        5 => lines("SW"),
        6 => drawn(|x, y| (x + y).abs_diff(7) <= 1),
        7 => drawn(|x, y| x.abs_diff(y) <= 1),
        8 => drawn(|x, y| x + y >= 7),
        9 => drawn(|x, y| x >= 4 && y >= 4),
        10 => drawn(|x, y| x <= y),
        11 => drawn(|x, y| x >= 4 && y < 4),
        12 => drawn(|x, y| x < 4 && y < 4),
        13 => drawn(|_, y| y < 2),
        14 => drawn(|_, y| y >= 6),
        15 => drawn(|x, y| x < 4 && y >= 4),
        16 => [0x18, 0x3C, 0x18, 0xDB, 0xFF, 0xDB, 0x18, 0x3C],
        17 => lines("SE"),
        18 => lines("WE"),
        19 => lines("NSWE"),
        20 => drawn(|x, y| off_centre(x).pow(2) + off_centre(y).pow(2) <= 5),
        21 => drawn(|_, y| y >= 4),
        22 => drawn(|x, _| x < 2),
        23 => lines("SWE"),
        24 => lines("NWE"),
        25 => drawn(|x, _| x < 4),
        26 => lines("NE"),
        27 => [0xF0, 0xC0, 0xE0, 0xC7, 0xFC, 0x0C, 0x0C, 0x07],
        28 => drawn(|x, y| arrow(y, x)),
        29 => drawn(|x, y| arrow(7 - y, x)),
        30 => drawn(arrow),
        31 => drawn(|x, y| arrow(7 - x, y)),
        96 => drawn(|x, y| off_centre(x) + off_centre(y) <= 2),
        123 => [0x18, 0x3C, 0x7E, 0xFF, 0xFF, 0x5A, 0x18, 0x3C],
        124 => lines("NS"),
        125 => [0x00, 0x7C, 0x70, 0x78, 0x5C, 0x4E, 0x06, 0x00],
        126 => drawn(pointer),
        127 => drawn(|x, y| pointer(7 - x, y)),
        _ => return None,
    })
}
