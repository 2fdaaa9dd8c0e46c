//! The command line. Nothing here needs a display, or starts Bevy unless it opens the window.

mod archivist;
mod args;
mod diff;
mod export;
mod list;
mod race;
mod run;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use octant_archive::{Archive, Listing, Store};
use octant_machine::{Diagnostic, DiagnosticKind};

pub use self::args::WindowArgs;
use self::args::{Cli, Command};

/// How a command went, which is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Good = 0,
    /// The guest failed, the listings differ, or the check found errors.
    Negative = 1,
    /// The command could not do what it was asked.
    Trouble = 2,
}

type Outcome = Result<Verdict, Diagnostic>;

pub fn main() -> ExitCode {
    let verdict = dispatch(Cli::parse()).unwrap_or_else(|problem| {
        report(problem);
        Verdict::Trouble
    });
    ExitCode::from(verdict as u8)
}

fn dispatch(cli: Cli) -> Outcome {
    let context = Context { store: Store::for_user()?, path: cli.archive.as_deref() };
    match cli.command {
        None => {
            open_window(&cli.window, cli.window.path.as_deref().or(context.path), context.store)
        }
        Some(Command::List { json }) => list::run(&context, json),
        Some(Command::Run(args)) => run::run(&context, &args),
        Some(Command::Race(args)) => race::run(&context, &args),
        Some(Command::Diff(args)) => diff::run(&context, &args),
        Some(Command::Lineage { json }) => list::lineage(&context, json),
        Some(Command::Import(args)) => archivist::import(&context, &args),
        Some(Command::Repair { file }) => archivist::repair(&context, &file),
        Some(Command::Fingerprint { file }) => archivist::fingerprint(&file),
        Some(Command::Init { dir }) => archivist::init(&context, &dir),
        Some(Command::Check { path }) => {
            archivist::check(&Context { path: path.as_deref().or(context.path), ..context })
        }
        Some(Command::Export(args)) => export::run(&context, &args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "octant", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
}

#[cfg(feature = "window")]
fn open_window(args: &WindowArgs, path: Option<&Path>, store: Store) -> Outcome {
    crate::window::open(args, path, store).map(|()| Verdict::Good)
}

#[cfg(not(feature = "window"))]
fn open_window(_: &WindowArgs, _: Option<&Path>, _: Store) -> Outcome {
    Err(built_without_window())
}

#[cfg(not(feature = "window"))]
pub fn built_without_window() -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Host, "this build of Octant has no window and no CRT shader")
        .with_help("build it with the default features; `octant --help` lists what works without")
}

/// The exhibit that a command is about.
struct Context<'a> {
    store: Store,
    path: Option<&'a Path>,
}

impl Context<'_> {
    /// Reports what had to be left out of it.
    fn archive(&self) -> Result<Archive, Diagnostic> {
        let archive = Archive::open_or_built_in(self.path, &self.store)?;
        archive.problems().iter().for_each(report);
        Ok(archive)
    }

    /// An entry, or a file on disk.
    fn listings<'n>(
        &self,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Result<Vec<Listing>, Diagnostic> {
        let archive = std::cell::LazyCell::new(|| self.archive());
        let find = |name: &str| {
            let in_archive = || archive.clone()?.resolve(name);
            // The chosen exhibit knows more of its own files, such as what they preload.
            let is_chosen_entry = self.path.is_some() && in_archive().is_ok();
            if Path::new(name).is_file() && !is_chosen_entry {
                return Listing::of_file(Path::new(name), &self.store);
            }
            in_archive().map_err(|problem| match archive.as_ref().map(|a| a.entry(name)) {
                Ok(Err(_)) if name.contains(['.', '/', '\\']) && !name.contains('@') => {
                    Diagnostic {
                        message: format!("there is no file `{name}`, and {}", problem.message),
                        ..problem
                    }
                }
                _ => problem,
            })
        };
        names.into_iter().map(find).collect()
    }

    fn listing(&self, name: &str) -> Result<Listing, Diagnostic> {
        Ok(self.listings([name])?.remove(0))
    }
}

/// To standard output. A reader that has stopped listening, as `head` does, is no error.
fn print(text: impl Display) -> Outcome {
    match io::stdout().write_all(text.to_string().as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Diagnostic::error(
            DiagnosticKind::Io,
            format!("cannot write to standard output: {error}"),
        )),
        _ => Ok(Verdict::Good),
    }
}

/// To standard error, where a failure has nowhere left to be reported.
fn report(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}
