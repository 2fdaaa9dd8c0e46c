//! The 8087's instructions, and Borland's emulator of them.
//!
//! [`execute`] runs an instruction on a board's [`Fpu`](crate::fpu::Fpu). On a PC without the chip
//! the same code stands in for the emulator that a program would have brought along.

mod emulator;
mod instructions;

pub(crate) use emulator::{EMULATOR_VECTORS, emulate, report_exception};
pub use instructions::execute;
