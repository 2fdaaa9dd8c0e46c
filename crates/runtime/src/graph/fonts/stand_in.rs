//! Stand-ins for Borland's fonts, for an archive that lacks their files. They have the real
//! widths and heights. The shapes are Hershey's or Octant's own, fitted into those.

use octant_machine::CodePage;
use octant_pc::font::{letter_and_accents, shown_as, shown_in};
use octant_pc::{Board, bios};
use vector_text_core::Renderer;
use vector_text_hershey::{HersheyFont, HersheyRenderer};

use super::widths::WIDTHS;
use super::{Vertex, alphabet};

/// Vertices are in these parts of a pixel, so that large sizes stay smooth.
pub(super) const PARTS: i32 = 12;
/// Hershey's capitals are 21 units high, on a baseline 9 below his origin.
const HERSHEY_CAPITALS: f32 = 21.0;
const HERSHEY_BASELINE: i16 = 9;
/// Where Hershey's Greek and Cyrillic fonts keep their letters.
const GREEK: [&str; 2] = [
    "ΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖαβχδεφγηικλμνοπθρστυωξψζ",
    "ABCDEFGHIKLMNOPQRSTUWXYZabcdefghiklmnopqrstuwxyz",
];
const CYRILLIC: [&str; 2] = [
    "АБЭДФГЖИЧКЛМНОПШРСТЮВЩХУЗЕЪЯЬЦЫабдйфгжичклмнопшрстювщхузеъяьцы",
    "ABCDFGHIJKLMNOPQRSTUVWXYZ[]^_`$abdefghijklmnopqrstuvwxyz{|}~%&",
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Face {
    Triplex,
    Duplex,
    Gothic,
    Script,
    Simplex,
    Italic,
    Complex,
    /// Octant's own alphabet.
    Square,
}

#[derive(Hash)]
pub(in crate::graph) struct StandIn {
    pub name: &'static str,
    /// `TextHeight`.
    pub height: u8,
    /// How far capitals and small letters rise, and descenders fall.
    capitals: u8,
    small: u8,
    descent: u8,
    /// The least space after a glyph.
    gap: u8,
    face: Face,
    widths: &'static [u8; 223],
}

const fn font(number: usize, name: &'static str, sizes: [u8; 5], face: Face) -> StandIn {
    let [height, capitals, small, descent, gap] = sizes;
    StandIn { name, height, capitals, small, descent, gap, face, widths: &WIDTHS[number - 1] }
}

pub(super) static STAND_INS: [StandIn; 10] = [
    font(1, "TRIP", [31, 21, 14, 7, 2], Face::Triplex),
    font(2, "LITT", [9, 6, 4, 2, 2], Face::Square),
    font(3, "SANS", [32, 21, 14, 7, 3], Face::Duplex),
    font(4, "GOTH", [32, 21, 14, 7, 2], Face::Gothic),
    font(5, "SCRI", [37, 21, 9, 12, 0], Face::Script),
    font(6, "SIMP", [35, 21, 14, 7, 3], Face::Simplex),
    font(7, "TSCR", [31, 21, 14, 7, 0], Face::Italic),
    font(8, "LCOM", [35, 21, 14, 7, 3], Face::Complex),
    font(9, "EURO", [55, 42, 30, 10, 6], Face::Square),
    font(10, "BOLD", [60, 40, 30, 7, 6], Face::Duplex),
];

/// Points in heights of a capital, and whether a line leads to each.
type Outline = Vec<([f32; 2], bool)>;

fn hershey(font: HersheyFont, character: char) -> Outline {
    let points = HersheyRenderer::render_text(character.encode_utf8(&mut [0; 4]), font);
    let scaled = |units: i16| f32::from(units) / HERSHEY_CAPITALS;
    points
        .iter()
        .map(|point| ([point.x, HERSHEY_BASELINE - point.y].map(scaled), point.pen))
        .collect()
}

/// The least and greatest coordinate along `axis`.
fn extent(outline: &Outline, axis: usize) -> [f32; 2] {
    let along = outline.iter().map(|(at, _)| at[axis]);
    [along.clone().fold(f32::MAX, f32::min), along.fold(f32::MIN, f32::max)]
}

/// The default font's glyph, with each pixel shaded by level strokes.
fn traced(rows: [u8; 8]) -> Outline {
    const STROKES: u8 = 4;
    let places = (0..8 * STROKES).flat_map(|y| (0..8_u8).map(move |x| (x, y)));
    let inked = places.filter(|&(x, y)| rows[usize::from(y / STROKES)] << x & 0x80 != 0);
    let ends = |(x, y): (u8, u8)| {
        let height = 1.0 - f32::from(y) / f32::from(6 * STROKES);
        [([f32::from(x) / 8.0, height], false), ([f32::from(x + 1) / 8.0, height], true)]
    };
    inked.flat_map(ends).collect()
}

impl StandIn {
    /// Borland's fonts were in code page 437. Another page's letter is as wide as the letter
    /// under its accent, or else as a Latin one of about its shape.
    pub fn width(&self, page: CodePage, code: u8) -> u8 {
        let character = shown_in(page, code);
        let code = match letter_and_accents(character)[0] {
            _ if character == shown_as(code) || !character.is_alphabetic() => code,
            base if base.is_ascii() => base as u8,
            'Ж' | 'Ш' | 'Щ' | 'Ы' | 'Ю' | 'М' => b'W',
            'ж' | 'ш' | 'щ' | 'ы' | 'ю' | 'м' => b'w',
            'ł' => b't',
            base if base.is_uppercase() => b'R',
            _ => b'd',
        };
        self.widths.get(usize::from(code.wrapping_sub(b' '))).map_or(0, |&width| width)
    }

    fn letter(&self, character: char) -> Option<Outline> {
        let key = |[letters, keys]: [&str; 2]| {
            letters.chars().zip(keys.chars()).find(|&(letter, _)| letter == character)
        };
        if let Some((_, key)) = key(GREEK) {
            return Some(hershey(HersheyFont::Greeks, key));
        } else if let Some((_, key)) = key(CYRILLIC) {
            return Some(hershey(HersheyFont::Cyrilc, key));
        }
        let font = match self.face {
            // The crate has only the capital.
            _ if character == 'э' => {
                let capital = self.letter('Э')?.into_iter();
                return Some(
                    capital.map(|(at, draws)| (at.map(|along| along / 1.5), draws)).collect(),
                );
            }
            _ if !character.is_ascii_graphic() => return None,
            // Hershey has other signs in the place of these.
            _ if "^_`".contains(character) => return Some(alphabet::outline(character)),
            Face::Square => return Some(alphabet::outline(character)),
            // In these faces they are meant for a smaller size.
            Face::Script | Face::Simplex | Face::Complex if ".,:;".contains(character) => {
                HersheyFont::Romand
            }
            // The crate runs these pairs of glyphs together.
            Face::Duplex if "89".contains(character) => HersheyFont::Romans,
            Face::Italic if "89MN".contains(character) => HersheyFont::Italicc,
            Face::Triplex => HersheyFont::Romant,
            Face::Duplex => HersheyFont::Romand,
            Face::Gothic => HersheyFont::Gotheng,
            Face::Script => HersheyFont::Scripts,
            Face::Simplex => HersheyFont::Romans,
            Face::Italic => HersheyFont::Italict,
            Face::Complex => HersheyFont::Romanc,
        };
        Some(hershey(font, character))
    }

    /// A letter with its accent, if it has one.
    fn outline(&self, character: char) -> Option<Outline> {
        let parts = letter_and_accents(character);
        let mut outline = self.letter(if character == 'ß' { 'β' } else { parts[0] })?;
        if let Some(&mark) = parts.get(1) {
            if parts[0] == 'i' {
                outline.retain(|([_, y], _)| *y < 0.75);
                outline.first_mut()?.1 = false;
            }
            let ([left, right], [_, top]) = (extent(&outline, 0), extent(&outline, 1));
            outline.extend(alphabet::accent(mark, (left + right) / 2.0, top));
        }
        Some(outline)
    }

    /// Moves a height in the face so that its lines fall on the real font's.
    fn level(&self, y: f32) -> f32 {
        let [small, descent] = if self.face == Face::Script { [9.0, 12.0] } else { [14.0, 7.0] };
        let y = y * HERSHEY_CAPITALS;
        if y < 0.0 {
            y / descent * f32::from(self.descent)
        } else if y < small {
            y / small * f32::from(self.small)
        } else {
            let above = (y - small) / (HERSHEY_CAPITALS - small);
            f32::from(self.small) + above * f32::from(self.capitals - self.small)
        }
    }

    pub fn glyph(&self, board: &Board, code: u8) -> Vec<Vertex> {
        let (character, width) =
            (shown_in(board.code_page, code), f32::from(self.width(board.code_page, code)));
        let capitals = f32::from(self.capitals);
        let (outline, left, stretch, indent) = match self.outline(character) {
            _ if width == 0.0 => return Vec::new(),
            Some(outline) => {
                let [left, right] = extent(&outline, 0);
                let room = (width - f32::from(self.gap)).max(0.0);
                // A letter fills its room, if that does not distort it much.
                let widest = if character.is_alphabetic() { 1.25 * capitals } else { capitals };
                let stretch = widest.min(room / (right - left).max(0.01));
                let spare = room - stretch * (right - left);
                (outline, left, stretch, if character == ',' { 0.0 } else { (spare / 2.0).floor() })
            }
            None => (traced(bios::small_glyph(board, code)), 0.0, width, 0.0),
        };
        let vertex = |([x, y], draws): ([f32; 2], bool)| {
            let at = [indent + (x - left) * stretch, self.level(y)];
            Vertex { at: at.map(|pixels| (pixels * PARTS as f32).round() as i16), draws }
        };
        outline.into_iter().map(vertex).collect()
    }
}
