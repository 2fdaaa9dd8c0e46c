//! The I/O ports. Where there is no device, a read gives all ones and a write is lost.

use super::Board;
use crate::address::Size;
use crate::costs::{PORT_NANOS, WIDE_PORT_NANOS};
use crate::vga::STATUS_PORT;

const PIC_COMMAND: u16 = 0x20;
const PIC_MASK: u16 = 0x21;
const PIT_CHANNEL_0: u16 = 0x40;
const PIT_CHANNEL_2: u16 = 0x42;
const PIT_CONTROL: u16 = 0x43;
const KEYBOARD_DATA: u16 = 0x60;
const SYSTEM_CONTROL: u16 = 0x61;
const KEYBOARD_STATUS: u16 = 0x64;
const CMOS_INDEX: u16 = 0x70;
const CMOS_DATA: u16 = 0x71;
const VGA_FIRST: u16 = 0x3C0;
const VGA_LAST: u16 = 0x3DF;
const NOTHING: u8 = 0xFF;

impl Board {
    #[inline]
    pub fn port_in8(&mut self, port: u16) -> u8 {
        self.clock.spend(PORT_NANOS);
        self.read_port(port)
    }

    pub fn port_in16(&mut self, port: u16) -> u16 {
        self.clock.spend(WIDE_PORT_NANOS);
        u16::from_le_bytes([self.port_in8(port), self.read_port(port.wrapping_add(1))])
    }

    #[inline]
    pub fn port_out8(&mut self, port: u16, value: u8) {
        self.clock.spend(PORT_NANOS);
        self.write_port(port, value);
    }

    #[inline]
    pub fn port_out16(&mut self, port: u16, value: u16) {
        self.clock.spend(WIDE_PORT_NANOS);
        let [low, high] = value.to_le_bytes();
        self.port_out8(port, low);
        self.write_port(port.wrapping_add(1), high);
    }

    fn read_port(&mut self, port: u16) -> u8 {
        let now = self.clock.now();
        match port {
            STATUS_PORT => return self.vga.read_status(now),
            KEYBOARD_DATA => return self.read_keyboard_port(),
            KEYBOARD_STATUS => return self.keyboard.status(),
            _ => self.idle.note_activity(),
        }
        match port {
            VGA_FIRST..=VGA_LAST => self.vga.read_port(port).unwrap_or(NOTHING),
            PIC_COMMAND => self.pic.read_command(),
            PIC_MASK => self.pic.mask,
            PIT_CHANNEL_0..=PIT_CHANNEL_2 => self.pit.read(port - PIT_CHANNEL_0, now),
            SYSTEM_CONTROL => self.pit.system_control(now),
            CMOS_DATA => self.cmos.read(now),
            _ => NOTHING,
        }
    }

    fn read_keyboard_port(&mut self) -> u8 {
        let (code, fresh) = self.keyboard.read_data();
        if !fresh {
            self.note_empty_poll(true);
        }
        code
    }

    fn write_port(&mut self, port: u16, value: u8) {
        let now = self.clock.now();
        // Ending an interrupt changes nothing that shows.
        if port != PIC_COMMAND {
            self.idle.note_activity();
        }
        match port {
            VGA_FIRST..=VGA_LAST => return self.vga.write_port(port, value, now),
            PIC_COMMAND => self.pic.write_command(value),
            PIC_MASK => self.pic.mask = value,
            PIT_CHANNEL_0..=PIT_CHANNEL_2 => self.pit.write(port - PIT_CHANNEL_0, value, now),
            PIT_CONTROL => self.pit.write_control(value, now),
            SYSTEM_CONTROL => self.pit.set_system_control(value, now),
            KEYBOARD_DATA => self.keyboard.write_command(),
            CMOS_INDEX => self.cmos.index = value,
            _ => return,
        }
        self.schedule();
    }

    pub fn port_in(&mut self, port: u16, size: Size) -> u32 {
        match size {
            Size::Byte => self.port_in8(port).into(),
            Size::Word => self.port_in16(port).into(),
            Size::Dword => {
                u32::from(self.port_in16(port))
                    | u32::from(self.port_in16(port.wrapping_add(2))) << 16
            }
        }
    }

    pub fn port_out(&mut self, port: u16, value: u32, size: Size) {
        match size {
            Size::Byte => self.port_out8(port, value as u8),
            Size::Word => self.port_out16(port, value as u16),
            Size::Dword => {
                self.port_out16(port, value as u16);
                self.port_out16(port.wrapping_add(2), (value >> 16) as u16);
            }
        }
    }
}
