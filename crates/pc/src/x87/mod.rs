//! The 8087 and its successors up to the 80387, and Borland's emulator of it.
//!
//! [`Extended`] is a number, [`Alu`] calculates under a control word, [`Fpu`] adds the register
//! stack, and [`execute`] runs an instruction. On a PC without the chip the same code stands in for
//! the emulator that a program would have brought along.

mod alu;
mod emulator;
mod extended;
mod functions;
mod instructions;
mod state;
mod usual;

pub use alu::{Alu, Exception};
pub(crate) use emulator::{EMULATOR_VECTORS, emulate, report_exception};
pub use extended::Extended;
pub use instructions::execute;
pub use state::Fpu;
