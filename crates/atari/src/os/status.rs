//! How a routine of the operating system ends.

/// Why a routine has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished {
    /// It reached a stopping point or is waiting, and goes on when called again in the same way.
    Pending,
    Failed(Status),
}

pub type Io<T> = Result<T, Unfinished>;

/// What a handler's routine leaves in the accumulator and in Y, unless it fails.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reply {
    pub byte: u8,
    pub status: Status,
}

impl Reply {
    pub fn success(byte: u8) -> Self {
        Self { byte, status: Status::SUCCESS }
    }
}

/// The result of an operation. From 128 on it is an error, which BASIC reports by that number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Status(pub u8);

impl Status {
    pub const SUCCESS: Self = Self(1);
    /// The byte just read is the last of its file.
    pub const LAST_BYTE: Self = Self(3);
    pub const BREAK: Self = Self(128);
    pub const ALREADY_OPEN: Self = Self(129);
    pub const NO_SUCH_DEVICE: Self = Self(130);
    pub const WRITE_ONLY: Self = Self(131);
    pub const BAD_COMMAND: Self = Self(132);
    pub const NOT_OPEN: Self = Self(133);
    pub const BAD_CHANNEL: Self = Self(134);
    pub const READ_ONLY: Self = Self(135);
    pub const END_OF_FILE: Self = Self(136);
    pub const RECORD_TOO_LONG: Self = Self(137);
    pub const TIMEOUT: Self = Self(138);
    pub const CURSOR_OUT_OF_RANGE: Self = Self(141);
    pub const BAD_MODE: Self = Self(145);
    pub const NOT_IMPLEMENTED: Self = Self(146);
    pub const NO_ROOM_FOR_SCREEN: Self = Self(147);
    pub const BAD_DRIVE: Self = Self(160);
    pub const DISK_FULL: Self = Self(162);
    pub const SECTOR_OF_ANOTHER_FILE: Self = Self(164);
    pub const BAD_FILE_NAME: Self = Self(165);
    pub const BAD_POINT: Self = Self(166);
    pub const FILE_LOCKED: Self = Self(167);
    pub const BAD_DISK_COMMAND: Self = Self(168);
    pub const DIRECTORY_FULL: Self = Self(169);
    pub const FILE_NOT_FOUND: Self = Self(170);

    pub fn is_error(self) -> bool {
        self.0 >= 128
    }
}

impl From<Status> for Unfinished {
    fn from(status: Status) -> Self {
        Self::Failed(status)
    }
}
