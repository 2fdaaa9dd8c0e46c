//! Assembler expressions, and what Pascal's names mean in them.

use octant_runtime::arithmetic;
use octant_runtime::arithmetic::Operator;

use super::Assembly;
use super::operand::{BP, Operand, Register, Size};
use crate::bytecode::Label;
use crate::compiler::scanner::Token;
use crate::compiler::symbols::{Identifier, Meaning, Visible};
use crate::compiler::{Compiler, Position, Result};
use crate::image::{Anchor, Fixup, Part};
use crate::layout::DATA_SEGMENT;
use crate::lexer::Symbol;
use crate::program::{Storage, Variable};
use crate::tree::{Base, Callee, Constant, Place};
use crate::types::{TypeId, TypeKind};

/// How tightly `not` binds, among the precedences of [`Compiler::assembler_infix`].
const NOT: u8 = 3;

fn size_named(name: &str) -> Option<Size> {
    Some(match name {
        "byte" => Size::Bytes(1),
        "word" => Size::Bytes(2),
        "dword" => Size::Bytes(4),
        "qword" => Size::Bytes(8),
        "tbyte" => Size::Bytes(10),
        "near" => Size::Near,
        "far" => Size::Far,
        _ => return None,
    })
}

fn code_label(label: Label, size: Size) -> Operand {
    let fixup = Some(Fixup { part: Part::Offset, anchor: Anchor::Label(label) });
    Operand { fixup, size, is_memory: true, ..Operand::default() }
}

/// The first character is the most significant.
fn characters(text: &[u8]) -> Operand {
    Operand::constant(text.iter().fold(0, |number, &byte| number << 8 | i32::from(byte)))
}

impl Compiler<'_> {
    pub(super) fn assembler_expression(&mut self, assembly: &mut Assembly) -> Result<Operand> {
        self.assembler_operators(assembly, 0)
    }

    fn assembler_infix(&self) -> Option<(Operator, u8)> {
        let operator = match (self.token(), self.word()) {
            (Token::Symbol(Symbol::Plus), _) => return Some((Operator::Add, 4)),
            (Token::Symbol(Symbol::Minus), _) => return Some((Operator::Subtract, 4)),
            (Token::Symbol(Symbol::Star), _) => return Some((Operator::Multiply, 5)),
            (Token::Symbol(Symbol::Slash), _) => return Some((Operator::Divide, 5)),
            (_, "or") => (Operator::Or, 1),
            (_, "xor") => (Operator::Xor, 1),
            (_, "and") => (Operator::And, 2),
            (_, "mod") => (Operator::Remainder, 5),
            (_, "shl") => (Operator::ShiftLeft, 5),
            (_, "shr") => (Operator::ShiftRight, 5),
            _ => return None,
        };
        // On a new line the same word is an instruction.
        (!self.at_statement_end()).then_some(operator)
    }

    fn invalid<T>(&self, start: Position) -> Result<T> {
        self.fail(self.since(start), "these registers and addresses cannot be combined")
    }

    fn assembler_operators(&mut self, assembly: &mut Assembly, loosest: u8) -> Result<Operand> {
        let start = self.here();
        let mut left = self.nested(|this| this.assembler_prefixed(assembly))?;
        while let Some((operator, precedence)) =
            self.assembler_infix().filter(|&(_, precedence)| precedence >= loosest)
        {
            self.advance()?;
            let right = self.assembler_operators(assembly, precedence + 1)?;
            let result = match (operator, left.number(), right.number()) {
                (Operator::Add, ..) => left.plus(right),
                (Operator::Subtract, ..)
                    if right.register.is_none() && right.bases == 0 && right.fixup.is_none() =>
                {
                    left.plus(Operand::constant(right.value.wrapping_neg()))
                }
                (_, Some(left), Some(right)) => Some(Operand::constant(
                    self.folded(arithmetic::long(operator, left, right), start)?,
                )),
                _ => None,
            };
            left = result.map_or_else(|| self.invalid(start), Ok)?;
        }
        Ok(left)
    }

    fn assembler_prefixed(&mut self, assembly: &mut Assembly) -> Result<Operand> {
        let start = self.here();
        let operator: fn(&Self, Operand) -> Option<Operand> = match (self.token(), self.word()) {
            (Token::Symbol(Symbol::Plus), _) | (_, "short") => |_, operand| Some(operand),
            (Token::Symbol(Symbol::Minus), _) => |_, operand| {
                (operand.register.is_none() && operand.fixup.is_none())
                    .then_some(Operand { value: operand.value.wrapping_neg(), ..operand })
            },
            (_, "not") => |_, operand| Some(Operand::constant(!operand.number()?)),
            (_, "high") => |_, operand| Some(Operand::constant(operand.number()? >> 8 & 0xFF)),
            (_, "low") => |_, operand| Some(Operand::constant(operand.number()? & 0xFF)),
            (_, "offset") => |_, operand| {
                // A local's offset counts from BP, which it leaves behind.
                let bases = operand.bases & !(1 << BP);
                Some(Operand { bases, is_memory: bases != 0, size: Size::Unknown, ..operand })
            },
            (_, "seg") => |_, operand| match (operand.known_segment, operand.fixup) {
                (Some(segment), _) => Some(Operand::constant(segment.into())),
                (None, Some(fixup)) => Some(Operand {
                    fixup: Some(Fixup { part: Part::Segment, ..fixup }),
                    ..Operand::default()
                }),
                (None, None) => Some(Operand::constant(operand.value.max(0) >> 16)),
            },
            (_, "type") => |this, operand| match (operand.ty, operand.size) {
                (Some(ty), _) => Some(Operand::constant(this.types.size(ty).into())),
                (None, Size::Bytes(size)) => Some(Operand::constant(size.into())),
                (None, _) => Some(Operand::constant(0)),
            },
            _ => return self.assembler_qualified(assembly),
        };
        let loosest = if self.word() == "not" { NOT } else { u8::MAX };
        self.advance()?;
        let operand = self.assembler_operators(assembly, loosest)?;
        operator(self, operand).map_or_else(|| self.invalid(start), Ok)
    }

    /// A value with any `es:`, `word ptr`, `[index]` or `.field`.
    fn assembler_qualified(&mut self, assembly: &mut Assembly) -> Result<Operand> {
        let start = self.here();
        let mut operand = self.assembler_primary(assembly)?;
        loop {
            let is_type = operand.is_immediate() && operand.size != Size::Unknown;
            let result = match (self.token(), operand.register) {
                (Token::Symbol(Symbol::Colon), Some(Register::Segment(segment))) => {
                    self.advance()?;
                    let inner = self.assembler_operators(assembly, u8::MAX)?;
                    inner
                        .into_memory()
                        .map(|inner| Operand { segment_override: Some(segment), ..inner })
                }
                (token, None)
                    if self.word() == "ptr"
                        || (is_type && token == Token::Symbol(Symbol::Open)) =>
                {
                    let is_cast = !self.accept_word("ptr")?;
                    let inner = if is_cast {
                        self.assembler_primary(assembly)?
                    } else {
                        self.assembler_operators(assembly, u8::MAX)?
                    };
                    // `ptr` makes even a number a memory reference. A register's size cannot change.
                    let is_memory = inner.is_memory || !is_cast;
                    Some(if inner.register.is_some() {
                        inner
                    } else {
                        Operand { size: operand.size, ty: operand.ty, is_memory, ..inner }
                    })
                }
                (Token::Symbol(Symbol::OpenBracket | Symbol::Open), _) => {
                    operand.plus(self.assembler_primary(assembly)?)
                }
                (Token::Symbol(Symbol::Dot), _) => {
                    self.advance()?;
                    let field = self.assembler_field(assembly, operand.ty)?;
                    operand.plus(field).map(|sum| Operand { size: field.size, ty: field.ty, ..sum })
                }
                _ => return Ok(operand),
            };
            operand = result.map_or_else(|| self.invalid(start), Ok)?;
        }
    }

    fn assembler_field(
        &mut self,
        assembly: &mut Assembly,
        record: Option<TypeId>,
    ) -> Result<Operand> {
        let member = record
            .zip(self.peek_identifier())
            .and_then(|(ty, identifier)| self.member(ty, identifier.name));
        match member.cloned() {
            Some(meaning) => {
                let identifier = self.identifier()?;
                self.assembler_symbol(meaning, identifier.at)
            }
            // The fields can be named in all of `.word ptr [field]`.
            None => {
                let outer = self.visible.len();
                self.visible.extend(record.map(|ty| Visible::With(ty, Place::new(Base::Data, 0))));
                let field = match size_named(self.word()) {
                    Some(_) => self.nested(|this| this.assembler_qualified(assembly)),
                    None => self.assembler_primary(assembly),
                };
                self.visible.truncate(outer);
                field
            }
        }
    }

    fn assembler_primary(&mut self, assembly: &mut Assembly) -> Result<Operand> {
        let start = self.here();
        match self.token() {
            Token::Integer(value) => self.advance().map(|()| Operand::constant(value)),
            Token::Text => Ok(characters(&self.take_text()?)),
            Token::Symbol(Symbol::Open) => {
                self.bracketed(|this| this.assembler_expression(assembly))
            }
            Token::Symbol(Symbol::OpenBracket) => {
                self.advance()?;
                let inner = self.assembler_expression(assembly)?;
                self.expect(Symbol::CloseBracket)?;
                inner.into_memory().map_or_else(|| self.invalid(start), Ok)
            }
            Token::Symbol(Symbol::Ampersand) => {
                self.advance()?;
                let identifier = self.identifier()?;
                self.pascal_name(identifier)
            }
            Token::Name(_) => {
                let identifier = self.identifier()?;
                self.assembler_name(assembly, identifier)
            }
            _ => self.expected("an operand"),
        }
    }

    /// The assembler's own words hide Pascal's names, unless `&` comes first.
    fn assembler_name(
        &mut self,
        assembly: &mut Assembly,
        identifier: Identifier,
    ) -> Result<Operand> {
        let name = self.names.text(identifier.name);
        let register = |register| Operand { register: Some(register), ..Operand::default() };
        match (Register::named(name), name) {
            (Some(Register::Stack(_)), _) if self.at(Symbol::Open) => {
                match self.assembler_primary(assembly)?.number() {
                    Some(number @ 0..8) => Ok(register(Register::Stack(number as u8))),
                    _ => self.fail(identifier.at, "the 8087 has the registers ST(0) to ST(7)"),
                }
            }
            (Some(known), _) => Ok(register(known)),
            (_, "@data") => Ok(Operand {
                known_segment: Some(DATA_SEGMENT),
                is_memory: true,
                ..Operand::default()
            }),
            (_, "@code") => {
                let fixup =
                    Some(Fixup { part: Part::Offset, anchor: Anchor::Segment(self.code.segment) });
                Ok(Operand { fixup, is_memory: true, ..Operand::default() })
            }
            (_, "@result") if let Some(result) = self.block().result => {
                self.assembler_variable(result, identifier.at)
            }
            _ if name.starts_with('@') => {
                Ok(code_label(self.local_label(assembly, identifier), Size::Near))
            }
            _ if let Some(size) = size_named(name) => Ok(Operand { size, ..Operand::default() }),
            _ => self.pascal_name(identifier),
        }
    }

    fn pascal_name(&mut self, identifier: Identifier) -> Result<Operand> {
        let name = self.names.text(identifier.name);
        if self.find(identifier).is_none()
            && matches!(name.strip_prefix('e').and_then(Register::named), Some(Register::Word(_)))
        {
            let help = "write `db 66h` before the 16-bit instruction";
            return self.fail_with_help(
                identifier.at,
                "the built-in assembler has no 32-bit registers",
                help,
            );
        }
        let found = self.resolve(identifier)?;
        match found.meaning {
            Meaning::Label { .. } => Ok(code_label(self.use_label(&found)?, Size::Near)),
            meaning => self.assembler_symbol(meaning, found.at),
        }
    }

    /// Something of a Pascal type. An array or string counts as its first element.
    fn of_type(&self, ty: TypeId, value: i32) -> Operand {
        let mut first = ty;
        while let TypeKind::Array { element, .. } = self.types.kind(first) {
            first = element;
        }
        let size = if self.types.is_string(first) { 1 } else { self.types.size(first) };
        Operand { value, size: Size::Bytes(size), ty: Some(ty), ..Operand::default() }
    }

    fn assembler_symbol(&mut self, meaning: Meaning, at: Position) -> Result<Operand> {
        Ok(match meaning {
            Meaning::Constant(Constant::Ordinal(value), _) => Operand::constant(value),
            Meaning::Constant(Constant::Text(text), _) if text.len() <= 4 => characters(&text),
            Meaning::Type(ty) => self.of_type(ty, 0),
            Meaning::Field { ty, offset } => self.of_type(ty, offset.into()),
            Meaning::Variable(variable) => self.assembler_variable(variable, at)?,
            Meaning::Routine(id) => match &self.routines[id.0] {
                routine if routine.special.is_none() => code_label(
                    self.entry_of(id),
                    if routine.is_far { Size::Far } else { Size::Near },
                ),
                routine
                    if let Some(Callee::Native(native)) = routine.special
                        && let Some(address) = native.address() =>
                {
                    let operand = Operand::constant(address.offset.into());
                    Operand {
                        known_segment: Some(address.segment),
                        size: Size::Far,
                        is_memory: true,
                        ..operand
                    }
                }
                _ => return self.fail(at, "an `inline` routine or a standard one has no address"),
            },
            _ => {
                return self
                    .fail(at, format!("`{}` cannot be used in assembler", self.spelling(at)));
            }
        })
    }

    fn assembler_variable(&self, variable: Variable, at: Position) -> Result<Operand> {
        let mut operand = Operand {
            is_memory: true,
            ..self.of_type(variable.ty, self.variable_offset(variable.storage, at)?)
        };
        match variable.storage {
            Storage::Frame { .. } => operand.bases = 1 << BP,
            Storage::Absolute(address) => operand.known_segment = Some(address.segment),
            _ => (operand.known_segment, operand.is_relocatable) = (Some(DATA_SEGMENT), true),
        }
        if variable.by_reference {
            operand.size = Size::Bytes(4);
        }
        Ok(operand)
    }
}
