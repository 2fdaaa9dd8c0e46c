//! The models against real machines in TOPBENCH's database. Three of its five kernels do simple
//! enough work to be written anew here from what they are said to do; the other two are not.

use crate::support::*;

const CLASSES: [(&str, &str); 6] = [
    ("8088", "8088-4.77"),
    ("286", "286-12"),
    ("386sx", "386SX-25"),
    ("386dx", "386DX-40"),
    ("486sx", "486SX-25"),
    ("486dx2", "486DX2-66"),
];

/// The microseconds of one pass must be within the real range, or 20% of the median.
fn check(figure: &str, kernel: &str) {
    let table = rows::<6>("clocks/topbench_classes.tsv");
    for (model, class) in CLASSES {
        let seconds = |passes| {
            let program = format!(
                "var room: array[0..1999] of Byte; pass: Word; one, two, screen: Pointer;
                 procedure Kernel; far; assembler; asm push ds; push bp; {kernel}; pop bp; pop ds end;
                 begin
                   one := @room; two := @room[300]; screen := Ptr($B800, 0);
                   for pass := 1 to {passes} do Kernel
                 end."
            );
            ended_on(model, &program).now().as_secs_f64()
        };
        let micros = (seconds(101) - seconds(1)) * 1e4;
        let [_, _, _, range @ ..] = table.iter().find(|row| row[..2] == [class, figure]).unwrap();
        let [least, median, most] = range.each_ref().map(|it| it.parse::<f64>().unwrap());
        println!("{figure} on the {model}: {micros:.0} for {median}");
        let allowed = least.min(0.8 * median)..=most.max(1.2 * median);
        assert!(allowed.contains(&micros), "{figure} on the {model}: {micros:.0} for {allowed:?}");
    }
}

/// 257 bytes are filled, copied and read by words, and searched and compared by bytes.
#[test]
fn blocks_of_memory() {
    let steps = [
        "les di, one; xor ax, ax; mov cx, 128; rep stosw; stosb",
        "les di, two; mov si, word ptr one; mov cx, 128; rep movsw; movsb",
        "mov si, word ptr one; mov cx, 128; rep lodsw",
        "les di, two; mov al, 1; mov cx, 256; repne scasb",
        "les di, two; mov si, word ptr one; mov cx, 256; repe cmpsb",
    ];
    check("memory_us", &steps.join("; "));
}

/// Two rows of the text screen are saved and put back, with two characters written between.
#[test]
fn the_text_screen() {
    let saving = "push ds; les di, one; lds si, screen; mov cx, 160; rep movsw; pop ds";
    let writing = "les di, screen; mov si, word ptr one; lodsb; stosw; lodsb; stosw";
    let restoring = "les di, screen; mov si, word ptr one; mov cx, 160; rep movsw";
    check("video_us", &[saving, writing, restoring].join("; "));
}

/// Words and bytes are loaded and stored by each of the 24 ways to address them, through two
/// registers, with and without a segment prefix.
#[test]
fn every_way_of_addressing() {
    let sums = ["bx+si", "bx+di", "bp+si", "bp+di", "si", "di", "bp", "bx"];
    let mut kernel = "lea bx, room; mov si, bx; mov di, bx; mov bp, bx; push ds; pop es".to_owned();
    for (prefix, register) in ["", "es:"]
        .into_iter()
        .flat_map(|it| ["ax", "dx", "al", "dl"].map(|register| (it, register)))
    {
        for displacement in [0, 1, 257] {
            for sum in sums {
                let sum = if (sum, displacement) == ("bp", 0) { "257" } else { sum };
                let place = format!("{prefix}[{sum}+{displacement}]");
                kernel += &format!("\nmov {register}, {place}; mov {place}, {register}");
            }
        }
    }
    check("ea_us", &kernel);
}
