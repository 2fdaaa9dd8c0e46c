//! Mending scanning errors.

use octant_atari::{lexemes, repair};
use octant_machine::{LexemeKind, Source};

use crate::support::*;

fn mended(scan: &str) -> String {
    repair(&Source::new("SCAN", scan)).text
}

fn clean_listings() -> Vec<String> {
    let folders =
        ["tests/reference/atari/programs", "tests/reference/atari/speed", "archive/atari"];
    let files = folders.into_iter().flat_map(|folder| std::fs::read_dir(path(folder)).unwrap());
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "lst"));
    paths.sort();
    paths.into_iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn each_correction_has_its_place_and_reason() {
    let scan = "10 FOR N1=1 TO 2 0\n20 ? Nl\n30 NEXT NI";
    let corrections = repair(&Source::new("SCAN", scan)).corrections;
    let shown: Vec<_> = corrections
        .iter()
        .map(|it| (&scan[it.span.range()], it.replacement.as_str(), it.reason.as_str()))
        .collect();
    assert_eq!(
        shown,
        [
            ("2 0", "20", "`2 0` is a split `20`, a number"),
            ("Nl", "N1", "`Nl` looks like `N1`, which the program uses elsewhere"),
            ("NI", "N1", "`NI` has a NEXT but no FOR, and looks like `N1`"),
        ]
    );
}

#[test]
fn look_alikes_and_splits_are_mended() {
    let cases = [
        ("1O0 G0T0 l00", "100 GOTO 100"),
        ("IO PR1NT 3S+1B", "10 PRINT 35+18"),
        ("10 DRAW TO 1 5 9, 2O:SET COLOR 2,O.5,0", "10 DRAWTO 159, 20:SETCOLOR 2,0.5,0"),
        ("10 IF A < > 1 AND A > = 2 THEN 1 0", "10 IF A <> 1 AND A >= 2 THEN 10"),
        ("10 DIM N$(5):N $=CHRS(65)", "10 DIM N$(5):N$=CHR$(65)"),
        ("10 X=S1N(1)+C0S(2)", "10 X=SIN(1)+COS(2)"),
        ("10 X0=1:Y5=2:T8=3\n20 ? XO+YS+TB,X0+Y5+T8", "10 X0=1:Y5=2:T8=3\n20 ? X0+Y5+T8,X0+Y5+T8"),
        ("10 TOTAL=0:TOTAL=T0TAL+1:? TOTAL", "10 TOTAL=0:TOTAL=TOTAL+1:? TOTAL"),
        ("10 K1=9\n20 KI=KI-1:IF K1 THEN 20", "10 K1=9\n20 K1=K1-1:IF K1 THEN 20"),
        ("10 NO=0:? NO\n20 SOUND N0,N0,N0,N0:? N0", "10 N0=0:? N0\n20 SOUND N0,N0,N0,N0:? N0"),
        ("10 GOSUB SO\n50 END", "10 GOSUB 50\n50 END"),
        ("10 READ A,B\n20 DATA 1O4,-l 6,S", "10 READ A,B\n20 DATA 104,-16,5"),
        ("10 JI=1:? JI:FOR J1=1 TO 2:? J1:NEXT JI", "10 JI=1:? JI:FOR J1=1 TO 2:? J1:NEXT J1"),
    ];
    for (scan, meant) in cases {
        assert_eq!(mended(scan), meant);
    }
}

#[test]
fn clean_listings_are_left_alone() {
    let deliberate = [
        "10 XI=1:X1=2:? XI+X1",
        "10 N5=5:NS=2:? NS",
        "10 PLOT O,O:? B+S1+I",
        "10 DIM H$(2):READ H$\n20 DATA B0,5B",
        "10 ? \"1O0 G0T0 l00\":REM Xl X 1",
        "10 for i=1 to 5:print i:next i",
    ];
    for listing in clean_listings().iter().map(String::as_str).chain(deliberate) {
        assert_eq!(repair(&Source::new("CLEAN", listing)).corrections, [], "{listing}");
    }
}

/// Every word of the reconstructions and reference programs is damaged in turn, in every way that
/// makes BASIC refuse its line.
#[test]
fn damage_to_any_one_word_is_undone() {
    let (mut tried, mut missed) = (0, Vec::new());
    for listing in clean_listings().iter().filter(|listing| load(listing).warnings().is_empty()) {
        for word in lexemes(listing)
            .into_iter()
            .filter(|word| !matches!(word.kind, LexemeKind::Text | LexemeKind::Comment))
        {
            let text = &listing[word.span.range()];
            let swaps = [
                ("1", "l"),
                ("1", "I"),
                ("0", "O"),
                ("O", "0"),
                ("I", "l"),
                ("5", "S"),
                ("S", "5"),
                ("8", "B"),
            ];
            let split = (text.len() > 1)
                .then(|| format!("{} {}", &text[..text.len() / 2], &text[text.len() / 2..]));
            for damaged in
                swaps.map(|(right, wrong)| text.replacen(right, wrong, 1)).into_iter().chain(split)
            {
                let mut scan = listing.clone();
                scan.replace_range(word.span.range(), &damaged);
                let is_refused = || {
                    octant_atari::load(&Source::new("", &scan), &Default::default())
                        .map_or(true, |it| !it.warnings().is_empty())
                };
                // A lone `l` may be I or 1, and nothing in the listing says which.
                if damaged != text && (text, damaged.as_str()) != ("I", "l") && is_refused() {
                    tried += 1;
                    let result = mended(&scan);
                    let differing =
                        result.lines().zip(listing.lines()).find(|(ours, meant)| ours != meant);
                    missed
                        .extend(differing.map(|(ours, _)| format!("{damaged} for {text}: {ours}")));
                }
            }
        }
    }
    println!("{} of {tried} missed", missed.len());
    assert!(missed.len() * 100 < tried, "{} of {tried}: {missed:#?}", missed.len());
}
