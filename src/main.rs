//! Octant: a desktop exhibit for old graphics source code.

mod cli;
mod export;
mod host;
#[cfg(feature = "window")]
mod window;

fn main() -> std::process::ExitCode {
    cli::main()
}
