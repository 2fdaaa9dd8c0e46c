//! The player's host in the window: long work runs on Bevy's task pools, and wakes the window.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, IoTaskPool, TaskPool};
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};
use octant_player::Host;

use crate::host::BLOCKING;

pub const COMPUTE: Host =
    Host { spawn: |work| spawn(AsyncComputeTaskPool::get(), work), ..BLOCKING };
/// For saving, which must not wait behind a long run.
pub const IO: Host = Host { spawn: |work| spawn(IoTaskPool::get(), work), ..BLOCKING };

/// Tasks here do not yield, so a short one needs a thread while all the long ones have theirs.
const COMPUTE_THREADS: usize = 8;
const IO_THREADS: usize = 2;

static WINDOW: OnceLock<EventLoopProxy<WinitUserEvent>> = OnceLock::new();
static RUNNING: AtomicUsize = AtomicUsize::new(0);

pub(super) fn plugin(app: &mut App) {
    WINDOW.get_or_init(|| (**app.world().resource::<EventLoopProxyWrapper>()).clone());
}

pub(super) fn pools() -> TaskPoolPlugin {
    let mut options = TaskPoolOptions::default();
    options.async_compute.min_threads = COMPUTE_THREADS;
    options.async_compute.max_threads = COMPUTE_THREADS;
    options.io.min_threads = IO_THREADS;
    TaskPoolPlugin { task_pool_options: options }
}

/// The player's `Task` cancels the work, which dropping Bevy's could not do once it had begun.
fn spawn(pool: &TaskPool, work: Box<dyn FnOnce() + Send>) {
    RUNNING.fetch_add(1, Ordering::SeqCst);
    let counted = async move {
        work();
        RUNNING.fetch_sub(1, Ordering::SeqCst);
        wake();
    };
    pool.spawn(counted).detach();
}

pub fn all_done() -> bool {
    RUNNING.load(Ordering::SeqCst) == 0
}

/// Makes the window draw a frame. Any thread may call it.
pub fn wake() {
    // It fails only once the window has closed.
    let _ = WINDOW.get().map(|window| window.send_event(WinitUserEvent::WakeUp));
}

/// Makes the window draw a frame within `delay`. Whoever still waits then must ask again.
pub fn wake_within(delay: Duration) {
    static TIMER: LazyLock<Sender<Instant>> = LazyLock::new(|| {
        let (sender, requests) = mpsc::channel();
        std::thread::spawn(move || run_timer(&requests));
        sender
    });
    // The timer's thread never ends.
    let _ = TIMER.send(Instant::now() + delay);
}

fn run_timer(requests: &Receiver<Instant>) {
    while let Ok(mut due) = requests.recv() {
        while let Ok(other) = requests.recv_timeout(due.saturating_duration_since(Instant::now())) {
            due = due.min(other);
        }
        wake();
    }
}

/// The real time that a frame stands for. After a rest or a stall it is that of one usual frame.
pub fn frame_time(time: &Time<Real>) -> Duration {
    const LONGEST: Duration = Duration::from_millis(300);
    if time.delta() > LONGEST { Duration::from_millis(16) } else { time.delta() }
}
