//! Compiles the tokens in guest memory to [`Op`]s. It is done again whenever they change.

mod expression;
mod jumps;

use std::collections::BTreeMap;

use octant_machine::SiteId;

use super::code::{Address, IoOp, Line, Op, Program, Statement, Variable};
use super::error::Error;
use super::tables::{self, DIRECT_LINE, STARP, STMTAB, VALUE_BYTES, VVTP};
use super::tokens::{self, Keyword, Operator};
use crate::costs::{Cycles, statement as cost};
use crate::hardware::memory::Memory;
use crate::os::channel::{ICAX3, ICAX5, ICSTA};

/// For each line that came from the source, where its statements are.
pub type Sites = BTreeMap<u16, Vec<SiteId>>;

/// `None` if the tokens make no sense, which only a POKE or a damaged file brings about.
type Compiled = Option<()>;

pub fn compile(memory: &Memory, sites: &Sites) -> Program {
    let start = memory.word(STMTAB);
    let mut compiler = Compiler {
        program: Program {
            code: vec![IoOp::Flush.into(), IoOp::Command.into()],
            ..Program::default()
        },
        memory,
        tokens: &[],
        end_address: 0,
        cost_at: 0,
    };
    let mut direct = None;
    for (offset, line) in tables::lines(memory.between(start, memory.word(STARP))) {
        let address = start + offset as u16;
        if tables::line_number(line) >= DIRECT_LINE {
            direct = Some((address, line));
            break;
        }
        compiler.line(address, line, sites);
        compiler.emit(Op::Charge(cost::NEXT_LINE));
    }
    compiler.emit(Op::Do(Keyword::End));
    let (address, line) = direct.unwrap_or((memory.word(STARP), &[0, (DIRECT_LINE >> 8) as u8]));
    compiler.line(address, line, sites);
    compiler.emit(Op::Ready);
    jumps::resolve(&mut compiler.program);
    compiler.program
}

struct Compiler<'a> {
    program: Program,
    memory: &'a Memory,
    /// What is left of the statement, and the guest address at which that ends.
    tokens: &'a [u8],
    end_address: u16,
    /// The instruction that costs are added to.
    cost_at: usize,
}

impl<'a> Compiler<'a> {
    fn line(&mut self, address: u16, line: &'a [u8], sites: &Sites) {
        let (number, code) = (tables::line_number(line).min(DIRECT_LINE), self.here());
        let program = &mut self.program;
        let (index, first_statement) =
            (program.lines.len() as u16, program.statements.len() as u16);
        program.lines.push(Line { number, address, first_statement, code });
        if number < DIRECT_LINE && usize::from(number) >= program.passed.len() {
            program.passed.resize(usize::from(number) + 1, index);
        }
        let mut sites = sites.get(&number).into_iter().flatten().copied();
        for (offset, tokens) in tables::statements(line) {
            let keyword = Keyword::from_token(tokens[0]).unwrap_or(Keyword::BadLine);
            let (start, first) = (self.here(), self.program.statements.len() as u16);
            let site = sites.next();
            self.start_cost(Op::Statement { index: first, cost: Cycles(0), site });
            (self.tokens, self.end_address) =
                (&tokens[1..], address + (offset + tokens.len()) as u16);
            if self.statement(keyword).is_none() {
                self.program.code.truncate(start as usize + 1);
                self.emit(Op::Fail(Error::BAD_LINE));
            }
            let (offset, next) = (offset as u8, self.here());
            self.program.statements.push(Statement {
                line: index,
                offset,
                keyword,
                code: start,
                next,
                site,
            });
        }
        self.close_conditions(code, number);
    }

    /// Makes each IF skip to the end of the line, and notes whether it skips a jump backwards.
    fn close_conditions(&mut self, start: Address, number: u16) {
        let (end, code) = (self.here(), &mut self.program.code[start as usize..]);
        let mut jumps_back = false;
        for at in (0..code.len()).rev() {
            match &mut code[..=at] {
                [.., Op::Constant(target), Op::Goto] => {
                    jumps_back |=
                        target.to_integer(&mut Cycles(0)).is_ok_and(|target| target <= number);
                }
                [.., Op::If { otherwise, loops }] => (*otherwise, *loops) = (end, jumps_back),
                _ => {}
            }
        }
    }

    fn statement(&mut self, keyword: Keyword) -> Compiled {
        use Keyword::*;
        match keyword {
            Rem | Data | Cont | Bye | Dos | End | Stop | New => {
                self.simple(keyword, cost::DISPATCH)
            }
            Deg | Rad => self.simple(keyword, cost::ANGLES),
            Clr => self.simple(keyword, Cycles(0)),
            Pop => self.simple(keyword, cost::POP),
            Color => self.simple(keyword, cost::COLOR),
            Trap => self.simple(keyword, cost::TRAP),
            Setcolor => self.simple(keyword, cost::SETCOLOR),
            Sound => self.simple(keyword, cost::SOUND),
            Position => self.simple(keyword, cost::POSITION),
            Plot => self.simple(Position, cost::POSITION).map(|()| self.emit(Op::Do(Plot))),
            Drawto => self.simple(Position, cost::POSITION).map(|()| self.transfer(Drawto)),
            Locate => {
                self.charge(cost::POSITION);
                self.arguments(2)?;
                self.emit(Op::Do(Position));
                self.transfer(Locate);
                self.assign_result(IoOp::Received)
            }
            Poke => {
                self.charge(cost::POKE);
                self.arguments(2)?;
                let moves = matches!(self.program.code.last(), Some(Op::Peek));
                self.emit_all([Op::Poke { moves }, Op::FinishPoke]);
                Some(())
            }
            Restore if self.at_end() => {
                self.charge(cost::RESTORE).emit(Op::RestoreAll);
                Some(())
            }
            Restore => {
                self.charge(cost::RESTORE_LINE).arguments(1).map(|()| self.emit(Op::Do(Restore)))
            }
            Let | ImpliedLet => self.assignment(),
            Dim | Com => self.dimensions(),
            If | For | Next | Goto | GoTo | Gosub | Return | On => self.control(keyword),
            Print | QuestionMark | Lprint => self.print(keyword),
            Read | Input => self.read(keyword),
            Graphics | Open | Xio | Close | Status | Note | Point | Get | Put => {
                self.channel_statement(keyword)
            }
            List | Enter | Load | Save | Run | Csave | Cload => self.program_statement(keyword),
            BadLine => None,
        }
    }

    /// A statement whose arguments, if it has any, are all numbers.
    fn simple(&mut self, keyword: Keyword, cycles: Cycles) -> Compiled {
        let count = keyword.syntax().split(',').filter(|argument| !argument.is_empty()).count();
        self.charge(cycles).arguments(count)?;
        if !keyword.takes_text() {
            self.emit(Op::Do(keyword));
        }
        Some(())
    }

    fn control(&mut self, keyword: Keyword) -> Compiled {
        match keyword {
            Keyword::If => {
                self.charge(cost::IF).number()?;
                self.expect(Operator::Then)?;
                self.emit(Op::If { otherwise: 0, loops: false });
                if !self.at_end() {
                    self.start_cost(Op::Charge(cost::THEN_LINE));
                    self.number()?;
                    self.emit(Op::Goto);
                }
            }
            Keyword::For => {
                let (token, variable) = self.variable()?;
                self.expect(Operator::Assign)?;
                self.charge(cost::FOR).number()?;
                self.emit(Op::Store(variable));
                self.expect(Operator::To)?;
                self.number()?;
                let has_step = self.accept(Operator::Step);
                if has_step {
                    self.charge(cost::STEP).number()?;
                }
                self.emit(Op::For { token, has_step });
            }
            Keyword::Next => {
                let (token, variable) = self.variable()?;
                self.charge(cost::NEXT).emit(Op::Next { token, variable, usual: None });
            }
            Keyword::Return => self.charge(cost::RETURN).emit(Op::Return),
            Keyword::On => self.on()?,
            _ => {
                if keyword == Keyword::Gosub {
                    self.emit(Op::Call);
                }
                self.charge(cost::GOTO).number()?;
                // A call is not a pass through a loop, even if it goes backwards.
                self.emit(if keyword == Keyword::Gosub { Op::Do(keyword) } else { Op::Goto });
            }
        }
        Some(())
    }

    fn on(&mut self) -> Compiled {
        self.charge(cost::ON).number()?;
        let (choice, calls) = (self.here(), self.next_operator()? == Operator::Gosub);
        self.emit(Op::On { otherwise: 0 });
        if calls {
            self.emit(Op::Call);
        }
        // Every target up to the chosen one is worked out.
        loop {
            self.start_cost(Op::Charge(cost::ON_TARGET));
            self.number()?;
            self.emit(Op::OnTarget { calls });
            if !self.accept_separator() {
                break;
            }
        }
        if calls {
            self.emit(Op::Do(Keyword::Pop));
        }
        self.program.code[choice as usize] = Op::On { otherwise: self.here() };
        Some(())
    }

    fn dimensions(&mut self) -> Compiled {
        self.charge(cost::DISPATCH);
        while !self.at_end() {
            let variable = self.variable()?.1;
            let is_string = self.next_operator()? == Operator::OpenDimString;
            self.charge(if is_string { cost::DIM_STRING } else { cost::DIM_ARRAY });
            let subscripts = self.subscripts()?;
            self.charge(cost::DIM_SECOND * u32::from(subscripts - 1));
            self.emit(Op::Dimension { variable, subscripts });
            self.accept_separator();
        }
        Some(())
    }

    fn print(&mut self, keyword: Keyword) -> Compiled {
        self.charge(cost::PRINT);
        if keyword == Keyword::Lprint {
            self.transfer(keyword);
        } else {
            self.optional_channel()?;
        }
        self.emit(IoOp::StartPrint);
        let mut ends_line = true;
        while !self.at_end() {
            ends_line = false;
            if self.accept(Operator::Semicolon) {
                self.charge(cost::PRINT_SEPARATOR);
                continue;
            } else if self.accept(Operator::Comma) {
                self.charge(cost::PRINT_SEPARATOR).emit(IoOp::PrintTab);
            } else {
                ends_line = true;
                if self.charge(cost::PRINT_ITEM).value()? == expression::Kind::String {
                    self.emit(IoOp::PrintString);
                } else {
                    self.emit(IoOp::PrintNumber);
                }
                // What comes after an item is not charged if the item fails.
                self.start_cost(Op::Charge(cost::PRINT_VALUE));
            }
            self.emit(IoOp::Flush);
        }
        if ends_line {
            self.emit(IoOp::PrintEndOfLine);
            self.emit(IoOp::Flush);
        }
        if keyword == Keyword::Lprint {
            self.transfer(Keyword::Close);
        }
        Some(())
    }

    fn read(&mut self, keyword: Keyword) -> Compiled {
        if keyword == Keyword::Input {
            self.charge(cost::INPUT).optional_channel()?;
            if self.tokens.first()? < &tokens::VARIABLE {
                self.next_operator()?;
            }
        }
        for first in std::iter::once(true).chain(std::iter::repeat(false)) {
            let variable = self.variable()?.1;
            self.charge(cost::READ_ITEM);
            if keyword == Keyword::Read {
                self.emit(Op::Read { variable, first });
            } else {
                let transfer = IoOp::Transfer { may_fail: false };
                self.emit_all([
                    IoOp::Prompt { first },
                    IoOp::Flush,
                    transfer,
                    IoOp::Input(variable),
                ]);
            }
            if !self.accept_separator() {
                break;
            }
        }
        Some(())
    }

    fn channel_statement(&mut self, keyword: Keyword) -> Compiled {
        self.charge(cost::IO);
        if matches!(keyword, Keyword::Graphics | Keyword::Xio) {
            self.charge(cost::ARGUMENT).arguments(1)?;
        }
        if keyword != Keyword::Graphics {
            self.expect(Operator::Hash)?;
            self.charge(cost::CHANNEL).arguments(1)?;
            self.emit(IoOp::Select { editor_allowed: false });
        }
        match keyword {
            Keyword::Open | Keyword::Xio => {
                self.charge(cost::ARGUMENT * 3).arguments(2)?;
                self.string()?;
            }
            Keyword::Point => self.charge(cost::ARGUMENT * 2).arguments(2)?,
            Keyword::Put => {
                self.charge(cost::PUT).arguments(1)?;
                self.emit_all([IoOp::Put, IoOp::Flush]);
                return Some(());
            }
            _ => {}
        }
        self.transfer(keyword);
        match keyword {
            Keyword::Get => self.assign_result(IoOp::Received),
            Keyword::Status => self.assign_result(IoOp::Field { offset: ICSTA, is_word: false }),
            Keyword::Note => {
                self.assign_result(IoOp::Field { offset: ICAX3, is_word: true })?;
                self.accept_separator();
                self.assign_result(IoOp::Field { offset: ICAX5, is_word: false })
            }
            _ => Some(()),
        }
    }

    /// The statements that move a whole program.
    fn program_statement(&mut self, keyword: Keyword) -> Compiled {
        let mut numbers = 0;
        let mut has_file = matches!(keyword, Keyword::Csave | Keyword::Cload);
        if has_file {
            self.transfer(keyword);
        }
        if keyword == Keyword::List {
            self.charge(cost::LIST);
            self.emit_all([IoOp::SelectEditor, IoOp::PrintEndOfLine, IoOp::Flush]);
        }
        while !self.at_end() {
            if self.charge(cost::ARGUMENT).value()? == expression::Kind::String {
                self.transfer(keyword);
                has_file = true;
            } else {
                numbers += 1;
            }
            self.accept_separator();
        }
        (numbers <= 2 * u8::from(keyword == Keyword::List)).then_some(())?;
        match keyword {
            Keyword::List => self.emit_all([IoOp::List { numbers }, IoOp::Flush]),
            Keyword::Save | Keyword::Csave => self.emit_all([IoOp::Save, IoOp::Flush]),
            Keyword::Load | Keyword::Cload | Keyword::Run if has_file => {
                self.emit(IoOp::LoadProgram { runs: keyword == Keyword::Run })
            }
            Keyword::Enter if has_file => self.emit(IoOp::Enter),
            _ => self.emit(Op::Do(keyword)),
        }
        if has_file {
            self.transfer(Keyword::Close);
        }
        Some(())
    }

    fn optional_channel(&mut self) -> Compiled {
        let select = if self.accept(Operator::Hash) {
            self.charge(cost::CHANNEL).number()?;
            IoOp::Select { editor_allowed: true }
        } else {
            IoOp::SelectEditor
        };
        self.emit(select);
        Some(())
    }

    fn transfer(&mut self, keyword: Keyword) {
        self.emit(IoOp::Prepare(keyword));
        self.emit(IoOp::Transfer { may_fail: keyword == Keyword::Status });
    }

    /// Numbers, each with any separator after it.
    fn arguments(&mut self, count: usize) -> Compiled {
        for _ in 0..count {
            self.number()?;
            self.accept_separator();
        }
        Some(())
    }

    /// BASIC does not look at which it is, and other dialects save a semicolon in some places.
    fn accept_separator(&mut self) -> bool {
        self.accept(Operator::Comma) || self.accept(Operator::Semicolon)
    }

    fn variable(&mut self) -> Option<(u8, Variable)> {
        let token = *self.tokens.split_off_first()?;
        let number = token.checked_sub(tokens::VARIABLE)?;
        Some((token, self.memory.word(VVTP).wrapping_add(VALUE_BYTES * u16::from(number))))
    }

    fn is_string(&self, variable: Variable) -> bool {
        self.memory[variable] & tables::STRING != 0
    }

    fn at_end(&self) -> bool {
        self.tokens.is_empty() || matches!(self.peek(), Some(Operator::Colon | Operator::EndOfLine))
    }

    fn peek(&self) -> Option<Operator> {
        Operator::from_token(*self.tokens.first()?)
    }

    fn next_operator(&mut self) -> Option<Operator> {
        Operator::from_token(*self.tokens.split_off_first()?)
    }

    fn accept(&mut self, operator: Operator) -> bool {
        self.peek() == Some(operator) && self.next_operator().is_some()
    }

    fn expect(&mut self, operator: Operator) -> Compiled {
        self.accept(operator).then_some(())
    }

    fn here(&self) -> Address {
        self.program.code.len() as Address
    }

    fn emit(&mut self, op: impl Into<Op>) {
        self.program.code.push(op.into());
    }

    fn emit_all<const N: usize>(&mut self, ops: [impl Into<Op>; N]) {
        self.program.code.extend(ops.map(Into::into));
    }

    fn start_cost(&mut self, op: Op) {
        self.cost_at = self.program.code.len();
        self.emit(op);
    }

    fn charge(&mut self, cycles: Cycles) -> &mut Self {
        self.adjust(|cost| cost + cycles);
        self
    }

    fn adjust(&mut self, change: impl FnOnce(Cycles) -> Cycles) {
        if let Op::Statement { cost, .. } | Op::Charge(cost) = &mut self.program.code[self.cost_at]
        {
            *cost = change(*cost);
        }
    }
}
