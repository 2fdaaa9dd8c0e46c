//! The synthesiser, tested against measured sound and against arithmetic.

mod analysis;
mod chips;
mod playing;
mod reference;
mod speaker;
