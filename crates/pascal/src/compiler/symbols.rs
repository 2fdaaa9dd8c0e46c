//! Names, and what they mean in each scope.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::standard::{StandardFunction, StandardProcedure};
use super::{Compiler, Position, Result};
use crate::bytecode::Label;
use crate::lexer::{Keyword, Symbol};
use crate::program::Variable;
use crate::tree::{Constant, Place};
use crate::types::TypeId;

/// A name in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name(u32);

impl Name {
    pub fn keyword(self) -> Option<Keyword> {
        Keyword::ALL.get(self.0 as usize).copied()
    }
}

/// One use of a name.
#[derive(Clone, Copy, Debug)]
pub(super) struct Identifier {
    pub name: Name,
    pub at: Position,
}

#[derive(Clone)]
pub(super) struct Names {
    numbers: FxHashMap<Rc<str>, Name>,
    texts: Vec<Rc<str>>,
    folded: String,
}

impl Default for Names {
    fn default() -> Self {
        let mut names =
            Self { numbers: FxHashMap::default(), texts: Vec::new(), folded: String::new() };
        for keyword in Keyword::ALL {
            names.intern(keyword.spelling());
        }
        names
    }
}

impl Names {
    pub fn intern(&mut self, spelling: &str) -> Name {
        self.folded.clear();
        self.folded.push_str(spelling);
        self.folded.make_ascii_lowercase();
        if let Some(&name) = self.numbers.get(self.folded.as_str()) {
            return name;
        }
        let (name, text) = (Name(self.texts.len() as u32), Rc::<str>::from(self.folded.as_str()));
        self.numbers.insert(Rc::clone(&text), name);
        self.texts.push(text);
        name
    }

    /// In lower case.
    pub fn text(&self, name: Name) -> &str {
        &self.texts[name.0 as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RoutineId(pub usize);

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    Constant(Constant, TypeId),
    Type(TypeId),
    Variable(Variable),
    Field {
        ty: TypeId,
        offset: u16,
    },
    Routine(RoutineId),
    /// Of the block that is nested `level` deep.
    Label {
        label: Label,
        level: u16,
    },
    /// An index into [`Compiler::units`].
    Unit(usize),
    Function(StandardFunction),
    Procedure(StandardProcedure),
}

pub(super) type Scope = FxHashMap<Name, Meaning>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScopeId(usize);

#[derive(Clone, Debug)]
pub(super) enum Visible {
    Scope(ScopeId),
    With(TypeId, Place),
    /// The members of `Self`, inside a method.
    Object(Variable),
}

/// A name that has been looked up.
pub(super) struct Found {
    pub meaning: Meaning,
    pub at: Position,
    /// Of a field or method: an index into [`Compiler::visible`].
    pub owner: usize,
}

impl Compiler<'_> {
    pub(super) fn add_scope(&mut self) -> ScopeId {
        self.scopes.push(Scope::default());
        ScopeId(self.scopes.len() - 1)
    }

    pub(super) fn find_in(&self, scope: ScopeId, name: Name) -> Option<&Meaning> {
        self.scopes[scope.0].get(&name)
    }

    /// Declares a name that the source does not spell out.
    pub(super) fn predeclare(&mut self, scope: ScopeId, name: &str, meaning: Meaning) {
        self.scopes[scope.0].insert(self.names.intern(name), meaning);
    }

    pub(super) fn declare_in(
        &mut self,
        scope: ScopeId,
        identifier: Identifier,
        meaning: Meaning,
    ) -> Result<()> {
        match self.scopes[scope.0].insert(identifier.name, meaning) {
            None => Ok(()),
            Some(_) => self.fail(
                identifier.at,
                format!("`{}` is declared twice", self.spelling(identifier.at)),
            ),
        }
    }

    pub(super) fn declare(&mut self, identifier: Identifier, meaning: Meaning) -> Result<()> {
        self.declare_in(self.block().scope, identifier, meaning)
    }

    pub(super) fn find(&self, Identifier { name, at }: Identifier) -> Option<Found> {
        self.visible.iter().enumerate().rev().find_map(|(owner, visible)| {
            let meaning = match visible {
                Visible::Scope(scope) => self.find_in(*scope, name),
                Visible::With(ty, _) | Visible::Object(Variable { ty, .. }) => {
                    self.member(*ty, name)
                }
            };
            Some(Found { meaning: meaning?.clone(), at, owner })
        })
    }

    pub(super) fn unknown<T>(&self, at: Position) -> Result<T> {
        self.fail(at, format!("unknown identifier `{}`", self.spelling(at)))
    }

    /// Looks a name up, and if it is a unit's reads the name that it qualifies.
    pub(super) fn resolve(&mut self, identifier: Identifier) -> Result<Found> {
        let found = self.find(identifier).filter(|it| !self.is_anachronism(identifier, it.owner));
        let Some(found) = found else { return self.unknown(identifier.at) };
        let Meaning::Unit(unit) = found.meaning else { return Ok(found) };
        self.expect(Symbol::Dot)?;
        let Identifier { name, at } = self.identifier()?;
        let own = self
            .visible
            .iter()
            .any(|it| matches!(it, Visible::Scope(scope) if *scope == self.units[unit].private));
        let private = self.find_in(self.units[unit].private, name).filter(|_| own);
        match private.or(self.find_in(self.units[unit].public, name)) {
            Some(meaning) => Ok(Found { meaning: meaning.clone(), at, ..found }),
            None => self.unknown(at),
        }
    }

    pub(super) fn qualified_name(&mut self) -> Result<Found> {
        let identifier = self.identifier()?;
        self.resolve(identifier)
    }

    /// What the next token means, without taking it.
    pub(super) fn peek_meaning(&self) -> Option<Meaning> {
        Some(self.find(self.peek_identifier()?)?.meaning)
    }
}
