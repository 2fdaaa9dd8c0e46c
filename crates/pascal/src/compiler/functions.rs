//! The standard functions that no declaration could describe, and the arrays `Mem` and `Port`.

use octant_runtime::Fault;
use octant_runtime::arithmetic::{Function, Operator, float_to_long};
use octant_runtime::real::{Alu, Extended};

use super::designators::Use;
use super::directives::Switch;
use super::operators::Infix;
use super::standard::{StandardFunction, StandardFunction as F};
use super::symbols::Meaning;
use super::{Compiler, Position, Result};
use crate::bytecode::{Comparison, Slot};
use crate::image::Anchor;
use crate::layout::DATA_SEGMENT;
use crate::lexer::{Keyword, Symbol};
use crate::tree::{Base, Constant, Expr, Kind, Place};
use crate::types::{Family, Ordinal, TypeId, TypeKind};

impl Compiler<'_> {
    pub(super) fn standard_function(
        &mut self,
        function: StandardFunction,
        at: Position,
    ) -> Result<Expr> {
        Ok(match function {
            F::Memory(ty) => self.memory_element(ty)?,
            F::Port(ty) => {
                self.expect(Symbol::OpenBracket)?;
                let port = self.word_expression()?;
                self.expect(Symbol::CloseBracket)?;
                self.node(Kind::Port(Box::new(port)), ty)
            }
            F::Pi => self.real_constant(Extended::PI, self.working_real(), at)?,
            F::CSeg => {
                let start = Constant::Address(Anchor::Segment(self.code.segment), 0);
                self.segment_of(self.node(Kind::Constant(start), TypeId::POINTER))
            }
            F::DSeg => self.ordinal_constant(DATA_SEGMENT.into(), TypeId::WORD),
            F::SSeg => {
                let register = self.at_place(Place::new(Base::Register(Slot::SS), 0), TypeId::WORD);
                self.node(Kind::Convert(Box::new(register)), TypeId::WORD)
            }
            F::SPtr => self.node(Kind::StackPointer, TypeId::WORD),
            F::Random if !self.at(Symbol::Open) => self.library(
                if self.switch(Switch::Coprocessor) { "RandomFloat" } else { "RandomReal" },
                Vec::new(),
            )?,
            F::TextTest(helper) => self.file_test(helper)?,
            _ => self.bracketed(|this| this.function_of_arguments(function, at))?,
        })
    }

    fn function_of_arguments(&mut self, function: StandardFunction, at: Position) -> Result<Expr> {
        Ok(match function {
            F::Math(function) => self.math(function, at)?,
            F::ToLong { round } => self.whole_number(round, at)?,
            F::Step(operator) => self.neighbour(operator, at)?,
            F::Limit { high } => self.limit(high, at)?,
            F::SizeOf => self.size_of()?,
            F::TypeOf => {
                let subject = self.type_or_variable()?;
                let Some(table) = self.method_table_of(&subject) else {
                    return self.fail(at, "`TypeOf` needs an object with virtual methods");
                };
                self.join(self.literal(DATA_SEGMENT), table)
            }
            F::Addr => self.address_operand(false)?,
            F::Ofs | F::Seg => {
                let address = self.address_operand(false)?;
                if let F::Seg = function {
                    self.segment_of(address)
                } else {
                    self.convert(address, TypeId::WORD)
                }
            }
            F::Ptr => {
                let segment = self.word_expression()?;
                self.expect(Symbol::Comma)?;
                let offset = self.word_expression()?;
                self.join(segment, offset)
            }
            F::Assigned => {
                let value = self.nested(|this| this.any_factor(Use::Variable))?;
                if !matches!(self.types.kind(value.ty), TypeKind::Pointer(_) | TypeKind::Routine(_))
                {
                    return self.mismatch("a pointer", value.ty, self.scanner.previous);
                }
                self.compare_ordinals(Comparison::UNEQUAL, value, self.literal(0))
            }
            F::Concat => {
                let parts = self.list(|this| {
                    this.count_operation().and_then(|()| this.expression_for(TypeId::STRING))
                })?;
                let mut parts = parts.into_iter();
                let first = parts.next().unwrap_or(self.text([].into()));
                parts.try_fold(first, |whole, part| {
                    self.string_operation(Infix::Operator(Operator::Add), whole, part)
                })?
            }
            F::Length => {
                let string = self.expression_for(TypeId::STRING)?;
                match string.text() {
                    Some(text) => self.literal(text.len() as i32),
                    None => self.part(string, 0, TypeId::BYTE),
                }
            }
            F::Ord => match self.ordinal_expression()? {
                value if let Some(constant) = value.ordinal() => self.literal(constant),
                value => {
                    let ty = if value.repr == crate::types::Repr::Byte {
                        TypeId::BYTE
                    } else {
                        self.range_of(&value).host()
                    };
                    self.convert(value, ty)
                }
            },
            _ => {
                let value = self.integer_expression()?;
                self.function_of_integer(function, value)?
            }
        })
    }

    fn function_of_integer(&mut self, function: StandardFunction, value: Expr) -> Result<Expr> {
        Ok(match (function, value.ordinal()) {
            (F::Random, _) => {
                let range = self.convert(value, TypeId::WORD);
                self.library("RandomBelow", vec![range])?
            }
            (F::Chr, _) => self.convert(value, TypeId::CHAR),
            (F::Odd, Some(constant)) => self.truth(constant & 1 != 0),
            (F::Odd, None) => self.binary(Operator::And, value, self.literal(1), TypeId::BOOLEAN),
            (F::Lo, _) => self.convert(value, TypeId::BYTE),
            (F::Hi, Some(constant)) => self.literal(constant >> 8 & 0xFF),
            (F::Hi, None) => self.convert(
                self.binary(Operator::ShiftRight, value, self.literal(8), TypeId::WORD),
                TypeId::BYTE,
            ),
            (_, Some(constant)) => self.literal((constant as u16).swap_bytes()),
            (_, None) => {
                self.node(Kind::Swap(Box::new(self.convert(value, TypeId::WORD))), TypeId::WORD)
            }
        })
    }

    /// Any integer, cut to 16 bits.
    pub(super) fn word_expression(&mut self) -> Result<Expr> {
        let value = self.integer_expression()?;
        Ok(self.convert(value, TypeId::WORD))
    }

    fn memory_element(&mut self, ty: TypeId) -> Result<Expr> {
        self.expect(Symbol::OpenBracket)?;
        let mut place = Place::new(Base::Memory(Box::new(self.word_expression()?)), 0);
        self.expect(Symbol::Colon)?;
        let offset = self.word_expression()?;
        self.expect(Symbol::CloseBracket)?;
        self.add_index(&mut place, offset, 0, 1);
        Ok(self.at_place(place, ty))
    }

    fn segment_of(&self, pointer: Expr) -> Expr {
        match pointer.ordinal() {
            Some(constant) => self.ordinal_constant((constant as u32 >> 16) as i32, TypeId::WORD),
            None => self.node(Kind::HighWord(Box::new(pointer)), TypeId::WORD),
        }
    }

    fn join(&self, segment: Expr, offset: Expr) -> Expr {
        match (segment.ordinal(), offset.ordinal()) {
            (Some(segment), Some(offset)) => {
                self.ordinal_constant(segment << 16 | offset, TypeId::POINTER)
            }
            _ => self.node(Kind::Join(Box::new([segment, offset])), TypeId::POINTER),
        }
    }

    fn math(&mut self, function: Function, at: Position) -> Result<Expr> {
        let value = self.number_expression()?;
        if self.types.is_real(value.ty) || !matches!(function, Function::Abs | Function::Sqr) {
            return self.real_function(function, value, at);
        }
        // The result is signed, so a word's is a longint.
        let ty = self.arithmetic_type(&value, &self.literal(-1));
        let of =
            |value, ty| self.node(Kind::Function(function, Box::new(self.convert(value, ty))), ty);
        Ok(match (function, value.ordinal()) {
            (Function::Abs, Some(constant)) => self.literal(constant.wrapping_abs()),
            (Function::Abs, None)
                if self.switch(Switch::OverflowChecks)
                    && let Some(bounds) = self.types.ordinal(ty) =>
            {
                let magnitude = of(value, TypeId::LONGINT);
                self.convert(
                    self.checked(
                        magnitude,
                        Ordinal { low: 0, ..bounds },
                        Fault::ArithmeticOverflow,
                    ),
                    ty,
                )
            }
            (Function::Abs, None) => self.convert(of(value, TypeId::LONGINT), ty),
            (_, Some(constant)) => self.literal(constant.wrapping_mul(constant)),
            _ if self.switch(Switch::OverflowChecks) && !value.calls => {
                let value = self.convert(value, ty);
                // Both factors are one tree twice over, so nesting doubles the work.
                self.operations = 2 * self.operations + 1;
                self.count_operation()?;
                self.integer_operation(Operator::Multiply, value.clone(), value, at)?
            }
            _ => of(value, ty),
        })
    }

    fn whole_number(&mut self, round: bool, at: Position) -> Result<Expr> {
        let value = self.number_expression()?;
        let ty = self.real_type_for(&[&value]);
        let value = self.real_of(value, ty, at)?;
        let Some(constant) = value.real() else {
            return Ok(self.node(Kind::ToLong { value: Box::new(value), round }, TypeId::LONGINT));
        };
        // A constant's half goes away from zero even under `{$N+}`.
        let alu = &mut Alu::default();
        let half = if constant.is_negative() { -Extended::HALF } else { Extended::HALF };
        let constant = if round { alu.add(constant, half) } else { constant };
        Ok(self.literal(self.folded(float_to_long(alu, constant, false), at)?))
    }

    /// `Succ` and `Pred`.
    fn neighbour(&mut self, operator: Operator, at: Position) -> Result<Expr> {
        let value = self.ordinal_expression()?;
        let ty = value.ty;
        // A value of one byte wraps in one byte.
        if self.types.is_integer(ty)
            && (value.repr.size() > 1 || value.is_constant() || self.is_turbo3())
        {
            return self.integer_operation(operator, value, self.literal(1), at);
        }
        let number = self.integer_operation(
            operator,
            self.convert(value, TypeId::INTEGER),
            self.literal(1),
            at,
        )?;
        let host = self.types.ordinal(if ty == TypeId::SHORTINT { ty } else { TypeId::BYTE });
        let is_checked =
            self.switch(Switch::OverflowChecks) && matches!(ty, TypeId::BYTE | TypeId::SHORTINT);
        Ok(match host.filter(|_| is_checked && !number.is_constant()) {
            Some(bounds) => {
                self.convert(self.checked(number, bounds, Fault::ArithmeticOverflow), ty)
            }
            None => self.convert(number, ty),
        })
    }

    /// A variable, or a type as a value of it that has no place.
    fn type_or_variable(&mut self) -> Result<Expr> {
        if self.at(Keyword::String) || self.at(Keyword::File) {
            let ty = self.type_name()?;
            return Ok(self.ordinal_constant(0, ty));
        }
        let found = self.qualified_name()?;
        match found.meaning {
            Meaning::Type(ty) if !self.at(Symbol::Open) => Ok(self.ordinal_constant(0, ty)),
            _ => self.nested(|this| this.designator(found, Use::Variable)),
        }
    }

    fn limit(&mut self, high: bool, at: Position) -> Result<Expr> {
        let subject = self.type_or_variable()?;
        let ty = match self.types.kind(subject.ty) {
            TypeKind::Array { index, .. } => index,
            _ => subject.ty,
        };
        match (self.types.ordinal(ty), self.high_of(&subject)) {
            (Some(range), _) => {
                let ty = if range.family == Family::Integer { TypeId::LITERAL } else { ty };
                Ok(self.ordinal_constant(if high { range.high } else { range.low }, ty))
            }
            (None, Some(limit)) => Ok(if high { limit } else { self.literal(0) }),
            (None, None) => self.mismatch("an ordinal type, an array or a string", ty, at),
        }
    }

    /// The offset of an object's method table, or of its type's.
    fn method_table_of(&self, subject: &Expr) -> Option<Expr> {
        let record = self.record(subject.ty)?;
        let link_offset = record.link_offset?;
        Some(match subject.is_variable() {
            true => self.part(subject.clone(), link_offset.into(), TypeId::WORD),
            false => self.literal(record.table),
        })
    }

    fn size_of(&mut self) -> Result<Expr> {
        let subject = self.type_or_variable()?;
        if let Some(table) = self.method_table_of(&subject).filter(Expr::is_variable) {
            let mut place = Place::new(Base::Data, 0);
            self.add_index(&mut place, table, 0, 1);
            return Ok(self.at_place(place, TypeId::WORD));
        }
        let element_size = match self.types.kind(subject.ty) {
            TypeKind::OpenArray(element) => self.types.size(element),
            TypeKind::OpenString => 1,
            _ => return Ok(self.literal(self.types.size(subject.ty))),
        };
        let high = self.high_of(&subject).unwrap_or(self.literal(0));
        let count = self.binary(Operator::Add, high, self.literal(1), TypeId::WORD);
        Ok(self.binary(Operator::Multiply, count, self.literal(element_size), TypeId::WORD))
    }
}
