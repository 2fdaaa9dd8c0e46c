//! The program and its units.
//!
//! An interface is compiled when a `uses` clause first names it, and implementations wait until
//! the program's clause is done. That is what lets two implementations use each other's units.

use std::mem;

use octant_machine::{DiagnosticKind, PascalDialect, Source};
use octant_runtime::{SYSTEM_SOURCE, SystemVariables, builtin_unit};

use super::directives::Switch;
use super::finding::UnitSource;
use super::frames::Block;
use super::scanner::Scanner;
use super::standard::{STANDARD_FUNCTIONS, STANDARD_PROCEDURES};
use super::symbols::{Identifier, Meaning, Name, ScopeId, Visible};
use super::{Compiler, Position, Result};
use crate::bytecode::{Label, Op};
use crate::generate::{Frame, Roots};
use crate::image::{Location, SegmentId};
use crate::layout::DATA_START;
use crate::lexer::{Keyword, Symbol};
use crate::program::{Storage, Variable};
use crate::tree::{Callee, Constant};
use crate::types::{TypeId, Types};

/// Indexes into [`Compiler::units`].
pub(super) const SYSTEM: usize = 0;

#[derive(Clone)]
pub(super) struct Unit {
    name: Name,
    pub public: ScopeId,
    pub private: ScopeId,
    /// Its name among the built-in units.
    pub built_in: Option<&'static str>,
    debug_scope: usize,
    interface_is_done: bool,
    awaits_implementation: bool,
    /// Where its compilation stands while another unit has its turn.
    suspended: Option<Module>,
    uses: Vec<usize>,
    initialisation: Option<Label>,
}

/// The part of the compiler's state that belongs to one unit.
#[derive(Clone)]
struct Module {
    scanner: Scanner,
    visible: Vec<Visible>,
    blocks: Vec<Block>,
    segment: SegmentId,
}

impl Compiler<'_> {
    /// Compiles the System unit, with the routines that every program needs.
    pub(super) fn system_unit(&mut self) -> Result<()> {
        let system = self.add_file(Source::new("SYSTEM.PAS", SYSTEM_SOURCE), true)?;
        let name = self.names.intern("System");
        self.interface(name, system, Some("System"))?;
        self.implementations()?;
        self.library_entry("Terminate");
        self.deferred_bodies()
    }

    /// For a compiler that has read the System unit.
    pub(super) fn program(
        &mut self,
        source: &Source,
        dialect: PascalDialect,
    ) -> Result<(Roots, SystemVariables)> {
        let file = self.add_file(source.clone(), false)?;
        let nameless = self.names.intern("");
        let (main, _) = self.open_module(nameless, file, None);
        self.scanner.is_turbo3 = dialect == PascalDialect::Turbo3;
        self.advance()?;
        self.program_heading(main)?;
        if self.is_turbo3() {
            self.use_turbo3_units()?
        } else {
            self.uses_clause(main)?
        }
        self.implementations()?;
        self.visible.push(Visible::Scope(self.units[main].public));
        self.declarations()?;

        let start = self.code.label();
        let mut order = Vec::new();
        self.initialisation_order(main, &mut vec![false; self.units.len()], &mut order);
        self.body(start, &[], |this| {
            for entry in order {
                let call = this.call_node(
                    Callee::Compiled { entry, far: true },
                    Vec::new(),
                    TypeId::UNTYPED,
                );
                this.code.evaluate(&call);
            }
            this.final_block()?;
            this.call_library("EndProgram", vec![this.literal(0)])
        })?;
        let terminate = self.library_entry("Terminate");
        self.deferred_bodies()?;
        Ok((Roots { start, terminate }, self.system_variables()))
    }

    fn program_heading(&mut self, main: usize) -> Result<()> {
        if self.at(Keyword::Unit) {
            return self.fail_as(
                DiagnosticKind::NotAProgram,
                self.here(),
                "this is a unit, which cannot run by itself",
                Some("run a program that names it in its `uses` clause"),
            );
        }
        if self.accept(Keyword::Program)? {
            let identifier = self.identifier()?;
            if !self.is_turbo3() {
                self.show_unit(main, identifier.name, false);
            }
            if self.at(Symbol::Open) {
                self.bracketed(|this| this.list(Self::identifier))?;
            }
            self.expect(Symbol::Semicolon)?;
        }
        Ok(())
    }

    /// The statements of a program or unit. What follows the full stop is not read.
    fn final_block(&mut self) -> Result<()> {
        self.expect(Keyword::Begin)?;
        self.statements_to_exit()?;
        self.final_end()
    }

    fn final_end(&mut self) -> Result<()> {
        let is_users = self.units[self.block().unit].built_in.is_none();
        self.uses_coprocessor |= is_users && self.switch(Switch::Coprocessor);
        self.expect(Keyword::End)?;
        match self.at(Symbol::Dot) || self.at(Symbol::DotDot) || self.spelling(self.here()) == ".)"
        {
            true => Ok(()),
            false => self.expected("`.` after the last `end`"),
        }
    }

    /// Each unit after those that it uses.
    fn initialisation_order(&self, unit: usize, seen: &mut [bool], order: &mut Vec<Label>) {
        if !mem::replace(&mut seen[unit], true) {
            self.units[unit]
                .uses
                .iter()
                .for_each(|&used| self.initialisation_order(used, seen, order));
            order.extend(self.units[unit].initialisation);
        }
    }

    fn swap_module(&mut self, module: Module) -> Module {
        self.code.frame = Frame::default();
        Module {
            scanner: mem::replace(&mut self.scanner, module.scanner),
            visible: mem::replace(&mut self.visible, module.visible),
            blocks: mem::replace(&mut self.blocks, module.blocks),
            segment: mem::replace(&mut self.code.segment, module.segment),
        }
    }

    /// Starts on a file. Returns the new unit, and the one that was being compiled.
    fn open_module(
        &mut self,
        name: Name,
        file: usize,
        built_in: Option<&'static str>,
    ) -> (usize, Module) {
        let (unit, public, private) = (self.units.len(), self.add_scope(), self.add_scope());
        let block = self.new_block(public, unit);
        self.units.push(Unit {
            name,
            public,
            private,
            built_in,
            debug_scope: block.debug_scope,
            interface_is_done: false,
            awaits_implementation: false,
            suspended: None,
            uses: Vec::new(),
            initialisation: None,
        });
        let position = Position { file, ..Position::default() };
        let mut scanner = Scanner { input: (file, 0), position, ..Scanner::default() };
        if built_in.is_some() {
            scanner.conditions.set(Switch::StackChecks, false);
        }
        let segment = self.code.image.add_segment();
        let outer =
            self.swap_module(Module { scanner, visible: Vec::new(), blocks: vec![block], segment });
        if unit == SYSTEM {
            self.predeclare_system();
        } else {
            self.show_unit(SYSTEM, self.units[SYSTEM].name, true);
        }
        (unit, outer)
    }

    fn predeclare_system(&mut self) {
        let types = Types::standard_names().map(|(name, ty)| (name, Meaning::Type(ty)));
        let truths = [("False", 0), ("True", 1)].map(|(name, value)| {
            (name, Meaning::Constant(Constant::Ordinal(value), TypeId::BOOLEAN))
        });
        let functions = STANDARD_FUNCTIONS.iter().map(|&(name, it)| (name, Meaning::Function(it)));
        let procedures =
            STANDARD_PROCEDURES.iter().map(|&(name, it)| (name, Meaning::Procedure(it)));
        for (name, meaning) in types.chain(truths).chain(functions).chain(procedures) {
            self.predeclare(self.units[SYSTEM].public, name, meaning);
        }
    }

    /// Makes a unit's interface visible.
    pub(super) fn import(&mut self, unit: usize) {
        self.visible.push(Visible::Scope(self.units[unit].public));
        let user = self.block().unit;
        self.units[user].uses.push(unit);
        if self.units[unit].built_in.is_none() {
            self.debug_scopes[self.units[user].debug_scope]
                .outer
                .insert(0, self.units[unit].debug_scope);
        }
    }

    /// Makes a unit's name visible, and its interface too if it `is_used`.
    fn show_unit(&mut self, unit: usize, name: Name, is_used: bool) {
        if is_used {
            self.import(unit);
        }
        let scope = self.add_scope();
        let spelling = self.names.text(name).to_owned();
        self.predeclare(scope, &spelling, Meaning::Unit(unit));
        self.visible.push(Visible::Scope(scope));
    }

    fn uses_clause(&mut self, user: usize) -> Result<()> {
        if !self.accept(Keyword::Uses)? {
            return Ok(());
        }
        self.has_uses_clause = true;
        for identifier in self.list(Self::identifier)? {
            // A built-in unit means the built-in ones, even where the user has one of the same name.
            let is_meant = |unit: &Unit| {
                unit.name == identifier.name
                    && (unit.built_in.is_some() || self.units[user].built_in.is_none())
            };
            let unit = match self.units.iter().position(is_meant) {
                Some(unit) if unit != user && self.units[unit].interface_is_done => unit,
                Some(_) => {
                    let message = format!(
                        "the interface of `{}` depends on itself",
                        self.spelling(identifier.at)
                    );
                    return self.fail_with_help(
                        identifier.at,
                        message,
                        "move one `uses` to the implementation part",
                    );
                }
                None => self.nested(|this| this.load_unit(identifier))?,
            };
            self.show_unit(unit, identifier.name, true);
        }
        self.expect(Symbol::Semicolon)
    }

    fn load_unit(&mut self, identifier: Identifier) -> Result<usize> {
        match self.find_unit(identifier)? {
            UnitSource::File(source) => {
                let file = self.add_file(source, false)?;
                self.interface(identifier.name, file, None)
            }
            UnitSource::BuiltIn(name) => self.built_in_unit(name),
        }
    }

    pub(super) fn unit_built_in_as(&self, name: &str) -> Option<usize> {
        self.units.iter().position(|unit| unit.built_in == Some(name))
    }

    pub(super) fn built_in_unit(&mut self, name: &'static str) -> Result<usize> {
        if let Some(unit) = self.unit_built_in_as(name) {
            return Ok(unit);
        }
        let text = builtin_unit(name).map_or("", |unit| unit.source);
        let file = self.add_file(Source::new(&format!("{name} (built in)"), text), true)?;
        let interned = self.names.intern(name);
        self.interface(interned, file, Some(name))
    }

    fn interface(
        &mut self,
        name: Name,
        file: usize,
        built_in: Option<&'static str>,
    ) -> Result<usize> {
        let (unit, outer) = self.open_module(name, file, built_in);
        self.advance()?;
        self.expect(Keyword::Unit)?;
        let own_name = self.identifier()?.name;
        self.expect(Symbol::Semicolon)?;
        self.expect(Keyword::Interface)?;
        self.uses_clause(unit)?;
        self.show_unit(unit, own_name, false);
        self.visible.push(Visible::Scope(self.units[unit].public));
        self.block_mut().is_interface = true;
        self.declaration_sections()?;
        self.expect(Keyword::Implementation)?;
        self.units[unit].interface_is_done = true;
        self.units[unit].awaits_implementation = true;
        self.units[unit].suspended = Some(self.swap_module(outer));
        Ok(unit)
    }

    fn implementations(&mut self) -> Result<()> {
        let mut unit = 0;
        while unit < self.units.len() {
            if mem::take(&mut self.units[unit].awaits_implementation) {
                self.within_unit(unit, |this| this.implementation(unit))?;
            }
            unit += 1;
        }
        Ok(())
    }

    /// Goes on with a unit from where it stands.
    pub(super) fn within_unit(
        &mut self,
        unit: usize,
        compile: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(module) = self.units[unit].suspended.take() else { return Ok(()) };
        let outer = self.swap_module(module);
        compile(self)?;
        self.units[unit].suspended = Some(self.swap_module(outer));
        Ok(())
    }

    fn implementation(&mut self, unit: usize) -> Result<()> {
        // The unit's own interface hides what its implementation imports.
        let own = self.visible.pop();
        self.uses_clause(unit)?;
        let private = self.units[unit].private;
        self.visible.extend(own.into_iter().chain([Visible::Scope(private)]));
        let block = self.block_mut();
        (block.scope, block.is_interface) = (private, false);
        self.declarations()?;
        if !self.at(Keyword::Begin) {
            return self.final_end();
        }
        let entry = self.code.label();
        self.units[unit].initialisation = Some(entry);
        self.body(entry, &[], |this| {
            this.final_block()?;
            this.code.charge(this.code.costs.epilogue(false, true));
            this.code.emit(Op::Return { near: None, pop: 0 });
            Ok(())
        })
    }

    /// Something that the System unit declares, whether or not programs can see it.
    pub(super) fn system_meaning(&mut self, name: &str) -> Meaning {
        let (interned, system) = (self.names.intern(name), &self.units[SYSTEM]);
        let meaning =
            self.find_in(system.private, interned).or(self.find_in(system.public, interned));
        meaning.unwrap_or_else(|| unreachable!("the System unit declares {name}")).clone()
    }

    pub(super) fn system_variable(&mut self, name: &str) -> Variable {
        match self.system_meaning(name) {
            Meaning::Variable(variable) => variable,
            _ => unreachable!("{name} is a variable"),
        }
    }

    /// Gives one of the System unit's variables its first value.
    pub(super) fn preset(&mut self, name: &str, bytes: &[u8]) {
        if let Storage::Data(offset) = self.system_variable(name).storage {
            self.code
                .image
                .write(Location { segment: SegmentId::DATA, offset: offset.into() }, bytes);
        }
    }

    fn system_variables(&mut self) -> SystemVariables {
        let mut offset = |name| match self.system_variable(name).storage {
            Storage::Data(offset) => DATA_START + u32::from(offset),
            _ => unreachable!("the System unit's variables are the first in the data segment"),
        };
        SystemVariables {
            exit_code: offset("ExitCode"),
            error_address: offset("ErrorAddr"),
            in_out_result: offset("InOutRes"),
            random_seed: offset("RandSeed"),
            heap_start: offset("HeapOrg"),
            heap_end: offset("HeapEnd"),
            prefix_segment: offset("PrefixSeg"),
        }
    }
}
