//! The compiler. Like Turbo Pascal's it makes one pass: it checks each statement as it reads it,
//! and hands it to the [`Generator`] at once.

mod asm;
mod attempts;
mod calls;
mod conversions;
mod declarations;
mod deferred;
mod designators;
mod directives;
mod expressions;
mod externals;
mod finding;
mod frames;
mod functions;
mod initialisers;
mod inline;
mod io;
mod loops;
mod objects;
mod operators;
mod procedures;
mod routines;
mod scanner;
mod standard;
mod statements;
mod symbols;
mod turbo3;
mod type_syntax;
mod units;

use std::sync::Arc;

use octant_machine::{
    CodePage, Diagnostic, DiagnosticKind, FileId, Setup, SiteId, Source, SourceMap, Span,
};

pub use self::attempts::{compile, is_dialect_note};
use self::frames::Block;
use self::objects::Record;
use self::routines::{Routine, Signature};
use self::scanner::Scanner;
use self::symbols::{Names, Scope, Visible};
use self::units::Unit;
use crate::costs::Costs;
use crate::generate::Generator;
use crate::image::SegmentId;
use crate::layout::{MemorySizes, SEGMENT_SIZE};

use crate::program::DebugScope;
use crate::tree::{Constant, Expr, Kind};
use crate::types::{TypeId, Types};

/// Of statements, brackets, types, routines and units inside one another.
const DEEPEST_NESTING: u32 = 1000;
/// In one statement or constant. Each can make a tree one deeper.
const MOST_OPERATIONS: u32 = 5000;
/// The compiler runs on a stack of its own, whatever its caller's is. This is what the two limits
/// above can take of it, with a margin.
pub const STACK_SIZE: usize = 16 << 20;
/// About a million lines.
const MOST_INSTRUCTIONS: u32 = 4_000_000;
const CONVENTIONAL_MEMORY: u32 = 640 << 10;
const MOST_WARNINGS: usize = 100;

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// A span in one of [`Compiler::files`].
#[derive(Clone, Copy, Debug, Default)]
struct Position {
    file: usize,
    span: Span,
}

#[derive(Clone)]
struct File {
    source: Source,
    /// Built-in units have none.
    id: Option<FileId>,
    /// The one that holds its strings.
    page: CodePage,
}

#[derive(Clone)]
struct Compiler<'a> {
    setup: &'a Setup,
    files: Vec<File>,
    /// Counting a file each time it is included.
    bytes_read: usize,
    sources: SourceMap,
    warnings: Vec<Diagnostic>,
    scanner: Scanner,
    memory: MemorySizes,

    names: Names,
    scopes: Vec<Scope>,
    /// Where names are looked for, from the last to the first.
    visible: Vec<Visible>,
    types: Types,
    records: Vec<Record>,
    signatures: Vec<Signature>,
    routines: Vec<Routine>,
    units: Vec<Unit>,
    /// The unit or program, and then each routine that is open in it.
    blocks: Vec<Block>,
    /// Pointer types of the `type` section in hand, and the names of what they point to.
    pending_pointers: Option<Vec<(TypeId, symbols::Identifier)>>,
    debug_scopes: Vec<DebugScope>,

    code: Generator,
    depth: u32,
    operations: u32,
    /// Whether any unit of the user's has had `{$N+}`.
    uses_coprocessor: bool,

    /// Of the user's files.
    tokens_read: usize,
    has_uses_clause: bool,
    deferred: Vec<deferred::Deferred>,
    /// The units that were taken from among several files of their name.
    copied_units: Vec<finding::CopiedUnit>,
    /// The contents of the copies that are not to be taken.
    passed_over: Vec<Arc<[u8]>>,
}

impl<'a> Compiler<'a> {
    fn new(setup: &'a Setup, costs: Costs) -> Self {
        Self {
            setup,
            files: Vec::new(),
            bytes_read: 0,
            sources: SourceMap::default(),
            warnings: Vec::new(),
            scanner: Scanner::default(),
            memory: MemorySizes::default(),
            names: Names::default(),
            scopes: Vec::new(),
            visible: Vec::new(),
            types: Types::default(),
            records: Vec::new(),
            signatures: Vec::new(),
            routines: Vec::new(),
            units: Vec::new(),
            blocks: Vec::new(),
            pending_pointers: None,
            debug_scopes: Vec::new(),
            code: Generator::new(costs),
            depth: 0,
            operations: 0,
            uses_coprocessor: false,

            tokens_read: 0,
            has_uses_clause: false,
            deferred: Vec::new(),
            copied_units: Vec::new(),
            passed_over: Vec::new(),
        }
    }

    fn is_main_file(&self, file: usize) -> bool {
        self.files[file].id == Some(FileId(0))
    }

    fn placed(&self, diagnostic: Diagnostic, at: Position) -> Diagnostic {
        diagnostic.at(&self.files[at.file].source, at.span)
    }

    fn error(&self, at: Position, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(self.placed(Diagnostic::error(DiagnosticKind::Compile, message), at))
    }

    fn fail<T>(&self, at: Position, message: impl Into<String>) -> Result<T> {
        Err(self.error(at, message))
    }

    fn fail_with_help<T>(&self, at: Position, message: impl Into<String>, help: &str) -> Result<T> {
        Err(Box::new(self.error(at, message).with_help(help)))
    }

    /// An error that is not in the program's use of the language.
    fn fail_as<T>(
        &self,
        kind: DiagnosticKind,
        at: Position,
        message: impl Into<String>,
        help: Option<&str>,
    ) -> Result<T> {
        let error = self.placed(Diagnostic::error(kind, message), at);
        Err(Box::new(help.into_iter().fold(error, Diagnostic::with_help)))
    }

    fn past_limit<T>(&self, at: Position, message: impl Into<String>) -> Result<T> {
        self.fail_as(DiagnosticKind::Limit, at, message, None)
    }

    fn warn(&mut self, at: Position, message: impl Into<String>) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings
                .push(self.placed(Diagnostic::warning(DiagnosticKind::Compile, message), at));
        }
    }

    fn spelling(&self, at: Position) -> &str {
        &self.files[at.file].source.text()[at.span.range()]
    }

    /// From `start` to the end of the last token that was taken.
    fn since(&self, start: Position) -> Position {
        let last = self.scanner.previous;
        if last.file == start.file {
            Position { span: start.span.to(last.span), ..start }
        } else {
            start
        }
    }

    /// Parses something that can contain itself.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST_NESTING {
            return self
                .past_limit(self.here(), format!("nested more than {DEEPEST_NESTING} deep"));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn count_operation(&mut self) -> Result<()> {
        self.operations += 1;
        if self.operations > MOST_OPERATIONS {
            return self.past_limit(
                self.here(),
                format!("more than {MOST_OPERATIONS} operations in one statement"),
            );
        }
        self.check_sizes()
    }

    /// Called often enough that nothing grows far past its limit.
    fn check_sizes(&self) -> Result<()> {
        let image = &self.code.image;
        let complaint = if image.size > CONVENTIONAL_MEMORY {
            "the program does not fit in 640 KB"
        } else if !image.has_room(self.code.segment, 0) {
            "more than 64 KB of assembler code and calls in one unit; move routines into another"
        } else if !image.has_room(SegmentId::POOL, 0) {
            "the program takes the addresses of too many routines"
        } else if self.code.position() > MOST_INSTRUCTIONS {
            "the program is too long: it has more than four million operations"
        } else if self.code.frame.size >= SEGMENT_SIZE {
            "more than 64 KB of local variables"
        } else {
            return Ok(());
        };
        self.past_limit(self.scanner.previous, complaint)
    }

    fn add_site(&mut self, at: Position) -> Option<SiteId> {
        Some(self.sources.add_site(self.files[at.file].id?, at.span))
    }

    fn node(&self, kind: Kind, ty: TypeId) -> Expr {
        Expr::new(kind, ty, self.types.repr(ty))
    }

    fn ordinal_constant(&self, value: i32, ty: TypeId) -> Expr {
        self.node(Kind::Constant(Constant::Ordinal(value)), ty)
    }

    fn literal(&self, value: impl Into<i32>) -> Expr {
        self.ordinal_constant(value.into(), TypeId::LITERAL)
    }
}
