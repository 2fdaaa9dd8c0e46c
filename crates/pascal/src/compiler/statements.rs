//! Statements, apart from loops and the standard procedures.

use octant_machine::SiteId;

use super::designators::Use;
use super::scanner::Token;
use super::symbols::{Found, Meaning, Visible};
use super::{Compiler, Position, Result};
use crate::bytecode::Label;
use crate::lexer::{Keyword, Symbol};
use crate::tree::{Base, Expr, Kind, Place};
use crate::types::{Family, Repr, TypeId, TypeKind};

impl Compiler<'_> {
    /// Statements with semicolons between, up to `closer`, which is not taken.
    pub(super) fn statements(&mut self, closer: Keyword) -> Result<()> {
        loop {
            self.statement()?;
            if self.at(closer) {
                return Ok(());
            }
            if !self.accept(Symbol::Semicolon)? {
                return self.expected(&format!("`;` or `{}`", closer.spelling()));
            }
        }
    }

    /// A block's statements, up to its `end`, which begins the last one.
    pub(super) fn statements_to_exit(&mut self) -> Result<()> {
        self.statements(Keyword::End)?;
        self.code.bind(self.block().exit);
        let site = self.add_site(self.here());
        self.code.begin_statement(site);
        Ok(())
    }

    pub(super) fn statement(&mut self) -> Result<()> {
        self.operations = 0;
        let temporaries = self.code.frame.used;
        self.nested(Self::any_statement)?;
        self.code.frame.used = temporaries;
        self.check_sizes()
    }

    fn any_statement(&mut self) -> Result<()> {
        let start = self.here();
        match self.token() {
            Token::Keyword(Keyword::Begin) => {
                self.advance()?;
                self.statements(Keyword::End)?;
                self.advance()
            }
            Token::Keyword(Keyword::If) => self.if_statement(),
            Token::Keyword(Keyword::Case) => self.case_statement(),
            Token::Keyword(Keyword::While) => self.while_statement(),
            Token::Keyword(Keyword::Repeat) => self.repeat_statement(),
            Token::Keyword(Keyword::For) => self.for_statement(),
            Token::Keyword(Keyword::With) => self.with_statement(),
            Token::Keyword(Keyword::Asm) => self.asm_statement(),
            Token::Keyword(Keyword::Goto) => self.heading(start, Self::goto_statement).map(drop),
            Token::Keyword(Keyword::Inline) => {
                self.heading(start, Self::inline_statement).map(drop)
            }
            Token::Keyword(Keyword::Inherited | Keyword::String) | Token::Symbol(Symbol::At) => {
                self.heading(start, |this| this.simple_statement(None)).map(drop)
            }
            Token::Integer(_) | Token::Name(_) => {
                let identifier = self.label_name()?;
                let found = self.resolve(identifier)?;
                if let Meaning::Label { .. } = found.meaning {
                    let label = self.place_label(&found)?;
                    self.code.bind_with_trap(label);
                    return self.statement();
                }
                self.heading(start, |this| this.simple_statement(Some(found))).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Makes a site of the text from `start` to wherever `parse` gets, and begins it.
    pub(super) fn heading<T>(
        &mut self,
        start: Position,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Option<SiteId>)> {
        let site = self.add_site(start);
        self.code.begin_statement(site);
        let parsed = parse(self)?;
        if let Some(site) = site {
            self.sources.sites[site.0 as usize].span = self.since(start).span;
        }
        Ok((parsed, site))
    }

    fn simple_statement(&mut self, first: Option<Found>) -> Result<()> {
        let start = first.as_ref().map_or(self.here(), |found| found.at);
        let target = match first {
            Some(Found { meaning: Meaning::Procedure(procedure), .. }) => {
                return self.standard_procedure(procedure);
            }
            Some(found) if let Some(result) = self.result_named(&found) => {
                self.selectors(result, Use::Variable)?
            }
            Some(found) => self.designator(found, Use::Statement)?,
            None => self.any_factor(Use::Statement)?,
        };
        if self.at(Symbol::Becomes) {
            if !matches!(target.kind, Kind::Variable(_) | Kind::Port(_)) {
                return self.fail(self.since(start), "only a variable can be assigned to");
            }
            self.advance()?;
            let value = self.expression_for(target.ty)?;
            return self.store(target, value);
        }
        if !matches!(target.kind, Kind::Call(_)) {
            return self.expected("`:=`");
        }
        // A result that is not wanted must still come off the 8087's stack.
        if target.repr.is_float() {
            self.saved(&target);
        } else {
            self.code.evaluate(&target);
        }
        Ok(())
    }

    /// A function's result, where its name is assigned to inside it.
    fn result_named(&self, found: &Found) -> Option<Expr> {
        let Meaning::Routine(id) = found.meaning else { return None };
        let result = self.blocks.iter().rev().find(|block| block.routine == Some(id))?.result?;
        let is_indexed = self.at(Symbol::OpenBracket) && self.types.is_string(result.ty);
        (self.at(Symbol::Becomes) || is_indexed).then(|| self.variable(result))
    }

    /// Assigns a value that has been made to fit the target.
    pub(super) fn store(&mut self, target: Expr, value: Expr) -> Result<()> {
        if !matches!(target.repr, Repr::Block(_)) {
            self.code.assign(&target, &value);
            return Ok(());
        }
        match self.record(target.ty).and_then(|record| Some((record.link_offset?, record.table))) {
            Some((link_offset, table)) => {
                let numbers = [self.types.size(target.ty), link_offset, table]
                    .map(|number| self.literal(number));
                self.call_library(
                    "CopyObject",
                    [value, target].into_iter().chain(numbers).collect(),
                )
            }
            None => self.copy_block(target, value),
        }
    }

    pub(super) fn copy_block(&mut self, target: Expr, value: Expr) -> Result<()> {
        let size = self.types.size(target.ty);
        match self.types.kind(target.ty) {
            TypeKind::String | TypeKind::OpenString if value.is_empty_text() => {
                self.code.assign(
                    &self.part(target, 0, TypeId::BYTE),
                    &self.ordinal_constant(0, TypeId::BYTE),
                );
                Ok(())
            }
            TypeKind::String | TypeKind::OpenString => {
                self.call_library("StoreString", vec![value, target])
            }
            TypeKind::Set { first, .. } => self.call_library(
                "StoreSet",
                vec![value, target, self.literal(first), self.literal(size)],
            ),
            TypeKind::Record(_) if matches!(size, 1 | 2 | 4) => {
                self.code.assign(&self.as_number(target, size), &self.as_number(value, size));
                Ok(())
            }
            _ => {
                let source = self.bytes_of(value, size);
                self.call_library("Move", vec![source, target, self.literal(size)])
            }
        }
    }

    /// Assigns any compatible value.
    pub(super) fn assign(&mut self, target: Expr, value: Expr, at: Position) -> Result<()> {
        let value = self.fit(value, target.ty, at)?;
        self.store(target, value)
    }

    /// Evaluates a value now, into a temporary that lasts to the end of the statement.
    pub(super) fn saved(&mut self, value: &Expr) -> Expr {
        let temporary = self.allocate_local(value.ty);
        let temporary = self.variable(temporary);
        self.code.assign(&temporary, value);
        temporary
    }

    fn if_statement(&mut self) -> Result<()> {
        let (condition, _) = self.heading(self.here(), |this| {
            this.advance()?;
            let condition = this.condition()?;
            this.expect(Keyword::Then).map(|()| condition)
        })?;
        let (test, otherwise) = (self.code.position(), self.code.label());
        self.code.branch(&condition, false, otherwise);
        let is_goto = self.at(Keyword::Goto);
        self.statement()?;
        if is_goto {
            self.code.count_pass_at_test(test);
        }
        if self.accept(Keyword::Else)? {
            let done = self.code.label();
            self.code.jump(done);
            self.code.bind(otherwise);
            self.statement()?;
            self.code.bind(done);
        } else {
            self.code.bind(otherwise);
        }
        Ok(())
    }

    fn case_statement(&mut self) -> Result<()> {
        let (selector, _) = self.heading(self.here(), |this| {
            this.advance()?;
            let selector = this.ordinal_expression()?;
            this.expect(Keyword::Of).map(|()| selector)
        })?;
        let family = self.types.family(selector.ty);
        let (slot, done) = (self.code.selector(&selector), self.code.label());
        while !self.at(Keyword::Else) && !self.at(Keyword::End) {
            let (arm, next) = (self.code.label(), self.code.label());
            let ranges = self.list(|this| this.constant_range(family))?;
            self.expect(Symbol::Colon)?;
            let mut ranges = ranges.into_iter().filter(|(low, high)| low <= high).peekable();
            if ranges.peek().is_none() {
                self.code.jump(next);
            }
            while let Some(range) = ranges.next() {
                let inside = ranges.peek().is_some();
                self.code.case_test(slot, range, inside, if inside { arm } else { next });
            }
            self.code.bind(arm);
            self.statement()?;
            self.code.jump(done);
            self.code.bind(next);
            if !self.accept(Symbol::Semicolon)? {
                break;
            }
        }
        if self.accept(Keyword::Else)? {
            self.statements(Keyword::End)?;
        }
        self.code.bind(done);
        self.expect(Keyword::End)
    }

    /// A `case` label: one constant, or two with `..` between.
    pub(super) fn constant_range(&mut self, family: Option<Family>) -> Result<(i32, i32)> {
        self.operations = 0;
        let bound = |this: &mut Self| {
            let start = this.here();
            let value = this.ordinal_expression()?;
            if family.is_some() && this.types.family(value.ty) != family {
                return this.fail(this.since(start), "this label is not of the selector's type");
            }
            value.ordinal().map_or_else(|| this.not_constant(start), Ok)
        };
        let low = bound(self)?;
        Ok((low, if self.accept(Symbol::DotDot)? { bound(self)? } else { low }))
    }

    fn with_statement(&mut self) -> Result<()> {
        let outer = self.visible.len();
        self.heading(self.here(), |this| {
            this.advance()?;
            this.list(Self::open_record)?;
            this.expect(Keyword::Do)
        })?;
        self.statement()?;
        self.visible.truncate(outer);
        Ok(())
    }

    fn open_record(&mut self) -> Result<()> {
        self.count_operation()?;
        let start = self.here();
        let record = self.variable_reference()?;
        let ty = record.ty;
        let place = match &record.kind {
            _ if self.record(ty).is_none() => {
                return self.fail(self.since(start), "`with` needs a record or an object");
            }
            Kind::Variable(place) if place.slot().is_some() => place.clone(),
            _ => {
                let address = self.address_of(record, TypeId::POINTER);
                Place {
                    in_with: true,
                    ..Place::new(Base::Pointer(Box::new(self.saved(&address))), 0)
                }
            }
        };
        self.visible.push(Visible::With(ty, place));
        Ok(())
    }

    fn own_label(&self, found: &Found) -> Result<Label> {
        match found.meaning {
            Meaning::Label { label, level } if level == self.level() => Ok(label),
            _ => self.fail(
                found.at,
                format!("`{}` is not a label of this block", self.spelling(found.at)),
            ),
        }
    }

    /// Reads the colon after a label. The caller binds it.
    pub(super) fn place_label(&mut self, found: &Found) -> Result<Label> {
        let label = self.own_label(found)?;
        if self.code.image.binding(label).address.is_some() {
            return self.fail(found.at, "this label has been placed already");
        }
        self.expect(Symbol::Colon)?;
        Ok(label)
    }

    /// A label that is jumped to, and so must be placed by the end of the block.
    pub(super) fn use_label(&mut self, found: &Found) -> Result<Label> {
        let label = self.own_label(found)?;
        self.block_mut().gotos.push((label, found.at));
        Ok(label)
    }

    fn goto_statement(&mut self) -> Result<()> {
        self.advance()?;
        let identifier = self.label_name()?;
        let found = self.resolve(identifier)?;
        let label = self.use_label(&found)?;
        if self.code.image.binding(label).instruction.is_some() {
            self.code.count_pass();
        }
        self.code.jump(label);
        Ok(())
    }

    pub(super) fn check_labels_were_placed(&self) -> Result<()> {
        let is_missing = |(label, _): &&(Label, Position)| {
            self.code.image.labels[label.0 as usize].address.is_none()
        };
        match self.block().gotos.iter().find(is_missing) {
            Some(&(_, at)) => {
                self.fail(at, format!("the label `{}` is never placed", self.spelling(at)))
            }
            None => Ok(()),
        }
    }
}
