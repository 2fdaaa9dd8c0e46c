//! The bodies of routines, and their frames as Turbo Pascal lays them out.
//!
//! Above BP are the return address, the enclosing routine's BP, `Self` and the arguments, the last
//! one lowest. Below it are the result, copies of arguments, the variables, and temporaries.

use super::directives::Switch;
use super::loops::Loop;
use super::routines::{Directives, Mode, Parameter, Routine, RoutineKind, Signature};
use super::symbols::{Meaning, RoutineId, ScopeId, Visible};
use super::{Compiler, Position, Result};
use crate::bytecode::{Label, Op, Slot};
use crate::generate::Frame;
use crate::layout::INTERRUPT_NOTE_SIZE;
use crate::lexer::Keyword;
use crate::program::{DebugScope, Storage, Variable};
use crate::types::{Repr, TypeId, TypeKind};

/// Reaching a variable takes a step for each routine in between.
const DEEPEST_ROUTINE: u16 = 64;

/// A unit, program or routine that is being compiled.
#[derive(Clone)]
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
    pub routines: Vec<RoutineId>,
}

/// An argument that arrives by address, and the routine's own copy of it.
pub(super) struct ArgumentCopy {
    from: Variable,
    to: Variable,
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
            Variable { ty, storage: Storage::Frame { level, offset }, by_reference }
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

    pub(super) fn routine_body(&mut self, id: RoutineId, directives: &Directives) -> Result<()> {
        if self.level() == DEEPEST_ROUTINE {
            return self.past_limit(
                self.here(),
                format!("routines are nested more than {DEEPEST_ROUTINE} deep"),
            );
        }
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
            this.scanner.conditions.take_effect();
            let (site, check) = (this.add_site(this.here()), this.switch(Switch::StackChecks));
            this.code.bind_with_trap(entry);
            this.code.attribute(site);
            this.code.is_library = site.is_none();
            this.code.charge(this.code.costs.prologue(this.code.frame.size > 0, check));
            let enter = this.code.position();
            this.code.emit(Op::Nop);
            copies.iter().try_for_each(|copy| this.copy_argument(copy))?;
            statements(this)?;
            this.code.patch(enter, Op::Enter { size: this.code.frame.size as u16, check });
            Ok(())
        })
    }

    fn copy_argument(&mut self, &ArgumentCopy { from, to }: &ArgumentCopy) -> Result<()> {
        if let (TypeKind::OpenArray(element), Storage::Frame { offset, .. }) =
            (self.types.kind(from.ty), from.storage)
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
            (_, Some(result), _) if self.types.repr(result.ty).is_float() => {
                let result = self.real_of(self.variable(result), TypeId::EXTENDED, self.here())?;
                self.code.set_result(&result)
            }
            (_, Some(result), _) if !result.by_reference => {
                self.code.set_result(&self.variable(result))
            }
            _ => {}
        }
        if is_interrupt {
            self.code.charge(self.code.costs.interrupt_frame());
            self.code.emit(Op::ReturnFromInterrupt);
        } else {
            self.code.charge(self.code.costs.epilogue(has_locals, is_far));
            self.code.emit(Op::Return {
                near: (!is_far).then_some(entry.into()),
                pop: self.block().argument_size,
            });
        }
        Ok(())
    }
}
