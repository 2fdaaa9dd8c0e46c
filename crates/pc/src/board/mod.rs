//! The hardware: registers, memory, devices and the clock, and the bus on which they meet.
//!
//! A [`Board`] knows no instruction and no service. The x86 core, the BIOS, DOS and Turbo Pascal's
//! library are all code that is given one to work on.

mod blocks;
mod idle;
mod interrupts;
mod memory;
mod ports;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use octant_machine::{CodePage, Counters, PeriodTime};

use crate::clock::Clock;
use crate::cpu::{Cpu, NotedFlags};
use crate::devices::{Cmos, Keyboard, Mouse, Pic, Pit};
use crate::fpu::Fpu;
use crate::map::{RAM_SIZE, zeroed};
use crate::timing::Model;
use crate::vga::Vga;

pub use blocks::{Block, Source};
pub use idle::IdleDetector;
pub(crate) use idle::SLEEP_DELAY;
pub use interrupts::Pause;
pub(crate) use memory::PUSH_ORDER;

#[derive(Clone)]
pub struct Board {
    pub cpu: Cpu,
    pub fpu: Fpu,
    pub clock: Clock,
    pub counters: Counters,
    /// Of the fonts in the ROM, and of what is typed.
    pub code_page: CodePage,
    pub vga: Vga,
    pub idle: IdleDetector,
    pub model: &'static Model,
    pub(crate) noted_flags: NotedFlags,
    pub(crate) ram: Box<[u8; RAM_SIZE]>,
    pub(crate) pic: Pic,
    pub(crate) pit: Pit,
    pub(crate) cmos: Cmos,
    pub(crate) keyboard: Keyboard,
    pub(crate) mouse: Mouse,
    /// The card as it was when a graphics mode was last left, and when that was.
    pub(crate) last_graphics: Option<Arc<(Vga, PeriodTime)>>,
    /// Why the program is over.
    pub(crate) ending: Option<Pause>,
    pub(crate) deadline: PeriodTime,
}

impl Board {
    pub(crate) fn new(model: &'static Model, time_of_day: PeriodTime) -> Self {
        Self {
            cpu: Cpu::new(model.family),
            fpu: Fpu::new(model.has_fpu),
            clock: Clock::new(model),
            counters: Counters::default(),
            code_page: CodePage::default(),
            vga: Vga::default(),
            idle: IdleDetector::default(),
            model,
            noted_flags: NotedFlags::default(),
            ram: zeroed(),
            pic: Pic::default(),
            pit: Pit::default(),
            cmos: Cmos::new(time_of_day),
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            last_graphics: None,
            ending: None,
            deadline: PeriodTime::ZERO,
        }
    }
}

/// The deadline depends on how a run is sliced, so it is no part of the state.
impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.cpu, &self.clock, &self.vga, &self.idle, self.model.id, &self.ram).hash(state);
        (&self.pic, &self.pit, &self.cmos, &self.keyboard, &self.mouse).hash(state);
        (&self.fpu, &self.last_graphics, &self.ending).hash(state);
        let counted = &self.counters;
        (counted.iterations, counted.square_roots, counted.divides, counted.trig_calls).hash(state);
        (counted.pixels, counted.last_pixel_at, counted.mode_setting).hash(state);
    }
}
