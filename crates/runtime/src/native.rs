//! The registry of the routines that are written in Rust.
//!
//! Each takes its arguments from the stack as Turbo Pascal passes them, and leaves its result in
//! AL, AX, DX:AX or DX:BX:AX.

use std::collections::HashMap;
use std::sync::LazyLock;

use octant_pc::FarPtr;
use octant_pc::map::rom;

use crate::{SetRoutine, crt, dos, graph, jmodex, system};

macro_rules! registry {
    ($($unit:literal => $group:ident($routines:ty),)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Routine { $($group($routines)),* }

        /// Every native's unit and name, in the order of their entry points.
        fn all() -> impl Iterator<Item = (&'static str, &'static str, Native)> {
            std::iter::empty()$(.chain(<$routines>::ALL.iter().map(|&(name, routine)| {
                ($unit, name, Native(Routine::$group(routine)))
            })))*
        }
    };
}

registry! {
    "System" => Blocks(system::blocks::Routine),
    "Crt" => Crt(crt::Routine),
    "Dos" => Dos(dos::Routine),
    "jmodex" => Jmodex(jmodex::Routine),
    "Graph" => Graph(graph::Routine),
    "Graph3" => Graph3(graph::graph3::Routine),
    "System" => Control(system::Control),
    "System" => Strings(system::strings::Strings),
    "System" => Heap(system::heap::Heap),
    "System" => Sets(system::sets::Sets),
    "System" => Numbers(system::numbers::Numbers),
    "System" => Files(system::files::Files),
}

/// Every compilation looks up all of System's.
static BY_NAME: LazyLock<HashMap<String, Native>> = LazyLock::new(|| {
    let mut natives = HashMap::new();
    all().for_each(|(unit, name, native)| _ = natives.entry(key(unit, name)).or_insert(native));
    natives
});

fn key(unit: &str, name: &str) -> String {
    [unit, name].join(".").to_ascii_lowercase()
}

/// A routine of a built-in unit that is written in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Native(pub(crate) Routine);

impl Native {
    pub const CHECK_IO: Self = Self(Routine::Control(system::Control::CheckIo));
    pub const KEY_PRESSED: Self = Self(Routine::Crt(crt::Routine::KeyPressed));

    /// Both names are in any letter case.
    pub fn find(unit: &str, routine: &str) -> Option<Self> {
        let wanted = routine.replace('_', "");
        BY_NAME.get(&key(unit, &wanted)).copied()
    }

    /// Whether it is one of System's that are always done in one step. These need no return
    /// address, read all their arguments before they write, and are closed to programs' pointers.
    #[inline]
    pub fn is_primitive(self) -> bool {
        use Routine::*;
        matches!(self.0, Control(_) | Strings(_) | Heap(_) | Sets(_) | Numbers(_) | Files(_))
    }

    pub fn set_routine(self) -> Option<SetRoutine> {
        if let Routine::Sets(routine) = self.0 { Some(routine) } else { None }
    }

    /// A far routine in the ROM, for machine code and procedural variables to call.
    pub fn address(self) -> Option<FarPtr> {
        let slot = all().position(|(.., native)| native == self && !self.is_primitive())?;
        Some(rom::LIBRARY.plus(slot as u16))
    }

    pub(crate) fn at(address: u32) -> Option<Self> {
        let (.., native) = all().nth(address.checked_sub(rom::LIBRARY.linear())? as usize)?;
        (!native.is_primitive()).then_some(native)
    }
}
