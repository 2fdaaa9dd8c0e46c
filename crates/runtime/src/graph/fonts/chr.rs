//! Borland's .CHR files.
//!
//! One begins with `PK`, a line of text up to a Ctrl-Z, the offset of the font and its name. The
//! font has a header of 16 bytes, an offset and then a width for each character, and the strokes:
//! two bytes for each point, whose top bits say whether to move, draw or stop.

use super::Vertex;

const FONT_HEADER: usize = 16;
/// Borland's most ornate glyph has under 300.
const MOST_VERTICES: usize = 2048;

#[derive(Hash)]
pub(in crate::graph) struct Glyph {
    pub width: u8,
    pub vertices: Vec<Vertex>,
}

#[derive(Hash)]
pub(in crate::graph) struct ChrFont {
    pub name: [u8; 4],
    pub height: i32,
    first: u8,
    glyphs: Vec<Glyph>,
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

impl ChrFont {
    /// `None` if it is no stroked font, or is cut short. Anything may follow it.
    pub fn parse(image: &[u8]) -> Option<Self> {
        let text_end =
            image.strip_prefix(b"PK")?.iter().take(255).position(|&byte| byte == 0x1A)?;
        let header = &image[text_end + 3..];
        let name = header.get(2..)?.first_chunk::<4>()?.map(|letter| letter.to_ascii_uppercase());
        let font = image.get(word(header, 0)?..)?;
        let &[b'+', _, _, _, first, _, _, _, top, _, bottom, ..] = font else { return None };
        let (count, strokes) = (word(font, 1)?.min(256), font.get(word(font, 5)?..)?);
        let glyph = |index| {
            let width = *font.get(FONT_HEADER + 2 * count + index)?;
            let vertices = vertices(strokes.get(word(font, FONT_HEADER + 2 * index)?..)?)?;
            Some(Glyph { width, vertices })
        };
        let height = i32::from(top as i8) - i32::from(bottom as i8);
        Some(Self { name, height, first, glyphs: (0..count).map(glyph).collect::<Option<_>>()? })
    }

    pub fn glyph(&self, code: u8) -> Option<&Glyph> {
        self.glyphs.get(usize::from(code.checked_sub(self.first)?))
    }
}

fn vertices(strokes: &[u8]) -> Option<Vec<Vertex>> {
    let pairs = strokes.as_chunks::<2>().0;
    let end = pairs.iter().take(MOST_VERTICES).position(|[x, y]| (x | y) & 0x80 == 0)?;
    // The fourth command asks for an outline to be filled, which Graph never does.
    let points = pairs[..end].iter().filter(|[x, _]| x & 0x80 != 0);
    let vertex = |pair: &[u8; 2]| Vertex {
        at: pair.map(|byte| ((byte << 1) as i8 >> 1).into()),
        draws: pair[1] & 0x80 != 0,
    };
    Some(points.map(vertex).collect())
}
