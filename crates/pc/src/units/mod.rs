//! The units that come with the compiler: their Pascal text, and their native routines.
//!
//! A routine that has no body in that text is native. It takes its arguments from the guest's
//! stack as Turbo Pascal passes them, and leaves its result in AL, AX or DX:AX.

mod crt;
mod dos;
mod graph;
mod jmodex;
mod system;
mod task;

use octant_machine::Probe;

use crate::bios::rom;
use crate::{FarPtr, Pc, Reg};
use task::{Suspended, Task};

#[derive(Debug)]
pub struct BuiltinUnit {
    pub name: &'static str,
    /// The whole unit in Pascal.
    pub source: &'static str,
}

pub static BUILTIN_UNITS: &[BuiltinUnit] = &[
    BuiltinUnit { name: "Crt", source: include_str!("crt.pas") },
    BuiltinUnit { name: "Dos", source: include_str!("dos.pas") },
    BuiltinUnit { name: "Graph", source: include_str!("graph/graph.pas") },
    BuiltinUnit { name: "jmodex", source: include_str!("jmodex/jmodex.pas") },
    BuiltinUnit { name: "Printer", source: include_str!("printer.pas") },
];

/// Finds a unit by its name in any letter case.
pub fn builtin_unit(name: &str) -> Option<&'static BuiltinUnit> {
    BUILTIN_UNITS.iter().find(|unit| unit.name.eq_ignore_ascii_case(name))
}

/// Declares a unit's native routines, each named as in Pascal but for case and underscores.
macro_rules! routines {
    ($($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum Routine { $($name),* }

        impl Routine {
            pub(super) const ALL: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),*];
        }
    };
}
use routines;

/// A routine of a built-in unit that is written in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Native(Routine);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Routine {
    System(system::Routine),
    Crt(crt::Routine),
    Dos(dos::Routine),
    Graph(graph::Routine),
    Jmodex(jmodex::Routine),
}

/// Every native's unit and name, in the order of their entry points.
fn catalogue() -> impl Iterator<Item = (&'static str, &'static str, Native)> {
    fn of<R: Copy>(
        unit: &'static str,
        all: &'static [(&str, R)],
        wrap: fn(R) -> Routine,
    ) -> impl Iterator<Item = (&'static str, &'static str, Native)> {
        all.iter().map(move |&(name, routine)| (unit, name, Native(wrap(routine))))
    }
    of("System", system::Routine::ALL, Routine::System)
        .chain(of("Crt", crt::Routine::ALL, Routine::Crt))
        .chain(of("Dos", dos::Routine::ALL, Routine::Dos))
        .chain(of("jmodex", jmodex::Routine::ALL, Routine::Jmodex))
        .chain(of("Graph", graph::Routine::ALL, Routine::Graph))
}

impl Native {
    /// Both names are in any letter case.
    pub fn find(unit: &str, routine: &str) -> Option<Self> {
        let wanted = routine.replace('_', "");
        let mut all = catalogue();
        all.find(|(of, name, _)| {
            name.eq_ignore_ascii_case(&wanted) && of.eq_ignore_ascii_case(unit)
        })
        .map(|(.., native)| native)
    }

    /// A far routine in the ROM, for machine code and procedural variables to call.
    pub fn address(self) -> FarPtr {
        rom::NATIVES.plus(catalogue().take_while(|&(.., native)| native != self).count() as u16)
    }

    pub(crate) fn at(address: u32) -> Option<Self> {
        catalogue()
            .nth(address.checked_sub(rom::NATIVES.linear())? as usize)
            .map(|(.., native)| native)
    }
}

/// What the units remember between calls, besides their Pascal variables.
#[derive(Clone, Default, Hash)]
pub(crate) struct Units {
    crt: Option<crt::Variables>,
    graph: graph::State,
    jmodex: jmodex::State,
    /// Routines under way. There are several when an interrupt handler calls one.
    tasks: Vec<Suspended>,
}

impl Units {
    pub fn uses_crt(&self) -> bool {
        self.crt.is_some()
    }

    /// The bytes that it holds on the heap, roughly.
    pub fn size(&self) -> usize {
        self.tasks.iter().map(Suspended::size).sum()
    }
}

impl Pc {
    /// Calls a routine whose arguments, and no return address, are on the stack.
    ///
    /// Returns `true` if it is done. Otherwise it is under way in the ROM: [`Pc::run`] goes on
    /// with it, and returns from it to `return_to`. Which it is never depends on the deadline.
    #[inline]
    pub fn call_native<P: Probe>(
        &mut self,
        native: Native,
        return_to: FarPtr,
        probe: &mut P,
    ) -> bool {
        // Programs call this one for every pixel.
        if native.0 == Routine::Jmodex(jmodex::Routine::SetPoint) {
            self.set_point(probe);
            return true;
        }
        self.begin_native(native, return_to, probe)
    }

    #[inline(never)]
    fn begin_native<P: Probe>(
        &mut self,
        Native(routine): Native,
        return_to: FarPtr,
        probe: &mut P,
    ) -> bool {
        let only_waits = matches!(
            routine,
            Routine::Crt(crt::Routine::KeyPressed | crt::Routine::Delay)
                | Routine::Dos(dos::Routine::Intr)
                | Routine::Jmodex(jmodex::Routine::SyncDisplay)
        );
        if !only_waits {
            self.board.key_watch.note_activity();
        }
        let task: Option<Task> = match routine {
            Routine::System(routine) => self.call_system(routine, probe),
            Routine::Crt(routine) => self.call_crt(routine, probe),
            Routine::Dos(routine) => self.call_dos(routine, probe),
            Routine::Graph(routine) => self.call_graph(routine, probe),
            Routine::Jmodex(routine) => self.call_jmodex(routine, probe),
        };
        task.map(|task| self.begin_task(task, return_to)).is_none()
    }

    /// Pops the last `N` words of the arguments, and gives them in the order of the heading.
    #[inline(always)]
    fn arguments<const N: usize>(&mut self) -> [u16; N] {
        let top = self.stack_top();
        self.cpu.set(Reg::Sp, top.offset.wrapping_add(2 * N as u16));
        std::array::from_fn(|at| self.peek16(top.linear() + 2 * (N - 1 - at) as u32))
    }

    /// The same for `N` pointers or `var` parameters.
    fn pointer_arguments<const N: usize>(&mut self) -> [FarPtr; N] {
        let mut pointers = [FarPtr::default(); N];
        pointers.iter_mut().rev().for_each(|pointer| *pointer = self.pop_far());
        pointers
    }

    fn string_argument(&mut self) -> Vec<u8> {
        let string = self.pop_far();
        self.load_bytes(string.plus(1), self.peek8(string.linear()).into())
    }

    /// Stores words in consecutive places, as in a record.
    fn store_words<P: Probe>(&mut self, to: FarPtr, words: &[u16], probe: &mut P) {
        for (at, word) in (0..).step_by(2).zip(words) {
            self.store_bytes(to.plus(at), &word.to_le_bytes(), probe);
        }
    }

    fn load_words<const N: usize>(&self, from: FarPtr) -> [u16; N] {
        std::array::from_fn(|at| self.peek16(from.plus(2 * at as u16).linear()))
    }
}
