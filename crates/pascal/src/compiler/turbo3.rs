//! Where the language of Turbo Pascal 3 differs.
//!
//! It has no units: Crt and its graphics are always there. Its only integer type besides `Byte` is
//! the 16-bit `Integer`, even for constants and addresses.

use octant_runtime::arithmetic::Operator;

use super::directives::Switch;
use super::routines::Body;
use super::scanner::Token;
use super::symbols::{Identifier, Meaning, RoutineId};
use super::{Compiler, Result};
use crate::bytecode::{Comparison, Label};
use crate::lexer::{Keyword, Symbol};
use crate::tree::{Expr, Kind};
use crate::types::{Family, Repr, TypeId};

/// Later ones hide the names of earlier ones.
const UNITS: [&str; 5] = ["Crt", "Graph3", "Printer", "Turbo3", "Turbo3Standard"];

/// What Turbo Pascal 3 did not have. A program that uses one of them is not written in it.
const LATER_NAMES: [&str; 14] = [
    "shortint", "word", "longint", "pointer", "pchar", "single", "double", "extended", "comp",
    "inc", "dec", "readkey", "textattr", "lastmode",
];

impl Keyword {
    pub(super) fn is_in_turbo3(self) -> bool {
        use Keyword::*;
        !matches!(
            self,
            Asm | Constructor
                | Destructor
                | Implementation
                | Inherited
                | Interface
                | Object
                | Unit
                | Uses
        )
    }
}

impl Compiler<'_> {
    /// Whether the text in hand is in the old dialect. The built-in units never are.
    pub(super) fn is_turbo3(&self) -> bool {
        self.scanner.is_turbo3
    }

    /// Stands for the `uses` clause that the program cannot have.
    pub(super) fn use_turbo3_units(&mut self) -> Result<()> {
        for name in UNITS {
            let unit = self.built_in_unit(name)?;
            self.import(unit);
        }
        self.scanner.conditions.set(Switch::CompleteBooleans, true);
        Ok(())
    }

    /// Whether a name that was found in the scope `owner` of the visible ones is from a later release.
    pub(super) fn is_anachronism(&self, identifier: Identifier, owner: usize) -> bool {
        // System's names and its own name come first, and then the units.
        self.is_turbo3()
            && owner < UNITS.len() + 2
            && LATER_NAMES.contains(&self.names.text(identifier.name))
    }

    /// Makes an `Integer` of a constant, or of what the library gives as a word or longint.
    pub(super) fn in_sixteen_bits(&self, value: Expr) -> Expr {
        match (value.ordinal(), value.repr) {
            _ if !self.is_turbo3() || !self.types.is_integer(value.ty) => value,
            (Some(constant), _) => self.literal(constant as i16),
            (None, Repr::Word) if value.is_variable() => self.part(value, 0, TypeId::INTEGER),
            (None, Repr::Word | Repr::Long) => self.convert(value, TypeId::INTEGER),
            _ => value,
        }
    }

    /// What only the old dialect can assign: an integer as a word, and a string as a character.
    pub(super) fn turbo3_fit(&mut self, value: Expr, ty: TypeId) -> Expr {
        match self.types.family(ty) {
            _ if !self.is_turbo3() => value,
            _ if ty == TypeId::WORD && self.types.is_integer(value.ty) => self.convert(value, ty),
            Some(Family::Char) if self.types.is_string(value.ty) && !value.is_constant() => {
                self.part(value, 1, TypeId::CHAR)
            }
            _ => value,
        }
    }

    fn standard_meaning(&mut self, name: &str) -> Option<Meaning> {
        let (name, unit) = (self.names.intern(name), self.unit_built_in_as("Turbo3Standard")?);
        self.find_in(self.units[unit].public, name).cloned()
    }

    /// The argument that `TextMode` may be called without.
    pub(super) fn omitted_argument(&mut self, id: RoutineId) -> Option<Expr> {
        let is_omitted = self.is_turbo3()
            && !self.at(Symbol::Open)
            && matches!(self.standard_meaning("TextMode"), Some(Meaning::Routine(it)) if it == id);
        is_omitted.then(|| self.ordinal_constant(-1, TypeId::INTEGER))
    }

    /// Whether a file is `Input`, `Output`, `Con` or `Trm`. The last two go both ways.
    pub(super) fn is_console(&mut self, file: &Expr) -> bool {
        let (true, Kind::Variable(place)) = (self.is_turbo3(), &file.kind) else { return false };
        let own = ["Con", "Trm"].map(|name| self.standard_meaning(name));
        let standard = ["Input", "Output"].map(|name| Some(self.system_meaning(name)));
        own.into_iter().chain(standard).flatten().any(|meaning| {
            matches!(meaning, Meaning::Variable(variable)
                if matches!(self.variable(variable).kind, Kind::Variable(it) if it.slot() == place.slot()))
        })
    }

    /// Reads a number from the console. A line with nothing more on it leaves the variable as it is.
    pub(super) fn unless_line_is_empty(
        &mut self,
        file: Expr,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (is_empty, done) = (self.library("TextSeekEoln", vec![file])?, self.code.label());
        self.code.branch(&is_empty, true, done);
        read(self)?;
        self.code.bind(done);
        Ok(())
    }

    /// The end of a `for` pass. The passes were counted beforehand, so changing the variable does
    /// not change their number.
    pub(super) fn count_down(
        &mut self,
        left: &Expr,
        variable: &Expr,
        step: Operator,
        [start, done]: [Label; 2],
    ) {
        let is_last = self.compare_ordinals(Comparison::EQUAL, left.clone(), self.literal(0));
        self.code.branch(&is_last, true, done);
        self.code.increment(left, Operator::Subtract, &self.literal(1));
        self.code.increment(variable, step, &self.literal(1));
        self.code.jump(start);
    }

    /// After `external`: the name of a file of machine code, or another routine and `[offset]`.
    pub(super) fn external_code(&mut self, id: RoutineId) -> Result<()> {
        let at = self.here();
        let start = if self.token() == Token::Text {
            let name = self.code_page().decode(&self.take_text()?);
            let name = if name.contains('.') { name } else { name + ".COM" };
            let code = self.required_file("file of machine code", &name, at)?.bytes;
            if !self.code.image.has_room(self.code.segment, code.len() as u32) {
                return self.past_limit(at, format!("there is no room left in 64 KB for {name}"));
            }
            self.code.image.append(self.code.segment, &code)
        } else {
            let first = match self.qualified_name()?.meaning {
                Meaning::Routine(first) => {
                    self.code.image.binding(self.routines[first.0].entry).address
                }
                _ => None,
            };
            let Some(first) = first else { return self.fail(at, "expected an external routine") };
            self.expect(Symbol::OpenBracket)?;
            let offset = self.integer_constant()? as u16;
            self.expect(Symbol::CloseBracket)?;
            first.plus(offset.into())
        };
        self.routines[id.0].body = Body::Given;
        self.code.external_routine(self.routines[id.0].entry, start);
        self.expect(Symbol::Semicolon)
    }
}
