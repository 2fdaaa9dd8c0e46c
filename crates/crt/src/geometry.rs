//! Where each frame pixel lands on the glass. `crt.wgsl` has the same mapping, and a test holds
//! the two together.

use octant_machine::{Frame, Monitor};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    /// Flat and sharp, with no tube.
    pub clean: bool,
    /// In place of the shape that the monitor gave them.
    pub square_pixels: bool,
}

impl Look {
    /// A screen's width over its height.
    pub fn aspect(self, frame: &Frame) -> f32 {
        let pixel = if self.square_pixels { 1.0 } else { frame.pixel_aspect };
        frame.width as f32 * pixel / frame.height as f32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    /// What is in the middle of the screen, from 0 to 1 across and down the frame.
    pub centre: [f32; 2],
    pub factor: f32,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { centre: [0.5; 2], factor: 1.0 }
    }
}

impl Zoom {
    const MOST: f32 = 48.0;

    /// The nearest zoom that shows nothing but the frame.
    pub fn new(centre: [f32; 2], factor: f32) -> Self {
        let factor = if factor.is_nan() { 1.0 } else { factor.clamp(1.0, Self::MOST) };
        let half = 0.5 / factor;
        Self { centre: centre.map(|at| at.max(half).min(1.0 - half)), factor }
    }

    /// As a cue gives it: a frame pixel to centre on, and the magnification.
    pub fn on_pixel(frame: &Frame, (x, y, factor): (f32, f32, f32)) -> Self {
        Self::new([x / frame.width as f32, y / frame.height as f32], factor)
    }

    /// Zooms further by `change`, keeping the place `fixed` of the frame where it is on the screen.
    pub fn around(self, fixed: [f32; 2], change: f32) -> Self {
        let factor = Self::new(self.centre, self.factor * change).factor;
        let shrink = self.factor / factor;
        Self::new(
            [0, 1].map(|axis| fixed[axis] + (self.centre[axis] - fixed[axis]) * shrink),
            factor,
        )
    }
}

/// A place on the screen or in the frame runs from 0 to 1 across and down it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    /// How much further out the picture reaches at a corner than a flat one would.
    pub(crate) curvature: f32,
    /// The glass over the picture, in size.
    pub(crate) margin: f32,
    pub(crate) zoom: Zoom,
}

impl Geometry {
    pub fn new(monitor: Monitor, look: Look, zoom: Zoom) -> Self {
        let (curvature, margin) = match monitor {
            _ if look.clean => (0.0, 1.0),
            Monitor::Vga { .. } => (0.018, 1.035),
            Monitor::Television => (0.035, 1.01),
        };
        Self { curvature, margin, zoom }
    }

    /// What is seen at a place on the screen. Beside the picture it is outside 0 to 1.
    pub fn to_frame(self, screen: [f32; 2]) -> [f32; 2] {
        let flat = screen.map(|at| at * 2.0 - 1.0);
        [0, 1].map(|axis| {
            let bent = flat[axis] * self.stretch(flat[1 - axis]);
            self.zoom.centre[axis] + bent * 0.5 / self.zoom.factor
        })
    }

    pub fn to_screen(self, frame: [f32; 2]) -> [f32; 2] {
        let bent =
            [0, 1].map(|axis| (frame[axis] - self.zoom.centre[axis]) * 2.0 * self.zoom.factor);
        // The curve is so slight that each round gains more than a digit.
        let refine = |flat: [f32; 2], _| {
            [0, 1].map(|axis| bent[axis] / self.stretch(flat[1 - axis].clamp(-1.2, 1.2)))
        };
        (0..5).fold(bent, refine).map(|at| at * 0.5 + 0.5)
    }

    fn stretch(self, across: f32) -> f32 {
        self.margin * (1.0 + self.curvature * across * across)
    }
}
