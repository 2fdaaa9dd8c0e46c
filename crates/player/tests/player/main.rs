//! The player as a window, a command or a page drives it.

mod drafts;
mod galleries;
mod pictures;
mod playing;
mod races;
mod support;
mod timeline;
mod tours;
