//! The files that every site has, and the player if this build carries it.

pub const HAS_PLAYER: bool = cfg!(web_player);

type Asset = (&'static str, &'static [u8]);

macro_rules! asset {
    ($name:literal, $($path:literal),+) => {
        ($name, concat!($(include_str!(concat!("../../../../", $path)), "\n"),+).as_bytes())
    };
}

const PAGES: [Asset; 3] = [
    asset!("octant.css", "web/octant.css"),
    asset!("octant.svg", "assets/octant.svg"),
    asset!("page.js", "web/page.js"),
];

#[cfg(web_player)]
const PLAYER: &[Asset] = &[
    asset!("stage.js", "web/stage.js"),
    asset!("worker.js", "web/worker.js"),
    asset!("credits.txt", "LICENSE", "CREDITS.md"),
    ("player.js", include_bytes!(concat!(env!("OUT_DIR"), "/player.js"))),
    ("player.wasm", include_bytes!(concat!(env!("OUT_DIR"), "/player_bg.wasm"))),
];
#[cfg(not(web_player))]
const PLAYER: &[Asset] = &[];

pub fn all() -> impl Iterator<Item = Asset> {
    PAGES.into_iter().chain(PLAYER.iter().copied())
}
