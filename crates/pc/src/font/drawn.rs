//! Glyphs of 8 by 8 pixels that font8x8 lacks, drawn for Octant to go with it.

/// Letters that look the same as those of another alphabet.
const TWINS: [&str; 2] = ["АВЕКМНОРСТХаеорсухЁёЇїĐ", "ABEKMHOPCTXaeopcyxËëÏïÐ"];

/// The rows from the top, with the leftmost pixel in each byte's bit 7.
#[rustfmt::skip]
const GLYPHS: [(char, u64); 64] = [
    ('Б', 0xFE60_607C_6666_FC00), ('Г', 0xFE62_6060_6060_F000), ('Д', 0x3E36_6666_6666_FFC3),
    ('Ж', 0xD6D6_7C38_7CD6_D600), ('З', 0x7CC6_063C_06C6_7C00), ('И', 0xC6C6_CEDE_F6E6_C600),
    ('Й', 0x38C6_CEDE_F6E6_C600), ('Л', 0x1E36_6666_6666_C600), ('П', 0xFEC6_C6C6_C6C6_C600),
    ('У', 0xC6C6_C67E_06C6_7C00), ('Ф', 0x107C_D6D6_D67C_1000), ('Ц', 0xCCCC_CCCC_CCCC_FE06),
    ('Ч', 0xC6C6_C67E_0606_0600), ('Ш', 0xD6D6_D6D6_D6D6_FE00), ('Щ', 0xD6D6_D6D6_D6D6_FF03),
    ('Ъ', 0xE060_607C_6666_7C00), ('Ы', 0xC6C6_C6F6_DADA_F600), ('Ь', 0xC0C0_C0FC_C6C6_FC00),
    ('Э', 0x7CC6_063E_06C6_7C00), ('Ю', 0xCCDA_DAFA_DADA_CC00), ('Я', 0x7EC6_C67E_3666_C600),
    ('Є', 0x7CC6_C0F8_C0C6_7C00), ('Ў', 0x38C6_C67E_06C6_7C00), ('№', 0x8BCB_E8BB_9888_8800),
    ('б', 0x0C78_C0F8_CCCC_7800), ('в', 0x0000_F8CC_F8CC_F800), ('г', 0x0000_FCC0_C0C0_C000),
    ('д', 0x0000_3C6C_6C6C_FEC6), ('ж', 0x0000_D67C_387C_D600), ('з', 0x0000_F80C_380C_F800),
    ('и', 0x0000_CCCC_DCEC_CC00), ('й', 0x4830_CCCC_DCEC_CC00), ('к', 0x0000_CCD8_F0D8_CC00),
    ('л', 0x0000_3C6C_6C6C_CC00), ('м', 0x0000_C6EE_FED6_C600), ('н', 0x0000_CCCC_FCCC_CC00),
    ('п', 0x0000_FCCC_CCCC_CC00), ('т', 0x0000_FC30_3030_3000), ('ф', 0x0010_7CD6_D67C_1010),
    ('ц', 0x0000_CCCC_CCCC_FE06), ('ч', 0x0000_CCCC_7C0C_0C00), ('ш', 0x0000_D6D6_D6D6_FE00),
    ('щ', 0x0000_D6D6_D6D6_FF03), ('ъ', 0x0000_E060_7C66_7C00), ('ы', 0x0000_C6C6_F6DA_F600),
    ('ь', 0x0000_C0C0_F8CC_F800), ('э', 0x0000_F80C_7C0C_F800), ('ю', 0x0000_CCDA_FADA_CC00),
    ('я', 0x0000_7CCC_7C6C_CC00), ('є', 0x0000_7CC0_F8C0_7C00), ('ў', 0x4830_CCCC_CC7C_0CF8),
    ('Ł', 0xF060_78E0_6266_FE00), ('ł', 0x7030_3CF0_3030_7800), ('đ', 0x0C3E_0C7C_CCCC_7600),
    ('ď', 0x1B19_1878_D8D8_6C00), ('ľ', 0xE662_6460_6060_F000), ('ť', 0x2662_F860_6068_3000),
    ('ĺ', 0x1830_7030_3030_7800), ('Ľ', 0xF662_6460_6266_FE00), ('ı', 0x0000_7030_3030_7800),
    ('►', 0xC0F0_FCFE_FCF0_C000), ('◄', 0x030F_3F7F_3F0F_0300), ('∟', 0x0040_4040_407E_0000),
    // The soft hyphen.
    ('\u{AD}', 0x0000_0078_0000_0000),
];

/// The two rows of an accent above a letter, and the row of one below.
fn accent(mark: char) -> Option<([u8; 2], u8)> {
    Some(match mark {
        '\u{301}' => ([0x1C, 0x00], 0),
        '\u{306}' => ([0x84, 0x78], 0),
        '\u{307}' => ([0x30, 0x00], 0),
        '\u{30A}' => ([0x30, 0x30], 0),
        '\u{30B}' => ([0x36, 0x6C], 0),
        '\u{30C}' => ([0x6C, 0x38], 0),
        '\u{327}' => ([0, 0], 0x60),
        '\u{328}' => ([0, 0], 0x06),
        _ => return None,
    })
}

/// `font` gives the glyphs that others are made from.
pub(super) fn glyph(character: char, font: impl Fn(char) -> Option<[u8; 8]>) -> Option<[u8; 8]> {
    if let Some((_, rows)) = GLYPHS.iter().find(|&&(of, _)| of == character) {
        return Some(rows.to_be_bytes());
    }
    let twin = TWINS[0].chars().zip(TWINS[1].chars()).find(|&(of, _)| of == character);
    font(twin.map_or(character, |(_, twin)| twin)).or_else(|| {
        let parts = letter_and_accents(character);
        let (mut rows, ([top, second], below)) = (font(parts[0])?, accent(*parts.get(1)?)?);
        if below != 0 {
            rows[7] |= below;
        } else if parts[0].is_uppercase() {
            // A capital gives up two rows.
            rows = [top, second, rows[0], rows[1], rows[3], rows[5], rows[6], 0];
        } else {
            rows[..2].copy_from_slice(&[top, second]);
        }
        Some(rows)
    })
}

/// By canonical decomposition alone, so that Unicode's other tables are not linked.
pub fn letter_and_accents(character: char) -> Vec<char> {
    let mut parts = Vec::new();
    unicode_normalization::char::decompose_canonical(character, |part| parts.push(part));
    parts
}
