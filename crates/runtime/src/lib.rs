//! Turbo Pascal's run-time library: its number formats, and the units System, Crt, Dos, Graph,
//! Printer, Strings, Overlay and jmodex.
//!
//! A unit is Pascal text ([`BUILTIN_UNITS`]) over routines written in Rust ([`Native`]). The
//! compiler reads the first, and its virtual machine calls the second through a [`Library`].

/// Declares native routines, each named as in Pascal but for case and underscores.
macro_rules! routines {
    ($group:ident: $($name:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(clippy::enum_variant_names)]
        pub enum $group { $($name),* }

        impl $group {
            pub(crate) const ALL: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),*];
        }
    };
}

mod arguments;
pub mod arithmetic;
pub mod costs;
mod crt;
mod dos;
mod fault;
mod graph;
mod jmodex;
mod library;
mod native;
pub mod real;
mod scheduler;
mod system;
mod task;
mod units;

pub use fault::Fault;
pub use library::{Library, Progress};
pub use native::Native;
pub use system::sets::Sets as SetRoutine;
pub use system::{SystemVariables, Termination, result_registers};
pub use units::{BUILTIN_UNITS, BuiltinUnit, SYSTEM_SOURCE, builtin_unit};
