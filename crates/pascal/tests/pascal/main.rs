//! The compiler and its machine, through the crate's public functions.

mod assembler;
mod costs;
mod diagnostics;
mod language;
mod machine;
mod numbers;
mod programs;
mod properties;
mod support;
mod system;
mod units;
