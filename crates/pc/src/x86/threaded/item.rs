//! Instructions on their way to being steps, and which of them can act as one.

use super::select::Way;
use super::step::Test;
use crate::address::Size;
use crate::cpu::Slot;
use crate::x86::op::{Kind, Op};

/// A step in the making. Its times are as in [`Step`](super::step::Step).
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub op: Op,
    pub way: Way,
    pub ip: u16,
    pub next_ip: u16,
    pub started: u32,
    pub elapsed: u32,
    pub is_target: bool,
    /// The flags that may be read after it, in the block or outside.
    pub live: u8,
    /// Those of them that the block itself may read.
    pub read: u8,
    /// The condition of a jump that has been joined to it.
    pub test: Option<Test>,
    /// The jump that it is or ends with, and the time when that has been taken.
    pub jump: Option<(Op, u32)>,
}

impl Item {
    /// Where it may jump to.
    pub fn target(&self) -> Option<u16> {
        self.jump.map(|(jump, _)| jump.immediate as u16)
    }

    pub fn stores(&self) -> bool {
        match self.way {
            Way::Compute => {
                self.op.first.in_memory && !matches!(self.op.kind, Kind::Cmp | Kind::Test)
            }
            way => matches!(way, Way::StoreString | Way::MoveString | Way::Push),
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

/// The idioms by which 16-bit code makes up for the instructions that it lacks, and a test with
/// its jump.
pub(super) fn join(first: &Item, second: &Item) -> Option<Item> {
    if second.is_target || first.jump.is_some() {
        return None;
    }
    let both = Item { next_ip: second.next_ip, live: second.live, read: second.read, ..*first };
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
            && second.read & first.flags_written() == 0
            && !first.stores()
            && let Some(test) = first.test_for(second.op.condition) =>
        {
            Item { jump: second.jump, test: Some(test), ..both }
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
