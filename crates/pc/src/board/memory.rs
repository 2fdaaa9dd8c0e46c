//! The memory bus: 640 KB of RAM, the VGA's window, and ROM.

use octant_machine::{PeriodTime, Probe, Work};

use super::Board;
use crate::address::{Size, whole_byte};
use crate::cpu::{Reg, Seg};
use crate::map::{FIRMWARE_DATA_END, RAM_END, RAM_SIZE, VIDEO_END, data};
use crate::timing::{self, Repeated};
use crate::vga::{Mix, Surface};
use crate::{ADDRESS_MASK, FarPtr, vga};

pub const PUSH_ORDER: [Reg; 8] =
    [Reg::Ax, Reg::Cx, Reg::Dx, Reg::Bx, Reg::Sp, Reg::Bp, Reg::Si, Reg::Di];

/// Expanded memory shows its pages here.
const PAGE_FRAME: u32 = 0xE_0000;
const PAGE_FRAME_END: u32 = 0xF_0000;

impl Board {
    /// Memory without devices, time or probe. ROM is in it, and video memory is not.
    #[inline(always)]
    pub fn ram(&self) -> &[u8; RAM_SIZE] {
        &self.ram
    }

    #[inline(always)]
    pub fn ram_mut(&mut self) -> &mut [u8; RAM_SIZE] {
        &mut self.ram
    }

    #[inline(always)]
    pub fn read8(&mut self, address: u32) -> u8 {
        self.read(address, Size::Byte) as u8
    }

    #[inline(always)]
    pub fn read16(&mut self, address: u32) -> u16 {
        self.read(address, Size::Word) as u16
    }

    #[inline(always)]
    pub fn read32(&mut self, address: u32) -> u32 {
        self.read(address, Size::Dword)
    }

    #[inline(always)]
    pub fn write8<P: Probe>(&mut self, address: u32, value: u8, probe: &mut P) {
        self.write(address, Size::Byte, value.into(), probe);
    }

    #[inline(always)]
    pub fn write16<P: Probe>(&mut self, address: u32, value: u16, probe: &mut P) {
        self.write(address, Size::Word, value.into(), probe);
    }

    #[inline(always)]
    pub fn write32<P: Probe>(&mut self, address: u32, value: u32, probe: &mut P) {
        self.write(address, Size::Dword, value, probe);
    }

    #[inline(always)]
    pub fn read(&mut self, address: u32, size: Size) -> u32 {
        let address = address & ADDRESS_MASK;
        if !(FIRMWARE_DATA_END..RAM_END).contains(&address) {
            return self.read_elsewhere(address, size);
        }
        // Loads of the exact size, because a wider one stalls behind a recent store.
        match size {
            Size::Byte => self.peek8(address).into(),
            Size::Word => self.peek16(address).into(),
            Size::Dword => self.peek32(address),
        }
    }

    #[inline(never)]
    fn read_elsewhere(&mut self, address: u32, size: Size) -> u32 {
        if address < FIRMWARE_DATA_END {
            self.note_firmware_data_read(address, size);
        }
        if is_video(address) {
            self.clock.spend(self.model.video.read(size));
        }
        (0..size.bytes())
            .fold(0, |value, at| value | u32::from(self.load(address + at)) << (8 * at))
    }

    #[inline(always)]
    pub fn write<P: Probe>(&mut self, address: u32, size: Size, value: u32, probe: &mut P) {
        let address = address & ADDRESS_MASK;
        let cell = if address < RAM_END {
            put(&mut self.ram[address as usize..], size, value);
            address
        } else if let Some(nanos) = self.try_write_screen(address, size, value, self.clock.left) {
            self.spend_drawing(nanos, probe);
            vga::CELL_BASE + address - RAM_END
        } else {
            return self.write_elsewhere(address, size, value, probe);
        };
        if P::ON {
            probe.fill(cell, size.bytes(), self.clock.now());
        }
    }

    /// Stores pixels if the address is in mode 13h's flat window. It calls
    /// nothing, which keeps threaded code free of stack frames. `left` is the clock's countdown at
    /// the access, and the result is the time that it takes.
    #[inline(always)]
    pub fn try_write_screen(
        &mut self,
        address: u32,
        size: Size,
        value: u32,
        left: i64,
    ) -> Option<u32> {
        let offset = address
            .checked_sub(RAM_END)
            .filter(|offset| offset + size.bytes() <= self.vga.flat_window())?;
        put(&mut self.vga.memory[usize::from(offset as u16)..], size, value);
        let nanos = self.model.video.write(size);
        self.counters.pixels += u64::from(size.bytes());
        self.counters.last_pixel_at = self.clock.moment(left - i64::from(nanos));
        Some(nanos)
    }

    #[inline(never)]
    fn write_elsewhere<P: Probe>(&mut self, address: u32, size: Size, value: u32, probe: &mut P) {
        if is_video(address) {
            self.spend_drawing(self.model.video.write(size), probe);
        }
        for at in 0..size.bytes() {
            self.store(address + at, (value >> (8 * at)) as u8, None, probe);
        }
    }

    /// The time of a word that `rep stosw` stores in video memory, or `rep movsw` moves within it.
    pub fn video_word_nanos(&self, kind: Repeated) -> u32 {
        let video = &self.model.video;
        let reading = if kind == Repeated::Move { video.read(Size::Word) } else { 0 };
        self.model.repeated(kind, Size::Word) + reading + video.write(Size::Word)
    }

    /// Reads a byte from wherever it is, in no time.
    #[inline]
    pub fn load(&mut self, address: u32) -> u8 {
        match address & ADDRESS_MASK {
            address @ RAM_END..VIDEO_END => self.vga.read(address),
            address => {
                if (data::TICKS..data::TICKS + 4).contains(&address) {
                    self.idle.note_activity();
                }
                self.peek8(address)
            }
        }
    }

    /// Writes a byte to wherever it goes, in no time. `origin` is the cell that it is a copy of.
    #[inline]
    pub fn store<P: Probe>(&mut self, address: u32, value: u8, origin: Option<u32>, probe: &mut P) {
        let now = self.clock.now();
        match address & ADDRESS_MASK {
            address @ (..RAM_END | PAGE_FRAME..PAGE_FRAME_END) => {
                self.poke8(address, value);
                match origin {
                    Some(origin) => probe.copy(origin, address, 1, now),
                    None => probe.write(whole_byte(address), now),
                }
            }
            address @ RAM_END..VIDEO_END => {
                let pixels = self.vga.write(address, value, origin, now, probe);
                self.count_pixels(pixels);
                self.idle.note_activity();
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub fn count_pixels(&mut self, pixels: u32) {
        if pixels > 0 {
            self.counters.pixels += u64::from(pixels);
            self.counters.last_pixel_at = self.clock.now();
        }
    }

    /// Charges for code that is counted and not run.
    #[inline]
    pub fn spend(&mut self, mix: timing::Mix, times: u32) {
        self.clock.spend(self.model.time(mix) * times);
    }

    #[inline(always)]
    pub fn spend_drawing<P: Probe>(&mut self, nanos: u32, probe: &mut P) {
        self.clock.spend(nanos);
        probe.work(Work::Drawing, PeriodTime::from_nanos(nanos.into()));
    }

    #[inline(always)]
    pub fn peek<const N: usize>(&self, address: u32) -> [u8; N] {
        let at = (address & ADDRESS_MASK) as usize;
        self.ram[at..at + N].try_into().expect("the slice has N bytes")
    }

    #[inline(always)]
    pub fn peek8(&self, address: u32) -> u8 {
        self.ram[(address & ADDRESS_MASK) as usize]
    }

    #[inline(always)]
    pub fn peek16(&self, address: u32) -> u16 {
        u16::from_le_bytes(self.peek(address))
    }

    #[inline(always)]
    pub fn peek32(&self, address: u32) -> u32 {
        u32::from_le_bytes(self.peek(address))
    }

    #[inline(always)]
    pub fn poke8(&mut self, address: u32, value: u8) {
        self.ram[(address & ADDRESS_MASK) as usize] = value;
    }

    #[inline(always)]
    pub fn poke16(&mut self, address: u32, value: u16) {
        put(&mut self.ram[(address & ADDRESS_MASK) as usize..], Size::Word, value.into());
    }

    #[inline(always)]
    pub fn poke32(&mut self, address: u32, value: u32) {
        put(&mut self.ram[(address & ADDRESS_MASK) as usize..], Size::Dword, value);
    }

    /// The bytes from `start` on, if nothing but RAM answers there and they do not wrap.
    #[inline]
    pub fn plain_ram(&mut self, start: FarPtr, count: usize) -> Option<&mut [u8]> {
        let at = start.linear();
        let is_plain = at >= FIRMWARE_DATA_END && usize::from(start.offset) + count <= 0x1_0000;
        self.ram[..RAM_END as usize].get_mut(at as usize..at as usize + count).filter(|_| is_plain)
    }

    /// Reads a caller's buffer, in no time.
    pub fn load_bytes(&mut self, from: FarPtr, count: usize) -> Vec<u8> {
        (0..count).map(|at| self.load(from.plus(at as u16).linear())).collect()
    }

    /// Fills a caller's buffer, in no time.
    pub fn store_bytes<P: Probe>(&mut self, to: FarPtr, bytes: &[u8], probe: &mut P) {
        for (at, &byte) in bytes.iter().enumerate() {
            self.store(to.plus(at as u16).linear(), byte, None, probe);
        }
    }

    /// The bytes before `end`, and at most `limit` of them.
    pub fn load_until(&mut self, from: FarPtr, end: u8, limit: u16) -> Vec<u8> {
        let bytes = (0..limit).map(|at| self.load(from.plus(at).linear()));
        bytes.take_while(|&byte| byte != end).collect()
    }

    #[inline(always)]
    pub fn stack_top(&self) -> FarPtr {
        FarPtr::new(self.cpu.segment(Seg::Ss), self.cpu.get(Reg::Sp))
    }

    #[inline(always)]
    pub fn push(&mut self, value: u16) {
        self.cpu.set(Reg::Sp, self.cpu.get(Reg::Sp).wrapping_sub(2));
        self.poke16(self.stack_top().linear(), value);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> u16 {
        let top = self.stack_top();
        self.cpu.set(Reg::Sp, top.offset.wrapping_add(2));
        self.peek16(top.linear())
    }

    #[inline(always)]
    pub fn push_far(&mut self, pointer: FarPtr) {
        let top = self.stack_top();
        let [offset, segment] = [4u16, 2].map(|below| top.plus(below.wrapping_neg()));
        self.cpu.set(Reg::Sp, offset.offset);
        self.poke16(segment.linear(), pointer.segment);
        self.poke16(offset.linear(), pointer.offset);
    }

    #[inline(always)]
    pub fn pop_far(&mut self) -> FarPtr {
        let offset = self.pop();
        FarPtr::new(self.pop(), offset)
    }

    /// Stores a pixel now, and counts it.
    #[inline]
    pub fn plot<P: Probe>(
        &mut self,
        surface: Surface,
        x: u16,
        y: u16,
        colour: u8,
        mix: Mix,
        probe: &mut P,
    ) {
        self.vga.put_pixel(surface, x, y, colour, mix);
        self.count_pixels(1);
        probe.write(surface.cell(x, y), self.clock.now());
    }

    pub fn set_dac(&mut self, index: u8, colour: [u8; 3]) {
        self.clock.spend(4 * self.model.port_write());
        self.vga.dac.set(index, colour, self.clock.now());
    }

    pub fn get_dac(&mut self, index: u8) -> [u8; 3] {
        self.clock.spend(4 * self.model.port_write());
        self.vga.dac.colours[usize::from(index)]
    }

    #[inline(always)]
    pub(crate) fn push_sized(&mut self, value: u32, size: Size) {
        if size == Size::Dword {
            self.push((value >> 16) as u16);
        }
        self.push(value as u16);
    }

    #[inline(always)]
    pub(crate) fn pop_sized(&mut self, size: Size) -> u32 {
        let low = u32::from(self.pop());
        if size == Size::Dword { low | u32::from(self.pop()) << 16 } else { low }
    }

    pub fn push_all(&mut self, size: Size) {
        let values = PUSH_ORDER.map(|register| self.cpu.read(register, size));
        values.into_iter().for_each(|value| self.push_sized(value, size));
    }
}

#[inline]
pub(super) fn is_video(address: u32) -> bool {
    (RAM_END..VIDEO_END).contains(&address)
}

#[inline(always)]
fn put(place: &mut [u8], size: Size, value: u32) {
    match size {
        Size::Byte => place[0] = value as u8,
        Size::Word => place[..2].copy_from_slice(&(value as u16).to_le_bytes()),
        Size::Dword => place[..4].copy_from_slice(&value.to_le_bytes()),
    }
}
