//! The shader itself, on whatever driver the host has.

use std::sync::{Arc, LazyLock};

use octant_crt::{Look, Offscreen, ScreenImage, Zoom};
use octant_machine::{Frame, Image, Monitor};

crate::tests![
    a_flat_field_has_no_bands_at_any_size,
    every_row_gives_the_same_light_at_any_size,
    scan_lines_show_only_when_there_is_room_for_them,
    pointing_finds_the_pixel_that_is_shown_there,
    a_television_colours_lone_columns_and_shows_solid_ones_white,
];

static TUBE: LazyLock<Offscreen> =
    LazyLock::new(|| Offscreen::new().unwrap_or_else(|e| panic!("{e}")));

const CRT: Look = Look { clean: false, square_pixels: false };
const CLEAN: Look = Look { clean: true, square_pixels: false };
const MONITORS: [(Monitor, usize, usize); 3] = [
    (Monitor::Vga { scans_per_row: 1 }, 360, 480),
    (Monitor::Vga { scans_per_row: 2 }, 320, 200),
    (Monitor::Television, 336, 224),
];
const HEIGHTS: [u32; 12] = [150, 225, 301, 400, 479, 600, 673, 750, 901, 1080, 1333, 1530];

/// Greys, with `level(x, y)` at each pixel.
fn screen(
    (monitor, width, height): (Monitor, usize, usize),
    look: Look,
    output_height: u32,
    level: impl Fn(usize, usize) -> u8,
) -> ScreenImage {
    let frame = Frame {
        width,
        height,
        indices: (0..width * height).map(|pixel| level(pixel % width, pixel / width)).collect(),
        palettes: vec![std::array::from_fn(|index| [index as u8; 3])],
        pixel_aspect: 1.0,
        monitor,
        picture_area: None,
    };
    let size = [output_height * 4 / 3, output_height];
    ScreenImage { frame: Arc::new(frame), marked: None, look, zoom: Zoom::default(), size }
}

fn light(image: &Image, x: usize, y: usize) -> f64 {
    let linear = |level: u8| match f64::from(level) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    };
    image.pixels[y * image.width + x].into_iter().map(linear).sum::<f64>() / 3.0
}

/// A weighted mean around each sample, which takes out detail finer than `reach`.
fn blurred(samples: &[f64], reach: usize) -> Vec<f64> {
    let weight = |at: usize| (-(3.0 * (at as f64 / reach as f64 - 1.0)).powi(2) / 2.0).exp();
    let total: f64 = (0..=2 * reach).map(weight).sum();
    let mean =
        |window: &[f64]| window.iter().enumerate().map(|(at, v)| v * weight(at)).sum::<f64>();
    samples.windows(2 * reach + 1).map(|window| mean(window) / total).collect()
}

fn a_flat_field_has_no_bands_at_any_size() {
    for (monitor, height) in MONITORS.into_iter().flat_map(|m| HEIGHTS.map(|height| (m, height))) {
        let image = TUBE.render(&screen(monitor, CRT, height, |_, _| 170)).unwrap();
        // Off centre, where the curve makes the scan lines drift against the output's rows.
        let x = image.width / 5;
        let stripe = |y| (x..x + 3).map(|x| light(&image, x, y)).sum::<f64>();
        let column: Vec<f64> = (image.height / 12..image.height * 11 / 12).map(stripe).collect();
        let scan_line = (image.height / monitor.2).max(2);
        let fine = blurred(&column, scan_line * 3);
        let coarse = blurred(&fine, scan_line * 8);
        let bands =
            coarse.iter().zip(&fine[scan_line * 8..]).map(|(mean, at)| (at / mean - 1.0).abs());
        let deepest = bands.fold(0.0, f64::max);
        assert!(deepest < 0.015, "{monitor:?} at {height}: bands of {:.1}%", deepest * 100.0);
    }
}

fn every_row_gives_the_same_light_at_any_size() {
    for height in HEIGHTS {
        let ruled = |_, y| if y % 20 == 10 { 200 } else { 0 };
        let image = TUBE.render(&screen(MONITORS[1], CLEAN, height, ruled)).unwrap();
        let rows = |rule: usize| image.height * rule / 10..image.height * (rule + 1) / 10;
        let total = |rule| rows(rule).map(|y| light(&image, 40, y)).sum::<f64>();
        for rule in 1..10 {
            assert!((total(rule) / total(0) - 1.0).abs() < 0.02, "rule {rule} at {height}");
        }
    }
}

fn scan_lines_show_only_when_there_is_room_for_them() {
    let contrast = |height| {
        let image = TUBE.render(&screen(MONITORS[2], CRT, height, |_, _| 170)).unwrap();
        let rows = image.height / 2 - 6..image.height / 2 + 6;
        let column: Vec<f64> = rows.map(|y| light(&image, image.width / 2, y)).collect();
        column.iter().copied().fold(0.0, f64::max) / column.iter().copied().fold(1.0, f64::min)
    };
    assert!(contrast(600) < 1.02);
    assert!(contrast(1080) > 1.5);
}

fn pointing_finds_the_pixel_that_is_shown_there() {
    for monitor in MONITORS {
        let (_, width, height) = monitor;
        for (x, y, factor) in [(3, 3, 1.0), (width - 4, height / 3, 1.0), (20, height - 12, 9.0)] {
            let mut screen =
                screen(monitor, CRT, 900, |a, b| if (a, b) == (x, y) { 255 } else { 0 });
            screen.zoom = Zoom::new([0.0, 1.0], factor);
            let image = TUBE.render(&screen).unwrap();
            let brightness = |pixel: usize| light(&image, pixel % image.width, pixel / image.width);
            let pixels = 0..image.pixels.len();
            let brightest =
                pixels.max_by(|&a, &b| brightness(a).total_cmp(&brightness(b))).unwrap();
            let place = [
                ((brightest % image.width) as f32 + 0.5) / image.width as f32,
                ((brightest / image.width) as f32 + 0.5) / image.height as f32,
            ];
            let [across, down] = screen.geometry().to_frame(place);
            assert_eq!(((across * width as f32) as usize, (down * height as f32) as usize), (x, y));
            let back = screen.geometry().to_screen([across, down]);
            assert!((back[0] - place[0]).hypot(back[1] - place[1]) < 1e-4);
        }
    }
}

fn a_television_colours_lone_columns_and_shows_solid_ones_white() {
    let middle = |lit: fn(usize) -> bool| {
        let image =
            TUBE.render(&screen(MONITORS[2], CRT, 400, |x, _| 200 * u8::from(lit(x)))).unwrap();
        image.pixels[image.height / 2 * image.width + image.width / 2].map(i32::from)
    };
    let [red, green, blue] = middle(|x| x % 2 == 0);
    assert!(red > green + 40 && blue > green + 40, "purple");
    let [red, green, blue] = middle(|x| x % 2 == 1);
    assert!(green > red + 40 && green > blue + 40, "green");
    let [red, green, blue] = middle(|_| true);
    assert!((red - green).abs() < 4 && (blue - green).abs() < 4, "white");
}
