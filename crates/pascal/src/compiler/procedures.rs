//! The standard procedures that no declaration could describe, apart from those for files.

use octant_runtime::arithmetic::Operator;

use super::directives::Switch;
use super::routines::RoutineKind;
use super::standard::{StandardProcedure, StandardProcedure as P};
use super::symbols::Meaning;
use super::{Compiler, Result};
use crate::lexer::Symbol;
use crate::tree::Expr;
use crate::types::{TypeId, TypeKind};

impl Compiler<'_> {
    pub(super) fn standard_procedure(&mut self, procedure: StandardProcedure) -> Result<()> {
        let target = match procedure {
            P::File(procedure) => return self.file_procedure(procedure),
            P::Step(operator) => return self.bracketed(|this| this.step(operator)),
            P::ChangeSet(operator) => return self.bracketed(|this| this.change_set(operator)),
            P::New => return self.bracketed(Self::new_statement),
            P::Dispose => return self.bracketed(Self::dispose),
            P::FillChar => return self.bracketed(Self::fill_char),
            P::Str => return self.bracketed(Self::str_statement),
            P::Val => return self.bracketed(Self::val_statement),
            P::Stop(helper) => {
                let code = if self.at(Symbol::Open) {
                    self.bracketed(Self::word_expression)?
                } else {
                    self.literal(0)
                };
                return self.call_library(helper, vec![code]);
            }
            P::Break | P::Continue => match self.block().loops.last() {
                Some(labels) if matches!(procedure, P::Break) => labels.done,
                Some(labels) => labels.next,
                None => return self.fail(self.scanner.previous, "there is no loop around this"),
            },
            P::Fail => {
                let destruct = self.object_helper("Destruct")?;
                self.code.evaluate(&destruct);
                self.block().exit
            }
            P::Exit => self.block().exit,
        };
        self.code.jump(target);
        Ok(())
    }

    /// `Inc` and `Dec`, which check neither range nor overflow.
    fn step(&mut self, operator: Operator) -> Result<()> {
        let at = self.here();
        let mut variable =
            self.nested(|this| this.any_factor(super::designators::Use::Variable))?;
        let mut amount =
            if self.accept(Symbol::Comma)? { self.integer_expression()? } else { self.literal(1) };
        match self.types.kind(variable.ty) {
            _ if !variable.is_variable() => return self.fail(at, "expected a variable"),
            TypeKind::Ordinal(_) => {}
            TypeKind::Pointer(target) => {
                let size = self.literal(self.types.size(target).max(1));
                amount = self.integer_operation(Operator::Multiply, amount, size, at)?;
                variable = self.part(variable, 0, TypeId::WORD);
            }
            _ => return self.mismatch("an ordinal variable or a pointer", variable.ty, at),
        }
        self.code.increment(&variable, operator, &amount);
        Ok(())
    }

    fn change_set(&mut self, operator: Operator) -> Result<()> {
        let at = self.here();
        let set = self.variable_reference()?;
        let TypeKind::Set { member, first } = self.types.kind(set.ty) else {
            return self.mismatch("a set", set.ty, at);
        };
        self.expect(Symbol::Comma)?;
        let element = self.expression_for(member)?;
        let (element, includes) =
            (self.convert(element, TypeId::BYTE), self.truth(operator == Operator::Add));
        let size = self.literal(self.types.size(set.ty));
        self.call_library("ChangeMember", vec![set, element, includes, self.literal(first), size])
    }

    /// A variable that can be used again without working out where it is.
    pub(super) fn pinned(&mut self, variable: Expr) -> Expr {
        if variable
            .kind
            .operands()
            .all(|operand| operand.kind.operands().next().is_none() && !operand.calls)
        {
            return variable;
        }
        let (ty, address) = (variable.ty, self.address_of(variable, TypeId::POINTER));
        let address = self.saved(&address);
        self.dereference(address, ty)
    }

    fn pointer_target(&self, ty: TypeId) -> Result<TypeId> {
        match self.types.kind(ty) {
            TypeKind::Pointer(target) => Ok(target),
            _ => self.mismatch("a pointer", ty, self.scanner.previous),
        }
    }

    /// A constructor or destructor after a comma, as `New` and `Dispose` take it.
    fn heap_method(&mut self, kind: RoutineKind, object: Expr, table: u16) -> Result<Expr> {
        let at = self.here();
        match self.member_name(self.pointer_target(object.ty)?)? {
            Meaning::Routine(id) if self.routines[id.0].kind == kind => {
                self.method_call(id, Some(object), table, true)
            }
            _ => self.fail(at, "`New` takes a constructor here, and `Dispose` a destructor"),
        }
    }

    /// What `New` gives for a pointer type, which has been read.
    pub(super) fn new_value(&mut self, ty: TypeId) -> Result<Expr> {
        let target = self.pointer_target(ty)?;
        let value = if self.accept(Symbol::Comma)? {
            let table = self.record(target).map_or(0, |record| record.table);
            self.heap_method(RoutineKind::Constructor, self.ordinal_constant(0, ty), table)?
        } else {
            self.library("Allocate", vec![self.literal(self.types.size(target))])?
        };
        Ok(Expr { ty, ..value })
    }

    fn new_statement(&mut self) -> Result<()> {
        if let Some(Meaning::Type(_)) = self.peek_meaning() {
            let found = self.qualified_name()?;
            if !self.at(Symbol::Open) {
                let ty = self.as_type(&found)?;
                let value = self.new_value(ty)?;
                self.code.evaluate(&value);
                return Ok(());
            }
            let cast = self.designator(found, super::designators::Use::Variable)?;
            return self.allocate_into(cast);
        }
        let variable = self.variable_reference()?;
        self.allocate_into(variable)
    }

    fn allocate_into(&mut self, variable: Expr) -> Result<()> {
        if !variable.is_variable() {
            return self.fail(self.scanner.previous, "expected a variable");
        }
        let value = self.new_value(variable.ty)?;
        self.store(variable, value)
    }

    fn dispose(&mut self) -> Result<()> {
        let pointer = self.expression()?;
        let size = self.literal(self.types.size(self.pointer_target(pointer.ty)?));
        if !self.accept(Symbol::Comma)? {
            return self.call_library("FreeMem", vec![pointer, size]);
        }
        let call = self.heap_method(RoutineKind::Destructor, pointer, 1)?;
        self.code.evaluate(&call);
        Ok(())
    }

    fn fill_char(&mut self) -> Result<()> {
        let variable = self.variable_reference()?;
        self.expect(Symbol::Comma)?;
        let count = self.expression_for(TypeId::WORD)?;
        self.expect(Symbol::Comma)?;
        let value = self.ordinal_expression()?;
        self.call_library("FillChar", vec![variable, count, self.convert(value, TypeId::BYTE)])
    }

    /// `value:width:decimals` as the arguments of a helper, and the kind of number, which names it.
    pub(super) fn formatted_number(&mut self, value: Expr) -> Result<(&'static str, Vec<Expr>)> {
        let is_float = self.real_type_for(&[&value]) != TypeId::REAL;
        if self.types.is_integer(value.ty) {
            return Ok(("Long", vec![value, self.format_field(0)?]));
        }
        let (kind, default_width) =
            if is_float { ("Float", 23) } else { ("Real", 17 + i32::from(self.is_turbo3())) };
        Ok((kind, vec![value, self.format_field(default_width)?, self.format_field(-1)?]))
    }

    pub(super) fn format_field(&mut self, default: i32) -> Result<Expr> {
        let field = if self.accept(Symbol::Colon)? {
            self.integer_expression()?
        } else {
            self.literal(default)
        };
        Ok(self.convert(field, TypeId::INTEGER))
    }

    fn str_statement(&mut self) -> Result<()> {
        let value = self.number_expression()?;
        let (kind, arguments) = self.formatted_number(value)?;
        let text = self.library(&format!("{kind}Text"), arguments)?;
        self.expect(Symbol::Comma)?;
        let at = self.here();
        let target = self.variable_reference()?;
        if self.types.is_char_array(target.ty) {
            return self.call_library("StoreCharacters", vec![text, target]);
        }
        self.assign(target, text, at)
    }

    /// Which helper reads a number for a variable of the type.
    pub(super) fn number_kind(&self, ty: TypeId) -> Option<&'static str> {
        match self.types.kind(ty) {
            TypeKind::Real(_) if ty == TypeId::REAL && !self.switch(Switch::Coprocessor) => {
                Some("Real")
            }
            TypeKind::Real(_) => Some("Float"),
            _ => self.types.is_integer(ty).then_some("Long"),
        }
    }

    fn val_statement(&mut self) -> Result<()> {
        let text = self.expression()?;
        let text = if self.types.is_char_array(text.ty) { self.pchar_of(text) } else { text };
        let text = if self.types.is_pchar(text.ty) {
            self.library("PCharString", vec![text])?
        } else {
            text
        };
        self.expect(Symbol::Comma)?;
        let at = self.here();
        let target = self.variable_reference()?;
        let Some(kind) = self.number_kind(target.ty) else {
            return self.mismatch("a number", target.ty, at);
        };
        self.expect(Symbol::Comma)?;
        let code_at = self.here();
        let code = self.variable_reference()?;
        let position = self.allocate_local(TypeId::INTEGER);
        let value = self.library(&format!("Parse{kind}"), vec![text, self.variable(position)])?;
        self.assign(target, value, at)?;
        self.assign(code, self.variable(position), code_at)
    }
}
