//! Whatever a program does, the host does not panic, and slicing and tracing change nothing.

use std::hash::{Hash, Hasher};

use octant_machine::{Input, Key, NoProbe, PeriodTime, Probe, SiteId, StateHasher, Trace};
use octant_pc::{Pause, Pc, Reg, Seg};
use octant_runtime::{BUILTIN_UNITS, Library, Native};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::call;
use crate::pc_support::{DATA, in_mode, load};

fn word() -> impl Strategy<Value = u16> + Clone {
    let edges = prop::sample::select(vec![0x7FFF, 0x8000, 0xFFFF, 0xA000, 0xB800, DATA.segment]);
    prop_oneof![0..8u16, 0..700u16, edges, any::<u16>()]
}

fn moves(registers: &[(Reg, u16)]) -> Vec<u8> {
    let mov =
        |&(register, value): &(Reg, u16)| [0xB8 + register as u8, value as u8, (value >> 8) as u8];
    registers.iter().flat_map(mov).collect()
}

/// The routines of the units that have to do with the screen.
fn natives() -> Vec<Native> {
    let units = BUILTIN_UNITS.iter().filter(|unit| unit.name != "Dos");
    let named = units.flat_map(|unit| {
        let words = unit.source.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.filter_map(|word| Native::find(unit.name, word))
    });
    named.chain(["Move", "FillChar"].map(|name| Native::find("System", name).unwrap())).collect()
}

/// A few instructions: noise, or something that reaches a device, a service or a unit.
fn fragment() -> impl Strategy<Value = Vec<u8>> {
    let ports = vec![0x20, 0x21, 0x40, 0x43, 0x60, 0x3C0, 0x3C2, 0x3C4, 0x3C8, 0x3C9, 0x3CE, 0x3D4];
    let out =
        (prop::sample::select(ports), 0..0x20u8, any::<u8>()).prop_map(|(port, index, value)| {
            [moves(&[(Reg::Dx, port), (Reg::Ax, u16::from_le_bytes([index, value]))]), vec![0xEF]]
                .concat()
        });
    let functions = prop_oneof![
        (Just(0x10), 0..0x1Du8),
        (Just(0x10), 0x10..0x13u8),
        (Just(0x21), 0x36..0x58u8),
        (Just(0x21), 0..0x31u8),
        (Just(0x33), Just(0)),
        (Just(0x16), 0..3u8),
    ];
    let service = (functions, word(), [word(), word(), word()]).prop_map(
        |((number, ah), al, [bx, cx, dx])| {
            let ax = u16::from_le_bytes([al as u8 % 0x31, ah]);
            [
                moves(&[(Reg::Ax, ax), (Reg::Bx, bx), (Reg::Cx, cx), (Reg::Dx, dx)]),
                vec![0xCD, number],
            ]
            .concat()
        },
    );
    let strings =
        vec![[0xF3, 0xA4], [0xF3, 0xA5], [0xF3, 0xAA], [0xF3, 0xAB], [0xF2, 0xAE], [0xFD, 0x90]];
    let string = (prop::sample::select(strings), [word(), word(), word(), word()]).prop_map(
        |(code, [ax, cx, si, di])| {
            // mov ds,ax first, so that the source may be video memory too
            [
                moves(&[(Reg::Ax, ax), (Reg::Cx, cx), (Reg::Si, si), (Reg::Di, di)]),
                vec![0x8E, 0xD8],
                code.to_vec(),
            ]
            .concat()
        },
    );
    let native = (prop::sample::select(natives()), prop::collection::vec(word(), 8)).prop_map(
        |(native, words)| {
            let pushes = words.iter().flat_map(|&word| [0x68, word as u8, (word >> 8) as u8]);
            pushes.chain([0x9A]).chain(u32::from(native.address().unwrap()).to_le_bytes()).collect()
        },
    );
    let poll = (any::<u8>(), 0x74..=0x75u8)
        .prop_map(|(mask, jump)| vec![0xBA, 0xDA, 3, 0xEC, 0xA8, mask & 9, jump, 0xFB]);
    let noise = prop::collection::vec(any::<u8>(), 1..6);
    prop_oneof![1 => noise, 2 => out, 2 => service, 2 => string, 6 => native, 1 => poll]
}

/// A computer with every unit started, in one of several kinds of mode.
fn prepared(kind: u8) -> (Pc, Library) {
    let mut library = Library::default();
    let mut pc = in_mode(3);
    let variable = |offset| [i32::from(DATA.segment), offset];
    call(&mut pc, &mut library, "Crt", "Start", [10, 12, 14, 16, 18].map(variable).as_flattened())
        .unwrap();
    pc.board.write32(DATA.linear(), if kind == 0 { 1 } else { 0x2_0009 }, &mut NoProbe);
    call(&mut pc, &mut library, "Graph", "Start", [0, 2].map(variable).as_flattened()).unwrap();
    match kind {
        2 => _ = call(&mut pc, &mut library, "jmodex", "set_modex", &[4]),
        3 | 4 => {
            _ = crate::pc_support::run(&mut pc, &[0xB8, 0x03 + 0x10 * (kind - 3), 0, 0xCD, 0x10])
        }
        _ => {}
    }
    pc.board.cpu.set_segment(Seg::Es, 0xA000);
    (pc, library)
}

/// Runs up to `deadline` as a host would.
fn advance<P: Probe>(pc: &mut Pc, library: &mut Library, deadline: PeriodTime, probe: &mut P) {
    while pc.board.clock.now() < deadline {
        pc.board.set_deadline(deadline);
        match library.run(pc, probe) {
            Err(Pause::Deadline | Pause::WaitingForKey) => {}
            _ => return,
        }
    }
}

fn state_hash(state: impl Hash) -> u64 {
    let mut hasher = StateHasher::default();
    state.hash(&mut hasher);
    hasher.finish()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1995),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_program_ends_in_the_same_state_however_it_is_sliced_or_traced(
        kind in 0..5u8,
        fragments in prop::collection::vec(fragment(), 1..12),
        slices in prop::collection::vec(1..400_000u64, 1..40),
    ) {
        let (mut whole, mut library) = prepared(kind);
        load(&mut whole, &fragments.concat());
        whole.input(Input::Press(Key::Char('a').into()));
        whole.input(Input::Mouse { x: 5, y: 5, buttons: 1 });
        let (mut sliced, mut trace) = (whole.clone(), Trace::default());
        let mut sliced_library = library.clone();
        let end = whole.board.clock.now() + PeriodTime::from_millis(120);

        advance(&mut whole, &mut library, end, &mut NoProbe);
        trace.statement(SiteId(0), PeriodTime::ZERO);
        let mut deadline = sliced.board.clock.now();
        for (index, &slice) in slices.iter().cycle().take(600).enumerate() {
            deadline = end.min(deadline + PeriodTime::from_nanos(slice));
            match index % 2 {
                0 => advance(&mut sliced, &mut sliced_library, deadline, &mut trace),
                _ => advance(&mut sliced, &mut sliced_library, deadline, &mut NoProbe),
            }
        }
        advance(&mut sliced, &mut sliced_library, end, &mut trace);

        prop_assert_eq!(whole.board.clock.now(), sliced.board.clock.now());
        prop_assert_eq!(whole.board.counters, sliced.board.counters);
        prop_assert_eq!(state_hash((&whole, library)), state_hash((&sliced, sliced_library)));
        let frame = whole.frame();
        prop_assert_eq!(frame.indices.len(), frame.width * frame.height);
        prop_assert_eq!(whole.cells().len(), frame.indices.len());
        prop_assert!(whole.text_screen().len() <= frame.height);
        whole.video_memory();
    }
}
