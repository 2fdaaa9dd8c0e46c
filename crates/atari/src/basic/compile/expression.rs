//! Expressions and assignments.

use super::{Compiled, Compiler};
use crate::basic::code::{IoOp, Op, Relation, Text};
use crate::basic::tokens::{self, Operator};
use crate::costs::{Cycles, expression as cost, statement};
use crate::number::Number;
use crate::os::locations::{PADDL0, PTRIG0, STICK0, STRIG0};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    String,
}

impl Compiler<'_> {
    pub(super) fn assignment(&mut self) -> Compiled {
        let variable = self.variable()?.1;
        let is_element = self.accept(Operator::OpenElement);
        let subscripts =
            if is_element || self.accept(Operator::OpenSubstring) { self.subscripts()? } else { 0 };
        let store = if self.next_operator()? == Operator::AssignString {
            let costs =
                [statement::LET_STRING, statement::LET_SUBSTRING_1, statement::LET_SUBSTRING_2];
            self.charge(costs[usize::from(subscripts)]).string()?;
            Op::StoreString { string: variable, subscripts }
        } else {
            let costs = [statement::LET, statement::LET_ELEMENT_1, statement::LET_ELEMENT_2];
            self.charge(costs[usize::from(subscripts)]).number()?;
            if is_element {
                Op::StoreElement { array: variable, subscripts }
            } else {
                Op::Store(variable)
            }
        };
        self.emit(store);
        Some(())
    }

    /// Assigns what `result` pushes to the variable that comes next.
    pub(super) fn assign_result(&mut self, result: IoOp) -> Compiled {
        self.charge(statement::STORE_RESULT);
        let variable = self.variable()?.1;
        let mut store = Op::Store(variable);
        if self.accept(Operator::OpenElement) {
            store = Op::StoreElement { array: variable, subscripts: self.subscripts()? };
        }
        self.emit_all([result.into(), store]);
        Some(())
    }

    /// One or two, after the opening parenthesis.
    pub(super) fn subscripts(&mut self) -> Option<u8> {
        self.argument_list().filter(|&count| count <= 2)
    }

    pub(super) fn number(&mut self) -> Compiled {
        (self.value()? == Kind::Number).then_some(())
    }

    pub(super) fn string(&mut self) -> Compiled {
        (self.value()? == Kind::String).then_some(())
    }

    pub(super) fn value(&mut self) -> Option<Kind> {
        self.binding_tighter_than(0)
    }

    fn binding_tighter_than(&mut self, least: u8) -> Option<Kind> {
        let kind = self.signed()?;
        while let Some(operator) = self.peek()
            && let Some(precedence) = operator.precedence().filter(|&precedence| precedence > least)
        {
            self.next_operator()?;
            let (op, cycles) = match operator {
                Operator::Plus => (Op::Add, cost::OPERATOR),
                Operator::Minus => (Op::Subtract, cost::OPERATOR),
                Operator::Times => (Op::Multiply, cost::OPERATOR),
                Operator::Divide => (Op::Divide, cost::OPERATOR),
                Operator::Power => (Op::Apply(operator), cost::OPERATOR),
                Operator::And | Operator::Or => (Op::Apply(operator), cost::LOGIC),
                _ => (Op::Compare(relation(operator)), cost::COMPARISON),
            };
            let right = self.charge(cycles).binding_tighter_than(precedence)?;
            (kind == Kind::Number && right == Kind::Number).then_some(())?;
            self.emit(op);
        }
        Some(kind)
    }

    /// A sign or NOT binds tighter than anything but a comparison of strings.
    fn signed(&mut self) -> Option<Kind> {
        let (operator, cycles) = match self.peek() {
            Some(operator @ Operator::Positive) => (operator, cost::PLUS),
            Some(operator @ Operator::Negative) => (operator, cost::MINUS),
            Some(operator @ Operator::Not) => (operator, cost::NOT),
            _ => return self.string_comparison(),
        };
        self.next_operator()?;
        self.charge(cycles).signed().filter(|&kind| kind == Kind::Number)?;
        if operator != Operator::Positive {
            self.emit(Op::Apply(operator));
        }
        Some(Kind::Number)
    }

    fn string_comparison(&mut self) -> Option<Kind> {
        let kind = self.operand()?;
        let compares = |operator: &Operator| {
            (Operator::StringAtMost..=Operator::StringEqual).contains(operator)
        };
        let Some(comparison) = self.peek().filter(compares) else { return Some(kind) };
        self.next_operator()?;
        let right = self.charge(cost::STRING_COMPARISON).operand()?;
        self.emit(Op::CompareStrings(relation(comparison)));
        (kind == Kind::String && right == Kind::String).then_some(Kind::Number)
    }

    fn operand(&mut self) -> Option<Kind> {
        match *self.tokens.first()? {
            tokens::VARIABLE.. => self.variable_operand(),
            tokens::NUMBER => {
                let bytes = self.tokens.split_off(..7)?[1..].try_into().ok()?;
                self.adjust(|cycles| cycles - cost::NUMBER_SAVING);
                self.emit(Op::Constant(Number::from_bytes(bytes)));
                Some(Kind::Number)
            }
            tokens::STRING => {
                let length = self.tokens.split_off(..2)?[1];
                let address = self.end_address - self.tokens.len() as u16;
                self.tokens.split_off(..length.into())?;
                self.adjust(|cycles| cycles - cost::STRING_SAVING);
                self.emit(Op::Literal(Text { address, length: length.into() }));
                Some(Kind::String)
            }
            _ if self.accept(Operator::Open) => {
                self.charge(cost::PARENTHESES).number()?;
                self.expect(Operator::Close).map(|()| Kind::Number)
            }
            _ => self.function(),
        }
    }

    fn variable_operand(&mut self) -> Option<Kind> {
        let variable = self.variable()?.1;
        if self.is_string(variable) {
            let mut subscripts = 0;
            if self.accept(Operator::OpenSubstring) {
                subscripts = self.charge(cost::SUBSTRING_1).subscripts()?;
                self.charge((cost::SUBSTRING_2 - cost::SUBSTRING_1) * u32::from(subscripts - 1));
            }
            self.emit(Op::LoadString { string: variable, subscripts });
            return Some(Kind::String);
        }
        if self.accept(Operator::OpenElement) {
            let subscripts = self.charge(cost::ELEMENT_1).subscripts()?;
            self.charge((cost::ELEMENT_2 - cost::ELEMENT_1) * u32::from(subscripts - 1));
            self.emit(Op::LoadElement { array: variable, subscripts });
        } else {
            self.emit(Op::Load(variable));
        }
        Some(Kind::Number)
    }

    fn function(&mut self) -> Option<Kind> {
        use Operator::*;
        let function = self.next_operator().filter(|&function| function >= Str)?;
        self.expect(OpenArguments)?;
        if function == Usr {
            let arguments = self.charge(cost::USR).argument_list()? - 1;
            self.charge(cost::USR_ARGUMENT * arguments.into());
            self.emit_all([Op::Usr { arguments }, Op::UsrResult]);
            return Some(Kind::Number);
        }
        let (op, cycles): (Op, Cycles) = match function {
            Str => (Op::Convert(function), cost::STR),
            Chr => (Op::Convert(function), cost::CHR),
            Val => (Op::Convert(function), cost::VAL),
            Asc | Len | Adr => (Op::Convert(function), cost::LEN),
            Peek => (Op::Peek, cost::PEEK),
            Paddle => (Op::Controller(PADDL0), cost::CONTROLLER),
            Stick => (Op::Controller(STICK0), cost::CONTROLLER),
            Ptrig => (Op::Controller(PTRIG0), cost::CONTROLLER),
            Strig => (Op::Controller(STRIG0), cost::CONTROLLER),
            Sgn => (Op::Apply(function), cost::SGN),
            Rnd => (Op::Apply(function), cost::RND),
            Fre => (Op::Apply(function), cost::FRE),
            _ => (Op::Apply(function), cost::FUNCTION),
        };
        let takes = if (Asc..=Adr).contains(&function) { Kind::String } else { Kind::Number };
        self.charge(cycles).value().filter(|&kind| kind == takes)?;
        self.expect(Close)?;
        self.emit(op);
        Some(if function <= Chr { Kind::String } else { Kind::Number })
    }

    /// Numbers up to the closing parenthesis, and how many there were.
    fn argument_list(&mut self) -> Option<u8> {
        let mut count = 1;
        self.number()?;
        while self.accept(Operator::NextArgument) {
            self.number()?;
            count += 1;
        }
        self.expect(Operator::Close).map(|()| count)
    }
}

fn relation(comparison: Operator) -> Relation {
    Relation(['<', '=', '>'].map(|sign| comparison.spelling().contains(sign)))
}
