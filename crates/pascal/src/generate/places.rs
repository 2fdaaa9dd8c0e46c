//! Finding, loading and storing variables.

use octant_runtime::arithmetic::Operator;

use super::Generator;
use super::ordinals::{Sum, binary};
use crate::bytecode::{Address, Element, Op, Slot, ThreeOperands};
use crate::image::{Anchor, SegmentId};
use crate::layout::DATA_SEGMENT;
use crate::tree::{Base, Constant, Expr, Kind, Place};

/// A variable, once the code that finds it has run.
#[derive(Clone, Copy)]
pub(super) enum Where {
    Slot(Slot),
    Element(Element),
    Far(Address),
}

/// `value and constant`, taken apart.
fn masked(index: &Expr) -> Option<(&Expr, u16)> {
    let Kind::Binary { operator: Operator::And, operands, .. } = &index.kind else { return None };
    Some((&operands[0], operands[1].ordinal()? as u16))
}

impl Generator {
    pub(super) fn far(segment: Slot, offset: Slot, displacement: u16) -> Address {
        Address { segment, offset, index: Slot::ZERO, scale: 0, displacement, through_es: false }
    }

    fn offset_of(place: &Place) -> Sum<'_> {
        let mut sum = Sum { terms: Vec::new(), constant: place.offset as u16 };
        place.terms.iter().rev().for_each(|term| sum.add(&term.index, term.scale));
        sum
    }

    /// Terms as one index and its scale.
    fn index(&mut self, terms: Vec<(Slot, u16)>) -> (Slot, u16) {
        if terms.len() <= 1 {
            return terms.first().copied().unwrap_or((Slot::ZERO, 0));
        }
        let index = self.temporary(2);
        self.total(terms, 0, index);
        (index, 1)
    }

    /// The quickest way to a byte or word. Stores into arrays must not take the `direct` one.
    pub(super) fn locate(&mut self, place: &Place, direct: bool) -> Where {
        match (place.slot(), &place.base) {
            (Some(slot), _) if direct => Where::Slot(slot),
            (_, Base::Data) => Where::Element(self.element(place)),
            _ => Where::Far(self.address(place)),
        }
    }

    /// Of a place in the data segment.
    pub(super) fn element(&mut self, place: &Place) -> Element {
        let sum = Self::offset_of(place);
        let displacement = sum.constant;
        if let [(term, scale)] = sum.terms[..]
            && let Some((value, mask)) = masked(term)
        {
            return Element { index: self.ordinal(value, 2, None), mask, scale, displacement };
        }
        let terms = self.evaluate_terms(&sum);
        let (index, scale) = self.index(terms);
        Element { index, mask: u16::MAX, scale, displacement }
    }

    fn address(&mut self, place: &Place) -> Address {
        let sum = Self::offset_of(place);
        let mut terms = self.evaluate_terms(&sum);
        let (segment, offset) = match &place.base {
            Base::Data | Base::Register(_) => (self.word_constant(DATA_SEGMENT), None),
            Base::Segment(segment) => {
                (self.address_constant(Anchor::Segment(*segment), 0).plus(2), None)
            }
            Base::Memory(segment) => (self.ordinal(segment, 2, None), None),
            Base::Frame => (Slot::SS, Some(Slot::BP)),
            Base::Stack(link) => (Slot::SS, Some(self.ordinal(link, 2, None))),
            Base::Pointer(pointer) => {
                let pointer = self.ordinal(pointer, 4, None);
                (pointer.plus(2), Some(pointer))
            }
        };
        let offset = offset.or_else(|| {
            let plain = terms.iter().position(|&(_, scale)| scale == 1)?;
            Some(terms.remove(plain).0)
        });
        let (index, scale) = self.index(terms);
        Address {
            segment,
            offset: offset.unwrap_or(Slot::ZERO),
            index,
            scale,
            displacement: sum.constant,
            through_es: matches!(place.base, Base::Pointer(_) | Base::Memory(_)),
        }
    }

    /// A temporary as an address.
    pub(super) fn address_in_frame(slot: Slot) -> Address {
        Self::far(Slot::SS, Slot::BP, slot.offset as u16)
    }

    /// Where a value is, once it is somewhere.
    pub(super) fn address_of(&mut self, value: &Expr) -> Address {
        self.with_short_lives(self.short_lived && !value.calls, |this| this.place_in_memory(value))
    }

    fn place_in_memory(&mut self, value: &Expr) -> Address {
        let bytes = match &value.kind {
            Kind::Variable(place) => return self.address(place),
            Kind::Constant(Constant::Text(text)) => [&[text.len() as u8], &text[..]].concat(),
            Kind::Constant(Constant::Set(bits)) => bits.to_vec(),
            kind => {
                let to = self.frame_temporary(value.repr.size());
                if let Kind::Call(call) = kind {
                    self.call(call, value.repr, to);
                } else {
                    let from = self.scalar(value, Some(to));
                    self.copy(to, from, value.repr.size());
                }
                return Self::address_in_frame(to);
            }
        };
        let segment = self.image.shared_segment(bytes.len() as u32);
        let literal = self.image.append(segment, &bytes);
        let start = self.address_constant(Anchor::Segment(segment), 0);
        Self::far(start.plus(2), Slot::ZERO, literal.offset as u16)
    }

    pub(super) fn set_slot(&mut self, set: &Expr) -> Slot {
        if let Kind::Variable(place) = &set.kind
            && let Some(slot) = place.slot()
        {
            return slot;
        }
        if let Some(bits) = set.set()
            && self.pool_has_room()
        {
            return Slot::pool(self.image.append(SegmentId::POOL, bits).offset as u16);
        }
        let (from, size) = (self.address_of(set), set.repr.size());
        let to = self.temporary(size);
        self.emit(Op::Load { to, from, size: size as u8 });
        to
    }

    fn locate_sized(&mut self, place: &Place, size: u16, direct: bool) -> Where {
        match size <= 2 || (direct && place.slot().is_some()) {
            true => self.locate(place, direct),
            false => Where::Far(self.address(place)),
        }
    }

    fn load_from(&mut self, from: Where, size: u16, to: Slot) {
        self.emit(match (from, size) {
            (Where::Slot(from), _) => Op::Move { to, from, size: size as u8 },
            (Where::Element(element), 1) => Op::LoadElement8(to, element),
            (Where::Element(element), _) => Op::LoadElement16(to, element),
            (Where::Far(address), 1) => Op::Load8(to, address),
            (Where::Far(address), 2) => Op::Load16(to, address),
            (Where::Far(from), _) => Op::Load { to, from, size: size as u8 },
        });
    }

    pub(super) fn load(&mut self, place: &Place, size: u16, to: Slot) {
        let from = self.locate_sized(place, size, true);
        self.load_from(from, size, to);
    }

    fn store(&mut self, to: Where, size: u16, from: Slot) {
        match (to, size) {
            (Where::Slot(to), _) => self.copy(to, from, size),
            (Where::Element(element), 1) => self.emit(Op::StoreElement8(element, from)),
            (Where::Element(element), _) => self.emit(Op::StoreElement16(element, from)),
            (Where::Far(address), 1) => self.emit(Op::Store8(address, from)),
            (Where::Far(address), 2) => self.emit(Op::Store16(address, from)),
            (Where::Far(to), _) => self.emit(Op::Store { to, from, size: size as u8 }),
        }
    }

    /// Stores any value but a block in a variable or a port. The value is evaluated first.
    pub fn assign(&mut self, target: &Expr, value: &Expr) {
        self.charge(self.costs.assignment(target, value));
        let size = target.repr.size();
        self.scoped(|this| match &target.kind {
            Kind::Variable(place) => {
                let slot = place.slot().filter(|_| !place.in_array);
                let from = this.with_short_lives(!target.calls, |this| this.scalar(value, slot));
                let to = this.with_short_lives(!target.calls, |this| {
                    this.locate_sized(place, size, !place.in_array)
                });
                this.store(to, size, from);
            }
            Kind::Port(port) => {
                let value = this.scalar(value, None);
                let port = this.ordinal(port, 2, None);
                this.emit(Op::PortOut { port, value, wide: size == 2 });
            }
            _ => unreachable!("the parser assigns only to variables and ports"),
        });
    }

    /// `Inc` or `Dec`, which find their variable only once.
    pub fn increment(&mut self, target: &Expr, operator: Operator, amount: &Expr) {
        let Kind::Variable(place) = &target.kind else {
            unreachable!("the parser asks for a variable")
        };
        self.charge(self.costs.increment(place, target.repr, amount));
        let size = target.repr.size();
        self.scoped(|this| {
            let amount =
                this.with_short_lives(!target.calls, |this| this.ordinal(amount, size, None));
            let variable = this.locate_sized(place, size, !place.in_array);
            let value = if let Where::Slot(slot) = variable {
                slot
            } else {
                let value = this.temporary(size);
                this.load_from(variable, size, value);
                value
            };
            this.emit(binary(operator, size, target.repr, ThreeOperands(value, value, amount)));
            this.store(variable, size, value);
        });
    }
}
