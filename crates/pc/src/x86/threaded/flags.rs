//! Which flags each instruction of a block has to leave, and how a jump can do without them.

use iced_x86::ConditionCode as C;

use super::arithmetic::{KEPT, NOTED, TESTED, UNUSED};
use super::item::Item;
use super::select::Way;
use super::step::Test;
use crate::x86::op::Kind;

// Sets of flags.
const CARRY: u8 = 1;
const ALL_BUT_CARRY: u8 = 2;
const ALL: u8 = CARRY | ALL_BUT_CARRY;

impl Item {
    pub fn flags_written(&self) -> u8 {
        match (self.way, self.op.kind) {
            (Way::Compute, Kind::Mov | Kind::Not) => 0,
            (Way::Compute, Kind::Inc | Kind::Dec) => ALL_BUT_CARRY,
            (Way::Compute, _) => ALL,
            _ => 0,
        }
    }

    fn flags_read(&self) -> u8 {
        match (self.way, self.op.condition) {
            (Way::Jump, C::None) => 0,
            (Way::Jump, C::b | C::ae) => CARRY,
            (Way::Jump, C::be | C::a) | (Way::Rotate | Way::Multiply | Way::Interpret, _) => ALL,
            (Way::Jump, _) => ALL_BUT_CARRY,
            _ if matches!(self.op.kind, Kind::Adc | Kind::Sbb) => CARRY,
            _ => 0,
        }
    }

    /// What becomes of its flags. A note pays only where it is overwritten many times.
    pub fn flag_handling(&self, is_in_loop: bool) -> u8 {
        match () {
            () if self.test.is_some() => TESTED,
            () if self.live & self.flags_written() == 0 => UNUSED,
            () if self.read & self.flags_written() == 0 && is_in_loop => NOTED,
            () => KEPT,
        }
    }

    /// How its own operands or result can tell whether a condition holds after it.
    pub fn test_for(&self, condition: C) -> Option<Test> {
        let (kind, sign) = (self.op.kind, 1 << (self.op.size.bits() - 1));
        if self.flags_written() == 0 || matches!(kind, Kind::Adc | Kind::Sbb) {
            return None;
        }
        let compares = matches!(kind, Kind::Cmp | Kind::Sub);
        let (low, high) = match condition {
            C::e => (0, 0),
            C::ne => (1, -1),
            C::s if !compares => (i64::from(sign), i64::MAX),
            C::ns if !compares => (0, i64::from(sign) - 1),
            C::b | C::l if compares => (i64::MIN, -1),
            C::be | C::le if compares => (i64::MIN, 0),
            C::a | C::g if compares => (1, i64::MAX),
            C::ae | C::ge if compares => (0, i64::MAX),
            _ => return None,
        };
        let bias = if matches!(condition, C::l | C::le | C::g | C::ge) { sign } else { 0 };
        Some(Test { bias, low: low as u64, span: high.wrapping_sub(low) as u64 })
    }
}

/// Fills in [`Item::live`] and [`Item::read`].
pub(super) fn find_uses(items: &mut [Item]) {
    let mut live = ALL;
    for item in items.iter_mut().rev() {
        // Wherever the block can be left, all flags count.
        let may_leave =
            item.stores() || item.jump.is_some() || matches!(item.way, Way::Call | Way::Return);
        item.live = if may_leave { ALL } else { live };
        live = item.live & !item.flags_written() | item.flags_read();
    }
    let read_before = |item: &Item| item.read & !item.flags_written() | item.flags_read();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for at in (0..items.len()).rev() {
            let target = items[at].target().and_then(|ip| items.iter().find(|it| it.ip == ip));
            let read = items.get(at + 1).map_or(0, read_before) | target.map_or(0, read_before);
            has_grown |= std::mem::replace(&mut items[at].read, read) != read;
        }
    }
}
