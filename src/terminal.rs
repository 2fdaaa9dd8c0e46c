//! Standard output and standard error. An archive's text must not act on a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use octant_host::Threads;
use octant_machine::{Diagnostic, DiagnosticKind};

/// Shorter work shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(1500);
const PROGRESS_STEPS: f64 = 1000.0;

/// With control characters spelled as JSON spells them, so that JSON keeps its meaning too.
/// Tabs and line ends stay.
fn escaped(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (character.is_control() && !matches!(character, '\n' | '\t')) {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A table or a message, which is escaped even in a pipe, since that often ends on a terminal.
pub fn print(text: impl Display) -> Result<(), Diagnostic> {
    write(escaped(&text.to_string()).as_bytes())
}

/// A listing, a patch, CSV or a guest's output: escaped on a terminal, and otherwise as it is.
pub fn print_data(bytes: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    if io::stdout().is_terminal() {
        return print(String::from_utf8_lossy(bytes.as_ref()));
    }
    write(bytes.as_ref())
}

/// A reader that has stopped listening, as `head` does, is no error.
fn write(bytes: &[u8]) -> Result<(), Diagnostic> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let message = format!("cannot write to standard output: {error}");
            Err(Diagnostic::error(DiagnosticKind::Io, message))
        }
        _ => Ok(()),
    }
}

/// To standard error, where a failure has nowhere left to be reported.
pub fn report(message: impl Display) {
    let _ = io::stderr().write_all(escaped(&format!("{message}\n")).as_bytes());
}

/// A bar on standard error, if that is a terminal and the work takes long. Dropping clears it.
pub struct Progress {
    verb: &'static str,
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub fn new(verb: &'static str) -> Self {
        Self { verb, started: Instant::now(), bar: OnceLock::new() }
    }

    /// `share` is from 0 to 1.
    pub fn show(&self, share: f64, detail: impl Display) {
        if self.started.elapsed() < PROGRESS_DELAY {
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg}");
            let bar = ProgressBar::new(PROGRESS_STEPS as u64).with_prefix(self.verb);
            bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_position((share * PROGRESS_STEPS) as u64);
        bar.set_message(detail.to_string());
    }
}

/// Runs `work` on every core, with a bar that counts the items.
pub fn with_progress<T>(verb: &'static str, work: impl FnOnce(&Threads) -> T) -> T {
    let progress = Progress::new(verb);
    let show = |done: usize, all: usize| {
        progress.show(done as f64 / all as f64, format_args!("{done} of {all}"));
    };
    work(&Threads::reporting(&show))
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.get().into_iter().for_each(ProgressBar::finish_and_clear);
    }
}
