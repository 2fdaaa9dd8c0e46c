//! Strings with a length byte.

use octant_machine::Probe;

use super::Runtime;
use crate::costs;

routines!(Strings: Copy, Delete, Insert, Pos, StoreString, JoinStrings, JoinChar, CompareStrings, CharString, ArrayString);

/// The characters from `index` on, counted from 1, and at most `count` of them.
fn substring_range(length: usize, index: i32, count: i32) -> std::ops::Range<usize> {
    let start = ((index.max(1) - 1) as usize).min(length);
    start..(start + count.max(0) as usize).min(length)
}

impl<P: Probe> Runtime<'_, P> {
    pub(crate) fn strings(&mut self, routine: Strings) {
        let splices = matches!(routine, Strings::Delete | Strings::Insert);
        self.pc.board.clock.charge(costs::RUNTIME_CALL + u32::from(splices) * costs::SPLICE);
        match routine {
            Strings::Copy => {
                let (count, index, text) =
                    (self.pop_integer(), self.pop_integer(), self.pop_string());
                self.return_string(&text[substring_range(text.len(), index, count)]);
            }
            Strings::Delete => {
                let (count, index, place) =
                    (self.pop_integer(), self.pop_integer(), self.pc.board.pop_far());
                let mut text = self.read_string(place);
                text.drain(substring_range(text.len(), index, count));
                self.write_string(place, &text, u8::MAX);
            }
            Strings::Insert => {
                let (index, longest, place) =
                    (self.pop_integer(), self.pc.board.pop(), self.pc.board.pop_far());
                let (inserted, mut text) = (self.pop_string(), self.read_string(place));
                text.splice(substring_range(text.len(), index, 0), inserted);
                self.write_string(place, &text, longest as u8);
            }
            Strings::Pos => {
                let (text, part) = (self.pop_string(), self.pop_string());
                let found = text.windows(part.len().max(1)).position(|window| window == part);
                self.pc.board.clock.charge(found.unwrap_or(text.len()) as u32);
                self.return_word(found.map_or(0, |at| at as u16 + 1));
            }
            Strings::StoreString => {
                let (longest, place, text) =
                    (self.pc.board.pop(), self.pc.board.pop_far(), self.pop_string());
                self.write_string(place, &text, longest as u8);
            }
            Strings::JoinStrings | Strings::JoinChar => {
                let right = if routine == Strings::JoinChar {
                    vec![self.pc.board.pop() as u8]
                } else {
                    self.pop_string()
                };
                let mut text = self.pop_string();
                text.extend(right);
                self.return_string(&text);
            }
            Strings::CompareStrings => {
                let (right, left) = (self.pop_string(), self.pop_string());
                self.pc.board.clock.charge(
                    left.iter().zip(&right).take_while(|(left, right)| left == right).count()
                        as u32,
                );
                self.return_word(left.cmp(&right) as i16 as u16);
            }
            Strings::CharString => {
                let character = self.pc.board.pop() as u8;
                self.return_string(&[character]);
            }
            Strings::ArrayString => {
                let (count, from) = (self.pc.board.pop(), self.pc.board.pop_far());
                let text = self.read(from, count.min(u8::MAX.into()));
                self.return_string(&text);
            }
        }
    }
}
