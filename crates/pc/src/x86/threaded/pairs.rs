//! The commonest steps of inner loops, any two of which run as one handler. That saves the host a
//! jump through a pointer.

use super::arithmetic::{
    IMMEDIATE, IS_SMALL, KEPT, KINDS, MEMORY, NOTED, REGISTER, TESTED, UNUSED, compute,
};
use super::control::count_down;
use super::select::{Way, operand_forms, with_constant};
use super::step::{Any, Exit, Handler, Step, Then};
use super::strings::{load_string, store_string};
use crate::board::Board;
use crate::x86::op::{Kind, Op};

const BYTE: usize = 0;
const WORD: usize = 1;

const fn number_of(kind: Kind) -> usize {
    let mut at = 0;
    while KINDS[at] as u8 != kind as u8 {
        at += 1;
    }
    at
}

macro_rules! parts {
    ($($number:literal: $kind:ident $size:ident $first:ident $second:ident $flags:ident,)*) => {
        /// Which part an instruction is, if any. `flags` is as for [`handler`](super::select::handler).
        #[cfg_attr(target_family = "wasm", allow(unreachable_patterns))]
        pub(super) fn part_of(way: Way, op: &Op, flags: u8) -> Option<usize> {
            match (way, op.kind, operand_forms(op), flags) {
                (Way::CountDown, ..) => Some(COUNT_DOWN),
                (Way::LoadString, _, (BYTE, ..), _) => Some(LOAD_STRING),
                (Way::StoreString, _, (BYTE, ..), _) => Some(STORE_STRING),
                $((Way::Compute, Kind::$kind, ($size, $first, $second), $flags) => Some($number),)*
                _ => None,
            }
        }

        #[inline(always)]
        fn part<const PART: usize, T: Then>(board: &mut Board, steps: &[Step], last: u32) -> Exit {
            match PART {
                LOAD_STRING => load_string::<BYTE, false, T>(board, steps, last),
                STORE_STRING => store_string::<BYTE, T>(board, steps, last),
                $($number => compute::<{ number_of(Kind::$kind) }, $size, $first, $second, $flags, T>(board, steps, last),)*
                _ => count_down(board, steps, last),
            }
        }
    };
}

const LOAD_STRING: usize = 0;
const STORE_STRING: usize = 1;
parts! {
    2: Mov WORD REGISTER REGISTER UNUSED,
    3: Mov WORD REGISTER MEMORY UNUSED,
    4: Mov BYTE REGISTER REGISTER UNUSED,
    5: Mov BYTE REGISTER MEMORY UNUSED,
    6: Mov BYTE MEMORY REGISTER UNUSED,
    7: Add WORD REGISTER REGISTER UNUSED,
    8: Add WORD REGISTER REGISTER NOTED,
    9: Add WORD REGISTER REGISTER KEPT,
    10: Add WORD REGISTER MEMORY UNUSED,
    11: Inc WORD REGISTER IMMEDIATE UNUSED,
    12: Inc WORD REGISTER IMMEDIATE NOTED,
    13: Shl WORD REGISTER IMMEDIATE UNUSED,
    14: Shr WORD REGISTER IMMEDIATE UNUSED,
    // These and `loop` may jump, so they only come second.
    15: Dec WORD REGISTER IMMEDIATE TESTED,
    16: Test BYTE REGISTER IMMEDIATE TESTED,
    17: Cmp BYTE REGISTER IMMEDIATE TESTED,
}
const FIRST_TO_JUMP: usize = 15;
const COUNT_DOWN: usize = 18;

struct Second<const PART: usize>;

impl<const PART: usize> Then for Second<PART> {
    #[inline(always)]
    fn go(board: &mut Board, steps: &[Step], last: u32) -> Exit {
        part::<PART, Any>(board, steps, last)
    }
}

/// A handler for the first of two parts that runs both.
pub(super) fn pair(first: usize, second: usize) -> Option<Handler> {
    (!IS_SMALL && first < FIRST_TO_JUMP).then(|| {
        with_constant!(A: usize = first, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13; 14],
            with_constant!(B: usize = second, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17; 18],
                part::<A, Second<B>> as Handler))
    })
}
