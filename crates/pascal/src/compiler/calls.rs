//! Calls and their arguments.

use super::designators::Use;
use super::directives::Switch;
use super::routines::{Mode, Parameter, Routine, RoutineKind};
use super::symbols::{Meaning, RoutineId};
use super::{Compiler, Position, Result};
use crate::bytecode::Label;
use crate::image::Anchor;
use crate::lexer::Symbol;
use crate::tree::{Call, Callee, Constant, Expr, Kind};
use crate::types::{Repr, SignatureId, TypeId, TypeKind};

impl Compiler<'_> {
    pub(super) fn call_node(&self, callee: Callee, arguments: Vec<Expr>, result: TypeId) -> Expr {
        self.checked_call(Call { callee, arguments, checks_io: false }, result)
    }

    /// A result of one of the 8087's types comes back on its stack, where all are `Extended`.
    fn checked_call(&self, call: Call, result: TypeId) -> Expr {
        let result = if self.types.repr(result).is_float() { TypeId::EXTENDED } else { result };
        self.node(Kind::Call(Box::new(call)), result)
    }

    /// Reads the bracketed arguments, if the signature has any.
    pub(super) fn arguments(&mut self, signature: SignatureId) -> Result<Vec<Expr>> {
        let parameters = self.signatures[signature.0 as usize].parameters.clone();
        let mut arguments = Vec::with_capacity(parameters.len());
        if parameters.is_empty() {
            return if self.at(Symbol::Open) {
                self.fail(self.here(), "this routine takes no arguments")
            } else {
                Ok(arguments)
            };
        }
        for (&parameter, position) in parameters.iter().zip(0..) {
            if !self.accept(if position == 0 { Symbol::Open } else { Symbol::Comma })? {
                let name = self.spelling(parameter.identifier.at);
                return self.expected(&format!(
                    "`{}` and the argument `{name}`",
                    if position == 0 { '(' } else { ',' }
                ));
            }
            self.count_operation()?;
            let start = self.here();
            let is_variable = parameter.mode == Mode::Var || parameter.ty == TypeId::UNTYPED;
            let value = if is_variable {
                self.variable_reference()?
            } else {
                self.uncalled_expression(parameter.ty)?
            };
            self.pass(parameter, value, self.since(start), &mut arguments)?;
        }
        if self.at(Symbol::Comma) {
            return self.fail(
                self.here(),
                format!("too many arguments: this routine takes {}", parameters.len()),
            );
        }
        self.expect(Symbol::Close)?;
        Ok(arguments)
    }

    /// Adds what is pushed for one parameter.
    fn pass(
        &mut self,
        parameter: Parameter,
        value: Expr,
        at: Position,
        arguments: &mut Vec<Expr>,
    ) -> Result<()> {
        let Parameter { ty, mode, .. } = parameter;
        let wanted = self.types.kind(ty);
        if let TypeKind::OpenArray(element) = wanted {
            return self.pass_open_array(element, value, at, arguments);
        }
        if mode != Mode::Var && wanted != TypeKind::Untyped {
            let (value, size) = (self.fit(value, ty, at)?, self.types.size(ty));
            arguments.push(match value.repr {
                Repr::Block(_) if self.is_passed_directly(parameter) => self.as_number(value, size),
                _ => self.bytes_of(value, size),
            });
            return Ok(());
        }
        if mode == Mode::Const && matches!(value.repr, Repr::Block(1..)) {
            arguments.push(value);
            return Ok(());
        }
        let matches = match (wanted, self.types.kind(value.ty)) {
            (TypeKind::Untyped, _) => true,
            (TypeKind::String | TypeKind::OpenString, _) => self.types.is_string(value.ty),
            (TypeKind::Pointer(to), TypeKind::Pointer(from)) => self.pointers_match(from, to),
            (TypeKind::Routine(to), TypeKind::Routine(from)) => self.same_signature(to, from),
            _ => self.descends_from(value.ty, ty) || self.is_same_type(value.ty, ty),
        };
        if !matches {
            let message = format!(
                "type mismatch: the `var` parameter `{}` needs a variable of exactly its type",
                self.spelling(parameter.identifier.at)
            );
            return self.fail(at, message);
        }
        let high = self.high_of(&value).filter(|_| wanted == TypeKind::OpenString);
        arguments.push(self.address_of(value, TypeId::POINTER));
        arguments.extend(high.map(|high| self.convert(high, TypeId::WORD)));
        Ok(())
    }

    fn pass_open_array(
        &mut self,
        wanted: TypeId,
        value: Expr,
        at: Position,
        arguments: &mut Vec<Expr>,
    ) -> Result<()> {
        let (value, high) = match self.types.kind(value.ty) {
            _ if self.is_same_type(value.ty, wanted) && value.is_variable() => (value, None),
            TypeKind::Array { element, .. } | TypeKind::OpenArray(element)
                if self.is_same_type(element, wanted) =>
            {
                let high = self.high_of(&value);
                (value, high)
            }
            _ if let Some(text) = self.constant_text(&value).filter(|_| wanted == TypeId::CHAR) => {
                let pointer = self.pchar_of(value);
                (
                    self.dereference(pointer, wanted),
                    Some(self.literal(text.len().max(1) as i32 - 1)),
                )
            }
            _ => return self.mismatch("an array", value.ty, at),
        };
        arguments.push(self.address_of(value, TypeId::POINTER));
        arguments.push(self.convert(high.unwrap_or(self.literal(0)), TypeId::WORD));
        Ok(())
    }

    /// Reads a call's arguments. A method needs its `object`, and is not `dispatched` when it is
    /// named by its type or as `inherited`.
    pub(super) fn routine_call(
        &mut self,
        id: RoutineId,
        object: Option<Expr>,
        dispatched: bool,
    ) -> Result<Expr> {
        let is_constructor = self.routines[id.0].kind == RoutineKind::Constructor;
        let record = object
            .as_ref()
            .and_then(|object| self.record(object.ty))
            .filter(|_| is_constructor && dispatched);
        let table = record.map_or(0, |record| record.table);
        let object = object.map(|object| self.address_of(object, TypeId::POINTER));
        self.method_call(id, object, table, dispatched)
    }

    /// `table` is a constructor's method table, or tells a destructor to free the object.
    pub(super) fn method_call(
        &mut self,
        id: RoutineId,
        object: Option<Expr>,
        table: u16,
        dispatched: bool,
    ) -> Result<Expr> {
        let Routine { kind, signature, level, owner, table_offset, .. } = self.routines[id.0];
        let mut arguments = match self.omitted_argument(id) {
            Some(argument) => vec![argument],
            None => self.arguments(signature)?,
        };
        if matches!(kind, RoutineKind::Constructor | RoutineKind::Destructor) {
            arguments.push(self.ordinal_constant(table.into(), TypeId::WORD));
        }
        arguments.extend(object.filter(|_| owner.is_some()));
        if level > 0 && self.routines[id.0].special.is_none() {
            arguments.push(self.frame_pointer(level));
        }
        let link_offset = owner.and_then(|owner| self.record(owner)?.link_offset);
        match (link_offset, table_offset) {
            (Some(link_offset), Some(table_offset)) if dispatched => {
                let result = self.signatures[signature.0 as usize].result;
                Ok(self.call_node(Callee::Virtual { link_offset, table_offset }, arguments, result))
            }
            _ => Ok(self.direct_call(id, arguments)),
        }
    }

    fn direct_call(&self, id: RoutineId, arguments: Vec<Expr>) -> Expr {
        let routine = &self.routines[id.0];
        let callee = routine
            .special
            .clone()
            .unwrap_or(Callee::Compiled { entry: self.entry_of(id), far: routine.is_far });
        // A constructor returns its object, or nil if it failed, and may be used as a condition.
        let result = match routine.kind {
            RoutineKind::Constructor => TypeId::LONG_BOOL,
            _ => self.signatures[routine.signature.0 as usize].result,
        };
        let checks_io = routine.checks_io && self.switch(Switch::IoChecks);
        self.checked_call(Call { callee, arguments, checks_io }, result)
    }

    /// `Self`, in a method or a routine inside one.
    pub(super) fn own_object(&self) -> Option<Expr> {
        self.blocks.iter().find_map(|block| block.object).map(|object| self.variable(object))
    }

    /// After `TypeName.`.
    pub(super) fn qualified_method(&mut self, ty: TypeId, purpose: Use) -> Result<Expr> {
        let at = self.here();
        match (
            self.member_name(ty)?,
            self.own_object().filter(|object| self.descends_from(object.ty, ty)),
        ) {
            (Meaning::Routine(id), _) if purpose == Use::Variable => self.routine_address(id, at),
            (Meaning::Routine(id), object @ Some(_)) => self.routine_call(id, object, false),
            (Meaning::Field { ty, offset }, Some(object)) => {
                Ok(self.part(object, offset.into(), ty))
            }
            _ => self.fail(
                at,
                "outside its own methods, an object's members need a variable before the dot",
            ),
        }
    }

    pub(super) fn inherited_call(&mut self, at: Position) -> Result<Expr> {
        let Some(parent) = self.own_object().and_then(|object| self.record(object.ty)?.parent)
        else {
            return self
                .fail(at, "`inherited` belongs in a method of an object that has an ancestor");
        };
        let call = self.qualified_method(parent, Use::Value)?;
        self.selectors(call, Use::Value)
    }

    pub(super) fn routine_address(&mut self, id: RoutineId, at: Position) -> Result<Expr> {
        let (entry, signature) = (self.entry_of(id), self.routines[id.0].signature);
        let address = match &self.routines[id.0].special {
            None => Constant::Address(Anchor::Label(entry), 0),
            Some(Callee::Native(native)) if let Some(address) = native.address() => {
                Constant::Ordinal(u32::from(address) as i32)
            }
            Some(_) => {
                return self.fail(at, "an `inline` routine or a standard one has no address");
            }
        };
        let routine = &self.routines[id.0];
        // Only a far routine at the outermost level can be called through a variable.
        let is_callable = routine.is_far && routine.level == 0 && routine.owner.is_none();
        let ty = if is_callable {
            self.types.add(TypeKind::Routine(signature), 4)
        } else {
            TypeId::NEAR_ROUTINE
        };
        Ok(self.node(Kind::Constant(address), ty))
    }

    fn library_routine(&mut self, name: &str) -> RoutineId {
        match self.system_meaning(name) {
            Meaning::Routine(id) => id,
            _ => unreachable!("{name} is a routine"),
        }
    }

    pub(super) fn library_entry(&mut self, name: &str) -> Label {
        let id = self.library_routine(name);
        self.entry_of(id)
    }

    /// A call of a routine of the System unit that stands behind some part of the language.
    pub(super) fn library(&mut self, name: &str, values: Vec<Expr>) -> Result<Expr> {
        let id = self.library_routine(name);
        let parameters =
            self.signatures[self.routines[id.0].signature.0 as usize].parameters.clone();
        let mut arguments = Vec::with_capacity(values.len());
        for (&parameter, value) in parameters.iter().zip(values) {
            self.pass(parameter, value, self.scanner.previous, &mut arguments)?;
        }
        Ok(self.direct_call(id, arguments))
    }

    pub(super) fn call_library(&mut self, name: &str, values: Vec<Expr>) -> Result<()> {
        let call = self.library(name, values)?;
        self.code.evaluate(&call);
        Ok(())
    }

    /// `Construct` or `Destruct`, on the hidden arguments of the method in hand.
    pub(super) fn object_helper(&mut self, name: &str) -> Result<Expr> {
        let block = self.block();
        let (Some(object), Some(table)) = (block.object, block.table) else {
            return self.fail(self.scanner.previous, "this belongs in a constructor");
        };
        let link_offset = self.record(object.ty).and_then(|record| record.link_offset).unwrap_or(0);
        self.library(
            name,
            vec![self.reference(object), self.variable(table), self.literal(link_offset)],
        )
    }
}
