//! What things cost in period time.
//!
//! No hardware was measured, so **every time here is an estimate**. A time is a count of
//! instructions times the model's mean time for one, plus the cycles of the video bus. Counts
//! marked *measured* were taken from the real libraries under DOSBox (`tests/reference/pascal/
//! timing`), less the caller's pushes. The others are guesses at what such a routine must do.

/// A computer without a floating-point unit, with a 16-bit VGA card on the ISA bus.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Model {
    pub id: &'static str,
    pub name: &'static str,
    pub instruction_nanos: u32,
}

/// The first is the usual one.
pub const MODELS: [Model; 3] = [
    // 5 clocks an instruction: about 4 by Intel's tables, and one for the 16-bit memory bus.
    Model { id: "386sx", name: "386SX at 25 MHz, VGA", instruction_nanos: 200 },
    // 6 clocks an instruction, with one wait state.
    Model { id: "286", name: "286 at 12 MHz, VGA", instruction_nanos: 500 },
    // 2 clocks an instruction, from the on-chip cache.
    Model { id: "486sx", name: "486SX at 25 MHz, VGA", instruction_nanos: 80 },
];

/// A byte or word to or from video memory: 5 clocks of the 8.33 MHz bus, with the card's waits.
pub const VIDEO_NANOS: u32 = 600;
/// A port access: 8 clocks of that bus.
pub const PORT_NANOS: u32 = 960;

/// Instructions in BIOS and DOS. All are guesses.
pub mod firmware {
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
