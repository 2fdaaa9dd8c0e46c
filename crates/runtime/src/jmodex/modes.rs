//! The library's eight modes.

use octant_machine::Probe;
use octant_pc::vga::PLANE_SIZE;
use octant_pc::{Board, bios};

use super::State;
use crate::task::modex::{ALL_PLANES, select_planes};

/// Visible width and height, the most pages, and the largest virtual width and height.
const MODES: [[u16; 5]; 8] = [
    [320, 200, 4, 1302, 816],
    [320, 400, 2, 648, 816],
    [360, 200, 3, 1302, 728],
    [360, 400, 1, 648, 816],
    [320, 240, 3, 1088, 818],
    [320, 480, 1, 540, 818],
    [360, 240, 3, 1092, 728],
    [360, 480, 1, 544, 728],
];

/// Changes to mode 13h's CRT controller, as register and value.
const UNCHAINED: &[(usize, u8)] = &[(0x11, 0x0E), (0x14, 0x00), (0x17, 0xE3)];
const WIDTH_360: &[(usize, u8)] =
    &[(0, 0x6B), (1, 0x59), (2, 0x5A), (3, 0x8E), (4, 0x5E), (5, 0x8A)];
const LINES_480: &[(usize, u8)] = &[
    (0x06, 0x0D),
    (0x07, 0x3E),
    (0x10, 0xEA),
    (0x11, 0x2C),
    (0x12, 0xDF),
    (0x15, 0xE7),
    (0x16, 0x06),
];
const SINGLE_SCAN: &[(usize, u8)] = &[(0x09, 0x40)];
const WRITE_PROTECT: (usize, u8) = (0x11, 0x80);
const SEQUENTIAL_MEMORY: u8 = 0x06;

impl State {
    /// `size` is the virtual width and height and the pages. `None` if the library refuses.
    pub(super) fn set_mode_x<P: Probe>(
        &mut self,
        board: &mut Board,
        mode: u16,
        size: Option<[u16; 3]>,
        probe: &mut P,
    ) -> Option<()> {
        let &[visible_width, visible_height, most_pages, widest, tallest] =
            MODES.get(usize::from(mode))?;
        let [width, height, pages] = size.unwrap_or([visible_width, visible_height, most_pages]);
        let width = width & !7;
        let state = State { stride: width / 4, height, visible_width, pages, ..State::default() };
        let fits = (1..=most_pages).contains(&pages)
            && (visible_width..=widest).contains(&width)
            && (visible_height..=tallest).contains(&height)
            && state.page_size() * u32::from(pages) <= PLANE_SIZE as u32;
        fits.then_some(())?;

        bios::set_video_mode(board, 0x13, probe);
        let (wide, tall) = (visible_width == 360, visible_height % 240 == 0);
        let vga = &mut board.vga;
        for (wanted, changes) in [
            (true, UNCHAINED),
            (wide, WIDTH_360),
            (tall, LINES_480),
            (visible_height >= 400, SINGLE_SCAN),
        ] {
            for &(register, value) in changes.iter().filter(|_| wanted) {
                vga.crtc.registers[register] = value;
            }
        }
        vga.crtc.registers[WRITE_PROTECT.0] |= WRITE_PROTECT.1;
        vga.crtc.set_row_pitch(state.stride);
        // The 28 MHz clock, and the sync polarity that means 480 lines.
        vga.miscellaneous |= u8::from(wide) << 2 | u8::from(tall) << 7;
        *vga.sequencer.register(octant_pc::vga::Sequencer::MEMORY_MODE) = SEQUENTIAL_MEMORY;
        vga.reconfigure();
        select_planes(board, ALL_PLANES);
        *self = state;
        Some(())
    }
}
