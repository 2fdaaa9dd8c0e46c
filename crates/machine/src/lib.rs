//! What Octant's two computers share: the [`Machine`] that both are, the [`Frame`] that both
//! show, and the [`Probe`] that watches either.
//!
//! An engine turns a [`Source`] and a [`Setup`] into a `Box<dyn Machine>`. Everything above the
//! engines (the window, the command line, races, rewinding) sees only that.

pub mod atascii;
mod charset;
mod diagnostic;
mod folder;
mod frame;
mod hash;
mod image;
mod input;
mod lexeme;
mod machine;
mod picture;
mod probe;
mod setup;
mod sound;
mod source;
mod time;
mod timeline;
mod trace;
mod unattended;

pub use charset::{Charset, CodePage};
pub use diagnostic::{Diagnostic, DiagnosticKind, Severity};
pub use folder::{DirectoryItem, FileIndex, Folder, FoundFile, MemoryFolder, short_name};
pub use frame::{Area, Frame, Monitor, Palette, Rgb};
pub use hash::StateHasher;
pub use image::Image;
pub use input::{Input, Joystick, Key, Keystroke};
pub use lexeme::{Lexeme, LexemeKind};
pub use machine::{Counters, Failure, FailureKind, Machine, Stop, Variable, VideoMemory};
pub use picture::Picture;
pub use probe::{Cell, NoProbe, Probe, Work};
pub use setup::{PascalDialect, Preload, Setup};
pub use sound::{SoundLog, SoundRegister, SoundRegisters, SoundUpdate, SoundWrite, pokey};
pub use source::{FileId, Site, SiteId, Source, SourceMap, Span};
pub use time::PeriodTime;
pub use timeline::{Direction, HISTORY_MEMORY, HostClock, Observer, Stride, Timeline};
pub use trace::{SiteProfile, Stamp, Trace};
pub use unattended::{run_unattended, run_unattended_with};
