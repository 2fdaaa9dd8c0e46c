//! A program's own .EXE or .COM file, which runs where its source cannot be compiled.

use octant_machine::{Diagnostic, DiagnosticKind, FileIndex};

use crate::language::extension;
use crate::{Entry, Listing, Overrides, Role, Version, VersionKind};

impl Entry {
    /// The nearest of its name, provided that no other source of that name is nearer to it.
    pub fn executable(&self) -> Option<String> {
        if extension(&self.file) != "pas" || self.called_by.is_some() {
            return None;
        }
        let index = self.archive().tree().index();
        let (home, name) = FileIndex::split(&self.file);
        let stem = name.rsplit_once('.')?.0;
        let nearest = |extension| {
            let path = index.candidates(&format!("{stem}.{extension}"), home, home).next()?;
            let there = FileIndex::split(&path).0;
            let source = index.candidates(name, there, there).next();
            source.is_none_or(|source| source == self.file).then_some(path)
        };
        nearest("EXE").or_else(|| nearest("COM"))
    }

    /// The archive's own file; or its executable, if that loads and the source does not compile.
    pub fn own_listing(&self) -> Result<Listing, Diagnostic> {
        let own = self.listing(self.own_version())?;
        let needs_it = self.executable().is_some()
            && self.compilation().error.is_some()
            && self.compilation().role == Role::Program;
        let compiled = Listing { version: Version::first(VersionKind::Compiled), ..own.clone() };
        Ok(if needs_it && compiled.load(&Overrides::default()).is_ok() { compiled } else { own })
    }
}

impl Listing {
    pub fn is_compiled(&self) -> bool {
        self.version.kind == VersionKind::Compiled
    }

    /// For the version `compiled`: that what runs is not the source, and why.
    pub fn compiled_notice(&self) -> Option<Diagnostic> {
        let executable = self.entry.executable().filter(|_| self.is_compiled())?;
        let message = format!("this runs {executable}, and not the source, which may differ");
        let notice = Diagnostic::warning(DiagnosticKind::Compile, message);
        Some(match &self.entry.compilation().error {
            Some(error) => {
                notice.with_help(format!("the source does not compile: {}", error.brief()))
            }
            None => notice,
        })
    }
}
