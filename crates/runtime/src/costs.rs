//! The time of the routines of System, Crt and Dos.
//!
//! A [`Mix`] is what the real library ran on Octant's processor, with its far call. A plain number
//! counts instructions of the model's mean time.

use octant_pc::mix;
use octant_pc::timing::Mix;

pub const RANDOM_INTEGER: Mix = mix!(1 Short, 14 Register, 4 Constant, 6 Memory, 6 Shift, 5 ShiftedBit, 3 Multiply, 2 Near, 2 Far);
pub const RANDOM_REAL: Mix = mix!(2 Short, 9 Register, 7 Constant, 5 Memory, 7 Shift, 5 ShiftedBit, 1 Carry, 1 Multiply, 1 Branch, 1 Jump, 1 Loop, 2 Near, 2 Far);

/// Besides the `rep` instruction's elements.
pub const FILL_CHAR: Mix = mix!(2 Short, 1 Register, 5 Memory, 2 Far);
pub const MOVE: Mix = mix!(6 Short, 6 Register, 6 Memory, 1 Branch, 2 Far);

/// A routine that copies, compares or searches a string, and each byte that it takes.
pub const STRING_CALL: Mix = mix!(1.5 Short, 6 Register, 6 Memory, 1 Jump, 2 Far, 2 Text);
pub const BYTE: Mix = mix!(1 Moved);
/// Checking the bounds of a part takes as long as moving this many bytes.
pub const BOUNDS_IN_BYTES: usize = 5;
/// `Delete` and `Insert` copy and join the parts of their string, and so move it three times.
pub const SPLICE: Mix = mix!(12 Short, 32 Register, 6 Constant, 39 Memory, 22 Stack, 5 Branch, 9 Jump, 4 Near, 4 Far, 4 Text);

/// Writing a number and reading one: once, and for each character.
pub const INTEGER_TEXT: [Mix; 2] = [
    mix!(1 Short, 12 Register, 3 Constant, 7 Memory, 8 Stack, 2 Branch, 3 Jump, 2 Near, 2 Far),
    mix!(3 Short, 3 Register, 2 Constant, 1 Memory, 2 Divide, 2 Jump, 1 Moved),
];
pub const INTEGER_VALUE: [Mix; 2] = [
    mix!(3 Short, 9 Register, 13 Memory, 2 Stack, 5 Branch, 3 Jump, 2 Near, 2 Far),
    mix!(1 Short, 4 Register, 4 Constant, 1 Memory, 3 Shift, 3 Carry, 6 Stack, 2 Branch, 1 Loop),
];
pub const REAL_TEXT: [Mix; 2] = [
    mix!(52 Short, 216 Register, 59 Constant, 37 Memory, 94 Shift, 65 ShiftedBit, 199 Carry, 1 Multiply, 129 Stack, 79 Branch, 130 Jump, 12 Near, 2 Far),
    mix!(1 Short, 1 Register, 0.6 Memory, 1 Jump, 1.2 Near, 1 Text, 1 Moved),
];
pub const REAL_VALUE: [Mix; 2] = [
    mix!(2 Short, 10 Register, 3 Constant, 21 Memory, 2 Stack, 6 Near, 2 Far),
    mix!(10 Short, 78 Register, 16 Constant, 8 Memory, 10 Shift, 24 Carry, 24 Stack, 26 Branch, 23 Jump, 6 Near),
];

/// The 8087's numbers take as long as this many of its multiplications: to write one, to read each
/// character of one, and to make a random one.
pub const FLOAT_TEXT: u32 = 10;
pub const FLOAT_CHARACTER: u32 = 2;
pub const FLOAT_RANDOM: u32 = 3;

/// Taking or returning a block of the heap, besides the Pascal around it, and each free block that
/// is passed on the way.
pub const HEAP_CALL: Mix = mix!(3 Short, 14 Register, 5 Constant, 10 Memory, 3 Shift, 1 Carry, 4 Branch, 3 Jump, 5 Near, 1 Far);
pub const FREE_BLOCK: Mix = mix!(3 Register, 4 Memory, 2 Branch, 2 Jump);
pub const IO_CHECK: Mix = mix!(1 Memory, 1 Branch, 2 Far);

/// One of Crt's routines that only sets a variable, and one that calls the BIOS or DOS.
pub const SETTING: Mix = mix!(2 Short, 2 Register, 3 Memory, 1 Jump, 2 Far);
pub const SERVICE_CALL: Mix =
    mix!(12 Short, 15 Register, 12 Memory, 14 Stack, 4 Branch, 3 Jump, 2 Near, 4 Far);
/// Moving the cursor after writing.
pub const CRT_CURSOR: Mix =
    mix!(8 Short, 10 Register, 8 Memory, 2 Multiply, 6 Stack, 4 Near, 4 Port);
/// Besides the store into video memory, and System's buffering.
pub const CRT_CHARACTER: Mix =
    mix!(1.6 Short, 6 Register, 2.5 Memory, 4 Branch, 1 Jump, 2 Loop, 2 Text);

// These have the firmware's share, so they are fitted to `86box_jobs.tsv`, where DOS was FreeDOS.
pub const KEY_PRESSED: Mix = mix!(22 Register, 20 Memory, 24 Stack, 4 Branch, 4 Jump, 4 Far);
pub const GET_TIME: Mix = mix!(220 Register, 180 Memory, 200 Stack, 90 Shift, 8 Divide, 60 Branch, 60 Jump, 30 Near, 24 Far);

/// DOS opening, closing, writing or seeking, with the disk taken to answer at once. It is a guess.
pub const DOS_CALL: u32 = 300;
