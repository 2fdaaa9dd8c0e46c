//! Declaring procedures, functions and methods, and laying out their frames.

use std::rc::Rc;

use octant_pc::Native;

use super::directives::Switch;
use super::loops::Loop;
use super::scanner::Token;
use super::symbols::{Identifier, Meaning, RoutineId, ScopeId, Visible};
use super::units::SYSTEM;
use super::{Compiler, Position, Result};
use crate::bytecode::{Label, Op, Slot};
use crate::generate::Frame;
use crate::image::MachineCode;
use crate::layout::INTERRUPT_NOTE_SIZE;
use crate::lexer::{Keyword, Symbol};
use crate::program::{DebugScope, Home, Variable};
use crate::tree::{Callee, Repr};
use crate::types::{SignatureId, TypeId, TypeKind};
use crate::{costs, runtime};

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

pub(super) struct Routine {
    pub identifier: Identifier,
    pub kind: RoutineKind,
    pub signature: SignatureId,
    /// Of the block that declares it. Above 0 it gets that block's BP as a last argument.
    pub level: u16,
    pub is_far: bool,
    pub entry: Label,
    /// How it is called, if not at `entry`.
    pub special: Option<Callee>,
    /// The object type, for a method.
    pub owner: Option<TypeId>,
    /// In the method table, for a virtual method.
    pub table_offset: Option<u16>,
    pub checks_io: bool,
    is_complete: bool,
}

/// A unit, program or routine that is being compiled.
pub(super) struct Block {
    pub unit: usize,
    pub scope: ScopeId,
    pub debug_scope: usize,
    pub is_interface: bool,
    pub routine: Option<RoutineId>,
    pub result: Option<Variable>,
    /// `Self`, in a method.
    pub object: Option<Variable>,
    /// A constructor's or destructor's hidden argument: the method table, or 0 if it is inherited.
    pub table: Option<Variable>,
    pub link_offset: Option<i32>,
    /// Bytes that the routine takes off the stack.
    pub argument_size: u16,
    pub exit: Label,
    pub loops: Vec<Loop>,
    pub gotos: Vec<(Label, Position)>,
    /// Those that it declares, which must all get bodies.
    routines: Vec<RoutineId>,
}

/// An argument that arrives by address, and the routine's own copy of it.
pub(super) struct ArgumentCopy {
    from: Variable,
    to: Variable,
}

/// The words after a heading.
#[derive(Default)]
struct Directives {
    far: Option<bool>,
    interrupt: bool,
    assembler: bool,
    forward: bool,
    external: bool,
    checks_io: bool,
}

impl Compiler<'_> {
    pub(super) fn block(&self) -> &Block {
        self.blocks.last().expect("a unit or program is open")
    }

    pub(super) fn block_mut(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("a unit or program is open")
    }

    /// How deep in routines the compiler is.
    pub(super) fn level(&self) -> u16 {
        self.blocks.len() as u16 - 1
    }

    pub(super) fn new_block(&mut self, scope: ScopeId, unit: usize) -> Block {
        self.debug_scopes.push(DebugScope::default());
        Block {
            unit,
            scope,
            debug_scope: self.debug_scopes.len() - 1,
            is_interface: false,
            routine: None,
            result: None,
            object: None,
            table: None,
            link_offset: None,
            argument_size: 0,
            exit: self.code.label(),
            loops: Vec::new(),
            gotos: Vec::new(),
            routines: Vec::new(),
        }
    }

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
            special: None,
            owner,
            table_offset: None,
            checks_io: false,
            is_complete: false,
        };
        let id = RoutineId(self.routines.len());
        self.routines.push(routine);
        self.block_mut().routines.push(id);
        id
    }

    pub(super) fn check_bodies_were_given(&self) -> Result<()> {
        let is_missing = |routine: &&Routine| !routine.is_complete && routine.special.is_none();
        match self.block().routines.iter().map(|id| &self.routines[id.0]).find(is_missing) {
            // Whatever ended the declarations early is the likelier mistake.
            Some(_)
                if !self.at(Keyword::Begin) && !self.at(Keyword::End) && !self.at(Keyword::Asm) =>
            {
                self.expected("`begin`")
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
                Some(&Meaning::Routine(id)) if !self.routines[id.0].is_complete => {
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
                if !self.routines[id.0].is_complete && !self.block().is_interface =>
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
        let directives = self.directives()?;
        let is_interface = self.block().is_interface;
        if earlier.is_none() {
            let routine = &mut self.routines[id.0];
            routine.is_far = directives.far.unwrap_or(routine.is_far) || is_interface;
            routine.checks_io = directives.checks_io;
        }
        if self.at(Keyword::Inline) {
            let code: Rc<MachineCode> = self.inline_code()?.into();
            self.routines[id.0].special = Some(Callee::Inline(code));
        } else if is_interface || directives.external {
            return self.bind_built_in(id, directives.external);
        } else if directives.forward {
            return Ok(());
        } else {
            self.routines[id.0].special = None;
            self.routines[id.0].is_complete = true;
            self.routine_body(id, &directives)?;
        }
        self.expect(Symbol::Semicolon)
    }

    /// Routines of built-in units may be written in Rust.
    fn bind_built_in(&mut self, id: RoutineId, is_external: bool) -> Result<()> {
        let at = self.routines[id.0].identifier.at;
        let (unit, name) = (self.units[self.block().unit].built_in, self.spelling(at));
        let primitive = runtime::Routine::find(name).filter(|_| self.block().unit == SYSTEM);
        let special = primitive
            .map(Callee::Runtime)
            .or_else(|| Native::find(unit?, name).map(Callee::Native));
        if special.is_none() && is_external {
            let files = self.scanner.conditions.object_files.join(", ");
            let from = if files.is_empty() { "an object file" } else { &files };
            let message =
                format!("`{name}` is machine code from {from}, and object files cannot be linked");
            return self.fail_with_help(
                at,
                message,
                "if you have its assembler source, put that in an `assembler` routine",
            );
        }
        self.routines[id.0].special = special;
        Ok(())
    }

    /// Whether an argument goes on the stack itself, and not by address.
    pub(super) fn is_passed_directly(&self, parameter: Parameter) -> bool {
        parameter.mode != Mode::Var
            && match self.types.kind(parameter.ty) {
                TypeKind::Array { .. } | TypeKind::Record(_) => {
                    matches!(self.types.size(parameter.ty), 1 | 2 | 4)
                }
                _ => !matches!(self.types.repr(parameter.ty), Repr::Block(_)),
            }
    }

    /// Gives each argument its place above BP, and the result and copied arguments theirs below.
    fn lay_out_frame(
        &mut self,
        id: RoutineId,
        directives: &Directives,
    ) -> Result<Vec<ArgumentCopy>> {
        let Routine { kind, signature, level: outer_level, is_far, owner, .. } =
            self.routines[id.0];
        let Signature { parameters, result } = self.signatures[signature.0 as usize].clone();
        let level = self.level();
        // An interrupt's "arguments" are the saved registers, which begin with BP itself.
        let first = if directives.interrupt { 0 } else { 4 + 2 * i32::from(is_far) };
        let mut next = first;
        let mut place = |ty, size: u16, by_reference| {
            let offset = next;
            next += i32::from(size.next_multiple_of(2));
            Variable { ty, home: Home::Frame { level, offset }, by_reference }
        };
        let link_offset = (outer_level > 0).then(|| place(TypeId::WORD, 2, false)).map(|_| first);
        let object = owner.map(|ty| place(ty, 4, true));
        let table = matches!(kind, RoutineKind::Constructor | RoutineKind::Destructor)
            .then(|| place(TypeId::WORD, 2, false));
        let mut arguments = Vec::new();
        for &parameter in parameters.iter().rev() {
            if matches!(
                self.types.kind(parameter.ty),
                TypeKind::OpenArray(_) | TypeKind::OpenString
            ) {
                place(TypeId::WORD, 2, false);
            }
            arguments.push(match self.is_passed_directly(parameter) {
                true => place(parameter.ty, self.types.size(parameter.ty), false),
                false => place(parameter.ty, 4, true),
            });
        }
        let block_result = place(result, 0, true);
        let result = match self.types.repr(result) {
            Repr::NOTHING => None,
            Repr::Block(_) => Some(block_result),
            _ => (!directives.assembler).then(|| self.allocate_local(result)),
        };
        let argument_size = self.checked_size((next - first) as u64)?;
        let block = self.block_mut();
        (block.routine, block.link_offset, block.argument_size) =
            (Some(id), link_offset, argument_size);
        (block.object, block.table, block.result) = (object, table, result);
        let debug_scope = block.debug_scope;
        self.debug_scopes[debug_scope].link_offset = link_offset;

        let mut copies = Vec::new();
        for (parameter, mut from) in parameters.iter().zip(arguments.into_iter().rev()) {
            if parameter.mode != Mode::Var {
                from.ty = self.whole_set_type(from.ty);
            }
            let mut to = from;
            if from.by_reference && parameter.mode == Mode::Value && !directives.assembler {
                if !matches!(self.types.kind(from.ty), TypeKind::OpenArray(_)) {
                    to = self.allocate_local(parameter.ty);
                    self.check_sizes()?;
                }
                copies.push(ArgumentCopy { from, to });
            }
            self.declare_variable(parameter.identifier, to)?;
        }
        Ok(copies)
    }

    fn routine_body(&mut self, id: RoutineId, directives: &Directives) -> Result<()> {
        let scope = self.add_scope();
        let block = self.new_block(scope, self.block().unit);
        let outer = vec![self.block().debug_scope];
        self.debug_scopes[block.debug_scope] =
            DebugScope { is_routine: true, outer, ..DebugScope::default() };
        self.blocks.push(block);
        let (outer_frame, outer_visible) =
            (std::mem::take::<Frame>(&mut self.code.frame), self.visible.len());
        if directives.interrupt && !directives.assembler {
            self.code.frame.allocate(INTERRUPT_NOTE_SIZE, true);
        }
        let copies = self.lay_out_frame(id, directives)?;
        if let Some(object) = self.block().object {
            self.predeclare(scope, "Self", Meaning::Variable(object));
            let debug_scope = self.block().debug_scope;
            self.debug_scopes[debug_scope].variables.push(("Self".into(), object));
            self.visible.push(Visible::Object(object));
        }
        self.visible.push(Visible::Scope(scope));
        self.declarations()?;

        let entry = self.routines[id.0].entry;
        if directives.assembler {
            self.with_sites_recorded(|this| this.assembler_routine(id, directives.interrupt))?;
        } else {
            let enter = self.code.position();
            self.body(entry, &copies, |this| this.routine_statements(id, directives.interrupt))?;
            if directives.interrupt {
                self.code.patch(enter, Op::EnterInterrupt { size: self.code.frame.size as u16 });
            }
        }
        self.visible.truncate(outer_visible);
        self.code.frame = outer_frame;
        self.blocks.pop();
        Ok(())
    }

    /// Compiles a block's statements, and notes which sites are its own.
    fn with_sites_recorded(
        &mut self,
        statements: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let first = self.sources.sites.len() as u32;
        statements(self)?;
        let debug_scope = self.block().debug_scope;
        self.debug_scopes[debug_scope].sites = first..self.sources.sites.len() as u32;
        self.check_sizes()?;
        self.check_labels_were_placed()
    }

    /// A frame, and the `statements` that run in it and leave it.
    pub(super) fn body(
        &mut self,
        entry: Label,
        copies: &[ArgumentCopy],
        statements: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.with_sites_recorded(|this| {
            let (site, check) = (this.add_site(this.here()), this.switch(Switch::StackChecks));
            this.code.bind_with_trap(entry);
            this.code.attribute(site);
            this.code.charge(costs::prologue(this.code.frame.size > 0, check));
            let enter = this.code.position();
            this.code.emit(Op::Nop);
            copies.iter().try_for_each(|copy| this.copy_argument(copy))?;
            statements(this)?;
            this.code.patch(enter, Op::Enter { size: this.code.frame.size as u16, check });
            Ok(())
        })
    }

    fn copy_argument(&mut self, &ArgumentCopy { from, to }: &ArgumentCopy) -> Result<()> {
        if let (TypeKind::OpenArray(element), Home::Frame { offset, .. }) =
            (self.types.kind(from.ty), from.home)
        {
            let (pointer, element_size) = (Slot::local(offset), self.types.size(element));
            self.code.emit(Op::CopyOpenArray { pointer, high: pointer.plus(-2), element_size });
            return Ok(());
        }
        self.copy_block(self.variable(to), self.variable(from))
    }

    fn routine_statements(&mut self, id: RoutineId, is_interrupt: bool) -> Result<()> {
        let Routine { kind, entry, is_far, .. } = self.routines[id.0];
        let has_locals = self.code.frame.size > 0;
        if kind == RoutineKind::Constructor {
            let constructed = self.object_helper("Construct")?;
            self.code.branch(&constructed, false, self.block().exit);
        }
        self.expect(Keyword::Begin)?;
        self.statements_to_exit()?;
        self.expect(Keyword::End)?;
        match (kind, self.block().result, self.block().object) {
            (RoutineKind::Constructor, _, Some(object)) => {
                self.code.set_result(&self.reference(object))
            }
            (RoutineKind::Destructor, ..) => {
                let destruct = self.object_helper("Destruct")?;
                self.code.evaluate(&destruct);
            }
            (_, Some(result), _) if !result.by_reference => {
                self.code.set_result(&self.variable(result))
            }
            _ => {}
        }
        if is_interrupt {
            self.code.charge(2 * costs::INTERRUPT_FRAME);
            self.code.emit(Op::ReturnFromInterrupt);
        } else {
            self.code.charge(costs::epilogue(has_locals));
            self.code.emit(Op::Return {
                near: (!is_far).then_some(entry.into()),
                pop: self.block().argument_size,
            });
        }
        Ok(())
    }
}
