//! What begins with a name: variables and their parts, typecasts and addresses.

use octant_pc::FarPtr;
use octant_runtime::Fault;
use octant_runtime::arithmetic::Operator;

use super::directives::Switch;
use super::scanner::Token;
use super::standard::StandardProcedure;
use super::symbols::{Found, Meaning, Visible};
use super::{Compiler, Position, Result};
use crate::bytecode::{Comparison, Slot};
use crate::image::Anchor;
use crate::layout::DATA_SEGMENT;
use crate::lexer::Symbol;
use crate::program::{Storage, Variable};
use crate::tree::{Base, Callee, Constant, Expr, Kind, Place, Term};
use crate::types::{Family, Ordinal, Repr, TypeId, TypeKind};

/// What a designator is wanted for, which decides whether a routine in it is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// Functions are called.
    Value,
    /// Routines are called, unless `:=` follows.
    Statement,
    /// Routines stand for themselves.
    Variable,
}

impl Compiler<'_> {
    pub(super) fn at_place(&self, place: Place, ty: TypeId) -> Expr {
        self.node(Kind::Variable(place), ty)
    }

    /// The BP of the routine that is nested `level` deep, by way of the static links.
    pub(super) fn frame_pointer(&self, level: u16) -> Expr {
        let own = self.at_place(Place::new(Base::Register(Slot::BP), 0), TypeId::WORD);
        let links = self.blocks[usize::from(level) + 1..]
            .iter()
            .rev()
            .filter_map(|block| block.link_offset);
        links.enumerate().fold(own, |frame, (hops, offset)| {
            let base = if hops == 0 { Base::Frame } else { Base::Stack(Box::new(frame)) };
            self.at_place(Place::new(base, offset), TypeId::WORD)
        })
    }

    fn storage(&self, storage: Storage) -> Place {
        match storage {
            Storage::Data(offset) => Place::new(Base::Data, offset.into()),
            Storage::Segment(segment) => Place::new(Base::Segment(segment), 0),
            Storage::Frame { level, offset } if level == self.level() => {
                Place::new(Base::Frame, offset)
            }
            Storage::Frame { level, offset } => {
                Place::new(Base::Stack(Box::new(self.frame_pointer(level))), offset)
            }
            Storage::Absolute(address) => Place::new(
                Base::Memory(Box::new(self.literal(address.segment))),
                address.offset.into(),
            ),
        }
    }

    /// The pointer through which a variable is passed.
    pub(super) fn reference(&self, variable: Variable) -> Expr {
        self.at_place(self.storage(variable.storage), TypeId::POINTER)
    }

    pub(super) fn variable(&self, variable: Variable) -> Expr {
        match variable.by_reference {
            true => self.dereference(self.reference(variable), variable.ty),
            false => self.at_place(self.storage(variable.storage), variable.ty),
        }
    }

    pub(super) fn dereference(&self, pointer: Expr, ty: TypeId) -> Expr {
        self.at_place(Place::new(Base::Pointer(Box::new(pointer)), 0), ty)
    }

    /// The part of a variable that begins `offset` bytes in.
    pub(super) fn part(&self, variable: Expr, offset: i32, ty: TypeId) -> Expr {
        let mut place = self.place_of(variable);
        place.offset = place.offset.wrapping_add(offset);
        self.at_place(place, ty)
    }

    /// A value that is no variable gets a place by having its address taken.
    fn place_of(&self, value: Expr) -> Place {
        match value.kind {
            Kind::Variable(place) => place,
            _ => Place::new(Base::Pointer(Box::new(self.address_of(value, TypeId::POINTER))), 0),
        }
    }

    pub(super) fn address_of(&self, variable: Expr, ty: TypeId) -> Expr {
        let in_segment = |segment: u16, offset: i32| {
            Constant::Ordinal(u32::from(FarPtr::new(segment, offset as u16)) as i32)
        };
        let constant = match &variable.kind {
            Kind::Variable(Place { base, terms, offset, .. }) if terms.is_empty() => match base {
                Base::Data => Some(in_segment(DATA_SEGMENT, *offset)),
                Base::Segment(segment) => {
                    Some(Constant::Address(Anchor::Segment(*segment), *offset as u16))
                }
                Base::Memory(segment) => {
                    segment.ordinal().map(|segment| in_segment(segment as u16, *offset))
                }
                _ => None,
            },
            _ => None,
        };
        self.node(constant.map_or_else(|| Kind::AddressOf(Box::new(variable)), Kind::Constant), ty)
    }

    /// The highest index of an array or string. An open parameter's is passed below its address.
    pub(super) fn high_of(&self, value: &Expr) -> Option<Expr> {
        match (self.types.kind(value.ty), &value.kind) {
            (
                TypeKind::OpenArray(_) | TypeKind::OpenString,
                Kind::Variable(Place { base: Base::Pointer(pointer), .. }),
            ) => Some(self.part((**pointer).clone(), -2, TypeId::WORD)),
            (TypeKind::String | TypeKind::OpenString, _) => {
                Some(self.literal(self.types.size(value.ty) - 1))
            }
            (TypeKind::Array { index, .. }, _) => self
                .types
                .ordinal(index)
                .map(|range| self.literal(range.high.wrapping_sub(range.low))),
            _ => None,
        }
    }

    /// The record or object of a `with`, or `Self`.
    fn owner(&self, found: &Found) -> Option<Expr> {
        match &self.visible[found.owner] {
            Visible::With(ty, place) => Some(self.at_place(place.clone(), *ty)),
            Visible::Object(object) => Some(self.variable(*object)),
            // A variable that is `absolute` on a field.
            Visible::Scope(_) => {
                self.own_object().filter(|_| matches!(found.meaning, Meaning::Field { .. }))
            }
        }
    }

    pub(super) fn designator(&mut self, found: Found, purpose: Use) -> Result<Expr> {
        let head = match found.meaning {
            Meaning::Variable(variable) => self.variable(variable),
            Meaning::Constant(constant, ty) => self.node(Kind::Constant(constant), ty),
            Meaning::Field { ty, offset } if let Some(owner) = self.owner(&found) => {
                self.part(owner, offset.into(), ty)
            }
            Meaning::Routine(id)
                if purpose == Use::Variable
                    && !self.at(Symbol::Open)
                    && !self.at(Symbol::Caret) =>
            {
                return self.routine_address(id, found.at);
            }
            Meaning::Routine(id) => self.routine_call(id, self.owner(&found), true)?,
            Meaning::Type(ty) if self.accept(Symbol::Dot)? => self.qualified_method(ty, purpose)?,
            Meaning::Type(_) => {
                let ty = self.as_type(&found)?;
                self.typecast(ty, found.at)?
            }
            Meaning::Procedure(StandardProcedure::New) => self.bracketed(|this| {
                let ty = this.type_name()?;
                this.new_value(ty)
            })?,
            Meaning::Function(function) => self.standard_function(function, found.at)?,
            _ => return self.fail(found.at, format!("`{}` has no value", self.spelling(found.at))),
        };
        self.selectors(head, purpose)
    }

    pub(super) fn selectors(&mut self, mut value: Expr, purpose: Use) -> Result<Expr> {
        loop {
            let at = self.here();
            value = match (self.token(), self.types.kind(value.ty)) {
                (Token::Symbol(Symbol::OpenBracket), _) => {
                    loop {
                        self.advance()?;
                        value = self.element(value, at)?;
                        if !self.at(Symbol::Comma) {
                            break self.expect(Symbol::CloseBracket)?;
                        }
                    }
                    value
                }
                (Token::Symbol(Symbol::Dot), TypeKind::Record(_)) => {
                    self.advance()?;
                    match self.member_name(value.ty)? {
                        Meaning::Field { ty, offset } => self.part(value, offset.into(), ty),
                        Meaning::Routine(id)
                            if purpose == Use::Variable
                                && !self.at(Symbol::Open)
                                && !self.at(Symbol::Caret) =>
                        {
                            return self.routine_address(id, at);
                        }
                        Meaning::Routine(id) => self.routine_call(id, Some(value), true)?,
                        _ => unreachable!("records hold only fields and methods"),
                    }
                }
                (Token::Symbol(Symbol::Dot), _) if value.is_variable() => {
                    return self.mismatch("a record or object", value.ty, at);
                }
                (Token::Symbol(Symbol::Caret), TypeKind::Pointer(target)) => {
                    self.advance()?;
                    self.dereference(value, target)
                }
                (token, TypeKind::Routine(signature))
                    if purpose != Use::Variable && token != Token::Symbol(Symbol::Becomes) =>
                {
                    let (arguments, result) =
                        (self.arguments(signature)?, self.signatures[signature.0 as usize].result);
                    self.call_node(Callee::Indirect(Box::new(value)), arguments, result)
                }
                (Token::Symbol(Symbol::Caret), _) => {
                    return self.mismatch("a pointer", value.ty, at);
                }
                _ => return Ok(value),
            };
            self.count_operation()?;
        }
    }

    fn element(&mut self, array: Expr, at: Position) -> Result<Expr> {
        self.count_operation()?;
        let integers = |high| Ordinal { family: Family::Integer, low: 0, high };
        let (array, element, bounds) = match self.types.kind(array.ty) {
            TypeKind::Array { index, element } => (array, element, self.types.ordinal(index)),
            TypeKind::OpenArray(element) => (array, element, None),
            TypeKind::String | TypeKind::OpenString => {
                let bounds = integers(i32::from(self.types.size(array.ty)) - 1);
                (array, TypeId::CHAR, Some(bounds))
            }
            TypeKind::Pointer(TypeId::CHAR) => {
                (self.dereference(array, TypeId::CHAR), TypeId::CHAR, None)
            }
            _ => return self.mismatch("an array or string", array.ty, at),
        };
        let start = self.here();
        let mut index = self.ordinal_expression()?;
        if self.types.family(index.ty)
            != Some(bounds.map_or(Family::Integer, |bounds| bounds.family))
        {
            return self.fail(self.since(start), "this is not of the array's index type");
        }
        if let Some(bounds) = bounds {
            index = self.within(index, bounds, self.since(start))?;
        } else if let Some(high) = self.high_of(&array).filter(|_| self.switch(Switch::RangeChecks))
        {
            index = self.library("CheckedIndex", vec![index, high])?;
        }
        let is_string = self.types.is_string(array.ty);
        let mut place = self.place_of(array);
        place.in_array |= !is_string;
        self.add_index(
            &mut place,
            index,
            bounds.map_or(0, |bounds| bounds.low),
            self.types.size(element),
        );
        Ok(self.at_place(place, element))
    }

    pub(super) fn add_index(&self, place: &mut Place, index: Expr, low: i32, scale: u16) {
        let known = index.ordinal().unwrap_or(0).wrapping_sub(low);
        place.offset = place.offset.wrapping_add(known.wrapping_mul(scale.into()));
        if index.ordinal().is_none() {
            place.terms.push(Term { index, scale });
        }
    }

    /// Refuses a constant that is out of bounds, and under `{$R+}` checks any other value.
    pub(super) fn within(&self, value: Expr, bounds: Ordinal, at: Position) -> Result<Expr> {
        let Ordinal { low, high, .. } = bounds;
        match value.ordinal() {
            _ if bounds.contains(self.range_of(&value)) => Ok(value),
            Some(constant) if (low..=high).contains(&constant) => Ok(value),
            Some(constant) => {
                self.fail(at, format!("the constant {constant} is outside {low}..{high}"))
            }
            None if self.switch(Switch::RangeChecks) => {
                Ok(self.checked(value, bounds, Fault::Range))
            }
            None => Ok(value),
        }
    }

    fn typecast(&mut self, ty: TypeId, start: Position) -> Result<Expr> {
        let is_to_routine = matches!(self.types.kind(ty), TypeKind::Routine(_));
        self.expect(Symbol::Open)?;
        let holds_routine = |meaning| matches!(meaning, Meaning::Variable(it) if matches!(self.types.kind(it.ty), TypeKind::Routine(_)));
        let is_of_routine =
            self.types.repr(ty) == Repr::Long && self.peek_meaning().is_some_and(holds_routine);
        let value = match is_to_routine || is_of_routine {
            true => self.routine_or_call()?,
            false => self.expression()?,
        };
        self.expect(Symbol::Close)?;
        let (size, is_plain) =
            (self.types.size(ty), |repr| !matches!(repr, Repr::Real(_) | Repr::Block(_)));
        let is_sizeless =
            matches!(self.types.kind(value.ty), TypeKind::Untyped | TypeKind::OpenArray(_));
        // The low part of a number is a variable too, as in `Inc(Word(p))`.
        let is_low_part =
            is_plain(value.repr) && is_plain(self.types.repr(ty)) && size < value.repr.size();
        if value.is_variable() && (is_sizeless || is_low_part || self.types.size(value.ty) == size)
        {
            Ok(self.part(value, 0, ty))
        } else if is_plain(value.repr) && is_plain(self.types.repr(ty)) {
            let is_truth = value.is_constant() && self.types.family(ty) == Some(Family::Boolean);
            Ok(self.convert(
                if is_truth {
                    self.compare_ordinals(Comparison::UNEQUAL, value, self.literal(0))
                } else {
                    value
                },
                ty,
            ))
        } else if self.types.size(value.ty) == size && value.repr == self.types.repr(ty) {
            Ok(Expr { ty, ..value })
        } else if self.types.is_pchar(ty) {
            self.fit(value, ty, self.since(start))
        } else {
            self.fail(
                self.since(start),
                "a typecast needs a variable of the same size, or an ordinal value or pointer",
            )
        }
    }

    /// What follows `@`, or is inside `Addr`, `Seg` or `Ofs`.
    pub(super) fn address_operand(&mut self, is_typed: bool) -> Result<Expr> {
        let start = self.here();
        let operand = self.nested(|this| this.any_factor(Use::Variable))?;
        match self.types.kind(operand.ty) {
            // `@f` is the address that a procedural variable holds, and `@@f` its own.
            TypeKind::Routine(_) => Ok(Expr { ty: TypeId::POINTER, ..operand }),
            _ if operand.ty == TypeId::NEAR_ROUTINE => Ok(Expr { ty: TypeId::POINTER, ..operand }),
            _ if !operand.is_variable() => {
                self.fail(self.since(start), "only a variable or a routine has an address")
            }
            _ => {
                let ty = if is_typed { self.pointer_to(operand.ty) } else { TypeId::POINTER };
                Ok(self.address_of(operand, ty))
            }
        }
    }

    pub(super) fn variable_reference(&mut self) -> Result<Expr> {
        let start = self.here();
        let value = self.nested(|this| this.any_factor(Use::Variable))?;
        if value.is_variable() {
            Ok(value)
        } else {
            self.fail(self.since(start), "expected a variable")
        }
    }

    /// `pointer + bytes`, within the pointer's segment.
    pub(super) fn displaced(&self, pointer: Expr, operator: Operator, bytes: Expr) -> Expr {
        let ty = pointer.ty;
        let mut place = Place::new(Base::Pointer(Box::new(pointer)), 0);
        let scale = if operator == Operator::Add { 1 } else { u16::MAX };
        self.add_index(&mut place, bytes, 0, scale);
        self.address_of(self.at_place(place, TypeId::CHAR), ty)
    }
}
