//! The mouse driver (interrupt 33h). Its pointer is laid over the frame, not drawn in memory.

use octant_machine::Area;
use octant_machine::Frame;

use super::text;
use crate::address::Size;
use crate::board::Board;
use crate::cpu::{Reg, Seg};
use crate::devices::{Irq, Mouse};
use crate::map::rom;

/// In a text mode the driver counts this much for a character, both ways.
const CELL: i16 = 8;

/// The height of the driver's screen.
pub(super) fn mouse_height(board: &Board) -> i16 {
    if board.vga.is_graphics() {
        board.vga.size().1 as i16
    } else {
        CELL * i16::from(text::text_rows(board))
    }
}

pub fn move_mouse(board: &mut Board, x: u16, y: u16, buttons: u8) {
    let area = board.vga.area(board.clock.now());
    let scale = |at: u16, from: usize, of: usize, to: i16| {
        (usize::from(at).saturating_sub(from).min(of - 1) * to as usize / of) as i16
    };
    let position = [
        scale(x, area.x, area.width, Mouse::WIDTH),
        scale(y, area.y, area.height, mouse_height(board)),
    ];
    if board.mouse.update(position, buttons) {
        board.pic.raise(Irq::Mouse);
    }
}

fn report_mouse(board: &mut Board, position: [i16; 2]) {
    let grid = if board.vga.is_graphics() { !0 } else { !(CELL - 1) };
    board.cpu.set(Reg::Cx, (position[0] & grid) as u16);
    board.cpu.set(Reg::Dx, (position[1] & grid) as u16);
}

pub(super) fn mouse_service(board: &mut Board) {
    let [function, bx, cx, dx] = [Reg::Ax, Reg::Bx, Reg::Cx, Reg::Dx].map(|reg| board.cpu.get(reg));
    let pair = [cx as i16, dx as i16];
    let height = mouse_height(board);
    if matches!(function, 0x03 | 0x05 | 0x06 | 0x0B) {
        board.note_empty_poll(false);
    } else {
        board.idle.note_activity();
    }
    let mouse = &mut board.mouse;
    match function {
        0x00 | 0x21 => {
            *mouse = Mouse::reset(height);
            board.cpu.set(Reg::Ax, 0xFFFF);
            board.cpu.set(Reg::Bx, 2);
        }
        0x01 => mouse.hidden = mouse.hidden.saturating_sub(1),
        0x02 => mouse.hidden = mouse.hidden.saturating_add(1),
        0x03 => {
            board.cpu.set(Reg::Bx, mouse.buttons.into());
            report_mouse(board, board.mouse.position);
        }
        0x04 => mouse.place(pair),
        0x05 | 0x06 => {
            let clicks = &mut mouse.clicks[usize::from(bx & 1)][usize::from(function - 5)];
            let at = clicks.at;
            board.cpu.set(Reg::Bx, std::mem::take(&mut clicks.count));
            board.cpu.set(Reg::Ax, mouse.buttons.into());
            report_mouse(board, at);
        }
        0x07 | 0x08 => {
            mouse.range[usize::from(function - 7)] = pair[0].min(pair[1])..=pair[0].max(pair[1]);
            mouse.place(mouse.position);
        }
        0x09 => {
            mouse.hot_spot = [bx as i16, cx as i16];
            let rows = board.cpu.pointer(Seg::Es, Reg::Dx).linear();
            for (row, at) in (0..32).zip((rows..).step_by(2)) {
                board.mouse.masks[row / 16][row % 16] = board.peek16(at);
            }
        }
        0x0B => {
            let [across, down] = std::mem::take(&mut mouse.mickeys);
            board.cpu.set(Reg::Cx, across as u16);
            board.cpu.set(Reg::Dx, down as u16);
        }
        0x0C | 0x14 => {
            let events = std::mem::replace(&mut mouse.handled_events, cx);
            let handler =
                std::mem::replace(&mut mouse.handler, board.cpu.pointer(Seg::Es, Reg::Dx));
            if function == 0x14 {
                board.cpu.set(Reg::Cx, events);
                board.cpu.set_pointer(Seg::Es, Reg::Dx, handler);
            }
        }
        // Version 6.26, a serial mouse, and its interrupt line.
        0x24 => {
            board.cpu.set(Reg::Bx, 0x0626);
            board.cpu.set(Reg::Cx, 0x0200 | Irq::Mouse as u16);
        }
        // The text pointer's look, light pen, speed, exclusion area and page mean nothing to
        // a pointer that follows the host's and lies over the frame.
        0x0A | 0x0D..=0x10 | 0x13 | 0x1A | 0x1C | 0x1D => {}
        _ => board.unknown_service(0x33),
    }
}

/// From within the mouse's interrupt, calls the program's handler if it has events for it.
pub(crate) fn call_mouse_handler(board: &mut Board) -> bool {
    let mouse = &mut board.mouse;
    let events = std::mem::take(&mut mouse.events) & mouse.handled_events;
    if events == 0 {
        return false;
    }
    let Mouse { handler, buttons, position, mickeys, .. } = *mouse;
    board.push_all(Size::Word);
    board.push(board.cpu.segment(Seg::Ds));
    board.push(board.cpu.segment(Seg::Es));
    board.push_far(rom::MOUSE_TAIL);
    board.cpu.set(Reg::Ax, events);
    board.cpu.set(Reg::Bx, buttons.into());
    board.cpu.set(Reg::Si, mickeys[0] as u16);
    board.cpu.set(Reg::Di, mickeys[1] as u16);
    report_mouse(board, position);
    board.cpu.jump(handler);
    true
}

pub fn overlay_mouse_pointer(board: &Board, frame: &mut Frame, area: Area) {
    const WHITE: u8 = 15;
    const INVERTED_TEXT: u8 = 7;
    let mouse = &board.mouse;
    if mouse.hidden > 0 {
        return;
    }
    let (width, height) = (area.width as i32, area.height as i32);
    let across = |x: i16| i32::from(x) * width / i32::from(Mouse::WIDTH);
    let down = |y: i16| i32::from(y) * height / i32::from(mouse_height(board).max(1));
    let mut change = |x: i32, y: i32, kept: u8, inverted: u8| {
        if (0..width).contains(&x) && (0..height).contains(&y) {
            let pixel =
                &mut frame.indices[(area.y + y as usize) * frame.width + area.x + x as usize];
            *pixel = *pixel & kept ^ inverted;
        }
    };
    let [x, y] = mouse.position;
    if board.vga.is_graphics() {
        let [left, top] =
            [across(x) - i32::from(mouse.hot_spot[0]), down(y) - i32::from(mouse.hot_spot[1])];
        for (row, column) in (0..16).flat_map(|row| (0..16).map(move |column| (row, column))) {
            let [kept, inverted] =
                mouse.masks.map(|rows| (rows[row as usize] << column >> 15) as u8);
            change(left + column, top + row, kept * 0xFF, inverted * WHITE);
        }
    } else {
        let [left, top] = [across(x & !(CELL - 1)), down(y & !(CELL - 1))];
        for y in top..top + down(CELL) {
            (left..left + across(CELL)).for_each(|x| change(x, y, 0xFF, INVERTED_TEXT));
        }
    }
}
