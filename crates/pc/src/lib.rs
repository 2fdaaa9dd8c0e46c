//! A real-mode PC with a VGA card, on a virtual clock.
//!
//! Each layer uses only those before it: `devices`, [`vga`], [`cpu`] and [`fpu`] hold the chips'
//! state; a [`Board`] joins them to memory and the clock; [`x87`], the x86 core and the [`bios`] work
//! on a board; [`dos`] calls the BIOS; and [`Pc`] runs them all. A Pascal virtual machine shares the
//! board, and hands over to [`Pc::run`] for machine code, which hands back at a [`TRAP`].
//!
//! ```
//! use octant_machine::{NoProbe, PeriodTime, Setup};
//! use octant_pc::{FarPtr, Pc, TRAP};
//!
//! let mut pc = Pc::new(&Setup::default()).unwrap();
//! let code = [0xB8, 0x13, 0x00, 0xCD, 0x10, TRAP]; // mov ax,13h; int 10h
//! pc.board.ram_mut()[0x20000..][..code.len()].copy_from_slice(&code);
//! pc.board.cpu.jump(FarPtr::new(0x2000, 0));
//! pc.board.set_deadline(PeriodTime::from_secs(1));
//! pc.run(&mut NoProbe).unwrap();
//!
//! pc.board.write8(0xA0000 + 321, 15, &mut NoProbe);
//! assert_eq!(pc.picture().unwrap().values[321], 15);
//! ```

mod address;
pub mod bios;
pub mod board;
mod calendar;
mod clock;
pub mod costs;
pub mod cpu;
mod devices;
pub mod dos;
mod executable;
pub mod font;
pub mod fpu;
pub mod map;
mod pc;
mod screen;
pub mod timing;
mod unhashed;
pub mod vga;
mod x86;
pub mod x87;

pub use address::{ADDRESS_MASK, FarPtr, Size};
pub use board::{Board, Pause};
pub use clock::Clock;
pub use cpu::{Cpu, Reg, Seg};
pub use dos::{Access, DosError, MEMORY_TOP_SEGMENT, PSP_SEGMENT};
pub use executable::load_executable;
pub use font::to_cp437;
pub use map::{RAM_SIZE, TRAP};
pub use pc::{Attention, Pc};
