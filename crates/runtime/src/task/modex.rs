//! A drawing of jmodex's that is under way: the library's writes, in its order and at its pace.

use octant_machine::{PeriodTime, Probe, Work};
use octant_pc::Board;
use octant_pc::map::RAM_END;
use octant_pc::vga::Sequencer;

pub(crate) const ALL_PLANES: u8 = 0x0F;

#[inline(always)]
pub(crate) fn select_planes(board: &mut Board, planes: u8) {
    board.vga.sequencer.index = Sequencer::MAP_MASK;
    board.vga.set_map_mask(planes);
}

/// Evenly spaced bytes under one map mask.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Stroke {
    pub planes: u8,
    pub offset: u16,
    /// From one byte to the next.
    pub step: u16,
    pub count: u32,
    pub paint: Paint,
    /// Before the first byte.
    pub setup_nanos: u32,
    pub nanos_each: u32,
}

#[derive(Clone, Copy, Hash)]
pub(crate) enum Paint {
    Colour(u8),
    /// A copy through the latches, from this much further on.
    Copy {
        distance: u16,
    },
}

#[derive(Clone, Hash)]
pub(crate) enum Job {
    /// The next stroke is the last.
    Strokes(Vec<Stroke>),
    Palette {
        after: PeriodTime,
        first: u8,
        colours: Vec<[u8; 3]>,
    },
}

impl Job {
    pub fn size(&self) -> usize {
        match self {
            Self::Strokes(strokes) => size_of_val(&strokes[..]),
            Self::Palette { colours, .. } => size_of_val(&colours[..]),
        }
    }

    pub(crate) fn advance<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> bool {
        match self {
            Self::Palette { after, first, colours } => {
                let ready = board.wait_until(*after, probe);
                for (at, &colour) in colours.iter().enumerate().filter(|_| ready) {
                    board.set_dac(first.wrapping_add(at as u8), colour);
                }
                ready
            }
            Self::Strokes(strokes) => {
                let began = board.clock.now();
                while let Some(stroke) = strokes.last_mut() {
                    advance_stroke(board, stroke, probe);
                    if stroke.count == 0 {
                        strokes.pop();
                    }
                    if board.clock.due() {
                        break;
                    }
                }
                probe.work(Work::Drawing, board.clock.now() - began);
                strokes.is_empty()
            }
        }
    }
}

#[inline]
fn advance_stroke<P: Probe>(board: &mut Board, stroke: &mut Stroke, probe: &mut P) {
    board.clock.spend(std::mem::take(&mut stroke.setup_nanos));
    select_planes(board, stroke.planes);
    if stroke.count == 0 {
        return;
    }
    let address = RAM_END + u32::from(stroke.offset);
    if let Paint::Colour(colour) = stroke.paint
        && stroke.step == 1
    {
        let (before, began) = (board.clock.left, board.clock.now());
        let bytes = board.clock.take_steps(stroke.count, stroke.nanos_each);
        if let Some(pixels) = board.vga.fill_unchained(address, bytes as usize, colour) {
            for byte in (0..u64::from(bytes)).filter(|_| P::ON) {
                let stored_at =
                    began + PeriodTime::from_nanos((byte + 1) * u64::from(stroke.nanos_each));
                board.vga.report_fill(stroke.offset.wrapping_add(byte as u16), stored_at, probe);
            }
            (stroke.offset, stroke.count) =
                (stroke.offset.wrapping_add(bytes as u16), stroke.count - bytes);
            return board.count_pixels(pixels);
        }
        board.clock.left = before;
    }
    board.clock.spend(stroke.nanos_each);
    let now = board.clock.now();
    let pixels = match stroke.paint {
        Paint::Colour(colour) => board.vga.write(address, colour, None, now, probe),
        Paint::Copy { distance } => board.vga.copy_through_latches(
            stroke.offset.wrapping_add(distance),
            stroke.offset,
            now,
            probe,
        ),
    };
    board.count_pixels(pixels);
    (stroke.offset, stroke.count) = (stroke.offset.wrapping_add(stroke.step), stroke.count - 1);
}
