//! Functions, arrays, strings and memory.

use octant_machine::Probe;

use super::{Break, Context, Flow, Interpreter};
use crate::basic::code::{Relation, Text, Variable};
use crate::basic::error::Error;
use crate::basic::tables::{self, DIMENSIONED, RADFLG, RUNSTK, STACK_TOP, STARP, STMCUR, STRING};
use crate::basic::tokens::Operator;
use crate::costs::{Cycles, expression as cost, statement};
use crate::number::{Angles, Number};
use crate::os::locations::{FR0, LBUFF, MEMTOP};

/// Where CHR$ leaves its character. There is one such place, so two CHR$ always compare equal.
const CHARACTER_BUFFER: u16 = LBUFF + 64;
const NUMBER_BYTES: u16 = 6;

/// The value of an array or string. A string's `sizes` are its length and the most that it may
/// have; an array's are its numbers of rows and columns.
struct Shape {
    is_dimensioned: bool,
    start: u16,
    sizes: [u16; 2],
}

impl<P: Probe> Context<'_, P> {
    #[inline(always)]
    fn shape(&self, variable: Variable) -> Shape {
        let memory = &self.os.board.memory;
        let word = |offset| memory.word(variable.wrapping_add(offset));
        Shape {
            is_dimensioned: memory[variable] & DIMENSIONED != 0,
            start: memory.word(STARP).wrapping_add(word(2)),
            sizes: [word(4), word(6)],
        }
    }

    /// Copies text into a string from position `first`, which counts from 0, and no further than
    /// `last`. With a `last`, the string does not get shorter.
    pub(super) fn assign_string(
        &mut self,
        string: Variable,
        first: u16,
        last: Option<u16>,
        text: Text,
    ) -> Flow {
        let Shape { is_dimensioned, start, sizes: [length, capacity] } = self.shape(string);
        if !is_dimensioned {
            return Err(Error::DIMENSION.into());
        }
        let count = text.length.min(last.unwrap_or(capacity) - first);
        self.charge(statement::COPY_CHARACTER * count.into());
        self.os.copy(text.address, start.wrapping_add(first), count, self.probe);
        let new_length = (first + count).max(if last.is_some() { length } else { 0 });
        self.os.idle.progress |= new_length != length;
        self.os.board.memory.put_word(string.wrapping_add(4), new_length);
        Ok(())
    }

    /// The number that some text begins with, and its length.
    pub(super) fn parse_number(&mut self, text: Text) -> Option<(Number, usize)> {
        let mut spent = Cycles(0);
        let codes = self.os.board.memory.bytes(text.address, text.length.min(255).into());
        let parsed = Number::parse(codes, &mut spent);
        self.compute(|cycles| *cycles = spent);
        parsed
    }

    /// Makes room at the top of the program's memory, and says where it begins.
    #[inline(always)]
    pub(super) fn reserve(&mut self, bytes: u16) -> Flow<u16> {
        let memory = &mut self.os.board.memory;
        let top = memory.word(STACK_TOP);
        let new_top = top.checked_add(bytes).filter(|&end| end < memory.word(MEMTOP));
        tables::set_stack_top(memory, new_top.ok_or(Error::MEMORY_FULL)?);
        Ok(top)
    }
}

/// `count_ones` takes fifteen instructions where the processor is not known to have one for it.
#[inline(always)]
fn set_bits(word: u16) -> u32 {
    static IN_BYTE: [u8; 256] = {
        let (mut table, mut byte) = ([0; _], 0);
        while byte < table.len() {
            table[byte] = byte.count_ones() as u8;
            byte += 1;
        }
        table
    };
    word.to_le_bytes().into_iter().map(|byte| u32::from(IN_BYTE[usize::from(byte)])).sum()
}

impl Interpreter {
    #[inline(never)]
    pub(super) fn apply<P: Probe>(&mut self, operator: Operator, cx: &mut Context<P>) -> Flow {
        let (value, os) = (self.pop(), &mut *cx.os);
        let angles = if os.board.memory[RADFLG] == 0 { Angles::Radians } else { Angles::Degrees };
        os.counters.square_roots += u64::from(operator == Operator::Sqr);
        os.counters.trig_calls +=
            u64::from(matches!(operator, Operator::Sin | Operator::Cos | Operator::Atn));
        let result = match operator {
            Operator::Negative => value.negated(),
            Operator::Not => Number::from_truth(value.is_zero()),
            Operator::And => Number::from_truth(self.pop().head() & value.head() != 0),
            Operator::Or => Number::from_truth(self.pop().head() | value.head() != 0),
            Operator::Abs => value.abs(),
            Operator::Sgn => value.signum(),
            Operator::Int => cx.compute(|spent| value.floor(spent))?,
            Operator::Power => {
                let base = self.pop();
                cx.compute(|spent| base.power(value, spent))?
            }
            Operator::Rnd => {
                os.idle.progress = true;
                let bits = u16::from_le_bytes([os.board.pokey.random(), os.board.pokey.random()]);
                cx.compute(|spent| Number::from_random(bits, spent))?
            }
            Operator::Fre => {
                let free =
                    os.board.memory.word(MEMTOP).wrapping_sub(os.board.memory.word(STACK_TOP));
                cx.number(free)
            }
            _ => cx
                .compute(|spent| match operator {
                    Operator::Sin => value.sine(angles, spent),
                    Operator::Cos => value.cosine(angles, spent),
                    Operator::Atn => value.arctangent(angles, spent),
                    Operator::Sqr => value.square_root(spent),
                    Operator::Exp => value.exp(spent),
                    Operator::Log => value.log(spent).map(Number::without_log_error),
                    _ => value.log10(spent).map(Number::without_log_error),
                })
                .or(Err(Error::BAD_VALUE))?,
        };
        self.push(result);
        Ok(())
    }

    /// PEEK, or the function for the controllers whose shadow registers begin at `first`.
    #[inline(never)]
    pub(super) fn peek<P: Probe>(&mut self, first: Option<u16>, cx: &mut Context<P>) -> Flow {
        cx.serve_interrupts()?;
        let argument = self.pop();
        let index = cx.integer(argument)?;
        let address = match first {
            Some(_) if index > 255 => return Err(Error::BAD_VALUE.into()),
            Some(first) => first + index,
            None => index,
        };
        self.show_current_line(cx);
        let value = cx.os.load(address);
        // The program's own interrupt routines may change anything.
        cx.os.idle.progress |= !cx.os.idle.polled && cx.os.has_interrupt_routines();
        let stack_top = cx.os.board.memory.word(STACK_TOP);
        if cx.os.begins_to_wait(|| u64::from(self.next) << 16 | u64::from(stack_top)) {
            self.push(argument);
            return Err(Break::Retry);
        }
        self.peeked = address;
        self.push(cx.number(value.into()));
        Ok(())
    }

    pub(super) fn poke<P: Probe>(&mut self, moves: bool, cx: &mut Context<P>) -> Flow {
        let [address, value] = self.pop_all();
        let (address, value) = (cx.integer(address)?, cx.byte(value)?);
        self.store = (address, value, moves.then_some(self.peeked));
        Ok(())
    }

    /// The second half of POKE, so that a register is written in the frame that the beam is in.
    #[inline(never)]
    pub(super) fn finish_poke<P: Probe>(&mut self, cx: &mut Context<P>) -> Flow {
        cx.serve_interrupts()?;
        let (address, value, from) = self.store;
        cx.os.store(address, value, from, cx.probe);
        cx.check_rom()
    }

    #[inline(never)]
    pub(super) fn usr<P: Probe>(&mut self, arguments: u8, cx: &mut Context<P>) -> Flow {
        self.arguments = (0..=arguments).map(|_| cx.integer(self.pop())).collect::<Flow<_>>()?;
        self.show_current_line(cx);
        Err(Break::Call)
    }

    #[inline(never)]
    pub(super) fn usr_result<P: Probe>(&mut self, cx: &mut Context<P>) -> Flow {
        self.push(cx.number(cx.os.board.memory.word(FR0)));
        cx.check_rom()
    }

    /// STMCUR is brought up to date only when the program could look at it.
    fn show_current_line<P: Probe>(&self, cx: &mut Context<P>) {
        cx.os.board.memory.put_word(STMCUR, cx.program.line_of(self.statement).address);
    }

    #[inline(always)]
    pub(super) fn element<P: Probe>(
        &mut self,
        array: Variable,
        subscripts: u8,
        cx: &mut Context<P>,
    ) -> Flow<u16> {
        let column = if subscripts == 2 { cx.integer(self.pop())? } else { 0 };
        let row = cx.integer(self.pop())?;
        let Shape { is_dimensioned, start, sizes: [rows, columns] } = cx.shape(array);
        if !is_dimensioned || row >= rows || column >= columns {
            return Err(Error::DIMENSION.into());
        }
        cx.charge(cost::ELEMENT_FOUND + cost::SUBSCRIPT_BIT * set_bits(row));
        Ok(start.wrapping_add(
            row.wrapping_mul(columns).wrapping_add(column).wrapping_mul(NUMBER_BYTES),
        ))
    }

    /// As on the real machine, the new space is not cleared, and an array's size wraps at 64 KB.
    #[inline(never)]
    pub(super) fn dimension<P: Probe>(
        &mut self,
        variable: Variable,
        subscripts: u8,
        cx: &mut Context<P>,
    ) -> Flow {
        let second = if subscripts == 2 { cx.integer(self.pop())? } else { 0 };
        let first = cx.integer(self.pop())?;
        let kind = cx.os.board.memory[variable];
        let (rows, columns) = (first.wrapping_add(1), second.wrapping_add(1));
        let (sizes, bytes) = match kind & STRING {
            0 => ([rows, columns], rows.wrapping_mul(columns).wrapping_mul(NUMBER_BYTES)),
            _ => ([0, first], first),
        };
        if kind & DIMENSIONED != 0
            || first | second | sizes[0] | sizes[1] | bytes >= 0x8000
            || sizes[1] == 0
        {
            return Err(Error::DIMENSION.into());
        }
        cx.charge(statement::DIM_ROOM + cost::SUBSCRIPT_BIT * set_bits(sizes[0]));
        let top = cx.reserve(bytes)?;
        cx.os.idle.progress = true;
        let memory = &mut cx.os.board.memory;
        let start = memory.word(RUNSTK);
        memory.move_bytes(start, start.wrapping_add(bytes), top.saturating_sub(start).into());
        memory.put_word(RUNSTK, start.wrapping_add(bytes));
        memory.put(variable, kind | DIMENSIONED);
        for (offset, word) in
            [2, 4, 6].into_iter().zip([start.wrapping_sub(memory.word(STARP)), sizes[0], sizes[1]])
        {
            memory.put_word(variable.wrapping_add(offset), word);
        }
        Ok(())
    }

    /// The first position of a substring, counted from 0, and its last if that is given.
    fn bounds<P: Probe>(
        &mut self,
        subscripts: u8,
        limit: u16,
        cx: &mut Context<P>,
    ) -> Flow<(u16, Option<u16>)> {
        if subscripts == 0 {
            return Ok((0, None));
        }
        let last = if subscripts == 2 { Some(cx.integer(self.pop())?) } else { None };
        let (first, end) = (cx.integer(self.pop())?, last.unwrap_or(limit));
        if first == 0 || first > end || end > limit {
            return Err(Error::STRING_LENGTH.into());
        }
        cx.charge(cost::SUBSTRING_FOUND);
        Ok((first - 1, last))
    }

    #[inline(never)]
    pub(super) fn load_string<P: Probe>(
        &mut self,
        string: Variable,
        subscripts: u8,
        cx: &mut Context<P>,
    ) -> Flow {
        let Shape { is_dimensioned, start, sizes: [length, _] } = cx.shape(string);
        let (first, last) = self.bounds(subscripts, length, cx)?;
        if !is_dimensioned {
            return Err(Error::DIMENSION.into());
        }
        self.strings.push(Text {
            address: start.wrapping_add(first),
            length: last.unwrap_or(length) - first,
        });
        Ok(())
    }

    #[inline(never)]
    pub(super) fn store_string<P: Probe>(
        &mut self,
        string: Variable,
        subscripts: u8,
        cx: &mut Context<P>,
    ) -> Flow {
        cx.serve_interrupts()?;
        let text = self.pop_string();
        let (first, last) = self.bounds(subscripts, cx.shape(string).sizes[1], cx)?;
        cx.assign_string(string, first, last, text)
    }

    #[inline(never)]
    pub(super) fn compare_strings<P: Probe>(&mut self, relation: Relation, cx: &mut Context<P>) {
        let texts = [self.pop_string(), self.pop_string()];
        let [right, left] =
            texts.map(|text| cx.os.board.memory.bytes(text.address, text.length.into()));
        let equal = left.iter().zip(right).take_while(|(left, right)| left == right).count();
        self.push(relation.holds(left.cmp(right)));
        cx.charge(cost::EQUAL_CHARACTER * equal as u32);
    }

    #[inline(never)]
    pub(super) fn convert<P: Probe>(&mut self, function: Operator, cx: &mut Context<P>) -> Flow {
        if function <= Operator::Chr {
            let value = self.pop();
            let (address, codes) = match function {
                Operator::Chr => (CHARACTER_BUFFER, vec![cx.integer(value)? as u8]),
                _ => {
                    let digits = cx.compute(|spent| value.format(spent));
                    cx.charge(cost::STR_CHARACTER * digits.len() as u32);
                    (LBUFF, digits)
                }
            };
            cx.os.board.memory.put_bytes(address, &codes);
            self.strings.push(Text { address, length: codes.len() as u16 });
            return Ok(());
        }
        let text = self.pop_string();
        let result = match function {
            Operator::Len => cx.number(text.length),
            Operator::Adr => cx.number(text.address),
            Operator::Asc => cx.number(cx.os.board.memory[text.address].into()),
            _ => cx.parse_number(text).ok_or(Error::NOT_A_NUMBER)?.0,
        };
        self.push(result);
        Ok(())
    }
}
