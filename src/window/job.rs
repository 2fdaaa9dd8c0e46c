//! Work that would make the window stutter, done on another thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};

static WINDOW: OnceLock<EventLoopProxy<WinitUserEvent>> = OnceLock::new();
static RUNNING: AtomicUsize = AtomicUsize::new(0);
static ALARM: Mutex<Option<Instant>> = Mutex::new(None);

pub(super) fn plugin(app: &mut App) {
    WINDOW.get_or_init(|| (**app.world().resource::<EventLoopProxyWrapper>()).clone());
}

/// Makes the window draw a frame. Any thread may call it.
pub fn wake() {
    // It fails only once the window has closed.
    let _ = WINDOW.get().map(|window| window.send_event(WinitUserEvent::WakeUp));
}

/// Makes the window draw a frame within `delay`. Whoever still waits then must ask again.
pub fn wake_within(delay: Duration) {
    let due = Instant::now() + delay;
    let Ok(mut alarm) = ALARM.lock() else { return };
    if alarm.is_none_or(|set| set <= Instant::now() || set > due + delay / 8) {
        *alarm = Some(due);
        std::thread::spawn(move || {
            std::thread::sleep(delay);
            wake();
        });
    }
}

pub fn all_done() -> bool {
    RUNNING.load(Ordering::SeqCst) == 0
}

/// A value that is being worked out. Dropping it discards the result.
pub struct Job<T>(Arc<OnceLock<T>>);

impl<T: Send + Sync + 'static> Job<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let result = Arc::new(OnceLock::new());
        let slot = result.clone();
        RUNNING.fetch_add(1, Ordering::SeqCst);
        std::thread::spawn(move || {
            slot.get_or_init(work);
            drop(slot);
            RUNNING.fetch_sub(1, Ordering::SeqCst);
            wake();
        });
        Self(result)
    }

    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    /// Empties `slot` once its job is done, and gives the result.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        let job = slot.take_if(|job| Arc::strong_count(&job.0) == 1)?;
        Arc::into_inner(job.0)?.into_inner()
    }
}
