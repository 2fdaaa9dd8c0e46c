//! The player's host in the window: long work runs on Bevy's task pools, and wakes the window.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, IoTaskPool, TaskPool};
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};
use octant_player::Host;

use crate::host::BLOCKING;

pub const COMPUTE: Host =
    Host { spawn: |work| spawn(AsyncComputeTaskPool::get(), work), ..BLOCKING };
/// For saving, which must not wait behind a long run.
pub const IO: Host = Host { spawn: |work| spawn(IoTaskPool::get(), work), ..BLOCKING };

/// For surveys and thumbnails, which take every core for minutes and must yield them to a frame.
pub const BACKGROUND: Host = Host {
    spawn: |work| {
        let work = counted(work);
        std::thread::spawn(move || {
            lower_priority();
            work();
        });
    },
    for_each: |count, work| {
        static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
            rayon::ThreadPoolBuilder::new().start_handler(|_| lower_priority()).build().ok()
        });
        match &*POOL {
            Some(pool) => pool.install(|| (BLOCKING.for_each)(count, work)),
            None => (0..count).for_each(work),
        }
    },
    ..BLOCKING
};

/// Tasks here do not yield, so a short one needs a thread while all the long ones have theirs.
const COMPUTE_THREADS: usize = 8;
const IO_THREADS: usize = 2;

static WINDOW: OnceLock<EventLoopProxy<WinitUserEvent>> = OnceLock::new();
static RUNNING: AtomicUsize = AtomicUsize::new(0);
static TIMER: LazyLock<Sender<Instant>> = LazyLock::new(|| {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || run_timer(&requests));
    sender
});

pub(super) fn plugin(app: &mut App) {
    // A thread has the priority of the one that starts it.
    LazyLock::force(&TIMER);
    WINDOW.get_or_init(|| (**app.world().resource::<EventLoopProxyWrapper>()).clone());
}

pub(super) fn pools() -> TaskPoolPlugin {
    let mut options = TaskPoolOptions::default();
    options.async_compute.min_threads = COMPUTE_THREADS;
    options.async_compute.max_threads = COMPUTE_THREADS;
    options.io.min_threads = IO_THREADS;
    TaskPoolPlugin { task_pool_options: options }
}

/// The systems are brief and most share the window's state, so handing them to other threads only
/// makes a frame wait for those, longest when the cores are busy.
pub(super) fn run_systems_on_main_thread(app: &mut App) {
    for app in app.sub_apps_mut().iter_mut() {
        let Some(mut schedules) = app.world_mut().get_resource_mut::<Schedules>() else { continue };
        for (_, schedule) in schedules.iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}

/// glibc gives each thread a heap, up to eight for each core, and each stays as large as it has
/// been. With the window's threads taking turns at running machines, that wasted 100 MB.
///
/// # Safety
/// The process must have no other thread, since glibc reads the limit without a lock.
#[allow(unsafe_code)]
pub(super) unsafe fn limit_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        let cores = bevy::tasks::available_parallelism().min(64) as i32;
        // SAFETY: It takes two numbers, and no other thread can be allocating.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, cores + 2) };
    }
}

/// The player's `Task` cancels the work, which dropping Bevy's could not do once it had begun.
fn spawn(pool: &TaskPool, work: Box<dyn FnOnce() + Send>) {
    let work = counted(work);
    pool.spawn(async move { work() }).detach();
}

fn counted(work: Box<dyn FnOnce() + Send>) -> impl FnOnce() + Send {
    RUNNING.fetch_add(1, Ordering::SeqCst);
    move || {
        work();
        RUNNING.fetch_sub(1, Ordering::SeqCst);
        wake();
    }
}

/// Only on Linux has each thread a priority of its own.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(None, 10);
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
