//! What must hold for any input. The seeds are fixed, so a failure can be repeated.

use octant_machine::{MemoryFolder, PeriodTime, Stop, Trace};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::*;
use crate::units::{OBJECT_FILE_USER, object_file};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1995),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

const BUSY: &str = "uses Crt, Dos, jmodex;
    var ticks, i: Word; p: ^string; r: Real;
    procedure Tick; interrupt; begin Inc(ticks); Mem[$A000:ticks] := ticks end;
    procedure Spin(n: Word); assembler; asm mov cx, n; @again: loop @again end;
    begin
      set_vga_modex(4, 320, 240, 1); SetIntVec($1C, @Tick);
      repeat
        Inc(i); New(p); Str(Sin(i):0:3, p^); Val(p^, r, i); Dispose(p); i := ticks + Random(99);
        draw_line(0, i, 300, 9, i); Spin(i + 1); FillChar(Mem[$A000:i], 999, i); Delay(3);
        while Port[$3DA] and 8 = 0 do;
        if i < 9 then begin i := ticks; repeat until ticks <> i end
      until KeyPressed
    end.";

/// An integer expression over variables of every type, and its value by the measured rules.
#[derive(Clone, Debug)]
struct Model {
    text: String,
    value: i64,
    /// Of its type.
    range: (i64, i64),
    /// An integer that came of bytes, and so goes with a word too.
    is_natural: bool,
}

const TYPES: [(&str, (i64, i64)); 5] = [
    ("ShortInt", (-128, 127)),
    ("Byte", (0, 255)),
    ("Integer", (-32_768, 32_767)),
    ("Word", (0, 65_535)),
    ("LongInt", (-1 << 31, (1 << 31) - 1)),
];
const VALUES: [[i64; 2]; 5] =
    [[-100, 7], [200, 3], [-7, 30_000], [60_000, 300], [-70_000, 100_000]];

fn wrapped(value: i64, (low, high): (i64, i64)) -> i64 {
    (value - low).rem_euclid(high - low + 1) + low
}

fn operation(left: Model, operator: &str, right: Model) -> Model {
    let narrowest = if matches!(operator, "and" | "or" | "xor") { 0 } else { 2 };
    let [one, other] = [&left, &right].map(|it| if it.is_natural { (0, 32_767) } else { it.range });
    let both = (one.0.min(other.0), one.1.max(other.1));
    let holds = |&(low, high): &(i64, i64)| low <= both.0 && high >= both.1;
    let range = TYPES[narrowest..].iter().map(|&(_, range)| range).find(holds).unwrap();
    let is_natural = range == TYPES[2].1 && both.0 >= 0;
    let is_constant = right.range.0 == right.range.1;
    let [a, b] = [left.value, right.value].map(|value| wrapped(value, range));
    let value = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "div" if is_natural && is_constant && b.count_ones() == 1 => (a & 0xFFFF) / b,
        "div" if b > 0 => a / b,
        "mod" if b > 0 => a % b,
        "shl" if (0..16).contains(&b) => a << b,
        "shr" if (0..16).contains(&b) => a.rem_euclid(range.1 - range.0 + 1) >> b,
        _ => return left,
    };
    Model {
        text: format!("({} {operator} {})", left.text, right.text),
        value: wrapped(value, range),
        range,
        is_natural,
    }
}

fn expression() -> impl Strategy<Value = Model> {
    let variable = (0..5usize, 0..2usize, select(&["{}[#]", "{}[n#]", "p{}^[n#]"][..])).prop_map(
        |(ty, index, form)| Model {
            text: form.replace("{}", &format!("v{ty}")).replace('#', &index.to_string()),
            value: VALUES[ty][index],
            range: TYPES[ty].1,
            is_natural: false,
        },
    );
    variable.prop_recursive(5, 24, 2, |inner| {
        let operator = select(&["+", "-", "*", "and", "or", "xor", "div", "mod", "shl", "shr"][..]);
        let constant = select(&[0, 1, 2, 7, 255, 320, -3, 40_000, 100_000][..])
            .prop_map(|value: i64| Model { text: format!("({value})"), value, range: (value, value), is_natural: false });
        prop_oneof![
            3 => (inner.clone(), operator.clone(), inner.clone()).prop_map(|(left, operator, right)| operation(left, operator, right)),
            2 => (inner.clone(), operator, constant).prop_map(|(left, operator, right)| operation(left, operator, right)),
            1 => (inner, select(&TYPES[..])).prop_map(|(inner, (name, range))| Model {
                text: format!("{name}({})", inner.text),
                value: wrapped(inner.value, range),
                range,
                is_natural: false,
            }),
        ]
    })
}

proptest! {
    #![proptest_config(config(500))]

    /// The generator works in fewer bits where it can, and takes sums apart.
    #[test]
    fn integer_expressions_follow_the_rules_wherever_they_go(left in expression(), right in expression()) {
        let mut program = "const n0: Byte = 0; n1: Integer = 1;".to_owned();
        for (ty, ((name, _), [first, second])) in TYPES.iter().zip(VALUES).enumerate() {
            program += &format!("type t{ty} = array[0..1] of {name}; const v{ty}: t{ty} = ({first}, {second}); pv{ty}: ^t{ty} = @v{ty};");
        }
        // Beside a word, what came of bytes is compared as a word.
        let seen = [(&left, &right), (&right, &left)].map(|(it, other)| {
            if it.is_natural && other.range == TYPES[3].1 { it.value & 0xFFFF } else { it.value }
        });
        let Model { text, value, .. } = left;
        program += &format!(
            "var b: Byte; i: Integer; t: array[0..255] of Byte;
             begin
               for b := 0 to 255 do t[b] := b;
               b := {text}; i := {text};
               Write({text}, ' ', b, ' ', i, ' ', t[{text} and 255], ' ', Ofs(Mem[0:{text}]), ' ');
               Write(Ord({text} < {0}), Ord({text} = {0}))
             end.",
            right.text
        );
        let (less, equal) = (u8::from(seen[0] < seen[1]), u8::from(seen[0] == seen[1]));
        prop_assert_eq!(printed(&program), format!("{value} {0} {1} {0} {2} {less}{equal}", value as u8, value as i16, value as u16));
    }

    #[test]
    fn a_damaged_program_is_refused_or_runs_inside_the_guest(
        name in select(&["consts", "control", "heap", "m13asm", "m13inl", "nested", "objects", "overlay", "params", "records", "sets", "strings"][..]),
        edits in prop::collection::vec((any::<Index>(), any::<Index>(), any::<bool>()), 1..3),
    ) {
        let text = reference(&format!("programs/{name}.pas"));
        let lexemes = octant_pascal::lexemes(&text);
        let mut words: Vec<&str> = lexemes.iter().map(|lexeme| &text[lexeme.span.range()]).collect();
        for (victim, donor, keeps_kind) in edits {
            let victim = victim.index(words.len());
            let donors: Vec<usize> = (0..words.len()).filter(|&at| !keeps_kind || lexemes[at].kind == lexemes[victim].kind).collect();
            words[victim] = words[*donor.get(&donors)];
        }
        match try_load(&words.join(" ").replace("@ ", "@"), MemoryFolder::default()) {
            Ok(mut machine) => {
                machine.run_traced(PeriodTime::from_millis(300), &mut Trace::default());
                machine.variables();
            }
            Err(error) => prop_assert!(error.to_string().contains("TEST.PAS")),
        }
    }

    #[test]
    fn a_damaged_object_file_is_refused_or_linked(at in any::<Index>(), byte in any::<u8>()) {
        let mut bytes = object_file();
        *at.get_mut(&mut bytes) = byte;
        if let Err(error) = try_load(OBJECT_FILE_USER, MemoryFolder::default().with("SCALE.OBJ", bytes)) {
            prop_assert!(error.line().is_some());
        }
    }

    #[test]
    fn lexemes_cover_any_text_and_loading_it_never_panics(text in "(asm |end|begin |[a-e0-9$#^'\"{}(*).@ \n+é\u{a0}-]){0,40}") {
        let (mut covered, mut end) = (String::new(), 0);
        for lexeme in octant_pascal::lexemes(&text) {
            prop_assert!(end <= lexeme.span.start && lexeme.span.start < lexeme.span.end);
            covered += &text[lexeme.span.range()];
            end = lexeme.span.end;
        }
        prop_assert_eq!(covered.replace(char::is_whitespace, ""), text.replace(char::is_whitespace, ""));
        for start in ["", "begin Write(", "begin asm "] {
            try_load(&format!("{start}{text}"), MemoryFolder::default()).ok();
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn slicing_and_tracing_do_not_change_a_run(slices in prop::collection::vec((0..25u32, 1..1000u64, any::<bool>()), 1..150)) {
        let (mut sliced, mut whole, mut trace) = (load(BUSY), load(BUSY), Trace::default());
        let mut deadline = PeriodTime::ZERO;
        for (magnitude, fraction, is_traced) in slices {
            deadline += PeriodTime::from_nanos((fraction << magnitude) / 200);
            let stop = if is_traced { sliced.run_traced(deadline, &mut trace) } else { sliced.run_until(deadline) };
            prop_assert_eq!(stop, Stop::Deadline);
        }
        whole.run_until(deadline);
        prop_assert_eq!((sliced.now(), sliced.site(), sliced.counters()), (whole.now(), whole.site(), whole.counters()));
        prop_assert_eq!(sliced.state_hash(), whole.state_hash());
    }
}
