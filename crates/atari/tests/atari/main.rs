//! The Atari, tested through its public interface.

mod archive;
mod reference;
mod support;
