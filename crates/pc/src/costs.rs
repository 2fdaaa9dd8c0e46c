//! What ports and the firmware cost. The processor's and the memory's times are in
//! [`timing`](crate::timing).

/// What the ISA bus adds to `in` or `out`. With the instruction itself that makes 0.8 to 1.2 µs;
/// Michael Abrash measured 0.8 to 2.5.
pub const PORT_NANOS: u32 = 600;
/// More for a word: his quicker card's difference.
pub const WIDE_PORT_NANOS: u32 = 250;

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
