//! A real-mode x86 core, from the 8086's instructions to the 386's.
//!
//! iced-x86 decodes an instruction once, into an [`op::Op`] that is kept in a cache. The
//! interpreter runs those, and code that runs often becomes [`threaded`] code. There are no
//! segment limits, no protected mode and no coprocessor.

mod alu;
mod cache;
mod cost;
mod decode;
mod execute;
mod op;
mod operands;
mod rare;
mod run;
mod strings;
mod threaded;

pub use cache::CodeSites;
pub(crate) use run::{DecodeCache, run};
