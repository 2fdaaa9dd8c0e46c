//! Jumps, loops, errors, and the statements that only set something.

use octant_machine::Probe;
use octant_machine::atascii::EOL;
use octant_machine::pokey::{AUDC1, AUDCTL, AUDF1, SKCTL};

use super::{Break, Context, Flow, Interpreter, data};
use crate::basic::Resume;
use crate::basic::code::{Address, COMMAND_LOOP, LoopStart, Program, Variable};
use crate::basic::error::{Error, Unsupported};
use crate::basic::tables::{self, *};
use crate::basic::tokens::Keyword;
use crate::costs::statement as cost;
use crate::hardware::memory::Memory;
use crate::number::Number;
use crate::os::Os;
use crate::os::channel::{Channel, FORCED_READ, ICAX1};
use crate::os::locations::{COLCRS, COLOR0, DSPFLG, ROWCRS};

/// An entry of the run-time stack ends with a header: the loop variable's token or `GOSUB`, the
/// line number, and the statement's offset. A loop's limit and step come before that.
const HEADER_BYTES: u16 = 4;
const LOOP_BYTES: u16 = 12 + HEADER_BYTES;
const GOSUB: u8 = 0;

const NO_TRAP: u16 = 0x8000;
const DEGREES: u8 = 6;

#[derive(Clone, Copy)]
pub enum Ending {
    Ready,
    Stopped,
    Error(Error),
}

#[derive(Clone, Copy)]
struct Entry {
    start: u16,
    kind: u8,
    line: u16,
    offset: u8,
}

impl Entry {
    /// The entry that ends at `top`.
    #[inline(always)]
    fn below(top: u16, memory: &Memory) -> Option<Self> {
        let header = top.checked_sub(HEADER_BYTES).filter(|_| top > memory.word(RUNSTK))?;
        let [kind, low, high, offset] = memory.array(header);
        let start = if kind == GOSUB { header } else { top.checked_sub(LOOP_BYTES)? };
        Some(Self { start, kind, line: u16::from_le_bytes([low, high]), offset })
    }
}

impl<P: Probe> Context<'_, P> {
    /// The innermost entry that is a GOSUB's or is `wanted`. Each loop passed on the way costs.
    #[inline(always)]
    fn find_entry(&mut self, wanted: u8) -> Option<Entry> {
        let mut top = self.os.board.memory.word(STACK_TOP);
        loop {
            let entry = Entry::below(top, &self.os.board.memory)?;
            if entry.kind == wanted || entry.kind == GOSUB {
                return Some(entry);
            }
            self.charge(cost::POP_FOR);
            top = entry.start;
        }
    }

    /// Where to go on after the statement that made an entry.
    #[inline(always)]
    fn after(&mut self, entry: Entry) -> Flow<Address> {
        let keywords: &[_] =
            if entry.kind == GOSUB { &[Keyword::Gosub, Keyword::On] } else { &[Keyword::For] };
        let (next, cycles) = self.program.after(entry.line, entry.offset, keywords);
        self.charge(cycles);
        Ok(next.ok_or(Error::LINE_DELETED)?)
    }

    #[inline(always)]
    fn drop_to(&mut self, top: u16) {
        tables::set_stack_top(&mut self.os.board.memory, top);
    }

    fn set(&mut self, address: u16, value: u8) {
        self.os.idle.progress |=
            std::mem::replace(&mut self.os.board.memory[address], value) != value;
    }

    #[inline(always)]
    fn write_pokey(&mut self, register: u8, value: u8) {
        self.os.idle.progress |= self.os.board.write_pokey(register, value);
    }

    fn set_word(&mut self, address: u16, value: u16) {
        (address..).zip(value.to_le_bytes()).for_each(|(address, byte)| self.set(address, byte));
    }
}

impl Interpreter {
    #[inline(always)]
    pub(super) fn go_to<P: Probe>(
        &mut self,
        number: u16,
        may_loop: bool,
        cx: &mut Context<P>,
    ) -> Flow {
        let (index, cycles) = cx.program.search(number);
        cx.charge(cycles);
        let line = &cx.program.lines[index];
        if line.number != number {
            return Err(Error::NO_SUCH_LINE.into());
        }
        cx.os.counters.iterations += u64::from(may_loop && line.code < self.next);
        self.next = line.code;
        Ok(())
    }

    #[inline(never)]
    pub(super) fn call<P: Probe>(&mut self, cx: &mut Context<P>) -> Flow {
        cx.charge(cost::PUSH);
        let address = cx.reserve(HEADER_BYTES)?;
        self.write_header(address, GOSUB, cx);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn return_from_call<P: Probe>(&mut self, cx: &mut Context<P>) -> Flow {
        let entry = cx.find_entry(GOSUB);
        cx.drop_to(entry.map_or(cx.os.board.memory.word(RUNSTK), |entry| entry.start));
        self.next = cx.after(entry.ok_or(Error::RETURN_WITHOUT_GOSUB)?)?;
        Ok(())
    }

    /// An earlier loop of the same variable is forgotten, with all those inside it.
    #[inline(never)]
    pub(super) fn start_loop<P: Probe>(
        &mut self,
        token: u8,
        has_step: bool,
        cx: &mut Context<P>,
    ) -> Flow {
        let step = if has_step { self.pop() } else { Number::ONE };
        let limit = self.pop();
        match cx.find_entry(token) {
            Some(Entry { kind: GOSUB, .. }) => cx.charge(cost::POP_GOSUB),
            Some(earlier) => {
                cx.charge(cost::POP_FOR);
                cx.drop_to(earlier.start);
            }
            None => {}
        }
        let start = cx.reserve(LOOP_BYTES)?;
        cx.put_number(start, limit);
        cx.put_number(start + 6, step);
        self.write_header(start + LOOP_BYTES - HEADER_BYTES, token, cx);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn repeat_loop<P: Probe>(
        &mut self,
        token: u8,
        variable: Variable,
        usual: &Option<LoopStart>,
        next: &mut Address,
        cx: &mut Context<P>,
    ) -> Flow {
        let entry = cx.find_entry(token);
        let Some(entry) = entry.filter(|entry| entry.kind != GOSUB) else {
            cx.drop_to(entry.map_or(cx.os.board.memory.word(RUNSTK), |entry| entry.start));
            return Err(Error::NEXT_WITHOUT_FOR.into());
        };
        cx.os.counters.iterations += 1;
        let memory = &cx.os.board.memory;
        let (value, step) = (memory.variable(variable), memory.number(entry.start + 6));
        let value = cx.compute(|spent| value.add(step, spent))?;
        cx.put_variable(variable, value);
        let limit = cx.os.board.memory.number(entry.start);
        let order = cx.compute(|spent| value.compare(limit, spent))?;
        if if step.is_negative() { order.is_lt() } else { order.is_gt() } {
            cx.drop_to(entry.start);
        } else {
            cx.charge(cost::NEXT_AGAIN);
            cx.drop_to(entry.start + LOOP_BYTES);
            *next = match usual {
                Some(start) if (start.line, start.offset) == (entry.line, entry.offset) => {
                    cx.charge(start.search);
                    start.body.get()
                }
                _ => cx.after(entry)?,
            };
        }
        Ok(())
    }

    fn write_header<P: Probe>(&self, address: u16, kind: u8, cx: &mut Context<P>) {
        let [low, high] = cx.program.line_of(self.statement).number.to_le_bytes();
        let header = [kind, low, high, cx.program.statements[usize::from(self.statement)].offset];
        cx.os.idle.progress |= cx.os.board.memory.array(address) != header;
        cx.os.board.memory.put_array(address, header);
    }

    #[inline(never)]
    pub(super) fn execute<P: Probe>(&mut self, keyword: Keyword, cx: &mut Context<P>) -> Flow {
        match keyword {
            Keyword::Position => {
                let [column, row] = self.pop_all();
                let column = cx.integer(column)?;
                cx.os.board.memory.put_word(COLCRS, column);
                cx.os.board.memory[ROWCRS] = cx.byte(row)?;
            }
            Keyword::Plot => cx.os.put(Channel::SCREEN, cx.os.board.memory[COLOR], cx.probe)?,
            Keyword::Color => {
                let colour = cx.integer(self.pop())?;
                cx.set(COLOR, colour as u8);
            }
            Keyword::Gosub => {
                let number = cx.positive(self.pop())?;
                self.go_to(number, false, cx)?;
            }
            Keyword::Setcolor => {
                let [register, hue, luminance] = self.pop_all();
                let register = Some(cx.byte(register)?)
                    .filter(|&register| register < 5)
                    .ok_or(Error::BAD_VALUE)?;
                let colour = (cx.integer(hue)? << 4).wrapping_add(cx.integer(luminance)?);
                cx.set(COLOR0 + u16::from(register), colour as u8);
            }
            Keyword::Sound => self.sound(cx)?,
            Keyword::Trap => {
                let line = cx.integer(self.pop())?;
                cx.set_word(TRAPLN, line);
            }
            Keyword::Restore => {
                let line = cx.positive(self.pop())?;
                data::restore(cx.os, line);
            }
            Keyword::Deg => cx.set(RADFLG, DEGREES),
            Keyword::Rad => cx.set(RADFLG, 0),
            Keyword::Pop => {
                let memory = &cx.os.board.memory;
                if let Some(entry) = Entry::below(memory.word(STACK_TOP), memory) {
                    cx.charge(if entry.kind == GOSUB { cost::POP_GOSUB } else { cost::POP_FOR });
                    cx.drop_to(entry.start);
                }
            }
            _ => return self.execute_command(keyword, cx.program, cx.os),
        }
        Ok(())
    }

    /// A volume above 15 adds to the distortion, as the ROM does not check.
    fn sound<P: Probe>(&mut self, cx: &mut Context<P>) -> Flow {
        cx.serve_interrupts()?;
        let [voice, pitch, distortion, volume] = self.pop_all();
        let voice = Some(cx.byte(voice)?).filter(|&voice| voice < 4).ok_or(Error::BAD_VALUE)?;
        cx.write_pokey(AUDCTL, 0);
        cx.write_pokey(SKCTL, 3);
        let pitch = cx.integer(pitch)?;
        cx.write_pokey(AUDF1 + 2 * voice, pitch as u8);
        let control = (cx.integer(distortion)? << 4).wrapping_add(cx.integer(volume)?);
        cx.write_pokey(AUDC1 + 2 * voice, control as u8);
        Ok(())
    }

    /// The statements that start, stop or erase the program.
    #[cold]
    fn execute_command(&mut self, keyword: Keyword, program: &Program, os: &mut Os) -> Flow {
        os.idle.progress = true;
        self.io.entering &= matches!(keyword, Keyword::Clr | Keyword::Cont);
        match keyword {
            Keyword::Run => self.next = self.start(program, os),
            Keyword::Clr => clear_variables(os),
            Keyword::Cont if program.line_of(self.statement).number == DIRECT_LINE => {
                let stopped = program.search(os.board.memory.word(STOPLN)).0;
                let line = program.lines[..program.lines.len() - 1].get(stopped + 1);
                self.next = line.map_or(self.next, |line| line.code);
            }
            Keyword::End => {
                silence_and_close(os);
                self.note_stop(program, os);
                return Err(self.finish(Ending::Ready, program, os));
            }
            Keyword::Stop => {
                self.note_stop(program, os);
                return Err(self.finish(Ending::Stopped, program, os));
            }
            Keyword::New => {
                silence_and_close(os);
                tables::erase_program(&mut os.board.memory);
                self.sites = Default::default();
                return Err(Break::Recompile(Resume::Ready));
            }
            Keyword::Bye => return Err(Break::Ended),
            Keyword::Dos => return Err(Break::Unsupported(Unsupported::Dos)),
            _ => {}
        }
        Ok(())
    }

    /// What RUN does. Gives the address of the first line.
    pub fn start(&mut self, program: &Program, os: &mut Os) -> Address {
        silence_and_close(os);
        os.board.clock.charge(cost::RUN);
        clear_variables(os);
        let memory = &mut os.board.memory;
        memory.put_word(STOPLN, 0);
        memory.put_word(TRAPLN, NO_TRAP);
        memory[RADFLG] = 0;
        self.io.entering = false;
        if program.lines.len() > 1 {
            program.lines[0].code
        } else {
            program.code.len() as Address - 1
        }
    }

    /// Jumps to the TRAP's line if there is one, and otherwise stops the program.
    #[cold]
    pub fn raise(&mut self, error: Error, program: &Program, os: &mut Os) -> Break {
        os.board.clock.charge(cost::ERROR);
        os.idle.progress = true;
        self.abandon_statement(error, os);
        self.note_stop(program, os);
        if error == Error::BREAK {
            return self.finish(Ending::Stopped, program, os);
        }
        let memory = &mut os.board.memory;
        memory[DSPFLG] = 0;
        let trap = memory.word(TRAPLN);
        if trap >= NO_TRAP {
            return self.finish(Ending::Error(error), program, os);
        }
        memory.put_word(TRAPLN, trap | NO_TRAP);
        memory[ERRSAVE] = error.0;
        let context = &mut Context { program, os, probe: &mut octant_machine::NoProbe };
        self.go_to(trap, false, context).err().unwrap_or(Break::Pause)
    }

    fn note_stop(&self, program: &Program, os: &mut Os) {
        let number = program.line_of(self.statement).number;
        if number < DIRECT_LINE {
            os.board.memory.put_word(STOPLN, number);
        }
    }

    /// The run is over, unless the program has arranged for lines to be typed to BASIC: by ENTER,
    /// or by making the editor read the screen without waiting for RETURN.
    #[cold]
    pub(super) fn finish(&mut self, ending: Ending, program: &Program, os: &mut Os) -> Break {
        let types_to_itself = os.board.memory[Channel::EDITOR.field(ICAX1)] & FORCED_READ != 0;
        let number = program.line_of(self.statement).number;
        let place = if number < DIRECT_LINE { format!(" AT LINE {number}") } else { String::new() };
        let message = match ending {
            Ending::Ready if self.io.entering => String::new(),
            Ending::Error(error) if !types_to_itself => return Break::Failed(error),
            _ if !types_to_itself => return Break::Ended,
            Ending::Ready => "\nREADY\n".to_owned(),
            Ending::Stopped => format!("\nSTOPPED {place}\n"),
            Ending::Error(error) => format!("\nERROR-   {}{place}\n", error.0),
        };
        self.pending = message.bytes().map(|code| if code == b'\n' { EOL } else { code }).collect();
        (self.channel, self.next) = (Channel::EDITOR, COMMAND_LOOP);
        Break::Pause
    }
}

/// What RUN, END and NEW do first. STOP and errors leave the files open and the voices sounding.
fn silence_and_close(os: &mut Os) {
    (AUDC1..AUDCTL).rev().for_each(|register| _ = os.board.write_pokey(register, 0));
    Channel::all().skip(1).for_each(|channel| os.release(channel));
}

/// What CLR does.
pub fn clear_variables(os: &mut Os) {
    let memory = &mut os.board.memory;
    let start = memory.word(VVTP);
    let values = memory.bytes_mut(start, memory.word(STMTAB).saturating_sub(start).into());
    let values = values.as_chunks_mut::<8>().0;
    for value in &mut *values {
        *value = [value[0] & !DIMENSIONED, value[1], 0, 0, 0, 0, 0, 0];
    }
    os.board.clock.charge(cost::CLR + cost::CLR_VARIABLE * values.len() as u32);
    memory.put_word(RUNSTK, memory.word(STARP));
    tables::set_stack_top(memory, memory.word(STARP));
    data::restore(os, 0);
}
