//! A figure of Graph's that is under way, as runs of pixels that appear at the driver's pace.

use std::sync::Arc;

use octant_machine::{Probe, Work};
use octant_pc::Board;
use octant_pc::vga::{Mix, Surface};

#[derive(Clone, Copy, Hash)]
pub(crate) enum Paint {
    /// The colour where the pattern has a bit, and the background elsewhere.
    Pattern { bits: u8, colour: u8 },
    /// The job's image, from this pixel on.
    Image(u32),
    /// Where the pattern has a bit, the table's entry for the colour that is there.
    Recolour { bits: u8, table: [u8; 4] },
}

/// Pixels of one row of the screen.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Run {
    pub x: u16,
    pub y: u16,
    pub length: u16,
    pub paint: Paint,
    pub mix: Mix,
    /// Before the first pixel.
    pub setup_nanos: u32,
    pub pixel_nanos: u32,
}

#[derive(Clone, Hash)]
pub(crate) struct Job {
    pub surface: Surface,
    /// The next run is the last.
    pub runs: Vec<Run>,
    pub image: Arc<[u8]>,
}

impl Job {
    pub fn size(&self) -> usize {
        size_of_val(&self.runs[..])
    }

    /// A step is the pixels of a run that share a byte of a plane.
    pub(crate) fn advance<P: Probe>(&mut self, board: &mut Board, probe: &mut P) -> bool {
        let began = board.clock.now();
        while let Some(run) = self.runs.last_mut() {
            board.clock.spend(std::mem::take(&mut run.setup_nanos));
            let pixels = run.length.min(8 - run.x % 8);
            board.clock.spend(u32::from(pixels) * run.pixel_nanos);
            for _ in 0..pixels {
                let colour = match &mut run.paint {
                    Paint::Pattern { bits, colour } => *colour * (*bits << (run.x % 8) >> 7),
                    Paint::Recolour { bits, table } => {
                        let old = board.vga.pixel(self.surface, run.x, run.y);
                        if *bits << (run.x % 8) >> 7 == 0 {
                            old
                        } else {
                            table[usize::from(old & 3)]
                        }
                    }
                    Paint::Image(next) => {
                        *next += 1;
                        self.image[*next as usize - 1]
                    }
                };
                board.plot(self.surface, run.x, run.y, colour, run.mix, probe);
                (run.x, run.length) = (run.x + 1, run.length - 1);
            }
            if run.length == 0 {
                self.runs.pop();
            }
            if board.clock.due() {
                break;
            }
        }
        probe.work(Work::Drawing, board.clock.now() - began);
        self.runs.is_empty()
    }
}
