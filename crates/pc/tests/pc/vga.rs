//! The card, through its ports.

use octant_machine::{Cell, Monitor, NoProbe, PeriodTime, Probe, SiteId, Trace};
use octant_pc::{FarPtr, Pc};

use crate::support::{DATA, VIDEO, boot, in_mode, reference, run};

/// Writes registers, each given as its index port, index and value.
fn set(pc: &mut Pc, registers: &[(u16, u8, u8)]) {
    for &(port, index, value) in registers {
        pc.board.port_out16(port, u16::from_le_bytes([index, value]));
    }
}

fn unchained() -> Pc {
    let mut pc = in_mode(0x13);
    set(&mut pc, &[(0x3C4, 4, 0x06), (0x3D4, 0x14, 0), (0x3D4, 0x17, 0xE3)]);
    pc
}

fn poke(pc: &mut Pc, offset: u32, value: u8) {
    pc.board.write8(VIDEO + offset, value, &mut NoProbe);
}

fn top_left<const N: usize>(pc: &Pc) -> [u8; N] {
    pc.picture().unwrap().values[..N].try_into().unwrap()
}

/// Where a pixel of the mode is in a frame of 320 by 200 and its border.
fn at(x: usize, y: usize) -> usize {
    (4 + y) * 328 + 4 + x
}

fn set_attribute(pc: &mut Pc, index: u8, value: u8) {
    pc.board.port_in8(0x3DA);
    pc.board.port_out8(0x3C0, 0x20 | index);
    pc.board.port_out8(0x3C0, value);
}

/// For three frames, calls `change` with `false` in the retrace and `true` half way down.
fn split_in_the_middle(pc: &mut Pc, change: impl Fn(&mut Pc, bool)) {
    for _ in 0..3 {
        await_retrace(pc);
        change(pc, false);
        // 37 lines to the top of the picture and 200 more to its middle, at 31.78 µs each.
        pc.board.clock.spend(237 * 31_777);
        change(pc, true);
    }
    await_retrace(pc);
}

/// Waits for the end of a vertical retrace and then for the start of the next.
fn await_retrace(pc: &mut Pc) -> PeriodTime {
    let code = [0xBA, 0xDA, 0x03, 0xEC, 0xA8, 8, 0x75, 0xFB, 0xEC, 0xA8, 8, 0x74, 0xFB];
    run(pc, &code).unwrap();
    pc.board.clock.now()
}

#[test]
fn each_mode_has_its_size_and_refresh_rate() {
    let modes = [
        (0x01, 360, 400, 1, 70),
        (0x03, 720, 400, 1, 70),
        (0x04, 320, 200, 2, 70),
        (0x06, 640, 200, 2, 70),
        (0x0D, 320, 200, 2, 70),
        (0x0E, 640, 200, 2, 70),
        (0x10, 640, 350, 1, 70),
        (0x12, 640, 480, 1, 60),
        (0x13, 320, 200, 2, 70),
    ];
    for (mode, width, height, scans_per_row, hertz) in modes {
        let mut pc = in_mode(mode);
        let frame = pc.frame();
        assert_eq!(pc.board.vga.size(), (width, height), "mode {mode:X}");
        let border = (width / 80, 8 / usize::from(scans_per_row));
        let (width, height) = (width + 2 * border.0, height + 2 * border.1);
        assert_eq!((frame.width, frame.height), (width, height), "mode {mode:X}");
        assert_eq!(frame.monitor, Monitor::Vga { scans_per_row }, "mode {mode:X}");
        assert_eq!((frame.indices.len(), pc.cells().len()), (width * height, width * height));
        let (first, second) = (await_retrace(&mut pc), await_retrace(&mut pc));
        assert_eq!((1.0 / (second - first).as_secs_f64()).round() as u32, hertz, "mode {mode:X}");
    }
}

#[test]
fn mode_13h_has_the_measured_palette() {
    let table = reference("timing/default_dac.tsv");
    let levels = table.lines().skip(1).flat_map(|row| row.split('\t').skip(1));
    let expected: Vec<u8> = levels.map(|level| level.parse().unwrap()).collect();
    assert_eq!(in_mode(0x13).colour_registers(), expected);
}

#[test]
fn the_four_write_modes_mix_with_the_latches() {
    let mut pc = in_mode(0x12);
    // Mode 0 with set/reset: colour 9 into the left four pixels.
    set(&mut pc, &[(0x3CE, 0, 9), (0x3CE, 1, 15), (0x3CE, 8, 0xF0)]);
    pc.board.read8(VIDEO);
    poke(&mut pc, 0, 0);
    assert_eq!(top_left(&pc), [9, 9, 9, 9, 0, 0, 0, 0]);
    // Mode 2 with exclusive or, on the middle four.
    set(&mut pc, &[(0x3CE, 5, 2), (0x3CE, 3, 0x18), (0x3CE, 8, 0x3C)]);
    pc.board.read8(VIDEO);
    poke(&mut pc, 0, 3);
    assert_eq!(top_left(&pc), [9, 9, 10, 10, 3, 3, 0, 0]);
    // Mode 3: the byte, rotated right by one, is the mask.
    set(&mut pc, &[(0x3CE, 5, 3), (0x3CE, 3, 1), (0x3CE, 8, 0xFF), (0x3CE, 0, 5)]);
    pc.board.read8(VIDEO);
    poke(&mut pc, 0, 0x03);
    assert_eq!(top_left(&pc), [5, 9, 10, 10, 3, 3, 0, 5]);
    // Read mode 1 finds the pixels of colour 10, and write mode 1 copies all eight.
    set(&mut pc, &[(0x3CE, 5, 0x09), (0x3CE, 2, 10)]);
    assert_eq!(pc.board.read8(VIDEO), 0b0011_0000);
    poke(&mut pc, 1, 0);
    assert_eq!(top_left::<16>(&pc)[8..], [5, 9, 10, 10, 3, 3, 0, 5]);
}

#[test]
fn cga_memory_is_interlaced_with_two_bits_to_a_pixel() {
    let mut pc = in_mode(0x04);
    pc.board.write16(0xB_8000, 0b1100_0000_0001_1011, &mut NoProbe);
    pc.board.write8(0xB_A000, 0b1000_0000, &mut NoProbe);
    assert_eq!(top_left(&pc), [0, 1, 2, 3, 3, 0]);
    assert_eq!(pc.picture().unwrap().values[320], 2);
    assert_eq!(pc.frame().palettes[0][1..4], [[85, 255, 255], [255, 85, 255], [255; 3]]);
}

#[test]
fn a_new_start_address_shows_from_the_next_retrace_and_a_split_screen_ignores_it() {
    let mut pc = unchained();
    poke(&mut pc, 0, 1);
    poke(&mut pc, 0x4000, 2);
    // The split is after scan line 199, which is row 99.
    set(&mut pc, &[(0x3D4, 0x0C, 0x40), (0x3D4, 0x18, 199), (0x3D4, 7, 0), (0x3D4, 9, 1)]);
    assert_eq!(pc.frame().indices[at(0, 0)], 1);
    await_retrace(&mut pc);
    assert_eq!([0, 99, 100].map(|row| pc.frame().indices[at(0, row)]), [2, 0, 1]);
}

#[test]
fn panning_moves_the_picture_left_by_single_pixels() {
    let mut pc = unchained();
    poke(&mut pc, 1, 7);
    set_attribute(&mut pc, 0x13, 6);
    assert_eq!(top_left(&pc), [0, 7, 7, 7, 7, 0]);
}

#[test]
fn a_colour_changed_under_the_beam_gives_each_row_its_own_palette() {
    let mut pc = in_mode(0x13);
    split_in_the_middle(&mut pc, |pc, is_below| {
        pc.board.port_out8(0x3C8, 0);
        [63 * u8::from(is_below), 0, 0]
            .into_iter()
            .for_each(|value| pc.board.port_out8(0x3C9, value));
    });
    let palettes = pc.frame().palettes;
    assert_eq!([0, 98, 101, 199].map(|row| palettes[4 + row][0][0]), [0, 0, 255, 255]);
}

#[test]
fn the_border_has_the_overscan_colour_and_no_cells() {
    for (mode, entry) in [(0x03, 1), (0x12, 1), (0x13, 1)] {
        let mut pc = in_mode(mode);
        set_attribute(&mut pc, 0x11, entry);
        let (pixels, cells) = (pc.frame().to_image().pixels, pc.cells());
        let blue = pixels.iter().map(|&pixel| pixel == [0, 0, 170]);
        assert!(blue.eq(cells.iter().map(Option::is_none)), "mode {mode:X}");
        assert_eq!(pixels[0], [0, 0, 170]);
    }
}

#[test]
fn the_border_and_the_panning_change_at_the_beam() {
    let mut pc = in_mode(0x13);
    (0..200).for_each(|y| poke(&mut pc, 320 * y + 3, 7));
    split_in_the_middle(&mut pc, |pc, is_below| {
        set_attribute(pc, 0x13, if is_below { 4 } else { 0 });
        set_attribute(pc, 0x11, if is_below { 9 } else { 0 });
    });
    let indices = pc.frame().indices;
    let row = |y| [0, 1, 2, 3, 4].map(|x| indices[at(x, y) - 1]);
    assert_eq!([row(98), row(102)], [[0, 0, 0, 0, 7], [9, 0, 7, 0, 0]]);
}

#[test]
fn a_new_row_pitch_carries_on_from_the_address_that_the_beam_has_reached() {
    let mut pc = in_mode(0x13);
    (0..200).for_each(|y| poke(&mut pc, 320 * y, y as u8));
    split_in_the_middle(&mut pc, |pc, is_below| {
        set(pc, &[(0x3D4, 0x13, if is_below { 0 } else { 40 })])
    });
    assert_eq!([50, 99, 150, 199].map(|y| pc.frame().indices[at(0, y)]), [50, 99, 100, 100]);
}

#[test]
fn a_screen_can_be_half_in_one_mode_and_half_in_another() {
    let mut pc = in_mode(0x13);
    (0..64_000).for_each(|offset| poke(&mut pc, offset, if offset % 4 == 2 { 0xF0 } else { 0 }));
    split_in_the_middle(&mut pc, |pc, is_below| {
        set_attribute(pc, 0x10, if is_below { 0x01 } else { 0x41 })
    });
    let frame = pc.frame();
    let area = frame.picture_area.unwrap();
    let row = |y: usize| &frame.indices[(area.y + y) * frame.width + area.x..][..8];
    assert_eq!((area.width, area.height), (640, 200));
    assert_eq!([row(98), row(102)], [[0, 0, 0, 0, 0xF0, 0xF0, 0, 0], [4, 4, 4, 4, 0, 0, 0, 0]]);
}

#[test]
fn text_is_drawn_from_the_font_in_plane_2() {
    let mut pc = boot();
    pc.board.write16(0xB_8000 + 2, 0x1E00 | u16::from(b'A'), &mut NoProbe);
    set(&mut pc, &[(0x3C4, 2, 4), (0x3C4, 4, 6), (0x3CE, 5, 0), (0x3CE, 6, 4)]);
    poke(&mut pc, 32 * u32::from(b'A'), 0b1010_0001);
    assert_eq!(pc.frame().indices[8 * 738 + 9..][9..18], [14, 1, 14, 1, 1, 1, 1, 14, 1]);
    assert_eq!(pc.text_screen()[0], " A");
    assert_eq!(pc.picture(), None);
}

#[test]
fn the_picture_and_its_colours_outlast_a_return_to_text() {
    let mut pc = in_mode(0x13);
    poke(&mut pc, 1, 40);
    run(&mut pc, &[0xB8, 3, 0, 0xCD, 0x10]).unwrap();
    assert_eq!(top_left(&pc), [0, 40]);
    assert_eq!(pc.picture_frame().to_cropped_image().pixels[1], [255, 0, 0]);
    assert_eq!(pc.frame().picture_area, None);
}

#[test]
fn a_pixel_keeps_its_author_through_a_buffer_and_through_the_latches() {
    let (mut pc, mut trace) = (unchained(), Trace::default());
    trace.statement(SiteId(1), pc.board.clock.now());
    pc.board.write8(DATA.linear(), 9, &mut trace);
    trace.statement(SiteId(2), pc.board.clock.now());
    set(&mut pc, &[(0x3C4, 2, 0b0100)]);
    pc.board.move_bytes(DATA, FarPtr::new(0xA000, 0), 1, &mut trace);
    set(&mut pc, &[(0x3CE, 5, 0x41)]);
    pc.board.read8(VIDEO);
    pc.board.write8(VIDEO + 80, 0, &mut trace);

    let cell: Cell = pc.cells()[at(2, 1)].unwrap();
    assert_eq!(pc.frame().indices[at(2, 1)], 9);
    assert_eq!(trace.stamp(cell).unwrap().site, SiteId(1));
    assert_eq!(pc.board.counters.pixels, 2);
}
