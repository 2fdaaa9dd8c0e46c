//! The stroked fonts: .CHR files from the archive, and stand-ins for Borland's own ten.

mod alphabet;
mod chr;
mod stand_in;
mod widths;

use std::borrow::Cow;
use std::sync::Arc;

use octant_machine::CodePage;
use octant_pc::Board;
use octant_pc::dos::Dos;

use super::{ErrorCode, result, stem};
use chr::ChrFont;
use stand_in::{STAND_INS, StandIn};

/// Fonts 1 to 9 need no installing. The tenth of Borland's, BOLD, does.
const KNOWN_FONTS: usize = 9;
const MOST_FONTS: usize = 20;

/// A point of a glyph, right of and above the start of its baseline.
#[derive(Clone, Copy, Hash)]
pub(super) struct Vertex {
    pub at: [i16; 2],
    /// Whether a line leads here from the point before.
    pub draws: bool,
}

#[derive(Hash)]
pub(super) enum Font {
    File(ChrFont),
    StandIn(&'static StandIn, CodePage),
}

/// Sizes are in pixels at size 4.
impl Font {
    pub fn height(&self) -> i32 {
        match self {
            Self::File(font) => font.height,
            Self::StandIn(font, _) => font.height.into(),
        }
    }

    pub fn width(&self, code: u8) -> i32 {
        match self {
            Self::File(font) => font.glyph(code).map_or(0, |glyph| glyph.width).into(),
            Self::StandIn(font, page) => font.width(*page, code).into(),
        }
    }

    /// How many of a vertex's units make a pixel.
    pub fn parts(&self) -> i32 {
        match self {
            Self::File(_) => 1,
            Self::StandIn(..) => stand_in::PARTS,
        }
    }

    pub fn glyph(&self, board: &Board, code: u8) -> Cow<'_, [Vertex]> {
        match self {
            Self::File(font) => font.glyph(code).map_or(&[][..], |glyph| &glyph.vertices).into(),
            Self::StandIn(font, _) => font.glyph(board, code).into(),
        }
    }
}

#[derive(Clone, Hash)]
struct Slot {
    name: Vec<u8>,
    font: Option<Arc<Font>>,
}

/// The table of fonts, from number 1 on.
#[derive(Clone, Hash)]
pub(super) struct Fonts {
    slots: Vec<Slot>,
    /// The folder that was given to `InitGraph`, with its backslash.
    path: Vec<u8>,
    failed_file: Vec<u8>,
}

impl Default for Fonts {
    fn default() -> Self {
        let slot = |font: &StandIn| Slot { name: font.name.into(), font: None };
        let slots = STAND_INS[..KNOWN_FONTS].iter().map(slot).collect();
        Self { slots, path: Vec::new(), failed_file: Vec::new() }
    }
}

impl Fonts {
    pub fn set_path(&mut self, mut path: Vec<u8>) {
        if path.last().is_some_and(|last| !b"\\:".contains(last)) {
            path.push(b'\\');
        }
        self.path = path;
    }

    /// The file that could not be loaded, for `GraphErrorMsg`.
    pub fn failed_file(&self) -> &[u8] {
        &self.failed_file
    }

    /// `None` for the default font.
    pub fn get(&self, number: u16) -> Option<Arc<Font>> {
        self.slots.get(usize::from(number.checked_sub(1)?))?.font.clone()
    }

    pub fn install(&mut self, name: &[u8]) -> Result<i16, ErrorCode> {
        let name = stem(name);
        let known = self.slots.iter().position(|slot| slot.name == name);
        let index = known.unwrap_or(self.slots.len());
        if index == MOST_FONTS {
            return Err(result::ERROR);
        } else if known.is_none() {
            self.slots.push(Slot { name, font: None });
        }
        Ok(index as i16 + 1)
    }

    /// Takes a font from memory. The name in its header says which it is.
    pub fn register(&mut self, image: &[u8]) -> Result<i16, ErrorCode> {
        let font = ChrFont::parse(image).ok_or(result::INVALID_FONT)?;
        let is_named = |slot: &Slot| slot.name[..slot.name.len().min(4)] == *font.name.trim_ascii();
        let index = self.slots.iter().position(is_named).ok_or(result::INVALID_FONT_NUMBER)?;
        self.slots[index].font = Some(Arc::new(Font::File(font)));
        Ok(index as i16 + 1)
    }

    /// Makes a font ready for [`Fonts::get`], from its file if there is one.
    pub fn load(&mut self, number: u16, dos: &mut Dos, page: CodePage) -> Result<(), ErrorCode> {
        let Some(index) = number.checked_sub(1) else { return Ok(()) };
        let slot = self.slots.get_mut(usize::from(index)).ok_or(result::INVALID_FONT_NUMBER)?;
        if slot.font.is_none() {
            let file = [&slot.name[..], b".CHR"].concat();
            let image = dos.read_segment(&[&self.path[..], &file].concat());
            let font = match image.or_else(|_| dos.read_segment(&file)) {
                Ok(image) => ChrFont::parse(&image).map(Font::File).ok_or(result::INVALID_FONT),
                Err(_) => (STAND_INS.iter().find(|font| font.name.as_bytes() == slot.name))
                    .map(|font| Font::StandIn(font, page))
                    .ok_or(result::FONT_NOT_FOUND),
            };
            slot.font = Some(Arc::new(font.inspect_err(|_| self.failed_file = file)?));
        }
        Ok(())
    }
}
