//! A real-mode PC with a VGA card, on a virtual clock: the computer under Turbo Pascal.
//!
//! [`Pc`] holds memory, the devices, an x86 core, BIOS and DOS, and the routines of the units Crt,
//! Dos, Graph and jmodex. A Pascal virtual machine shares its registers and memory, charges its
//! [`Clock`], and hands over to [`Pc::run`] for machine code, which hands back at a [`TRAP`].
//!
//! ```
//! use octant_machine::{NoProbe, PeriodTime, Setup};
//! use octant_pc::{FarPtr, Pc, TRAP};
//!
//! let mut pc = Pc::new(&Setup::default()).unwrap();
//! let code = [0xB8, 0x13, 0x00, 0xCD, 0x10, TRAP]; // mov ax,13h; int 10h
//! pc.ram_mut()[0x20000..][..code.len()].copy_from_slice(&code);
//! pc.cpu.jump(FarPtr::new(0x2000, 0));
//! pc.set_deadline(PeriodTime::from_secs(1));
//! pc.run(&mut NoProbe).unwrap();
//!
//! pc.write8(0xA0000 + 321, 15, &mut NoProbe);
//! assert_eq!(pc.picture().unwrap().values[321], 15);
//! ```

mod address;
mod bios;
mod blocks;
mod clock;
mod costs;
mod devices;
mod dos;
mod font;
mod idle;
mod memory;
mod pc;
mod ports;
mod run;
mod screen;
mod units;
mod vga;
mod x86;

pub use address::{ADDRESS_MASK, FarPtr};
pub use clock::Clock;
pub use dos::{Access, DosError, Files, MEMORY_TOP_SEGMENT, PSP_SEGMENT};
pub use font::{from_cp437, to_cp437};
pub use memory::RAM_SIZE;
pub use pc::Pc;
pub use run::{Attention, Pause, TRAP};
pub use units::{BUILTIN_UNITS, BuiltinUnit, Native, builtin_unit};
pub use x86::{Cpu, Reg, Seg};
