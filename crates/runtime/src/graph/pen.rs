//! Turns pixels and rows into a job, clipped.

use std::ops::RangeInclusive;
use std::sync::Arc;

use octant_pc::Board;
use octant_pc::timing::{self, Model};
use octant_pc::vga::{Mix, Packing, Surface};

use super::Point;
use super::costs;
use super::device::Device;
use super::settings::{Bounds, Settings};
use crate::task::Task;
use crate::task::figure::{Job, Paint, Run};

/// Several times the pixels of the screen. Only a polygon of thousands of corners has more.
const MOST_RUNS: usize = 1 << 20;

pub(super) struct Pen {
    pub settings: Settings,
    /// What may be drawn on, relative to the viewport.
    pub clip: Bounds,
    pub surface: Surface,
    pub max_colour: u8,
    model: &'static Model,
    runs: Vec<Run>,
    /// Time that the next run has to wait.
    pending_nanos: u32,
}

impl Pen {
    pub fn new(device: &Device, settings: &Settings, model: &'static Model) -> Self {
        Self {
            settings: *settings,
            clip: settings.clip(device),
            surface: device.surface,
            max_colour: device.max_colour,
            model,
            runs: Vec::new(),
            pending_nanos: 0,
        }
    }

    /// Stops the program if the figure has too many runs.
    pub fn into_task(mut self, board: &mut Board, image: Arc<[u8]>) -> Option<Task> {
        if self.pending_nanos > 0 {
            self.run([0, 0], 0, Paint::Pattern { bits: 0, colour: 0 }, Mix::Copy, 0);
        }
        if self.runs.len() == MOST_RUNS {
            board.unsupported(format!("a figure of more than {MOST_RUNS} pixels"));
            return None;
        }
        self.runs.reverse();
        Some(Task::Graph(Job { surface: self.surface, runs: self.runs, image }))
    }

    pub fn nanos(&self, cost: timing::Mix) -> u32 {
        self.model.time(cost)
    }

    /// A pixel's share of a cost that is for eight. With 256 colours each is simply a byte.
    pub fn eighth(&self, cost: timing::Mix) -> u32 {
        if self.surface.packing == Packing::Bytes {
            self.nanos(costs::FILL_BYTE)
        } else {
            self.nanos(cost) / 8
        }
    }

    /// Charges for work that draws nothing.
    pub fn charge(&mut self, cost: timing::Mix, times: u32) {
        self.wait(times.saturating_mul(self.nanos(cost)));
    }

    pub fn wait(&mut self, nanos: u32) {
        self.pending_nanos = self.pending_nanos.saturating_add(nanos);
    }

    /// Adds a run that is known to be on the screen.
    pub fn run(&mut self, start: Point, length: i32, paint: Paint, mix: Mix, pixel_nanos: u32) {
        let [x, y] = self.settings.on_screen(start).map(|coordinate| coordinate as u16);
        let (length, setup_nanos) = (length as u16, std::mem::take(&mut self.pending_nanos));
        if self.runs.len() < MOST_RUNS {
            self.runs.push(Run { x, y, length, paint, mix, setup_nanos, pixel_nanos });
        }
    }

    /// The part of `range` that may be drawn on.
    pub fn visible(&self, axis: usize, range: RangeInclusive<i32>) -> RangeInclusive<i32> {
        self.clip.first[axis].max(*range.start())..=self.clip.last[axis].min(*range.end())
    }

    pub fn paint_row(
        &mut self,
        y: i32,
        columns: RangeInclusive<i32>,
        paint: Paint,
        pixel_nanos: u32,
    ) {
        let (left, right) = self.visible(0, columns).into_inner();
        if left <= right && self.clip.along(1).contains(&y) {
            self.run([left, y], right - left + 1, paint, Mix::Copy, pixel_nanos);
        }
    }

    pub fn is_cga(&self) -> bool {
        self.max_colour < 15
    }

    /// The CGA's driver takes a colour that it lacks for its highest.
    fn value_of(&self, colour: u8) -> u8 {
        if self.is_cga() { colour.min(self.max_colour) } else { colour & self.max_colour }
    }

    pub fn ink(&self) -> Paint {
        Paint::Pattern { bits: 0xFF, colour: self.value_of(self.settings.colour) }
    }

    /// The fill pattern's bits in row `y`, and its colour.
    pub fn fill_in_row(&self, y: i32) -> (u8, u8) {
        let bits = self.settings.fill_pattern()[self.settings.on_screen([0, y])[1] as usize % 8];
        let swapped = self.surface.packing == Packing::CgaColour;
        (if swapped { bits.rotate_left(4) } else { bits }, self.value_of(self.settings.fill_colour))
    }

    pub fn fill_row(&mut self, y: i32, columns: RangeInclusive<i32>) {
        let (bits, colour) = self.fill_in_row(y);
        self.charge(costs::ROW, 1);
        self.paint_row(y, columns, Paint::Pattern { bits, colour }, self.eighth(costs::FILL_BYTE));
    }
}
