//! Instructions in the unit Graph and its driver. All are guesses.

use octant_pc::timing::Model;

pub type Cost = u32;

pub fn time(model: &Model, cost: Cost) -> u32 {
    cost * model.instruction_nanos
}

pub const CALL: Cost = 40;
pub const PUT_PIXEL: Cost = 200;
pub const GET_PIXEL: Cost = 230;
/// Clipping a line and setting it up.
pub const LINE: Cost = 300;
/// A pixel of a level line, an upright one, and any other.
pub const LINE_PIXELS: [Cost; 3] = [22, 25, 29];
pub const CURVE_PIXEL: Cost = 250;
/// Setting up a row of a bar or an image.
pub const ROW: Cost = 50;
/// Eight pixels of a filled row.
pub const FILL_BYTE: Cost = 5;
/// Setting up a row of an ellipse or a polygon.
pub const SHAPE_ROW: Cost = 400;
/// Finding where an edge of a polygon crosses a row.
pub const CROSSING: Cost = 60;
/// Scanning eight pixels of a flood fill's row and its neighbours.
pub const FLOOD_BYTE: Cost = 100;
/// Eight pixels of an image.
pub const IMAGE_BYTE: Cost = 40;
/// A pixel of the box of a character in the default font.
pub const TEXT_PIXEL: Cost = 37;
/// A pixel that Graph3 or Turbo Pascal 3 plots by itself.
pub const CGA_PIXEL: Cost = 100;
