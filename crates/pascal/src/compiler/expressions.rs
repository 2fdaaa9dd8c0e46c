//! Reading expressions.

use std::rc::Rc;

use octant_runtime::arithmetic::{Operator, SetBits};

use super::designators::Use;
use super::directives::Switch;
use super::operators::Infix;
use super::scanner::Token;
use super::symbols::{Found, Meaning};
use super::{Compiler, Position, Result};
use crate::bytecode::Comparison;
use crate::lexer::{Keyword, Symbol};
use crate::tree::{Constant, Expr, Kind};
use crate::types::{Family, Repr, TypeId, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Relation,
    Sum,
    Product,
    Factor,
}

/// An operator with its own precedence, and that of its right operand.
fn infix(token: Token) -> Option<(Infix, Precedence, Precedence)> {
    let relation = |infix| Some((infix, Precedence::Relation, Precedence::Sum));
    let sum = |operator| Some((Infix::Operator(operator), Precedence::Sum, Precedence::Product));
    let product = |infix| Some((infix, Precedence::Product, Precedence::Factor));
    match token {
        Token::Symbol(Symbol::Equal) => relation(Infix::Compare(Comparison::EQUAL)),
        Token::Symbol(Symbol::NotEqual) => relation(Infix::Compare(Comparison::UNEQUAL)),
        Token::Symbol(Symbol::Less) => relation(Infix::Compare(Comparison::LESS)),
        Token::Symbol(Symbol::LessOrEqual) => relation(Infix::Compare(Comparison::AT_MOST)),
        Token::Symbol(Symbol::Greater) => relation(Infix::Compare(Comparison::GREATER)),
        Token::Symbol(Symbol::GreaterOrEqual) => relation(Infix::Compare(Comparison::AT_LEAST)),
        Token::Keyword(Keyword::In) => relation(Infix::In),
        Token::Symbol(Symbol::Plus) => sum(Operator::Add),
        Token::Symbol(Symbol::Minus) => sum(Operator::Subtract),
        Token::Keyword(Keyword::Or) => sum(Operator::Or),
        Token::Keyword(Keyword::Xor) => sum(Operator::Xor),
        Token::Symbol(Symbol::Slash) => product(Infix::Slash),
        Token::Symbol(Symbol::Star) => product(Infix::Operator(Operator::Multiply)),
        Token::Keyword(Keyword::Div) => product(Infix::Operator(Operator::Divide)),
        Token::Keyword(Keyword::Mod) => product(Infix::Operator(Operator::Remainder)),
        Token::Keyword(Keyword::And) => product(Infix::Operator(Operator::And)),
        Token::Keyword(Keyword::Shl) => product(Infix::Operator(Operator::ShiftLeft)),
        Token::Keyword(Keyword::Shr) => product(Infix::Operator(Operator::ShiftRight)),
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let left = self.factor()?;
        self.operators_after(left, Precedence::Relation)
    }

    /// An expression without comparisons, so that `=` can follow it. Its first name may have been
    /// read already.
    pub(super) fn simple_expression_from(&mut self, first: Option<Found>) -> Result<Expr> {
        let left = match first {
            Some(found) => self.designator(found, Use::Value)?,
            None => self.factor()?,
        };
        self.operators_after(left, Precedence::Sum)
    }

    fn operators_after(&mut self, mut left: Expr, loosest: Precedence) -> Result<Expr> {
        while let Some((infix, precedence, tighter)) = infix(self.token())
            && precedence >= loosest
        {
            let at = self.here();
            self.count_operation()?;
            self.advance()?;
            let right = self.factor()?;
            let right = self.operators_after(right, tighter)?;
            let result = self.infix(infix, left, right, at)?;
            left = self.in_sixteen_bits(result);
        }
        Ok(left)
    }

    pub(super) fn factor(&mut self) -> Result<Expr> {
        let start = self.here();
        let value = self.nested(|this| this.any_factor(Use::Value))?;
        if value.repr == Repr::NOTHING && matches!(value.kind, Kind::Call(_)) {
            return self.fail(self.since(start), "a procedure has no value");
        }
        Ok(self.in_sixteen_bits(value))
    }

    pub(super) fn any_factor(&mut self, purpose: Use) -> Result<Expr> {
        let (token, at) = (self.token(), self.here());
        match token {
            Token::Name(_) => {
                let found = self.qualified_name()?;
                return self.designator(found, purpose);
            }
            Token::Text | Token::Symbol(Symbol::Caret) => {
                if token != Token::Text {
                    self.text_constant()?;
                }
                let text = self.take_text()?;
                return Ok(self.text(text));
            }
            Token::Symbol(Symbol::Open) => {
                let inner = self.bracketed(Self::expression)?;
                return self.selectors(inner, purpose);
            }
            Token::Keyword(Keyword::String | Keyword::File) => {
                let meaning = Meaning::Type(self.type_name()?);
                return self.designator(Found { meaning, at, owner: 0 }, purpose);
            }
            Token::Integer(_)
            | Token::Real(_)
            | Token::Keyword(Keyword::Nil | Keyword::Not | Keyword::Inherited)
            | Token::Symbol(Symbol::Plus | Symbol::Minus | Symbol::At | Symbol::OpenBracket) => {
                self.advance()?
            }
            _ => return self.expected("an expression"),
        }
        match token {
            Token::Integer(value) if self.is_turbo3() && u16::try_from(value).is_err() => {
                self.fail(at, "an integer of Turbo Pascal 3 has only 16 bits")
            }
            Token::Integer(value) => Ok(self.literal(value)),
            Token::Real(value) => self.real_constant(value, self.working_real(), at),
            Token::Keyword(Keyword::Nil) => Ok(self.ordinal_constant(0, TypeId::POINTER)),
            Token::Keyword(Keyword::Inherited) => self.inherited_call(at),
            Token::Symbol(Symbol::OpenBracket) => self.set_constructor(),
            Token::Symbol(Symbol::At) => self.address_operand(self.switch(Switch::TypedAddresses)),
            // A sign binds as tightly as `not`: `-7 shr 1` shifts -7.
            _ => {
                let operand = self.factor()?;
                match token {
                    Token::Keyword(Keyword::Not) => self.not(operand, at),
                    Token::Symbol(Symbol::Minus) => self.negate(operand, at),
                    _ => Ok(operand),
                }
            }
        }
    }

    /// A string constant. One character is a `Char` until it has to be a string.
    pub(super) fn text(&self, text: Rc<[u8]>) -> Expr {
        match *text {
            [character] => self.ordinal_constant(character.into(), TypeId::CHAR),
            _ => self.node(Kind::Constant(Constant::Text(text)), TypeId::STRING),
        }
    }

    fn set_constructor(&mut self) -> Result<Expr> {
        let (mut bits, mut member, mut variable_items) =
            (SetBits::default(), TypeId::UNTYPED, Vec::new());
        while !self.at(Symbol::CloseBracket) {
            let start = self.here();
            let low = self.ordinal_expression()?;
            let high =
                if self.accept(Symbol::DotDot)? { Some(self.ordinal_expression()?) } else { None };
            member = if member == TypeId::UNTYPED { low.ty } else { member };
            if [&low]
                .into_iter()
                .chain(&high)
                .any(|bound| self.types.family(bound.ty) != self.types.family(member))
            {
                return self.fail(self.since(start), "the members of a set must be of one type");
            }
            match (low.ordinal(), high.as_ref().unwrap_or(&low).ordinal()) {
                (Some(low @ 0..=255), Some(high @ 0..=255)) => {
                    (low..=high).for_each(|bit| bits[bit as usize / 8] |= 1 << (bit % 8))
                }
                (Some(_), Some(_)) => {
                    return self.fail(self.since(start), "the members of a set must lie in 0..255");
                }
                _ => {
                    self.count_operation()?;
                    variable_items.push((low, high));
                }
            }
            if !self.accept(Symbol::Comma)? {
                break;
            }
        }
        self.expect(Symbol::CloseBracket)?;
        let ty =
            self.types.add(TypeKind::Set { member, first: 0 }, self.types.size(TypeId::EMPTY_SET));
        let mut set = self.node(Kind::Constant(Constant::Set(bits.into())), ty);
        for (low, high) in variable_items {
            let helper = if high.is_some() { "SetWithRange" } else { "SetWith" };
            let bounds =
                [low].into_iter().chain(high).map(|bound| self.convert(bound, TypeId::BYTE));
            let arguments = [set].into_iter().chain(bounds).collect();
            set = Expr { ty, ..self.library(helper, arguments)? };
        }
        Ok(set)
    }

    /// An expression that can be assigned to a variable of the type, made to fit it.
    pub(super) fn expression_for(&mut self, ty: TypeId) -> Result<Expr> {
        let start = self.here();
        let value = self.uncalled_expression(ty)?;
        self.fit(value, ty, self.since(start))
    }

    /// An expression, in which a routine is not called if `wanted` is a procedural type.
    pub(super) fn uncalled_expression(&mut self, wanted: TypeId) -> Result<Expr> {
        match self.types.kind(wanted) {
            TypeKind::Routine(_) => self.nested(|this| this.any_factor(Use::Variable)),
            _ => self.expression(),
        }
    }

    /// Inside a typecast: a routine that is not called if the bracket closes right after it.
    pub(super) fn routine_or_call(&mut self) -> Result<Expr> {
        let routine = self.nested(|this| this.any_factor(Use::Variable))?;
        if self.at(Symbol::Close) {
            return Ok(routine);
        }
        let call = self.nested(|this| this.selectors(routine, Use::Value))?;
        self.operators_after(call, Precedence::Relation)
    }

    fn expression_that(
        &mut self,
        wanted: &str,
        test: impl Fn(&Self, TypeId) -> bool,
    ) -> Result<Expr> {
        let start = self.here();
        let value = self.expression()?;
        if test(self, value.ty) {
            Ok(value)
        } else {
            self.mismatch(wanted, value.ty, self.since(start))
        }
    }

    pub(super) fn condition(&mut self) -> Result<Expr> {
        self.expression_that("a boolean", |this, ty| this.types.family(ty) == Some(Family::Boolean))
    }

    pub(super) fn ordinal_expression(&mut self) -> Result<Expr> {
        self.expression_that("an ordinal value", |this, ty| this.types.family(ty).is_some())
    }

    pub(super) fn integer_expression(&mut self) -> Result<Expr> {
        self.expression_that("an integer", |this, ty| this.types.is_integer(ty))
    }

    pub(super) fn number_expression(&mut self) -> Result<Expr> {
        self.expression_that("a number", |this, ty| this.types.is_number(ty))
    }

    pub(super) fn integer_constant(&mut self) -> Result<i32> {
        let start = self.here();
        self.integer_expression()?.ordinal().map_or_else(|| self.not_constant(start), Ok)
    }

    pub(super) fn not_constant<T>(&self, start: Position) -> Result<T> {
        self.fail(self.since(start), "expected a constant")
    }

    pub(super) fn mismatch<T>(&self, wanted: &str, found: TypeId, at: Position) -> Result<T> {
        let found = self.types.describe(found);
        let detail = if found == wanted { " of another type" } else { "" };
        self.fail(at, format!("type mismatch: expected {wanted}, found {found}{detail}"))
    }
}
