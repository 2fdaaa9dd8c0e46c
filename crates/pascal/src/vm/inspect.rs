//! Variables as a debugger shows them.

use std::fmt::Write;

use octant_machine::{SiteId, Variable};
use octant_pc::{FarPtr, MEMORY_TOP_SEGMENT, Pc, Reg, Seg};
use octant_runtime::arithmetic::is_member;

use super::Vm;
use crate::layout::DATA_SEGMENT;
use crate::program;
use crate::program::Storage;
use crate::types::{Family, TypeId, TypeKind, Types};

/// A value is cut short once it has about this many bytes.
const LONGEST_VALUE: usize = 120;

impl Vm {
    pub(super) fn variables_at(&self, site: SiteId) -> Vec<Variable> {
        let scopes = &self.program.scopes;
        let Some(mut scope) = scopes.iter().find(|scope| scope.sites.contains(&site.0)) else {
            return Vec::new();
        };
        let is_assembler = self.state.in_machine_code && self.pc.code_site().is_some();
        let frame =
            if is_assembler { self.pc.board.cpu.get(Reg::Bp) } else { self.current_call().frame };
        let mut frame = FarPtr::new(self.pc.board.cpu.segment(Seg::Ss), frame);
        let mut shown = Vec::new();
        let mut show = |variables: &[(std::sync::Arc<str>, program::Variable)], frame| {
            shown.extend(variables.iter().map(|(name, variable)| Variable {
                name: name.to_string(),
                value: self.value(*variable, frame),
            }));
        };
        // Routines lie one inside another, and the unit around them all uses any number of others.
        while scope.is_routine {
            show(&scope.variables, frame);
            if let Some(offset) = scope.link_offset {
                frame.offset = u16::from_le_bytes(peek(&self.pc, frame.plus(offset as u16)));
            }
            scope = &scopes[scope.outer[0]];
        }
        show(&scope.variables, frame);
        scope.outer.iter().for_each(|&unit| show(&scopes[unit].variables, frame));
        shown
    }

    fn value(&self, variable: program::Variable, frame: FarPtr) -> String {
        let storage = match variable.storage {
            Storage::Data(offset) => FarPtr::new(DATA_SEGMENT, offset),
            Storage::Segment(segment) => {
                FarPtr::new(self.program.executable.paragraphs[segment.0 as usize], 0)
            }
            Storage::Frame { offset, .. } => frame.plus(offset as u16),
            Storage::Absolute(address) => address,
        };
        let at = if variable.by_reference {
            u32::from_le_bytes(peek(&self.pc, storage)).into()
        } else {
            storage
        };
        let mut printer = Printer { pc: &self.pc, types: &self.program.types, text: String::new() };
        match self.program.types.kind(variable.ty) {
            // Reading it would load the card's latches.
            _ if at.linear() >= FarPtr::new(MEMORY_TOP_SEGMENT, 0).linear() => {
                printer.address("at ", at)
            }
            TypeKind::OpenArray(element) => {
                let high = u16::from_le_bytes(peek(&self.pc, storage.plus(2u16.wrapping_neg())));
                printer.array(element, high.into(), at);
            }
            _ => printer.value(variable.ty, at),
        }
        printer.text
    }
}

fn peek<const N: usize>(pc: &Pc, at: FarPtr) -> [u8; N] {
    std::array::from_fn(|index| pc.board.ram()[at.plus(index as u16).linear() as usize])
}

struct Printer<'a> {
    pc: &'a Pc,
    types: &'a Types,
    text: String,
}

impl Printer<'_> {
    fn print(&mut self, value: impl std::fmt::Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{value}");
    }

    fn address(&mut self, before: &str, at: FarPtr) {
        self.print(format_args!("{before}${:04X}:${:04X}", at.segment, at.offset));
    }

    fn list<T>(
        &mut self,
        [open, between, close]: [&str; 3],
        items: impl Iterator<Item = T>,
        mut show: impl FnMut(&mut Self, T),
    ) {
        self.print(open);
        for (item, index) in items.zip(0..) {
            self.print(if index > 0 { between } else { "" });
            if self.text.len() > LONGEST_VALUE {
                self.print('…');
                break;
            }
            show(self, item);
        }
        self.print(close);
    }

    fn array(&mut self, element: TypeId, last: u32, at: FarPtr) {
        let size = self.types.size(element);
        self.list(["(", ", ", ")"], 0..=last, |this, index| {
            this.value(element, at.plus((index as u16).wrapping_mul(size)))
        });
    }

    fn ordinal(&mut self, ty: TypeId, value: i32) {
        match self.types.family(ty) {
            Some(Family::Boolean) => self.print(if value == 0 { "False" } else { "True" }),
            Some(Family::Char) if value >= 32 => {
                self.print(format_args!("'{}'", self.pc.board.code_page.decode_byte(value as u8)))
            }
            Some(Family::Char) => self.print(format_args!("#{value}")),
            Some(Family::Enumeration(index))
                if let Some(name) = self.types.enumerations[index as usize].get(value as usize) =>
            {
                self.print(name)
            }
            _ => self.print(value),
        }
    }

    fn value(&mut self, ty: TypeId, at: FarPtr) {
        let (pc, types) = (self.pc, self.types);
        let long = i32::from_le_bytes(peek(pc, at));
        match types.kind(ty) {
            TypeKind::Ordinal(_) => self.ordinal(ty, types.repr(ty).wrap(long)),
            TypeKind::Real(format) => {
                // As many digits as the type holds, without the noise beyond them.
                let digits = usize::from(format.size().min(8)) * 2 - 2;
                let rounded: f64 = format!("{:.digits$e}", format.decode(peek(pc, at)).to_f64())
                    .parse()
                    .unwrap_or(f64::NAN);
                self.print(format_args!("{rounded:?}"));
            }
            TypeKind::String | TypeKind::OpenString => {
                let length = u16::from(long as u8).min(types.size(ty) - 1);
                self.list(["'", "", "'"], 1..=length, |this, index| {
                    this.print(pc.board.code_page.decode_byte(peek::<1>(pc, at.plus(index))[0]))
                });
            }
            TypeKind::Pointer(_) | TypeKind::Routine(_) if long == 0 => self.print("nil"),
            TypeKind::Pointer(_) | TypeKind::Routine(_) => self.address("", (long as u32).into()),
            TypeKind::Array { index, element } => self.array(
                element,
                types.ordinal(index).map_or(0, |range| range.high.abs_diff(range.low)),
                at,
            ),
            TypeKind::Record(record) => self.list(
                ["(", "; ", ")"],
                types.records[record.0 as usize].iter(),
                |this, field| {
                    this.print(format_args!("{}: ", field.name));
                    this.value(field.ty, at.plus(field.offset));
                },
            ),
            TypeKind::Set { member, first } => {
                let bytes: [u8; 32] = peek(pc, at);
                let members = (0..256)
                    .filter(|&element| is_member(element, &bytes[..types.size(ty).into()], first));
                self.list(["[", ", ", "]"], members, |this, element| {
                    this.ordinal(member, element.into())
                });
            }
            TypeKind::Text | TypeKind::File(_) => self.print("file"),
            TypeKind::Untyped | TypeKind::OpenArray(_) => self.address("at ", at),
        }
    }
}
