//! Central input and output: eight channels, each open to a device, described in guest memory.

use octant_machine::Probe;
use octant_machine::atascii::EOL;

use super::locations::{HATABS, IOCB};
use super::modes::Request;
use super::{Io, Missing, Os, Unfinished, rom};
use crate::costs::{Cycles, system as cost};
use crate::hardware::clock::{LINE_CYCLES, LINES};

/// The result of an operation. From 128 on it is an error, which BASIC reports by that number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u8);

impl Status {
    pub const SUCCESS: Self = Self(1);
    pub const ALREADY_OPEN: Self = Self(129);
    pub const NO_SUCH_DEVICE: Self = Self(130);
    pub const WRITE_ONLY: Self = Self(131);
    pub const BAD_COMMAND: Self = Self(132);
    pub const NOT_OPEN: Self = Self(133);
    pub const BAD_CHANNEL: Self = Self(134);
    pub const READ_ONLY: Self = Self(135);
    pub const END_OF_FILE: Self = Self(136);
    pub const RECORD_TOO_LONG: Self = Self(137);
    pub const TIMEOUT: Self = Self(138);
    pub const CURSOR_OUT_OF_RANGE: Self = Self(141);
    pub const NOT_IMPLEMENTED: Self = Self(146);
    pub const NO_ROOM_FOR_SCREEN: Self = Self(147);
    pub const DISK_FULL: Self = Self(162);
    pub const BAD_FILE_NAME: Self = Self(165);
    pub const BAD_POINT: Self = Self(166);
    pub const FILE_LOCKED: Self = Self(167);
    pub const BAD_DISK_COMMAND: Self = Self(168);
    pub const DIRECTORY_FULL: Self = Self(169);
    pub const FILE_NOT_FOUND: Self = Self(170);
}

impl From<Status> for Unfinished {
    fn from(status: Status) -> Self {
        Self::Failed(status)
    }
}

/// Commands. Those that move bytes have the bit of the permission that they need.
pub const OPEN: u8 = 3;
pub const GET_RECORD: u8 = 5;
pub const GET_BYTES: u8 = 7;
pub const CLOSE: u8 = 12;
pub const STATUS: u8 = 13;
pub const DRAW: u8 = 17;
pub const FILL: u8 = 18;
pub const POINT: u8 = 37;
pub const NOTE: u8 = 38;
const IGNORES_LINE_ENDS: u8 = 2;

/// Bits of the first auxiliary byte.
pub const FORCED_READ: u8 = 1;
pub const READ: u8 = 4;
pub const WRITE: u8 = 8;
pub const TEXT_WINDOW: u8 = 16;
const KEEP_PICTURE: u8 = 32;

/// Offsets in a channel's control block.
pub const ICHID: u16 = 0;
pub const ICCOM: u16 = 2;
pub const ICSTA: u16 = 3;
pub const ICBAL: u16 = 4;
pub const ICPTL: u16 = 6;
pub const ICBLL: u16 = 8;
pub const ICAX1: u16 = 10;
pub const ICAX3: u16 = 12;
pub const ICAX5: u16 = 14;

/// What ICHID holds while a channel is closed.
const FREE: u8 = 0xFF;
const HANDLER_SLOTS: u8 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Channel(u8);

impl Channel {
    pub const EDITOR: Self = Self(0);
    pub const SCREEN: Self = Self(6);
    /// BASIC's own, for LOAD, LIST and the like.
    pub const SYSTEM: Self = Self(7);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    /// From sixteen times its number, which is how machine code names it.
    pub fn from_offset(offset: u8) -> Option<Self> {
        (offset & 0x8F == 0).then_some(Self(offset / 16))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn field(self, offset: u16) -> u16 {
        IOCB + 16 * u16::from(self.0) + offset
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Device {
    Printer,
    Cassette,
    Editor,
    Screen,
    Keyboard,
    Disk,
}

impl Os {
    pub(super) fn reset_channels(&mut self) {
        Channel::all().for_each(|channel| self.close(channel));
        self.attach(Channel::EDITOR, 3 * Device::Editor as u8, Device::Editor);
        self.board.memory[Channel::EDITOR.field(ICAX1)] = READ | WRITE;
    }

    /// Carries out the command in a channel's control block. `byte` is what is moved when the
    /// buffer's length is 0.
    pub fn cio<P: Probe>(&mut self, channel: Channel, byte: &mut u8, probe: &mut P) -> Io<()> {
        let result = self.dispatch(channel, byte, probe);
        self.board.memory[channel.field(ICSTA)] = match result {
            Ok(()) => Status::SUCCESS.0,
            Err(Unfinished::Failed(status)) => status.0,
            Err(_) => return result,
        };
        self.board.clock.charge(cost::CIO);
        result
    }

    /// BASIC's way to write, which goes round CIO and its check of the permission.
    #[inline]
    pub fn put<P: Probe>(&mut self, channel: Channel, byte: u8, probe: &mut P) -> Io<()> {
        let device = self.device_on(channel)?;
        if self.board.memory.word(channel.field(ICPTL)) != rom::put_vector(device) {
            return Err(Unfinished::Unsupported(Missing::DeviceHandler));
        }
        self.put_to(device, channel, byte, probe)
    }

    pub fn put_to<P: Probe>(
        &mut self,
        device: Device,
        channel: Channel,
        byte: u8,
        probe: &mut P,
    ) -> Io<()> {
        match device {
            Device::Editor => self.editor_put(byte, probe),
            Device::Screen => self.screen_put(byte, probe),
            Device::Keyboard => Err(Status::NOT_IMPLEMENTED.into()),
            Device::Printer | Device::Cassette => Err(Status::TIMEOUT.into()),
            Device::Disk => {
                self.use_disk(cost::DISK_BYTE);
                Ok(self.disk.put(channel, byte)?)
            }
        }
    }

    pub fn get_from<P: Probe>(
        &mut self,
        device: Device,
        channel: Channel,
        probe: &mut P,
    ) -> Io<u8> {
        let forced = self.board.memory[channel.field(ICAX1)] & FORCED_READ != 0;
        match device {
            Device::Editor => self.editor_get(forced, probe),
            Device::Screen => self.screen_get(probe),
            Device::Keyboard => self.keyboard_get(),
            Device::Printer | Device::Cassette => Err(Status::TIMEOUT.into()),
            Device::Disk => {
                self.use_disk(cost::DISK_BYTE);
                Ok(self.disk.get(channel)?)
            }
        }
    }

    pub fn close(&mut self, channel: Channel) {
        self.disk.close(channel);
        self.board.memory[channel.field(ICHID)] = FREE;
        self.board.memory.put_word(channel.field(ICPTL), rom::NOT_OPEN - 1);
    }

    fn dispatch<P: Probe>(&mut self, channel: Channel, byte: &mut u8, probe: &mut P) -> Io<()> {
        let memory = &self.board.memory;
        let (command, permissions) = (memory[channel.field(ICCOM)], memory[channel.field(ICAX1)]);
        let is_open = memory[channel.field(ICHID)] != FREE;
        self.vigil.progress = true;
        match command {
            ..OPEN => Err(Status::BAD_COMMAND.into()),
            OPEN if is_open => Err(Status::ALREADY_OPEN.into()),
            OPEN => self.open(channel, probe),
            CLOSE => {
                self.close(channel);
                Ok(())
            }
            STATUS.. if is_open => self.special(self.device_on(channel)?, channel, command, probe),
            STATUS.. => self.special(self.named_device(channel)?.1, channel, command, probe),
            _ if command & permissions & (READ | WRITE) == 0 => {
                Err(if command & READ != 0 { Status::WRITE_ONLY } else { Status::READ_ONLY }.into())
            }
            _ => {
                let result = self.transfer(self.device_on(channel)?, channel, command, byte, probe);
                if result != Err(Unfinished::Pending) {
                    let moved = std::mem::take(&mut self.transferred);
                    let length = self.board.memory.word(channel.field(ICBLL));
                    self.board.memory.put_word(channel.field(ICBLL), moved.min(length));
                }
                result
            }
        }
    }

    fn open<P: Probe>(&mut self, channel: Channel, probe: &mut P) -> Io<()> {
        let named = self.named_device(channel);
        // An unknown device is called for on the serial bus, as the printer is.
        if matches!(named, Err(Unfinished::Failed(_)) | Ok((_, Device::Printer))) {
            self.time_out();
        }
        let (slot, device) = named?;
        let [options, mode] = self.board.memory.array(channel.field(ICAX1));
        let result = match device {
            Device::Screen if mode & 15 != 0 => {
                let (window, keep_picture) =
                    (options & TEXT_WINDOW != 0, options & KEEP_PICTURE != 0);
                self.open_screen(Request { mode, window, keep_picture }, probe)
            }
            Device::Screen | Device::Editor => self.open_screen(Request::TEXT, probe),
            Device::Keyboard => Ok(()),
            Device::Printer | Device::Cassette => Err(Status::TIMEOUT.into()),
            Device::Disk => {
                self.use_disk(cost::DISK_OPEN);
                self.disk.open(channel, &self.file_name(channel), options).map_err(Unfinished::from)
            }
        };
        // A channel that failed to open must still be closed before it is used again.
        if result != Err(Unfinished::Pending) {
            self.attach(channel, slot, device);
        }
        result
    }

    fn attach(&mut self, channel: Channel, slot: u8, device: Device) {
        self.board.memory[channel.field(ICHID)] = slot;
        self.board.memory.put_word(channel.field(ICPTL), rom::put_vector(device));
    }

    fn special<P: Probe>(
        &mut self,
        device: Device,
        channel: Channel,
        command: u8,
        probe: &mut P,
    ) -> Io<()> {
        let memory = &mut self.board.memory;
        match (device, command) {
            (Device::Screen, DRAW | FILL) => self.draw_line(command == FILL, probe),
            (Device::Disk, NOTE) => {
                let (sector, byte) = self.disk.note(channel)?;
                memory.put_word(channel.field(ICAX3), sector);
                memory[channel.field(ICAX5)] = byte;
                Ok(())
            }
            (Device::Disk, POINT) => Ok(self.disk.point(
                channel,
                memory.word(channel.field(ICAX3)),
                memory[channel.field(ICAX5)],
            )?),
            (Device::Disk, STATUS) if self.disk.is_open(channel) => Ok(()),
            (Device::Disk, _) => {
                self.use_disk(cost::DISK_OPEN);
                Ok(self.disk.command(command, &self.file_name(channel))?)
            }
            (Device::Printer | Device::Cassette, STATUS) => Err(Status::TIMEOUT.into()),
            (_, STATUS) => Ok(()),
            (Device::Screen, _) => Err(Status::BAD_COMMAND.into()),
            _ => Err(Status::NOT_IMPLEMENTED.into()),
        }
    }

    fn transfer<P: Probe>(
        &mut self,
        device: Device,
        channel: Channel,
        command: u8,
        byte: &mut u8,
        probe: &mut P,
    ) -> Io<()> {
        let memory = &self.board.memory;
        let (buffer, length) =
            (memory.word(channel.field(ICBAL)), memory.word(channel.field(ICBLL)));
        let (reads, by_record) = (command & READ != 0, command & IGNORES_LINE_ENDS == 0);
        if length == 0 {
            return if reads {
                self.get_from(device, channel, probe).map(|got| *byte = got)
            } else {
                self.put_to(device, channel, *byte, probe)
            };
        }
        loop {
            let (address, in_buffer) =
                (buffer.wrapping_add(self.transferred), self.transferred < length);
            if !in_buffer && !by_record {
                return Ok(());
            }
            if self.board.clock.must_pause() {
                return Err(Unfinished::Pending);
            }
            if reads {
                *byte = self.get_from(device, channel, probe)?;
                // What does not fit is dropped, but the buffer still ends with the end of the line.
                let place = if in_buffer { address } else { buffer.wrapping_add(length - 1) };
                self.store(place, *byte, None, probe).map_err(Unfinished::Unsupported)?;
            } else {
                *byte = if in_buffer { self.board.memory[address] } else { EOL };
                self.put_to(device, channel, *byte, probe)?;
            }
            self.board.clock.charge(cost::CIO_BYTE);
            self.transferred += u16::from(in_buffer);
            if by_record && *byte == EOL {
                return if reads && !in_buffer {
                    Err(Status::RECORD_TOO_LONG.into())
                } else {
                    Ok(())
                };
            }
        }
    }

    /// Waits in vain for a device. The vertical blanks on the way will charge their own share.
    pub fn time_out(&mut self) {
        let (clock, lines) = (&mut self.board.clock, cost::SERIAL_TIMEOUT_LINES);
        clock.charge(
            clock.cycles_in(lines * LINE_CYCLES) - cost::VERTICAL_BLANK * (lines / LINES as u32),
        );
    }

    fn use_disk(&mut self, cycles: Cycles) {
        self.vigil.progress = true;
        self.board.clock.charge(cycles);
    }

    #[inline]
    fn device_on(&self, channel: Channel) -> Io<Device> {
        match self.board.memory[channel.field(ICHID)] {
            slot if slot >= 3 * HANDLER_SLOTS => Err(Status::NOT_OPEN.into()),
            slot => rom::device_with_handler(self.board.memory.word(HATABS + u16::from(slot) + 1))
                .ok_or(Unfinished::Unsupported(Missing::DeviceHandler)),
        }
    }

    /// The slot in the table of handlers and the device, for the name in a channel's buffer.
    fn named_device(&self, channel: Channel) -> Io<(u8, Device)> {
        let letter = self.file_name(channel).first().copied().filter(|&letter| letter != 0);
        let memory = &self.board.memory;
        let mut slots = (0..HANDLER_SLOTS).rev().map(|slot| HATABS + 3 * u16::from(slot));
        let entry =
            slots.find(|&entry| Some(memory[entry]) == letter).ok_or(Status::NO_SUCH_DEVICE)?;
        let device = rom::device_with_handler(memory.word(entry + 1));
        Ok(((entry - HATABS) as u8, device.ok_or(Unfinished::Unsupported(Missing::DeviceHandler))?))
    }

    fn file_name(&self, channel: Channel) -> Vec<u8> {
        const LONGEST: usize = 40;
        let memory = &self.board.memory;
        let text = memory.bytes(memory.word(channel.field(ICBAL)), LONGEST);
        let name = text.split(|&code| code == EOL).next().unwrap_or_default();
        if self.any_case { name.to_ascii_uppercase() } else { name.to_vec() }
    }
}
