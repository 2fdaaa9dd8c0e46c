//! A PC with a stack, and ways to make it do things.

use octant_machine::{NoProbe, PeriodTime, Setup};
use octant_pc::{FarPtr, Pause, Pc, Seg, TRAP};

pub const CODE: FarPtr = FarPtr::new(0x2000, 0);
pub const DATA: FarPtr = FarPtr::new(0x3000, 0);
pub const VIDEO: u32 = 0xA_0000;

pub fn boot() -> Pc {
    let mut pc = Pc::new(&Setup::default()).unwrap();
    pc.board.cpu.set_segment(Seg::Ds, DATA.segment);
    pc.board.cpu.set_segment(Seg::Ss, 0x4000);
    pc.board.set_deadline(PeriodTime::from_secs(60));
    pc
}

pub fn in_mode(mode: u8) -> Pc {
    let mut pc = boot();
    run(&mut pc, &[0xB8, mode, 0x00, 0xCD, 0x10]).unwrap();
    pc
}

/// Puts `code` at CS:IP, with a trap after it.
pub fn load(pc: &mut Pc, code: &[u8]) {
    let place = &mut pc.board.ram_mut()[CODE.linear() as usize..];
    place[..code.len()].copy_from_slice(code);
    place[code.len()] = TRAP;
    pc.board.cpu.jump(CODE);
}

pub fn run(pc: &mut Pc, code: &[u8]) -> Result<(), Pause> {
    load(pc, code);
    pc.run(&mut NoProbe)
}

pub fn reference(path: &str) -> String {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/reference/pascal/");
    std::fs::read_to_string(format!("{root}{path}")).unwrap()
}
