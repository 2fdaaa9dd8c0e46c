//! The `label`, `const`, `type` and `var` sections.

use octant_pc::FarPtr;

use super::directives::Switch;
use super::scanner::Token;
use super::symbols::{Identifier, Meaning};
use super::{Compiler, Result};
use crate::image::{Location, SegmentId};
use crate::lexer::{Keyword, Symbol};
use crate::program::{Storage, Variable};
use crate::tree::Kind;
use crate::types::{TypeId, TypeKind};

impl Compiler<'_> {
    /// All that comes before a block's `begin`.
    pub(super) fn declarations(&mut self) -> Result<()> {
        self.declaration_sections()?;
        if self.level() == 0 {
            self.link_object_files()?;
        }
        self.check_bodies_were_given()
    }

    pub(super) fn declaration_sections(&mut self) -> Result<()> {
        loop {
            match self.token() {
                Token::Keyword(Keyword::Label) => self.label_section()?,
                Token::Keyword(Keyword::Const) => self.section(Self::constant_declaration)?,
                Token::Keyword(Keyword::Var) => self.section(Self::variable_declaration)?,
                Token::Keyword(Keyword::Type) => self.type_section()?,
                Token::Keyword(
                    Keyword::Procedure
                    | Keyword::Function
                    | Keyword::Constructor
                    | Keyword::Destructor,
                ) => {
                    self.nested(Self::routine_declaration)?;
                }
                _ if self.is_turbo3() && self.accept_word("overlay")? => {}
                _ => return Ok(()),
            }
        }
    }

    fn section(&mut self, declaration: fn(&mut Self) -> Result<()>) -> Result<()> {
        self.advance()?;
        loop {
            self.operations = 0;
            declaration(self)?;
            self.expect(Symbol::Semicolon)?;
            self.check_sizes()?;
            let has_name = self.peek_identifier().is_some() || self.at(Keyword::Object);
            if !has_name || (self.is_turbo3() && self.word() == "overlay") {
                return Ok(());
            }
        }
    }

    /// A name, or a number as a name.
    pub(super) fn label_name(&mut self) -> Result<Identifier> {
        let Token::Integer(number) = self.token() else { return self.identifier() };
        let identifier =
            Identifier { name: self.names.intern(&number.to_string()), at: self.here() };
        self.advance()?;
        Ok(identifier)
    }

    fn label_section(&mut self) -> Result<()> {
        self.advance()?;
        for identifier in self.list(Self::label_name)? {
            let meaning = Meaning::Label { label: self.code.label(), level: self.level() };
            self.declare(identifier, meaning)?;
        }
        self.expect(Symbol::Semicolon)
    }

    fn constant_declaration(&mut self) -> Result<()> {
        let identifier = self.identifier()?;
        if self.accept(Symbol::Colon)? {
            let ty = self.sized_type()?;
            self.expect(Symbol::Equal)?;
            let (storage, location) = self.allocate_global(ty);
            self.declare_variable(identifier, Variable { ty, storage, by_reference: false })?;
            return self.initialiser(ty, location);
        }
        self.expect(Symbol::Equal)?;
        let start = self.here();
        let value = self.expression()?;
        match value.kind {
            Kind::Constant(constant) => {
                self.declare(identifier, Meaning::Constant(constant, value.ty))
            }
            _ => self.not_constant(start),
        }
    }

    fn type_section(&mut self) -> Result<()> {
        self.pending_pointers = Some(Vec::new());
        self.section(Self::type_declaration)?;
        for (pointer, target) in self.pending_pointers.take().unwrap_or_default() {
            let Some(found) = self.find(target) else { return self.unknown(target.at) };
            let target = self.as_type(&found)?;
            self.types.redefine(pointer, TypeKind::Pointer(target), 4);
        }
        Ok(())
    }

    fn type_declaration(&mut self) -> Result<()> {
        let identifier = self.identifier()?;
        self.expect(Symbol::Equal)?;
        self.accept(Keyword::Packed)?;
        if self.at(Keyword::Object) {
            return self.object_type(identifier);
        }
        let ty = self.sized_type()?;
        self.declare(identifier, Meaning::Type(ty))
    }

    fn variable_declaration(&mut self) -> Result<()> {
        let identifiers = self.list(Self::identifier)?;
        self.expect(Symbol::Colon)?;
        let ty = self.sized_type()?;
        let overlaid = if self.accept_word("absolute")? { Some(self.absolute(ty)?) } else { None };
        for identifier in identifiers {
            let variable = match overlaid.clone() {
                Some(Meaning::Variable(variable)) => variable,
                Some(field) => {
                    self.declare(identifier, field)?;
                    continue;
                }
                None if self.level() == 0 => {
                    Variable { ty, storage: self.allocate_global(ty).0, by_reference: false }
                }
                None => self.allocate_local(ty),
            };
            self.check_sizes()?;
            self.declare_variable(identifier, variable)?;
        }
        Ok(())
    }

    /// A variable, or in a method a field of `Self`.
    fn absolute(&mut self, ty: TypeId) -> Result<Meaning> {
        let start = self.here();
        let found = match self.peek_identifier() {
            Some(_) => Some(self.qualified_name()?),
            None => None,
        };
        let segment = match found {
            Some(found) if let Meaning::Variable(variable) = found.meaning => {
                return Ok(Meaning::Variable(Variable { ty, ..variable }));
            }
            Some(found) if let Meaning::Field { offset, .. } = found.meaning => {
                return Ok(Meaning::Field { ty, offset });
            }
            found => self.simple_expression_from(found)?,
        };
        let Some(segment) = segment.ordinal() else { return self.not_constant(start) };
        self.expect(Symbol::Colon)?;
        let storage =
            Storage::Absolute(FarPtr::new(segment as u16, self.integer_constant()? as u16));
        Ok(Meaning::Variable(Variable { ty, storage, by_reference: false }))
    }

    pub(super) fn declare_variable(
        &mut self,
        identifier: Identifier,
        variable: Variable,
    ) -> Result<()> {
        if self.files[identifier.at.file].id.is_some() {
            let (scope, name) = (self.block().debug_scope, self.spelling(identifier.at).into());
            self.debug_scopes[scope].variables.push((name, variable));
        }
        self.declare(identifier, Meaning::Variable(variable))
    }

    fn is_aligned(&self, ty: TypeId) -> bool {
        self.switch(Switch::AlignData) && self.types.size(ty) > 1
    }

    /// Turbo Pascal drops unused variables before it checks that the rest fit the data segment.
    /// Here the overflow gets segments of its own.
    fn allocate_global(&mut self, ty: TypeId) -> (Storage, Location) {
        let (size, aligned) = (u32::from(self.types.size(ty)), self.is_aligned(ty));
        let image = &mut self.code.image;
        let padding = image.end_of(SegmentId::DATA).offset & u32::from(aligned);
        if image.has_room(SegmentId::DATA, padding + size.max(1)) {
            let location = image.reserve(SegmentId::DATA, padding + size).plus(padding);
            return (Storage::Data(location.offset as u16), location);
        }
        let segment = image.add_segment();
        (Storage::Segment(segment), image.reserve(segment, size))
    }

    pub(super) fn allocate_local(&mut self, ty: TypeId) -> Variable {
        let offset = self.code.frame.allocate(self.types.size(ty), self.is_aligned(ty));
        Variable {
            ty,
            storage: Storage::Frame { level: self.level(), offset },
            by_reference: false,
        }
    }
}
