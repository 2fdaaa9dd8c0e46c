//! The primitives of the System unit: what `units/system.pas` leaves to Rust.
//!
//! Each takes its arguments off the guest's stack, last first, and runs in one step.

mod files;
mod numbers;
mod sets;
mod strings;

use octant_machine::Probe;
use octant_pc::{FarPtr, Pc, Reg};

use crate::costs;
use crate::fault::Fault;
use crate::layout::DATA_START;
use crate::program::SystemVariables;

macro_rules! routines {
    ($($group:ident { $($name:ident)* })*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[allow(clippy::enum_variant_names)]
            pub enum $group { $($name),* }
        )*

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Routine { $($group($group)),* }

        impl Routine {
            /// By its name in the System unit.
            pub fn find(name: &str) -> Option<Self> {
                match name {
                    $($(stringify!($name) => Some(Self::$group($group::$name)),)*)*
                    _ => None,
                }
            }
        }
    };
}

routines! {
    Control { CheckIo Raise EndProgram Finish }
    Strings { Copy Delete Insert Pos StoreString JoinStrings JoinChar CompareStrings CharString ArrayString }
    Sets { LoadSet StoreSet SetWith SetWithRange SetUnion SetDifference SetIntersection SetWithin SetsEqual }
    Numbers {
        Randomize RandomBelow RandomReal RandomFloat LongText RealText FloatText ParseLong ParseReal ParseFloat
    }
    Files {
        OpenHandle CreateHandle CloseHandle WriteHandle SeekHandle HandlePosition HandleSize TruncateHandle
        DeleteFile RenameFile ChangeDirectory MakeDirectory RemoveDirectory IsDevice CurrentDirectory
    }
}

/// How a primitive may leave, other than by returning.
#[derive(Clone, Copy, Debug)]
pub enum Departure {
    Fault(Fault),
    /// `Halt`, or the end of the program. The exit procedures are still to run.
    Halt(u16),
    /// They have run.
    Finished,
}

/// One call of a primitive.
pub struct Runtime<'a, P> {
    pub pc: &'a mut Pc,
    pub system: &'a SystemVariables,
    /// The top of the 8087's stack.
    pub float_result: &'a mut [u8; 10],
    pub probe: &'a mut P,
}

impl<P: Probe> Runtime<'_, P> {
    pub fn call(&mut self, routine: Routine) -> Result<(), Departure> {
        match routine {
            Routine::Control(routine) => return self.control(routine),
            Routine::Strings(routine) => self.strings(routine),
            Routine::Sets(routine) => self.sets(routine),
            Routine::Numbers(routine) => self.numbers(routine),
            Routine::Files(routine) => self.files(routine),
        }
        Ok(())
    }

    fn control(&mut self, routine: Control) -> Result<(), Departure> {
        self.pc.clock.charge(costs::IO_CHECK);
        Err(match routine {
            Control::CheckIo => {
                match self.pc.read16(DATA_START + u32::from(self.system.in_out_result)) {
                    0 => return Ok(()),
                    error => Departure::Fault(Fault::Number(error)),
                }
            }
            Control::Raise => Departure::Fault(Fault::Number(self.pc.pop())),
            Control::EndProgram => Departure::Halt(self.pc.pop()),
            Control::Finish => Departure::Finished,
        })
    }

    fn pop_integer(&mut self) -> i32 {
        (self.pc.pop() as i16).into()
    }

    fn pop_bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        bytes.chunks_mut(2).for_each(|word| word.copy_from_slice(&self.pc.pop().to_le_bytes()));
        bytes
    }

    fn read(&mut self, from: FarPtr, count: u16) -> Vec<u8> {
        (0..count).map(|at| self.pc.read8(from.plus(at).linear())).collect()
    }

    fn write(&mut self, to: FarPtr, bytes: &[u8]) {
        self.pc.clock.charge(bytes.len() as u32);
        for (at, &byte) in (0..).zip(bytes) {
            self.pc.write8(to.plus(at).linear(), byte, self.probe);
        }
    }

    fn read_string(&mut self, from: FarPtr) -> Vec<u8> {
        let length = self.pc.read8(from.linear());
        self.read(from.plus(1), length.into())
    }

    fn pop_string(&mut self) -> Vec<u8> {
        let from = self.pc.pop_far();
        self.read_string(from)
    }

    fn write_string(&mut self, to: FarPtr, text: &[u8], longest: u8) {
        let text = &text[..text.len().min(longest.into())];
        self.write(to, &[text.len() as u8]);
        self.write(to.plus(1), text);
    }

    /// Where a string or set is to be returned. The caller takes that off the stack.
    fn result_place(&mut self) -> FarPtr {
        let to = self.pc.pop_far();
        self.pc.push_far(to);
        to
    }

    fn return_string(&mut self, text: &[u8]) {
        let to = self.result_place();
        self.write_string(to, text, u8::MAX);
    }

    fn return_word(&mut self, value: u16) {
        self.pc.cpu.set(Reg::Ax, value);
    }

    fn return_long(&mut self, value: i32) {
        set_result(self.pc, &value.to_le_bytes());
    }
}

/// The registers in which a function returns this many bytes, from the lowest word.
#[inline]
pub fn result_registers(size: usize) -> &'static [Reg] {
    match size {
        ..=2 => &[Reg::Ax],
        3..=4 => &[Reg::Ax, Reg::Dx],
        _ => &[Reg::Ax, Reg::Bx, Reg::Dx],
    }
}

fn set_result(pc: &mut Pc, bytes: &[u8]) {
    for (&register, &word) in result_registers(bytes.len()).iter().zip(bytes.as_chunks().0) {
        pc.cpu.set(register, u16::from_le_bytes(word));
    }
}
