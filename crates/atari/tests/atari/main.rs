//! The Atari, tested through its public interface.

mod archive;
mod devices;
mod display;
mod files;
mod keys;
mod language;
mod machine_code;
mod observation;
mod properties;
mod reference;
mod repair;
mod support;
