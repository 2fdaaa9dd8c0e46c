//! What the units Graph and Graph3 take.
//!
//! Figures in microseconds are fitted to `86box_jobs.tsv`. The others are instructions that the
//! real unit and EGAVGA.BGI ran, counted under DOSBox for figures of several sizes.

use octant_pc::timing::Measured;

/// At the pace of `Circle` under 86Box, which does little but compute.
const fn counted(instructions: u32) -> Measured {
    let count = instructions as f64;
    Measured::micros(0.656 * count, 0.414 * count, 0.122 * count)
}

pub const CALL: Measured = counted(30);
pub const PUT_PIXEL: Measured = Measured::micros(51.5, 32.0, 12.3);
pub const GET_PIXEL: Measured = Measured::micros(59.0, 37.0, 16.3);

/// Clipping a line and setting it up.
pub const LINE: Measured = counted(170);
/// A pixel of a level line, an upright one, and any other.
pub const LINE_PIXELS: [Measured; 3] = [
    Measured::micros(7.01, 4.43, 1.48),
    Measured::micros(7.79, 4.93, 2.19),
    Measured::micros(9.31, 5.84, 2.46),
];

pub const CURVE: Measured = counted(1400);
/// Finding a pixel of an ellipse; clipping it if it is part of the arc; and plotting it.
pub const CURVE_STEP: Measured = counted(33);
pub const CURVE_CLIP: Measured = counted(37);
pub const CURVE_PIXEL: Measured = counted(48);

pub const BAR: Measured = counted(150);
/// Setting up a row of a bar, and eight of its pixels.
pub const ROW: Measured = counted(47);
pub const FILL_BYTE: Measured = Measured::micros(1.09, 0.665, 0.72);
/// Eight pixels of `ClearViewPort`.
pub const CLEAR_BYTE: Measured = counted(5);
/// Each pair of an ellipse's mirrored pixels is filled as a bar.
pub const ELLIPSE_ROW: Measured = Measured::micros(137.0, 84.0, 28.5);
/// A row of a polygon, and each edge that is tried against it.
pub const POLYGON_ROW: Measured = counted(330);
pub const POLYGON_EDGE: Measured = counted(12);
/// A stretch of a flood fill, and scanning eight of its pixels and their neighbours.
pub const FLOOD_ROW: Measured = counted(690);
pub const FLOOD_BYTE: Measured = Measured::micros(8.2, 5.4, 3.1);

/// A row of an image, and eight of its pixels.
pub const GET_ROW: Measured = counted(90);
pub const GET_BYTE: Measured = counted(40);
pub const PUT_ROW: Measured = counted(215);
pub const PUT_BYTE: Measured = counted(66);

/// A character of the default font, and each pixel of its box.
pub const CHARACTER: Measured = counted(468);
pub const TEXT_PIXEL: Measured = Measured::micros(6.7, 4.3, 1.8);

/// A pixel that Graph3 plots by itself. It is a guess.
pub const CGA_PIXEL: Measured = counted(60);
