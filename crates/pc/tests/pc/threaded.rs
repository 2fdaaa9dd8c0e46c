//! Threaded code leaves the same state as the interpreter, which a probe makes the core use.

use std::hash::{Hash, Hasher};

use octant_machine::{NoProbe, PeriodTime, Probe, StateHasher, Trace};
use octant_pc::{Pause, Pc, Reg, Seg};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::{CODE, DATA, in_mode, load};

/// A ModR/M byte with its displacement. SP and BP are never the register.
fn operands() -> impl Strategy<Value = Vec<u8>> + Clone {
    (
        select(vec![0, 1, 3, 3, 3]),
        select(vec![0, 0, 0, 1, 2, 3, 6, 7]),
        select(vec![0, 0, 1, 3, 4, 7]),
        0..60u8,
    )
        .prop_map(|(mode, register, other, displacement): (u8, u8, u8, u8)| {
            let other = if (mode, other) == (3, 4) { 2 } else { other };
            [mode << 6 | register << 3 | other, displacement][..1 + usize::from(mode == 1)].to_vec()
        })
}

fn instruction() -> impl Strategy<Value = Vec<u8>> {
    let with_operands = |opcodes: Vec<u8>| {
        (select(opcodes), operands()).prop_map(|(opcode, rest)| [vec![opcode], rest].concat())
    };
    let two_operands = (0..0x40).filter(|opcode| opcode & 4 == 0).chain(0x84..0x8C).collect();
    let constant = (with_operands(vec![0x80, 0x83, 0xC0, 0xC1]), any::<u8>())
        .prop_map(|(code, constant)| [code, vec![constant]].concat());
    let single = select(vec![
        0x40, 0x46, 0x48, 0x49, 0x50, 0x5B, 0x98, 0x9C, 0x9F, 0xA4, 0xAA, 0xAB, 0xAC, 0xAD, 0xF5,
        0xD7, 0xFD, 0xFC, 0x27, 0x93, 0x99, 0xA5, 0x4A, 0x4B,
    ]);
    let idiom = select(vec![
        vec![0x02, 0x44, 9, 0x80, 0xD4, 0],
        vec![0x00, 0xD8, 0x80, 0xD4, 0],
        vec![0x31, 0xC0, 0x8A, 0x04],
        vec![0x31, 0xDB, 0x8A, 0x1F],
        vec![0x8A, 0x1C, 0x30, 0xFF],
        vec![0x88, 0xE0, 0xB4, 0],
        vec![0xD1, 0xE8, 0xD1, 0xE8],
        vec![0xD0, 0xFC, 0xD0, 0xFC],
        vec![0xD1, 0xE3, 0xC1, 0xE3, 3],
        vec![0xF6, 0xD8, 0xF7, 0xD2, 0xFE, 0x0C, 0xF7, 0xE3],
        vec![0x8D, 0x40, 7],
        vec![0xF7, 0xEB],
        vec![0x89, 0xF3, 0x88, 0xF3, 0x8A, 0x1F, 0x26, 0x88, 0x1D, 0x47, 0x01, 0xC6, 0x01, 0xCA],
        vec![0xAC, 0x08, 0xC0, 0x74, 1, 0xAA, 0x03, 0x04, 0x47],
        // A call of a `ret`, and a frame.
        vec![0xEB, 1, 0xC3, 0xE8, 0xFC, 0xFF],
        vec![0x55, 0x89, 0xE5, 0xC9],
    ]);
    let plain = prop_oneof![
        5 => with_operands(two_operands),
        2 => constant,
        1 => with_operands(vec![0xD0, 0xD1, 0xD3]),
        3 => single.prop_map(|opcode| vec![opcode]),
        3 => idiom,
    ];
    let prefixed = (select(vec![vec![], vec![], vec![], vec![], vec![0x26], vec![0x66]]), plain)
        .prop_map(|(prefix, code)| [prefix, code].concat());
    (
        prefixed,
        prop::option::weighted(
            0.3,
            select(vec![
                0x72, 0x74, 0x74, 0x75, 0x7C, 0x77, 0x7A, 0x73, 0x76, 0x78, 0x79, 0x7D, 0x7E, 0x7F,
                0xE2, 0xEB,
            ]),
        ),
    )
        .prop_map(|(code, jump): (Vec<u8>, Option<u8>)| match jump {
            Some(opcode) => [vec![opcode, code.len() as u8], code].concat(),
            None => code,
        })
}

fn outcome<P: Probe>(mut pc: Pc, slice: PeriodTime, probe: &mut P) -> (PeriodTime, String, u64) {
    let end = pc.board.clock.now() + PeriodTime::from_millis(8);
    while pc.board.clock.now() < end {
        pc.board.set_deadline(end.min(pc.board.clock.now() + slice));
        if !matches!(pc.run(probe), Err(Pause::Deadline | Pause::WaitingForKey)) {
            break;
        }
    }
    let mut hasher = StateHasher::default();
    pc.hash(&mut hasher);
    (pc.board.clock.now(), format!("{:?}", pc.board.cpu), hasher.finish())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, max_shrink_iters: 400, rng_seed: RngSeed::Fixed(8086), ..ProptestConfig::default() })]

    /// The segments reach RAM, the screen, the BIOS's data and the loop's own code.
    #[test]
    fn a_loop_of_any_instructions_runs_alike_both_ways(
        body in prop::collection::vec(instruction(), 1..12),
        segments in prop::array::uniform2(select(vec![DATA.segment, DATA.segment, 0xA000, 0x40, CODE.segment - 4])),
        registers in prop::array::uniform4(prop_oneof![0..80u16, any::<u16>()]),
        slice in 50_000..9_000_000u64,
    ) {
        let mut pc = in_mode(0x13);
        let mut code = body.concat();
        // dec bp; jnz start; jmp start
        code.extend([0x4D, 0x75, !(code.len() as u8 + 2), 0xEB, !(code.len() as u8 + 4)]);
        load(&mut pc, &code);
        let data = &mut pc.board.ram_mut()[DATA.linear() as usize..][..0x1_0000];
        data.iter_mut().enumerate().for_each(|(at, byte)| *byte = (at * at / 7) as u8);
        [Seg::Ds, Seg::Es].into_iter().zip(segments).for_each(|(register, value)| pc.board.cpu.set_segment(register, value));
        [Reg::Ax, Reg::Bx, Reg::Si, Reg::Di].into_iter().zip(registers).for_each(|(register, value)| pc.board.cpu.set(register, value));
        let interpreted = outcome(pc.clone(), PeriodTime::from_secs(1), &mut Trace::default());
        prop_assert_eq!(outcome(pc, PeriodTime::from_nanos(slice), &mut NoProbe), interpreted);
    }
}
