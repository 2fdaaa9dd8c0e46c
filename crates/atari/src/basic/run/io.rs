//! The statements that use a channel, and the loop that takes typed lines.

use std::sync::Arc;

use octant_machine::Probe;
use octant_machine::atascii::EOL;

use super::control::{self, Ending};
use super::{Break, Context, Flow, Interpreter};
use crate::basic::code::{COMMAND_LOOP, IoOp, Text};
use crate::basic::error::Error;
use crate::basic::list::Listing;
use crate::basic::tables::{self, COLOR, DIRECT_LINE, PTABW, Tables};
use crate::basic::tokens::Keyword;
use crate::basic::{Resume, syntax};
use crate::costs::statement as cost;
use crate::os::Os;
use crate::os::channel::{self, Channel};
use crate::os::locations::{ATACHR, DSPFLG, LBUFF};
use crate::os::serial::SHORT_GAPS;
use crate::os::status::{Status, Unfinished};

const LONGEST_RECORD: u16 = 255;
/// Where a device's name is put to be opened, clear of what STR$ and CHR$ return.
const NAME_BUFFER: u16 = LBUFF + 80;
const LONGEST_NAME: u16 = 40;

#[derive(Clone, Default, Hash)]
pub struct State {
    /// Characters that this PRINT has sent, and the column of its next tab stop.
    column: u8,
    tab_stop: u8,
    prompts: bool,
    /// Whether the pending text is a listing.
    listing: bool,
    /// The rest of the line that INPUT read.
    next_field: Option<u16>,
    /// Whether commands come from the file that ENTER opened.
    pub entering: bool,
}

impl<P: Probe> Context<'_, P> {
    fn set_command(&mut self, channel: Channel, command: u8, buffer: Text) {
        let memory = &mut self.os.board.memory;
        memory[channel.field(channel::ICCOM)] = command;
        memory.put_word(channel.field(channel::ICBAL), buffer.address);
        memory.put_word(channel.field(channel::ICBLL), buffer.length);
    }

    /// A command that takes a device's name and two auxiliary bytes.
    fn set_named_command(
        &mut self,
        channel: Channel,
        command: u8,
        auxiliary: [u8; 2],
        name: &[u8],
    ) {
        let memory = &mut self.os.board.memory;
        memory.put_bytes(NAME_BUFFER, name);
        memory[NAME_BUFFER + name.len() as u16] = EOL;
        memory.put_array(channel.field(channel::ICAX1), auxiliary);
        self.set_command(channel, command, Text { address: NAME_BUFFER, length: LONGEST_RECORD });
    }

    fn set_read(&mut self, channel: Channel, command: u8, length: u16) {
        self.set_command(channel, command, Text { address: LBUFF, length });
    }
}

impl Interpreter {
    #[inline(never)]
    pub(super) fn step_io<P: Probe>(&mut self, op: IoOp, cx: &mut Context<P>) -> Flow {
        match op {
            IoOp::Select { editor_allowed } => {
                // Only the low four bits count, so `#16` is the editor, without INPUT's prompt.
                let number = cx.positive(self.pop())? as u8;
                let channel =
                    Channel::from_offset(number << 4).filter(|_| editor_allowed || number != 0);
                self.channel = channel.ok_or(Error::BAD_CHANNEL)?;
                self.io.prompts = number == 0;
            }
            IoOp::SelectEditor => (self.channel, self.io.prompts) = (Channel::EDITOR, true),
            IoOp::Prepare(keyword) => self.prepare(keyword, cx)?,
            IoOp::Transfer { may_fail } => match cx.os.cio(self.channel, 0, cx.probe) {
                Err(Unfinished::Failed(_)) if may_fail => {}
                result => _ = result?,
            },
            IoOp::Field { offset, is_word } => {
                let word = cx.os.board.memory.word(self.channel.field(offset));
                self.push(cx.number(if is_word { word } else { word & 0xFF }));
            }
            IoOp::Received => self.push(cx.number(cx.os.board.memory[LBUFF].into())),
            IoOp::StartPrint => (self.io.column, self.io.tab_stop) = (0, cx.os.board.memory[PTABW]),
            IoOp::PrintNumber => {
                let number = self.pop();
                self.print(&cx.compute(|spent| number.format_for_print(spent)));
            }
            IoOp::PrintString => {
                let text = self.pop_string();
                self.print(cx.os.board.memory.bytes(text.address, text.length.into()));
            }
            IoOp::PrintTab => self.tab(cx.os.board.memory[PTABW]),
            IoOp::PrintEndOfLine => self.print(&[EOL]),
            IoOp::Put => {
                let code = cx.integer(self.pop())?;
                self.print(&[code as u8]);
            }
            IoOp::List { numbers } => self.list(numbers, cx)?,
            IoOp::Save => self.print(&tables::to_save_file(&cx.os.board.memory)),
            IoOp::Flush => self.flush(cx)?,
            IoOp::Prompt { first } => {
                if !first && self.io.next_field.is_some() {
                    self.next += 2;
                } else {
                    self.pending.extend(self.io.prompts.then_some(b'?'));
                    self.io.next_field = Some(LBUFF);
                    cx.set_read(self.channel, channel::GET_RECORD, LONGEST_RECORD);
                }
            }
            IoOp::Input(variable) => {
                self.io.next_field =
                    cx.assign_field(variable, self.io.next_field.unwrap_or(LBUFF), true)?;
            }
            IoOp::LoadProgram { runs } => return self.load_program(runs, cx),
            IoOp::Enter => (self.io.entering, self.next) = (true, COMMAND_LOOP),
            IoOp::Command => return self.command(cx),
        }
        Ok(())
    }

    fn prepare<P: Probe>(&mut self, keyword: Keyword, cx: &mut Context<P>) -> Flow {
        use Keyword::*;
        match keyword {
            Graphics | Drawto | Locate => self.channel = Channel::SCREEN,
            List | Enter | Load | Save | Run | Lprint | Csave | Cload => {
                self.channel = Channel::SYSTEM
            }
            _ => {}
        }
        let channel = self.channel;
        match keyword {
            Drawto => {
                let memory = &mut cx.os.board.memory;
                memory[ATACHR] = memory[COLOR];
                memory
                    .put_array(channel.field(channel::ICAX1), [channel::READ | channel::WRITE, 0]);
                memory[channel.field(channel::ICCOM)] = channel::DRAW;
            }
            Get | Locate => cx.set_read(channel, channel::GET_BYTES, 1),
            Close => cx.set_read(channel, channel::CLOSE, 0),
            Note => cx.set_read(channel, channel::NOTE, 0),
            Status => cx.os.board.memory[channel.field(channel::ICCOM)] = channel::STATUS,
            Point => {
                let [sector, byte] = self.pop_all();
                let ([low, high], byte) =
                    (cx.positive(sector)?.to_le_bytes(), cx.positive(byte)? as u8);
                cx.os.board.memory.put_array(channel.field(channel::ICAX3), [low, high, byte]);
                cx.set_read(channel, channel::POINT, 0);
            }
            Graphics => {
                cx.os.close(channel, cx.probe)?;
                cx.charge(crate::costs::system::CIO);
                let mode = cx.integer(self.pop())? as u8;
                let options = mode & 0xF0 ^ (channel::TEXT_WINDOW | channel::READ | channel::WRITE);
                cx.set_named_command(channel, channel::OPEN, [options, mode], b"S:");
            }
            Open | Xio => {
                let [first, second] = self.pop_all();
                let command =
                    if keyword == Xio { cx.positive(self.pop())? as u8 } else { channel::OPEN };
                let auxiliary = [cx.positive(first)? as u8, cx.positive(second)? as u8];
                let name = self.pop_name(cx);
                cx.set_named_command(channel, command, auxiliary, &name);
            }
            _ => {
                cx.os.release(channel);
                let (auxiliary, name) = match keyword {
                    Lprint => ([channel::WRITE, 0], b"P:".to_vec()),
                    Csave => ([channel::WRITE, SHORT_GAPS], b"C:".to_vec()),
                    Cload => ([channel::READ, SHORT_GAPS], b"C:".to_vec()),
                    List | Save => ([channel::WRITE, 0], self.pop_name(cx)),
                    _ => ([channel::READ, 0], self.pop_name(cx)),
                };
                cx.set_named_command(channel, channel::OPEN, auxiliary, &name);
            }
        }
        Ok(())
    }

    fn pop_name<P: Probe>(&mut self, cx: &Context<P>) -> Vec<u8> {
        let name = self.pop_string();
        cx.os.board.memory.bytes(name.address, name.length.min(LONGEST_NAME).into()).to_vec()
    }

    fn print(&mut self, codes: &[u8]) {
        self.io.column = self.io.column.wrapping_add(codes.len() as u8);
        self.pending.extend(codes);
    }

    /// A comma leaves two spaces at least. Columns count from the start of the PRINT, not the row.
    fn tab(&mut self, width: u8) {
        let io = &mut self.io;
        while io.column.wrapping_add(1) >= io.tab_stop {
            let wrapped;
            (io.tab_stop, wrapped) = io.tab_stop.overflowing_add(width);
            if wrapped || width == 0 {
                break;
            }
        }
        let spaces = io.tab_stop.saturating_sub(io.column);
        self.print(&[b' '; 255][..spaces.into()]);
    }

    fn flush<P: Probe>(&mut self, cx: &mut Context<P>) -> Flow {
        while let Some(&code) = self.pending.front() {
            if cx.os.board.clock.must_pause() {
                return Err(Break::Retry);
            }
            cx.os.put(self.channel, code, cx.probe)?;
            cx.charge(cost::PRINT_CHARACTER);
            self.pending.pop_front();
        }
        if std::mem::take(&mut self.io.listing) {
            cx.os.board.memory[DSPFLG] = 0;
        }
        Ok(())
    }

    fn list<P: Probe>(&mut self, numbers: u8, cx: &mut Context<P>) -> Flow {
        let last = if numbers > 0 { cx.positive(self.pop())? } else { DIRECT_LINE - 1 };
        let first = if numbers > 1 { cx.positive(self.pop())? } else { last * u16::from(numbers) };
        let (tables, mut listing) = (Tables::read(&cx.os.board.memory), Listing::default());
        for (_, line) in tables.lines.range(first..).take_while(|&(&number, _)| number <= last) {
            listing.add_line(line, &tables.names);
        }
        cx.charge(listing.spent);
        self.print(&listing.text);
        // Control characters in strings are to be shown, and not executed.
        cx.os.board.memory[DSPFLG] = 1;
        self.io.listing = true;
        Ok(())
    }

    #[cold]
    fn load_program<P: Probe>(&mut self, runs: bool, cx: &mut Context<P>) -> Flow {
        let wanted =
            |file: &[u8]| tables::save_file_length(file).unwrap_or(tables::SAVE_HEADER_BYTES);
        while self.pending.len() < wanted(self.pending.make_contiguous()) {
            cx.set_read(self.channel, channel::GET_BYTES, 1);
            self.pending.push_back(cx.os.cio(self.channel, 0, cx.probe)?.byte);
        }
        let file = Vec::from(std::mem::take(&mut self.pending));
        cx.os.release(self.channel);
        tables::load_save_file(&mut cx.os.board.memory, &file)?;
        control::clear_variables(cx.os);
        self.sites = Arc::default();
        Err(Break::Recompile(if runs { Resume::Run } else { Resume::Ready }))
    }

    #[cold]
    fn command<P: Probe>(&mut self, cx: &mut Context<P>) -> Flow {
        let channel = if self.io.entering { Channel::SYSTEM } else { Channel::EDITOR };
        cx.set_read(channel, channel::GET_RECORD, LONGEST_RECORD);
        match cx.os.cio(channel, 0, cx.probe) {
            Err(Unfinished::Failed(Status::END_OF_FILE)) if self.io.entering => {
                cx.os.release(channel);
                self.io.entering = false;
                return Err(self.finish(Ending::Ready, cx.program, cx.os));
            }
            result => _ = result?,
        }
        let memory = &mut cx.os.board.memory;
        let length = memory.word(channel.field(channel::ICBLL)).saturating_sub(1);
        let text = memory.bytes(LBUFF, length.into()).to_vec();
        cx.os.board.clock.charge(cost::ENTER_CHARACTER * length.into());
        (self.channel, self.next) = (Channel::EDITOR, COMMAND_LOOP);
        if text.trim_ascii().is_empty() {
            return Ok(());
        }
        let mut tables = Tables::read(memory);
        let line = syntax::parse(&text, &text, &mut tables.names);
        if line.fault.is_some() {
            let mut listing = Listing::default();
            listing.add_line(&line.tokens, &tables.names);
            self.print(&listing.text);
        }
        tables.enter(line.number, line.tokens);
        tables.write(memory)?;
        if self.sites.contains_key(&line.number) {
            Arc::make_mut(&mut self.sites).remove(&line.number);
        }
        let executes = line.number == DIRECT_LINE && line.fault.is_none();
        Err(Break::Recompile(if executes { Resume::DirectLine } else { Resume::Commands }))
    }

    /// Drops what a statement that has failed leaves behind.
    pub(super) fn abandon_statement(&mut self, error: Error, os: &mut Os) {
        if error.0 >= 128 && self.channel == Channel::SYSTEM {
            os.release(Channel::SYSTEM);
        }
        self.depth = 0;
        self.strings.clear();
        self.pending.clear();
        self.io = State::default();
    }
}
