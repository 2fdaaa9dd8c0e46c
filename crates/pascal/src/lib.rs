//! A compiler for Turbo Pascal 7 and 3, and the machine that runs its output on an emulated PC.
//!
//! ```
//! use octant_machine::{PeriodTime, Setup, Source, Stop};
//!
//! let source = Source::new("SQUARE.PAS", "var r: Integer; begin r := 182; WriteLn(r * r) end.");
//! let mut machine = octant_pascal::load(&source, &Setup::default()).unwrap();
//! assert_eq!(machine.run_until(PeriodTime::from_secs(1)), Stop::Ended);
//! assert_eq!(machine.output(), "-32412\n");
//! ```
//!
//! The way of a program: `lexer` → `compiler` (one pass, giving a `tree` for each expression) →
//! `generate` (`bytecode`, and an `image` of the PC's memory) → `vm`. The units and the number formats
//! are in `octant_runtime`.

mod bytecode;
mod compiler;
mod costs;
mod generate;
mod image;
mod layout;
mod lexer;
mod omf;
mod program;
mod tree;
mod types;
mod vm;

use octant_machine::{Diagnostic, Machine, Setup, Source};

pub use compiler::is_dialect_note;
pub use lexer::lexemes;
pub use octant_pc::load_executable;

/// Compiles a program, with the units and include files that it names from `setup.folder`, and
/// loads it into a PC.
pub fn load(source: &Source, setup: &Setup) -> Result<Box<dyn Machine>, Diagnostic> {
    // The compiler recurses as deep as the program nests, so it gets a stack of a known size.
    let (program, pc) = stacker::grow(compiler::STACK_SIZE, || compiler::compile(source, setup))?;
    Ok(Box::new(vm::Vm::new(program, pc)))
}
