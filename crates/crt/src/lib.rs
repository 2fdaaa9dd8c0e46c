//! Draws a [`Frame`](octant_machine::Frame) from either machine as its monitor showed it.
//!
//! [`Crt::draw`] shades one [`ScreenImage`] into a texture. The window calls it on Bevy's device, and
//! [`Offscreen`] on one of its own, which needs no display.

mod geometry;
mod offscreen;
mod renderer;

pub use geometry::{Geometry, Look, Zoom};
pub use offscreen::{NO_DRIVER, Offscreen, has_driver};
pub use renderer::{Crt, ScreenImage, TARGET_FORMAT};
