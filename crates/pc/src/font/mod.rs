//! The glyphs of the code pages. They come from the fonts font8x8 and Spleen, not from a ROM.

mod drawn;

pub use self::drawn::letter_and_accents;

use std::sync::OnceLock;

use font8x8::UnicodeFonts;
use octant_machine::CodePage;
use yore::code_pages::{CP437, CP437G};

/// The byte that shows as `character`, or is that control character.
pub fn to_cp437(character: char) -> Option<u8> {
    CP437.encode_char(character).or_else(|| CP437G.encode_char(character))
}

/// A byte as the screen shows it.
pub fn shown_in(page: CodePage, byte: u8) -> char {
    if (0x80..0xFF).contains(&byte) { page.decode_byte(byte) } else { shown_as(byte) }
}

/// The same in code page 437.
pub fn shown_as(byte: u8) -> char {
    if byte == 0 || byte == 0xFF { ' ' } else { CP437G.decode_byte(byte) }
}

/// The rows of each glyph from the top, with the leftmost pixel in bit 7.
pub struct Fonts {
    pub small: [[u8; 8]; 256],
    pub medium: [[u8; 14]; 256],
    pub large: [[u8; 16]; 256],
}

pub fn fonts(page: CodePage) -> &'static Fonts {
    static MADE: [OnceLock<Fonts>; CodePage::ALL.len()] = [const { OnceLock::new() }; _];
    let index = CodePage::ALL.iter().position(|&known| known == page).unwrap_or(0);
    MADE[index].get_or_init(|| make_fonts(page))
}

/// A glyph that one font lacks is scaled from the other.
fn make_fonts(page: CodePage) -> Fonts {
    let spleen = spleen_glyphs();
    let mut fonts = Fonts { small: [[0; 8]; 256], medium: [[0; 14]; 256], large: [[0; 16]; 256] };
    for code in 0..256 {
        // A soft hyphen shows like any other.
        let character =
            Some(shown_in(page, code as u8)).filter(|&it| it != '\u{ad}').unwrap_or('-');
        let glyph = |wanted| spleen.iter().find(|&&(of, _)| of == wanted).map(|&(_, rows)| *rows);
        // Neither font has these, so they are made from their nearest kin.
        let large = match character {
            'Є' => glyph('Э').map(|rows| rows.map(u8::reverse_bits)),
            'є' => glyph('э').map(|rows| rows.map(u8::reverse_bits)),
            '№' => glyph('N'),
            '‗' => glyph('_'),
            'ˇ' => glyph('˘'),
            _ => glyph(character),
        };
        let halved = large.map(|rows| std::array::from_fn(|y| rows[2 * y] | rows[2 * y + 1]));
        let small = drawn::glyph(character, small_glyph).or(halved).unwrap_or_default();
        let large = large.unwrap_or_else(|| std::array::from_fn(|y| small[y / 2]));
        fonts.small[code] = small;
        fonts.medium[code].copy_from_slice(&large[1..15]);
        fonts.large[code] = large;
    }
    fonts
}

fn small_glyph(character: char) -> Option<[u8; 8]> {
    use font8x8::{BASIC_FONTS, BLOCK_FONTS, BOX_FONTS, GREEK_FONTS, LATIN_FONTS, MISC_FONTS};
    let sets: [&dyn UnicodeFonts; 6] =
        [&BASIC_FONTS, &LATIN_FONTS, &BOX_FONTS, &BLOCK_FONTS, &GREEK_FONTS, &MISC_FONTS];
    // font8x8 has the leftmost pixel in bit 0.
    Some(sets.iter().find_map(|set| set.get(character))?.map(u8::reverse_bits))
}

/// Reads the PSF 1 file here because the crate's own reader swaps two fields of its header.
fn spleen_glyphs() -> Vec<(char, &'static [u8; 16])> {
    const HEADER: usize = 4;
    const GLYPHS: usize = 512;
    let (glyphs, names) = spleen_font::FONT_8X16[HEADER..].split_at(GLYPHS * 16);
    let names = names.as_chunks().0.split(|&unit| unit == [0xFF, 0xFF]);
    let named = names.zip(glyphs.as_chunks().0).flat_map(|(names, glyph)| {
        let characters = names.iter().map(|&unit| char::from_u32(u16::from_le_bytes(unit).into()));
        characters.flatten().map(move |character| (character, glyph))
    });
    named.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_but_the_three_blanks_has_ink_in_every_size() {
        for (fonts, code) in
            CodePage::ALL.into_iter().flat_map(|page| (0..256).map(move |code| (fonts(page), code)))
        {
            let sizes: [&[u8]; 3] = [&fonts.small[code], &fonts.medium[code], &fonts.large[code]];
            for rows in sizes {
                let blank = rows.iter().all(|&row| row == 0);
                assert_eq!(blank, [0, 32, 255].contains(&code), "{code} in {} rows", rows.len());
            }
        }
    }
}
