//! An Atari 800XL that runs Atari BASIC from source.
