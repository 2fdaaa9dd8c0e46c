//! GTIA: colours, players and missiles, which of them is in front, and which have collided.

use octant_machine::Cell;

use super::antic::{FIRST_SCAN_LINE, ScanLine};
use super::memory::Memory;
use super::playfield::{self, BACKGROUND, LINE_WIDTH, LIT, PF0, PF2, PF3};
use super::registers::*;

/// Bits of PRIOR.
const FIFTH_PLAYER: u8 = 0x10;
const MIX_PLAYERS: u8 = 0x20;

/// The top two bits of PRIOR, which make one pixel of every four half clocks.
const SIXTEEN_SHADES: u8 = 1;
pub const NINE_COLOURS: u8 = 2;

const HUE: u8 = 0xF0;
/// A colour register has no lowest bit.
const LUMINANCE: u8 = 0x0E;

/// Where the four players' patterns and then the missiles' were fetched from.
pub type Sources = [Option<u16>; 5];

/// Loads the graphics registers, as ANTIC does at the start of a line. `None` if all are empty.
#[inline]
pub fn fetch_sprites(memory: &Memory, registers: &mut Registers, line: usize) -> Option<Sources> {
    let offset = if registers[DMACTL] & SINGLE_LINE_PLAYERS == 0 { line / 2 } else { line };
    // A delayed object keeps its old pattern through even lines.
    let delayed = if line.is_multiple_of(2) { registers[VDELAY] } else { 0 };
    let mut sources = [None; 5];
    for (source, register) in (GRAFP0..=GRAFM).enumerate() {
        let kept = match register {
            GRAFM => (0..4).map(|missile| (delayed >> missile & 1) * (3 << (2 * missile))).sum(),
            _ if delayed & 0x10 << source != 0 => continue,
            _ => 0,
        };
        sources[source] = strip_address(registers, source).map(|strip| strip + offset as u16);
        if let Some(address) = sources[source] {
            registers[register] = registers[register] & kept | memory[address] & !kept;
        }
    }
    registers.has_patterns().then_some(sources)
}

/// Where the pattern of a player (0 to 3) or the missiles (4) on the first line is, if ANTIC fetches it.
#[inline(always)]
pub fn strip_address(registers: &Registers, source: usize) -> Option<u16> {
    let (control, base) = (registers[DMACTL], u16::from(registers[PMBASE]) << 8);
    let (strip, dma, latch) = match source {
        ..4 => (4 + source as u16, PLAYER_DMA, 2),
        _ => (3, PLAYER_DMA | MISSILE_DMA, 1),
    };
    let address = match control & SINGLE_LINE_PLAYERS {
        0 => (base & 0xFC00) + strip * 128 + FIRST_SCAN_LINE as u16 / 2,
        _ => (base & 0xF800) + strip * 256 + FIRST_SCAN_LINE as u16,
    };
    (control & dma != 0 && registers[GRACTL] & latch != 0).then_some(address)
}

/// The players and missiles on one scan line.
pub struct Sprites {
    /// For each colour clock, a bit for each player and then for each missile that covers it.
    clocks: [u8; LINE_WIDTH / 2],
    sources: Sources,
}

impl Sprites {
    pub fn new(registers: &Registers, sources: Sources) -> Self {
        let mut clocks = [0; LINE_WIDTH / 2];
        for object in 0..8 {
            let (position, pattern, width) = shape(registers, object);
            for bit in (0..8).filter(|bit| pattern << bit & 0x80 != 0) {
                let covered = clocks.iter_mut().skip(position + bit * width).take(width);
                covered.for_each(|objects| *objects |= 1 << object);
            }
        }
        Self { clocks, sources }
    }

    /// Where the pixel of the foremost object at a place is stored.
    pub fn cell(&self, registers: &Registers, place: usize) -> Option<Cell> {
        let object = self.clocks[place / 2].trailing_zeros() as usize;
        let address = (*self.sources.get(if object < 8 { object.min(4) } else { object })?)?;
        let (position, _, width) = shape(registers, object);
        let first_bit = if object < 4 { 0x80_u8 } else { 2 << (2 * (object - 4)) };
        let bits = first_bit.checked_shr(((place / 2).checked_sub(position)? / width) as u32)?;
        Some(Cell { address: address.into(), bits })
    }
}

/// A player's (0 to 3) or missile's (4 to 7) first colour clock, pattern and clocks for each bit.
#[inline]
pub fn shape(registers: &Registers, object: usize) -> (usize, u8, usize) {
    let (graphics, size) = match object.checked_sub(4) {
        None => (registers[GRAFP0 + object], registers[SIZEP0 + object]),
        Some(missile) => (registers[GRAFM], registers[SIZEM] >> (2 * missile)),
    };
    let width = [1, 2, 1, 4][usize::from(size & 3)];
    (registers[HPOSP0 + object].into(), pattern(object, graphics), width)
}

/// An object's bits of its graphics register, from the highest bit down.
#[inline(always)]
pub fn pattern(object: usize, graphics: u8) -> u8 {
    object.checked_sub(4).map_or(graphics, |missile| graphics >> (2 * missile) << 6)
}

/// A scan line as GTIA receives it.
pub struct Signal {
    pub playfield: [u8; LINE_WIDTH],
    pub high_resolution: bool,
    pub sprites: Option<Sprites>,
}

impl Signal {
    pub fn new(
        memory: &Memory,
        line: &ScanLine,
        registers: &Registers,
        sprites: Option<Sprites>,
    ) -> Self {
        let playfield = playfield::fetch(memory, line, registers);
        Self { playfield, high_resolution: playfield::is_high_resolution(line.mode), sprites }
    }

    /// Writes the colours of the places from `first` on.
    pub fn colour(&self, registers: &Registers, first: usize, colours: &mut [u8]) {
        let special_mode = registers[PRIOR] >> 6;
        if special_mode == 0 {
            let plain: [u8; 8] = std::array::from_fn(|at| plain_colour(registers, at as u8));
            let places = colours.iter_mut().zip(&self.playfield[first..]);
            places.for_each(|(colour, &playfield)| *colour = plain[usize::from(playfield & 7)]);
        } else {
            let special: [u8; 16] = std::array::from_fn(|at| special_colour(registers, at as u8));
            let places = colours.iter_mut().zip(first..);
            places.for_each(|(colour, at)| {
                *colour = special[usize::from(self.nibble(special_mode, at))]
            });
        }
        let Some(sprites) = &self.sprites else { return };
        for (colour, place) in colours.iter_mut().zip(first..) {
            let objects = sprites.clocks[place / 2];
            if objects != 0 {
                *colour = self.colour_with_objects(registers, objects, place);
            }
        }
    }

    fn colour_with_objects(&self, registers: &Registers, mut objects: u8, place: usize) -> u8 {
        let special_mode = registers[PRIOR] >> 6;
        if special_mode == 0 {
            return mix(registers, objects, self.playfield[place]);
        }
        let nibble = self.nibble(special_mode, place);
        // The first four of the nine colours are the players', and rank as players.
        if special_mode == NINE_COLOURS && nibble < 4 {
            objects |= 1 << nibble;
        }
        let colour = mix(registers, objects, self.playfield_at(special_mode, place));
        // The fifth player takes the place of the background, and is shaded or tinted as that is.
        let is_fifth_player = registers[PRIOR] & FIFTH_PLAYER != 0 && objects & 15 == 0;
        if is_fifth_player && special_mode != NINE_COLOURS {
            modulate(special_mode, colour, nibble)
        } else {
            colour
        }
    }

    /// Whether a player or missile, and not the playfield, gives a place its colour.
    pub fn shows_sprite(&self, registers: &Registers, place: usize) -> bool {
        self.sprites.as_ref().is_some_and(|sprites| {
            let playfield = self.playfield_at(registers[PRIOR] >> 6, place);
            let objects = sprites.clocks[place / 2];
            objects != 0 && mix(registers, objects, playfield) != plain_colour(registers, playfield)
        })
    }

    /// The playfield that a colour clock has in the nine-colour mode.
    pub fn playfield_of_nine_colours(&self, clock: usize) -> u8 {
        self.playfield_at(NINE_COLOURS, 2 * clock)
    }

    /// The four bits that GTIA's own modes read from two colour clocks.
    fn nibble(&self, special_mode: u8, place: usize) -> u8 {
        // The nine-colour mode is one colour clock late.
        let start = if special_mode == NINE_COLOURS { place.saturating_sub(2) } else { place } & !3;
        let four = &self.playfield[start..start + 4];
        if self.high_resolution {
            four.iter().fold(0, |nibble, &place| nibble << 1 | u8::from(place == LIT))
        } else {
            four[0].saturating_sub(PF0) << 2 | four[2].saturating_sub(PF0)
        }
    }

    /// The playfield that priority and collisions see.
    fn playfield_at(&self, special_mode: u8, place: usize) -> u8 {
        match special_mode {
            0 => self.playfield[place],
            NINE_COLOURS => match self.nibble(special_mode, place) {
                nibble if nibble & 4 != 0 => PF0 + (nibble & 3),
                _ => BACKGROUND,
            },
            _ => BACKGROUND,
        }
    }
}

fn colour_in(registers: &Registers, register: Register) -> u8 {
    registers[register] & (HUE | LUMINANCE)
}

fn lit(registers: &Registers, colour: u8) -> u8 {
    colour & HUE | registers[COLPF0 + 1] & LUMINANCE
}

fn plain_colour(registers: &Registers, playfield: u8) -> u8 {
    match playfield {
        PF0..=PF3 => colour_in(registers, COLPF0 + usize::from(playfield - PF0)),
        LIT => lit(registers, registers[COLPF0 + 2]),
        _ => colour_in(registers, COLBK),
    }
}

fn special_colour(registers: &Registers, nibble: u8) -> u8 {
    let background = colour_in(registers, COLBK);
    match (registers[PRIOR] >> 6, nibble) {
        (NINE_COLOURS, 0..8) => colour_in(registers, COLPM0 + usize::from(nibble)),
        (NINE_COLOURS, 8..12) => background,
        (NINE_COLOURS, _) => colour_in(registers, COLPF0 + usize::from(nibble & 3)),
        (special_mode, _) => modulate(special_mode, background, nibble),
    }
}

/// In the sixteen-colour modes a pixel gives the luminance or the hue.
fn modulate(special_mode: u8, colour: u8, nibble: u8) -> u8 {
    match (special_mode, nibble) {
        (SIXTEEN_SHADES, _) => colour | nibble,
        (_, 0) => colour & HUE,
        _ => colour | nibble << 4,
    }
}

/// The priority logic. It selects any number of registers, whose colours are ORed: so conflicting
/// priorities give black, and no priority at all mixes colours.
fn mix(registers: &Registers, objects: u8, playfield: u8) -> u8 {
    let prior = registers[PRIOR];
    let (mut players, missiles) = (objects & 15, objects >> 4);
    let mut fields = match playfield {
        BACKGROUND => 0,
        LIT => 1 << (PF2 - PF0),
        _ => 1 << (playfield - PF0),
    };
    if prior & FIFTH_PLAYER == 0 {
        players |= missiles;
    } else if missiles != 0 {
        fields |= 1 << (PF3 - PF0);
    }
    let order = |bits: u8| prior & bits != 0;
    let (p01, p23, f01, f23) =
        (players & 3 != 0, players & 12 != 0, fields & 3 != 0, fields & 12 != 0);
    let unless = |hidden: bool, bits: u8| if hidden { 0 } else { bits };

    if prior & MIX_PLAYERS == 0 {
        players &= !((players & 0b0101) << 1);
    }
    let shown_players = unless(f01 && order(0b1100) || f23 && order(0b0100), players & 3)
        | unless(p01 || f23 && order(0b0110) || f01 && !order(0b0001), players & 12);
    let mut shown_fields = unless(p23 && order(0b1001) || p01 && !order(0b0100), fields & 12)
        | unless(p23 && order(0b0001) || p01 && order(0b0011), fields & 3);
    if shown_fields & 8 != 0 {
        shown_fields = 8;
    }
    let shown = (0..8).filter(|index| (shown_players | shown_fields << 4) >> index & 1 != 0);
    let colour = shown.fold(0, |colour, index| colour | colour_in(registers, COLPM0 + index));
    if playfield == LIT { lit(registers, colour) } else { colour }
}
