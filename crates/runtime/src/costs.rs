//! The time of the routines of System, Crt and Dos.
//!
//! A [`Measured`] time is a row of `86box_statements.tsv` or `86box_jobs.tsv`, in
//! `tests/reference/pascal/clocks`, less the caller's share. A plain number counts instructions.

use octant_pc::timing::Measured;

pub const RANDOM_INTEGER: Measured = Measured::micros(20.4, 12.9, 6.1);
pub const RANDOM_REAL: Measured = Measured::micros(20.3, 13.4, 5.2);
pub const KEY_PRESSED: Measured = Measured::micros(36.5, 28.0, 6.1);
/// With the call of DOS, which was FreeDOS.
pub const GET_TIME: Measured = Measured::micros(479.0, 297.0, 93.0);
/// Besides the store into video memory, and System's buffering.
pub const CRT_CHARACTER: Measured = Measured::micros(7.6, 4.9, 1.5);

// Counted under DOSBox, besides the `rep` instruction's elements.
pub const FILL_CHAR: u32 = 8;
pub const MOVE: u32 = 13;

// Estimates.
/// A routine that makes one BIOS or DOS call.
pub const SIMPLE_CALL: u32 = 45;
/// Taking or returning a block of the heap, and each free block that is passed on the way.
pub const HEAP_CALL: u32 = 28;
pub const FREE_BLOCK: u32 = 10;
pub const IO_CHECK: u32 = 4;
/// Converting the 8087's numbers takes this many times as long as `Real`.
pub const EMULATOR_FACTOR: u32 = 2;
/// Entering and leaving a routine of the System unit, which then takes one instruction a byte.
pub const RUNTIME_CALL: u32 = 16;
/// Converting a number to or from text, for each character.
pub const INTEGER_DIGIT: u32 = 17;
pub const REAL_DIGIT: u32 = 150;
/// `Delete` and `Insert` copy and join the parts of their string.
pub const SPLICE: u32 = 120;
/// DOS opening, closing or seeking, with the disk taken to answer at once.
pub const DOS_CALL: u32 = 300;
