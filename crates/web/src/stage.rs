//! What a page tells its player to play.

use octant_archive::{Cue, Excerpt, Race};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stage {
    pub subject: Subject,
    pub cue: Cue,
    pub excerpt: Excerpt,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Subject {
    /// `ID@VERSION`.
    Entry(String),
    Race(Race),
}

impl Stage {
    /// Of the contents that the excerpt needs, in the order in which the page fetches them.
    pub fn content_keys(&self) -> impl Iterator<Item = &String> {
        self.excerpt.files().map(|(_, key)| key)
    }
}
