//! `octant export`.

use std::fs::{self, File};

use crate::common::*;

fn png_size(sandbox: &Sandbox, name: &str) -> (u32, u32) {
    let file = std::io::BufReader::new(File::open(sandbox.path(name)).unwrap());
    png::Decoder::new(file).read_info().unwrap().info().size()
}

#[test]
fn a_still_is_raw_or_in_the_monitor_s_shape() {
    let sandbox = Sandbox::new();
    sandbox.octant("export circle --out raw.png --style raw").exits(0);
    sandbox.octant("export circle --out shaped.PNG").exits(0);
    assert_eq!(
        (png_size(&sandbox, "raw.png"), png_size(&sandbox, "shaped.PNG")),
        ((360, 480), (1308, 992))
    );
    sandbox.octant("export circle --out a.csv").exits(2).complains(&[".png, .gif or .wav"]);
}

#[test]
fn an_animation_grows_to_the_whole_picture() {
    let sandbox = Sandbox::new();
    sandbox.octant("export circle --out run.gif").exits(0);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(File::open(sandbox.path("run.gif")).unwrap()).unwrap();
    let (mut screen, mut red) = (vec![0; 368 * 496 * 4], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let band =
            screen[usize::from(frame.top) * 368 * 4..].chunks_mut(4).zip(frame.buffer.chunks(4));
        band.filter(|(_, new)| new[3] != 0).for_each(|(old, new)| old.copy_from_slice(new));
        red.push(screen.chunks(4).filter(|pixel| pixel[..3] == [255, 0, 0]).count());
    }
    assert!(red.is_sorted() && red[0] == 0);
    assert_eq!(red.last(), Some(&102_077));
    red.dedup();
    assert!(red.len() > 20);
}

#[test]
fn both_machines_are_recorded_at_their_pitch() {
    let sandbox = Sandbox::new();
    sandbox.write("old/a.lst", "10 SOUND 0,72,10,8:FOR I=1 TO 1000:NEXT I\n");
    sandbox.write("old/b.pas", "uses Crt; begin Sound(1000); Delay(2000); NoSound end.");
    // POKEY halves 63,921 Hz divided by one more than the pitch value.
    for (file, hertz) in [("a.lst", 63_921.0 / 2.0 / 73.0), ("b.pas", 1000.0)] {
        sandbox.octant(&format!("run old/{file} --wav old/run.wav")).exits(0);
        sandbox.octant(&format!("export old/{file} --out export.wav")).exits(0);
        let wav = fs::read(sandbox.path("old/run.wav")).unwrap();
        assert_eq!(wav, fs::read(sandbox.path("export.wav")).unwrap());
        let mut reader = hound::WavReader::new(&wav[..]).unwrap();
        assert_eq!((reader.spec().sample_rate, reader.spec().bits_per_sample), (48_000, 16));
        let second: Vec<i32> =
            reader.samples().skip(24_000).take(48_000).map(Result::unwrap).collect();
        let mean = second.iter().sum::<i32>() / 48_000;
        let rises = second.windows(2).filter(|pair| pair[0] <= mean && pair[1] > mean).count();
        assert!((rises as f64 - hertz).abs() < 2.0, "{file}: {rises} Hz");
    }
}

pub fn mischievous_exhibit() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("show/a.lst", "10 GRAPHICS 8:COLOR 1:PLOT 1,1:REM </td><script>alert(1)</script>\n");
    sandbox
        .write("show/b.lst", "10 GRAPHICS 8:COLOR 1:PLOT 2,2\n")
        .write("show/c.pas", "begin oops end.");
    sandbox.write(
        "show/archive.ron",
        r#"(format: 1, title: "<script>", label: "**Bold** <img src=x onerror=alert(1)> [link](javascript:alert(1))",
            entries: [
                (id: "../a", title: "=1+1", file: "a.lst", compare: ["b"]),
                (id: "b", title: "\"><script>, quoted", file: "b.lst"),
                (file: "c.pas"),
            ],
            races: [(id: "r", title: "<script>", lanes: [(entry: "../a"), (entry: "b")])])"#,
    );
    sandbox
}

#[test]
fn text_stays_text_in_csv() {
    let sandbox = mischievous_exhibit();
    sandbox.octant("export r --archive show --out scores.csv").exits(0);
    let scores = sandbox.read("scores.csv");
    assert!(
        scores.contains(",'=1+1,") && scores.contains(r#","""><script>, quoted","#),
        "{scores}"
    );
    assert_eq!(sandbox.octant("race r --archive show --csv").exits(0).out, scores);
}
