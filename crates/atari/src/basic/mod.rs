//! Atari BASIC, revision C.
//!
//! A program lies in guest memory as the real one would: tokens, variables, arrays and the stack
//! of FORs and GOSUBs. The tokens are compiled once, and again only if the program changes them.

mod code;
mod compile;
mod error;
pub mod list;
mod run;
pub mod syntax;
pub mod tables;
pub mod tokens;
mod variables;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use octant_machine::{Probe, SiteId};

use self::code::{COMMAND_LOOP, Op, Program};
pub use self::compile::Sites;
pub use self::error::{Error, Unsupported};
use self::run::{Break, Interpreter};
use self::tables::{DIRECT_LINE, STARP, STMTAB, Tables, VVTP};
pub use self::variables::variables;
use crate::os::Os;

/// Why [`Basic::run`] returned.
pub enum Exit {
    /// At a stopping point, or waiting.
    Paused,
    /// USR: the arguments, last first, and then the address.
    Call(Vec<u16>),
    Ended,
    Failed(Error),
    Unsupported(Unsupported),
}

/// A program that is to be put in memory.
pub enum Tokens<'a> {
    Entered(Tables),
    /// A file that SAVE wrote, to be loaded byte for byte.
    Saved(&'a [u8]),
}

/// Where to go on after the program has been compiled again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Resume {
    /// At the statement that was about to begin.
    Statement,
    Run,
    DirectLine,
    Commands,
    Ready,
}

#[derive(Clone)]
pub struct Basic {
    program: Arc<Program>,
    interpreter: Interpreter,
}

/// The compiled program follows from guest memory.
impl Hash for Basic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.interpreter.hash(state);
    }
}

impl Basic {
    /// Puts a program in memory, with RUN about to be executed.
    pub fn new(os: &mut Os, program: Tokens, sites: Sites) -> Result<Self, Error> {
        let memory = &mut os.board.memory;
        tables::erase_program(memory);
        match program {
            Tokens::Entered(tables) => tables.write(memory)?,
            Tokens::Saved(file) => tables::load_save_file(memory, file)?,
        }
        tables::put_run_command(memory);
        let mut basic = Self { program: Arc::default(), interpreter: Interpreter::new(sites) };
        basic.recompile(os, Resume::DirectLine);
        basic.interpreter.site = basic.program.statements.first().and_then(|first| first.site);
        Ok(basic)
    }

    pub fn run<P: Probe>(&mut self, os: &mut Os, probe: &mut P) -> Exit {
        loop {
            let (program, interpreter) = (&*self.program, &mut self.interpreter);
            let mut reason = interpreter.run(program, os, probe);
            while let Break::Error(error) = reason {
                reason = interpreter.raise(error, program, os);
            }
            match reason {
                Break::Pause | Break::Retry | Break::Error(_) => return Exit::Paused,
                Break::Call => return Exit::Call(std::mem::take(&mut interpreter.arguments)),
                Break::Recompile(resume) => self.recompile(os, resume),
                Break::Unsupported(what) => return Exit::Unsupported(what),
                Break::Ended => return Exit::Ended,
                Break::Failed(error) => return Exit::Failed(error),
            }
        }
    }

    /// The statement that is running or about to.
    pub fn site(&self) -> Option<SiteId> {
        let next = match self.program.code.get(self.interpreter.next as usize) {
            Some(&Op::Statement { site, .. }) => site,
            _ => None,
        };
        next.or(self.interpreter.site)
    }

    /// The statement that began last.
    pub fn last_site(&self) -> Option<SiteId> {
        self.interpreter.site
    }

    pub fn line_number(&self) -> Option<u16> {
        Some(self.program.line_of(self.interpreter.statement).number)
            .filter(|&number| number < DIRECT_LINE)
    }

    /// About how many bytes a copy of it allocates.
    pub fn size(&self) -> usize {
        self.interpreter.size()
    }

    fn recompile(&mut self, os: &mut Os, resume: Resume) {
        let memory = &os.board.memory;
        let program = compile::compile(memory, &self.interpreter.sites);
        (os.program_text, os.program_text_changed) =
            (memory.word(STMTAB)..memory.word(STARP), false);
        self.interpreter.compiled_for = memory.array(VVTP);
        let direct = &program.lines[program.lines.len() - 1];
        let ready = program.code.len() as u32 - 1;
        let interrupted =
            std::mem::replace(&mut self.interpreter.statement, direct.first_statement);
        self.interpreter.next = match resume {
            Resume::Statement => {
                let offset = self.program.statements[usize::from(interrupted)].offset;
                let index = program.search(self.program.line_of(interrupted).number).0;
                let found =
                    program.statements_of(index).find(|statement| statement.offset >= offset);
                found.map_or(ready, |statement| statement.code)
            }
            Resume::Run => self.interpreter.start(&program, os),
            Resume::DirectLine => direct.code,
            Resume::Commands => COMMAND_LOOP,
            Resume::Ready => ready,
        };
        self.program = Arc::new(program);
    }
}
