//! Instructions in the units System, Crt and Dos.

/// Measured, besides one for each byte.
pub const FILL_CHAR: u32 = 8;
/// Measured, besides one for each byte.
pub const MOVE: u32 = 13;
/// A routine that makes one BIOS or DOS call.
pub const SIMPLE_CALL: u32 = 45;
pub const CRT_CHARACTER: u32 = 20;
pub const RANDOM_INTEGER: u32 = 34;
pub const RANDOM_REAL: u32 = 37;
pub const IO_CHECK: u32 = 4;
/// These machines have no 8087, and its emulator takes this many times as long as `Real` does.
pub const EMULATOR_FACTOR: u32 = 3;
/// Entering and leaving a routine of the System unit, which then takes one instruction a byte.
pub const RUNTIME_CALL: u32 = 16;
/// Converting a number to or from text, for each character.
pub const INTEGER_DIGIT: u32 = 18;
pub const REAL_DIGIT: u32 = 90;
/// DOS opening, closing or seeking, with the disk taken to answer at once.
pub const DOS_CALL: u32 = 300;
