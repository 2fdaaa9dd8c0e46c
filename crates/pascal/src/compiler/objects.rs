//! Records, and objects with their method tables.

use super::routines::RoutineKind;
use super::scanner::Token;
use super::symbols::{Identifier, Meaning, Name, RoutineId, ScopeId};
use super::{Compiler, Result};
use crate::image::{Anchor, SegmentId};
use crate::lexer::{Keyword, Symbol};
use crate::types::{Field, RecordId, TypeId, TypeKind};

/// A method table begins with the object's size, its negation, and two words for dynamic methods.
const TABLE_HEADER: u16 = 8;

#[derive(Clone)]
pub(super) struct Record {
    pub scope: ScopeId,
    pub is_object: bool,
    pub parent: Option<TypeId>,
    /// Of the field that holds the offset of the method table.
    pub link_offset: Option<u16>,
    /// The method table's offset in the data segment.
    pub table: u16,
    virtual_methods: Vec<RoutineId>,
}

impl Compiler<'_> {
    pub(super) fn record(&self, ty: TypeId) -> Option<&Record> {
        match self.types.kind(ty) {
            TypeKind::Record(id) => Some(&self.records[id.0 as usize]),
            _ => None,
        }
    }

    /// A type, then its ancestors.
    fn lineage(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(ty), |&ty| self.record(ty)?.parent)
    }

    pub(super) fn descends_from(&self, ty: TypeId, ancestor: TypeId) -> bool {
        self.lineage(ty).any(|ty| ty == ancestor)
    }

    pub(super) fn member(&self, ty: TypeId, name: Name) -> Option<&Meaning> {
        self.lineage(ty).find_map(|ty| self.find_in(self.record(ty)?.scope, name))
    }

    /// Reads the name after a dot.
    pub(super) fn member_name(&mut self, ty: TypeId) -> Result<Meaning> {
        let Identifier { name, at } = self.identifier()?;
        let missing =
            || self.error(at, format!("there is no field or method `{}` here", self.spelling(at)));
        self.member(ty, name).cloned().ok_or_else(missing)
    }

    fn add_record(&mut self, is_object: bool) -> RecordId {
        let scope = self.add_scope();
        self.records.push(Record {
            scope,
            is_object,
            parent: None,
            link_offset: None,
            table: 0,
            virtual_methods: Vec::new(),
        });
        self.types.records.push(Vec::new());
        RecordId(self.records.len() as u32 - 1)
    }

    pub(super) fn record_type(&mut self) -> Result<TypeId> {
        let record = self.add_record(false);
        let size = self.field_list(record, 0)?;
        self.expect(Keyword::End)?;
        Ok(self.types.add(TypeKind::Record(record), size))
    }

    /// Returns the offset after the field.
    fn add_field(
        &mut self,
        record: RecordId,
        identifier: Identifier,
        ty: TypeId,
        offset: u16,
    ) -> Result<u16> {
        self.declare_in(
            self.records[record.0 as usize].scope,
            identifier,
            Meaning::Field { ty, offset },
        )?;
        let name = self.spelling(identifier.at).into();
        self.types.records[record.0 as usize].push(Field { name, ty, offset });
        self.checked_size(u64::from(offset) + u64::from(self.types.size(ty)))
    }

    fn fields(&mut self, record: RecordId, offset: u16) -> Result<u16> {
        self.operations = 0;
        let identifiers = self.list(Self::identifier)?;
        self.expect(Symbol::Colon)?;
        let ty = self.sized_type()?;
        identifiers
            .into_iter()
            .try_fold(offset, |offset, identifier| self.add_field(record, identifier, ty, offset))
    }

    fn field_list(&mut self, record: RecordId, mut offset: u16) -> Result<u16> {
        while self.peek_identifier().is_some() {
            offset = self.fields(record, offset)?;
            if !self.accept(Symbol::Semicolon)? {
                return Ok(offset);
            }
        }
        if self.accept(Keyword::Case)? {
            self.nested(|this| this.variants(record, offset))
        } else {
            Ok(offset)
        }
    }

    fn variants(&mut self, record: RecordId, mut offset: u16) -> Result<u16> {
        let tag = self.identifier()?;
        if self.accept(Symbol::Colon)? {
            let (ty, _) = self.ordinal_type()?;
            offset = self.add_field(record, tag, ty, offset)?;
        } else {
            self.resolve(tag)?;
        }
        self.expect(Keyword::Of)?;
        let mut end = offset;
        while !self.at(Keyword::End) && !self.at(Symbol::Close) {
            self.list(|this| this.constant_range(None))?;
            self.expect(Symbol::Colon)?;
            end = end.max(self.bracketed(|this| this.field_list(record, offset))?);
            if !self.accept(Symbol::Semicolon)? {
                break;
            }
        }
        Ok(end)
    }

    pub(super) fn object_type(&mut self, identifier: Identifier) -> Result<()> {
        self.advance()?;
        let id = self.add_record(true);
        let index = id.0 as usize;
        let mut size =
            if self.at(Symbol::Open) { self.bracketed(|this| this.inherit(index))? } else { 0 };
        // Its methods' headings may name it.
        let ty = self.types.add(TypeKind::Record(id), size);
        self.declare(identifier, Meaning::Type(ty))?;
        let mut needs_table = false;
        while !self.accept(Keyword::End)? {
            if self.accept_word("private")? || self.accept_word("public")? {
                continue;
            }
            if let Token::Name(_) = self.token() {
                size = self.fields(id, size)?;
                if !self.at(Keyword::End) {
                    self.expect(Symbol::Semicolon)?;
                }
            } else {
                needs_table |= self.method_heading(ty, index)?;
            }
        }
        if needs_table && self.records[index].link_offset.is_none() {
            self.records[index].link_offset = Some(size);
            size = self.checked_size(u64::from(size) + 2)?;
        }
        self.types.redefine(ty, TypeKind::Record(id), size);
        if self.records[index].link_offset.is_some() {
            self.method_table(index, size)?;
        }
        Ok(())
    }

    /// Returns the parent's size.
    fn inherit(&mut self, heir: usize) -> Result<u16> {
        let start = self.here();
        let parent = self.type_name()?;
        let (TypeKind::Record(id), Some(Record { is_object: true, .. })) =
            (self.types.kind(parent), self.record(parent))
        else {
            return self.fail(self.since(start), "only an object type can be inherited from");
        };
        if self.lineage(parent).count() > super::DEEPEST_NESTING as usize {
            return self.fail(self.since(start), "this object has too many ancestors");
        }
        let id = id.0 as usize;
        self.records[heir].parent = Some(parent);
        self.records[heir].link_offset = self.records[id].link_offset;
        self.records[heir].virtual_methods = self.records[id].virtual_methods.clone();
        let name = self.spelling(self.scanner.previous).into();
        self.types.records[heir].push(Field { name, ty: parent, offset: 0 });
        Ok(self.types.size(parent))
    }

    /// Returns whether the method makes the object need a table.
    fn method_heading(&mut self, owner: TypeId, index: usize) -> Result<bool> {
        let kind = self.routine_kind()?;
        let identifier = self.identifier()?;
        let signature = self.signature(kind == RoutineKind::Function)?;
        self.expect(Symbol::Semicolon)?;
        let id = self.add_routine(identifier, kind, signature, Some(owner));
        let is_virtual = self.accept_word("virtual")?;
        if is_virtual {
            // A dynamic method, which has a number, behaves like any other virtual one.
            if !self.at(Symbol::Semicolon) {
                self.integer_constant()?;
            }
            self.expect(Symbol::Semicolon)?;
            let same_name =
                |method: &RoutineId| self.routines[method.0].identifier.name == identifier.name;
            let methods = &self.records[index].virtual_methods;
            let slot = methods.iter().position(same_name).unwrap_or(methods.len());
            if methods
                .get(slot)
                .is_some_and(|old| !self.same_signature(self.routines[old.0].signature, signature))
            {
                return self.fail(
                    identifier.at,
                    "this heading differs from that of the virtual method it overrides",
                );
            }
            let methods = &mut self.records[index].virtual_methods;
            methods.splice(slot..methods.len().min(slot + 1), [id]);
            self.routines[id.0].table_offset =
                Some(self.checked_size(u64::from(TABLE_HEADER) + 4 * slot as u64)?);
        }
        self.declare_in(self.records[index].scope, identifier, Meaning::Routine(id))?;
        Ok(is_virtual || matches!(kind, RoutineKind::Constructor | RoutineKind::Destructor))
    }

    fn method_table(&mut self, index: usize, size: u16) -> Result<()> {
        let (image, record) = (&mut self.code.image, &mut self.records[index]);
        let length = u32::from(TABLE_HEADER) + 4 * record.virtual_methods.len() as u32;
        if !image.has_room(SegmentId::DATA, length) {
            return self.fail(
                self.scanner.previous,
                "the data segment has no room left for this object's method table",
            );
        }
        let table = image.reserve(SegmentId::DATA, length);
        image.write(table, [size.to_le_bytes(), size.wrapping_neg().to_le_bytes()].as_flattened());
        for (method, slot) in record.virtual_methods.iter().zip(0..) {
            let entry = Anchor::Label(self.routines[method.0].entry);
            image.write_pointer(table.plus(u32::from(TABLE_HEADER) + 4 * slot), entry, 0);
        }
        record.table = table.offset as u16;
        Ok(())
    }
}
