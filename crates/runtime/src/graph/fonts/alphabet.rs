//! A square stroked alphabet drawn for Octant, and accents for any alphabet.
//!
//! A glyph is polylines with spaces between them. A point is two base-17 digits, across and down.
//! Capitals run from 0 to `c`, small letters from 4, and descenders reach `g`.

const CAPITALS: f32 = 12.0;

/// From `!` to `~`.
const GLYPHS: [&str; 94] = [
    "0008 0b0c",                           // !
    "0003 3033",                           // "
    "301c 705c 0484 0888",                 // #
    "83612103052667898a6c2c0a 404d",       // $
    "800c 1021120110 7a8b7c6b7a",          // %
    "8c232130506163080b2c4c87",            // &
    "0003",                                // '
    "301205091c3e",                        // (
    "002235392c0e",                        // )
    "3238 0367 6307",                      // *
    "434b 0787",                           // +
    "1b1c0e",                              // ,
    "0787",                                // -
    "0b0c",                                // .
    "600c",                                // /
    "2050727a5c2c0a0220",                  // 0
    "22404c 2c6c",                         // 1
    "0302206082840c8c",                    // 2
    "022060828466 3666888a6c2c0a",         // 3
    "6c600888",                            // 4
    "8010052464868a6c2c0a",                // 5
    "715030030a2c6c8a87652507",            // 6
    "00803c",                              // 7
    "206082846626040220 26080a2c6c8a8866", // 8
    "1b3c5c898260200205276785",            // 9
    "0405 0b0c",                           // :
    "1415 1b1c0e",                         // ;
    "82078c",                              // <
    "0585 0989",                           // =
    "02870c",                              // >
    "02204062643638 3b3c",                 // ?
    "654426284968 6468798883602003092c7c", // @
    "0c408c 1878",                         // A
    "0c0060828466 0666888a6c0c",           // B
    "8260301204081a3c6c8a",                // C
    "000c5c7a8884725000",                  // D
    "80000c8c 0656",                       // E
    "80000c 0656",                         // F
    "8260301204081a3c6c8a8757",            // G
    "000c 808c 0686",                      // H
    "000c",                                // I
    "606a4c2c0a09",                        // J
    "000c 8008 358c",                      // K
    "000c7c",                              // L
    "0c005ca0ac",                          // M
    "0c008c80",                            // N
    "30507284887a5c3c1a08041230",          // O
    "0c006082856707",                      // P
    "30507284887a5c3c1a08041230 598d",     // Q
    "0c006082846606 468c",                 // R
    "82602002042666888a6c2c0a",            // S
    "0080 404c",                           // T
    "00091b3c5c7b8980",                    // U
    "004c80",                              // V
    "002c508ca0",                          // W
    "008c 800c",                           // X
    "004680 464c",                         // Y
    "00800c8c",                            // Z
    "30000e3e",                            // [
    "006c",                                // \
    "00303e0e",                            // ]
    "033063",                              // ^
    "0e8e",                                // _
    "0022",                                // `
    "646c 654424060a2c4c6b",               // a
    "000c 052444666a4c2c0b",               // b
    "654424060a2c4c6b",                    // c
    "606c 654424060a2c4c6b",               // d
    "0868664424060a2c4c6b",                // e
    "5030222c 0454",                       // f
    "646e4g2g1f 654424060a2c4c6b",         // g
    "000c 062444666c",                     // h
    "040c 0001",                           // i
    "242e1g0g 2021",                       // j
    "000c 5409 276c",                      // k
    "000c",                                // l
    "040c 062434565c 567484a6ac",          // m
    "040c 062444666c",                     // n
    "2444666a4c2c0a0624",                  // o
    "040g 052444666a4c2c0b",               // p
    "646g 654424060a2c4c6b",               // q
    "040c 07153454",                       // r
    "655414050728496a6b5c1c0b",            // s
    "202a3c5c 0454",                       // t
    "040a2c4c6a 646c",                     // u
    "043c64",                              // v
    "042c446c84",                          // w
    "046c 640c",                           // x
    "043c 643c1g0g",                       // y
    "04640c6c",                            // z
    "30111607181d3e",                      // {
    "000e",                                // |
    "00212637282d0e",                      // }
    "081636587886",                        // ~
];

/// Points in heights of a capital, up from the baseline, and whether a line leads to each.
fn points(glyph: &str) -> impl Iterator<Item = ([f32; 2], bool)> {
    let units = |digit: u8| char::from(digit).to_digit(17).unwrap_or(0) as f32 / CAPITALS;
    let point = move |(index, &[x, y]): (usize, &[u8; 2])| ([units(x), 1.0 - units(y)], index > 0);
    glyph
        .split(' ')
        .flat_map(move |line| line.as_bytes().as_chunks().0.iter().enumerate().map(point))
}

pub(super) fn outline(character: char) -> Vec<([f32; 2], bool)> {
    let glyph = GLYPHS.get((character as usize).wrapping_sub('!' as usize));
    glyph.map(|glyph| points(glyph).collect()).unwrap_or_default()
}

/// A combining mark, for a letter with this middle and top.
pub(super) fn accent(mark: char, middle: f32, top: f32) -> impl Iterator<Item = ([f32; 2], bool)> {
    // Each is drawn round column 2, over a letter whose top is the baseline.
    let (glyph, raised) = match mark {
        '\u{300}' => ("183a", top),
        '\u{301}' => ("1a38", top),
        '\u{302}' => ("0a284a", top),
        '\u{303}' => ("0a193a49", top),
        '\u{306}' | '\u{30C}' => ("082a48", top),
        '\u{307}' => ("292a", top),
        '\u{308}' => ("090a 494a", top),
        '\u{30A}' => ("2b1a293a2b", top),
        '\u{30B}' => ("0a28 2a48", top),
        '\u{327}' => ("2c3e1f", 0.0),
        _ => ("3c2e4f", 0.0),
    };
    points(glyph).map(move |([x, y], draws)| ([x - 2.0 / CAPITALS + middle, y + raised], draws))
}
