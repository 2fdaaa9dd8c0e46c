//! Strings with a length byte.

use std::ops::{Deref, Range};

use octant_machine::Probe;
use octant_pc::FarPtr;

use super::Runtime;
use crate::costs;

routines!(Strings: Copy, Delete, Insert, Pos, StoreString, JoinStrings, JoinChar, CompareStrings, CharString, ArrayString);

/// A copy of a string, which takes nothing from the host's heap. What does not fit is dropped.
pub(super) struct Text {
    length: u8,
    characters: [u8; 255],
}

impl Text {
    pub const EMPTY: Self = Self { length: 0, characters: [0; 255] };

    /// Lengthens it by as many of `count` characters as fit, for the caller to fill in.
    #[inline]
    pub fn grow(&mut self, count: usize) -> &mut [u8] {
        let start = usize::from(self.length);
        self.length = (start + count).min(self.characters.len()) as u8;
        &mut self.characters[start..self.length.into()]
    }

    #[inline]
    pub fn append(&mut self, characters: &[u8]) {
        let place = self.grow(characters.len());
        place.copy_from_slice(&characters[..place.len()]);
    }
}

impl Deref for Text {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.characters[..self.length.into()]
    }
}

/// The characters from `index` on, counted from 1, and at most `count` of them.
fn substring_range(length: usize, index: i32, count: i32) -> Range<usize> {
    let start = ((index.max(1) - 1) as usize).min(length);
    start..(start + count.max(0) as usize).min(length)
}

impl<P: Probe> Runtime<'_, P> {
    /// Appends the string at `from`, and returns its length.
    #[inline]
    fn read_string(&mut self, from: FarPtr, onto: &mut Text) -> usize {
        let length = self.pc.board.read8(from.linear()).into();
        self.read(from.plus(1), onto.grow(length));
        length
    }

    #[inline(always)]
    pub(super) fn pop_string(&mut self) -> Text {
        let (from, mut text) = (self.pc.board.pop_far(), Text::EMPTY);
        self.read_string(from, &mut text);
        text
    }

    #[inline]
    fn write_string(&mut self, to: FarPtr, text: &[u8], longest: u8) {
        let text = &text[..text.len().min(longest.into())];
        self.pc.board.write8(to.linear(), text.len() as u8, self.probe);
        self.write(to.plus(1), text);
    }

    pub(super) fn return_string(&mut self, text: &[u8]) {
        let to = self.result_place();
        self.write_string(to, text, u8::MAX);
    }

    /// Replaces `count` characters of the string at `place`, from `index` on.
    fn splice(&mut self, place: FarPtr, [index, count]: [i32; 2], inserted: &[u8], longest: u8) {
        let (mut old, mut new) = (Text::EMPTY, Text::EMPTY);
        let range = substring_range(self.read_string(place, &mut old), index, count);
        [&old[..range.start], inserted, &old[range.end..]]
            .into_iter()
            .for_each(|it| new.append(it));
        self.write_string(place, &new, longest);
        self.pc.board.spend(costs::SPLICE, 1);
        self.charge_copies(1, 3 * new.len());
    }

    pub(crate) fn strings(&mut self, routine: Strings) {
        let mut text = Text::EMPTY;
        match routine {
            Strings::Copy => {
                let (count, index, from) =
                    (self.pop_integer(), self.pop_integer(), self.pc.board.pop_far());
                let range = substring_range(self.read_string(from, &mut text), index, count);
                self.charge_copies(1, range.len() + costs::BOUNDS_IN_BYTES);
                self.return_string(&text[range]);
            }
            Strings::Delete => {
                let (count, index, place) =
                    (self.pop_integer(), self.pop_integer(), self.pc.board.pop_far());
                self.splice(place, [index, count], &[], u8::MAX);
            }
            Strings::Insert => {
                let (index, longest, place) =
                    (self.pop_integer(), self.pc.board.pop(), self.pc.board.pop_far());
                let inserted = self.pop_string();
                self.splice(place, [index, 0], &inserted, longest as u8);
            }
            Strings::Pos => {
                let (from, part) = (self.pc.board.pop_far(), self.pop_string());
                self.read_string(from, &mut text);
                let found = part.first().and_then(|&first| {
                    text.windows(part.len()).position(|it| it[0] == first && *it == *part)
                });
                self.charge_copies(1, found.unwrap_or(text.len()) * 5 / 4 + costs::BOUNDS_IN_BYTES);
                self.return_word(found.map_or(0, |at| at as u16 + 1));
            }
            Strings::StoreString => {
                let (longest, place, from) =
                    (self.pc.board.pop(), self.pc.board.pop_far(), self.pc.board.pop_far());
                let length = self.read_string(from, &mut text);
                self.charge_copies(1, length.min(longest.into()));
                self.write_string(place, &text, longest as u8);
            }
            Strings::JoinStrings | Strings::JoinChar => {
                let is_char = routine == Strings::JoinChar;
                let right = if is_char {
                    self.pc.board.pop().into()
                } else {
                    u32::from(self.pc.board.pop_far())
                };
                let left = self.pc.board.pop_far();
                let length = self.read_string(left, &mut text);
                // Turbo Pascal first copies the left one to where the result goes, and makes a
                // string of a character.
                if left != self.result_place() {
                    self.charge_copies(1, length);
                }
                if is_char {
                    text.append(&[right as u8]);
                } else {
                    self.read_string(right.into(), &mut text);
                }
                self.charge_copies(1 + u32::from(is_char), text.len() - length);
                self.return_string(&text);
            }
            Strings::CompareStrings => {
                let (right, left) = (self.pop_string(), self.pc.board.pop_far());
                self.read_string(left, &mut text);
                let alike = text.iter().zip(&*right).take_while(|(left, right)| left == right);
                self.charge_copies(1, 3 * alike.count() / 2);
                self.return_word((*text).cmp(&right) as i16 as u16);
            }
            Strings::CharString => {
                let character = self.pc.board.pop() as u8;
                self.charge_copies(1, 0);
                self.return_string(&[character]);
            }
            Strings::ArrayString => {
                let (count, from) = (self.pc.board.pop(), self.pc.board.pop_far());
                self.read(from, text.grow(count.into()));
                self.charge_copies(1, text.len());
                self.return_string(&text);
            }
        }
    }
}
