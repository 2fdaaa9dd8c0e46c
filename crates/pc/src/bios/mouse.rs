//! The mouse driver (interrupt 33h). Its pointer is laid over the frame, not drawn in memory.

use octant_machine::Frame;

use super::rom;
use crate::address::Size;
use crate::devices::{Irq, Mouse};
use crate::{Pc, Reg, Seg};

/// In a text mode the driver counts this much for a character, both ways.
const CELL: i16 = 8;

impl Pc {
    /// The height of the driver's screen.
    pub(super) fn mouse_height(&self) -> i16 {
        if self.vga.is_graphics() {
            self.vga.size().1 as i16
        } else {
            CELL * i16::from(self.text_rows())
        }
    }

    pub(crate) fn move_mouse(&mut self, x: u16, y: u16, buttons: u8) {
        let (width, height) = self.vga.size();
        let scale =
            |at: u16, of: usize, to: i16| (usize::from(at).min(of - 1) * to as usize / of) as i16;
        let position = [scale(x, width, Mouse::WIDTH), scale(y, height, self.mouse_height())];
        if self.board.mouse.update(position, buttons) {
            self.board.pic.raise(Irq::Mouse);
        }
    }

    fn report_mouse(&mut self, position: [i16; 2]) {
        let grid = if self.vga.is_graphics() { !0 } else { !(CELL - 1) };
        self.cpu.set(Reg::Cx, (position[0] & grid) as u16);
        self.cpu.set(Reg::Dx, (position[1] & grid) as u16);
    }

    pub(super) fn mouse_service(&mut self) {
        let [function, bx, cx, dx] =
            [Reg::Ax, Reg::Bx, Reg::Cx, Reg::Dx].map(|reg| self.cpu.get(reg));
        let pair = [cx as i16, dx as i16];
        let height = self.mouse_height();
        if matches!(function, 0x03 | 0x05 | 0x06 | 0x0B) {
            self.note_vain_poll(false);
        } else {
            self.board.key_watch.note_activity();
        }
        let mouse = &mut self.board.mouse;
        match function {
            0x00 | 0x21 => {
                *mouse = Mouse::reset(height);
                self.cpu.set(Reg::Ax, 0xFFFF);
                self.cpu.set(Reg::Bx, 2);
            }
            0x01 => mouse.hidden = mouse.hidden.saturating_sub(1),
            0x02 => mouse.hidden = mouse.hidden.saturating_add(1),
            0x03 => {
                self.cpu.set(Reg::Bx, mouse.buttons.into());
                self.report_mouse(self.board.mouse.position);
            }
            0x04 => mouse.place(pair),
            0x05 | 0x06 => {
                let clicks = &mut mouse.clicks[usize::from(bx & 1)][usize::from(function - 5)];
                let at = clicks.at;
                self.cpu.set(Reg::Bx, std::mem::take(&mut clicks.count));
                self.cpu.set(Reg::Ax, mouse.buttons.into());
                self.report_mouse(at);
            }
            0x07 | 0x08 => {
                mouse.range[usize::from(function - 7)] =
                    pair[0].min(pair[1])..=pair[0].max(pair[1]);
                mouse.place(mouse.position);
            }
            0x09 => {
                mouse.hot_spot = [bx as i16, cx as i16];
                let rows = self.cpu.pointer(Seg::Es, Reg::Dx).linear();
                for (row, at) in (0..32).zip((rows..).step_by(2)) {
                    self.board.mouse.masks[row / 16][row % 16] = self.peek16(at);
                }
            }
            0x0B => {
                let [across, down] = std::mem::take(&mut mouse.mickeys);
                self.cpu.set(Reg::Cx, across as u16);
                self.cpu.set(Reg::Dx, down as u16);
            }
            0x0C | 0x14 => {
                let events = std::mem::replace(&mut mouse.handled_events, cx);
                let handler =
                    std::mem::replace(&mut mouse.handler, self.cpu.pointer(Seg::Es, Reg::Dx));
                if function == 0x14 {
                    self.cpu.set(Reg::Cx, events);
                    self.cpu.set_pointer(Seg::Es, Reg::Dx, handler);
                }
            }
            // Version 6.26, a serial mouse, and its interrupt line.
            0x24 => {
                self.cpu.set(Reg::Bx, 0x0626);
                self.cpu.set(Reg::Cx, 0x0200 | Irq::Mouse as u16);
            }
            // The text pointer's look, light pen, speed, exclusion area and page mean nothing to
            // a pointer that follows the host's and lies over the frame.
            0x0A | 0x0D..=0x10 | 0x13 | 0x1A | 0x1C | 0x1D => {}
            _ => self.unknown_service(0x33),
        }
    }

    /// From within the mouse's interrupt, calls the program's handler if it has events for it.
    pub(super) fn call_mouse_handler(&mut self) -> bool {
        let mouse = &mut self.board.mouse;
        let events = std::mem::take(&mut mouse.events) & mouse.handled_events;
        if events == 0 {
            return false;
        }
        let Mouse { handler, buttons, position, mickeys, .. } = *mouse;
        self.push_all(Size::Word);
        self.push(self.cpu.segment(Seg::Ds));
        self.push(self.cpu.segment(Seg::Es));
        self.push_far(rom::MOUSE_TAIL);
        self.cpu.set(Reg::Ax, events);
        self.cpu.set(Reg::Bx, buttons.into());
        self.cpu.set(Reg::Si, mickeys[0] as u16);
        self.cpu.set(Reg::Di, mickeys[1] as u16);
        self.report_mouse(position);
        self.cpu.jump(handler);
        true
    }

    pub(crate) fn overlay_mouse_pointer(&self, frame: &mut Frame) {
        const WHITE: u8 = 15;
        const INVERTED_TEXT: u8 = 7;
        let mouse = &self.board.mouse;
        if mouse.hidden > 0 {
            return;
        }
        let (width, height) = (frame.width as i32, frame.height as i32);
        let across = |x: i16| i32::from(x) * width / i32::from(Mouse::WIDTH);
        let down = |y: i16| i32::from(y) * height / i32::from(self.mouse_height().max(1));
        let mut change = |x: i32, y: i32, kept: u8, inverted: u8| {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel = &mut frame.indices[(y * width + x) as usize];
                *pixel = *pixel & kept ^ inverted;
            }
        };
        let [x, y] = mouse.position;
        if self.vga.is_graphics() {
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
}
