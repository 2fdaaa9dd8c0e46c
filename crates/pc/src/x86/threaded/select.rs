//! Which handler runs an instruction.

use iced_x86::{ConditionCode, Mnemonic};

use super::arithmetic::{
    self, IMMEDIATE, KEPT, KINDS, MEMORY, MEMORY_BYTE, NOTED, REGISTER, REGISTER_BYTE, SIZES,
    TESTED, UNUSED, UPPER_BYTE, compute,
};
use super::control::{self, CONDITIONS};
use super::registers::{self, ROTATIONS};
use super::step::{Any, Handler};
use super::strings;
use crate::address::Size;
use crate::cpu::Slot;
use crate::x86::op::{Detail, Kind, Op};

/// How an instruction is run, which also says what it may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    Compute,
    /// The same on a word, from a byte.
    ComputeFromByte,
    LoadAddress,
    LoadString,
    StoreString,
    MoveString,
    Rotate,
    Exchange,
    Multiply,
    FillWithSign,
    SetDirection,
    LeaveFrame,
    Call,
    Return,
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
            Kind::Movs => Self::MoveString,
            Kind::Rotate if !op.first.in_memory && is_direct && op.immediate & 31 != 0 => {
                Self::Rotate
            }
            Kind::Xchg if !op.first.in_memory => Self::Exchange,
            Kind::Mul | Kind::Imul if is_word && !op.first.in_memory => Self::Multiply,
            Kind::FillWithSign if is_word => Self::FillWithSign,
            Kind::Call if is_word && is_direct => Self::Call,
            Kind::Return | Kind::ReturnFar if is_word => Self::Return,
            Kind::Rare if matches!(op.detail, Detail::Rare(Mnemonic::Cld | Mnemonic::Std)) => {
                Self::SetDirection
            }
            Kind::Rare if op.detail == Detail::Rare(Mnemonic::Leave) => Self::LeaveFrame,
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

pub(super) use with_constant;

/// `flags` is one of [`UNUSED`], [`KEPT`], [`NOTED`] and [`TESTED`].
pub(super) fn handler(way: Way, op: &Op, flags: u8) -> Handler {
    let size = SIZES.iter().position(|&size| size == op.size).unwrap_or(1);
    match way {
        Way::Compute | Way::ComputeFromByte => computing(way, op, flags),
        Way::LoadAddress => arithmetic::load_address,
        Way::LoadString => {
            with_constant!(S: usize = size, [0, 1; 2], strings::load_string::<S, false, Any>)
        }
        Way::StoreString => {
            with_constant!(S: usize = size, [0, 1; 2], strings::store_string::<S, Any>)
        }
        Way::MoveString => with_constant!(S: usize = size, [0, 1; 2], strings::move_string::<S>),
        Way::Rotate => {
            let rotation =
                ROTATIONS.iter().position(|&it| op.detail == Detail::Rotation(it)).unwrap_or(0);
            with_constant!(R: usize = rotation, [0, 1, 2; 3], with_constant!(S: usize = size, [0, 1; 2],
                with_constant!(O: bool = op.immediate == 1, [true; false], registers::rotate::<R, S, O>)))
        }
        Way::Exchange => with_constant!(S: usize = size, [0, 1; 2], registers::exchange::<S>),
        Way::Multiply if op.kind == Kind::Imul => registers::multiply::<true>,
        Way::Multiply => registers::multiply::<false>,
        Way::FillWithSign => registers::fill_with_sign,
        Way::SetDirection if op.detail == Detail::Rare(Mnemonic::Std) => {
            registers::set_direction::<true>
        }
        Way::SetDirection => registers::set_direction::<false>,
        Way::LeaveFrame => control::leave_frame,
        Way::Call => control::call,
        Way::Return if op.kind == Kind::ReturnFar => control::return_from::<true>,
        Way::Return => control::return_from::<false>,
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
        | Poll | Lods | Loop | JumpIfNoCount => true,
        Rare => {
            use Mnemonic::*;
            matches!(
                op.detail,
                Detail::Rare(
                    Clc | Stc
                        | Cmc
                        | Cli
                        | Sti
                        | Nop
                        | Wait
                        | Lahf
                        | Sahf
                        | Xlatb
                        | Movzx
                        | Movsx
                        | Outsb
                        | Outsw
                        | Scasb
                        | Cmpsb
                )
            )
        }
        Shl | Shr | Sar | Rotate | Xchg | Mov | Pop => !op.first.in_memory,
        _ => false,
    }
}

/// Which of [`SIZES`] it has, and where its two operands are.
pub(super) fn operand_forms(op: &Op) -> (usize, u8, u8) {
    let size = SIZES.iter().position(|&size| size == op.size).unwrap_or(1);
    let second = match () {
        () if op.second.in_memory => MEMORY,
        () if op.second.slot == Slot::ZERO => IMMEDIATE,
        () => REGISTER,
    };
    (
        if op.first.slot.shift != 0 { UPPER_BYTE } else { size },
        if op.first.in_memory { MEMORY } else { REGISTER },
        second,
    )
}

/// Only the combinations that instructions have are compiled.
fn computing(way: Way, op: &Op, flags: u8) -> Handler {
    let kind = KINDS.iter().position(|&kind| kind == op.kind).unwrap_or(0);
    let (size, first, second) = operand_forms(op);
    macro_rules! by_operands {
        ($kind:expr, $size:expr, $flags:expr) => {
            match second {
                MEMORY => compute::<$kind, $size, REGISTER, MEMORY, $flags, Any>,
                _ => with_constant!(F: u8 = first, [MEMORY; REGISTER], with_constant!(B: u8 = second, [IMMEDIATE; REGISTER], compute::<$kind, $size, F, B, $flags, Any>)),
            }
        };
    }
    match (way, op.kind) {
        (Way::ComputeFromByte, _) => {
            with_constant!(K: usize = kind, [1; 0], match second {
                MEMORY => compute::<K, 1, REGISTER, MEMORY_BYTE, UNUSED, Any>,
                _ => compute::<K, 1, REGISTER, REGISTER_BYTE, UNUSED, Any>,
            })
        }
        (_, Kind::Mov) => {
            with_constant!(S: usize = size, [0, 1, 2; UPPER_BYTE], by_operands!(0, S, UNUSED))
        }
        // A note has no room for the carry that went in.
        (_, Kind::Adc | Kind::Sbb) => with_constant!(K: usize = kind, [2; 4],
            with_constant!(S: usize = size, [0, 1, 2; UPPER_BYTE],
                with_constant!(L: u8 = flags, [UNUSED; KEPT], by_operands!(K, S, L)))),
        _ if kind < 10 => with_constant!(K: usize = kind, [1, 3, 5, 6, 7, 8; 9],
            with_constant!(S: usize = size, [0, 1, 2; UPPER_BYTE],
                with_constant!(L: u8 = flags, [UNUSED, KEPT, NOTED; TESTED], by_operands!(K, S, L)))),
        _ => with_constant!(K: usize = kind, [10, 11, 12, 13, 14, 15; 16],
            with_constant!(S: usize = size, [0, 1, 2; UPPER_BYTE],
                with_constant!(L: u8 = flags, [UNUSED, KEPT, NOTED; TESTED],
                    with_constant!(F: u8 = first, [MEMORY; REGISTER], compute::<K, S, F, IMMEDIATE, L, Any>)))),
    }
}
