//! The native routines, apart from any compiler.

mod natives;
#[allow(dead_code)]
#[path = "../../../pc/tests/pc/support.rs"]
mod pc_support;
mod random_programs;

use octant_machine::NoProbe;
use octant_pc::{Pause, Pc, Reg};
use octant_runtime::{Library, Native, Progress};
use pc_support::{CODE, load};

/// Calls a native routine to its end, and returns AX.
fn call(
    pc: &mut Pc,
    library: &mut Library,
    unit: &str,
    name: &str,
    arguments: &[i32],
) -> Result<u16, Pause> {
    load(pc, &[]);
    arguments.iter().for_each(|&word| pc.board.push(word as u16));
    let native = Native::find(unit, name).expect(name);
    if library.call(pc, native, CODE, &mut NoProbe).unwrap() == Progress::UnderWay {
        library.run(pc, &mut NoProbe)?;
    }
    Ok(pc.board.cpu.get(Reg::Ax))
}
