//! The operating system's way of stepping along a line.

/// One coordinate of a line. It steps whenever its sum reaches the line's length.
#[derive(Clone, Copy, Hash)]
pub struct Axis {
    pub at: u16,
    /// 1 or -1.
    pub step: u16,
    pub distance: u32,
    sum: u32,
}

impl Axis {
    fn new(from: u16, to: u16) -> Self {
        let step = if to < from { u16::MAX } else { 1 };
        Self { at: from, step, distance: from.abs_diff(to).into(), sum: 0 }
    }

    /// As it will be after some more pixels.
    #[inline]
    pub fn after(self, pixels: u32, length: u32) -> Self {
        let sum = self.sum + self.distance * pixels;
        let at = self.at.wrapping_add(self.step.wrapping_mul((sum / length) as u16));
        Self { at, sum: sum % length, ..self }
    }

    /// 1 if it stepped.
    #[inline(always)]
    pub fn advance(&mut self, length: u32) -> u32 {
        self.sum += self.distance;
        let steps = u32::from(self.sum >= length);
        self.sum = if steps == 1 { self.sum - length } else { self.sum };
        self.at = self.at.wrapping_add(self.step * steps as u16);
        steps
    }
}

/// A line that is being drawn.
#[derive(Clone, Copy, Hash)]
pub struct Line {
    pub x: Axis,
    pub y: Axis,
    pub length: u32,
    pub steps_left: u32,
    /// The column that the fill of the present row has reached.
    pub filled_to: Option<u16>,
}

impl Line {
    pub fn new(from: (u16, u8), to: (u16, u8)) -> Self {
        let (mut x, mut y) = (Axis::new(from.0, to.0), Axis::new(from.1.into(), to.1.into()));
        let length = x.distance.max(y.distance);
        let minor = if x.distance >= y.distance { &mut y } else { &mut x };
        minor.sum = length / 2;
        Self { x, y, length, steps_left: length, filled_to: None }
    }
}
