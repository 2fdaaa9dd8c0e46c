//! Instructions in the unit jmodex. Those in `HALVES` are means, in half instructions.

/// Measured, as are all down to `BLOCK_ROW`.
pub const POINT: u32 = 21;
pub const SET_DAC_REGISTER: u32 = 15;
/// Besides one for each word.
pub const CLEAR: u32 = 123;
/// A horizontal line within one byte, within two, and longer, besides one for each byte.
pub const HORIZONTAL: [u32; 3] = [45, 50, 53];
pub const VERTICAL: u32 = 39;
pub const VERTICAL_PIXEL: u32 = 4;
pub const SLOPED: u32 = 55;
/// For each pixel, and more for each step along the minor axis.
pub const SHALLOW_HALVES: (u32, u32) = (19, 2);
pub const STEEP_HALVES: (u32, u32) = (14, 5);
/// More for each step to the left.
pub const LEFTWARD_HALVES: u32 = 2;
pub const BLOCK: u32 = 65;
/// Besides one for each byte.
pub const BLOCK_ROW: u32 = 4;
/// A guess, as are the rest.
pub const BITMAP_PIXEL: u32 = 3;
pub const CHARACTER_NIBBLE: u32 = 8;
pub const OTHER_CALL: u32 = 30;
