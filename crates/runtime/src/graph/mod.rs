//! The unit Graph, with its drivers and fonts built in.
//!
//! Its rules were fitted to what the real unit drew and answered. `docs/graph.md` lists them.

mod costs;
mod curves;
mod device;
mod drawing;
mod drivers;
mod fills;
mod fonts;
pub(super) mod graph3;
mod images;
mod lines;
mod palette;
mod pen;
mod settings;
mod text;

use octant_machine::Probe;
use octant_pc::dos::Dos;
use octant_pc::{Board, Pause, Reg};

use crate::arguments::{string_argument, take_words};
use crate::task::Task;
use device::Device;
use fonts::Fonts;
use settings::Settings;

routines!(Routine:
    Start,
    NameUserDriver,
    InstallUserFont,
    RegisterBgiFont,
    RegisterBgiDriver,
    FailedFile,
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
    pub const NOT_INITIALISED: i16 = -1;
    pub const NOT_DETECTED: i16 = -2;
    pub const INVALID_DRIVER: i16 = -4;
    pub const FONT_NOT_FOUND: i16 = -8;
    pub const INVALID_MODE: i16 = -10;
    pub const ERROR: i16 = -11;
    pub const INVALID_FONT: i16 = -13;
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
    /// From `InitGraph` to `CloseGraph`. The device and the settings outlast that.
    is_open: bool,
    device: Device,
    settings: Settings,
    /// The names given to `InstallUserDriver`.
    user_drivers: Vec<Vec<u8>>,
    fonts: Fonts,
}

/// Why a routine did nothing: the value for `GraphResult`.
type ErrorCode = i16;
type Outcome = Result<Option<Task>, ErrorCode>;

impl Routine {
    /// The others stop the program unless `InitGraph` has been called.
    fn works_without_driver(self) -> bool {
        use Routine::*;
        matches!(self, Start | CloseGraph | RestoreCrtMode | SetGraphMode | GetGraphMode)
            || matches!(
                self,
                NameUserDriver | InstallUserFont | RegisterBgiFont | RegisterBgiDriver
            )
            || matches!(self, GraphResult | FailedFile | GetModeRange | GetDriverName)
            || matches!(self, GetX | GetY | GetMaxX | GetMaxY | GetColor | GetBkColor | GetPalette)
            || matches!(self, GetViewSettings | GetLineSettings | GetFillSettings | GetFillPattern)
            || matches!(self, GetTextSettings | GetArcCoords | GetAspectRatio)
            || matches!(self, SetAspectRatio | SetUserCharSize | SetViewPort)
    }
}

impl State {
    pub(super) fn call<P: Probe>(
        &mut self,
        board: &mut Board,
        dos: &mut Dos,
        routine: Routine,
        probe: &mut P,
    ) -> Option<Task> {
        use Routine::*;
        if !self.is_open && !routine.works_without_driver() {
            let message = b"BGI Error: Graphics not initialized (use InitGraph)\r\n";
            dos.write_console(board, message, probe);
            board.end(Pause::Exit(1));
            // Its arguments are still on the stack, so it must not return.
            return Some(Task::ReadKey);
        }
        let is_query = matches!(routine, GetMaxX | GetMaxY | GetX | GetY | GetColor | GetBkColor);
        board.spend(if is_query { costs::QUERY } else { costs::CALL }, 1);
        board.spend(costs::FILL_STYLE, matches!(routine, SetFillStyle | SetFillPattern).into());
        let outcome = match routine {
            PutPixel => return self.put_pixel(board, probe),
            GraphResult => {
                board.cpu.set(Reg::Ax, std::mem::take(&mut self.result) as u16);
                Ok(None)
            }
            NameUserDriver | InstallUserFont | RegisterBgiFont | RegisterBgiDriver => {
                let number = self.install(board, routine).unwrap_or_else(|code| {
                    self.result = code;
                    code
                });
                board.cpu.set(Reg::Ax, number as u16);
                Ok(None)
            }
            FailedFile => {
                return_string(board, self.fonts.failed_file(), probe);
                Ok(None)
            }
            GetTextSettings | SetTextJustify | SetTextStyle | SetUserCharSize | TextWidth
            | TextHeight => self.call_text(board, dos, routine, probe).map(|()| None),
            SetBkColor | GetBkColor | SetPalette | SetAllPalette | GetPalette
            | GetDefaultPalette | SetRGBPalette | GetPaletteSize => {
                self.device.call_palette(board, routine, probe);
                Ok(None)
            }
            _ => self.call_device(board, routine, probe),
        };
        outcome.unwrap_or_else(|code| {
            self.result = code;
            None
        })
    }

    /// Returns the number of the driver or font.
    fn install(&mut self, board: &mut Board, routine: Routine) -> Result<i16, ErrorCode> {
        match routine {
            Routine::NameUserDriver => {
                drivers::install(&mut self.user_drivers, &string_argument(board))
            }
            Routine::InstallUserFont => self.fonts.install(&string_argument(board)),
            Routine::RegisterBgiFont => {
                let image = board.pop_far();
                self.fonts.register(&board.load_bytes(image, 0x1_0000 - usize::from(image.offset)))
            }
            _ => {
                let image = board.pop_far();
                drivers::register(board.peek(image.linear()))
            }
        }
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

/// Stores a string function's result, whose pointer stays on the stack.
fn return_string<P: Probe>(board: &mut Board, text: &[u8], probe: &mut P) {
    let result = board.peek32(board.stack_top().linear()).into();
    board.store_bytes(result, &[&[text.len() as u8], text].concat(), probe);
}

/// A driver's or font's file name in capitals, without folder or extension.
fn stem(name: &[u8]) -> Vec<u8> {
    let file = name.rsplit(|byte| b"\\/:".contains(byte)).next().unwrap_or_default();
    let stem = file.split(|&byte| byte == b'.').next().unwrap_or_default().trim_ascii();
    stem[..stem.len().min(8)].to_ascii_uppercase()
}
