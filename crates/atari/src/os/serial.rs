//! The serial bus with nothing on it, and the cassette handler, C:.
//!
//! A recorder never answers the computer, so writing to none succeeds and takes the usual time.

use octant_machine::pokey::{AUDC1, AUDCTL, AUDF1, SKCTL};

use super::channel::{ICAX1, READ, WRITE};
use super::delay::Delays;
use super::locations::*;
use super::status::Status;
use crate::costs::{cassette as frames, system as cost};
use crate::hardware::Board;
use crate::hardware::clock::{LINE_CYCLES, LINES};
use crate::hardware::memory::Memory;

/// AUDCTL for the bus: timers 3 and 4 joined, on the fast clock.
const BAUD_CLOCK: u8 = 0x28;
/// SKCTL while receiving, and while sending the cassette's two tones.
const RECEIVING: u8 = 0x13;
const SENDING_TONES: u8 = 0x2B;

/// The control block as a cold start leaves it, having polled the bus and had no answer.
pub const LAST_COMMAND: [u8; 9] = [0x4F, 1, 0x40, Status::TIMEOUT.0, 0xEA, 0x02, 30, 0, 4];

/// For timers 3 and 4, at 600 baud.
pub const CASSETTE_DIVISOR: u16 = 0x05CC;
const RECORD_BYTES: u8 = 128;
/// The bit of the second auxiliary byte that asks for short gaps between records.
pub const SHORT_GAPS: u8 = 0x80;

/// Leaves POKEY as a transfer does: silent, and set for 19,200 baud until the next SOUND.
pub fn end_transfer(board: &mut Board) {
    set_pokey(board, RECEIVING, &[(AUDF1 + 4, 0x28), (AUDF1 + 6, 0)], [0; 4]);
}

/// Waits for a device that does not answer. The vertical blanks on the way will charge their own share.
pub fn time_out(board: &mut Board) -> Status {
    end_transfer(board);
    let (clock, lines) = (&mut board.clock, cost::SERIAL_TIMEOUT_LINES);
    clock.charge(
        clock.cycles_in(lines * LINE_CYCLES) - cost::VERTICAL_BLANK * (lines / LINES as u32),
    );
    (board.memory[DSTATS], board.memory[SERIAL_STATUS]) = (Status::TIMEOUT.0, Status::TIMEOUT.0);
    Status::TIMEOUT
}

/// Fills in the control block for a disk command, as DSKINV does.
pub fn address_disk(memory: &mut Memory) {
    const FORMAT: u8 = b'!';
    let command = memory[DCOMND];
    memory[DDEVIC] = b'1';
    memory[DTIMLO] = if command == FORMAT { memory[DSKTIM] } else { 7 };
    memory.put_word(DBYTLO, if command == b'S' { 4 } else { memory.word(DSCTLN) });
}

fn set_pokey(board: &mut Board, mode: u8, divisors: &[(u8, u8)], volumes: [u8; 4]) {
    board.memory[SSKCTL] = mode;
    let volumes = (0..).map(|voice| AUDC1 + 2 * voice).zip(volumes);
    let modes = [(SKCTL, mode), (AUDCTL, BAUD_CLOCK)];
    for (register, value) in divisors.iter().copied().chain(modes).chain(volumes) {
        board.write_pokey(register, value);
    }
}

/// How far opening the cassette has got.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum CassetteStage {
    #[default]
    Idle,
    AwaitingKey,
    Leader,
}

#[derive(Clone, Default, Hash)]
pub struct Cassette {
    pub stage: CassetteStage,
    is_writing: bool,
    has_short_gaps: bool,
    /// Bytes in the record that is being filled.
    buffered: u8,
}

impl Cassette {
    /// Beeps once to ask for PLAY, or twice for PLAY and RECORD.
    pub fn ask_for_tape(&mut self, board: &Board, delays: &mut Delays) -> Result<(), Status> {
        let [access, options] = board.memory.array(ZIOCB + ICAX1);
        let is_writing = match access & (READ | WRITE) {
            READ => false,
            WRITE => true,
            _ => return Err(Status::NOT_IMPLEMENTED),
        };
        let has_short_gaps = options & SHORT_GAPS != 0;
        *self = Self { stage: CassetteStage::AwaitingKey, is_writing, has_short_gaps, buffered: 0 };
        delays.add_beep(frames::BEEP, board);
        if is_writing {
            delays.add_silence(frames::BETWEEN_BEEPS, board);
            delays.add_beep(frames::BEEP, board);
        }
        Ok(())
    }

    pub fn run_leader(&mut self, board: &mut Board, delays: &mut Delays) {
        self.stage = CassetteStage::Leader;
        if self.is_writing {
            send_tone(board);
        }
        let leader = if self.is_writing { frames::WRITE_LEADER } else { frames::READ_LEADER };
        delays.add_silence(leader, board);
    }

    pub fn put(&mut self, board: &mut Board, delays: &mut Delays) {
        self.buffered = (self.buffered + 1) % RECORD_BYTES;
        if self.buffered == 0 {
            self.write_record(board, delays);
        }
    }

    /// Writes what is left, and then the record that ends a file.
    pub fn close(&mut self, board: &mut Board, delays: &mut Delays) {
        if std::mem::take(&mut self.is_writing) {
            for _ in 0..1 + u8::from(self.buffered > 0) {
                self.write_record(board, delays);
            }
        }
    }

    fn write_record(&self, board: &mut Board, delays: &mut Delays) {
        send_tone(board);
        let gap = if self.has_short_gaps { frames::SHORT_GAP } else { frames::LONG_GAP };
        delays.add_silence(gap + frames::RECORD, board);
    }
}

/// The tone of an idle line. The bits that would shift it are not modelled.
fn send_tone(board: &mut Board) {
    let volume = if board.memory[SOUNDR] == 0 { 0xA0 } else { 0xA8 };
    let [low, high] = CASSETTE_DIVISOR.to_le_bytes();
    let divisors = [(AUDF1, 5), (AUDF1 + 2, 7), (AUDF1 + 4, low), (AUDF1 + 6, high)];
    set_pokey(board, SENDING_TONES, &divisors, [volume, volume, 0xA0, volume]);
}
