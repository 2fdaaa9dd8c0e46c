//! What the player sends back: changes to the page's elements, and new pictures.

use std::collections::HashMap;
use std::sync::Arc;

use maud::Markup;
use octant_crt::ScreenImage;
use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Default, Serialize)]
pub struct Update {
    /// An element's id, one of its properties, and the value. A page may lack the element.
    pub changes: Vec<(String, &'static str, Value)>,
    /// The line of source to scroll to.
    pub reveal: Option<String>,
    pub focus: Option<&'static str>,
    /// The query of the link that the reader has asked for.
    pub link: Option<String>,
    pub needs_frame: bool,
    /// For each screen, its picture if that has changed.
    #[serde(skip)]
    pub screens: Vec<Option<ScreenImage>>,
}

/// Builds each update, and leaves out what the page has already.
#[derive(Default)]
pub(crate) struct Document {
    pub next: Update,
    known: HashMap<(String, &'static str), Value>,
    screens: Vec<Option<ScreenImage>>,
}

impl Document {
    pub fn set(&mut self, id: &str, property: &'static str, value: impl Into<Value>) {
        let value = value.into();
        if self.known.insert((id.to_owned(), property), value.clone()).as_ref() != Some(&value) {
            self.force(id, property, value);
        }
    }

    /// For what the reader can change too, so that the page's value is not known.
    pub fn force(&mut self, id: &str, property: &'static str, value: impl Into<Value>) {
        self.next.changes.push((id.to_owned(), property, value.into()));
    }

    pub fn text(&mut self, id: &str, text: impl Into<String>) {
        self.set(id, "textContent", text.into());
    }

    pub fn pressed(&mut self, id: &str, is_pressed: bool) {
        self.set(id, "ariaPressed", is_pressed.to_string());
    }

    /// Gives an element new children, so everything is sent again after it.
    pub fn replace(&mut self, id: &str, markup: Markup) {
        self.known.clear();
        self.force(id, "innerHTML", markup.into_string());
    }

    /// Call it for each screen in turn.
    pub fn screen(&mut self, image: Option<ScreenImage>) {
        let index = self.next.screens.len();
        self.screens.resize(self.screens.len().max(index + 1), None);
        let changed =
            image.filter(|new| !self.screens[index].as_ref().is_some_and(|old| is_same(old, new)));
        if changed.is_some() {
            self.screens[index].clone_from(&changed);
        }
        self.next.screens.push(changed);
    }
}

/// As `==`, which in WebAssembly would compare the frames a byte at a time.
fn is_same(old: &ScreenImage, new: &ScreenImage) -> bool {
    let bytes_are_same = |old: &[u8], new: &[u8]| {
        let ((words, rest), (new_words, new_rest)) = (old.as_chunks(), new.as_chunks());
        let is_same = |(&a, &b)| u128::from_ne_bytes(a) == u128::from_ne_bytes(b);
        words.len() == new_words.len()
            && words.iter().zip(new_words).all(is_same)
            && rest == new_rest
    };
    let (a, b) = (&old.frame, &new.frame);
    let frames_are_same = || {
        (a.width, a.monitor) == (b.width, b.monitor)
            && bytes_are_same(&a.indices, &b.indices)
            && bytes_are_same(
                a.palettes.as_flattened().as_flattened(),
                b.palettes.as_flattened().as_flattened(),
            )
    };
    (old.size, old.look, old.zoom, &old.marked) == (new.size, new.look, new.zoom, &new.marked)
        && (Arc::ptr_eq(a, b) || frames_are_same())
}
