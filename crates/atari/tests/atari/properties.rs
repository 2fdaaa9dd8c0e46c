//! What holds for any input and any way of running.

use octant_atari::{assembly_lexemes, lexemes, read_disk, read_listing, repair};
use octant_machine::{Input, Key, Machine, PeriodTime, Preload, Setup, Source, Stop, Trace};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::*;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1983),
        cases,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Runs to a deadline, whether or not a wait begins on the way.
fn reach(machine: &mut dyn Machine, deadline: PeriodTime, mut trace: Option<&mut Trace>) {
    loop {
        let before = machine.now();
        let stop = match &mut trace {
            Some(trace) => machine.run_traced(deadline, trace),
            None => machine.run_until(deadline),
        };
        assert!(machine.now() >= before);
        if stop != Stop::WaitingForKey || machine.now() >= deadline {
            return;
        }
    }
}

fn look_at_everything(machine: &dyn Machine) {
    assert_eq!(machine.frame().indices.len(), machine.cells().len());
    let views =
        (machine.picture_frame(), machine.picture(), machine.video_memory(), machine.variables());
    std::hint::black_box((views, machine.text_screen(), machine.output(), machine.site()));
}

const INTERRUPTS: &str = "
    PHA
    LDA $D40B
    STA $D40A
    STA $D01A
    PLA
    RTI
    *= 1600
    INC 203
    LDA 203
    STA $D000
    JMP $E462
    *= 1650
    PLA
    LDY #0
    FILL TYA
    STA (88),Y
    INY
    BNE FILL
    RTS
    *= 1690
    INC 204
    PLA
    RTI
    *= 1700
    INC 205
    JMP $F2B0";

/// Statements that between them use every resumable part of the machine.
const STATEMENTS: [&str; 33] = [
    "GRAPHICS 7",
    "GRAPHICS 24",
    "GRAPHICS 0",
    "COLOR 1:PLOT 1,1:DRAWTO 90,40",
    "GRAPHICS 8:FOR I=1 TO 4:COLOR I:PLOT 0,I:DRAWTO 319,150:NEXT I",
    "POKE 53279,0:POKE 559,33:POKE 542,9:PLOT 0,0:DRAWTO 159,70:DRAWTO 0,60",
    "POKE 765,1:POSITION 9,9:XIO 18,#6,0,0,\"S:\"",
    "? \"SOME TEXT\",RND(0);CHR$(253)",
    "X=SQR(X+2)",
    "INPUT A$",
    "GET #1,X",
    "IF PEEK(764)=255 THEN GOTO PEEK(203)*0+L",
    "IF STICK(0)=15 THEN GOTO L",
    "POKE 512,0:POKE 513,6:POKE PEEK(560)+256*PEEK(561)+8,130:POKE 54286,192",
    "POKE 66,1:POKE 548,64:POKE 549,6:POKE 66,0",
    "X=USR(1650)",
    "POKE 53261,255:POKE 53278,0",
    "X=PEEK(53252)+PEEK(54283)",
    "A$=\"AB\":A$(99)=\"C\":A$(3)=A$",
    "LIST 10",
    "FOR I=1 TO 20:POKE 53274,I:NEXT I",
    "POKE 559,0",
    "SAVE \"D:P\"",
    "POKE ADR(\"X\"),X-INT(X/99)*99",
    "READ X:RESTORE:DATA 7",
    "? #6;CHR$(125)",
    "SOUND 1,X-INT(X/99)*99,10,8",
    "POKE 528,154:POKE 529,6:POKE 53760,99:POKE 16,193:POKE 53774,193",
    "POKE 838,163:POKE 839,6",
    "POKE 622,255:GRAPHICS 0:POSITION 2,23:? :? CHR$(254)",
    "POKE 764,12:OPEN #2,8,128,\"C:\"",
    "POKE 767,255:? 1",
    "POKE 53277,3:POKE 559,46:POKE 53248,99",
];

fn program() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&STATEMENTS[..]), 1..12).prop_map(|statements| {
        let line = |(number, text)| format!("{number} L={number}:TRAP L+1:{text}\n");
        let lines: String = (10..).zip(statements).map(line).collect();
        format!("1 DIM A$(99):OPEN #1,4,0,\"K:\"\n{lines}")
    })
}

/// Text that is mostly pieces of BASIC and of assembly, in any order.
fn jumble() -> impl Strategy<Value = String> {
    let pieces = "\n10 |\n20 |\n| | |(|)|,|:|;|=|<|-|\"|#|$|.|1|0|1E9|A|A$|A(|Xl|O|FOR |TO|IF |THEN|?|NOT|LEN(|USR(|DIM |DATA |READ |ON |GOSUB|\
        LIST|REM|♥|é|\t|\u{a0}|\u{feff}|“|LDA |*|'|.BYTE |%";
    prop::collection::vec(select(pieces.split('|').collect::<Vec<_>>()), 0..60)
        .prop_map(|pieces| pieces.concat())
}

fn damaged(name: &'static str) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..20).prop_map(move |changes| {
        let mut bytes = reference(name).unwrap();
        // On a disk, all that matters is the first files and the directory.
        let places: Vec<_> =
            (0..bytes.len()).filter(|at| *at < 2000 || (46_096..46_300).contains(at)).collect();
        changes.into_iter().for_each(|(at, byte)| bytes[*at.get(&places)] = byte);
        bytes
    })
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn the_state_is_the_same_under_any_slicing_traced_and_heard_or_not(
        listing in program(),
        slices in prop::collection::vec((1..30_000_000u64, any::<bool>()), 1..200),
        keys in prop::collection::vec(select(vec![Key::Char('1'), Key::Enter, Key::Left]), 4),
    ) {
        let mut whole = load_with_code(&listing, INTERRUPTS);
        let (mut sliced, mut trace, mut slices) = (whole.snapshot(), Trace::default(), slices.into_iter());
        for (key, quarter) in keys.into_iter().zip(1..) {
            let deadline = PeriodTime::from_millis(600 * quarter);
            for (nanos, traced) in slices.by_ref().take(50) {
                let next = deadline.min(sliced.now() + PeriodTime::from_nanos(nanos));
                reach(&mut *sliced, next, traced.then_some(&mut trace));
                sliced.take_sound();
            }
            for machine in [&mut whole, &mut sliced] {
                reach(&mut **machine, deadline, None);
                machine.input(Input::Press(key.into()));
                machine.input(Input::Release(key));
            }
            prop_assert_eq!((whole.now(), whole.counters()), (sliced.now(), sliced.counters()));
            prop_assert_eq!(whole.state_hash(), sliced.state_hash());
        }
        prop_assert!(whole.frame() == sliced.frame());
    }

    #[test]
    fn a_snapshot_from_the_middle_of_a_run_reaches_every_later_moment_again(
        listing in program(),
        steps in prop::collection::vec((1..400_000_000u64, prop::option::of(select(vec![Key::Enter, Key::Left]))), 2..8),
    ) {
        let mut machine = load_with_code(&listing, INTERRUPTS);
        let mut moments = Vec::new();
        for (nanos, key) in steps {
            let deadline = machine.now() + PeriodTime::from_nanos(nanos);
            reach(&mut *machine, deadline, None);
            key.into_iter().for_each(|key| machine.input(Input::Press(key.into())));
            moments.push((machine.snapshot(), machine.state_hash(), deadline, key));
        }
        // Each snapshot is restored only after the original has run on, which must not change it.
        for (index, (snapshot, hash, ..)) in moments.iter().enumerate() {
            let mut restored = snapshot.snapshot();
            prop_assert_eq!(restored.state_hash(), *hash);
            for (_, hash, deadline, key) in &moments[index + 1..] {
                reach(&mut *restored, *deadline, None);
                key.iter().for_each(|&key| restored.input(Input::Press(key.into())));
                prop_assert_eq!(restored.state_hash(), *hash);
            }
            prop_assert!(restored.frame() == machine.frame());
        }
    }

    #[test]
    fn wild_pokes_stay_inside_the_machine(
        listing in program(),
        pokes in prop::collection::vec((prop_oneof![0..256u16, 512..1024u16, 2048..2400u16, 0xD000..0xD020u16, 0xD200..0xD210u16, 0xD300..0xD304u16, 0xD400..0xD410u16], any::<u8>()), 1..12),
    ) {
        let pokes: Vec<_> = pokes.iter().map(|(address, value)| format!("POKE {address},{value}")).collect();
        let mut machine = load_with_code(&format!("{listing}5 {}", pokes.join(":")), INTERRUPTS);
        for key in [Key::Backspace, Key::Insert, Key::Delete, Key::Tab, Key::Up, Key::Enter] {
            let deadline = machine.now() + PeriodTime::from_millis(400);
            reach(&mut *machine, deadline, Some(&mut Trace::default()));
            machine.input(Input::Press(key.into()));
        }
        look_at_everything(&*machine);
    }

    #[test]
    fn any_bytes_can_be_run_as_machine_code(code in prop::collection::vec(any::<u8>(), 256)) {
        // Opcodes that jam the processor would end nearly every run at once.
        let bytes = code.into_iter().map(|byte| if byte & 15 == 2 { 0xEA } else { byte }).collect();
        let preloads = vec![Preload::Bytes { name: "NOISE".into(), address: 1536, bytes }];
        let mut machine = load_with("10 X=USR(1536):? X:GOTO 10", &Setup { preloads, ..Setup::default() });
        reach(&mut *machine, PeriodTime::from_millis(200), None);
        look_at_everything(&*machine);
    }

    #[test]
    fn damaged_files_are_read_or_refused(saved in damaged("forms/USRCALLS.BAS"), disk in damaged("forms/FORMS.ATR")) {
        if let Ok(mut machine) = read_listing("F", &saved, None).and_then(|text| octant_atari::load(&text, &Setup::default())) {
            machine.run_until(PeriodTime::from_secs(2));
        }
        let folder = std::sync::Arc::new(octant_machine::MemoryFolder::default().with("P", saved));
        let mut machine = load_with("10 RUN \"D:P\"", &Setup { folder, ..Setup::default() });
        machine.run_until(PeriodTime::from_secs(4));
        look_at_everything(&*machine);
        for (name, _) in read_disk("D", &disk).unwrap_or_default() {
            for part in name.split('/') {
                prop_assert!(part.starts_with(|first| first != '.') && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte)), "{name}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn any_text_is_cut_into_words_that_cover_it(text in jumble()) {
        for words in [lexemes(&text), assembly_lexemes(&text)] {
            let mut end = 0;
            for word in words {
                prop_assert!(text[end..word.span.start as usize].trim().is_empty() && word.span.end > word.span.start);
                end = word.span.end as usize;
            }
            prop_assert!(text[end..].trim().is_empty());
        }
    }

    #[test]
    fn any_text_can_be_loaded_assembled_and_repaired(text in jumble()) {
        let source = Source::new("JUMBLE", &text);
        let corrections = repair(&source).corrections;
        prop_assert!(corrections.is_sorted_by(|one, next| one.span.end <= next.span.start));
        if let Ok(mut machine) = octant_atari::load(&source, &Setup::default()) {
            machine.run_until(PeriodTime::from_secs(1));
        }
        let preloads = vec![Preload::Assembly { source, address: 1536 }];
        if let Err(error) = octant_atari::load(&Source::new("P", "1 END"), &Setup { preloads, ..Setup::default() }) {
            prop_assert!(error.to_string().contains("JUMBLE"));
        }
    }
}
