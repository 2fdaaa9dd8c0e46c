//! Draws a [`Frame`](octant_machine::Frame) from either machine as its monitor showed it.
//!
//! With the feature `wgpu`, `Crt::draw` shades one [`ScreenImage`] into a texture. The window calls it
//! on Bevy's device, and `Offscreen` on one of its own, which needs no display. With `webgl`,
//! `CanvasCrt` runs the same shader, translated at build time, in a browser.

mod geometry;
mod image;
#[cfg(feature = "wgpu")]
mod offscreen;
#[cfg(feature = "wgpu")]
mod renderer;
#[cfg(feature = "webgl")]
mod webgl;

pub use geometry::{Geometry, Look, Zoom};
pub use image::ScreenImage;
#[cfg(feature = "wgpu")]
pub use offscreen::{NO_DRIVER, Offscreen, has_driver};
#[cfg(feature = "wgpu")]
pub use renderer::{Crt, TARGET_FORMAT};
#[cfg(feature = "webgl")]
pub use webgl::CanvasCrt;
