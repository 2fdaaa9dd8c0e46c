//! The 256 colours as an NTSC television decodes them.

use std::sync::LazyLock;

use octant_machine::Palette;

/// Hue 1 has the phase of the colour burst, and each further hue is delayed by one step. The step
/// was set with a trimmer in each machine; at this one, hue 15 falls between hues 1 and 2.
const BURST_DEGREES: f64 = -57.0;
const STEP_DEGREES: f64 = 26.8;
const SATURATION: f64 = 0.175;

pub static NTSC: LazyLock<Palette> = LazyLock::new(|| {
    std::array::from_fn(|colour| {
        let (hue, luma) = (colour / 16, (colour % 16) as f64 / 15.0);
        let phase = (BURST_DEGREES + STEP_DEGREES * (hue as f64 - 1.0)).to_radians();
        let chroma = if hue == 0 { 0.0 } else { SATURATION };
        let (i, q) = (chroma * libm::cos(phase), chroma * libm::sin(phase));
        [(0.956, 0.621), (-0.272, -0.647), (-1.107, 1.704)]
            .map(|(by_i, by_q)| ((luma + by_i * i + by_q * q) * 255.0).round() as u8)
    })
});
