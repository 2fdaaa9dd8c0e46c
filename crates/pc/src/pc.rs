//! The whole computer.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use octant_machine::{
    Counters, Diagnostic, DiagnosticKind, Input, PeriodTime, Preload, Setup, SiteId,
};

use crate::costs::{MODELS, Model};
use crate::devices::{Cmos, Keyboard, Mouse, Pic, Pit};
use crate::dos::{Dos, Files};
use crate::idle::KeyWatch;
use crate::memory::{RAM_END, RAM_SIZE, zeroed};
use crate::units::Units;
use crate::vga::{self, Vga};
use crate::x86::DecodeCache;
use crate::{Clock, Cpu, Pause};

/// Everything that a program can see or change. Its hash is of that state alone.
#[derive(Clone)]
pub struct Pc {
    pub cpu: Cpu,
    pub clock: Clock,
    pub counters: Counters,
    pub files: Files,
    pub(crate) ram: Box<[u8; RAM_SIZE]>,
    pub(crate) vga: Vga,
    pub(crate) board: Board,
    pub(crate) deadline: PeriodTime,
    pub(crate) decoded: DecodeCache,
    pub(crate) code_sites: Arc<BTreeMap<u32, SiteId>>,
}

/// The state that no hot loop touches.
#[derive(Clone, Hash)]
pub(crate) struct Board {
    pub model: &'static Model,
    pub pic: Pic,
    pub pit: Pit,
    pub cmos: Cmos,
    pub keyboard: Keyboard,
    pub mouse: Mouse,
    pub dos: Dos,
    pub units: Units,
    pub key_watch: KeyWatch,
    /// The card as it was when a graphics mode was last left, and when that was.
    pub last_graphics: Option<Arc<(Vga, PeriodTime)>>,
    /// Why the program is over.
    pub ending: Option<Pause>,
}

impl Pc {
    /// A computer that has booted into 80 by 25 text, with an empty screen.
    pub fn new(setup: &Setup) -> Result<Self, Diagnostic> {
        let model = find_model(setup.model.as_deref())?;
        let mut pc = Self {
            cpu: Cpu::default(),
            clock: Clock::new(model.instruction_nanos),
            counters: Counters::default(),
            files: Files::new(setup.folder.clone()),
            ram: zeroed(),
            vga: Vga::default(),
            board: Board {
                model,
                pic: Pic::default(),
                pit: Pit::default(),
                cmos: Cmos::new(setup.time_of_day),
                keyboard: Keyboard::default(),
                mouse: Mouse::default(),
                dos: Dos::default(),
                units: Units::default(),
                key_watch: KeyWatch::default(),
                last_graphics: None,
                ending: None,
            },
            deadline: PeriodTime::ZERO,
            decoded: DecodeCache::default(),
            code_sites: Arc::default(),
        };
        pc.boot_bios(setup.time_of_day);
        pc.boot_dos();
        // The program's time begins now.
        pc.clock = Clock::new(model.instruction_nanos);
        pc.counters = Counters::default();
        setup.preloads.iter().try_for_each(|preload| pc.preload(preload))?;
        Ok(pc)
    }

    fn preload(&mut self, preload: &Preload) -> Result<(), Diagnostic> {
        match preload {
            Preload::Bytes { name, address, bytes } => {
                let place = self.ram[..RAM_END as usize].get_mut(*address as usize..);
                let place =
                    place.and_then(|rest| rest.get_mut(..bytes.len())).ok_or_else(|| {
                        Diagnostic::error(
                            DiagnosticKind::Limit,
                            format!("{name} does not fit in 640 KB at ${address:X}"),
                        )
                    })?;
                place.copy_from_slice(bytes);
                Ok(())
            }
            Preload::Assembly { source, .. } => Err(Diagnostic::error(
                DiagnosticKind::OtherLanguage,
                format!("{} is 6502 source, which a PC cannot load", source.name()),
            )),
        }
    }

    /// The computer in words.
    pub fn model(&self) -> &'static str {
        self.board.model.name
    }

    pub fn input(&mut self, input: Input) {
        let now = self.clock.now();
        match input {
            Input::Press(keystroke) => self.board.keyboard.press(keystroke, now),
            Input::Release(key) => self.board.keyboard.release(key, now),
            Input::Mouse { x, y, buttons } => self.move_mouse(x, y, buttons),
            Input::Joystick { .. } | Input::Paddle { .. } => {}
        }
        self.board.key_watch.notice(input);
        self.rearm();
    }

    /// Says which statement each instruction of inline assembler is, by its linear address.
    pub fn set_code_sites(&mut self, sites: Arc<BTreeMap<u32, SiteId>>) {
        self.code_sites = sites;
        self.decoded = DecodeCache::default();
    }

    /// The statement at CS:IP, if it is one of inline assembler.
    pub fn code_site(&self) -> Option<SiteId> {
        self.code_sites.get(&self.cpu.location().linear()).copied()
    }

    /// About how many bytes a clone takes.
    pub fn snapshot_size(&self) -> usize {
        let growing = self.board.dos.size() + self.board.units.size() + self.files.written_bytes();
        size_of::<Self>() + RAM_SIZE + vga::MEMORY_SIZE + growing
    }
}

fn find_model(id: Option<&str>) -> Result<&'static Model, Diagnostic> {
    let Some(id) = id else { return Ok(&MODELS[0]) };
    MODELS.iter().find(|model| model.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        Diagnostic::error(DiagnosticKind::UnknownName, format!("there is no PC model `{id}`"))
            .with_help(format!("choose one of {}", MODELS.map(|model| model.id).join(", ")))
    })
}

impl Hash for Pc {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.cpu, &self.clock, &self.files, &self.ram, &self.vga, &self.board).hash(state);
        let counted = &self.counters;
        (counted.iterations, counted.square_roots, counted.divides, counted.trig_calls).hash(state);
        (counted.pixels, counted.last_pixel_at, counted.mode_setting).hash(state);
    }
}

/// A part of a hashed structure that never changes, or follows from the rest.
#[derive(Clone)]
pub(crate) struct Unhashed<T>(pub T);

impl<T> Hash for Unhashed<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> Deref for Unhashed<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}
