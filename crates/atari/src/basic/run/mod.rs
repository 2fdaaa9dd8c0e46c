//! The interpreter's state and its inner loop.

mod control;
mod data;
mod io;
mod values;

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use octant_machine::{Probe, SiteId, Work};

use super::Resume;
use super::code::{Address, Op, Program, Text, Variable};
use super::compile::Sites;
use super::error::{Error, Unsupported};
use super::tables::VVTP;
use crate::costs::{Cycles, statement};
use crate::number::{MathError, Number};
use crate::os::channel::Channel;
use crate::os::status::Unfinished;
use crate::os::{Os, keyboard, rom};

/// Why an instruction did not simply lead to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Break {
    Pause,
    /// Pause, and then do the same instruction again.
    Retry,
    Error(Error),
    Call,
    Recompile(Resume),
    Unsupported(Unsupported),
    Ended,
    /// By an error that was not trapped.
    Failed(Error),
}

type Flow<T = ()> = Result<T, Break>;

impl From<Error> for Break {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<MathError> for Break {
    fn from(error: MathError) -> Self {
        Self::Error(error.into())
    }
}

impl From<Unfinished> for Break {
    fn from(unfinished: Unfinished) -> Self {
        match unfinished {
            Unfinished::Pending => Self::Retry,
            Unfinished::Failed(status) => Self::Error(Error(status.0)),
        }
    }
}

#[derive(Clone, Hash)]
pub(super) struct Interpreter {
    pub next: Address,
    /// The one that began last, and the last that had source.
    pub statement: u16,
    pub site: Option<SiteId>,
    pub sites: Arc<Sites>,
    /// The pointers to the values and the lines, as they were when the program was compiled.
    pub compiled_for: [u8; 4],
    pub arguments: Vec<u16>,
    /// A line has under 256 tokens, so this cannot overflow, and a byte indexes it unchecked.
    numbers: [Number; 256],
    depth: u8,
    strings: Vec<Text>,
    /// Where the last PEEK read.
    peeked: u16,
    /// What POKE is about to store where, and where it was read.
    store: (u16, u8, Option<u16>),
    /// Targets that ON has still to pass.
    choice: u8,
    io: io::State,
    channel: Channel,
    /// Bytes on their way to the channel, or from it.
    pending: VecDeque<u8>,
}

/// What instructions work on besides the interpreter.
struct Context<'a, P> {
    program: &'a Program,
    os: &'a mut Os,
    probe: &'a mut P,
}

impl<P: Probe> Context<'_, P> {
    /// A copy to pass to a function that is not inlined, so that this one can stay in registers.
    #[inline(always)]
    fn again(&mut self) -> Context<'_, P> {
        Context { program: self.program, os: self.os, probe: self.probe }
    }

    #[inline(always)]
    fn charge(&mut self, cycles: Cycles) {
        self.os.board.clock.charge(cycles);
    }

    #[inline(always)]
    fn compute<T>(&mut self, operation: impl FnOnce(&mut Cycles) -> T) -> T {
        let mut spent = Cycles(0);
        let result = operation(&mut spent);
        self.os.board.clock.charge_for(Work::Arithmetic, spent, self.probe);
        result
    }

    #[inline(always)]
    fn integer(&mut self, number: Number) -> Flow<u16> {
        Ok(self.compute(|spent| number.to_integer(spent))?)
    }

    /// A line number, a channel or the like.
    #[inline(always)]
    fn positive(&mut self, number: Number) -> Flow<u16> {
        Some(self.integer(number)?)
            .filter(|&value| value < 0x8000)
            .ok_or(Error::NUMBER_TOO_LARGE.into())
    }

    #[inline(always)]
    fn byte(&mut self, number: Number) -> Flow<u8> {
        self.positive(number)?.try_into().or(Err(Error::BAD_VALUE.into()))
    }

    fn number(&mut self, value: u16) -> Number {
        self.compute(|spent| Number::from_integer(value, spent))
    }

    /// Lets interrupts that are due happen before something that they could affect or see.
    #[inline(always)]
    fn serve_interrupts(&self) -> Flow {
        if self.os.board.clock.event_is_due() { Err(Break::Retry) } else { Ok(()) }
    }

    /// BASIC can go on only from its ROM, or from a copy of that in the RAM beneath.
    #[inline]
    fn check_rom(&self) -> Flow {
        let (address, revision) = rom::BASIC_REVISION;
        let is_there = self.os.board.memory[address] == revision;
        if is_there { Ok(()) } else { Err(Break::Unsupported(Unsupported::BasicSwitchedOff)) }
    }

    #[inline(always)]
    fn put_variable(&mut self, variable: Variable, number: Number) {
        self.os.idle.progress |= self.os.board.memory.put_variable(variable, number);
    }

    #[inline(always)]
    fn put_number(&mut self, address: u16, number: Number) {
        let memory = &mut self.os.board.memory;
        self.os.idle.progress |= memory.number(address) != number;
        memory.put_number(address, number);
    }
}

impl Interpreter {
    pub fn new(sites: Sites) -> Self {
        Self {
            next: 0,
            statement: 0,
            site: None,
            sites: Arc::new(sites),
            compiled_for: [0; 4],
            arguments: Vec::new(),
            numbers: [Number::ZERO; 256],
            depth: 0,
            strings: Vec::new(),
            peeked: 0,
            store: (0, 0, None),
            choice: 0,
            io: io::State::default(),
            channel: Channel::EDITOR,
            pending: VecDeque::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.pending.len()
    }

    #[inline(never)]
    pub fn run<P: Probe>(&mut self, program: &Program, os: &mut Os, probe: &mut P) -> Break {
        let mut next = self.next;
        let Err(reason) = self.run_from(&mut next, &mut Context { program, os, probe });
        self.next = next - Address::from(reason == Break::Retry);
        reason
    }

    /// The commonest instructions are inlined here and the rest kept out, which leaves the loop
    /// enough registers. `next` stands in for the field meanwhile.
    #[inline(always)]
    fn run_from<P: Probe>(&mut self, next: &mut Address, cx: &mut Context<P>) -> Flow<Infallible> {
        let code = cx.program.code.as_slice();
        loop {
            let op = &code[*next as usize];
            *next += 1;
            match *op {
                Op::Statement { index, cost, site } => {
                    self.begin_statement(index, cost, site, cx)?
                }
                Op::Charge(cycles) => cx.charge(cycles),
                Op::Constant(number) => self.push(number),
                Op::Load(variable) => self.push(cx.os.board.memory.variable(variable)),
                Op::Store(variable) => cx.put_variable(variable, self.pop()),
                Op::LoadElement { array, subscripts } => {
                    let address = self.element(array, subscripts, cx)?;
                    self.push(cx.os.board.memory.number(address));
                }
                Op::StoreElement { array, subscripts } => {
                    let value = self.pop();
                    let address = self.element(array, subscripts, cx)?;
                    cx.put_number(address, value);
                }
                Op::Add => self.combine(
                    #[inline(always)]
                    |left, right, spent| left.add(right, spent),
                    cx,
                )?,
                Op::Subtract => self.combine(
                    #[inline(always)]
                    |left, right, spent| left.subtract(right, spent),
                    cx,
                )?,
                Op::Multiply => self.combine(Number::multiply, cx)?,
                Op::Divide => {
                    cx.os.counters.divides += 1;
                    self.combine(Number::divide, cx)?;
                }
                Op::Compare(relation) => {
                    self.combine(
                        #[inline(always)]
                        |left, right, spent| Ok(relation.holds(left.compare(right, spent)?)),
                        cx,
                    )?;
                }
                Op::Apply(operator) => self.apply(operator, &mut cx.again())?,
                Op::If { otherwise, loops } => {
                    if self.pop().is_true() {
                        cx.charge(statement::IF_TRUE);
                    } else {
                        cx.os.counters.iterations += u64::from(loops);
                        *next = otherwise;
                    }
                }
                Op::Jump { loops, to, conversion, search } => {
                    cx.compute(|spent| *spent = conversion);
                    cx.charge(search);
                    cx.os.counters.iterations += u64::from(loops);
                    *next = to;
                }
                Op::Next { token, variable, ref usual } => {
                    self.repeat_loop(token, variable, usual, next, cx)?
                }
                _ => {
                    self.next = *next;
                    let flow = self.step(op, &mut cx.again());
                    *next = self.next;
                    flow?;
                }
            }
        }
    }

    #[inline(never)]
    fn step<P: Probe>(&mut self, op: &Op, cx: &mut Context<P>) -> Flow {
        match *op {
            Op::Peek => self.peek(None, cx)?,
            Op::Controller(first) => self.peek(Some(first), cx)?,
            Op::Poke { moves } => self.poke(moves, cx)?,
            Op::FinishPoke => self.finish_poke(cx)?,
            Op::Usr { arguments } => self.usr(arguments, cx)?,
            Op::UsrResult => self.usr_result(cx)?,

            Op::Literal(text) => self.strings.push(text),
            Op::LoadString { string, subscripts } => self.load_string(string, subscripts, cx)?,
            Op::StoreString { string, subscripts } => self.store_string(string, subscripts, cx)?,
            Op::CompareStrings(relation) => self.compare_strings(relation, cx),
            Op::Convert(function) => self.convert(function, cx)?,
            Op::Dimension { variable, subscripts } => self.dimension(variable, subscripts, cx)?,

            Op::Goto => {
                let number = cx.positive(self.pop())?;
                self.go_to(number, true, cx)?;
            }
            Op::Call => self.call(cx)?,
            Op::Return => self.return_from_call(cx)?,
            Op::For { token, has_step } => self.start_loop(token, has_step, cx)?,
            Op::On { otherwise } => {
                self.choice = cx.byte(self.pop())?;
                if self.choice == 0 {
                    self.next = otherwise;
                }
            }
            Op::OnTarget { calls } => {
                let number = cx.positive(self.pop())?;
                self.choice -= 1;
                if self.choice == 0 {
                    self.go_to(number, !calls, cx)?;
                }
            }
            Op::Do(keyword) => self.execute(keyword, cx)?,
            Op::Read { variable, first } => self.read(variable, first, cx)?,
            Op::RestoreAll => data::restore(cx.os, 0),
            Op::Ready => return Err(self.finish(control::Ending::Ready, cx.program, cx.os)),
            Op::Fail(error) => return Err(error.into()),
            Op::Io(op) => self.step_io(op, cx)?,
            _ => unreachable!("`run_from` has the others"),
        }
        Ok(())
    }

    #[inline(always)]
    fn begin_statement<P: Probe>(
        &mut self,
        index: u16,
        cost: Cycles,
        site: Option<SiteId>,
        cx: &mut Context<P>,
    ) -> Flow {
        if cx.os.board.clock.must_pause() {
            return Err(Break::Retry);
        }
        self.statement = index;
        if cx.os.program_text_changed || cx.os.board.memory.array(VVTP) != self.compiled_for {
            return Err(Break::Recompile(Resume::Statement));
        }
        keyboard::take_break(&mut cx.os.board.memory).or(Err(Error::BREAK))?;
        if let Some(site) = site {
            self.site = Some(site);
            if P::ON {
                cx.probe.statement(site, cx.os.board.clock.now());
            }
        }
        cx.charge(cost);
        Ok(())
    }

    #[inline(always)]
    fn combine<P: Probe>(
        &mut self,
        operation: impl FnOnce(Number, Number, &mut Cycles) -> Result<Number, MathError>,
        cx: &mut Context<P>,
    ) -> Flow {
        let (right, left) = (self.pop(), self.pop());
        self.push(cx.compute(|spent| operation(left, right, spent))?);
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, number: Number) {
        self.numbers[usize::from(self.depth)] = number;
        self.depth = self.depth.wrapping_add(1);
    }

    #[inline(always)]
    fn pop(&mut self) -> Number {
        self.depth = self.depth.wrapping_sub(1);
        self.numbers[usize::from(self.depth)]
    }

    /// The last `N` numbers, in the order in which they were written.
    #[inline(always)]
    fn pop_all<const N: usize>(&mut self) -> [Number; N] {
        let mut numbers: [Number; N] = std::array::from_fn(|_| self.pop());
        numbers.reverse();
        numbers
    }

    fn pop_string(&mut self) -> Text {
        self.strings.pop().unwrap_or_default()
    }
}
