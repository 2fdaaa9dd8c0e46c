//! The unit Crt.

use octant_machine::{PeriodTime, Probe};

use super::task::Task;
use crate::bios::{Position, TEXT_MODE, Window};
use crate::costs::library;
use crate::{FarPtr, Pc, Reg};

super::routines!(
    Start,
    KeyPressed,
    ReadKey,
    TextMode,
    Window,
    GotoXY,
    WhereX,
    WhereY,
    ClrScr,
    ClrEol,
    InsLine,
    DelLine,
    TextColor,
    TextBackground,
    LowVideo,
    HighVideo,
    NormVideo,
    Delay,
);

const NORMAL: u8 = 0x07;
const BRIGHT: u8 = 0x08;
const BACKGROUND: u8 = 0x70;
const BLINK: u8 = 0x80;
const FONT_8X8: u16 = 0x100;
const TEXT_MEMORY: u32 = 0xB_8000;

/// The addresses of the unit's variables, which programs also set directly.
#[derive(Clone, Copy, Hash)]
pub(super) struct Variables {
    direct_video: u32,
    last_mode: u32,
    text_attr: u32,
    wind_min: u32,
    wind_max: u32,
}

impl Pc {
    pub(super) fn call_crt<P: Probe>(&mut self, routine: Routine, probe: &mut P) -> Option<Task> {
        self.clock.charge(library::SIMPLE_CALL);
        match routine {
            Routine::Start => {
                let [direct_video, last_mode, text_attr, wind_min, wind_max] =
                    self.pointer_arguments().map(FarPtr::linear);
                let crt = Variables { direct_video, last_mode, text_attr, wind_min, wind_max };
                self.board.units.crt = Some(crt);
                self.adopt_text_mode(crt);
            }
            Routine::KeyPressed => {
                let pressed = self.poll_character();
                self.cpu.set(Reg::Ax, pressed.into());
            }
            Routine::ReadKey => return Some(Task::ReadKey),
            Routine::Delay => {
                let millis = self.pop().into();
                return Some(Task::Wait {
                    until: self.clock.now() + PeriodTime::from_millis(millis),
                });
            }
            _ => self.call_on_screen(routine, self.board.units.crt?, probe),
        }
        None
    }

    fn call_on_screen<P: Probe>(&mut self, routine: Routine, crt: Variables, probe: &mut P) {
        let (window, attribute) = (self.crt_window(crt), self.peek8(crt.text_attr));
        let cursor = self.cursor(0);
        let from_cursor_row =
            Window { first: Position { row: cursor.row, ..window.first }, ..window };
        match routine {
            Routine::TextMode => {
                let request = self.pop();
                self.set_video_mode(
                    if request as u8 <= TEXT_MODE { request as u8 } else { TEXT_MODE },
                    probe,
                );
                if request & FONT_8X8 != 0 {
                    self.use_small_font();
                }
                self.adopt_text_mode(crt);
            }
            Routine::Window => {
                let [left, top, right, bottom] =
                    self.arguments().map(|word| (word as u8).wrapping_sub(1));
                let screen = self.crt_screen(crt);
                if left <= right && top <= bottom && right <= screen.column && bottom <= screen.row
                {
                    let first = Position { column: left, row: top };
                    self.set_crt_window(
                        crt,
                        Window { first, last: Position { column: right, row: bottom } },
                    );
                    self.set_cursor(0, first);
                }
            }
            Routine::GotoXY => {
                let [x, y] = self.arguments().map(|word| (word as u8).wrapping_sub(1));
                let column =
                    window.first.column.checked_add(x).filter(|&x| x <= window.last.column);
                let row = window.first.row.checked_add(y).filter(|&y| y <= window.last.row);
                if let (Some(column), Some(row)) = (column, row) {
                    self.set_cursor(0, Position { column, row });
                }
            }
            Routine::WhereX => self.cpu.set(
                Reg::Ax,
                cursor.column.wrapping_sub(window.first.column).wrapping_add(1).into(),
            ),
            Routine::WhereY => self
                .cpu
                .set(Reg::Ax, cursor.row.wrapping_sub(window.first.row).wrapping_add(1).into()),
            Routine::ClrScr => {
                let began = self.clock.now();
                self.scroll(window, 0, attribute, probe);
                self.set_cursor(0, window.first);
                self.counters.mode_setting += self.clock.now() - began;
            }
            Routine::ClrEol => {
                let last = Position { row: cursor.row, ..window.last };
                self.scroll(Window { first: cursor, last }, 0, attribute, probe);
            }
            Routine::InsLine => self.scroll(from_cursor_row, -1, attribute, probe),
            Routine::DelLine => self.scroll(from_cursor_row, 1, attribute, probe),
            Routine::TextColor => {
                let colour = self.pop() as u8;
                let blink = if colour > 15 { BLINK } else { 0 };
                self.poke8(crt.text_attr, attribute & BACKGROUND | colour & 15 | blink);
            }
            Routine::TextBackground => {
                let colour = self.pop() as u8;
                self.poke8(crt.text_attr, attribute & !BACKGROUND | colour << 4 & BACKGROUND);
            }
            Routine::LowVideo => self.poke8(crt.text_attr, attribute & !BRIGHT),
            Routine::HighVideo => self.poke8(crt.text_attr, attribute | BRIGHT),
            Routine::NormVideo => self.poke8(crt.text_attr, NORMAL),
            Routine::Start | Routine::KeyPressed | Routine::ReadKey | Routine::Delay => {}
        }
    }

    fn adopt_text_mode(&mut self, crt: Variables) {
        let font = if self.text_rows() > 25 { FONT_8X8 } else { 0 };
        self.poke16(crt.last_mode, u16::from(self.video_mode()) | font);
        self.poke8(crt.direct_video, 1);
        self.poke8(crt.text_attr, NORMAL);
        self.set_crt_window(crt, self.whole_screen());
    }

    /// The last position of the screen in the mode that Crt set, whatever has been set since.
    fn crt_screen(&self, crt: Variables) -> Position {
        let mode = self.peek16(crt.last_mode);
        Position {
            column: if mode as u8 <= 1 { 39 } else { 79 },
            row: if mode & FONT_8X8 != 0 { 49 } else { 24 },
        }
    }

    fn crt_window(&self, crt: Variables) -> Window {
        Window { first: self.peek16(crt.wind_min).into(), last: self.peek16(crt.wind_max).into() }
    }

    fn set_crt_window(&mut self, crt: Variables, window: Window) {
        self.poke16(crt.wind_min, window.first.into());
        self.poke16(crt.wind_max, window.last.into());
    }

    /// With `DirectVideo` the text goes to B800h, where a graphics mode does not show it.
    pub(crate) fn crt_write<P: Probe>(&mut self, text: &[u8], probe: &mut P) {
        let Some(crt) = self.board.units.crt else { return self.write_console(text, probe) };
        let (window, attribute) = (self.crt_window(crt), self.peek8(crt.text_attr));
        let direct = self.peek8(crt.direct_video) != 0;
        for &character in text {
            self.clock.charge(library::CRT_CHARACTER);
            self.type_in_window(0, window, character, attribute, probe, |pc, at, probe| {
                if direct {
                    let address = TEXT_MEMORY + 2 * u32::from(pc.text_address(0, at));
                    pc.write16(address, u16::from_le_bytes([character, attribute]), probe);
                } else {
                    pc.put_character(0, at, character, Some(attribute), probe);
                }
            });
        }
    }
}
