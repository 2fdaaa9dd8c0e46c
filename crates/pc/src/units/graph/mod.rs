//! The unit Graph, with its drivers and fonts built in.
//!
//! Lines, circles, patterns, polygons and flood fills were derived from pictures that the real
//! unit drew. The rest follows its manual.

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

pub(super) use job::Job;

use super::task::Task;
use crate::costs::graph as cost;
use crate::{Pause, Pc, Reg};
use driver::Device;
use settings::Settings;

super::routines!(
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
type Refusal = i16;

impl Pc {
    pub(super) fn call_graph<P: Probe>(&mut self, routine: Routine, probe: &mut P) -> Option<Task> {
        self.clock.charge(cost::CALL);
        let outcome = match (routine, self.board.units.graph.session) {
            (Routine::GraphResult, _) => {
                let result = std::mem::take(&mut self.board.units.graph.result);
                self.cpu.set(Reg::Ax, result as u16);
                Ok(None)
            }
            (Routine::NameUserDriver, _) => {
                self.board.units.graph.user_driver = self.string_argument();
                Ok(None)
            }
            (Routine::Start, _) => self.start_graph(probe).map(|()| None),
            (Routine::GetModeRange, session) => {
                self.report_mode_range(session, probe).map(|()| None)
            }
            (Routine::CloseGraph, session) => {
                self.board.units.graph.session = None;
                if let Some(session) = session {
                    self.set_video_mode(session.device.text_mode, probe);
                }
                Ok(None)
            }
            (Routine::RestoreCrtMode, None) => Ok(None),
            (_, Some(mut session)) => {
                let outcome = self.call_driver(routine, &mut session, probe);
                self.board.units.graph.session = Some(session);
                outcome
            }
            (_, None) => {
                self.write_console(
                    b"BGI Error: graphics not initialized (use InitGraph)\r\n",
                    probe,
                );
                self.end(Pause::Exit(1));
                // Its arguments are still on the stack, so it must not return.
                Ok(Some(Task::ReadKey))
            }
        };
        outcome.unwrap_or_else(|refusal| {
            self.board.units.graph.result = refusal;
            None
        })
    }

    fn point_argument(&mut self) -> Point {
        let [x, y] = self.arguments();
        point(x, y)
    }

    /// Two points, in the order of the heading.
    fn corner_arguments(&mut self) -> [Point; 2] {
        let second = self.point_argument();
        [self.point_argument(), second]
    }
}
