//! The computer on its own, driven through machine code and ports.
//! What is best said in Pascal is tested with the compiler, in its `units` tests.

mod models;
mod support;
mod threaded;
mod vga;
