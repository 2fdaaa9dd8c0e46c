//! The computer on its own, driven through machine code, ports and native routines.
//! What is best said in Pascal is tested with the compiler, in its `units` tests.

mod library;
mod rig;
mod vga;
mod wild;
