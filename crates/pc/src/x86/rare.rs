//! The instructions that inner loops seldom use.

use iced_x86::Mnemonic as M;
use octant_machine::Probe;

use super::decode::instruction;
use super::op::{Detail, Op};
use super::{Half, Reg, Seg};
use crate::address::Size;
use crate::bios::vector;
use crate::{FarPtr, Pc};

const PUSH_ORDER: [Reg; 8] =
    [Reg::Ax, Reg::Cx, Reg::Dx, Reg::Bx, Reg::Sp, Reg::Bp, Reg::Si, Reg::Di];

impl Pc {
    #[inline(never)]
    pub(super) fn execute_rare<P: Probe>(&mut self, op: &Op, place: FarPtr, probe: &mut P) {
        let Detail::Rare(mnemonic) = op.detail else { return self.refuse(op, place) };
        let size = op.size;
        match mnemonic {
            M::Nop | M::Wait | M::Pause => {}
            // With no coprocessor to answer, the usual test for one finds its memory unchanged.
            M::Fninit | M::Fnstsw | M::Fnstcw | M::Fnclex => {}
            M::Clc | M::Stc => self.cpu.flags.carry = mnemonic == M::Stc,
            M::Cmc => self.cpu.flags.carry ^= true,
            M::Cld | M::Std => self.cpu.flags.backward = mnemonic == M::Std,
            M::Cli | M::Sti => {
                self.cpu.flags.interrupts = mnemonic == M::Sti;
                self.unmask();
            }
            M::Lahf => self.cpu.set_half(Half::Ah, self.cpu.flags() as u8),
            M::Sahf => {
                self.cpu.set_flags(self.cpu.flags() & 0xFF00 | u16::from(self.cpu.half(Half::Ah)))
            }
            M::Salc => self.cpu.set_half(Half::Al, u8::from(self.cpu.flags.carry).wrapping_neg()),
            M::Pushf | M::Pushfd => self.push_sized(self.cpu.flags().into(), size),
            M::Popf | M::Popfd => {
                let flags = self.pop_sized(size);
                self.cpu.set_flags(flags as u16);
                self.unmask();
            }
            M::Pusha | M::Pushad => self.push_all(size),
            M::Popa | M::Popad => {
                for register in PUSH_ORDER.into_iter().rev() {
                    let value = self.pop_sized(size);
                    if register != Reg::Sp {
                        self.cpu.write(register, size, value);
                    }
                }
            }
            // Only loads of SS come here.
            M::Mov | M::Pop => {
                let segment =
                    if mnemonic == M::Mov { self.second(op, size) } else { self.pop_sized(size) };
                self.cpu.set_segment(Seg::Ss, segment as u16);
                self.cpu.stack_loaded_at = Some(self.clock.now());
            }
            M::Enter => self.enter(op.immediate as u16, (op.immediate >> 16) as u16),
            M::Leave => {
                self.cpu.set(Reg::Sp, self.cpu.get(Reg::Bp));
                let frame = self.pop();
                self.cpu.set(Reg::Bp, frame);
            }
            // Only far ones come here.
            M::Jmp | M::Call => {
                let target = self.second(op, Size::Dword);
                if mnemonic == M::Call {
                    self.push_far(self.cpu.location());
                }
                self.cpu.jump(target.into());
            }
            M::Int if self.vector(op.immediate as u8) == FarPtr::default() => {
                self.cpu.jump(place);
                self.unknown_service(op.immediate as u8);
            }
            M::Int => self.interrupt(op.immediate as u8),
            M::Int3 => self.interrupt(vector::BREAKPOINT),
            M::Into if self.cpu.flags.overflow => self.interrupt(vector::OVERFLOW),
            M::Into => {}
            M::Iret => self.iret(),
            M::Hlt => self.halt_until_interrupt(),
            M::Xlatb => {
                let offset = self.cpu.get(Reg::Bx).wrapping_add(self.cpu.half(Half::Al).into());
                let value = self.read8(self.cpu.base(op.address.segment) + u32::from(offset));
                self.cpu.set_half(Half::Al, value);
            }
            M::Movzx | M::Movsx => {
                let value = self.second(op, op.source_size);
                let extended = if mnemonic == M::Movsx {
                    op.source_size.sign_extend(value) as u32
                } else {
                    value
                };
                self.set_first(op, op.size, extended, probe);
            }
            M::Cmpsb | M::Cmpsw | M::Cmpsd | M::Scasb | M::Scasw | M::Scasd => {
                self.repeat_while(op, place, |pc| {
                    let a = if op.first.in_memory {
                        pc.read_string(op, size, op.address.segment, Reg::Si)
                    } else {
                        pc.cpu.read(Reg::Ax, size)
                    };
                    let b = pc.read_string(op, size, Seg::Es as u8, Reg::Di);
                    pc.cpu.flags.subtract(a, b, false, size);
                    pc.cpu.flags.holds(op.condition)
                })
            }
            M::Outsb | M::Outsw | M::Outsd => self.repeat(op, place, |pc| {
                let value = pc.read_string(op, size, op.address.segment, Reg::Si);
                pc.port_out(pc.cpu.get(Reg::Dx), value, size);
            }),
            M::Insb | M::Insw | M::Insd => self.repeat(op, place, |pc| {
                let value = pc.port_in(pc.cpu.get(Reg::Dx), size);
                let to = pc.next_string_address(op, size, Seg::Es as u8, Reg::Di);
                pc.write(to, size, value, probe);
            }),
            M::Shld | M::Shrd => self.shift_double(op, mnemonic == M::Shld, probe),
            M::Bt | M::Bts | M::Btr | M::Btc => self.test_bit(op, mnemonic, probe),
            M::Bsf | M::Bsr | M::Tzcnt | M::Lzcnt => {
                let value = self.second(op, size);
                self.cpu.flags.zero = value == 0;
                if let Some(highest) = value.checked_ilog2() {
                    let forward = matches!(mnemonic, M::Bsf | M::Tzcnt);
                    self.set_first(
                        op,
                        op.size,
                        if forward { value.trailing_zeros() } else { highest },
                        probe,
                    );
                }
            }
            M::Bswap => {
                self.set_first(op, op.size, self.cpu.read(op.first.slot, size).swap_bytes(), probe)
            }
            M::Seta
            | M::Setae
            | M::Setb
            | M::Setbe
            | M::Sete
            | M::Setg
            | M::Setge
            | M::Setl
            | M::Setle
            | M::Setne
            | M::Setno
            | M::Setnp
            | M::Setns
            | M::Seto
            | M::Setp
            | M::Sets => {
                self.set_first(op, op.size, self.cpu.flags.holds(op.condition).into(), probe);
            }
            M::Bound => {
                let (index, address) = (size.sign_extend(self.first(op, op.size)), self.linear(op));
                let [low, high] = [0, size.bytes()]
                    .map(|at| size.sign_extend(self.read(address.wrapping_add(at), size)));
                if !(low..=high).contains(&index) {
                    self.fault(vector::BOUND, place);
                }
            }
            // The machine status word says real mode and no coprocessor.
            M::Smsw => self.set_first(op, op.size, 0, probe),
            M::Daa | M::Das => self.adjust_packed(mnemonic == M::Das),
            M::Aaa | M::Aas => self.adjust_unpacked(mnemonic == M::Aas),
            M::Aam => match (self.cpu.half(Half::Al), op.immediate as u8) {
                (_, 0) => self.fault(vector::DIVIDE_ERROR, place),
                (value, base) => self.set_digits(value / base, value % base),
            },
            M::Aad => {
                let tens = self.cpu.half(Half::Ah).wrapping_mul(op.immediate as u8);
                self.set_digits(0, tens.wrapping_add(self.cpu.half(Half::Al)));
            }
            _ => self.refuse(op, place),
        }
    }

    #[cold]
    fn refuse(&mut self, op: &Op, place: FarPtr) {
        self.cpu.jump(place);
        let bytes = self.peek::<16>(place.linear());
        let hex: Vec<_> =
            bytes[..op.length.into()].iter().map(|byte| format!("{byte:02X}")).collect();
        let name = format!("{:?}", instruction(&bytes, place.offset).mnemonic()).to_lowercase();
        let what = match name.as_str() {
            "invalid" => "the undefined x86 instruction".to_owned(),
            name if name.starts_with('f') => format!("the coprocessor instruction `{name}`"),
            name => format!("the x86 instruction `{name}`"),
        };
        self.unsupported(format!("{what} ({}) at {place}", hex.join(" ")));
    }

    pub(crate) fn push_all(&mut self, size: Size) {
        let values = PUSH_ORDER.map(|register| self.cpu.read(register, size));
        values.into_iter().for_each(|value| self.push_sized(value, size));
    }

    fn enter(&mut self, locals: u16, level: u16) {
        let outer = self.cpu.pointer(Seg::Ss, Reg::Bp);
        self.push(outer.offset);
        let frame = self.cpu.get(Reg::Sp);
        for depth in 1..level {
            self.push(self.peek16(outer.plus((2 * depth).wrapping_neg()).linear()));
        }
        if level > 0 {
            self.push(frame);
        }
        self.cpu.set(Reg::Bp, frame);
        self.cpu.set(Reg::Sp, self.cpu.get(Reg::Sp).wrapping_sub(locals));
    }

    fn shift_double<P: Probe>(&mut self, op: &Op, left: bool, probe: &mut P) {
        let count =
            if op.immediate_third { op.immediate } else { self.cpu.half(Half::Cl).into() } & 31;
        if count != 0 {
            let (a, filler) = (self.first(op, op.size), self.middle(op, op.size));
            let flags = &mut self.cpu.flags;
            let shifted = if left {
                flags.shift_left(a, filler, count, op.size)
            } else {
                flags.shift_right(a, filler, count, op.size)
            };
            self.set_first(op, op.size, shifted, probe);
        }
    }

    fn test_bit<P: Probe>(&mut self, op: &Op, mnemonic: M, probe: &mut P) {
        let number = op.size.sign_extend(self.second(op, op.size));
        // A bit number in a register reaches beyond the operand in memory.
        let mut op = *op;
        if op.second.slot != super::Slot::ZERO {
            let bytes = number.div_euclid(op.size.bits() as i32) * op.size.bytes() as i32;
            op.address.displacement = op.address.displacement.wrapping_add_signed(bytes);
        }
        let (value, bit) = (self.first(&op, op.size), 1 << (number as u32 % op.size.bits()));
        self.cpu.flags.carry = value & bit != 0;
        match mnemonic {
            M::Bts => self.set_first(&op, op.size, value | bit, probe),
            M::Btr => self.set_first(&op, op.size, value & !bit, probe),
            M::Btc => self.set_first(&op, op.size, value ^ bit, probe),
            _ => {}
        }
    }

    fn set_digits(&mut self, high: u8, low: u8) {
        self.cpu.set(Reg::Ax, u16::from_be_bytes([high, low]));
        self.cpu.flags.result(low.into(), Size::Byte);
    }

    fn low_digit_carried(&self) -> bool {
        self.cpu.half(Half::Al) & 0x0F > 9 || self.cpu.flags.auxiliary()
    }

    fn adjust_packed(&mut self, subtracting: bool) {
        let value = self.cpu.half(Half::Al);
        let (low, high) = (self.low_digit_carried(), value > 0x99 || self.cpu.flags.carry);
        let correction = 0x06 * u8::from(low) + 0x60 * u8::from(high);
        let (value, wrapped) = if subtracting {
            value.overflowing_sub(correction)
        } else {
            value.overflowing_add(correction)
        };
        self.set_digits(self.cpu.half(Half::Ah), value);
        (self.cpu.flags.carry, self.cpu.flags.carries) = (high || wrapped, u8::from(low) << 4);
    }

    fn adjust_unpacked(&mut self, subtracting: bool) {
        let carried = self.low_digit_carried();
        let (value, correction) = (self.cpu.get(Reg::Ax), 0x106 * u16::from(carried));
        let value = if subtracting {
            value.wrapping_sub(correction)
        } else {
            value.wrapping_add(correction)
        };
        self.cpu.set(Reg::Ax, value & 0xFF0F);
        (self.cpu.flags.carry, self.cpu.flags.carries) = (carried, u8::from(carried) << 4);
    }
}
