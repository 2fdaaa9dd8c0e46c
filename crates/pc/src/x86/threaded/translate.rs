//! From instructions to steps: where a block ends, which flags matter, and which instructions
//! can act as one.

use iced_x86::{ConditionCode, Mnemonic};

use super::arithmetic::{KEPT, TESTED, UNUSED};
use super::control;
use super::select::{Way, handler};
use super::step::{Block, Jump, Step};
use crate::address::{ADDRESS_MASK, Size};
use crate::board::{Board, SLEEP_DELAY};
use crate::cpu::{Index, Slot};
use crate::x86::cache::decode_at;
use crate::x86::op::{Detail, Kind, Op, Operand};
use crate::{FarPtr, Reg};

const MOST_INSTRUCTIONS: usize = 96;

// Sets of flags.
const CARRY: u8 = 1;
const ALL_BUT_CARRY: u8 = 2;
const ALL: u8 = CARRY | ALL_BUT_CARRY;

/// A step in the making. Its times are as in [`Step`].
#[derive(Clone, Copy)]
struct Item {
    op: Op,
    way: Way,
    ip: u16,
    next_ip: u16,
    started: u32,
    elapsed: u32,
    is_target: bool,
    /// The flags that may be read after it.
    live: u8,
    /// The jump that it is or ends with, and the time when that has been taken.
    jump: Option<(Op, u32)>,
}

impl Item {
    fn stores(&self) -> bool {
        match self.way {
            Way::Compute => {
                self.op.first.in_memory && !matches!(self.op.kind, Kind::Cmp | Kind::Test)
            }
            way => matches!(way, Way::StoreString | Way::Push),
        }
    }

    fn flags_written(&self) -> u8 {
        match (self.way, self.op.kind) {
            (Way::Compute, Kind::Mov | Kind::Not) => 0,
            (Way::Compute, Kind::Inc | Kind::Dec) => ALL_BUT_CARRY,
            (Way::Compute, _) => ALL,
            _ => 0,
        }
    }

    /// Wherever the block can be left, all flags count as read.
    fn flags_read(&self) -> u8 {
        match (self.way, self.op.kind) {
            (Way::Jump | Way::CountDown | Way::Interpret, _) => ALL,
            (_, Kind::Adc | Kind::Sbb) => CARRY,
            _ => 0,
        }
    }

    /// Whether it is `kind` on a register of this size.
    fn is(&self, kind: Kind, size: Size) -> bool {
        self.way == Way::Compute
            && (self.op.kind, self.op.size) == (kind, size)
            && !self.op.first.in_memory
    }

    fn constant(&self) -> Option<u32> {
        (!self.op.second.in_memory && self.op.second.slot == Slot::ZERO)
            .then_some(self.op.immediate)
    }

    /// Whether it sets this register to 0.
    fn clears(&self, slot: Slot, size: Size) -> bool {
        let with_itself = !self.op.second.in_memory && self.op.second.slot == slot;
        self.op.first.slot == slot
            && (self.is(Kind::Mov, size) && self.constant() == Some(0)
                || (self.is(Kind::Xor, size) || self.is(Kind::Sub, size)) && with_itself)
    }

    /// Whether it is `kind` into the low byte of a register, from a variable or another byte.
    fn takes_byte(&self, kind: Kind) -> bool {
        self.is(kind, Size::Byte) && self.op.first.slot.shift == 0 && self.constant().is_none()
    }

    fn uses(&self, register: u8) -> bool {
        let Op { second, address, .. } = self.op;
        if second.in_memory {
            [address.base, address.index].contains(&register)
        } else {
            second.slot.index == register
        }
    }
}

/// `None` if there is nothing to run at `place`.
pub(super) fn translate(board: &Board, place: FarPtr) -> Option<Block> {
    let (mut items, longest) = decode_block(board, place);
    let &Item { next_ip: end, elapsed: total, op, .. } = items.last()?;
    let targets: Vec<u16> =
        items.iter().filter_map(|item| Some(item.jump?.0.immediate as u16)).collect();
    let mut live = ALL;
    for item in items.iter_mut().rev() {
        item.is_target = targets.contains(&item.ip);
        item.live = if item.stores() { ALL } else { live };
        live = item.live & !item.flags_written() | item.flags_read();
    }
    let mut joined: Vec<Item> = Vec::new();
    for item in items {
        match joined.last_mut() {
            Some(before) if let Some(both) = join(before, &item) => *before = both,
            _ => joined.push(item),
        }
    }
    let mut last_written = None;
    let mut steps: Vec<Step> =
        joined.iter().map(|item| step(item, &joined, &mut last_written)).collect();
    let after = Item { ip: end, started: total, jump: None, op, ..joined[0] };
    steps.push(Step { run: control::leave, ..step(&after, &[], &mut None) });
    let (address, length) = (place.linear(), usize::from(end - place.offset));
    let code = board.ram()[address as usize..][..length].into();
    Some(Block { steps: steps.into(), address, code, longest: longest.into() })
}

/// Goes on past a jump that is always taken only if an earlier one leads there. Also returns
/// [`Block::longest`].
fn decode_block(board: &Board, start: FarPtr) -> (Vec<Item>, u32) {
    let video = &board.model.video;
    let (mut items, mut place, mut elapsed, mut longest) = (Vec::<Item>::new(), start, 0, 0);
    while items.len() < MOST_INSTRUCTIONS && place.linear() < ADDRESS_MASK - 16 {
        let mut op = decode_at(board, place);
        // `or al,al` only tests.
        if matches!(op.kind, Kind::Or | Kind::And) && op.first == op.second {
            (op.kind, op.second, op.immediate) = (Kind::Test, Operand::IMMEDIATE, u32::MAX);
        }
        let way = Way::of(&op);
        let touches_memory = op.first.in_memory || op.second.in_memory;
        let worst = op.cost
            + op.taken_cost
            + u32::from(touches_memory) * (video.read(op.size) + video.write(op.size));
        let fits = op.kind != Kind::Trap && u64::from(longest + worst) < SLEEP_DELAY.nanos();
        let Some(next_ip) = place.offset.checked_add(op.length.into()).filter(|_| fits) else {
            break;
        };
        let started = elapsed;
        (elapsed, longest) = (elapsed + op.cost, longest + worst);
        let jump =
            matches!(way, Way::Jump | Way::CountDown).then_some((op, elapsed + op.taken_cost));
        items.push(Item {
            op,
            way,
            ip: place.offset,
            next_ip,
            started,
            elapsed,
            is_target: false,
            live: ALL,
            jump,
        });
        place.offset = next_ip;
        let goes_elsewhere =
            matches!(op.kind, Kind::Jump | Kind::Call | Kind::Return | Kind::ReturnFar)
                || matches!(
                    op.detail,
                    Detail::Rare(Mnemonic::Jmp | Mnemonic::Call | Mnemonic::Int | Mnemonic::Iret)
                );
        if goes_elsewhere
            && !items
                .iter()
                .any(|item| item.jump.is_some_and(|(jump, _)| jump.immediate as u16 == next_ip))
        {
            break;
        }
    }
    (items, longest)
}

/// The idioms by which 16-bit code makes up for the instructions that it lacks, and a test with
/// its jump.
fn join(first: &Item, second: &Item) -> Option<Item> {
    if second.is_target || first.jump.is_some() {
        return None;
    }
    let both = Item { next_ip: second.next_ip, live: second.live, ..*first };
    let register = first.op.first.slot;
    let upper = Slot { shift: 8, ..register };
    let from_byte = |item: Item, op: Op| Item {
        way: Way::ComputeFromByte,
        op: Op { size: Size::Word, ..op },
        ..item
    };
    let flags_unused = second.live == 0;
    Some(match first.op.kind {
        _ if second.way == Way::Jump
            && matches!(second.op.condition, ConditionCode::e | ConditionCode::ne)
            && first.flags_written() != 0
            && !first.stores() =>
        {
            Item { jump: second.jump, ..both }
        }
        // shr ax,1; shr ax,1
        kind @ (Kind::Shl | Kind::Shr | Kind::Sar)
            if first.is(kind, first.op.size)
                && second.is(kind, first.op.size)
                && second.op.first.slot == register =>
        {
            let count = (first.op.immediate & 31) + (second.op.immediate & 31);
            (count < first.op.size.bits())
                .then_some(Item { op: Op { immediate: count, ..first.op }, ..both })?
        }
        // add al,x; adc ah,0
        _ if flags_unused
            && first.takes_byte(Kind::Add)
            && second.is(Kind::Adc, Size::Byte)
            && second.op.first.slot == upper
            && second.constant() == Some(0) =>
        {
            from_byte(both, first.op)
        }
        // mov al,x; xor ah,ah
        _ if first.takes_byte(Kind::Mov)
            && second.clears(upper, Size::Byte)
            && second.live & second.flags_written() == 0 =>
        {
            from_byte(both, first.op)
        }
        // xor ax,ax; mov al,x
        _ if first.clears(register, Size::Word)
            && first.live & first.flags_written() == 0
            && second.takes_byte(Kind::Mov)
            && second.op.first.slot == register
            && !second.uses(register.index) =>
        {
            from_byte(Item { elapsed: second.elapsed, ..both }, Op { immediate: 1, ..second.op })
        }
        _ => return None,
    })
}

/// `last_written` is the register whose word the step before hands on.
fn step(item: &Item, all: &[Item], last_written: &mut Option<u8>) -> Step {
    let Item { op, way, .. } = *item;
    let first = op.first.slot.index;
    let chained = *last_written == Some(first) && !item.is_target;
    *last_written = match way {
        Way::Compute if op.first.in_memory || matches!(op.kind, Kind::Cmp | Kind::Test) => {
            last_written.filter(|_| !item.is_target)
        }
        Way::Jump => last_written.filter(|_| !item.is_target),
        Way::Compute | Way::ComputeFromByte | Way::LoadAddress | Way::Pop => Some(first),
        Way::LoadString => Some(Reg::Ax as u8),
        _ => None,
    };
    let flags = match () {
        () if item.jump.is_some() => TESTED,
        () if item.live & item.flags_written() != 0 => KEPT,
        () => UNUSED,
    };
    let jump = item.jump.map_or(Jump::default(), |(jump, arrives)| {
        let ip = jump.immediate as u16;
        let step = all.iter().position(|item| item.ip == ip);
        Jump {
            cost: arrives as i32 - step.map_or(0, |step| all[step].started as i32),
            ip,
            step: step.map(|step| step as u8),
            backward: ip < item.next_ip,
            on_zero: jump.condition == ConditionCode::e,
        }
    });
    Step {
        run: handler(way, &op, chained, flags),
        immediate: op.immediate & op.size.mask(),
        displacement: op.address.displacement as u16,
        segment: Index::of(op.address.segment),
        base: Index::of(op.address.base),
        index: Index::of(op.address.index),
        first: Index::of(first),
        second: Index::of(op.second.slot.index),
        first_shift: op.first.slot.shift,
        second_shift: op.second.slot.shift,
        started: item.started,
        elapsed: item.elapsed,
        ip: item.ip,
        next_ip: item.next_ip,
        jump,
        op: Box::new(op),
    }
}
