//! Sets. A variable stores only the bytes that its type needs; everything else has all 32.

use octant_machine::Probe;

use super::Runtime;
use crate::arithmetic::{Operator, SetBits};
use crate::{arithmetic, costs};

routines!(Sets: LoadSet, StoreSet, SetWith, SetWithRange, SetUnion, SetDifference, SetIntersection, SetWithin, SetsEqual);

impl<P: Probe> Runtime<'_, P> {
    fn pop_set(&mut self) -> SetBits {
        let from = self.pc.board.pop_far();
        std::array::from_fn(|at| self.pc.board.read8(from.plus(at as u16).linear()))
    }

    fn combine(&mut self, operator: Operator) -> SetBits {
        let (right, left) = (self.pop_set(), self.pop_set());
        arithmetic::set(operator, &left, &right)
    }

    pub(crate) fn sets(&mut self, routine: Sets) {
        self.pc.board.clock.charge(costs::RUNTIME_CALL);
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
                self.pc.board.clock.charge(size_of::<SetBits>() as u32);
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
