//! The battery-backed clock. Its ports can be read, and not written.

use octant_machine::PeriodTime;

use crate::calendar::{BOOT_DATE, Date};

pub(crate) fn to_bcd(value: u8) -> u8 {
    value / 10 * 16 + value % 10
}

#[derive(Clone, Hash)]
pub struct Cmos {
    pub index: u8,
    pub date: Date,
    time_at_start: PeriodTime,
}

impl Cmos {
    pub fn new(time_at_start: PeriodTime) -> Self {
        Self { index: 0, date: BOOT_DATE, time_at_start }
    }

    /// Hour, minute and second, in BCD.
    pub fn time(&self, now: PeriodTime) -> [u8; 3] {
        let seconds = (self.time_at_start + now).nanos() / PeriodTime::from_secs(1).nanos();
        [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60].map(|part| to_bcd(part as u8))
    }

    pub fn read(&self, now: PeriodTime) -> u8 {
        let [hour, minute, second] = self.time(now);
        match self.index & 0x7F {
            0x00 => second,
            0x02 => minute,
            0x04 => hour,
            0x07 => to_bcd(self.date.day),
            0x08 => to_bcd(self.date.month),
            0x09 => to_bcd((self.date.year % 100) as u8),
            0x32 => to_bcd((self.date.year / 100) as u8),
            _ => 0,
        }
    }
}
