//! The player in an exported page.
//!
//! A page holds a [`Stage`]. Its script sends each [`Request`] to a [`Player`] in a worker, and
//! applies the [`Update`] that comes back. All decisions are made here, where tests reach them
//! without a browser.

#[cfg(feature = "browser")]
mod browser;
mod entry;
mod event;
mod input;
mod link;
pub mod markup;
mod player;
mod race;
mod source;
mod stage;
mod update;

pub use event::{Event, Request, Visit};
pub use player::Player;
pub use stage::{Stage, Subject};
pub use update::Update;
