//! Central input and output: it finds a channel's handler in HATABS, and calls its routines.

use octant_machine::Probe;
use octant_machine::atascii::EOL;

use super::channel::*;
use super::locations::{HANDLER_SLOTS, HATABS, ICIDNO, ZIOCB};
use super::rom::{self, Routine};
use super::status::{Io, Reply, Status, Unfinished};
use super::{Os, serial};
use crate::costs::system as cost;

impl Os {
    /// Carries out the command in a channel's control block. `byte` is what is written when the
    /// buffer's length is 0.
    pub fn cio<P: Probe>(&mut self, channel: Channel, byte: u8, probe: &mut P) -> Io<Reply> {
        self.select(channel);
        let result = self.dispatch(channel, byte, probe);
        let memory = &mut self.board.memory;
        memory[channel.field(ICSTA)] = match result {
            Ok(Reply { status, .. }) | Err(Unfinished::Failed(status)) => status.0,
            Err(Unfinished::Pending) => return result,
        };
        self.board.clock.charge(cost::CIO);
        result
    }

    /// BASIC's way to write, which goes round CIO and its check of the permission.
    #[inline]
    pub fn put<P: Probe>(&mut self, channel: Channel, byte: u8, probe: &mut P) -> Io<()> {
        let memory = &mut self.board.memory;
        memory.put_array(ZIOCB + ICAX1, memory.array::<2>(channel.field(ICAX1)));
        let routine = memory.word(channel.field(ICPTL)).wrapping_add(1);
        self.call_routine(routine, channel, byte, probe).map(drop)
    }

    /// Closes a channel through its handler, whose errors are ignored.
    pub fn close<P: Probe>(&mut self, channel: Channel, probe: &mut P) -> Io<()> {
        self.select(channel);
        match self.close_selected(channel, probe) {
            Err(Unfinished::Pending) => Err(Unfinished::Pending),
            _ => Ok(()),
        }
    }

    /// Closes a channel at once, without its handler. A disk file keeps what was written to it.
    pub fn release(&mut self, channel: Channel) {
        self.disk.close(channel);
        self.board.memory[channel.field(ICHID)] = FREE;
        self.board.memory.put_word(channel.field(ICPTL), rom::NOT_OPEN - 1);
    }

    /// Records in a channel's control block that it is open to the device in a slot of HATABS.
    pub(super) fn attach(&mut self, channel: Channel, slot: u8, unit: u8) {
        let put = self.routine_of(slot, Routine::Put).unwrap_or(rom::NOT_OPEN);
        self.board.memory.put_array(channel.field(ICHID), [slot, unit]);
        self.board.memory.put_word(channel.field(ICPTL), put.wrapping_sub(1));
    }

    /// Copies a control block to page zero. The program's own handler may have changed the
    /// auxiliary bytes there, so after it they are copied back first.
    fn select(&mut self, channel: Channel) {
        let memory = &mut self.board.memory;
        if self.handler_result.is_some() && memory[ICIDNO] == channel.offset() {
            memory.put_array(channel.field(ICAX1), memory.array::<2>(ZIOCB + ICAX1));
        }
        memory.put_array(ZIOCB, memory.array::<12>(channel.field(ICHID)));
        memory[ICIDNO] = channel.offset();
    }

    fn dispatch<P: Probe>(&mut self, channel: Channel, byte: u8, probe: &mut P) -> Io<Reply> {
        let memory = &self.board.memory;
        let (command, permissions) = (memory[ZIOCB + ICCOM], memory[ZIOCB + ICAX1]);
        let slot = memory[ZIOCB + ICHID];
        self.idle.progress = true;
        match command {
            ..OPEN => Err(Status::BAD_COMMAND.into()),
            OPEN if slot != FREE => Err(Status::ALREADY_OPEN.into()),
            OPEN => self.open(channel, byte, probe),
            CLOSE => self.close_selected(channel, probe),
            STATUS.. => {
                let slot = if slot == FREE { self.find_device()? } else { slot };
                let routine = if command == STATUS { Routine::Status } else { Routine::Special };
                self.call_routine(self.routine_of(slot, routine)?, channel, byte, probe)
            }
            _ if command & permissions & (READ | WRITE) == 0 => {
                Err(if command & READ != 0 { Status::WRITE_ONLY } else { Status::READ_ONLY }.into())
            }
            _ => {
                let routine = if command & READ != 0 { Routine::Get } else { Routine::Put };
                let result = self.transfer(self.routine_of(slot, routine)?, channel, byte, probe);
                if result != Err(Unfinished::Pending) {
                    let moved = std::mem::take(&mut self.transferred);
                    let length = self.board.memory.word(channel.field(ICBLL));
                    self.board.memory.put_word(channel.field(ICBLL), moved.min(length));
                }
                result
            }
        }
    }

    fn open<P: Probe>(&mut self, channel: Channel, byte: u8, probe: &mut P) -> Io<Reply> {
        // An unknown device is called for on the serial bus.
        let slot = self.find_device().inspect_err(|_| _ = serial::time_out(&mut self.board))?;
        let unit = self.board.memory[ZIOCB + ICDNO];
        let result = self.call_routine(self.routine_of(slot, Routine::Open)?, channel, byte, probe);
        // A channel that failed to open must still be closed before it is used again.
        if result != Err(Unfinished::Pending) {
            self.attach(channel, slot, unit);
        }
        result
    }

    fn close_selected<P: Probe>(&mut self, channel: Channel, probe: &mut P) -> Io<Reply> {
        let result = match self.routine_of(self.board.memory[ZIOCB + ICHID], Routine::Close) {
            Ok(routine) => self.call_routine(routine, channel, 0, probe),
            Err(_) => Ok(Reply::success(0)),
        };
        if result != Err(Unfinished::Pending) {
            self.release(channel);
        }
        result
    }

    /// Gets or puts a buffer or a record, a byte at a time.
    fn transfer<P: Probe>(
        &mut self,
        routine: u16,
        channel: Channel,
        byte: u8,
        probe: &mut P,
    ) -> Io<Reply> {
        let memory = &self.board.memory;
        let (buffer, length) = (memory.word(ZIOCB + ICBAL), memory.word(ZIOCB + ICBLL));
        let command = memory[ZIOCB + ICCOM];
        let (reads, by_record) = (command & READ != 0, command & IGNORES_LINE_ENDS == 0);
        if length == 0 {
            return self.call_routine(routine, channel, byte, probe);
        }
        loop {
            if self.board.clock.must_pause() {
                return Err(Unfinished::Pending);
            }
            let (address, in_buffer) =
                (buffer.wrapping_add(self.transferred), self.transferred < length);
            let written = if in_buffer { self.board.memory[address] } else { EOL };
            let mut reply = self.call_routine(routine, channel, written, probe)?;
            if reads {
                // What does not fit is dropped, but the buffer still ends with the end of the line.
                let place = if in_buffer { address } else { buffer.wrapping_add(length - 1) };
                self.store(place, reply.byte, None, probe);
            } else {
                reply.byte = written;
            }
            self.board.clock.charge(cost::CIO_BYTE);
            self.transferred += u16::from(in_buffer);
            if by_record && reply.byte == EOL && reads && !in_buffer {
                return Err(Status::RECORD_TOO_LONG.into());
            }
            if if by_record { reply.byte == EOL } else { self.transferred >= length } {
                return Ok(reply);
            }
        }
    }

    /// The address of a routine of the handler whose entry is `slot` bytes into HATABS.
    #[inline]
    fn routine_of(&self, slot: u8, routine: Routine) -> Result<u16, Status> {
        if u16::from(slot) >= 3 * HANDLER_SLOTS {
            return Err(Status::NOT_OPEN);
        }
        let memory = &self.board.memory;
        let table = memory.word(HATABS + u16::from(slot) + 1);
        Ok(memory.word(table.wrapping_add(2 * routine as u16)).wrapping_add(1))
    }

    /// The slot of the device that the buffer names. The last entry for its letter counts.
    fn find_device(&mut self) -> Result<u8, Status> {
        let (name, memory) = (self.file_name(), &mut self.board.memory);
        let letter = name.first().copied().filter(|&letter| letter != 0);
        let mut slots = (0..HANDLER_SLOTS).rev().map(|slot| 3 * slot);
        let slot = slots.find(|slot| Some(memory[HATABS + slot]) == letter);
        let slot = slot.ok_or(Status::NO_SUCH_DEVICE)? as u8;
        let unit = if let Some(digit @ b'1'..=b'9') = name.get(1) { digit - b'0' } else { 1 };
        memory.put_array(ZIOCB + ICHID, [slot, unit]);
        Ok(slot)
    }
}
