//! Drivers and their modes, pages and palettes.

use octant_machine::Probe;
use octant_pc::bios::{EGA_ATTRIBUTES, TEXT_MODE};
use octant_pc::vga::{Packing, Surface};
use octant_pc::{Board, Reg, bios, from_cp437};

use super::settings::Settings;
use super::{ErrorCode, Routine, Session, State, result, settings};
use crate::arguments::{pointer_arguments, store_words, take_words};
use crate::task::Task;

const CURRENT_DRIVER: i16 = -128;
const USER_DRIVER: i16 = 16;
/// Drivers that were passed around, whose first mode is the VGA's own with 256 colours.
const DRIVERS_FOR_256_COLOURS: [&str; 4] = ["VGA256", "SVGA256", "BGI256", "SVGA256M"];

/// A driver's file name, its first mode's number, and the BIOS's number for each of its modes.
fn driver_modes(driver: i16) -> Result<(&'static str, u16, &'static [u8]), ErrorCode> {
    Ok(match driver {
        1 => ("CGA", 0, &[0x04, 0x04, 0x04, 0x04, 0x06]),
        2 => ("CGA", 0, &[0x04, 0x04, 0x04, 0x04, 0x06, 0x11]),
        3 | 4 => ("EGAVGA", 0, &[0x0E, 0x10]),
        5 => ("EGAVGA", 3, &[0x0F]),
        9 => ("EGAVGA", 0, &[0x0E, 0x10, 0x12]),
        USER_DRIVER => ("VGA256", 0, &[0x13]),
        6..=10 => return Err(result::NOT_DETECTED),
        _ => return Err(result::INVALID_DRIVER),
    })
}

fn mode_range(driver: i16) -> Result<[u16; 2], ErrorCode> {
    driver_modes(driver).map(|(_, first, modes)| [first, first + modes.len() as u16 - 1])
}

fn bios_mode(driver: i16, mode: u16) -> Result<u8, ErrorCode> {
    let (_, first, modes) = driver_modes(driver)?;
    modes.get(usize::from(mode.wrapping_sub(first))).copied().ok_or(result::INVALID_MODE)
}

#[derive(Clone, Copy, Hash)]
pub(super) struct Device {
    driver: i16,
    mode: u16,
    /// The BIOS's mode before `InitGraph`.
    pub text_mode: u8,
    /// The page that is drawn on.
    pub surface: Surface,
    pub max_colour: u8,
    background: u16,
    palette: [u8; 16],
}

impl Device {
    fn palette_size(&self) -> u16 {
        u16::from(self.max_colour) + 1
    }

    fn has_page(&self, page: u16) -> bool {
        let pages = match (self.surface.packing, self.surface.height) {
            (Packing::Planar, 200) => 4,
            (Packing::Planar, 350) => 2,
            _ => 1,
        };
        page < pages
    }
}

impl State {
    pub(super) fn start_graph<P: Probe>(
        &mut self,
        board: &mut Board,
        probe: &mut P,
    ) -> Result<(), ErrorCode> {
        let [driver_at, mode_at] = pointer_arguments(board);
        let (driver, mode) =
            (board.peek16(driver_at.linear()) as i16, board.peek16(mode_at.linear()));
        let [first, last] = mode_range(driver)
            .inspect_err(|&code| store_words(board, driver_at, &[code as u16], probe))?;
        // A mode that the driver lacks gives its best one.
        let mode =
            if driver == USER_DRIVER || (first..=last).contains(&mode) { mode } else { last };
        store_words(board, mode_at, &[mode], probe);
        let text_mode =
            if bios::video_mode(board) <= TEXT_MODE { bios::video_mode(board) } else { TEXT_MODE };
        self.session = Some(self.enter_graph_mode(board, driver, mode, text_mode, probe)?);
        self.result = 0;
        Ok(())
    }

    fn enter_graph_mode<P: Probe>(
        &mut self,
        board: &mut Board,
        driver: i16,
        mode: u16,
        text_mode: u8,
        probe: &mut P,
    ) -> Result<Session, ErrorCode> {
        if driver == USER_DRIVER {
            let name = &self.user_driver;
            let name: String =
                name.iter().map(|&byte| from_cp437(byte.to_ascii_uppercase())).collect();
            if mode != 0 || !DRIVERS_FOR_256_COLOURS.contains(&name.trim_end_matches(".BGI")) {
                board.unsupported(format!(
                    "mode {mode} of the graphics driver {name} (SVGA or other)"
                ));
                return Err(result::INVALID_DRIVER);
            }
        }
        let number = bios_mode(driver, mode)?;
        bios::set_video_mode(board, number, probe);
        if number == 0x04 {
            // The four modes are the CGA's two palettes, bright and then dim.
            bios::select_cga_colours(board, true, mode as u8 & 1);
            bios::select_cga_colours(board, false, if mode < 2 { 0x10 } else { 0 });
        }
        let surface = bios::surface(board, 0).ok_or(result::INVALID_MODE)?;
        let max_colour =
            if number == 0x11 { 1 } else { ((1_u16 << surface.bits_per_pixel()) - 1) as u8 };
        let device = Device {
            driver,
            mode,
            text_mode,
            surface,
            max_colour,
            background: 0,
            palette: EGA_ATTRIBUTES,
        };
        Ok(Session { device, settings: Settings::new(&device) })
    }

    pub(super) fn call_driver<P: Probe>(
        &mut self,
        board: &mut Board,
        routine: Routine,
        session: &mut Session,
        probe: &mut P,
    ) -> Result<Option<Task>, ErrorCode> {
        let device = &mut session.device;
        match routine {
            Routine::RestoreCrtMode => bios::set_video_mode(board, device.text_mode, probe),
            Routine::SetGraphMode => {
                let mode = board.pop();
                *session =
                    self.enter_graph_mode(board, device.driver, mode, device.text_mode, probe)?;
            }
            Routine::GraphDefaults => {
                for (entry, colour) in EGA_ATTRIBUTES
                    .into_iter()
                    .enumerate()
                    .filter(|_| device.max_colour == 15)
                    .collect::<Vec<_>>()
                {
                    set_graph_palette(board, device, entry, colour);
                }
                device.background = 0;
                session.settings = Settings::new(device);
            }
            Routine::GetGraphMode => board.cpu.set(Reg::Ax, device.mode),
            Routine::GetMaxMode => board.cpu.set(Reg::Ax, mode_range(device.driver)?[1]),
            Routine::GetDriverName => return_string(board, driver_modes(device.driver)?.0, probe),
            Routine::GetModeName => {
                let name = match bios_mode(device.driver, board.pop()) {
                    Ok(0x04) => "320 x 200 CGA",
                    Ok(0x06) => "640 x 200 CGA",
                    Ok(0x0E) => "640 x 200 EGA",
                    Ok(0x0F | 0x10) => "640 x 350 EGA",
                    Ok(0x11 | 0x12) => "640 x 480 VGA",
                    Ok(_) => "320 x 200 VGA",
                    Err(_) => "",
                };
                return_string(board, name, probe);
            }
            Routine::SetVisualPage | Routine::SetActivePage => {
                let page = board.pop();
                match bios::surface(board, page as u8).filter(|_| device.has_page(page)) {
                    Some(surface) if routine == Routine::SetActivePage => device.surface = surface,
                    Some(_) => bios::show_page(board, page as u8),
                    None => {}
                }
            }
            Routine::GetMaxX => board.cpu.set(Reg::Ax, device.surface.width - 1),
            Routine::GetMaxY => board.cpu.set(Reg::Ax, device.surface.height - 1),
            Routine::GetMaxColor => board.cpu.set(Reg::Ax, device.max_colour.into()),
            Routine::GetPaletteSize => board.cpu.set(Reg::Ax, device.palette_size()),
            Routine::GetBkColor => board.cpu.set(Reg::Ax, device.background),
            Routine::SetBkColor => {
                device.background = board.pop() & 15;
                set_graph_palette(board, device, 0, EGA_ATTRIBUTES[usize::from(device.background)]);
            }
            Routine::SetPalette => {
                let [entry, colour] = take_words(board);
                if entry >= device.palette_size().min(16) {
                    return Err(result::ERROR);
                }
                set_graph_palette(board, device, entry.into(), colour as u8);
            }
            Routine::SetAllPalette => {
                const UNCHANGED: u8 = 0xFF;
                let record = board.pop_far();
                let [size, colours @ ..] = board.peek::<17>(record.linear());
                let entries = colours.into_iter().enumerate().take(size.into());
                for (entry, colour) in entries.filter(|&(_, colour)| colour != UNCHANGED) {
                    set_graph_palette(board, device, entry, colour);
                }
            }
            Routine::GetPalette | Routine::GetDefaultPalette => {
                let colours =
                    if routine == Routine::GetPalette { device.palette } else { EGA_ATTRIBUTES };
                let record = board.pop_far();
                board.store_bytes(
                    record,
                    &[&[device.palette_size().min(16) as u8], &colours[..]].concat(),
                    probe,
                );
            }
            Routine::SetRGBPalette => {
                let [index, red, green, blue] = take_words(board).map(|word| word as u8);
                board.set_dac(index, [red, green, blue]);
            }
            _ => return settings::call_settings(board, routine, session, probe),
        }
        Ok(None)
    }
}

pub(super) fn report_mode_range<P: Probe>(
    board: &mut Board,
    session: Option<Session>,
    probe: &mut P,
) -> Result<(), ErrorCode> {
    let (variables, driver) = (pointer_arguments::<2>(board), board.pop() as i16);
    let driver = session
        .filter(|_| driver == CURRENT_DRIVER)
        .map_or(driver, |session| session.device.driver);
    for (variable, mode) in variables.into_iter().zip(mode_range(driver).unwrap_or([0xFFFF; 2])) {
        store_words(board, variable, &[mode], probe);
    }
    Ok(())
}

/// Stores a string function's result, whose pointer stays on the stack.
fn return_string<P: Probe>(board: &mut Board, text: &str, probe: &mut P) {
    let result = board.peek32(board.stack_top().linear()).into();
    board.store_bytes(result, &[&[text.len() as u8], text.as_bytes()].concat(), probe);
}

fn set_graph_palette(board: &mut Board, device: &mut Device, entry: usize, colour: u8) {
    device.palette[entry] = colour;
    // A 200-line mode has the intensity in bit 4, where the EGA's bright colours have it too.
    let is_brown = device.surface.height == 200 && colour == EGA_ATTRIBUTES[6];
    if device.surface.packing == Packing::Planar || entry == 0 {
        board.vga.attribute.registers[entry] = if is_brown { 6 } else { colour };
    }
}
