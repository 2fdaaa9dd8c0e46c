//! The compiler and its machine, through the crate's public functions.

mod assembler;
mod coprocessor;
mod costs;
mod diagnostics;
mod executables;
mod finding;
mod language;
mod machine;
mod numbers;
mod programs;
mod properties;
mod support;
mod system;
mod topbench;
mod turbo3;
mod units;
