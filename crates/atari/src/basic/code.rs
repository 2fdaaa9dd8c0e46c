//! The instructions that a program's tokens are compiled to.
//!
//! They work on a stack of numbers and one of strings. All that the ROM would spend whatever the
//! data is added up in each statement's first instruction.

use std::cmp::Ordering;
use std::num::NonZero;

use octant_machine::SiteId;

use super::error::Error;
use super::tokens::{Keyword, Operator};
use crate::costs::{Cycles, statement as cost};
use crate::number::Number;

/// An index into [`Program::code`].
pub type Address = u32;

/// The guest address of a variable's eight bytes.
pub type Variable = u16;

/// Where the code that reads and executes typed lines begins.
pub const COMMAND_LOOP: Address = 0;

/// A string in guest memory.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Text {
    pub address: u16,
    pub length: u16,
}

/// Whether a comparison holds for less, for equal and for greater.
#[derive(Clone, Copy, Debug)]
pub struct Relation(pub [bool; 3]);

impl Relation {
    #[inline(always)]
    pub fn holds(self, order: Ordering) -> Number {
        Number::from_truth(self.0[(order as i8 + 1) as usize])
    }
}

/// A FOR as the run-time stack names it, and the result of [`Program::after`] for that.
#[derive(Clone, Copy, Debug)]
pub struct LoopStart {
    pub line: u16,
    pub offset: u8,
    pub body: NonZero<Address>,
    pub search: Cycles,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Op {
    /// A stopping point. `index` is into [`Program::statements`].
    Statement {
        index: u16,
        cost: Cycles,
        site: Option<SiteId>,
    },
    Charge(Cycles),

    Constant(Number),
    Load(Variable),
    Store(Variable),
    LoadElement {
        array: Variable,
        subscripts: u8,
    },
    StoreElement {
        array: Variable,
        subscripts: u8,
    },
    Add,
    Subtract,
    Multiply,
    Divide,
    Compare(Relation),
    /// Any other operator or function of numbers alone.
    Apply(Operator),
    Peek,
    /// `moves` is set when the value comes straight from a PEEK.
    Poke {
        moves: bool,
    },
    FinishPoke,
    /// A joystick or paddle function, by its first shadow register.
    Controller(u16),
    Usr {
        arguments: u8,
    },
    UsrResult,

    Literal(Text),
    LoadString {
        string: Variable,
        subscripts: u8,
    },
    StoreString {
        string: Variable,
        subscripts: u8,
    },
    CompareStrings(Relation),
    /// A function from or to a string.
    Convert(Operator),
    Dimension {
        variable: Variable,
        subscripts: u8,
    },

    /// `loops` is set when the rest of the line jumps backwards.
    If {
        otherwise: Address,
        loops: bool,
    },
    Goto,
    /// A GOTO whose line is a constant, with the costs of converting that and of finding it.
    Jump {
        loops: bool,
        to: Address,
        conversion: Cycles,
        search: Cycles,
    },
    /// Puts a GOSUB's entry on the run-time stack.
    Call,
    Return,
    For {
        token: u8,
        has_step: bool,
    },
    /// `usual` is the last FOR of that variable above it.
    Next {
        token: u8,
        variable: Variable,
        usual: Option<LoopStart>,
    },
    /// Skips to `otherwise` if the selector is 0.
    On {
        otherwise: Address,
    },
    OnTarget {
        calls: bool,
    },
    /// A statement that takes all its arguments from the stacks.
    Do(Keyword),
    Read {
        variable: Variable,
        first: bool,
    },
    RestoreAll,

    Io(IoOp),
    /// The end of a line typed without a number.
    Ready,
    Fail(Error),
}

#[derive(Clone, Copy, Debug)]
pub enum IoOp {
    /// Makes a channel the one that the following instructions use.
    Select {
        editor_allowed: bool,
    },
    SelectEditor,
    /// Sets up a statement's command in the channel's control block.
    Prepare(Keyword),
    /// Has CIO carry it out.
    Transfer {
        may_fail: bool,
    },
    /// Pushes a byte or word of the control block, or the byte that GET read.
    Field {
        offset: u16,
        is_word: bool,
    },
    Received,
    /// The PRINT instructions add to the pending text, which `Flush` sends.
    StartPrint,
    PrintNumber,
    PrintString,
    PrintTab,
    PrintEndOfLine,
    List {
        numbers: u8,
    },
    Put,
    Save,
    Flush,
    /// Skips the `Flush` and `Transfer` after it if the last line read has more fields.
    Prompt {
        first: bool,
    },
    Input(Variable),
    /// Reads the rest of a program file and takes it as the program.
    LoadProgram {
        runs: bool,
    },
    Enter,
    /// Reads a line and enters or executes it.
    Command,
}

impl From<IoOp> for Op {
    fn from(op: IoOp) -> Self {
        Self::Io(op)
    }
}

pub struct Line {
    pub number: u16,
    pub address: u16,
    pub first_statement: u16,
    pub code: Address,
}

pub struct Statement {
    pub line: u16,
    /// Of its keyword's token in the line, which is what the run-time stack remembers.
    pub offset: u8,
    pub keyword: Keyword,
    pub code: Address,
    pub next: Address,
    pub site: Option<SiteId>,
}

#[derive(Default)]
pub struct Program {
    pub code: Vec<Op>,
    /// The last is always the line without a number.
    pub lines: Vec<Line>,
    pub statements: Vec<Statement>,
    /// For each number up to the greatest in use, how many lines a search for it passes.
    pub passed: Vec<u16>,
}

impl Program {
    /// The first line with that number or a greater one, and what the ROM's search for it costs.
    #[inline(always)]
    pub fn search(&self, number: u16) -> (usize, Cycles) {
        let passed = |number: u16| {
            self.passed
                .get(usize::from(number))
                .map_or(self.lines.len() as u32 - 1, |&lines| lines.into())
        };
        let (all, far) = (passed(number), passed(number & 0xFF00));
        (all as usize, cost::SEARCH_LINE * all + cost::SEARCH_NEAR_LINE * (all - far))
    }

    /// Where to go on after a statement, if it is there and one of `keywords`, and the cost of the
    /// search for its line.
    pub fn after(
        &self,
        number: u16,
        offset: u8,
        keywords: &[Keyword],
    ) -> (Option<Address>, Cycles) {
        let (line, cycles) = self.search(number);
        let found = self.statements_of(line).find(|statement| statement.offset == offset);
        let is_the_same = |statement: &&Statement| {
            self.lines[line].number == number && keywords.contains(&statement.keyword)
        };
        (found.filter(is_the_same).map(|statement| statement.next), cycles)
    }

    #[inline(always)]
    pub fn statements_of(&self, line: usize) -> impl Iterator<Item = &Statement> {
        let from_first = &self.statements[self.lines[line].first_statement.into()..];
        from_first.iter().take_while(move |statement| usize::from(statement.line) == line)
    }

    #[inline(always)]
    pub fn line_of(&self, statement: u16) -> &Line {
        let statement = self.statements.get(usize::from(statement));
        &self.lines[statement.map_or(self.lines.len() - 1, |statement| statement.line.into())]
    }
}
