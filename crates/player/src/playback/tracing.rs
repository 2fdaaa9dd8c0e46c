//! What a trace of the selected lane tells: who drew a pixel, and where the time went.

use std::time::Duration;

use octant_machine::{Observer, PeriodTime, SiteId, Stamp, Trace, Work};

use super::{BACKGROUND_BUDGET, Playback};
use crate::Task;

/// The host's time for tracing in one frame.
const FRAME_BUDGET: Duration = Duration::from_millis(10);

#[derive(Default)]
pub(super) struct Tracer {
    observer: Observer,
    /// Holds the observer while it catches up on another thread.
    catching_up: Option<Task<Observer>>,
    /// How far it has come, from 0 to 1, while it is behind.
    progress: Option<f32>,
}

pub struct Authorship {
    pub stamp: Stamp,
    /// For a status line.
    pub sentence: String,
}

/// One use of period time.
pub struct TimeShare {
    pub name: &'static str,
    /// From 0 to 1.
    pub share: f32,
}

impl Playback {
    /// Brings the trace up to the present. It costs about as much as playing did.
    pub fn trace_selected(&mut self) {
        let (tracer, timeline) = (&mut self.tracer, &self.lanes[self.selected].timeline);
        if let Some(observer) = Task::finished(&mut tracer.catching_up) {
            tracer.observer = observer;
        }
        if tracer.catching_up.is_some() {
            return;
        }
        tracer.progress = tracer.observer.catch_up(timeline, FRAME_BUDGET).err();
        if tracer.progress.is_some() {
            let (mut observer, goal) =
                (std::mem::take(&mut tracer.observer), timeline.without_history());
            tracer.catching_up = Some(self.host.start(move |_| {
                let _ = observer.catch_up(&goal, BACKGROUND_BUDGET);
                observer
            }));
        }
    }

    /// How far the trace has come, from 0 to 1, while it is behind.
    pub fn trace_progress(&self) -> Option<f32> {
        self.tracer.progress
    }

    fn trace(&self) -> Option<&Trace> {
        self.tracer.observer.trace()
    }

    /// `None` for a frame pixel that nothing has drawn.
    pub fn author_of(&self, [x, y]: [usize; 2]) -> Option<Authorship> {
        let (trace, machine) = (self.trace()?, self.lane().machine());
        let stamp = trace.stamp((*machine.cells().get(y * self.lane().frame().width + x)?)?)?;
        let again = match stamp.writes {
            1 => String::new(),
            times => format!(" (drawn {times} times)"),
        };
        let sentence = format!("At {}{again}: {}", stamp.at, machine.sources().text(stamp.site));
        Some(Authorship { stamp, sentence })
    }

    /// For each frame pixel, whether `site` was the last to draw it.
    pub fn pixels_of(&self, site: SiteId) -> Option<Vec<bool>> {
        Some(self.trace()?.pixels_of(site, &self.lane().machine().cells()))
    }

    /// How often the first of a line's statements has run, and the share of the time that they all
    /// took. `None` if it has not run.
    pub fn line_profile(&self, sites: &[SiteId]) -> Option<(u64, f32)> {
        let (trace, now) = (self.trace()?, self.lane().timeline.now());
        let count = trace.profile(*sites.first()?, now).count;
        let seconds = sites.iter().map(|&site| trace.profile(site, now).time.as_secs_f64());
        let share = (seconds.sum::<f64>() / now.as_secs_f64().max(1e-9)).min(1.0);
        (count > 0).then_some((count, share as f32))
    }

    /// Always the same uses in the same order.
    pub fn time_split(&self) -> Option<[TimeShare; 5]> {
        let trace = self.trace()?;
        let reported = [Work::Arithmetic, Work::Drawing, Work::Display, Work::Waiting]
            .map(|kind| trace.time_in(kind));
        let overhead = reported.iter().fold(self.lane().timeline.now(), |rest, &time| rest - time);
        let total = reported.iter().fold(overhead, |sum, &time| sum + time).max(PeriodTime::TICK);
        let [arithmetic, drawing, display, waiting] = reported;
        let parts = [
            ("Arithmetic", arithmetic),
            ("Drawing", drawing),
            ("Overhead", overhead),
            ("ANTIC", display),
            ("Waiting", waiting),
        ];
        let share = |time: PeriodTime| (time.as_secs_f64() / total.as_secs_f64()) as f32;
        Some(parts.map(|(name, time)| TimeShare { name, share: share(time) }))
    }
}
