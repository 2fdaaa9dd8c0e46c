//! The command line. Nothing here needs a display, or starts Bevy unless it opens the window.

mod curate;
mod diff;
mod export;
mod list;
mod race;
mod run;
mod survey;

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use octant_archive::{Archive, Entry, Listing, Store};
use octant_host::{DataFolder, open_listing, open_or_built_in, path_in, path_named};
use octant_machine::Diagnostic;

use crate::args::{Cli, Command, WindowArgs};
use crate::terminal::{self, report};

/// How a command went, which is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Good = 0,
    /// The program failed, the listings differ, or the check found errors.
    Negative = 1,
    /// The command could not do what it was asked.
    Trouble = 2,
}

type Outcome = Result<Verdict, Diagnostic>;

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // The message may quote a file's name.
        Err(error) if error.use_stderr() => {
            report(error.render().to_string().trim_end());
            return ExitCode::from(Verdict::Trouble as u8);
        }
        Err(help) => help.exit(),
    };
    let verdict = dispatch(cli).unwrap_or_else(|problem| {
        report(problem);
        Verdict::Trouble
    });
    ExitCode::from(verdict as u8)
}

fn dispatch(cli: Cli) -> Outcome {
    let data = DataFolder::for_user()?;
    let context = Context { store: data.store(), path: cli.archive.as_deref() };
    match cli.command {
        None => open_window(&cli.window, cli.window.path.as_deref().or(context.path), data),
        Some(Command::List { json }) => list::run(&context, json),
        Some(Command::Run(args)) => run::run(&context, &args),
        Some(Command::Race(args)) => race::run(&context, &args),
        Some(Command::Diff(args)) => diff::run(&context, &args),
        Some(Command::Lineage { json }) => list::lineage(&context, json),
        Some(Command::Import(args)) => curate::import(&context, &args),
        Some(Command::Attach(args)) => curate::attach(&context, &args),
        Some(Command::Repair { file }) => curate::repair(&context, &file),
        Some(Command::Fingerprint { file }) => curate::fingerprint(&file),
        Some(Command::Init { dir }) => curate::init(&context, &dir),
        Some(Command::Check { path }) => {
            curate::check(&Context { path: path.as_deref().or(context.path), ..context })
        }
        Some(Command::Survey(args)) => survey::run(
            &Context { path: args.path.as_deref().or(context.path), ..context },
            &data,
            &args,
        ),
        Some(Command::Export(args)) => export::run(&context, &args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "octant", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
}

#[cfg(feature = "window")]
fn open_window(args: &WindowArgs, path: Option<&Path>, data: DataFolder) -> Outcome {
    crate::window::open(args, path, data).map(|()| Verdict::Good)
}

#[cfg(not(feature = "window"))]
fn open_window(_: &WindowArgs, _: Option<&Path>, _: DataFolder) -> Outcome {
    Err(crate::host::built_without_window())
}

fn print(text: impl Display) -> Outcome {
    terminal::print(text).map(|()| Verdict::Good)
}

fn print_data(bytes: impl AsRef<[u8]>) -> Outcome {
    terminal::print_data(bytes).map(|()| Verdict::Good)
}

/// The exhibit that a command is about.
struct Context<'a> {
    store: Store,
    path: Option<&'a Path>,
}

impl Context<'_> {
    /// Reports the errors for which something was left out of it.
    fn archive(&self) -> Result<Archive, Diagnostic> {
        let archive = open_or_built_in(self.path, &self.store)?;
        archive.problems().iter().filter(|problem| problem.is_error()).for_each(report);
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
            let path = path_named(name);
            if path.is_file() && !is_chosen_entry {
                let chosen = self.path.and_then(|_| archive.as_ref().ok());
                let inside = chosen.and_then(|archive| path_in(archive, &path));
                let is_it = |entry: &Entry| Some(&entry.file) == inside.as_ref();
                return match chosen.and_then(|archive| archive.all_entries().find(is_it)) {
                    Some(entry) => entry.own_listing(),
                    None => open_listing(&path, chosen, &self.store),
                };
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
