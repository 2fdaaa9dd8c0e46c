// A frame's way to the eye, in three passes:
//   signal  palette indices to linear light, through NTSC decoding for a television
//   glow    a small, blurred copy of that light
//   tube    the light resampled onto curved glass, with the beam, the mask and the glow

struct Tube {
    frame_size: vec2f,
    output_size: vec2f,
    centre: vec2f,
    zoom: f32,
    curvature: f32,
    margin: f32,
    scans_per_row: f32,
    style: u32,
    has_marks: u32,
}

const CLEAN = 0u;
const TELEVISION = 2u;

@group(0) @binding(0) var<uniform> shot: Tube;
@group(0) @binding(1) var indices: texture_2d<u32>;
@group(0) @binding(2) var palettes: texture_2d<f32>;
@group(0) @binding(3) var marks: texture_2d<u32>;
@group(0) @binding(4) var light: texture_2d<f32>;
@group(0) @binding(5) var halo: texture_2d<f32>;
@group(0) @binding(6) var smoothly: sampler;

const TAU = 6.2831853;
const LUMA = vec3f(0.299, 0.587, 0.114);

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let place = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0), place);
}

// --- signal ---

const TUBE_GAMMA = 2.4;
const MARK = vec3f(1.0, 0.55, 0.08);
// The hue that a television makes of luma which is high in even columns. Odd ones get its opposite.
const ARTIFACT = vec3f(0.62, -0.58, 1.35);
// A set was turned up until the usual text and lines, which are not the brightest luma, looked white.
const CONTRAST = 1.2;

fn colour_at(at: vec2i) -> vec3f {
    let x = clamp(at.x, 0, i32(shot.frame_size.x) - 1);
    let index = textureLoad(indices, vec2i(x, at.y), 0).r;
    let row = min(u32(at.y), textureDimensions(palettes).y - 1u);
    return textureLoad(palettes, vec2u(index, row), 0).rgb;
}

// A frame pixel is half a cycle of the colour carrier. The set filters that frequency out of luma
// and reads it as chroma, so a lone pixel is coloured and two neighbours merge to white.
fn decode_ntsc(at: vec2i) -> vec3f {
    var luma_taps = array(0.0, 0.25, 0.5, 0.25, 0.0);
    var chroma_taps = array(0.0625, 0.25, 0.375, 0.25, 0.0625);
    var luma = 0.0;
    var carrier = 0.0;
    var chroma = vec3f(0.0);
    for (var tap = 0; tap < 5; tap++) {
        let x = at.x + tap - 2;
        let colour = colour_at(vec2i(x, at.y));
        let level = dot(colour, LUMA);
        luma += luma_taps[tap] * level;
        chroma += chroma_taps[tap] * (colour - level);
        carrier += chroma_taps[tap] * level * select(1.0, -1.0, (x & 1) == 1);
    }
    // The filter halves a lone pixel's luma, which gamma would then all but put out.
    luma = mix(luma, max(luma, dot(colour_at(at), LUMA)), 0.7);
    return saturate((luma + chroma + carrier * ARTIFACT) * CONTRAST);
}

fn srgb_to_linear(colour: vec3f) -> vec3f {
    return select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
}

@fragment
fn signal(corner: Corner) -> @location(0) vec4f {
    let at = vec2i(corner.pixel.xy);
    var linear: vec3f;
    switch shot.style {
        case CLEAN: { linear = srgb_to_linear(colour_at(at)); }
        case TELEVISION: { linear = pow(decode_ntsc(at), vec3f(TUBE_GAMMA)); }
        default: { linear = pow(colour_at(at), vec3f(TUBE_GAMMA)); }
    }
    if shot.has_marks != 0u {
        let is_marked = textureLoad(marks, at, 0).r != 0u;
        linear = select(linear * 0.12, mix(linear, MARK, 0.85), is_marked);
    }
    return vec4f(linear, 1.0);
}

// --- glow ---

// In shares of the frame. Dense enough that a one-pixel line does not slip between the taps.
const GLOW_STEP = 0.0045;

@fragment
fn glow(corner: Corner) -> @location(0) vec4f {
    var sum = vec4f(0.0);
    for (var y = -3; y <= 3; y++) {
        for (var x = -3; x <= 3; x++) {
            let offset = vec2f(f32(x), f32(y));
            let place = corner.place + offset * GLOW_STEP;
            sum += textureSampleLevel(light, smoothly, place, 0.0) * exp(-dot(offset, offset) / 9.0);
        }
    }
    return sum / sum.a;
}

// --- tube ---

const GLOW = 0.09;
// The room's light on the glass.
const GLASS = vec3f(0.0022, 0.0026, 0.0028);
// How deep the gaps between scan lines are, for a dim beam and for a bright, wider one.
const DIM_GAP = 0.7;
const BRIGHT_GAP = 0.3;
const MASK_DEPTH = 0.14;
const MOST_TAPS = 12;

// The share of a filter's weight that lies left of `x`, which is in its half-widths.
fn weight_until(x: f32) -> f32 {
    let t = clamp(x, -1.0, 1.0);
    // A box for the clean view and a tent for a tube. Either, spaced by the output pixels, sums to
    // one, so every frame pixel gives the same light whatever the scale: no moire, none uneven.
    return 0.5 + select(t - 0.5 * t * abs(t), 0.5 * t, shot.style == CLEAN);
}

fn resample(at: vec2f, reach: vec2f) -> vec3f {
    let first = max(vec2i(floor(at - reach)), vec2i(0));
    let last = min(min(vec2i(floor(at + reach)), vec2i(shot.frame_size) - 1), first + MOST_TAPS - 1);
    let start = (vec2f(first) - at) / reach;
    var sum = vec3f(0.0);
    var above = weight_until(start.y);
    for (var y = first.y; y <= last.y; y++) {
        var row = vec3f(0.0);
        var left = weight_until(start.x);
        for (var x = first.x; x <= last.x; x++) {
            let right = weight_until((f32(x + 1) - at.x) / reach.x);
            row += textureLoad(light, vec2i(x, y), 0).rgb * (right - left);
            left = right;
        }
        let below = weight_until((f32(y + 1) - at.y) / reach.y);
        sum += row * (below - above);
        above = below;
    }
    return sum;
}

fn light_at(pixel: vec2f) -> vec3f {
    let flat = pixel / shot.output_size * 2.0 - 1.0;
    let stretch = shot.margin * (1.0 + shot.curvature * flat.yx * flat.yx);
    let place = shot.centre + flat * stretch * 0.5 / shot.zoom;
    let at = place * shot.frame_size;
    // Frame pixels to one output pixel.
    let footprint = shot.frame_size * stretch / (shot.output_size * shot.zoom);
    if shot.style == CLEAN {
        return resample(at, footprint * 0.5);
    }

    // The spot's own size, in frame pixels, sets the softness once the output is fine enough.
    let spot = vec2f(select(0.4, 0.9, shot.style == TELEVISION), 0.3 / shot.scans_per_row);
    var colour = resample(at, min(max(footprint, spot), vec2f(f32(MOST_TAPS - 1) * 0.5)));

    // Scan lines need three output pixels each, and fade in from there. A plain cosine has no
    // harmonics to beat against the output's own rows.
    let room = shot.output_size * shot.zoom / (shot.frame_size * shot.margin);
    let beam = smoothstep(3.0, 4.0, room.y / shot.scans_per_row);
    let brightness = sqrt(max(colour.r, max(colour.g, colour.b)));
    let gap = beam * mix(DIM_GAP, BRIGHT_GAP, brightness);
    colour *= (1.0 - gap * cos(TAU * at.y * shot.scans_per_row)) / (1.0 + beam * BRIGHT_GAP);

    // The mask's stripes are indexed by output pixel, so they cannot alias either.
    let mask = MASK_DEPTH * smoothstep(600.0, 1000.0, shot.output_size.x);
    let stripe = (floor(pixel.x) % 3.0 - vec3f(0.0, 1.0, 2.0)) / 3.0;
    colour *= (1.0 + mask * cos(TAU * stripe)) / (1.0 + mask);

    let beyond = length(max(abs(place - 0.5) - 0.5, vec2f(0.0)));
    let spill = textureSampleLevel(halo, smoothly, place, 0.0).rgb * exp(-beyond * 160.0);
    let falloff = 1.0 - 0.09 * dot(flat, flat);
    // Near black, eight bits would draw the glass's faint gradient as rings. Noise breaks them up.
    let grain = fract(52.9829 * fract(dot(pixel, vec2f(0.0671106, 0.0058372)))) - 0.5;
    let glass = GLASS * (2.0 - dot(flat, flat) * 0.7) + grain * 0.0005;
    return (mix(colour, spill, GLOW) + glass) * falloff;
}

@fragment
fn tube(corner: Corner) -> @location(0) vec4f {
    return vec4f(light_at(corner.pixel.xy), 1.0);
}

// A WebGL canvas counts its rows from the bottom, and does not encode what it is given.
@fragment
fn tube_on_canvas(corner: Corner) -> @location(0) vec4f {
    let linear = max(light_at(vec2f(corner.pixel.x, shot.output_size.y - corner.pixel.y)), vec3f(0.0));
    return vec4f(select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, linear * 12.92, linear <= vec3f(0.0031308)), 1.0);
}
