//! Finding a program's units, include files and object files in its archive.

use std::sync::Arc;

use octant_machine::{Charset, DiagnosticKind, FileIndex, FoundFile, Source};
use octant_runtime::builtin_unit;

use super::symbols::Identifier;
use super::{Compiler, Position, Result};
use crate::lexer::{Keyword, code_words};

/// Turbo Pascal brought these along, so a source of that name counts only beside the program.
const LIBRARY_UNITS: [&str; 5] = ["Crt", "Dos", "Graph", "Overlay", "Printer"];

/// Where a unit's text comes from.
pub(super) enum UnitSource {
    File(Source),
    BuiltIn(&'static str),
}

#[derive(Clone)]
pub(super) struct CopiedUnit {
    pub name: String,
    pub path: String,
    pub bytes: Arc<[u8]>,
    /// Where it is named.
    pub at: Position,
}

impl Compiler<'_> {
    /// The directory of the file that `at` is in. All but the program are named by their paths.
    fn directory_of(&self, at: Position) -> &str {
        match at.file {
            file if self.is_main_file(file) => self.setup.folder.home(),
            file => FileIndex::split(self.files[file].source.name()).0,
        }
    }

    pub(super) fn search(
        &self,
        name: &str,
        at: Position,
        accept: &dyn Fn(&[u8]) -> bool,
    ) -> Result<Option<FoundFile>> {
        let found = self.setup.folder.search(name, self.directory_of(at), accept);
        found.or_else(|error| {
            self.fail_as(DiagnosticKind::Io, at, format!("cannot read {name}: {error}"), None)
        })
    }

    /// `what` says what kind of file it is.
    pub(super) fn required_file(&self, what: &str, name: &str, at: Position) -> Result<FoundFile> {
        self.search(name, at, &|_| true)?.map_or_else(
            || {
                self.fail_as(
                    DiagnosticKind::MissingFile,
                    at,
                    format!("the {what} {name} is missing"),
                    Some("put it anywhere in the archive"),
                )
            },
            Ok,
        )
    }

    pub(super) fn decoded(&self, path: &str, bytes: &[u8]) -> Source {
        Source::new(
            path,
            &Charset::Cp437.decode_with(bytes, self.setup.charset, self.setup.code_page),
        )
    }

    /// Whether a file begins as a unit of this name, once its conditionals have been worked out.
    /// DOS kept only eight letters of the name.
    fn is_unit_named(&self, bytes: &[u8], name: &str) -> bool {
        let mut reader = Compiler::new(self.setup, self.code.costs);
        let mut heading = || {
            reader.add_file(self.decoded("", bytes), false)?;
            reader.advance()?;
            reader.expect(Keyword::Unit)?;
            Result::Ok(reader.word().bytes().take(8).eq(name.bytes().take(8)))
        };
        heading().unwrap_or(false)
    }

    /// The best file of a name, without reading it.
    fn nearest(&self, name: &str, at: Position) -> Option<String> {
        self.setup.folder.candidates(name, self.directory_of(at)).next()
    }

    pub(super) fn find_unit(&mut self, Identifier { name, at }: Identifier) -> Result<UnitSource> {
        let spelling = self.spelling(at).to_owned();
        let built_in = builtin_unit(&spelling).map(|unit| unit.name);
        if let Some(built_in) =
            built_in.filter(|_| self.units[self.block().unit].built_in.is_some())
        {
            return Ok(UnitSource::BuiltIn(built_in));
        }
        let file = |extension| format!("{spelling}.{extension}");
        let is_beside = |path: &String| FileIndex::split(path).0 == self.setup.folder.home();
        let source_file = self.nearest(&file("PAS"), at);
        let is_wanted = match built_in {
            Some(unit) if LIBRARY_UNITS.contains(&unit) => {
                source_file.as_ref().is_some_and(is_beside)
            }
            Some(_) => source_file.is_some(),
            None => true,
        };
        // Borland's units came as source too, but only with object files for their assembler.
        let is_whole = |bytes: &[u8]| {
            !code_words(self.decoded("", bytes).text())
                .any(|word| word.eq_ignore_ascii_case("external"))
        };
        let accept = |bytes: &[u8]| {
            !self.passed_over.iter().any(|it| **it == *bytes)
                && self.is_unit_named(bytes, self.names.text(name))
                && (built_in.is_none() || is_whole(bytes))
        };
        if is_wanted && let Some(found) = self.search(&file("PAS"), at, &accept)? {
            let source = self.decoded(&found.path, &found.bytes);
            if self.setup.folder.candidates(&file("PAS"), self.directory_of(at)).nth(1).is_some() {
                let FoundFile { path, bytes } = found;
                self.copied_units.push(CopiedUnit { name: spelling, path, bytes, at });
            }
            return Ok(UnitSource::File(source));
        }
        let compiled = self.nearest(&file("TPU"), at);
        if let Some(built_in) = built_in {
            let mut files =
                [compiled, self.nearest(&file("OBJ"), at), source_file].into_iter().flatten();
            if let Some(path) = files.find(is_beside) {
                let file = FileIndex::split(&path).1;
                self.warn(at, format!("{file} needs machine code that cannot be loaded, so the built-in {built_in} stands in"));
            }
            return Ok(UnitSource::BuiltIn(built_in));
        }
        let cause = match (compiled, source_file) {
            (Some(path), _) => format!("exists only as compiled code, in {path}"),
            (None, Some(path)) => format!("is missing: {path} is not a unit of that name"),
            (None, None) => "is missing".to_owned(),
        };
        let help = format!("put its source, {}, anywhere in the archive", file("PAS"));
        self.fail_as(
            DiagnosticKind::MissingFile,
            at,
            format!("the unit `{spelling}` {cause}"),
            Some(&help),
        )
    }
}
