//! The unit Graph, with its drivers and fonts built in.
//!
//! Lines, circles, patterns, polygons and flood fills were derived from pictures that the real
//! unit drew. The rest follows its manual.

mod costs;
mod curves;
mod drawing;
mod driver;
mod fills;
mod images;
mod job;
mod pen;
mod settings;
mod strokes;
mod text;

use octant_machine::Probe;
use octant_pc::dos::Dos;
use octant_pc::{Board, Pause, Reg, bios};

use crate::arguments::{string_argument, take_words};
use crate::task::Task;
use driver::Device;
use settings::Settings;

pub(super) use job::Job;

routines!(Routine:
    Start,
    NameUserDriver,
    GraphResult,
    GetModeRange,
    CloseGraph,
    RestoreCrtMode,
    SetGraphMode,
    GetGraphMode,
    GetMaxMode,
    GetDriverName,
    GetModeName,
    GraphDefaults,
    SetVisualPage,
    SetActivePage,
    GetMaxX,
    GetMaxY,
    GetMaxColor,
    GetPaletteSize,
    SetBkColor,
    GetBkColor,
    SetAllPalette,
    SetPalette,
    GetPalette,
    GetDefaultPalette,
    SetRGBPalette,
    GetX,
    GetY,
    MoveTo,
    MoveRel,
    SetViewPort,
    GetViewSettings,
    SetWriteMode,
    SetLineStyle,
    GetLineSettings,
    SetFillStyle,
    SetFillPattern,
    GetFillSettings,
    GetFillPattern,
    GetArcCoords,
    GetAspectRatio,
    SetAspectRatio,
    SetColor,
    GetColor,
    GetTextSettings,
    SetTextJustify,
    SetTextStyle,
    SetUserCharSize,
    TextHeight,
    TextWidth,
    ImageSize,
    GetImage,
    GetPixel,
    PutPixel,
    ClearDevice,
    ClearViewPort,
    Line,
    LineTo,
    LineRel,
    Rectangle,
    Bar,
    Bar3D,
    DrawPoly,
    FillPoly,
    FloodFill,
    Arc,
    Circle,
    Ellipse,
    FillEllipse,
    PieSlice,
    Sector,
    PutImage,
    OutText,
    OutTextXY,
);

/// Values of `GraphResult`.
mod result {
    pub const NOT_DETECTED: i16 = -2;
    pub const INVALID_DRIVER: i16 = -4;
    pub const INVALID_MODE: i16 = -10;
    pub const ERROR: i16 = -11;
    pub const INVALID_FONT_NUMBER: i16 = -14;
}

/// Relative to the viewport, unless said otherwise. Wider than Pascal's, so that sums cannot wrap.
type Point = [i32; 2];

fn point(x: u16, y: u16) -> Point {
    [x, y].map(|word| i32::from(word as i16))
}

#[derive(Clone, Default, Hash)]
pub(super) struct State {
    result: i16,
    user_driver: Vec<u8>,
    /// From `InitGraph` to `CloseGraph`.
    session: Option<Session>,
}

#[derive(Clone, Copy, Hash)]
struct Session {
    device: Device,
    settings: Settings,
}

/// Why a routine did nothing: the value for `GraphResult`.
type ErrorCode = i16;

impl State {
    pub(super) fn call<P: Probe>(
        &mut self,
        board: &mut Board,
        dos: &mut Dos,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        board.clock.charge(costs::CALL);
        let outcome = match (routine, self.session) {
            (Routine::GraphResult, _) => {
                let result = std::mem::take(&mut self.result);
                board.cpu.set(Reg::Ax, result as u16);
                Ok(None)
            }
            (Routine::NameUserDriver, _) => {
                self.user_driver = string_argument(board);
                Ok(None)
            }
            (Routine::Start, _) => self.start_graph(board, probe).map(|()| None),
            (Routine::GetModeRange, session) => {
                driver::report_mode_range(board, session, probe).map(|()| None)
            }
            (Routine::CloseGraph, session) => {
                self.session = None;
                if let Some(session) = session {
                    bios::set_video_mode(board, session.device.text_mode, probe);
                }
                Ok(None)
            }
            (Routine::RestoreCrtMode, None) => Ok(None),
            (_, Some(mut session)) => {
                let outcome = self.call_driver(board, routine, &mut session, probe);
                self.session = Some(session);
                outcome
            }
            (_, None) => {
                dos.write_console(
                    board,
                    b"BGI Error: graphics not initialized (use InitGraph)\r\n",
                    probe,
                );
                board.end(Pause::Exit(1));
                // Its arguments are still on the stack, so it must not return.
                Ok(Some(Task::ReadKey))
            }
        };
        outcome.unwrap_or_else(|code| {
            self.result = code;
            None
        })
    }
}

fn point_argument(board: &mut Board) -> Point {
    let [x, y] = take_words(board);
    point(x, y)
}

/// Two points, in the order of the heading.
fn corner_arguments(board: &mut Board) -> [Point; 2] {
    let second = point_argument(board);
    [point_argument(board), second]
}
