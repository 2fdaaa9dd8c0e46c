//! What the units Graph and Graph3 take.
//!
//! These are the instructions that the real unit and EGAVGA.BGI ran on Octant's processor, at 640
//! by 480. A cost for each pixel or row is the difference between figures of two sizes.

use octant_pc::mix;
use octant_pc::timing::Mix;

/// A routine that only returns a variable, and any other, besides what follows.
pub const QUERY: Mix = mix!(2 Register, 1 Constant, 3 Memory, 2 Stack, 2 Far);
pub const CALL: Mix =
    mix!(4 Short, 1 Register, 2 Constant, 7 Memory, 12 Stack, 2 Jump, 4 Near, 4 Far);
/// The driver works out the pattern at once.
pub const FILL_STYLE: Mix = mix!(6 Short, 111 Register, 6 Constant, 17 Memory, 32 Shift, 17 Stack, 24 Branch, 46 Jump, 7 Loop, 7 Near, 3 Far, 40 Text, 8 Moved);
pub const PUT_PIXEL: Mix = mix!(9 Short, 17 Register, 7 Constant, 11 Memory, 4 Shift, 15 ShiftedBit, 8 Stack, 5 Branch, 3 Jump, 14 Near, 8 Port, 1 VideoRead, 1 VideoWrite);
pub const GET_PIXEL: Mix = mix!(6 Short, 35 Register, 7 Constant, 8 Memory, 13 Shift, 40 ShiftedBit, 8 Stack, 1 Branch, 6 Jump, 10 Near, 11 Port, 4 VideoRead);

/// Clipping a line and setting it up.
pub const LINE: Mix = mix!(26 Short, 26 Register, 10 Constant, 32 Memory, 12 Shift, 5 ShiftedBit, 13 Stack, 13 Branch, 6 Jump, 21 Near, 2 Far, 13 Port, 1 VideoRead, 1 VideoWrite);
pub const LEVEL_PIXEL: Mix = mix!(0.6 Short, 1.1 Register, 3 Memory, 2 Shift, 2.1 Branch, 1.9 Jump, 1 Loop, 0.1 Port, 0.1 VideoRead, 0.1 VideoWrite);
pub const UPRIGHT_PIXEL: Mix = mix!(0.5 Short, 1 Constant, 4 Memory, 1 Shift, 2 Branch, 1 Jump, 1 Loop, 1 VideoRead, 1 VideoWrite);
pub const SLOPING_PIXEL: Mix = mix!(0.6 Short, 1.7 Register, 1.2 Constant, 4 Memory, 2 Shift, 1.5 Branch, 1.9 Jump, 1 Loop, 0.7 Port, 0.7 VideoRead, 0.7 VideoWrite);

pub const CURVE: Mix = mix!(94 Short, 177 Register, 44 Constant, 177 Memory, 17 Shift, 9 Carry, 16 Multiply, 14 Divide, 119 Stack, 47 Branch, 61 Jump, 112 Near, 23 Far, 32 Text, 7 Port);
/// Finding a pixel of an ellipse; clipping it if it is part of the arc; and plotting it.
pub const CURVE_STEP: Mix = mix!(4 Short, 5 Register, 0.8 Constant, 11 Memory, 4 Stack, 1.8 Branch, 4 Jump, 6 Near, 0.9 Far);
pub const CURVE_CLIP: Mix =
    mix!(4 Short, 5 Register, 0.9 Constant, 12 Memory, 4 Stack, 2 Branch, 4 Jump, 7 Near, 1.1 Far);
pub const CURVE_PIXEL: Mix = mix!(6 Short, 10 Register, 3 Constant, 10 Memory, 4 Shift, 15 ShiftedBit, 6 Stack, 6 Branch, 4 Near, 2 Far, 1 Port, 1 VideoRead, 1 VideoWrite);

pub const BAR: Mix = mix!(24 Short, 45 Register, 10 Constant, 20 Memory, 6 Shift, 25 ShiftedBit, 18 Stack, 5 Branch, 15 Jump, 24 Near, 7 Port);
/// Setting up a row of a bar, and eight of its pixels.
pub const ROW: Mix = mix!(4 Short, 21 Register, 5 Constant, 7 Memory, 8 Stack, 2 Branch, 3 Jump, 1 Loop, 3 Near, 3 Text, 4 Port, 3 VideoRead, 2 VideoWrite);
pub const FILL_BYTE: Mix = mix!(1 Moved, 1 VideoWrite);
/// Eight pixels of `ClearViewPort`.
pub const CLEAR_BYTE: Mix =
    mix!(1 Short, 1.3 Register, 1.1 Memory, 0.1 Stack, 1 Loop, 1 Moved, 1 VideoRead, 2 VideoWrite);
/// Each pair of an ellipse's mirrored pixels is filled as a bar, besides its row.
pub const ELLIPSE_ROW: Mix = mix!(26 Short, 60 Register, 12 Constant, 48 Memory, 6 Shift, 25 ShiftedBit, 0.3 Carry, 28 Stack, 8 Branch, 17 Jump, 31 Near, 2 Far, 0.1 Text, 0.3 Moved, 10 Port, 2 VideoRead, 2.2 VideoWrite);
/// A row of a polygon, and each edge that is tried against it.
pub const POLYGON_ROW: Mix = mix!(37 Short, 80 Register, 18 Constant, 74 Memory, 13 Shift, 25 ShiftedBit, 2 Multiply, 2 Divide, 49 Stack, 22 Branch, 28 Jump, 0.5 Loop, 37 Near, 1.9 Far, 0.5 Moved, 8 Port, 2.2 VideoRead, 2.7 VideoWrite);
pub const POLYGON_EDGE: Mix = mix!(0.5 Short, 5 Register, 2.2 Constant, 1.6 Memory, 0.1 Shift, 0.3 Stack, 2.2 Branch, 1.7 Jump, 0.3 Near, 0.1 Port);
/// A stretch of a flood fill, and scanning eight of its pixels and their neighbours.
pub const FLOOD_ROW: Mix = mix!(86 Short, 175 Register, 76 Constant, 174 Memory, 28 Stack, 30 Branch, 85 Jump, 30 Near, 38 Port, 22 VideoRead, 1 VideoWrite);
pub const FLOOD_BYTE: Mix = mix!(6 Short, 4 Register, 3 Constant, 5 Memory, 5 Branch, 3 Jump, 3 Moved, 0.2 Port, 2.4 VideoRead, 3 VideoWrite);

/// A row of an image, and eight of its pixels.
pub const GET_ROW: Mix =
    mix!(21 Register, 4 Constant, 2 Memory, 40 Stack, 4 Jump, 16 Near, 4 Text, 4 Port, 4 VideoRead);
pub const GET_BYTE: Mix = mix!(8 Short, 12 Register, 4 Memory, 4 Shift, 20 ShiftedBit, 4 Branch, 4 Jump, 4 Text, 4 VideoRead);
pub const PUT_ROW: Mix = mix!(6 Short, 65 Register, 16 Constant, 30 Memory, 4 Shift, 20 ShiftedBit, 56 Stack, 1 Branch, 8 Jump, 16 Near, 8 Port, 4 VideoRead, 4 VideoWrite);
pub const PUT_BYTE: Mix = mix!(10 Short, 24 Register, 20 Memory, 4 Shift, 20 ShiftedBit, 4 Branch, 8 Jump, 4 Text, 4 Port, 4 VideoRead, 4 VideoWrite);

/// A character of the default font, and each pixel of its box.
pub const CHARACTER: Mix = mix!(52 Short, 68 Register, 31 Constant, 111 Memory, 54 Shift, 6 ShiftedBit, 36 Stack, 48 Branch, 66 Jump, 1.6 Loop, 11 Near, 7 Port);
pub const TEXT_PIXEL: Mix = mix!(1.2 Short, 1.6 Register, 0.7 Constant, 2.6 Memory, 1.3 Shift, 0.1 ShiftedBit, 0.8 Stack, 1.1 Branch, 1.5 Jump, 0.3 Near, 1 Port, 1 VideoRead, 0.4 VideoWrite);

/// A pixel that Graph3 plots by itself. It is a guess.
pub const CGA_PIXEL: Mix = mix!(30 Register, 15 Memory, 8 Stack, 5 Jump, 1 VideoRead, 1 VideoWrite);
