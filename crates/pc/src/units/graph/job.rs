//! A figure that is under way, as runs of pixels that appear at the driver's pace.

use std::sync::Arc;

use octant_machine::{Probe, Work};

use crate::Pc;
use crate::vga::{Mix, Surface};

#[derive(Clone, Copy, Hash)]
pub(super) enum Paint {
    /// The colour where the pattern has a bit, and the background elsewhere.
    Pattern { bits: u8, colour: u8 },
    /// The job's image, from this pixel on.
    Image(u32),
}

/// Pixels of one row of the screen.
#[derive(Clone, Copy, Hash)]
pub(super) struct Run {
    pub x: u16,
    pub y: u16,
    pub length: u16,
    pub paint: Paint,
    pub mix: Mix,
    /// Before the first pixel.
    pub setup_nanos: u32,
}

#[derive(Clone, Hash)]
pub(in crate::units) struct Job {
    pub(super) surface: Surface,
    /// The next run is the last.
    pub(super) runs: Vec<Run>,
    pub(super) image: Arc<[u8]>,
    pub(super) nanos_per_byte: u32,
}

impl Job {
    pub fn size(&self) -> usize {
        size_of_val(&self.runs[..])
    }
}

impl Pc {
    /// A step is the pixels of a run that share a byte of a plane.
    pub(in crate::units) fn advance_graph<P: Probe>(
        &mut self,
        job: &mut Job,
        probe: &mut P,
    ) -> bool {
        let began = self.clock.now();
        while let Some(run) = job.runs.last_mut() {
            self.clock.spend(std::mem::take(&mut run.setup_nanos));
            self.clock.spend(job.nanos_per_byte);
            for _ in 0..run.length.min(8 - run.x % 8) {
                let colour = match &mut run.paint {
                    Paint::Pattern { bits, colour } => *colour * (*bits << (run.x % 8) >> 7),
                    Paint::Image(next) => {
                        *next += 1;
                        job.image[*next as usize - 1]
                    }
                };
                self.plot(job.surface, run.x, run.y, colour, run.mix, probe);
                (run.x, run.length) = (run.x + 1, run.length - 1);
            }
            if run.length == 0 {
                job.runs.pop();
            }
            if self.clock.due() {
                break;
            }
        }
        probe.work(Work::Drawing, self.clock.now() - began);
        job.runs.is_empty()
    }
}
