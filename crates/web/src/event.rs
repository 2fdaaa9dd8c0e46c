//! What the page's script sends. `web/protocol.d.ts` has the same shapes.

use serde::Deserialize;

/// How the page was opened.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Visit {
    /// The address's query, with or without its `?`.
    pub query: String,
    /// What the reader last typed into this page's editor.
    pub draft: Option<String>,
    pub prefers_stillness: bool,
    pub has_touch: bool,
}

/// Asks for one frame.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Request {
    /// Real seconds since the last one.
    pub elapsed: f64,
    /// The room for one screen, in the display's pixels.
    pub room: [f32; 2],
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// On a button or a line of source.
    Click {
        id: String,
    },
    Input {
        id: String,
        value: String,
    },
    /// A `details` element opens or closes.
    Toggle {
        id: String,
        is_open: bool,
    },
    /// `key` and `code` are as in a `KeyboardEvent`.
    Key {
        key: String,
        code: String,
        is_down: bool,
    },
    /// `at` runs from 0 to 1 across and down the screen, and is `None` when the pointer has left.
    Pointer {
        screen: usize,
        at: Option<[f32; 2]>,
        buttons: u8,
        is_press: bool,
    },
    /// A screen has lost the focus.
    Blur,
}
