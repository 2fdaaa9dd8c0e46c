//! Starting and leaving graphics, modes and pages.

use octant_machine::Probe;
use octant_pc::bios::TEXT_MODE;
use octant_pc::vga::{Packing, Surface};
use octant_pc::{Board, Reg, bios};

use super::drivers::{self, Absent, Driver};
use super::settings::Settings;
use super::{ErrorCode, Outcome, Routine, State, result, return_string};
use crate::arguments::{pointer_arguments, store_words, string_argument};

const CURRENT_DRIVER: i16 = -128;

#[derive(Clone, Copy, Hash)]
pub(super) struct Device {
    pub driver: Driver,
    pub mode: u16,
    /// The BIOS's mode before `InitGraph`.
    text_mode: u8,
    /// The page that is drawn on.
    pub surface: Surface,
    pub max_colour: u8,
    pub aspect: u16,
    pub background: u16,
    pub palette: [u8; 16],
}

/// Before `InitGraph`, `GetMaxX` and `GetMaxY` are 0.
impl Default for Device {
    fn default() -> Self {
        Self {
            driver: Driver::default(),
            mode: 0,
            text_mode: TEXT_MODE,
            surface: Surface {
                packing: Packing::Planar,
                width: 1,
                height: 1,
                start: 0,
                is_extended: false,
            },
            max_colour: 0,
            aspect: 0,
            background: 0,
            palette: [0; 16],
        }
    }
}

impl Device {
    /// For drawing with no driver, in the mode that the BIOS has set.
    pub fn on(surface: Surface) -> Self {
        Self { surface, max_colour: 0xFF >> (8 - surface.bits_per_pixel()), ..Self::default() }
    }

    /// No page is refused. At 640 by 480 the second begins where the first ends, and wraps.
    fn page_start(&self, page: u16) -> u16 {
        let size: u16 = match (self.surface.packing, self.surface.height) {
            (Packing::Planar, 200) => 0x4000,
            (Packing::Planar, 350) => 0x8000,
            (Packing::Planar, 480) if self.max_colour > 1 => 80 * 480,
            _ => 0,
        };
        size.wrapping_mul(page)
    }
}

impl State {
    fn start<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> Result<(), ErrorCode> {
        self.fonts.set_path(string_argument(board));
        let [driver_at, mode_at] = pointer_arguments(board);
        let (number, mode) = (board.peek16(driver_at.linear()), board.peek16(mode_at.linear()));
        let driver = Driver::numbered(number as i16, &self.user_drivers).map_err(|absent| {
            let code = match absent {
                Absent::Error(code) => code,
                Absent::Unknown(name) => {
                    board.unsupported(format!("the graphics driver {}", name.escape_ascii()));
                    result::INVALID_DRIVER
                }
            };
            store_words(board, driver_at, &[code as u16], probe);
            code
        })?;
        // The real drivers read past their tables. Here a mode that one lacks gives its best.
        let exists = usize::from(mode) < driver.modes().len() && driver != Driver::EgaMono;
        let mode = if exists { mode } else { driver.best_mode() };
        store_words(board, mode_at, &[mode], probe);
        if !self.is_open {
            self.device.text_mode = bios::video_mode(board).min(TEXT_MODE);
        }
        self.enter_mode(board, driver, mode, probe)?;
        (self.is_open, self.result) = (true, 0);
        Ok(())
    }

    fn enter_mode<P: Probe>(
        &mut self,
        board: &mut Board,
        driver: Driver,
        mode: u16,
        probe: &mut P,
    ) -> Result<(), ErrorCode> {
        let &drivers::Mode { number, aspect, name } = &driver.modes()[usize::from(mode)];
        let Some(number) = bios::own_number(number) else {
            board.unsupported(format!("the graphics mode {name}"));
            return Err(result::INVALID_MODE);
        };
        bios::set_video_mode(board, number, probe);
        if number == 0x04 {
            // The four modes are the CGA's two palettes, bright and then dim.
            bios::select_cga_colours(board, true, mode as u8 & 1);
            bios::select_cga_colours(board, false, if mode < 2 { 0x10 } else { 0 });
        }
        let surface = bios::surface(board, 0).ok_or(result::INVALID_MODE)?;
        let max_colour = if number == 0x11 { 1 } else { Device::on(surface).max_colour };
        self.device =
            Device { driver, mode, surface, max_colour, aspect, background: 0, ..self.device };
        self.device.palette = self.device.default_palette();
        self.settings = Settings::new(&self.device);
        Ok(())
    }

    pub(super) fn call_device<P: Probe>(
        &mut self,
        board: &mut Board,
        routine: Routine,
        probe: &mut P,
    ) -> Outcome {
        let device = &mut self.device;
        let driver = device.driver;
        match routine {
            Routine::Start => self.start(board, probe)?,
            Routine::CloseGraph if !self.is_open => return Err(result::NOT_INITIALISED),
            Routine::RestoreCrtMode if !self.is_open => {}
            Routine::CloseGraph | Routine::RestoreCrtMode => {
                bios::set_video_mode(board, device.text_mode, probe);
                self.is_open = routine == Routine::RestoreCrtMode;
            }
            Routine::SetGraphMode => {
                let (mode, [first, last]) = (board.pop(), driver.range());
                if !self.is_open || mode > last {
                    return Err(result::INVALID_MODE);
                }
                self.enter_mode(board, driver, mode.max(first), probe)?;
            }
            Routine::GraphDefaults => {
                device.reset_palette(board);
                self.settings.aspect =
                    std::mem::replace(&mut self.settings, Settings::new(device)).aspect;
            }
            Routine::GetGraphMode if !self.is_open => {
                board.cpu.set(Reg::Ax, result::NOT_INITIALISED as u16);
                return Err(result::NOT_INITIALISED);
            }
            Routine::GetGraphMode => board.cpu.set(Reg::Ax, device.mode),
            Routine::GetMaxMode => board.cpu.set(Reg::Ax, driver.best_mode()),
            Routine::GetModeRange => {
                let variables = pointer_arguments::<2>(board);
                let range = match board.pop() as i16 {
                    CURRENT_DRIVER if self.is_open => driver.range(),
                    number => drivers::standard_range(number),
                };
                for (variable, mode) in variables.into_iter().zip(range) {
                    store_words(board, variable, &[mode], probe);
                }
            }
            Routine::GetDriverName => return_string(board, driver.name().as_bytes(), probe),
            Routine::GetModeName => {
                let mode = driver.modes().get(usize::from(board.pop()));
                return_string(board, mode.map_or("", |mode| mode.name).as_bytes(), probe);
            }
            Routine::SetActivePage => device.surface.start = device.page_start(board.pop()),
            Routine::SetVisualPage => {
                let page = board.pop();
                if device.page_start(1) != 0 {
                    bios::show_page(board, page as u8 & 7);
                }
            }
            Routine::GetMaxX => board.cpu.set(Reg::Ax, device.surface.width - 1),
            Routine::GetMaxY => board.cpu.set(Reg::Ax, device.surface.height - 1),
            Routine::GetMaxColor => board.cpu.set(Reg::Ax, device.max_colour.into()),
            _ => return self.call_settings(board, routine, probe),
        }
        Ok(None)
    }
}
