//! A PC with a stack, and ways to make it do things.

use std::hash::{DefaultHasher, Hash, Hasher};

use octant_machine::{NoProbe, PeriodTime, Setup};
use octant_pc::{FarPtr, Native, Pause, Pc, Reg, Seg, TRAP};

pub const CODE: FarPtr = FarPtr::new(0x2000, 0);
pub const DATA: FarPtr = FarPtr::new(0x3000, 0);
pub const VIDEO: u32 = 0xA_0000;

pub fn boot() -> Pc {
    let mut pc = Pc::new(&Setup::default()).unwrap();
    pc.cpu.set_segment(Seg::Ds, DATA.segment);
    pc.cpu.set_segment(Seg::Ss, 0x4000);
    pc.set_deadline(PeriodTime::from_secs(60));
    pc
}

pub fn in_mode(mode: u8) -> Pc {
    let mut pc = boot();
    run(&mut pc, &[0xB8, mode, 0x00, 0xCD, 0x10]).unwrap();
    pc
}

/// Puts `code` at CS:IP, with a trap after it.
pub fn load(pc: &mut Pc, code: &[u8]) {
    let place = &mut pc.ram_mut()[CODE.linear() as usize..];
    place[..code.len()].copy_from_slice(code);
    place[code.len()] = TRAP;
    pc.cpu.jump(CODE);
}

pub fn run(pc: &mut Pc, code: &[u8]) -> Result<(), Pause> {
    load(pc, code);
    pc.run(&mut NoProbe)
}

/// Calls a native routine to its end, and returns AX.
pub fn call(pc: &mut Pc, unit: &str, name: &str, arguments: &[i32]) -> Result<u16, Pause> {
    load(pc, &[]);
    arguments.iter().for_each(|&word| pc.push(word as u16));
    if !pc.call_native(Native::find(unit, name).expect(name), CODE, &mut NoProbe) {
        pc.run(&mut NoProbe)?;
    }
    Ok(pc.cpu.get(Reg::Ax))
}

pub fn state_hash(pc: &Pc) -> u64 {
    let mut hasher = DefaultHasher::new();
    pc.hash(&mut hasher);
    hasher.finish()
}

pub fn reference(path: &str) -> String {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/reference/pascal/");
    std::fs::read_to_string(format!("{root}{path}")).unwrap()
}
