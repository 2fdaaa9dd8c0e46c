//! The headings of procedures, functions and methods.

use std::cell::Cell;
use std::rc::Rc;

use octant_runtime::Native;

use super::directives::Switch;
use super::scanner::Token;
use super::symbols::{Identifier, Meaning, RoutineId};
use super::units::SYSTEM;
use super::{Compiler, Result};
use crate::bytecode::Label;
use crate::image::MachineCode;
use crate::lexer::{Keyword, Symbol};
use crate::tree::Callee;
use crate::types::{Repr, SignatureId, TypeId, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RoutineKind {
    Procedure,
    Function,
    Constructor,
    Destructor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Value,
    Const,
    Var,
}

#[derive(Clone, Copy)]
pub(super) struct Parameter {
    pub identifier: Identifier,
    pub ty: TypeId,
    pub mode: Mode,
}

#[derive(Clone)]
pub(super) struct Signature {
    pub parameters: Rc<[Parameter]>,
    pub result: TypeId,
}

#[derive(Clone)]
pub(super) struct Routine {
    pub identifier: Identifier,
    pub kind: RoutineKind,
    pub signature: SignatureId,
    /// Of the block that declares it. Above 0 it gets that block's BP as a last argument.
    pub level: u16,
    pub is_far: bool,
    pub entry: Label,
    pub is_used: Cell<bool>,
    /// How it is called, if not at `entry`.
    pub special: Option<Callee>,
    /// The object type, for a method.
    pub owner: Option<TypeId>,
    /// In the method table, for a virtual method.
    pub table_offset: Option<u16>,
    pub checks_io: bool,
    pub body: Body,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    Awaited,
    /// Awaited from an object file.
    External,
    Given,
}

/// The words after a heading.
#[derive(Clone, Default)]
pub(super) struct Directives {
    far: Option<bool>,
    pub interrupt: bool,
    pub assembler: bool,
    forward: bool,
    external: bool,
    checks_io: bool,
}

impl Compiler<'_> {
    pub(super) fn routine_kind(&mut self) -> Result<RoutineKind> {
        let kind = match self.token() {
            Token::Keyword(Keyword::Procedure) => RoutineKind::Procedure,
            Token::Keyword(Keyword::Function) => RoutineKind::Function,
            Token::Keyword(Keyword::Constructor) => RoutineKind::Constructor,
            Token::Keyword(Keyword::Destructor) => RoutineKind::Destructor,
            _ => return self.expected("a field, a method or `end`"),
        };
        self.advance()?;
        Ok(kind)
    }

    pub(super) fn signature(&mut self, is_function: bool) -> Result<SignatureId> {
        let mut parameters = Vec::new();
        if self.accept(Symbol::Open)? {
            loop {
                self.parameter_group(&mut parameters)?;
                if !self.accept(Symbol::Semicolon)? {
                    break self.expect(Symbol::Close)?;
                }
            }
        }
        let mut result = TypeId::UNTYPED;
        if is_function {
            self.expect(Symbol::Colon)?;
            result = self.type_name()?;
            // The System unit's helpers for sets return them as strings are returned.
            if matches!(self.types.repr(result), Repr::Block(_))
                && !self.types.is_string(result)
                && self.block().unit != SYSTEM
            {
                return self.fail(
                    self.scanner.previous,
                    format!("a function cannot return {}", self.types.describe(result)),
                );
            }
        }
        self.signatures.push(Signature { parameters: parameters.into(), result });
        Ok(SignatureId(self.signatures.len() as u32 - 1))
    }

    fn parameter_group(&mut self, parameters: &mut Vec<Parameter>) -> Result<()> {
        let mode = match () {
            () if self.accept(Keyword::Var)? => Mode::Var,
            () if self.accept(Keyword::Const)? => Mode::Const,
            () => Mode::Value,
        };
        let identifiers = self.list(Self::identifier)?;
        let mut ty = TypeId::UNTYPED;
        if mode == Mode::Value || self.at(Symbol::Colon) {
            self.expect(Symbol::Colon)?;
            let is_open = self.at(Keyword::String) && self.switch(Switch::OpenStrings);
            ty = if self.accept(Keyword::Array)? {
                self.expect(Keyword::Of)?;
                let element = self.type_name()?;
                self.types.add(TypeKind::OpenArray(element), 0)
            } else {
                self.type_name()?
            };
            if is_open || ty == TypeId::OPEN_STRING {
                ty = if mode == Mode::Var { TypeId::OPEN_STRING } else { TypeId::STRING };
            }
        }
        parameters.extend(identifiers.into_iter().map(|identifier| Parameter {
            identifier,
            ty,
            mode,
        }));
        Ok(())
    }

    pub(super) fn same_signature(&self, one: SignatureId, other: SignatureId) -> bool {
        let [one, other] = [one, other].map(|id| &self.signatures[id.0 as usize]);
        let same = |one: TypeId, other: TypeId| self.types.kind(one) == self.types.kind(other);
        same(one.result, other.result)
            && one.parameters.len() == other.parameters.len()
            && one
                .parameters
                .iter()
                .zip(other.parameters.iter())
                .all(|(a, b)| a.mode == b.mode && same(a.ty, b.ty))
    }

    pub(super) fn add_routine(
        &mut self,
        identifier: Identifier,
        kind: RoutineKind,
        signature: SignatureId,
        owner: Option<TypeId>,
    ) -> RoutineId {
        let is_public = self.block().is_interface || owner.is_some();
        let routine = Routine {
            identifier,
            kind,
            signature,
            level: if owner.is_some() { 0 } else { self.level() },
            is_far: is_public || self.switch(Switch::FarCalls),
            entry: self.code.label(),
            is_used: Cell::new(owner.is_some()),
            special: None,
            owner,
            table_offset: None,
            checks_io: false,
            body: Body::Awaited,
        };
        let id = RoutineId(self.routines.len());
        self.routines.push(routine);
        self.block_mut().routines.push(id);
        id
    }

    pub(super) fn check_bodies_were_given(&self) -> Result<()> {
        let is_missing =
            |routine: &&Routine| routine.body != Body::Given && routine.special.is_none();
        match self.block().routines.iter().map(|id| &self.routines[id.0]).find(is_missing) {
            // Whatever ended the declarations early is the likelier mistake.
            Some(_)
                if !self.at(Keyword::Begin) && !self.at(Keyword::End) && !self.at(Keyword::Asm) =>
            {
                self.expected("`begin`")
            }
            Some(Routine { identifier: Identifier { at, .. }, body: Body::External, .. }) => {
                let message = format!("no object file defines `{}`", self.spelling(*at));
                self.fail_with_help(*at, message, "name the one that does with `{$L FILE.OBJ}`")
            }
            Some(Routine { identifier: Identifier { at, .. }, .. }) => self
                .fail(*at, format!("`{}` is declared but never given a body", self.spelling(*at))),
            None => Ok(()),
        }
    }

    /// The method, `forward` routine or routine of the interface that a heading goes on with.
    fn earlier_declaration(&mut self, identifier: Identifier) -> Result<Option<RoutineId>> {
        let meaning = if self.accept(Symbol::Dot)? {
            let found = self.resolve(identifier)?;
            let (owner, method) = (self.as_type(&found)?, self.identifier()?);
            match self.record(owner).and_then(|record| self.find_in(record.scope, method.name)) {
                Some(&Meaning::Routine(id)) if self.routines[id.0].body == Body::Awaited => {
                    return Ok(Some(id));
                }
                _ => {
                    return self.fail(
                        method.at,
                        "the object type has no such method that still needs a body",
                    );
                }
            }
        } else {
            let public = self.find_in(self.units[self.block().unit].public, identifier.name);
            self.find_in(self.block().scope, identifier.name)
                .or(public.filter(|_| self.level() == 0))
        };
        Ok(match meaning {
            Some(&Meaning::Routine(id))
                if self.routines[id.0].body == Body::Awaited && !self.block().is_interface =>
            {
                Some(id)
            }
            _ => None,
        })
    }

    fn directives(&mut self) -> Result<Directives> {
        let mut directives = Directives::default();
        loop {
            match self.word() {
                "far" => directives.far = Some(true),
                "near" => directives.far = Some(false),
                "interrupt" => directives.interrupt = true,
                "assembler" => directives.assembler = true,
                "forward" => directives.forward = true,
                "external" => directives.external = true,
                "iocheck" if self.block().unit == SYSTEM => directives.checks_io = true,
                _ => return Ok(directives),
            }
            self.advance()?;
            self.expect(Symbol::Semicolon)?;
        }
    }

    pub(super) fn routine_declaration(&mut self) -> Result<()> {
        let kind = self.routine_kind()?;
        let identifier = self.identifier()?;
        let earlier = self.earlier_declaration(identifier)?;
        let id = if let Some(id) = earlier {
            if !self.at(Symbol::Semicolon) {
                let signature = self.signature(kind == RoutineKind::Function)?;
                if !self.same_signature(self.routines[id.0].signature, signature) {
                    return self.fail(
                        self.since(identifier.at),
                        "this heading differs from the earlier one",
                    );
                }
                self.routines[id.0].signature = signature;
            }
            id
        } else if matches!(kind, RoutineKind::Constructor | RoutineKind::Destructor) {
            return self.expected("`.` and the name of a method");
        } else {
            let signature = self.signature(kind == RoutineKind::Function)?;
            let id = self.add_routine(identifier, kind, signature, None);
            self.declare(identifier, Meaning::Routine(id))?;
            id
        };
        self.expect(Symbol::Semicolon)?;
        if self.is_turbo3() && self.accept_word("external")? {
            return self.external_code(id);
        }
        let directives = self.directives()?;
        let is_interface = self.block().is_interface;
        if earlier.is_none() {
            let routine = &mut self.routines[id.0];
            routine.is_far =
                directives.far.unwrap_or(routine.is_far) || is_interface || directives.interrupt;
            routine.checks_io = directives.checks_io;
        }
        if self.at(Keyword::Inline) {
            let code: Rc<MachineCode> = self.inline_code()?.into();
            self.routines[id.0].special = Some(Callee::Inline(code));
        } else if is_interface || directives.external {
            self.bind_built_in(id);
            if directives.external {
                self.routines[id.0].body = Body::External;
            }
            return Ok(());
        } else if directives.forward {
            return Ok(());
        } else {
            self.routines[id.0].special = None;
            self.routines[id.0].body = Body::Given;
            self.body_now_or_later(id, directives)?;
        }
        self.expect(Symbol::Semicolon)
    }

    /// Routines of built-in units may be written in Rust.
    fn bind_built_in(&mut self, id: RoutineId) {
        let (unit, name) = (self.block().unit, self.spelling(self.routines[id.0].identifier.at));
        let native = self.units[unit].built_in.and_then(|unit| Native::find(unit, name));
        self.routines[id.0].special = native.map(Callee::Native);
    }
}
