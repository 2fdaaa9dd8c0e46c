//! The drivers and their modes.

use super::{ErrorCode, result, stem};

/// The number that `InstallUserDriver` gives EGAVGA, and the first that it gives any other.
const INSTALLED_EGAVGA: i16 = 11;
const FIRST_USER_DRIVER: i16 = 16;
const MOST_USER_DRIVERS: usize = 4;

pub(super) struct Mode {
    /// The BIOS's number, or VESA's.
    pub number: u16,
    /// A circle's height in pixels, for a width of 10,000.
    pub aspect: u16,
    pub name: &'static str,
}

const fn mode(number: u16, aspect: u16, name: &'static str) -> Mode {
    Mode { number, aspect, name }
}

const CGA: &[Mode] = &[
    mode(0x04, 8333, "320 x 200 CGA C0  "),
    mode(0x04, 8333, "320 x 200 CGA C1  "),
    mode(0x04, 8333, "320 x 200 CGA C2  "),
    mode(0x04, 8333, "320 x 200 CGA C3  "),
    mode(0x06, 4167, "640 x 200 CGA     "),
    mode(0x11, 10_000, "640 x 480 MCGA    "),
];
const EGAVGA: &[Mode] = &[
    mode(0x0E, 4500, "640 x 200 EGA"),
    mode(0x10, 7750, "640 x 350 EGA"),
    mode(0x12, 10_000, "640 x 480 VGA"),
    mode(0x0F, 7750, "640 X 350 EGA MONO"),
];
const VGA256: &[Mode] = &[mode(0x13, 8500, "320x200 VGA/MCGA MODE 13H")];
/// The card has no mode with this number.
const TOO_FINE: u16 = 0x107;
const SVGA256: &[Mode] = &[
    mode(0x13, 8600, "VGA/MCGA 320x200x256"),
    mode(0x100, 9500, "SuperVGA 640x400x256"),
    mode(0x101, 11_100, "SuperVGA 640x480x256"),
    mode(0x103, 10_000, "SuperVGA 800x600x256"),
    mode(0x105, 10_000, "SuperVGA 1024x768x256"),
    mode(TOO_FINE, 10_000, "SuperVGA 640x350x256"),
    mode(TOO_FINE, 10_000, "VESA 1280x1024x256"),
];
/// Its names and aspects were not measured.
const SVGA16: &[Mode] = &[
    mode(0x0D, 8333, "EGA/VGA 320x200x16"),
    mode(0x0E, 4500, "EGA/VGA 640x200x16"),
    mode(0x10, 7750, "EGA/VGA 640x350x16"),
    mode(0x12, 10_000, "VGA 640x480x16"),
    mode(0x102, 10_000, "SuperVGA 800x600x16"),
    mode(0x104, 10_000, "SuperVGA 1024x768x16"),
    mode(TOO_FINE, 10_000, "VESA 1280x1024x16"),
];
const VESA16: &[Mode] = &[
    mode(0x102, 10_000, "800 x 600   VESA"),
    mode(0x104, 10_000, "1024 x 768  VESA"),
    mode(TOO_FINE, 10_000, "1280 x 1024 VESA"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Driver {
    #[default]
    Cga,
    Mcga,
    Ega,
    EgaMono,
    Vga,
    Vga256,
    Svga256,
    Svga16,
    Vesa16,
}

/// Why a driver's number leads to no driver.
pub(super) enum Absent {
    Error(ErrorCode),
    /// The program installed one of this name, which is not built in.
    Unknown(Vec<u8>),
}

impl Driver {
    pub fn numbered(number: i16, installed: &[Vec<u8>]) -> Result<Self, Absent> {
        Ok(match number {
            1 => Self::Cga,
            2 => Self::Mcga,
            3 | 4 => Self::Ega,
            5 => Self::EgaMono,
            9 | INSTALLED_EGAVGA => Self::Vga,
            ..FIRST_USER_DRIVER => return Err(Absent::Error(result::NOT_DETECTED)),
            _ => {
                let name = installed.get((number - FIRST_USER_DRIVER) as usize);
                let name = name.ok_or(Absent::Error(result::INVALID_DRIVER))?;
                match &name[..] {
                    b"CGA" => Self::Mcga,
                    b"VGA256" => Self::Vga256,
                    b"SVGA256" | b"SVGA256M" | b"BGI256" => Self::Svga256,
                    b"SVGA16" | b"SVGA16M" => Self::Svga16,
                    b"VESA16" => Self::Vesa16,
                    _ => return Err(Absent::Unknown(name.clone())),
                }
            }
        })
    }

    /// An installed driver has none.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cga | Self::Mcga => "CGA",
            Self::Ega | Self::EgaMono | Self::Vga => "EGAVGA",
            _ => "",
        }
    }

    /// A driver sets any mode of its file, even one that is meant for a better card.
    pub fn modes(self) -> &'static [Mode] {
        match self {
            Self::Cga | Self::Mcga => CGA,
            Self::Ega | Self::EgaMono | Self::Vga => EGAVGA,
            Self::Vga256 => VGA256,
            Self::Svga256 => SVGA256,
            Self::Svga16 => SVGA16,
            Self::Vesa16 => VESA16,
        }
    }

    /// The finest mode that the card has.
    pub fn best_mode(self) -> u16 {
        let [first, last] = self.range();
        (first..=last)
            .rfind(|&mode| self.modes()[usize::from(mode)].number != TOO_FINE)
            .unwrap_or(first)
    }

    /// The first and last mode that it offers.
    pub fn range(self) -> [u16; 2] {
        match self {
            Self::Cga => [0, 4],
            Self::Ega => [0, 1],
            Self::EgaMono => [3, 3],
            Self::Vga => [0, 2],
            _ => [0, self.modes().len() as u16 - 1],
        }
    }
}

/// `GetModeRange`, which knows the standard drivers' numbers whatever the card.
pub(super) fn standard_range(number: i16) -> [u16; 2] {
    match number {
        6 => [0, 1],
        7 | 10 => [0, 0],
        8 => [0, 5],
        _ => Driver::numbered(number, &[])
            .ok()
            .filter(|_| number < 10)
            .map_or([0xFFFF; 2], Driver::range),
    }
}

pub(super) fn install(installed: &mut Vec<Vec<u8>>, name: &[u8]) -> Result<i16, ErrorCode> {
    let name = stem(name);
    if name == b"EGAVGA" {
        return Ok(INSTALLED_EGAVGA);
    }
    let index = installed.iter().position(|known| *known == name).unwrap_or(installed.len());
    if index == MOST_USER_DRIVERS {
        return Err(result::ERROR);
    } else if index == installed.len() {
        installed.push(name);
    }
    Ok(FIRST_USER_DRIVER + index as i16)
}

/// The built-in driver is used in place of a registered one, so only its signature matters.
pub(super) fn register(start: [u8; 2]) -> Result<i16, ErrorCode> {
    if start == *b"pk" { Ok(1) } else { Err(result::INVALID_DRIVER) }
}
