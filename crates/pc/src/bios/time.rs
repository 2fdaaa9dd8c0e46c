//! The tick count and the time of day (interrupts 8, 15h and 1Ah).

use octant_machine::PeriodTime;

use super::data;
use crate::devices::{PIT_HERTZ, to_bcd};
use crate::x86::Half;
use crate::{Pc, Reg};

const TICKS_PER_DAY: u32 = 0x18_00B0;
const PULSES_PER_TICK: u64 = 0x1_0000;
const HUNDREDTHS_PER_DAY: u64 = 24 * 60 * 60 * 100;

impl Pc {
    pub(super) fn count_tick(&mut self) {
        let ticks = self.peek32(data::TICKS).wrapping_add(1);
        self.poke32(data::TICKS, if ticks >= TICKS_PER_DAY { 0 } else { ticks });
        if ticks >= TICKS_PER_DAY {
            self.poke8(data::PASSED_MIDNIGHT, 1);
        }
    }

    pub(crate) fn set_time_of_day(&mut self, time: PeriodTime) {
        let hundredths = time.nanos() / PeriodTime::from_millis(10).nanos() % HUNDREDTHS_PER_DAY;
        let ticks = (hundredths * PIT_HERTZ).div_ceil(100 * PULSES_PER_TICK);
        self.poke32(data::TICKS, ticks as u32 % TICKS_PER_DAY);
    }

    /// Hour, minute, second and hundredths, as DOS makes them of the 18.2 Hz tick count.
    pub fn time_of_day(&self) -> (u8, u8, u8, u8) {
        let pulses = u64::from(self.peek32(data::TICKS)) * PULSES_PER_TICK;
        let hundredths = pulses * 100 / PIT_HERTZ % HUNDREDTHS_PER_DAY;
        let part = |unit: u64, count: u64| (hundredths / unit % count) as u8;
        (part(360_000, 24), part(6000, 60), part(100, 60), part(1, 100))
    }

    pub(super) fn time_service(&mut self) {
        self.cpu.flags.carry = false;
        match self.cpu.half(Half::Ah) {
            0x00 => {
                self.cpu.set(Reg::Cx, self.peek16(data::TICKS + 2));
                self.cpu.set(Reg::Dx, self.peek16(data::TICKS));
                self.cpu.set_half(Half::Al, self.peek8(data::PASSED_MIDNIGHT));
                self.poke8(data::PASSED_MIDNIGHT, 0);
            }
            0x01 => {
                self.poke16(data::TICKS + 2, self.cpu.get(Reg::Cx));
                self.poke16(data::TICKS, self.cpu.get(Reg::Dx));
            }
            0x02 => {
                let [hour, minute, second] = self.board.cmos.time(self.clock.now());
                self.cpu.set(Reg::Cx, u16::from_be_bytes([hour, minute]));
                self.cpu.set(Reg::Dx, u16::from_be_bytes([second, 0]));
            }
            0x04 => {
                let date = self.board.dos.date;
                let year = [date.year / 100, date.year % 100].map(|part| to_bcd(part as u8));
                self.cpu.set(Reg::Cx, u16::from_be_bytes(year));
                self.cpu.set(Reg::Dx, u16::from_be_bytes([date.month, date.day].map(to_bcd)));
            }
            _ => self.unknown_service(0x1A),
        }
    }

    pub(super) fn system_service(&mut self) {
        const NO_SUCH_FUNCTION: u8 = 0x86;
        self.cpu.flags.carry = false;
        match self.cpu.half(Half::Ah) {
            0x86 => {
                let micros =
                    u64::from(self.cpu.get(Reg::Cx)) << 16 | u64::from(self.cpu.get(Reg::Dx));
                self.wait_in_rom(self.clock.now() + PeriodTime::from_nanos(micros * 1000));
            }
            // The size of extended memory.
            0x88 => self.cpu.set(Reg::Ax, 0),
            // Probes for a multitasker, a joystick and a PS/2.
            0x10 | 0x84 | 0xC0..=0xC2 => {
                self.cpu.set_half(Half::Ah, NO_SUCH_FUNCTION);
                self.cpu.flags.carry = true;
            }
            _ => self.unknown_service(0x15),
        }
    }
}
