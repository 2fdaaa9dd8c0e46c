//! The routines of the unit System that `system.pas` leaves to Rust.
//!
//! Each takes its arguments off the stack, last first. All but the [`blocks`] run in one step.

pub(crate) mod blocks;
pub(crate) mod files;
pub(crate) mod heap;
pub(crate) mod numbers;
pub(crate) mod sets;
pub(crate) mod strings;

use octant_machine::Probe;
use octant_pc::{Board, FarPtr, Pc, Reg};

use crate::costs;
use crate::crt::Crt;
use crate::fault::Fault;

routines!(Control: CheckIo, Raise, EndProgram, Finish);

/// The linear addresses of the System unit's variables that Rust code uses.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct SystemVariables {
    pub exit_code: u32,
    pub error_address: u32,
    pub in_out_result: u32,
    pub random_seed: u32,
    pub heap_start: u32,
    pub heap_end: u32,
    pub prefix_segment: u32,
}

/// How a primitive may leave, other than by returning.
#[derive(Clone, Copy, Debug)]
pub enum Termination {
    Fault(Fault),
    /// `Halt`, or the end of the program. The exit procedures are still to run.
    Halt(u16),
    /// They have run.
    Finished,
}

/// One call of a primitive.
pub(crate) struct Runtime<'a, P> {
    pub pc: &'a mut Pc,
    pub system: &'a SystemVariables,

    pub crt: &'a Crt,
    pub probe: &'a mut P,
}

impl<P: Probe> Runtime<'_, P> {
    pub(crate) fn control(&mut self, routine: Control) -> Result<(), Termination> {
        self.pc.board.spend(costs::IO_CHECK, 1);
        Err(match routine {
            Control::CheckIo => match self.pc.board.read16(self.system.in_out_result) {
                0 => return Ok(()),
                error => Termination::Fault(Fault::Number(error)),
            },
            Control::Raise => Termination::Fault(Fault::Number(self.pc.board.pop())),
            Control::EndProgram => Termination::Halt(self.pc.board.pop()),
            Control::Finish => Termination::Finished,
        })
    }

    /// Charges for so many of the library's string routines, which together take `bytes`.
    #[inline]
    fn charge_copies(&mut self, calls: u32, bytes: usize) {
        self.pc.board.spend(costs::STRING_CALL, calls);
        self.pc.board.spend(costs::BYTE, bytes as u32);
    }

    fn pop_integer(&mut self) -> i32 {
        (self.pc.board.pop() as i16).into()
    }

    fn pop_bytes<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        bytes
            .chunks_mut(2)
            .for_each(|word| word.copy_from_slice(&self.pc.board.pop().to_le_bytes()));
        bytes
    }

    #[inline]
    fn read(&mut self, from: FarPtr, bytes: &mut [u8]) {
        if let Some(place) = self.pc.board.plain_ram(from, bytes.len()) {
            return bytes.copy_from_slice(place);
        }
        for (at, byte) in (0..=u16::MAX).zip(bytes) {
            *byte = self.pc.board.read8(from.plus(at).linear());
        }
    }

    #[inline]
    fn write(&mut self, to: FarPtr, bytes: &[u8]) {
        if !P::ON
            && let Some(place) = self.pc.board.plain_ram(to, bytes.len())
        {
            return place.copy_from_slice(bytes);
        }
        for (at, &byte) in (0..).zip(bytes) {
            self.pc.board.write8(to.plus(at).linear(), byte, self.probe);
        }
    }

    /// Where a string or set is to be returned. The caller takes that off the stack.
    fn result_place(&mut self) -> FarPtr {
        let board = &self.pc.board;
        let [offset, segment] = [0, 2].map(|at| board.peek16(board.stack_top().plus(at).linear()));
        FarPtr::new(segment, offset)
    }

    fn return_word(&mut self, value: u16) {
        self.pc.board.cpu.set(Reg::Ax, value);
    }

    fn return_long(&mut self, value: i32) {
        set_result(&mut self.pc.board, &value.to_le_bytes());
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

fn set_result(board: &mut Board, bytes: &[u8]) {
    for (&register, &word) in result_registers(bytes.len()).iter().zip(bytes.as_chunks().0) {
        board.cpu.set(register, u16::from_le_bytes(word));
    }
}
