//! Which players and missiles touch each other or a playfield.
//!
//! This runs in every frame that has any, so it goes object by object, over only the lines and the
//! bytes of the playfield that each covers.

use std::ops::Range;

use super::antic::{DISPLAY_LINES, ScanLine};
use super::gtia::{self, NINE_COLOURS, Signal};
use super::memory::Memory;
use super::playfield::{self, Footprint};
use super::registers::*;

/// Colour clocks outside horizontal blanking, where things can collide.
const VISIBLE_CLOCKS: Range<usize> = 34..222;

/// The sixteen collision registers: missiles and then players against playfields, then the same
/// against players.
pub type Collisions = [u8; 16];

/// The colour clocks that each pattern covers at each of the three widths, the first one lowest.
static COVERED: [[u32; 256]; 3] = {
    let mut table = [[0; 256]; 3];
    let mut index = 0;
    while index < 3 * 256 * 8 {
        let (size, pattern, bit) = (index / 2048, index / 8 % 256, index % 8);
        if pattern << bit & 0x80 != 0 {
            table[size][pattern] |= ((1 << (1 << size)) - 1) << (bit << size);
        }
        index += 1;
    }
    table
};

/// Whether a write to a register can change what collides.
pub fn depend_on(register: Register) -> bool {
    !matches!(register, COLPM0..=COLBK)
}

/// A player or missile, over some lines in which no register changes.
struct Object<'a> {
    number: usize,
    position: usize,
    covered: &'static [u32; 256],
    visible: u32,
    /// It is empty outside these.
    lines: Range<usize>,
    /// The bytes that ANTIC fetches for it, each for `1 << repeats` lines. Empty if there are none.
    strip: &'a [u8],
    repeats: u32,
    is_delayed: bool,
    /// The graphics register as it is before the first line, and that line.
    held: (u8, usize),
}

impl Object<'_> {
    /// A bit for each colour clock from its position on.
    #[inline(always)]
    fn covers(&self, line: usize) -> u32 {
        let keeps_last = self.is_delayed && line.is_multiple_of(2);
        let byte = match keeps_last && line == self.held.1 {
            true => None,
            false => self.strip.get((line - usize::from(keeps_last)) >> self.repeats),
        };
        let pattern = gtia::pattern(self.number, *byte.unwrap_or(&self.held.0));
        self.covered[usize::from(pattern)] & self.visible
    }

    fn touches(&self, other: &Self) -> bool {
        let (left, right) =
            if self.position < other.position { (self, other) } else { (other, self) };
        let apart = (right.position - left.position) as u32;
        let mut lines =
            left.lines.start.max(right.lines.start)..left.lines.end.min(right.lines.end);
        left.covered[0xFF].unbounded_shr(apart) != 0
            && lines.any(|line| left.covers(line) >> apart & right.covers(line) != 0)
    }

    #[inline(never)]
    fn playfields(&self, memory: &Memory, display: &[ScanLine], registers: &Registers) -> u8 {
        let (mut found, mut last) = (0, None);
        let mut footprint = Footprint::default();
        for (number, line) in self.lines.clone().zip(&display[self.lines.clone()]) {
            let covered = self.covers(number);
            // The lines of a row of pixels are all alike.
            let is_repeat = line.mode >= 8 && last == Some((covered, line.address, line.layout()));
            if covered == 0 || line.mode == 0 || is_repeat {
                continue;
            }
            if last.is_none_or(|(.., layout)| layout != line.layout()) {
                footprint = Footprint::new(line, registers, self.position);
            }
            last = Some((covered, line.address, line.layout()));
            found |= footprint.playfields(memory, line, registers, covered);
        }
        found
    }

    #[inline(never)]
    fn playfields_of_nine(
        &self,
        memory: &Memory,
        display: &[ScanLine],
        registers: &Registers,
    ) -> u8 {
        let mut found = 0;
        for line in self.lines.clone().filter(|&line| self.covers(line) != 0) {
            let signal = Signal::new(memory, &display[line], registers, None);
            for clock in (0..32).filter(|clock| self.covers(line) >> clock & 1 != 0) {
                let playfield = signal.playfield_of_nine_colours(self.position + clock);
                found |= playfield::collision_bit(playfield);
            }
        }
        found
    }
}

/// Adds what happens on some `lines` of a `display`, if the registers stay as they are.
pub fn add(
    memory: &Memory,
    display: &[ScanLine],
    lines: Range<usize>,
    registers: &Registers,
    collisions: &mut Collisions,
) {
    let repeats = u32::from(registers[DMACTL] & SINGLE_LINE_PLAYERS == 0);
    let mut players: [Option<Object>; 4] = [const { None }; 4];
    for (source, register) in (GRAFP0..=GRAFM).enumerate() {
        let strip = gtia::strip_address(registers, source)
            .map_or(&[][..], |address| memory.bytes(address, DISPLAY_LINES >> repeats));
        let shown =
            if registers[register] == 0 { filled(strip, repeats, &lines) } else { lines.clone() };
        if shown.is_empty() {
            continue;
        }
        for number in if register == GRAFM { 4..8 } else { source..source + 1 } {
            let (position, _, width) = gtia::shape(registers, number);
            let object = Object {
                number,
                position,
                covered: &COVERED[width / 2],
                visible: playfield::within(VISIBLE_CLOCKS, position),
                lines: shown.clone(),
                strip,
                repeats,
                is_delayed: registers[VDELAY] >> (number ^ 4) & 1 != 0,
                held: (registers[register], lines.start),
            };
            collisions[number ^ 4] |= match registers[PRIOR] >> 6 {
                0 => object.playfields(memory, display, registers),
                NINE_COLOURS => object.playfields_of_nine(memory, display, registers),
                _ => 0,
            };
            for player in players.iter().flatten().filter(|player| object.touches(player)) {
                collisions[8 + (number ^ 4)] |= 1 << player.number;
                collisions[8 + (player.number ^ 4)] |= 1 << number & 0x0F;
            }
            if let Some(player) = players.get_mut(number) {
                *player = Some(object);
            }
        }
    }
}

/// Those of `lines` that are from the first to the last in which a strip has anything to show.
#[inline]
fn filled(strip: &[u8], repeats: u32, lines: &Range<usize>) -> Range<usize> {
    let [skipped, needed] =
        [lines.start.saturating_sub(1), lines.end - 1].map(|line| (line >> repeats) / 8);
    let words = strip.as_chunks::<8>().0.get(skipped..=needed).unwrap_or_default();
    let word = |at: usize| u64::from_le_bytes(words[at]);
    let Some(first) = words.iter().position(|word| *word != [0; 8]) else { return 0..0 };
    let last = words.iter().rposition(|word| *word != [0; 8]).unwrap_or(first);
    let start = 8 * (skipped + first) + word(first).trailing_zeros() as usize / 8;
    let end = 8 * (skipped + last + 1) - word(last).leading_zeros() as usize / 8;
    // A delayed object shows a line later.
    lines.start.max(start << repeats)..lines.end.min((end << repeats) + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::hardware::clock::Schedule;
    use crate::hardware::playfield::{LIT, PF2};

    /// Looks at every colour clock of every line, as the picture is drawn.
    fn clock_by_clock(
        memory: &Memory,
        display: &[ScanLine],
        mut registers: Registers,
    ) -> Collisions {
        let mut collisions = Collisions::default();
        for (number, line) in display.iter().enumerate() {
            gtia::fetch_sprites(memory, &mut registers, number);
            let signal = Signal::new(memory, line, &registers, None);
            for clock in VISIBLE_CLOCKS {
                let covers = |&object: &usize| {
                    let (position, pattern, width) = gtia::shape(&registers, object);
                    let bit = clock.wrapping_sub(position) / width;
                    bit < 8 && pattern << bit & 0x80 != 0
                };
                let halves = &signal.playfield[2 * clock..][..2];
                let playfield = match registers[PRIOR] >> 6 {
                    0 if signal.high_resolution => PF2 * u8::from(halves.contains(&LIT)),
                    0 => halves[0],
                    NINE_COLOURS => signal.playfield_of_nine_colours(clock),
                    _ => 0,
                };
                let players: u8 = (0..4).filter(covers).map(|player| 1 << player).sum();
                for object in (0..8).filter(covers) {
                    collisions[object ^ 4] |= playfield::collision_bit(playfield);
                    collisions[8 + (object ^ 4)] |= players & !(1 << object);
                }
            }
        }
        collisions
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1983), cases: 400, ..ProptestConfig::default()
        })]

        #[test]
        fn they_are_those_of_the_picture(
            rows in prop::array::uniform8((2..16u8, 0..4u8)),
            screen in prop::collection::vec(prop_oneof![Just(0), any::<u8>()], 2048),
            patterns in prop::collection::vec((0x180..0x800u16, any::<u8>()), 0..300),
            mut chips in prop::collection::vec(any::<u8>(), 0x30),
            holds_patterns in prop::bool::weighted(0.1),
        ) {
            let (mut memory, mut registers) = (Memory::default(), Registers::default());
            memory.put_bytes(0, &screen);
            memory.put_bytes(0x1000, &rows.map(|(mode, scrolls)| mode | scrolls << 4));
            patterns.into_iter().for_each(|(at, byte)| memory[0x2000 + at] = byte);
            let near = chips[HITCLR];
            chips[..8].iter_mut().for_each(|position| *position = near.wrapping_add(*position % 32));
            chips[GRAFP0..=GRAFM].iter_mut().for_each(|pattern| *pattern *= u8::from(holds_patterns));
            chips.into_iter().enumerate().for_each(|(register, value)| registers[register] = value);
            registers.set_display_list(0x1000);
            (registers[PMBASE], registers[CHBASE]) = (0x20, 4);
            registers[DMACTL] |= DISPLAY_LIST_DMA;
            let display = Schedule::new(&memory, &registers).lines;
            let mut collisions = Collisions::default();
            add(&memory, &display, 0..DISPLAY_LINES, &registers, &mut collisions);
            prop_assert_eq!(collisions, clock_by_clock(&memory, &display, registers));
        }
    }
}
