//! What the shader is given, whichever interface it runs on.

#![cfg_attr(
    not(any(feature = "wgpu", feature = "webgl")),
    expect(dead_code, reason = "nothing draws")
)]

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use octant_machine::{Frame, Monitor};

use crate::{Geometry, Look, Zoom};

/// The glow is so soft that it needs few pixels.
pub(crate) const GLOW_SIZE: [u32; 2] = [96, 72];

/// Everything that decides what a screen looks like.
#[derive(Clone, Debug, PartialEq)]
pub struct ScreenImage {
    pub frame: Arc<Frame>,
    /// For each pixel of the frame, whether it is lit up while the others are dimmed.
    pub marked: Option<Arc<[bool]>>,
    pub look: Look,
    pub zoom: Zoom,
    /// In the output's physical pixels.
    pub size: [u32; 2],
}

impl ScreenImage {
    pub fn geometry(&self) -> Geometry {
        Geometry::new(self.frame.monitor, self.look, self.zoom)
    }

    pub(crate) fn frame_size(&self) -> [u32; 2] {
        [self.frame.width as u32, self.frame.height as u32]
    }

    fn marks(&self) -> Option<&[bool]> {
        self.marked.as_deref().filter(|marks| marks.len() == self.frame.indices.len())
    }

    /// A byte for each texel, and the texture's size.
    pub(crate) fn marks_texture(&self) -> (&[u8], [u32; 2]) {
        self.marks()
            .map_or((&[0], [1, 1]), |marks| (bytemuck::cast_slice(marks), self.frame_size()))
    }

    /// Four bytes for each texel, and the texture's size.
    pub(crate) fn palettes_texture(&self) -> (Vec<u8>, [u32; 2]) {
        let colours =
            self.frame.palettes.as_flattened().iter().flat_map(|&[r, g, b]| [r, g, b, 255]);
        (colours.collect(), [256, self.frame.palettes.len() as u32])
    }
}

/// `Tube` in `crt.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Uniforms {
    frame_size: [f32; 2],
    output_size: [f32; 2],
    centre: [f32; 2],
    zoom: f32,
    curvature: f32,
    margin: f32,
    scans_per_row: f32,
    style: u32,
    has_marks: u32,
}

impl Uniforms {
    pub fn of(image: &ScreenImage) -> Self {
        let Geometry { curvature, margin, zoom } = image.geometry();
        let (style, scans_per_row) = match image.frame.monitor {
            _ if image.look.clean => (0, 1),
            Monitor::Vga { scans_per_row } => (1, scans_per_row),
            Monitor::Television => (2, 1),
        };
        Self {
            frame_size: [image.frame.width as f32, image.frame.height as f32],
            output_size: image.size.map(|pixels| pixels as f32),
            centre: zoom.centre,
            zoom: zoom.factor,
            curvature,
            margin,
            scans_per_row: f32::from(scans_per_row),
            style,
            has_marks: image.marks().is_some().into(),
        }
    }
}
