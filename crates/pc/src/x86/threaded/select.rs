//! Which handler runs an instruction.

use iced_x86::ConditionCode;

use super::arithmetic::{
    self, IMMEDIATE, KEPT, KINDS, LAST, MEMORY, MEMORY_BYTE, REGISTER, REGISTER_BYTE, SIZES,
    TESTED, UNUSED, UPPER_BYTE, compute,
};
use super::control::{self, CONDITIONS};
use super::step::Handler;
use crate::address::Size;
use crate::cpu::Slot;
use crate::x86::op::{Kind, Op};

/// How an instruction is run, which also says what it may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Compute,
    /// The same on a word, from a byte.
    ComputeFromByte,
    LoadAddress,
    LoadString,
    StoreString,
    Push,
    Pop,
    Jump,
    CountDown,
    Interpret,
}

impl Way {
    pub fn of(op: &Op) -> Self {
        let is_word = op.size == Size::Word;
        let is_direct = !op.second.in_memory && op.second.slot == Slot::ZERO;
        match op.kind {
            _ if op.address.size != Size::Word || op.repeats => Self::Interpret,
            Kind::Shl | Kind::Shr | Kind::Sar if !is_direct || op.immediate & 31 == 0 => {
                Self::Interpret
            }
            // A load of CS is undefined, and acts as a jump.
            Kind::Mov | Kind::Pop if op.first.slot == crate::Seg::Cs.into() => Self::Interpret,
            kind if KINDS.contains(&kind) => Self::Compute,
            Kind::Lea if is_word => Self::LoadAddress,
            Kind::Lods => Self::LoadString,
            Kind::Stos => Self::StoreString,
            Kind::Push if is_word && !op.second.in_memory && !op.pushes_sp() => Self::Push,
            Kind::Pop if is_word && !op.first.in_memory => Self::Pop,
            Kind::JumpIf | Kind::Jump if is_direct => Self::Jump,
            Kind::Loop if op.condition == ConditionCode::None => Self::CountDown,
            _ => Self::Interpret,
        }
    }
}

/// Evaluates `$body` with `$name` a constant equal to `$value`, or to the last choice.
macro_rules! with_constant {
    ($name:ident: $type:ty = $value:expr, [$($choice:expr),*; $otherwise:expr], $body:expr) => {
        match $value {
            $(value if value == $choice => { const $name: $type = $choice; $body })*
            _ => { const $name: $type = $otherwise; $body }
        }
    };
}

/// `chained` says that the first operand is the register last written. `flags` is one of
/// [`UNUSED`], [`KEPT`] and [`TESTED`].
pub(super) fn handler(way: Way, op: &Op, chained: bool, flags: u8) -> Handler {
    let size = SIZES.iter().position(|&size| size == op.size).unwrap_or(1);
    match way {
        Way::Compute | Way::ComputeFromByte => computing(way, op, size, chained, flags),
        Way::LoadAddress => arithmetic::load_address,
        Way::LoadString => {
            with_constant!(S: usize = size, [0, 1; 2], arithmetic::load_string::<S, false>)
        }
        Way::StoreString => {
            with_constant!(S: usize = size, [0, 1; 2], arithmetic::store_string::<S, false>)
        }
        Way::Push => arithmetic::push,
        Way::Pop => arithmetic::pop,
        Way::Jump => {
            let condition = CONDITIONS.iter().position(|&it| it == op.condition).unwrap_or(0);
            with_constant!(C: usize = condition, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16; 0], control::jump_if::<C>)
        }
        Way::CountDown => control::count_down,
        Way::Interpret if never_stores(op) => control::interpret::<false>,
        Way::Interpret => control::interpret::<true>,
    }
}

fn never_stores(op: &Op) -> bool {
    use Kind::*;
    match op.kind {
        Mul | Imul | ImulInto | Div | Idiv | Widen | FillWithSign | LoadPointer | In | Out
        | Poll => true,
        Shl | Shr | Sar | Rotate | Xchg | Mov => !op.first.in_memory,
        _ => false,
    }
}

/// Only the combinations that instructions have are compiled.
fn computing(way: Way, op: &Op, size: usize, chained: bool, flags: u8) -> Handler {
    let kind = KINDS.iter().position(|&kind| kind == op.kind).unwrap_or(0);
    let size = if op.first.slot.shift != 0 { UPPER_BYTE } else { size };
    let first = match () {
        () if op.first.in_memory => MEMORY,
        () if chained => LAST,
        () => REGISTER,
    };
    let second = match () {
        () if op.second.in_memory => MEMORY,
        () if op.second.slot == Slot::ZERO => IMMEDIATE,
        () => REGISTER,
    };
    macro_rules! by_operands {
        ($kind:expr, $size:expr, $flags:expr) => {
            match second {
                MEMORY => with_constant!(F: u8 = first, [LAST; REGISTER], compute::<$kind, $size, F, MEMORY, $flags>),
                _ => with_constant!(F: u8 = first, [LAST, MEMORY; REGISTER], with_constant!(B: u8 = second, [IMMEDIATE; REGISTER], compute::<$kind, $size, F, B, $flags>)),
            }
        };
    }
    match (way, op.kind) {
        (Way::ComputeFromByte, _) => {
            with_constant!(K: usize = kind, [1; 0], with_constant!(F: u8 = first, [LAST; REGISTER], match second {
                MEMORY => compute::<K, 1, F, MEMORY_BYTE, UNUSED>,
                _ => compute::<K, 1, F, REGISTER_BYTE, UNUSED>,
            }))
        }
        (_, Kind::Mov) => {
            with_constant!(S: usize = size, [0, 1, 2; UPPER_BYTE], by_operands!(0, S, UNUSED))
        }
        _ if kind < 10 => with_constant!(K: usize = kind, [1, 2, 3, 4, 5, 6, 7, 8; 9],
            with_constant!(S: usize = size, [0, 1, 2; UPPER_BYTE],
                with_constant!(L: u8 = flags, [UNUSED, KEPT; TESTED], by_operands!(K, S, L)))),
        _ => with_constant!(K: usize = kind, [10, 11, 12, 13, 14, 15; 16],
            with_constant!(S: usize = size, [0, 1, 2; UPPER_BYTE],
                with_constant!(L: u8 = flags, [UNUSED, KEPT; TESTED],
                    with_constant!(F: u8 = first, [LAST, MEMORY; REGISTER], compute::<K, S, F, IMMEDIATE, L>)))),
    }
}
