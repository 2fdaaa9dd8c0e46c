//! The unit Crt.

use octant_machine::{PeriodTime, Probe};
use octant_pc::bios::{Position, TEXT_MODE, Window};
use octant_pc::dos::Dos;
use octant_pc::{Board, FarPtr, Reg, bios};

use crate::arguments::{pointer_arguments, take_words};
use crate::costs;
use crate::task::Task;

routines!(Routine:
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

/// The name that `AssignCrt` gives a text file, and the handle that such a file gets.
pub(crate) const FILE_NAME: &[u8] = b"CRT$";
pub(crate) const HANDLE: u16 = 0xFFFF;

#[derive(Clone, Default, Hash)]
pub(crate) struct Crt {
    /// Known once the unit's initialisation has run.
    variables: Option<Variables>,
}

impl Crt {
    pub fn is_used(&self) -> bool {
        self.variables.is_some()
    }
}

/// The addresses of the unit's variables, which programs also set directly.
#[derive(Clone, Copy, Hash)]
struct Variables {
    direct_video: u32,
    last_mode: u32,
    text_attr: u32,
    wind_min: u32,
    wind_max: u32,
}

impl Crt {
    pub(super) fn call<P: Probe>(
        &mut self,
        board: &mut Board,
        dos: &Dos,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        let cost = match routine {
            Routine::KeyPressed => costs::KEY_PRESSED,
            Routine::TextColor
            | Routine::TextBackground
            | Routine::LowVideo
            | Routine::HighVideo
            | Routine::NormVideo => costs::SETTING,
            _ => costs::SERVICE_CALL,
        };
        board.spend(cost, 1);
        match routine {
            Routine::Start => {
                let [direct_video, last_mode, text_attr, wind_min, wind_max] =
                    pointer_arguments(board).map(FarPtr::linear);
                let crt = Variables { direct_video, last_mode, text_attr, wind_min, wind_max };
                self.variables = Some(crt);
                adopt_text_mode(board, crt);
            }
            Routine::KeyPressed => {
                let pressed = dos.poll_character(board);
                board.cpu.set(Reg::Ax, pressed.into());
            }
            Routine::ReadKey => return Some(Task::ReadKey),
            Routine::Delay => {
                let millis = board.pop().into();
                return Some(Task::Wait {
                    until: board.clock.now() + PeriodTime::from_millis(millis),
                });
            }
            _ => call_on_screen(board, routine, self.variables?, probe),
        }
        None
    }

    /// With `DirectVideo` the text goes to B800h, where a graphics mode does not show it.
    pub(crate) fn write<P: Probe>(&self, board: &mut Board, text: &[u8], probe: &mut P) {
        let Some(crt) = self.variables else { return };
        let (window, attribute) = (window_of(board, crt), board.peek8(crt.text_attr));
        let direct = board.peek8(crt.direct_video) != 0;
        for &character in text {
            board.spend(costs::CRT_CHARACTER, 1);
            bios::type_in_window(
                board,
                0,
                window,
                character,
                attribute,
                probe,
                |board, at, probe| {
                    if direct {
                        let address = TEXT_MEMORY + 2 * u32::from(bios::text_address(board, 0, at));
                        board.write16(address, u16::from_le_bytes([character, attribute]), probe);
                    } else {
                        bios::put_character(board, 0, at, character, Some(attribute), probe);
                    }
                },
            );
        }
    }
}

fn call_on_screen<P: Probe>(board: &mut Board, routine: Routine, crt: Variables, probe: &mut P) {
    let (window, attribute) = (window_of(board, crt), board.peek8(crt.text_attr));
    let cursor = bios::cursor(board, 0);
    let from_cursor_row = Window { first: Position { row: cursor.row, ..window.first }, ..window };
    match routine {
        Routine::TextMode => {
            let request = board.pop();
            bios::set_video_mode(
                board,
                if request as u8 <= TEXT_MODE { request as u8 } else { TEXT_MODE },
                probe,
            );
            if request & FONT_8X8 != 0 {
                bios::use_small_font(board);
            }
            adopt_text_mode(board, crt);
        }
        Routine::Window => {
            let [left, top, right, bottom] =
                take_words(board).map(|word| (word as u8).wrapping_sub(1));
            let screen = last_position(board, crt);
            if left <= right && top <= bottom && right <= screen.column && bottom <= screen.row {
                let first = Position { column: left, row: top };
                set_window(
                    board,
                    crt,
                    Window { first, last: Position { column: right, row: bottom } },
                );
                bios::set_cursor(board, 0, first);
            }
        }
        Routine::GotoXY => {
            let [x, y] = take_words(board).map(|word| (word as u8).wrapping_sub(1));
            let column = window.first.column.checked_add(x).filter(|&x| x <= window.last.column);
            let row = window.first.row.checked_add(y).filter(|&y| y <= window.last.row);
            if let (Some(column), Some(row)) = (column, row) {
                bios::set_cursor(board, 0, Position { column, row });
            }
        }
        Routine::WhereX => board
            .cpu
            .set(Reg::Ax, cursor.column.wrapping_sub(window.first.column).wrapping_add(1).into()),
        Routine::WhereY => {
            board.cpu.set(Reg::Ax, cursor.row.wrapping_sub(window.first.row).wrapping_add(1).into())
        }
        Routine::ClrScr => {
            let began = board.clock.now();
            bios::scroll(board, window, 0, attribute, probe);
            bios::set_cursor(board, 0, window.first);
            board.counters.mode_setting += board.clock.now() - began;
        }
        Routine::ClrEol => {
            let last = Position { row: cursor.row, ..window.last };
            bios::scroll(board, Window { first: cursor, last }, 0, attribute, probe);
        }
        Routine::InsLine => bios::scroll(board, from_cursor_row, -1, attribute, probe),
        Routine::DelLine => bios::scroll(board, from_cursor_row, 1, attribute, probe),
        Routine::TextColor => {
            let colour = board.pop() as u8;
            let blink = if colour > 15 { BLINK } else { 0 };
            board.poke8(crt.text_attr, attribute & BACKGROUND | colour & 15 | blink);
        }
        Routine::TextBackground => {
            let colour = board.pop() as u8;
            board.poke8(crt.text_attr, attribute & !BACKGROUND | colour << 4 & BACKGROUND);
        }
        Routine::LowVideo => board.poke8(crt.text_attr, attribute & !BRIGHT),
        Routine::HighVideo => board.poke8(crt.text_attr, attribute | BRIGHT),
        Routine::NormVideo => board.poke8(crt.text_attr, NORMAL),
        Routine::Start | Routine::KeyPressed | Routine::ReadKey | Routine::Delay => {}
    }
}

fn adopt_text_mode(board: &mut Board, crt: Variables) {
    let font = if bios::text_rows(board) > 25 { FONT_8X8 } else { 0 };
    board.poke16(crt.last_mode, u16::from(bios::video_mode(board)) | font);
    board.poke8(crt.direct_video, 1);
    board.poke8(crt.text_attr, NORMAL);
    set_window(board, crt, bios::whole_screen(board));
}

/// The last position of the screen in the mode that Crt set, whatever has been set since.
fn last_position(board: &Board, crt: Variables) -> Position {
    let mode = board.peek16(crt.last_mode);
    Position {
        column: if mode as u8 <= 1 { 39 } else { 79 },
        row: if mode & FONT_8X8 != 0 { 49 } else { 24 },
    }
}

fn window_of(board: &Board, crt: Variables) -> Window {
    Window { first: board.peek16(crt.wind_min).into(), last: board.peek16(crt.wind_max).into() }
}

fn set_window(board: &mut Board, crt: Variables, window: Window) {
    board.poke16(crt.wind_min, window.first.into());
    board.poke16(crt.wind_max, window.last.into());
}
