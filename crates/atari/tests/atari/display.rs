//! ANTIC and GTIA. Expected colours are worked out from the hardware manual.

use octant_machine::{Area, Frame, PeriodTime, VideoMemory};

use crate::support::*;

/// Playfields 0 to 3 and the background, as GRAPHICS leaves them.
const ORANGE: u8 = 0x28;
const GREEN: u8 = 0xCA;
const BLUE: u8 = 0x94;
const PINK: u8 = 0x46;
const BLACK: u8 = 0x00;
/// Playfield 2 with the luminance of playfield 1.
const LIT: u8 = 0x9A;

fn frame(listing: &str) -> Frame {
    let run = run(listing);
    assert_eq!(run.error(), (0, 0));
    run.machine.frame()
}

fn row(frame: &Frame, x: i32, y: i32, length: usize) -> &[u8] {
    &frame.indices[place(x, y)..][..length]
}

fn column(frame: &Frame, x: i32, y: i32, length: i32) -> Vec<u8> {
    (y..y + length).map(|y| frame.indices[place(x, y)]).collect()
}

/// Where a colour is: the first column and row, and how many of each.
fn extent(frame: &Frame, colour: u8) -> [i32; 4] {
    let places = (0..).zip(&frame.indices).filter(|(_, index)| **index == colour);
    let (xs, ys): (Vec<i32>, Vec<i32>) =
        places.map(|(at, _)| (at % 336 - 8, at / 336 - 16)).unzip();
    let [left, top] = [&xs, &ys].map(|values| *values.iter().min().unwrap());
    [left, top, xs.iter().max().unwrap() + 1 - left, ys.iter().max().unwrap() + 1 - top]
}

/// A program in mode 0 whose character 1 has the given rows, and which shows it in one ANTIC mode.
fn character(instruction: u8, code: u8, rows: &str, more: &str) -> Frame {
    frame(&format!(
        "10 POKE 752,1:? :POKE 756,128:POKE PEEK(560)+256*PEEK(561)+3,64+{instruction}:POKE 40000,{code}
         20 FOR I=0 TO 7:READ B:POKE 32768+({code}-128*({code}>127))*8+I,B:POKE 32776+I,B:NEXT I:{more}
         30 DATA {rows}"
    ))
}

#[test]
fn every_map_mode_has_its_size_of_pixel() {
    for (mode, width, height) in
        [(3, 8, 8), (4, 4, 4), (5, 4, 4), (6, 2, 2), (7, 2, 2), (14, 2, 1), (15, 2, 1)]
    {
        let frame = frame(&format!("10 GRAPHICS {mode}:COLOR 1:PLOT 3,5"));
        assert_eq!(extent(&frame, ORANGE), [3 * width, 5 * height, width, height], "mode {mode}");
        assert_eq!(frame.picture_area, Some(Area { x: 8, y: 16, width: 320, height: 160 }));
    }
    assert_eq!(extent(&frame("10 GRAPHICS 24:COLOR 1:PLOT 319,191"), LIT), [319, 191, 1, 1]);
    assert_eq!(
        row(&frame("10 GRAPHICS 15:? #6;\"1230\""), 0, 0, 8),
        [ORANGE, ORANGE, GREEN, GREEN, BLUE, BLUE, BLACK, BLACK]
    );
}

#[test]
fn gtia_modes_give_shades_registers_and_hues() {
    let pixel = |mode, setup, x| {
        frame(&format!("10 GRAPHICS {mode}:{setup}:COLOR 5:PLOT 1,0")).indices[place(x, 0)]
    };
    assert_eq!(pixel(9, "SETCOLOR 4,7,0", 4), 0x75);
    assert_eq!([5, 6, 9].map(|x| pixel(10, "POKE 704,2", x)), [2, GREEN, GREEN]);
    assert_eq!([pixel(11, "X=0", 0), pixel(11, "X=0", 4)], [0x00, 0x56]);
}

#[test]
fn redefined_characters_in_every_character_mode() {
    let rows = "27,0,0,0,0,0,0,255";
    let shown =
        |mode, code, length| row(&character(mode, code, rows, "REM"), 0, 0, length).to_vec();
    assert_eq!(shown(2, 1, 8), [BLUE, BLUE, BLUE, LIT, LIT, BLUE, LIT, LIT]);
    assert_eq!(shown(2, 129, 4), [LIT, LIT, LIT, BLUE]);
    assert_eq!(shown(4, 1, 8), [BLACK, BLACK, ORANGE, ORANGE, GREEN, GREEN, BLUE, BLUE]);
    assert_eq!(shown(5, 129, 8)[6], PINK);
    assert_eq!([1, 65, 129, 193].map(|code| shown(6, code, 8)[6]), [ORANGE, GREEN, BLUE, PINK]);
    assert_eq!(extent(&character(7, 1, rows, "REM"), ORANGE), [0, 0, 16, 16]);
    // A descender's first two rows are shown below its last.
    assert_eq!(
        column(&character(3, 97, rows, "REM"), 7, 0, 10),
        [BLUE, BLUE, BLUE, BLUE, BLUE, BLUE, BLUE, LIT, LIT, BLUE]
    );
}

#[test]
fn characters_can_be_blanked_and_turned_over() {
    let rows = "255,0,0,0,0,0,0,0";
    assert_eq!(extent(&character(2, 1, rows, "POKE 755,4"), LIT), [0, 7, 8, 1]);
    assert_eq!(column(&character(2, 129, rows, "POKE 755,1"), 0, 0, 2), [BLUE, BLUE]);
}

#[test]
fn the_playfield_has_three_widths_and_can_be_off() {
    let blue = |control| extent(&frame(&format!("10 POKE 559,{control}")), BLUE);
    assert_eq!(
        [blue(33), blue(34), blue(35)],
        [[32, 0, 256, 192], [0, 0, 320, 192], [-8, 0, 336, 192]]
    );
    assert!(frame("10 POKE 559,0").indices.iter().all(|&colour| colour == BLACK));
}

#[test]
fn rows_scroll_finely_both_ways() {
    let solid = "255,255,255,255,255,255,255,255";
    // A scrolling row is fetched four characters wider on each side, and moves right by colour clocks.
    assert_eq!(
        extent(&character(16 + 2, 1, solid, "POKE 40000,0:POKE 40005,1:POKE 54276,3"), LIT),
        [14, 0, 8, 8]
    );
    assert_eq!(extent(&character(32 + 2, 1, solid, "POKE 54277,3"), LIT), [0, 0, 8, 5]);
}

const PLAYER: &str =
    "10 GRAPHICS 7+16:POKE 54279,112:POKE 559,46:POKE 53277,3:POKE 704,88:POKE 705,2
    20 POKE 28672+512+16,240:POKE 53248,48";

#[test]
fn players_and_missiles_have_their_places_and_sizes() {
    let shown = |more: &str, colour| extent(&frame(&format!("{PLAYER}:{more}")), colour);
    assert_eq!(shown("REM", 88), [0, 0, 8, 2]);
    assert_eq!(shown("POKE 53256,3:POKE 53248,50", 88), [4, 0, 32, 2]);
    assert_eq!(shown("POKE 53276,16", 88), [0, 1, 8, 2]);
    assert_eq!(shown("POKE 559,62:POKE 28672+1024+40,128", 88), [0, 8, 2, 1]);
    assert_eq!(shown("POKE 28672+384+20,12:POKE 53253,60:POKE 53260,4", 2), [24, 8, 8, 2]);
    assert_eq!(shown("POKE 28672+384+20,12:POKE 53253,60:POKE 623,16", PINK), [24, 8, 4, 2]);
}

#[test]
fn priority_decides_what_is_in_front() {
    let over = |colour, prior| {
        frame(&format!("{PLAYER}:COLOR {colour}:PLOT 0,0:POKE 623,{prior}")).indices[place(0, 0)]
    };
    assert_eq!([over(1, 1), over(1, 4), over(1, 8), over(3, 8)], [88, ORANGE, ORANGE, 88]);
    assert_eq!([over(1, 0), over(1, 5)], [88 | ORANGE, BLACK]);
    let both = |prior| {
        frame(&format!("{PLAYER}:POKE 28672+640+16,255:POKE 53249,48:POKE 623,{prior}")).indices
            [place(0, 0)]
    };
    assert_eq!([both(1), both(33)], [88, 88 | 2]);
}

#[test]
fn collisions_are_kept_until_cleared() {
    let listing = format!(
        "{PLAYER}:COLOR 2:PLOT 3,0:POKE 28672+640+16,1:POKE 53249,41:GOSUB 50
         30 POKE 53248,100:GOSUB 60:GOSUB 50:GRAPHICS 0:? A$:END
         50 POKE 53278,0
         60 FOR I=1 TO 50:NEXT I:N=N+1:IF N=1 THEN DIM A$(9)
         70 A$(LEN(A$)+1)=STR$(PEEK(53252)):A$(LEN(A$)+1)=STR$(PEEK(53260)):RETURN"
    );
    assert_eq!(output(&listing), "222200\n");
}

const COLOUR_CHANGE: &str = "PHA\nLDA #$34\nSTA $D40A\nSTA $D018\nPLA\nRTI";

#[test]
fn a_display_list_interrupt_changes_colour_below_its_row() {
    let listing = "10 POKE PEEK(560)+256*PEEK(561)+10,130:POKE 512,0:POKE 513,6:POKE 54286,192";
    let ended = run_with_code(listing, COLOUR_CHANGE).machine.frame();
    assert_eq!(extent(&ended, 0x34), [0, 48, 320, 144]);

    // It is as punctual in the middle of a statement that takes many frames.
    let mut busy = load_with_code(&format!("{listing}\n20 X=2^2^2:GOTO 20"), COLOUR_CHANGE);
    busy.run_until(PeriodTime::from_secs(1));
    assert_eq!(busy.frame(), ended);
}

#[test]
fn machine_code_can_follow_the_beam() {
    let mut machine =
        load_with_code("10 X=USR(1536)", "LINE LDA $D40B\nSTA $D40A\nSTA $D01A\nJMP LINE");
    machine.run_until(PeriodTime::from_secs(1));
    // Row 0 is scan line 32. Its colour is the count of pairs of lines, read on the line before.
    assert_eq!(column(&machine.frame(), -8, 1, 8), [16, 16, 16, 16, 18, 18, 18, 18]);
}

#[test]
fn the_palette_has_the_hues_of_a_television() {
    let palette = frame("10 REM").palettes[0];
    let strongest =
        |colour: u8| (0..3).max_by_key(|&primary| palette[usize::from(colour)][primary]).unwrap();
    assert_eq!([0x34, 0xC4, BLUE].map(strongest), [0, 1, 2]);
    assert_eq!([palette[0], palette[15]], [[0; 3], [255; 3]]);
}

#[test]
fn the_last_picture_outlives_a_return_to_text() {
    let machine = run("10 GRAPHICS 19:SETCOLOR 0,5,4:COLOR 1:PLOT 1,1:PRINT \"DONE\"").machine;
    assert_eq!(machine.picture().unwrap().lit_pixels(), 1);
    assert_eq!(extent(&machine.picture_frame(), 0x54), [8, 8, 8, 8]);
    assert_eq!((machine.colour_registers()[4], machine.frame().picture_area), (0x54, None));
}

#[test]
fn the_display_list_is_described() {
    let VideoMemory::DisplayList(list) = run("10 GRAPHICS 3").machine.video_memory() else {
        panic!()
    };
    let expected = [
        (40526, "3 × blank, height 8"),
        (40529, "mode 8: 40 pixels, height 8, from $9E70"),
        (40532, "19 × mode 8: 40 pixels, height 8"),
        (40551, "mode 2: 40 characters, height 8, from $9F60"),
        (40554, "3 × mode 2: 40 characters, height 8"),
        (40557, "wait for the next frame, then jump to $9E4E"),
    ];
    assert_eq!(list, expected.map(|(address, meaning)| (address, meaning.to_owned())));
}

#[test]
fn attract_mode_comes_only_from_a_count_that_the_program_sets() {
    let after_ten_minutes = |setting: &str| {
        output(&format!("10 {setting}\n20 IF PEEK(19)<140 THEN 20\n30 ? PEEK(77);\" \";PEEK(78)"))
    };
    assert_eq!(["REM", "POKE 77,100"].map(after_ten_minutes), ["127 254\n", "254 246\n"]);
}

#[test]
fn fine_scrolling_moves_the_text_a_scan_line_a_frame() {
    let mut machine = load(
        "10 POKE 622,255:GRAPHICS 0:POKE 752,1:POSITION 2,9:? \"-\":POSITION 2,23:? :GOTO 20\n20 GOTO 20",
    );
    let mut tops = Vec::new();
    for frame in 1..40 {
        machine
            .run_until(octant_machine::PeriodTime::from_secs_f64(f64::from(frame) * FRAME_SECONDS));
        let pixels = machine.frame().indices;
        tops.extend((40..100).find(|&y| pixels[place(19, y)] != pixels[place(100, y)]));
    }
    tops.dedup();
    assert!(tops.len() >= 7 && tops.is_sorted_by(|one, next| one > next), "{tops:?}");
    assert_eq!(tops.last(), Some(&(tops[0] - 8)));
}

#[test]
fn a_line_is_the_same_drawn_at_once_or_a_pixel_at_a_time() {
    for mode in [0, 3, 6, 7, 8, 9, 15] {
        let listing = format!(
            "10 GRAPHICS {mode}:FOR I=0 TO 50:COLOR I:TRAP 30
             20 PLOT 39*RND(0),23*RND(0):DRAWTO I*7*RND(0),I*4*RND(0):DRAWTO 39*RND(0),23*RND(0)
             30 NEXT I"
        );
        let (mut quick, mut traced) = (load(&listing), load(&listing));
        quick.run_until(HOUR);
        traced.run_traced(HOUR, &mut octant_machine::Trace::default());
        assert_eq!(quick.state_hash(), traced.state_hash(), "mode {mode}");
    }
}
