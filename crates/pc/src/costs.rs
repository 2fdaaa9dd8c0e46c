//! What things cost in period time.
//!
//! No hardware was measured, so **every time here is an estimate**. A time is a count of
//! instructions times the model's mean time for one, plus the cycles of the video bus. Counts
//! marked *measured* were taken from the real libraries under DOSBox (`tests/reference/pascal/
//! timing`), less the caller's pushes. The others are guesses at what such a routine must do.

/// A computer without a floating-point unit, with a 16-bit VGA card on the ISA bus.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Model {
    pub id: &'static str,
    pub name: &'static str,
    pub instruction_nanos: u32,
}

/// The first is the usual one.
pub(crate) const MODELS: [Model; 3] = [
    // 5 clocks an instruction: about 4 by Intel's tables, and one for the 16-bit memory bus.
    Model { id: "386sx", name: "386SX at 25 MHz, VGA", instruction_nanos: 200 },
    // 6 clocks an instruction, with one wait state.
    Model { id: "286", name: "286 at 12 MHz, VGA", instruction_nanos: 500 },
    // 2 clocks an instruction, from the on-chip cache.
    Model { id: "486sx", name: "486SX at 25 MHz, VGA", instruction_nanos: 80 },
];

/// A byte or word to or from video memory: 5 clocks of the 8.33 MHz bus, with the card's waits.
pub(crate) const VIDEO_NANOS: u32 = 600;
/// A port access: 8 clocks of that bus.
pub(crate) const PORT_NANOS: u32 = 960;

/// Instructions in BIOS and DOS. All are guesses.
pub(crate) mod firmware {
    pub const HARDWARE_INTERRUPT: u32 = 30;
    /// Saving registers and finding the function.
    pub const SERVICE: u32 = 30;
    /// Loading registers and font. The DAC and the clearing of memory are charged as bus cycles.
    pub const SET_MODE: u32 = 20_000;
    pub const TEXT_CHARACTER: u32 = 60;
    pub const GRAPHICS_CHARACTER: u32 = 400;
    pub const PIXEL: u32 = 40;
    /// Opening or finding a file. The disk takes no time.
    pub const FILE_CALL: u32 = 300;
}

/// Instructions in the units System, Crt and Dos.
pub(crate) mod library {
    /// Measured, besides one for each byte.
    pub const FILL_CHAR: u32 = 8;
    /// Measured, besides one for each byte.
    pub const MOVE: u32 = 13;
    /// A routine that makes one BIOS or DOS call.
    pub const SIMPLE_CALL: u32 = 45;
    pub const CRT_CHARACTER: u32 = 20;
}

/// Instructions in the unit jmodex. Those in `HALVES` are means, in half instructions.
pub(crate) mod jmodex {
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
}

/// Instructions in the unit Graph and its driver. All are guesses.
pub(crate) mod graph {
    pub const CALL: u32 = 80;
    /// A pixel of a line, curve or character.
    pub const PIXEL: u32 = 14;
    /// Setting up one row of a fill or an image.
    pub const ROW: u32 = 40;
    /// Eight pixels of that row.
    pub const BYTE: u32 = 4;
}
