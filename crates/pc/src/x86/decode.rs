//! From bytes, through iced-x86, to an [`Op`].

use iced_x86::{
    Code, ConditionCode, Decoder, DecoderOptions, Instruction, MemorySize, Mnemonic, OpKind,
    Register,
};

use super::alu::Rotation;
use super::cost::cost;
use super::op::{Address, Detail, Kind, Op, Operand, is_prefix};
use crate::address::Size;
use crate::cpu::{Seg, Slot};
use crate::map::TRAP;
use crate::timing::Model;

const ADDRESS_SIZE_PREFIX: u8 = 0x67;
/// Frames and far transfers that are of no use in real mode. They are refused by name.
const FOR_32_BIT_SEGMENTS: [Code; 8] = [
    Code::Enterd_imm16_imm8,
    Code::Leaved,
    Code::Retfd,
    Code::Retfd_imm16,
    Code::Jmp_ptr1632,
    Code::Jmp_m1632,
    Code::Call_ptr1632,
    Code::Call_m1632,
];

pub(super) fn instruction(bytes: &[u8], ip: u16) -> Instruction {
    Decoder::with_ip(16, bytes, ip.into(), DecoderOptions::NO_INVALID_CHECK).decode()
}

pub(super) fn decode(bytes: &[u8], ip: u16, model: &Model) -> Op {
    let instruction = instruction(bytes, ip);
    let (kind, detail) =
        if bytes[0] == TRAP { (Kind::Trap, Detail::None) } else { classify(&instruction) };
    let mut op = Op {
        kind,
        length: instruction.len().max(1) as u8,
        size: operand_size(&instruction, 0),
        source_size: operand_size(&instruction, 1),
        first: operand(&instruction, 0),
        second: operand(&instruction, 1),
        immediate: 0,
        address: address(&instruction, bytes),
        condition: instruction.condition_code(),
        repeats: instruction.has_rep_prefix() || instruction.has_repne_prefix(),
        immediate_third: instruction.op_count() == 3 && instruction.op2_kind() != OpKind::Register,
        detail,
        cost: 0,
        taken_cost: 0,
    };
    let immediates =
        (0..instruction.op_count()).filter_map(|at| instruction.try_immediate(at).ok());
    op.immediate = { immediates }.next().unwrap_or(0) as u32;
    match instruction.op0_kind() {
        OpKind::NearBranch16 | OpKind::NearBranch32 => {
            op.immediate = instruction.near_branch_target() as u32;
            op.size = if instruction.op0_kind() == OpKind::NearBranch32 {
                Size::Dword
            } else {
                Size::Word
            };
        }
        OpKind::FarBranch16 => {
            op.immediate = u32::from(instruction.far_branch_selector()) << 16
                | u32::from(instruction.far_branch16());
        }
        _ => {}
    }
    adjust(&mut op, &instruction);
    (op.cost, op.taken_cost) = cost(&op, &instruction, bytes, model);
    op
}

/// Puts the operands where the core expects them for this kind of instruction.
fn adjust(op: &mut Op, instruction: &Instruction) {
    use Mnemonic as M;
    let stack_size =
        if instruction.stack_pointer_increment().abs() == 4 { Size::Dword } else { Size::Word };
    match instruction.mnemonic() {
        // A lone operand that may be an immediate is the second.
        M::Push => (op.size, op.second) = (stack_size, op.first),
        M::Pop | M::Pushf | M::Pushfd | M::Popf | M::Popfd => op.size = stack_size,
        M::Jmp | M::Call => op.second = op.first,
        M::Ret => {
            op.size = if matches!(instruction.code(), Code::Retnd | Code::Retnd_imm16) {
                Size::Dword
            } else {
                Size::Word
            }
        }
        M::Out => (op.size, op.first, op.second) = (op.source_size, op.second, op.first),
        M::Outsb | M::Outsw | M::Outsd => op.size = op.source_size,
        M::Cbw | M::Cwd | M::Pusha | M::Popa => op.size = Size::Word,
        M::Cwde | M::Cdq | M::Pushad | M::Popad => op.size = Size::Dword,
        M::Les => op.second.slot = Seg::Es.into(),
        M::Lds => op.second.slot = Seg::Ds.into(),
        M::Lss => op.second.slot = Seg::Ss.into(),
        M::Lfs => op.second.slot = Seg::Fs.into(),
        M::Lgs => op.second.slot = Seg::Gs.into(),
        M::Enter => op.immediate |= u32::from(instruction.immediate8_2nd() & 31) << 16,
        _ => {}
    }
    if instruction.is_string_instruction() {
        op.condition =
            if instruction.has_repne_prefix() { ConditionCode::ne } else { ConditionCode::e };
    }
}

fn classify(instruction: &Instruction) -> (Kind, Detail) {
    use Mnemonic as M;
    let rotate = |rotation| (Kind::Rotate, Detail::Rotation(rotation));
    let mnemonic = instruction.mnemonic();
    let loads_stack =
        instruction.op0_kind() == OpKind::Register && instruction.op0_register() == Register::SS;
    let ordinary_registers = (0..instruction.op_count()).all(|at| {
        instruction.op_kind(at) != OpKind::Register
            || slot(instruction.op_register(at)) != Slot::ZERO
    });
    let far = instruction.is_jmp_far()
        || instruction.is_jmp_far_indirect()
        || instruction.is_call_far()
        || instruction.is_call_far_indirect();
    let kind = match mnemonic {
        _ if FOR_32_BIT_SEGMENTS.contains(&instruction.code()) => {
            return (Kind::Rare, Detail::None);
        }
        M::Mov if !ordinary_registers => return (Kind::Rare, Detail::None),
        M::Mov if !loads_stack => Kind::Mov,
        M::Add => Kind::Add,
        M::Adc => Kind::Adc,
        M::Sub => Kind::Sub,
        M::Sbb => Kind::Sbb,
        M::Cmp => Kind::Cmp,
        M::And => Kind::And,
        M::Or => Kind::Or,
        M::Xor => Kind::Xor,
        M::Test => Kind::Test,
        M::Inc => Kind::Inc,
        M::Dec => Kind::Dec,
        M::Neg => Kind::Neg,
        M::Not => Kind::Not,
        M::Shl | M::Sal => Kind::Shl,
        M::Shr => Kind::Shr,
        M::Sar => Kind::Sar,
        M::Rol => return rotate(Rotation::Left),
        M::Ror => return rotate(Rotation::Right),
        M::Rcl => return rotate(Rotation::LeftThroughCarry),
        M::Rcr => return rotate(Rotation::RightThroughCarry),
        M::Xchg => Kind::Xchg,
        M::Lea => Kind::Lea,
        M::Les | M::Lds | M::Lss | M::Lfs | M::Lgs => Kind::LoadPointer,
        M::Push => Kind::Push,
        M::Pop if !loads_stack => Kind::Pop,
        M::Mul => Kind::Mul,
        M::Imul if instruction.op_count() == 1 => Kind::Imul,
        M::Imul => Kind::ImulInto,
        M::Div => Kind::Div,
        M::Idiv => Kind::Idiv,
        M::Cbw | M::Cwde => Kind::Widen,
        M::Cwd | M::Cdq => Kind::FillWithSign,
        _ if instruction.is_jcc_short_or_near() => Kind::JumpIf,
        M::Loop | M::Loope | M::Loopne => Kind::Loop,
        M::Jcxz | M::Jecxz => Kind::JumpIfNoCount,
        M::Jmp if !far => Kind::Jump,
        M::Call if !far => Kind::Call,
        M::Ret => Kind::Return,
        M::Retf => Kind::ReturnFar,
        M::In => Kind::In,
        M::Out => Kind::Out,
        M::Lodsb | M::Lodsw | M::Lodsd => Kind::Lods,
        M::Stosb | M::Stosw | M::Stosd => Kind::Stos,
        M::Movsb | M::Movsw | M::Movsd if instruction.is_string_instruction() => Kind::Movs,
        _ => return (Kind::Rare, Detail::Rare(mnemonic)),
    };
    (kind, Detail::None)
}

fn slot(register: Register) -> Slot {
    let within =
        |first: Register, count| (register as u8).checked_sub(first as u8).filter(|&at| at < count);
    if let Some(at) = within(Register::AL, 8) {
        return Slot { index: at & 3, shift: (at & 4) * 2 };
    }
    let segment = || within(Register::ES, 6).map(|at| at + Seg::Es as u8);
    let index = within(Register::AX, 8).or(within(Register::EAX, 8)).or_else(segment);
    index.map_or(Slot::ZERO, |index| Slot { index, shift: 0 })
}

fn is_memory(kind: OpKind) -> bool {
    use OpKind::*;
    matches!(kind, Memory | MemorySegSI | MemorySegESI | MemoryESDI | MemoryESEDI)
}

fn operand(instruction: &Instruction, at: u32) -> Operand {
    match instruction.op_kind(at) {
        _ if at >= instruction.op_count() => Operand::IMMEDIATE,
        OpKind::Register => Operand { slot: slot(instruction.op_register(at)), in_memory: false },
        kind => Operand { slot: Slot::ZERO, in_memory: is_memory(kind) },
    }
}

fn operand_size(instruction: &Instruction, at: u32) -> Size {
    if is_memory(instruction.op_kind(at)) {
        return match instruction.memory_size() {
            MemorySize::UInt8 | MemorySize::Int8 => Size::Byte,
            MemorySize::UInt32 | MemorySize::Int32 | MemorySize::DwordOffset => Size::Dword,
            _ => Size::Word,
        };
    }
    match instruction.op_register(at) {
        register if (Register::AL..=Register::BH).contains(&register) => Size::Byte,
        register if (Register::EAX..=Register::EDI).contains(&register) => Size::Dword,
        _ => Size::Word,
    }
}

fn address(instruction: &Instruction, bytes: &[u8]) -> Address {
    let wide =
        bytes.iter().take_while(|&&byte| is_prefix(byte)).any(|&byte| byte == ADDRESS_SIZE_PREFIX);
    Address {
        displacement: instruction.memory_displacement32(),
        segment: slot(instruction.memory_segment()).index,
        base: slot(instruction.memory_base()).index,
        index: slot(instruction.memory_index()).index,
        scale_shift: instruction.memory_index_scale().trailing_zeros() as u8,
        size: if wide { Size::Dword } else { Size::Word },
    }
}

/// Recognises a loop that does nothing but read a port and test bits of it, such as
/// `in al,dx; test al,8; jz`. Returns those bits.
pub(super) fn polling_loop(body: &[u8]) -> Option<u8> {
    const IN_AL_DX: u8 = 0xEC;
    // The loop may load DX with the port again in each pass.
    let body = match body {
        [0xBA, _, _, rest @ ..] => rest,
        _ => body,
    };
    let mask = match *body.strip_prefix(&[IN_AL_DX])? {
        // `test` or `and`, of AL or AX
        [0xA8 | 0x24, mask] | [0xA9 | 0x25, mask, 0] | [0xF6, 0xC0, mask] | [0x83, 0xE0, mask] => {
            mask
        }
        // `and al` and then `cmp al`
        [0x24, mask, 0x3C, _] => mask,
        // `shr` or `ror` of AL by 1, into the carry
        [0xD0, 0xE8 | 0xC8] => 0xFF,
        _ => return None,
    };
    (mask != 0).then_some(mask)
}
