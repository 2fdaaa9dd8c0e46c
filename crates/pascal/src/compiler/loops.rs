//! `while`, `repeat` and `for`. Each tests at the bottom, so that a pass takes one jump.

use octant_runtime::arithmetic::Operator;

use super::{Compiler, Result};
use crate::bytecode::{Comparison, Label};
use crate::lexer::{Keyword, Symbol};
use crate::tree::Expr;
use crate::types::TypeId;

/// Where `Continue` and `Break` go.
#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub next: Label,
    pub done: Label,
}

/// `for variable := first to limit`.
struct Count {
    variable: Expr,
    first: Expr,
    limit: Expr,
    upwards: bool,
}

impl Compiler<'_> {
    /// Returns where the body starts, and whether it does anything. The test comes next.
    fn loop_body(
        &mut self,
        done: Label,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<(Label, bool)> {
        let (start, next) = (self.code.label(), self.code.label());
        self.code.bind(start);
        let position = self.code.position();
        self.block_mut().loops.push(Loop { next, done });
        body(self)?;
        self.block_mut().loops.pop();
        self.code.bind(next);
        Ok((start, self.code.position() > position))
    }

    pub(super) fn while_statement(&mut self) -> Result<()> {
        let (condition, site) = self.heading(self.here(), |this| {
            this.advance()?;
            let condition = this.condition()?;
            this.expect(Keyword::Do).map(|()| condition)
        })?;
        let done = self.code.label();
        self.code.branch(&condition, false, done);
        let (start, has_body) = self.loop_body(done, Self::statement)?;
        self.code.begin_statement(site);
        self.code.charge(self.code.costs.branch());
        self.code.loop_while(&condition, true, start, has_body);
        self.code.bind(done);
        Ok(())
    }

    pub(super) fn repeat_statement(&mut self) -> Result<()> {
        self.advance()?;
        let done = self.code.label();
        let (start, has_body) = self.loop_body(done, |this| this.statements(Keyword::Until))?;
        self.operations = 0;
        let (condition, _) =
            self.heading(self.here(), |this| this.advance().and_then(|()| this.condition()))?;
        self.code.loop_while(&condition, false, start, has_body);
        self.code.bind(done);
        Ok(())
    }

    fn for_heading(&mut self) -> Result<Count> {
        self.advance()?;
        let start = self.here();
        let variable = self.variable_reference()?;
        if self.types.ordinal(variable.ty).is_none() {
            return self.fail(self.since(start), "`for` needs a variable of an ordinal type");
        }
        self.expect(Symbol::Becomes)?;
        let first = self.expression_for(variable.ty)?;
        let upwards = !self.accept(Keyword::Downto)?;
        if upwards {
            self.expect(Keyword::To)?;
        }
        let limit = self.expression_for(variable.ty)?;
        self.expect(Keyword::Do)?;
        Ok(Count { variable, first, limit, upwards })
    }

    pub(super) fn for_statement(&mut self) -> Result<()> {
        let (Count { variable, first, limit, upwards }, site) =
            self.heading(self.here(), Self::for_heading)?;
        let limit = if limit.is_constant() { limit } else { self.saved(&limit) };
        let first = if first.is_constant() { first } else { self.saved(&first) };
        let beyond = if upwards { Comparison::GREATER } else { Comparison::LESS };
        let is_empty = self.compare_ordinals(beyond, first.clone(), limit.clone());
        let done = self.code.label();
        self.code.branch(&is_empty, true, done);
        let operator = if upwards { Operator::Add } else { Operator::Subtract };
        let passes_left = self.is_turbo3().then(|| {
            let (low, high) = if upwards { (&first, &limit) } else { (&limit, &first) };
            self.saved(&self.binary(Operator::Subtract, high.clone(), low.clone(), TypeId::WORD))
        });
        self.code.assign(&variable, &first);
        let (start, _) = self.loop_body(done, Self::statement)?;
        self.code.begin_statement(site);
        self.code.count_pass();
        if let Some(left) = passes_left {
            self.count_down(&left, &variable, operator, [start, done]);
        } else if !self.code.try_step(&variable, &limit, if upwards { 1 } else { -1 }, start) {
            let is_last = self.compare_ordinals(Comparison::EQUAL, variable.clone(), limit);
            self.code.branch(&is_last, true, done);
            self.code.increment(&variable, operator, &self.literal(1));
            self.code.emit(crate::bytecode::Op::Jump(start));
        }
        self.code.bind(done);
        Ok(())
    }
}
