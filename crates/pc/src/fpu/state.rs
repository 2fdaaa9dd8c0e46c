//! The register stack and the status word.

use std::cmp::Ordering;

use super::{Alu, Exception, Extended};

/// The condition codes, where the status word has them.
pub(crate) const C0: u16 = 0x0100;
pub(crate) const C1: u16 = 0x0200;
pub(super) const C2: u16 = 0x0400;
pub(crate) const C3: u16 = 0x4000;
const STACK_FAULT: u16 = 0x0040;
/// The error summary and busy bits.
const PENDING: u16 = 0x8080;
const EMPTY_TAG: u16 = 3;

#[derive(Clone, Hash)]
pub struct Fpu {
    pub alu: Alu,
    /// From ST(0) down. `None` is empty.
    stack: [Option<Extended>; 8],
    /// Which physical register ST(0) is.
    top: u16,
    pub(crate) condition: u16,
    /// On a PC without the chip, nothing answers a test for one until the emulator is in use.
    pub(crate) answers: bool,
    /// Whether such a test has gone unanswered.
    pub(crate) was_missed: bool,
}

impl Fpu {
    pub fn new(is_fitted: bool) -> Self {
        let alu = Alu { control: Alu::RESET_CONTROL, raised: 0, is_emulator: !is_fitted };
        Self { alu, stack: [None; 8], top: 0, condition: 0, answers: is_fitted, was_missed: false }
    }

    pub(crate) fn reset(&mut self) {
        *self = Self {
            answers: self.answers,
            was_missed: self.was_missed,
            ..Self::new(!self.alu.is_emulator)
        };
    }

    /// What the start of a Turbo Pascal program does. Only one with `{$N+}` has the emulator.
    pub fn set_up_for_pascal(&mut self, has_emulator: bool) {
        self.alu.control = Alu::PASCAL_CONTROL;
        self.answers |= has_emulator;
    }

    fn stack_fault(&mut self) -> Extended {
        self.alu.raised |= Exception::Invalid as u16 | STACK_FAULT;
        Extended::INDEFINITE
    }

    pub(crate) fn get(&mut self, register: u8) -> Extended {
        self.stack[usize::from(register)].unwrap_or_else(|| self.stack_fault())
    }

    pub(crate) fn set(&mut self, register: u8, value: impl Into<Option<Extended>>) {
        self.stack[usize::from(register)] = value.into();
    }

    /// Makes ST(`steps`) the top.
    pub(crate) fn rotate(&mut self, steps: u8) {
        self.stack.rotate_left(steps.into());
        self.top = (self.top + u16::from(steps)) % 8;
    }

    pub fn push(&mut self, value: Extended) {
        self.rotate(7);
        let value = if self.stack[0].is_some() { self.stack_fault() } else { value };
        self.set(0, value);
    }

    pub fn pop(&mut self) -> Extended {
        let value = self.get(0);
        self.set(0, None);
        self.rotate(1);
        value
    }

    pub(crate) fn set_ordering(&mut self, ordering: Option<Ordering>) {
        self.condition = match ordering {
            Some(Ordering::Greater) => 0,
            Some(Ordering::Less) => C0,
            Some(Ordering::Equal) => C3,
            None => C3 | C2 | C0,
        };
    }

    /// `fxam`.
    pub(crate) fn examine(&mut self) {
        let kind = match self.stack[0] {
            None => C3 | C0,
            Some(value) if value.is_nan() => C0,
            Some(value) if !value.is_finite() => C2 | C0,
            Some(value) if value.is_zero() => C3,
            Some(value) if value.exponent() == 0 => C3 | C2,
            Some(_) => C2,
        };
        self.condition = kind | (u16::from(self.stack[0].is_some_and(Extended::is_negative)) * C1);
    }

    pub(crate) fn status(&self) -> u16 {
        let pending = u16::from(self.alu.unmasked() != 0) * PENDING;
        self.alu.raised | pending | self.condition | self.top << 11
    }

    /// The seven words of `fstenv`, and with the registers those of `fsave`. The addresses of the
    /// last instruction and its operand are not kept.
    pub(crate) fn image(&self) -> Vec<u8> {
        let tag = |value: Option<Extended>| match value {
            None => EMPTY_TAG,
            Some(value) if value.is_zero() => 1,
            Some(value) if !value.is_finite() || value.exponent() == 0 => 2,
            Some(_) => 0,
        };
        let tags = (self.top..).zip(self.stack).map(|(at, value)| tag(value) << (at % 8 * 2)).sum();
        let words = [self.alu.control, self.status(), tags, 0, 0, 0, 0].map(u16::to_le_bytes);
        let registers = self.stack.map(|value| value.unwrap_or_default().to_bytes());
        [words.as_flattened(), registers.as_flattened()].concat()
    }

    /// Loads what [`image`](Self::image) gives, or only its words.
    pub(crate) fn restore(&mut self, image: &[u8]) {
        let [control, status, tags] =
            [0, 2, 4].map(|at| u16::from_le_bytes([image[at], image[at + 1]]));
        self.rotate(((status >> 11).wrapping_sub(self.top) % 8) as u8);
        (self.alu.control, self.alu.raised) = (control, status & 0x7F);
        self.condition = status & (C0 | C1 | C2 | C3);
        let mut saved = image[14..].as_chunks().0.iter().copied().map(Extended::from_bytes);
        for (at, register) in (self.top..).zip(&mut self.stack) {
            let value = saved.next().or(*register).unwrap_or_default();
            *register = (tags >> (at % 8 * 2) & 3 != EMPTY_TAG).then_some(value);
        }
    }
}
