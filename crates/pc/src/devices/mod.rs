//! The chips on the motherboard, the keyboard and the mouse.

mod cmos;
mod keyboard;
mod layout;
mod mouse;
mod pic;
mod pit;

pub(crate) use cmos::{Cmos, to_bcd};
pub(crate) use keyboard::Keyboard;
pub(crate) use layout::{Modifiers, scan, translate};
pub(crate) use mouse::Mouse;
pub(crate) use pic::{Irq, Pic};
pub(crate) use pit::{PIT_HERTZ, Pit};
