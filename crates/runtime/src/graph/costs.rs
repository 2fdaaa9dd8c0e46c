//! Instructions in the unit Graph and its driver. All are guesses.

pub const CALL: u32 = 80;
/// A pixel of a line, curve or character.
pub const PIXEL: u32 = 14;
/// Setting up one row of a fill or an image.
pub const ROW: u32 = 40;
/// Eight pixels of that row.
pub const BYTE: u32 = 4;
