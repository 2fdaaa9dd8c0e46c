//! Compiling a program that does not say which dialect it is in, or which copy of a unit it means.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use octant_machine::{Diagnostic, DiagnosticKind, PascalDialect, Setup, Source};
use octant_pc::Pc;
use octant_pc::timing::Family;
use octant_runtime::SystemVariables;

use super::Compiler;
use crate::costs::Costs;
use crate::generate::Roots;
use crate::program::Program;

/// How many times a program is compiled again with another copy of a unit.
const MOST_OTHER_COPIES: usize = 8;

const DIALECT_NOTE: DiagnosticKind = DiagnosticKind::OtherLanguage;

/// Whether a machine's warning only says which dialect was chosen. That is no fault of the program.
pub fn is_dialect_note(warning: &Diagnostic) -> bool {
    warning.kind == DIALECT_NOTE
}

impl<'a> Compiler<'a> {
    /// A compiler that has read the System unit. That is the same for all programs on a model, and
    /// takes longer than most of them, so it is done once and copied.
    fn with_system(setup: &'a Setup, costs: Costs) -> Self {
        static NO_FILES: LazyLock<Setup> = LazyLock::new(Setup::default);
        thread_local! {
            static PREPARED: RefCell<Vec<Compiler<'static>>> = const { RefCell::new(Vec::new()) };
        }
        PREPARED.with_borrow_mut(|prepared| {
            let at = prepared.iter().position(|it| it.code.costs.0.id == costs.0.id);
            let at = at.unwrap_or_else(|| {
                let mut compiler = Compiler::new(&NO_FILES, costs);
                compiler.system_unit().expect("the System unit compiles");
                prepared.push(compiler);
                prepared.len() - 1
            });
            Self { setup, ..prepared[at].clone() }
        })
    }
}

struct Attempt<'a> {
    compiler: Compiler<'a>,
    outcome: Result<(Roots, SystemVariables), Box<Diagnostic>>,
}

impl<'a> Attempt<'a> {
    fn new(source: &Source, mut compiler: Compiler<'a>, dialect: PascalDialect) -> Self {
        Self { outcome: compiler.program(source, dialect), compiler }
    }

    fn kind(&self) -> Option<DiagnosticKind> {
        self.outcome.as_ref().err().map(|error| error.kind)
    }

    /// A program that is valid in both dialects is taken for the later. Of two errors, the one
    /// that is further on is in the author's dialect.
    fn or_turbo3(self, source: &Source) -> Self {
        let Compiler { setup, has_uses_clause, tokens_read, .. } = self.compiler;
        let may_be_dialect =
            matches!(self.kind(), Some(DiagnosticKind::Compile | DiagnosticKind::MissingFile));
        if !may_be_dialect || has_uses_clause || setup.dialect.is_some() {
            return self;
        }
        let mut other = Self::new(
            source,
            Compiler::with_system(setup, self.compiler.code.costs),
            PascalDialect::Turbo3,
        );
        if let (Ok(_), Err(error)) = (&other.outcome, &self.outcome) {
            let message = format!(
                "compiled by Turbo Pascal 3's rules, since version 7 refuses it ({})",
                error.brief()
            );
            other.compiler.warnings.push(Diagnostic::warning(DIALECT_NOTE, message));
        }
        if other.outcome.is_ok() || other.compiler.tokens_read > tokens_read { other } else { self }
    }

    /// Authors changed their units and kept the old ones, which their older programs still need.
    /// So if the nearest copies do not fit, each unit's other copies are tried in turn.
    fn or_other_copies(self, source: &Source) -> Self {
        let Some(error) =
            self.outcome.as_ref().err().filter(|it| it.kind == DiagnosticKind::Compile)
        else {
            return self;
        };
        let (first, mut tries) = (&self.compiler, 0..MOST_OTHER_COPIES);
        for (index, taken) in first.copied_units.iter().enumerate() {
            let mut passed_over = vec![taken.bytes.clone()];
            while tries.next().is_some() {
                let compiler = Compiler {
                    passed_over: passed_over.clone(),
                    ..Compiler::with_system(first.setup, first.code.costs)
                };
                let mut other = Self::new(source, compiler, PascalDialect::Turbo7);
                let instead =
                    other.compiler.copied_units.get(index).filter(|it| it.name == taken.name);
                let Some(instead) = instead else { break };
                if other.outcome.is_ok() {
                    let message = format!(
                        "{} is used, since the program does not compile with the nearer {} ({})",
                        instead.path,
                        taken.path,
                        error.brief()
                    );
                    other.compiler.warn(instead.at, message);
                    return other;
                }
                passed_over.push(instead.bytes.clone());
            }
        }
        self
    }
}

/// Compiles a program and loads it into a PC.
pub fn compile(source: &Source, setup: &Setup) -> Result<(Program, Pc), Diagnostic> {
    let mut pc = Pc::new(setup)?;
    let compiler = Compiler::with_system(setup, Costs(pc.board.model));
    let first = Attempt::new(source, compiler, setup.dialect.unwrap_or(PascalDialect::Turbo7));
    let Attempt { mut compiler, outcome } = first.or_turbo3(source).or_other_copies(source);
    let (roots, system) = outcome.map_err(|error| *error)?;
    let usual = setup.code_page.unwrap_or_default();
    let code_page = compiler
        .files
        .iter()
        .filter(|file| file.id.is_some())
        .map(|file| file.page)
        .find(|&page| page != usual);
    if code_page.is_some() {
        pc = Pc::new(&Setup { code_page, ..setup.clone() })?;
    }
    let name = source.name().rsplit('/').next().and_then(|name| name.split(['.', '@']).next());
    pc.dos.name_program(&mut pc.board, &format!("{}.EXE", name.unwrap_or_default()));
    pc.board.fpu.set_up_for_pascal(compiler.uses_coprocessor);
    // Turbo Pascal knows nothing later than the 386.
    compiler.preset("Test8086", &[pc.board.model.family.min(Family::I386) as u8]);
    if compiler.uses_coprocessor && pc.board.model.has_fpu {
        compiler.preset("Test8087", &[3]);
    }
    let Compiler { code, memory, sources, warnings, types, debug_scopes: scopes, .. } = compiler;
    let executable = code.link(&roots, memory, &mut pc).ok_or_else(|| {
        Diagnostic::error(
            DiagnosticKind::Limit,
            format!("{}: the program does not fit in 640 KB", source.name()),
        )
    })?;
    Ok((Program { executable, system, sources: Arc::new(sources), warnings, types, scopes }, pc))
}
