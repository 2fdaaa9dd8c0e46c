//! Dates.

/// Every run is on the same day.
pub(crate) const BOOT_DATE: Date = Date { year: 1995, month: 1, day: 1 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
}

impl Date {
    /// Sunday is 0.
    pub fn weekday(self) -> u8 {
        const MONTH_OFFSETS: [u16; 12] = [0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4];
        let year = self.year - u16::from(self.month < 3);
        let leap_days = year / 4 - year / 100 + year / 400;
        ((year + leap_days + MONTH_OFFSETS[usize::from(self.month - 1)] + u16::from(self.day)) % 7)
            as u8
    }

    /// As in a directory entry.
    pub fn packed(self) -> u16 {
        (self.year - 1980) << 9 | u16::from(self.month) << 5 | u16::from(self.day)
    }
}
