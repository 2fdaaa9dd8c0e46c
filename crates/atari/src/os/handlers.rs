//! The routines of the device handlers, by their addresses: the system's, and calls to a program's.

use octant_machine::Probe;
use octant_machine::atascii::EOL;

use super::channel::*;
use super::codes::is_control;
use super::idle::Wait;
use super::locations::*;
use super::screen::modes::Request;
use super::serial::CassetteStage;
use super::status::{Io, Reply, Status, Unfinished};
use super::{HandlerCall, LineInput, Os, keyboard, rom, serial};
use crate::costs::{Cycles, cassette, system as cost};

/// The bell warns when typing reaches this column of a logical line.
const NEARLY_FULL: u8 = 113;

impl Os {
    /// Calls the routine at an address. If that is the program's own, the processor must run it
    /// before this is called again.
    #[inline]
    pub(super) fn call_routine<P: Probe>(
        &mut self,
        address: u16,
        channel: Channel,
        byte: u8,
        probe: &mut P,
    ) -> Io<Reply> {
        if rom::is_unpatched(&self.board.memory, address)
            && let Some(result) = self.run_system_routine(address, channel, byte, probe)
        {
            return result;
        }
        match self.handler_result.take() {
            Some(Reply { status, .. }) if status.is_error() => Err(status.into()),
            Some(reply) => Ok(reply),
            None => {
                let transferred = std::mem::take(&mut self.transferred);
                self.handler_call = Some(HandlerCall { address, channel, byte, transferred });
                Err(Unfinished::Pending)
            }
        }
    }

    /// Takes the result of the program's own routine.
    pub fn finish_handler_call(&mut self, call: HandlerCall, reply: Reply) {
        (self.handler_result, self.transferred) = (Some(reply), call.transferred);
    }

    /// `None` if no handler has a routine at the address.
    #[inline]
    pub fn run_system_routine<P: Probe>(
        &mut self,
        address: u16,
        channel: Channel,
        byte: u8,
        probe: &mut P,
    ) -> Option<Io<Reply>> {
        self.idle.progress = true;
        let done = |result: Io<()>| Some(result.map(|()| Reply::success(byte)));
        match address {
            rom::EDITOR_PUT => done(self.editor_put(byte, probe)),
            rom::SCREEN_PUT => {
                done(self.check_keys(byte != EOL).and_then(|()| self.screen(probe).put(byte)))
            }
            rom::SCREEN_SPECIAL => done(self.draw(probe)),
            rom::EDITOR_GET => Some(self.editor_get(probe).map(Reply::success)),
            rom::SCREEN_GET => Some(self.screen(probe).get().map(Reply::success)),
            rom::KEYBOARD_GET => Some(self.keyboard_get(probe).map(Reply::success)),
            rom::DISK_GET => {
                self.board.clock.charge(cost::DISK_BYTE);
                Some(self.disk.get(channel).map_err(Unfinished::from))
            }
            _ => done(self.run_other_routine(address, channel, byte, probe)?),
        }
    }

    #[inline(never)]
    fn run_other_routine<P: Probe>(
        &mut self,
        address: u16,
        channel: Channel,
        byte: u8,
        probe: &mut P,
    ) -> Option<Io<()>> {
        let [options, mode] = self.board.memory.array(ZIOCB + ICAX1);
        let request = |mode| Request {
            mode,
            window: options & TEXT_WINDOW != 0,
            keep_picture: options & KEEP_PICTURE != 0,
        };
        Some(match address {
            rom::SCREEN_OPEN if mode & 15 != 0 => self.screen(probe).open(request(mode)),
            rom::SCREEN_OPEN | rom::EDITOR_OPEN => self.screen(probe).open(Request::TEXT),
            rom::SET_MODE if byte < 16 => self.screen(probe).open(request(byte)),
            rom::SET_MODE => Err(Status::BAD_MODE.into()),
            rom::SCREEN_CLOSE => self.screen(probe).close(),
            rom::CLEAR => {
                self.screen(probe).clear_screen();
                Ok(())
            }
            rom::BELL => self.delay(probe, |os| os.delays.add_clicks(cost::BELL_CLICKS)),
            rom::CLICK => self.delay(probe, |os| os.delays.add_clicks(1)),

            rom::PRINTER_PUT if byte != EOL => Ok(()),
            rom::PRINTER_OPEN | rom::PRINTER_STATUS | rom::PRINTER_PUT | rom::SERIAL_IO => {
                Err(serial::time_out(&mut self.board).into())
            }
            rom::DISK_IO => {
                serial::address_disk(&mut self.board.memory);
                Err(serial::time_out(&mut self.board).into())
            }
            rom::OPEN_CASSETTE_INPUT => {
                self.board.memory[ZIOCB + ICAX1] = READ;
                self.open_cassette(probe)
            }
            rom::CASSETTE_OPEN => self.open_cassette(probe),
            rom::CASSETTE_PUT => {
                self.use_cassette(probe, |os| os.cassette.put(&mut os.board, &mut os.delays))
            }
            rom::CASSETTE_CLOSE => {
                self.use_cassette(probe, |os| os.cassette.close(&mut os.board, &mut os.delays))
            }
            rom::CASSETTE_GET | rom::READ_BLOCK => self
                .use_cassette(probe, |os| os.delays.add_silence(cassette::TIMEOUT, &os.board))
                .and(Err(Status::TIMEOUT.into())),

            rom::DISK_OPEN..=rom::DISK_SPECIAL => {
                self.run_disk_routine(address, channel, byte).map_err(Unfinished::from)
            }
            rom::SUCCEED | rom::PRINTER_CLOSE | rom::CASSETTE_STATUS => Ok(()),
            rom::NO_FUNCTION | rom::PRINTER_NO_FUNCTION | rom::CASSETTE_NO_FUNCTION => {
                Err(Status::NOT_IMPLEMENTED.into())
            }
            rom::NOT_OPEN => Err(Status::NOT_OPEN.into()),
            _ => return None,
        })
    }

    /// BREAK ends a write to the screen, and the pause key holds up one that `plots`.
    #[inline]
    fn check_keys(&mut self, plots: bool) -> Io<()> {
        keyboard::take_break(&mut self.board.memory)?;
        if self.board.memory[SSFLAG] != 0 && plots {
            self.idle.begin_wait(Wait::Pause);
            return Err(Unfinished::Pending);
        }
        Ok(())
    }

    #[inline(never)]
    fn draw<P: Probe>(&mut self, probe: &mut P) -> Io<()> {
        match self.board.memory[ZIOCB + ICCOM] {
            command @ (DRAW | FILL) => {
                let clock = &self.board.clock;
                let passes_events = !P::ON && command == DRAW && self.interrupts_ignore_picture();
                let ahead = if passes_events { clock.surely_before_deadline() } else { Cycles(0) };
                self.screen(probe).draw_line(command == FILL, ahead)
            }
            _ => Err(Status::BAD_COMMAND.into()),
        }
    }

    fn editor_put<P: Probe>(&mut self, code: u8, probe: &mut P) -> Io<()> {
        if self.delays.is_empty() {
            let mut screen = self.screen(probe);
            screen.ensure_text_screen()?;
            screen.scroll_finely_before(code)?;
            self.check_keys(!is_control(code))?;
            self.transcript.push(code);
            if !self.screen(probe).edit(code)? {
                return Ok(());
            }
            self.delays.add_clicks(cost::BELL_CLICKS);
        }
        self.delays.finish(&mut self.board, probe)
    }

    /// Lets a line be typed and edited, and then hands over what is on the screen. A forced read
    /// takes the line at the cursor at once, which is how a program types to itself.
    #[inline(never)]
    fn editor_get<P: Probe>(&mut self, probe: &mut P) -> Io<u8> {
        self.screen(probe).ensure_text_screen()?;
        loop {
            match &mut self.line_input {
                LineInput::Entered(line) => {
                    self.board.clock.charge(cost::EDITOR_CONTROL);
                    let code = line.pop_front();
                    if code.is_none() {
                        self.line_input = LineInput::None;
                    }
                    return Ok(code.unwrap_or(EOL));
                }
                LineInput::None => {
                    self.screen(probe).start_line()?;
                    self.line_input = LineInput::Typing;
                }
                LineInput::Typing => match self.keyboard_get(probe) {
                    Ok(EOL) => {
                        self.line_input = LineInput::Entered(self.screen(probe).finish_line()?);
                    }
                    Ok(code) => {
                        let rings = self.screen(probe).edit(code)?;
                        if rings || self.board.memory[LOGCOL] == NEARLY_FULL {
                            self.delays.add_clicks(cost::BELL_CLICKS);
                        }
                    }
                    Err(Unfinished::Pending) => return Err(Unfinished::Pending),
                    failed => {
                        self.line_input = LineInput::None;
                        return failed;
                    }
                },
            }
        }
    }

    #[inline(never)]
    fn keyboard_get<P: Probe>(&mut self, probe: &mut P) -> Io<u8> {
        self.keyboard.get(&mut self.board, &mut self.idle, &mut self.delays, probe)
    }

    /// Does something once, and is then pending until the delays that it added are over.
    fn delay<P: Probe>(&mut self, probe: &mut P, start: impl FnOnce(&mut Self)) -> Io<()> {
        if self.delays.is_empty() {
            start(self);
        }
        self.delays.finish(&mut self.board, probe)
    }

    fn open_cassette<P: Probe>(&mut self, probe: &mut P) -> Io<()> {
        if self.cassette.stage == CassetteStage::Idle {
            self.cassette.ask_for_tape(&self.board, &mut self.delays)?;
        }
        let result = self.start_tape(probe);
        if result != Err(Unfinished::Pending) {
            self.cassette.stage = CassetteStage::Idle;
        }
        result
    }

    fn start_tape<P: Probe>(&mut self, probe: &mut P) -> Io<()> {
        if self.cassette.stage == CassetteStage::AwaitingKey {
            self.keyboard_get(probe)?;
            self.cassette.run_leader(&mut self.board, &mut self.delays);
        }
        self.wait_for_tape(probe)
    }

    fn use_cassette<P: Probe>(&mut self, probe: &mut P, start: impl FnOnce(&mut Self)) -> Io<()> {
        if self.delays.is_empty() {
            start(self);
            if self.delays.is_empty() {
                return Ok(());
            }
        }
        self.wait_for_tape(probe).map(|()| serial::end_transfer(&mut self.board))
    }

    fn wait_for_tape<P: Probe>(&mut self, probe: &mut P) -> Io<()> {
        if let Err(status) = keyboard::take_break(&mut self.board.memory) {
            self.delays.clear();
            serial::end_transfer(&mut self.board);
            return Err(status.into());
        }
        self.delays.finish(&mut self.board, probe)
    }

    fn run_disk_routine(&mut self, address: u16, channel: Channel, byte: u8) -> Result<(), Status> {
        let memory = &mut self.board.memory;
        match (address, memory[ZIOCB + ICCOM]) {
            (rom::DISK_PUT, _) => {
                self.board.clock.charge(cost::DISK_BYTE);
                self.disk.put(channel, byte)
            }
            (rom::DISK_CLOSE, _) => {
                self.disk.close(channel);
                Ok(())
            }
            (rom::DISK_OPEN, _) => {
                self.select_drive()?;
                self.disk.open(channel, &self.file_name(), self.board.memory[ZIOCB + ICAX1])
            }
            (rom::DISK_STATUS, _) if self.disk.is_open(channel) => Ok(()),
            (_, NOTE) => {
                let (sector, byte) = self.disk.note(channel)?;
                memory.put_word(channel.field(ICAX3), sector);
                memory[channel.field(ICAX5)] = byte;
                Ok(())
            }
            (_, POINT) => {
                let sector = memory.word(channel.field(ICAX3));
                self.disk.point(channel, sector, memory[channel.field(ICAX5)])
            }
            (_, command) => {
                self.select_drive()?;
                self.disk.command(command, &self.file_name())
            }
        }
    }

    /// DOS is set up for two drives, and only the first is there.
    fn select_drive(&mut self) -> Result<(), Status> {
        match self.board.memory[ZIOCB + ICDNO] {
            ..=1 => {
                serial::end_transfer(&mut self.board);
                self.board.clock.charge(cost::DISK_OPEN);
                Ok(())
            }
            2 => Err(serial::time_out(&mut self.board)),
            _ => Err(Status::BAD_DRIVE),
        }
    }

    /// The name in the buffer of the command that CIO is carrying out.
    pub(super) fn file_name(&self) -> Vec<u8> {
        const LONGEST: usize = 40;
        let memory = &self.board.memory;
        let text = memory.bytes(memory.word(ZIOCB + ICBAL), LONGEST);
        let name = text.split(|&code| code == EOL).next().unwrap_or_default();
        if self.any_case { name.to_ascii_uppercase() } else { name.to_vec() }
    }
}
