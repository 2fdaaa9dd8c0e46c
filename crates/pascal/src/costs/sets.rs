//! The time of operations on sets. Turbo Pascal works on one of up to 16 members in a register, and
//! on any other by copying it to the stack and calling a routine.

use octant_pc::mix;
use octant_pc::timing::{Form, Mix};
use octant_runtime::SetRoutine;

use super::{Cost, Costs};
use crate::tree::{Call, Callee, Expr, Kind};

/// Loading or storing all 32 bytes.
const COPY: Mix = mix!(1.5 Short, 7 Register, 6 Memory, 2 Far, 32 Moved);
/// Combining two sets word by word, or testing whether one is within the other.
const COMBINE: Mix = mix!(1 Short, 5 Register, 22 Memory, 15 Loop, 2 Far, 32 Text);
const COMPARE: Mix = mix!(1 Short, 3 Register, 1 Constant, 5 Memory, 2 Far, 28 Moved);
/// Finding a member's byte and bit, and using them.
pub(super) const MEMBER: Mix = mix!(11 Register, 1 Memory, 2 Shift, 6 ShiftedBit, 2 Branch, 2 Far);
/// Of a dozen members.
const RANGE: Mix = mix!(20 Register, 14 Constant, 20 Memory, 14 Shift, 12 Jump, 2 Far);

fn set_call(value: &Expr) -> Option<(SetRoutine, &[Expr])> {
    let Kind::Call(call) = &value.kind else { return None };
    routine_of(call).map(|routine| (routine, &call.arguments[..]))
}

fn routine_of(call: &Call) -> Option<SetRoutine> {
    if let Callee::Native(native) = call.callee { native.set_routine() } else { None }
}

/// Whether the last two arguments, a first byte and a count, lie within a word.
fn is_word(arguments: &[Expr]) -> bool {
    arguments.iter().rev().take(2).filter_map(Expr::ordinal).sum::<i32>() <= 2
}

/// A set that is passed by address.
fn passed(argument: &Expr) -> &Expr {
    if let Kind::AddressOf(set) = &argument.kind { set } else { argument }
}

impl Costs {
    /// Getting a set into AX, if it fits.
    fn small_set(self, set: &Expr) -> Option<Cost> {
        use SetRoutine::*;
        let (set, step) = (passed(set), self.plain(Form::Arithmetic, 3));
        if let Some(bits) = set.set() {
            return bits[2..].iter().all(|&byte| byte == 0).then_some(step);
        }
        match set_call(set)? {
            (LoadSet, arguments) if is_word(arguments) => {
                Some(self.locate(passed(&arguments[0])) + self.routine(const { mix!(1 Memory) }))
            }
            (SetUnion | SetDifference | SetIntersection, [left, right]) => {
                Some(self.small_set(left)? + self.small_set(right)?)
            }
            _ => None,
        }
    }

    /// The whole of a call of one of the routines for sets.
    pub(super) fn set_call(self, call: &Call) -> Option<Cost> {
        use SetRoutine::*;
        let (routine, arguments) = (routine_of(call)?, &call.arguments[..]);
        let small = match (routine, arguments) {
            (StoreSet, [source, place, ..]) if is_word(arguments) => self
                .small_set(source)
                .map(|it| it + self.locate(passed(place)) + self.routine(const { mix!(1 Memory) })),
            (ChangeMember, [place, member, ..]) if is_word(arguments) => {
                Some(self.locate(passed(place)) + self.load(member) + self.shift(4))
            }
            (SetWithin | SetsEqual, [left, right]) => {
                self.small_set(left).zip(self.small_set(right)).map(|(left, right)| left + right)
            }
            _ => None,
        };
        let on_stack = |set: &Expr| match set_call(passed(set)) {
            Some(_) => self.load(passed(set)),
            None => self.locate(passed(set)) + self.push_address() * 2 + self.routine(COPY),
        };
        let in_place = |set: &Expr| self.locate(passed(set)) + self.push_address();
        Some(small.unwrap_or_else(|| match (routine, arguments) {
            (LoadSet | StoreSet, [set, ..]) => {
                in_place(set) + self.push_address() + self.routine(COPY)
            }
            (ChangeMember, [set, member, ..]) => {
                self.locate(passed(set)) + self.load(member) + self.routine(MEMBER)
            }
            (SetWith, [set, member]) => on_stack(set) + self.load(member) + self.routine(MEMBER),
            (SetWithRange, [set, low, high]) => {
                on_stack(set) + self.load(low) + self.load(high) + self.routine(RANGE)
            }
            (SetsEqual, [left, right]) => in_place(left) + in_place(right) + self.routine(COMPARE),
            (SetWithin, [left, right]) => in_place(left) + in_place(right) + self.routine(COMBINE),
            (_, [left, right]) => on_stack(left) + in_place(right) + self.routine(COMBINE),
            _ => Cost::FREE,
        }))
    }
}
