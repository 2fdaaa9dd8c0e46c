//! BASIC's error numbers, and what each means.

use crate::number::MathError;

/// What stops a program that the real machine would not give an error for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsupported {
    Dos,
    BasicSwitchedOff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(pub u8);

impl Error {
    pub const MEMORY_FULL: Self = Self(2);
    pub const BAD_VALUE: Self = Self(3);
    pub const STRING_LENGTH: Self = Self(5);
    pub const OUT_OF_DATA: Self = Self(6);
    pub const NUMBER_TOO_LARGE: Self = Self(7);
    pub const BAD_INPUT: Self = Self(8);
    pub const DIMENSION: Self = Self(9);
    pub const OVERFLOW: Self = Self(11);
    pub const NO_SUCH_LINE: Self = Self(12);
    pub const NEXT_WITHOUT_FOR: Self = Self(13);
    pub const LINE_DELETED: Self = Self(15);
    pub const RETURN_WITHOUT_GOSUB: Self = Self(16);
    pub const BAD_LINE: Self = Self(17);
    pub const NOT_A_NUMBER: Self = Self(18);
    pub const PROGRAM_TOO_LARGE: Self = Self(19);
    pub const BAD_CHANNEL: Self = Self(20);
    pub const NOT_A_SAVE_FILE: Self = Self(21);
    /// Not reported as an error: it stops the program as STOP does.
    pub const BREAK: Self = Self(128);

    pub fn cause(self) -> &'static str {
        match self.0 {
            2 => "out of memory",
            3 => "a value is out of range",
            5 => "a position is outside the string",
            6 => "READ is out of DATA",
            7 => "a number is above 32767",
            8 => "INPUT or READ expected a number",
            9 => "an array or string has no DIM, has two, or is too small",
            11 => "overflow, or division by zero",
            12 => "there is no such line",
            13 => "NEXT without its FOR",
            15 => "the line of the FOR or GOSUB has been deleted",
            16 => "RETURN without a GOSUB",
            17 => "the line has a syntax error",
            18 => "VAL of a string that is not a number",
            19 => "the program is too large to load",
            20 => "the channel is not one from 1 to 7",
            21 => "the file was not written by SAVE",
            129 => "the channel is already open",
            130 => "there is no such device",
            131 => "the channel is open only for writing",
            132 => "the device has no such command",
            133 => "the channel is not open",
            135 => "the channel is open only for reading",
            136 => "end of file",
            137 => "the record is too long",
            138 => "the device does not answer, as only the first disk drive is attached",
            141 => "the cursor is off the screen",
            146 => "the device cannot do that",
            147 => "there is not enough memory for the graphics mode",
            160 => "there is no such disk drive",
            162 => "the disk is full",
            164 => "POINT is to a sector of another file",
            165 => "the file name is not valid",
            166 => "POINT is past the end of the sector",
            167 => "the file is locked",
            168 => "the disk has no such command",
            169 => "the disk's directory is full",
            170 => "the file was not found",
            _ => "the device reported an error",
        }
    }
}

impl From<MathError> for Error {
    fn from(error: MathError) -> Self {
        match error {
            MathError::Overflow => Self::OVERFLOW,
            MathError::BadValue => Self::BAD_VALUE,
        }
    }
}
