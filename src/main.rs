//! Octant: a desktop exhibit for old graphics source code.

mod args;
mod cli;
mod export;
mod host;
mod terminal;
#[cfg(feature = "window")]
mod window;

fn main() -> std::process::ExitCode {
    cli::main()
}
