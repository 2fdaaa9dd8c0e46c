//! Which statement drew a pixel.

use octant_machine::{Observer, Stamp};

use crate::window::playback::Lane;

pub struct Authorship {
    pub stamp: Stamp,
    /// For a status line.
    pub sentence: String,
}

/// `observer` must have caught up with `lane`. `None` for a pixel that nothing has drawn.
pub fn authorship(lane: &Lane, observer: &Observer, [x, y]: [usize; 2]) -> Option<Authorship> {
    let cell = (*lane.machine().cells().get(y * lane.frame().width + x)?)?;
    let stamp = observer.trace()?.stamp(cell)?;
    let again = match stamp.writes {
        1 => String::new(),
        times => format!(" (drawn {times} times)"),
    };
    let sources = lane.machine().sources();
    let sentence = format!("At {}{again}: {}", stamp.at, sources.text(stamp.site));
    Some(Authorship { stamp, sentence })
}
