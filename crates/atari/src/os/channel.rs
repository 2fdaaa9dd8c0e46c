//! The eight channels, their control blocks in guest memory, and the commands that go there.

use super::locations::IOCB;

/// Commands. Those that move bytes have the bit of the permission that they need.
pub const OPEN: u8 = 3;
pub const GET_RECORD: u8 = 5;
pub const GET_BYTES: u8 = 7;
pub const CLOSE: u8 = 12;
pub const STATUS: u8 = 13;
pub const DRAW: u8 = 17;
pub const FILL: u8 = 18;
pub const POINT: u8 = 37;
pub const NOTE: u8 = 38;
pub const IGNORES_LINE_ENDS: u8 = 2;

/// Bits of the first auxiliary byte.
pub const FORCED_READ: u8 = 1;
pub const READ: u8 = 4;
pub const WRITE: u8 = 8;
pub const TEXT_WINDOW: u8 = 16;
pub const KEEP_PICTURE: u8 = 32;

/// Offsets in a channel's control block.
pub const ICHID: u16 = 0;
pub const ICDNO: u16 = 1;
pub const ICCOM: u16 = 2;
pub const ICSTA: u16 = 3;
pub const ICBAL: u16 = 4;
pub const ICPTL: u16 = 6;
pub const ICBLL: u16 = 8;
pub const ICAX1: u16 = 10;
pub const ICAX3: u16 = 12;
pub const ICAX5: u16 = 14;

/// What ICHID holds while a channel is closed.
pub const FREE: u8 = 0xFF;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Channel(u8);

impl Channel {
    pub const EDITOR: Self = Self(0);
    pub const SCREEN: Self = Self(6);
    /// BASIC's own, for LOAD, LIST and the like.
    pub const SYSTEM: Self = Self(7);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// From sixteen times its number, which is how machine code names it.
    pub fn from_offset(offset: u8) -> Option<Self> {
        (offset & 0x8F == 0).then_some(Self(offset / 16))
    }

    pub fn offset(self) -> u8 {
        16 * self.0
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn field(self, offset: u16) -> u16 {
        IOCB + 16 * u16::from(self.0) + offset
    }
}
