//! Sets. A variable stores only the bytes that its type needs; everything else has all 32.
//!
//! The compiler charges for these, since Turbo Pascal calls no routine for a set that fits a word.

use octant_machine::Probe;

use super::Runtime;
use crate::arithmetic::{self, Operator, SetBits};

routines!(Sets: LoadSet, StoreSet, ChangeMember, SetWith, SetWithRange, SetUnion, SetDifference, SetIntersection, SetWithin, SetsEqual);

impl<P: Probe> Runtime<'_, P> {
    fn pop_set(&mut self) -> SetBits {
        let (from, mut set) = (self.pc.board.pop_far(), SetBits::default());
        self.read(from, &mut set);
        set
    }

    fn combine(&mut self, operator: Operator) -> SetBits {
        let (right, left) = (self.pop_set(), self.pop_set());
        arithmetic::set(operator, &left, &right)
    }

    pub(crate) fn sets(&mut self, routine: Sets) {
        let result = match routine {
            Sets::LoadSet => {
                let (count, first, stored) =
                    (self.pc.board.pop(), self.pc.board.pop(), self.pop_set());
                std::array::from_fn(|at| {
                    at.checked_sub(first.into())
                        .filter(|&at| at < count.into())
                        .map_or(0, |at| stored[at])
                })
            }
            Sets::StoreSet => {
                let (count, first, place, set) = (
                    self.pc.board.pop(),
                    self.pc.board.pop(),
                    self.pc.board.pop_far(),
                    self.pop_set(),
                );
                let stored = set.get(first.into()..).and_then(|rest| rest.get(..count.into()));
                return self.write(place, stored.unwrap_or_default());
            }
            Sets::ChangeMember => {
                let [count, first, includes, member] = [(); 4].map(|()| self.pc.board.pop() as u8);
                let place = self.pc.board.pop_far();
                if let Some(at) = (member / 8).checked_sub(first).filter(|&at| at < count) {
                    let (place, bit) = (place.plus(at.into()), 1 << (member % 8));
                    let others = self.pc.board.read8(place.linear()) & !bit;
                    self.write(place, &[if includes != 0 { others | bit } else { others }]);
                }
                return;
            }
            Sets::SetWith | Sets::SetWithRange => {
                let last = self.pc.board.pop() as u8;
                let first = if routine == Sets::SetWith { last } else { self.pc.board.pop() as u8 };
                let mut set = self.pop_set();
                (first..=last).for_each(|member| set[usize::from(member / 8)] |= 1 << (member % 8));
                set
            }
            Sets::SetUnion => self.combine(Operator::Add),
            Sets::SetDifference => self.combine(Operator::Subtract),
            Sets::SetIntersection => self.combine(Operator::Multiply),
            Sets::SetWithin | Sets::SetsEqual => {
                let holds = match routine {
                    Sets::SetWithin => self.combine(Operator::Subtract) == SetBits::default(),
                    _ => self.pop_set() == self.pop_set(),
                };
                return self.return_word(holds.into());
            }
        };
        let to = self.result_place();
        self.write(to, &result);
    }
}
