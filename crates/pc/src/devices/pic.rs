//! The 8259 interrupt controller, as the BIOS leaves it set up.

/// The lines that have a device on them. A lower number has priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Irq {
    Timer = 0,
    Keyboard = 1,
    /// The first serial port.
    Mouse = 4,
}

impl Irq {
    pub const fn vector(self) -> u8 {
        8 + self as u8
    }

    const fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[derive(Clone, Default, Hash)]
pub struct Pic {
    pub mask: u8,
    requests: u8,
    in_service: u8,
    reads_in_service: bool,
}

impl Pic {
    pub fn raise(&mut self, irq: Irq) {
        self.requests |= irq.bit();
    }

    #[inline]
    pub fn has_requests(&self) -> bool {
        self.requests != 0
    }

    /// The request that would interrupt the processor now.
    pub fn pending(&self) -> Option<Irq> {
        let outranking = !self.in_service & self.in_service.wrapping_sub(1);
        let live = self.requests & !self.mask & outranking;
        [Irq::Timer, Irq::Keyboard, Irq::Mouse].into_iter().find(|irq| live & irq.bit() != 0)
    }

    pub fn acknowledge(&mut self, irq: Irq) {
        self.requests &= !irq.bit();
        self.in_service |= irq.bit();
    }

    pub fn end_interrupt(&mut self) {
        self.in_service &= self.in_service.wrapping_sub(1);
    }

    pub fn write_command(&mut self, command: u8) {
        match command {
            0x20 => self.end_interrupt(),
            0x60..=0x67 => self.in_service &= !(1 << (command & 7)),
            0x0A | 0x0B => self.reads_in_service = command == 0x0B,
            _ => {}
        }
    }

    pub fn read_command(&self) -> u8 {
        if self.reads_in_service { self.in_service } else { self.requests }
    }
}
