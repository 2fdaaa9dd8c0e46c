//! The numbers and registers of the 8087 and its successors up to the 80387.
//!
//! [`Extended`] is a number, [`Alu`] calculates under a control word, and [`Fpu`] adds the register
//! stack.

mod alu;
mod decimal;
mod emulated;
mod extended;
mod functions;
mod state;
mod usual;

pub use alu::{Alu, Exception};
pub use extended::Extended;
pub use state::Fpu;
pub(crate) use state::{C0, C1, C3};
