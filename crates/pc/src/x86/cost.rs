//! Which row of the timing table an instruction belongs to.

use iced_x86::{Mnemonic as M, OpKind, Register};

use super::alu::Rotation;
use super::op::{Detail, Kind, Op, is_prefix};
use crate::address::Size;
use crate::cpu::Slot;
use crate::timing::{Access, Addressing, Form, Instruction, Model};

/// The nanoseconds that `op` always takes, and what a conditional jump takes more when taken.
pub(super) fn cost(
    op: &Op,
    decoded: &iced_x86::Instruction,
    bytes: &[u8],
    model: &Model,
) -> (u32, u32) {
    let is_memory = |at| at < decoded.op_count() && decoded.op_kind(at) == OpKind::Memory;
    let (form, first_access) = form(op, decoded);
    let access = match () {
        () if matches!(form, Form::LoadAddress | Form::Translate) => Access::None,
        () if is_memory(0) => first_access,
        () if is_memory(1) => Access::Read,
        () => Access::None,
    };
    let registers = [decoded.memory_base(), decoded.memory_index()];
    let addressing = match registers.iter().filter(|&&it| it != Register::None).count() {
        _ if !is_memory(0) && !is_memory(1) || form == Form::Translate => Addressing::Implied,
        0 => Addressing::Direct,
        1 => Addressing::OneRegister,
        _ => Addressing::TwoRegisters,
    };
    let prefixes = bytes.iter().take_while(|&&byte| is_prefix(byte)).count() as u8;
    let nanos = model.instruction(Instruction {
        form,
        length: op.length,
        size: op.size,
        access,
        addressing,
        prefixes: prefixes.saturating_sub(op.repeats.into()),
        misaligned: access != Access::None && op.address.displacement & 1 != 0,
    });
    // A count in CL is charged when it is known.
    let bits = if matches!(form, Form::Shift | Form::RotateCarry) { op.immediate & 31 } else { 0 };
    let taken = if matches!(form, Form::Branch | Form::Loop) { model.taken(form) } else { 0 };
    (nanos + bits * model.shifted_bit(), taken)
}

/// With what it does to its first operand, if that is in memory.
fn form(op: &Op, decoded: &iced_x86::Instruction) -> (Form, Access) {
    use {Access::*, Form as F};
    let by_size = |forms: [Form; 3]| match op.size {
        Size::Byte => forms[0],
        Size::Word => forms[1],
        Size::Dword => forms[2],
    };
    let is_segment = |at| decoded.op_register(at).is_segment_register();
    let once = op.second.slot == Slot::ZERO && op.immediate == 1;
    match op.kind {
        _ if op.repeats && decoded.is_string_instruction() => (F::Repeat, None),
        _ if decoded.mnemonic() == M::Mov && is_segment(0) => (F::LoadSegment, None),
        _ if decoded.mnemonic() == M::Pop && is_segment(0) => (F::PopSegment, None),
        Kind::Mov if op.second.in_memory => (F::Load, None),
        Kind::Mov => (F::Move, Write),
        Kind::Cmp | Kind::Test => (F::Arithmetic, Read),
        Kind::Add
        | Kind::Adc
        | Kind::Sub
        | Kind::Sbb
        | Kind::And
        | Kind::Or
        | Kind::Xor
        | Kind::Inc
        | Kind::Dec
        | Kind::Neg
        | Kind::Not => (if op.first.in_memory { F::Update } else { F::Arithmetic }, Update),
        Kind::Rotate
            if let Detail::Rotation(Rotation::LeftThroughCarry | Rotation::RightThroughCarry) =
                op.detail =>
        {
            (if once { F::RotateCarryOnce } else { F::RotateCarry }, Update)
        }
        Kind::Shl | Kind::Shr | Kind::Sar | Kind::Rotate => {
            (if once { F::ShiftOnce } else { F::Shift }, Update)
        }
        Kind::Xchg => (F::Exchange, Update),
        Kind::Lea => (F::LoadAddress, None),
        Kind::LoadPointer => (F::LoadPointer, None),
        Kind::Push => (if is_segment(0) { F::PushSegment } else { F::Push }, Read),
        Kind::Pop => (F::Pop, Write),
        Kind::Mul | Kind::Imul | Kind::ImulInto => {
            (by_size([F::Multiply8, F::Multiply16, F::Multiply32]), Read)
        }
        Kind::Div | Kind::Idiv => (by_size([F::Divide8, F::Divide16, F::Divide32]), Read),
        Kind::Widen | Kind::FillWithSign => (F::Convert, None),
        Kind::JumpIf | Kind::Poll => (F::Branch, None),
        Kind::Loop | Kind::JumpIfNoCount => (F::Loop, None),
        Kind::Jump => (F::Jump, Read),
        Kind::Call => (F::Call, Read),
        Kind::Return => (F::Return, None),
        Kind::ReturnFar => (F::ReturnFar, None),
        Kind::In => (F::In, None),
        Kind::Out => (F::Out, None),
        Kind::Lods => (F::LoadString, None),
        Kind::Stos => (F::StoreString, None),
        Kind::Movs => (F::MoveString, None),
        Kind::Rare | Kind::Trap => rare_form(decoded.mnemonic()),
    }
}

fn rare_form(mnemonic: M) -> (Form, Access) {
    use {Access::*, Form as F};
    match mnemonic {
        M::Clc | M::Stc | M::Cmc | M::Cld | M::Std | M::Lahf | M::Sahf | M::Salc => (F::Flag, None),
        M::Cli | M::Sti => (F::Mask, None),
        M::Pushf | M::Pushfd => (F::PushSegment, None),
        M::Popf | M::Popfd => (F::PopFlags, None),
        M::Pusha | M::Pushad => (F::PushAll, None),
        M::Popa | M::Popad => (F::PopAll, None),
        M::Enter => (F::Enter, None),
        M::Leave => (F::Leave, None),
        M::Jmp => (F::JumpFar, Read),
        M::Call => (F::CallFar, Read),
        M::Int | M::Int3 => (F::Interrupt, None),
        M::Iret => (F::InterruptReturn, None),
        M::Xlatb => (F::Translate, None),
        M::Cmpsb | M::Cmpsw | M::Cmpsd => (F::CompareString, None),
        M::Scasb | M::Scasw | M::Scasd => (F::ScanString, None),
        M::Insb | M::Insw | M::Insd => (F::In, None),
        M::Outsb | M::Outsw | M::Outsd => (F::Out, None),
        M::Shld | M::Shrd => (F::ShiftOnce, Update),
        M::Bt | M::Bts | M::Btr | M::Btc | M::Bound => (F::BitTest, Read),
        M::Bsf | M::Bsr | M::Tzcnt | M::Lzcnt => (F::BitScan, None),
        M::Daa | M::Das | M::Aaa | M::Aas => (F::Decimal, None),
        M::Aam => (F::Divide8, None),
        M::Aad => (F::Multiply8, None),
        M::Nop | M::Wait | M::Pause | M::Into | M::Hlt => (F::Nothing, None),
        // With these go the coprocessor's instructions, whose work is charged as it is done.
        _ => (F::Extend, Write),
    }
}
