//! What the player sends back: changes to the page's elements, and new pictures.

use std::collections::HashMap;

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
        let changed = image.filter(|image| self.screens[index].as_ref() != Some(image));
        if changed.is_some() {
            self.screens[index].clone_from(&changed);
        }
        self.next.screens.push(changed);
    }
}
