//! The tick count and the time of day (interrupts 8, 15h and 1Ah).

use octant_machine::PeriodTime;

use crate::board::Board;
use crate::cpu::{Half, Reg};
use crate::devices::{PIT_HERTZ, to_bcd};
use crate::map::data;

const TICKS_PER_DAY: u32 = 0x18_00B0;
const PULSES_PER_TICK: u64 = 0x1_0000;
const HUNDREDTHS_PER_DAY: u64 = 24 * 60 * 60 * 100;

pub(crate) fn count_tick(board: &mut Board) {
    let ticks = board.peek32(data::TICKS).wrapping_add(1);
    board.poke32(data::TICKS, if ticks >= TICKS_PER_DAY { 0 } else { ticks });
    if ticks >= TICKS_PER_DAY {
        board.poke8(data::PASSED_MIDNIGHT, 1);
    }
}

pub fn set_time_of_day(board: &mut Board, time: PeriodTime) {
    let hundredths = time.nanos() / PeriodTime::from_millis(10).nanos() % HUNDREDTHS_PER_DAY;
    let ticks = (hundredths * PIT_HERTZ).div_ceil(100 * PULSES_PER_TICK);
    board.poke32(data::TICKS, ticks as u32 % TICKS_PER_DAY);
}

/// Hour, minute, second and hundredths, as DOS makes them of the 18.2 Hz tick count.
pub fn time_of_day(board: &Board) -> (u8, u8, u8, u8) {
    let pulses = u64::from(board.peek32(data::TICKS)) * PULSES_PER_TICK;
    let hundredths = pulses * 100 / PIT_HERTZ % HUNDREDTHS_PER_DAY;
    let part = |unit: u64, count: u64| (hundredths / unit % count) as u8;
    (part(360_000, 24), part(6000, 60), part(100, 60), part(1, 100))
}

pub(super) fn time_service(board: &mut Board) {
    board.cpu.flags.carry = false;
    match board.cpu.half(Half::Ah) {
        0x00 => {
            board.cpu.set(Reg::Cx, board.peek16(data::TICKS + 2));
            board.cpu.set(Reg::Dx, board.peek16(data::TICKS));
            board.cpu.set_half(Half::Al, board.peek8(data::PASSED_MIDNIGHT));
            board.poke8(data::PASSED_MIDNIGHT, 0);
        }
        0x01 => {
            board.poke16(data::TICKS + 2, board.cpu.get(Reg::Cx));
            board.poke16(data::TICKS, board.cpu.get(Reg::Dx));
        }
        0x02 => {
            let [hour, minute, second] = board.cmos.time(board.clock.now());
            board.cpu.set(Reg::Cx, u16::from_be_bytes([hour, minute]));
            board.cpu.set(Reg::Dx, u16::from_be_bytes([second, 0]));
        }
        0x04 => {
            let date = board.cmos.date;
            let year = [date.year / 100, date.year % 100].map(|part| to_bcd(part as u8));
            board.cpu.set(Reg::Cx, u16::from_be_bytes(year));
            board.cpu.set(Reg::Dx, u16::from_be_bytes([date.month, date.day].map(to_bcd)));
        }
        _ => board.unknown_service(0x1A),
    }
}

pub(super) fn system_service(board: &mut Board) {
    const NO_SUCH_FUNCTION: u8 = 0x86;
    board.cpu.flags.carry = false;
    match board.cpu.half(Half::Ah) {
        0x86 => {
            let micros =
                u64::from(board.cpu.get(Reg::Cx)) << 16 | u64::from(board.cpu.get(Reg::Dx));
            board.wait_in_rom(board.clock.now() + PeriodTime::from_nanos(micros * 1000));
        }
        // The size of extended memory.
        0x88 => board.cpu.set(Reg::Ax, 0),
        // Probes for a multitasker, a joystick and a PS/2.
        0x10 | 0x84 | 0xC0..=0xC2 => {
            board.cpu.set_half(Half::Ah, NO_SUCH_FUNCTION);
            board.cpu.flags.carry = true;
        }
        _ => board.unknown_service(0x15),
    }
}
