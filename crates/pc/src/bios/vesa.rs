//! The VESA BIOS Extension, version 1.2 (interrupt 10h, 4Fh).

use octant_machine::Probe;

use super::mode_table::{self, VESA_MODES, describe, own_number};
use super::modes::{self, KEEP_MEMORY};
use crate::FarPtr;
use crate::board::Board;
use crate::cpu::{Half, Reg, Seg};
use crate::map::rom;
use crate::vga::{Attribute, Packing};

/// Values of AX.
const DONE: u16 = 0x004F;
const FAILED: u16 = 0x014F;
const BANKS: u16 = 16;
const MEMORY_BYTES: u32 = BANKS as u32 * 0x1_0000;
const BLOCK_SIZE: usize = 256;

const WINDOW_ROUTINE: FarPtr = rom::VESA;
const MODE_LIST: FarPtr = rom::VESA.plus(0x10);
const MAKER: FarPtr = rom::VESA.plus(0x30);

fn words(words: impl IntoIterator<Item = u16>) -> Vec<u8> {
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}

pub(super) fn boot(board: &mut Board) {
    // mov ax,4F05h; int 10h; retf
    let routine = vec![0xB8, 0x05, 0x4F, 0xCD, 0x10, 0xCB];
    let contents = [
        (WINDOW_ROUTINE, routine),
        (MODE_LIST, words(VESA_MODES.chain([0xFFFF]))),
        (MAKER, b"Octant\0".to_vec()),
    ];
    for (place, bytes) in contents {
        board.ram[place.linear() as usize..][..bytes.len()].copy_from_slice(&bytes);
    }
}

pub(super) fn vesa_service<P: Probe>(board: &mut Board, function: u8, probe: &mut P) {
    let [bx, cx, dx] = [Reg::Bx, Reg::Cx, Reg::Dx].map(|register| board.cpu.get(register));
    let outcome = match function {
        0x00 | 0x01 => {
            let block = if function == 0 { Some(card_block()) } else { mode_block(cx & 0x1FF) };
            block.map(|mut block| {
                block.resize(BLOCK_SIZE, 0);
                board.store_bytes(board.cpu.pointer(Seg::Es, Reg::Di), &block, probe);
            })
        }
        0x02 => set_mode(board, bx, probe),
        0x03 => {
            let own = mode_table::video_mode(board);
            let number = { VESA_MODES }.find(|&number| own_number(number) == Some(own));
            board.cpu.set(Reg::Bx, number.unwrap_or(own.into()));
            Some(())
        }
        0x05 => window(board, bx, dx),
        0x06 => scan_line_length(board, bx as u8, cx),
        0x07 => display_start(board, bx as u8, [cx, dx]),
        // Whatever width is asked for, the DAC keeps six bits.
        0x08 => {
            board.cpu.set_half(Half::Bh, 6);
            Some(())
        }
        // Saving the state, and later versions' functions. AL is then not 4Fh, which says so.
        _ => return,
    };
    board.cpu.set(Reg::Ax, if outcome.is_some() { DONE } else { FAILED });
}

fn card_block() -> Vec<u8> {
    let fields =
        [0x0102, MAKER.offset, MAKER.segment, 0, 0, MODE_LIST.offset, MODE_LIST.segment, BANKS];
    [b"VESA".to_vec(), words(fields)].concat()
}

fn mode_block(number: u16) -> Option<Vec<u8>> {
    /// Supported, with the extended fields, with the BIOS's text, in colour, and graphics.
    const ATTRIBUTES: u16 = 0x1F;
    /// Window A can be moved, read and written. There is no window B.
    const WINDOWS: u16 = 0x0007;
    let mode = describe(own_number(number)?).filter(|mode| mode.is_extended())?;
    let (columns, height) = (u16::from(mode.columns), mode.height);
    let (planes, bits, model) =
        if mode.packing == Some(Packing::Planar) { (4, 4, 3) } else { (1, 8, 4) };
    let row_bytes = if planes == 4 { columns } else { 8 * columns };
    let pages = MEMORY_BYTES / (u32::from(row_bytes) * u32::from(height) * u32::from(planes));
    let FarPtr { segment, offset } = WINDOW_ROUTINE;
    let window =
        [ATTRIBUTES, WINDOWS, 64, 64, 0xA000, 0, offset, segment, row_bytes, 8 * columns, height];
    let pixels = vec![8, mode.character_height(), planes, bits, 1, model, 0, pages as u8 - 1, 1];
    Some([words(window), pixels].concat())
}

fn set_mode<P: Probe>(board: &mut Board, request: u16, probe: &mut P) -> Option<()> {
    const LINEAR_BUFFER: u16 = 0x4000;
    if request & LINEAR_BUFFER != 0 {
        return None;
    }
    let number = request & 0x7FFF;
    match own_number(number) {
        Some(own) => modes::set_video_mode(board, own | (request >> 8) as u8 & KEEP_MEMORY, probe),
        None => board.unsupported(format!(
            "VESA mode {number:X}h (over 1024 by 768 or 256 colours, or text)"
        )),
    }
    Some(())
}

fn window(board: &mut Board, request: u16, bank: u16) -> Option<()> {
    match request.to_be_bytes() {
        [0, 0] if bank < BANKS => board.vga.set_bank(bank as u8),
        [1, 0] => board.cpu.set(Reg::Dx, board.vga.bank().into()),
        _ => return None,
    }
    Some(())
}

/// The pixels at one address, and the bytes that they take in the window.
fn address_size(board: &Board) -> Option<(u32, u32)> {
    match describe(mode_table::video_mode(board)).and_then(|mode| mode.packing)? {
        Packing::Bytes => Some((4, 4)),
        Packing::Planar => Some((8, 1)),
        Packing::CgaColour | Packing::CgaMono => None,
    }
}

fn scan_line_length(board: &mut Board, request: u8, pixels: u16) -> Option<()> {
    let (pixels_each, bytes_each) = address_size(board)?;
    let rows = |pitch: u32| MEMORY_BYTES / 4 / pitch.max(1);
    if request == 0 {
        let pitch = u32::from(pixels).div_ceil(pixels_each).next_multiple_of(2);
        let (width, height) = board.vga.size();
        if ((pitch * pixels_each) as usize) < width || (rows(pitch) as usize) < height {
            return None;
        }
        board.vga.crtc.set_row_pitch(pitch as u16);
    } else if request != 1 {
        return None;
    }
    let pitch = board.vga.crtc.row_pitch() as u32;
    let answers =
        [(Reg::Bx, pitch * bytes_each), (Reg::Cx, pitch * pixels_each), (Reg::Dx, rows(pitch))];
    answers.into_iter().for_each(|(register, value)| board.cpu.set(register, value as u16));
    Some(())
}

fn display_start(board: &mut Board, request: u8, corner: [u16; 2]) -> Option<()> {
    let ((pixels_each, _), pitch) =
        (address_size(board)?, (board.vga.crtc.row_pitch() as u32).max(1));
    // The panning register counts half pixels with 256 colours.
    let steps = 8 / pixels_each;
    let panning = &mut board.vga.attribute.registers[Attribute::PANNING];
    if request == 1 {
        let (pixel, start) = (u32::from(*panning & 7) / steps, board.vga.crtc.display_start());
        board.cpu.set_half(Half::Bh, 0);
        board.cpu.set(Reg::Cx, (start % pitch * pixels_each + pixel) as u16);
        board.cpu.set(Reg::Dx, (start / pitch) as u16);
        return Some(());
    }
    let [x, y] = corner.map(u32::from);
    let start = Some(y * pitch + x / pixels_each).filter(|&start| start < MEMORY_BYTES / 4)?;
    *panning = (x % pixels_each * steps) as u8;
    board.vga.set_start_address(start, board.clock.now());
    Some(())
}
