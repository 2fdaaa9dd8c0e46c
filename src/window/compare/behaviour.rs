//! What two listings do: their pictures under a wipe, their times and their counts.

use std::sync::Arc;

use bevy_egui::egui::{self, Align2, Button, Rect, RichText, Sense, Ui, vec2};
use octant_archive::{Listing, Overrides};
use octant_machine::{Diagnostic, Frame, PeriodTime, Stop};
use octant_race::{Course, Figure};

use crate::window::desk::Desk;
use crate::window::job::Job;
use crate::window::screen::Picture;
use crate::window::{theme, widgets};

/// Most programs that stop at all have stopped by then.
const LIMIT: PeriodTime = PeriodTime::from_secs(70);

struct Outcome {
    course: Course,
    frame: Arc<Frame>,
    is_estimate: bool,
}

struct Outcomes {
    sides: [Outcome; 2],
    /// For each frame pixel, whether its colours differ. `None` if the modes do.
    differing: Option<(usize, Arc<[bool]>)>,
}

pub struct Behaviour {
    job: Job<Result<Outcomes, Diagnostic>>,
    /// Left of it is A, from 0 to 1.
    wipe: f32,
    shows_differences: bool,
}

impl Behaviour {
    pub fn start(listings: [Listing; 2], overrides: Overrides) -> Self {
        // Programs that never stop are caught at one moment, a telling one if the manifest knows it.
        let chosen =
            listings.iter().filter_map(|listing| listing.entry.thumbnail_seconds).reduce(f64::max);
        let run = move |listing: &Listing| {
            let machine = listing.load(&overrides)?.machine;
            let course = Course::for_picture(&*machine, LIMIT, chosen);
            Ok(Outcome {
                frame: Arc::new(course.frame.clone()),
                course,
                is_estimate: machine.times_are_estimates(),
            })
        };
        let job = Job::start(move || {
            let (old, new): (Result<_, Diagnostic>, _) =
                rayon::join(|| run(&listings[0]), || run(&listings[1]));
            let sides = [old?, new?];
            let differing = sides[0].frame.differences(&sides[1].frame);
            Ok(Outcomes {
                differing: differing
                    .map(|mask| (mask.iter().filter(|&&differs| differs).count(), mask.into())),
                sides,
            })
        });
        Self { job, wipe: 0.5, shows_differences: false }
    }

    pub fn draw(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.label(theme::caption("What they draw"));
        let outcomes = match self.job.get() {
            None => return widgets::waiting(ui, "Running both…"),
            Some(Err(problem)) => return widgets::problem(ui, problem),
            Some(Ok(outcomes)) => outcomes,
        };
        let width = ui.available_width();
        let (_, room) =
            ui.allocate_space(vec2(width, (width * 0.75).min(ui.available_height() * 0.55)));
        let marked = outcomes
            .differing
            .as_ref()
            .filter(|_| self.shows_differences)
            .map(|(_, mask)| mask.clone());
        wipe(ui, desk, room, &outcomes.sides, marked, &mut self.wipe);
        ui.spacing_mut().slider_width = width;
        ui.add(egui::Slider::new(&mut self.wipe, 0.0..=1.0).show_value(false).trailing_fill(false))
            .on_hover_text("Wipe between A and B");
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match &outcomes.differing {
                None => drop(ui.label(theme::muted("They use different screen modes."))),
                Some((0, _)) => drop(ui.label("The pictures are the same.")),
                Some((count, _)) => {
                    let text =
                        format!("Show the {} pixels that differ", Figure::Count(*count as u64));
                    self.shows_differences ^=
                        ui.add(Button::new(text).selected(self.shows_differences)).clicked();
                }
            }
            table(ui, &outcomes.sides);
        });
    }
}

fn wipe(
    ui: &mut Ui,
    desk: &mut Desk,
    room: Rect,
    sides: &[Outcome; 2],
    marked: Option<Arc<[bool]>>,
    wipe: &mut f32,
) {
    if let Some(at) = ui.interact(room, ui.id().with("wipe"), Sense::DRAG).interact_pointer_pos() {
        *wipe = ((at.x - room.left()) / room.width()).clamp(0.0, 1.0);
    }
    let (left, right) = room.expand(1.0).split_left_right_at_fraction(*wipe);
    for (side, (half, name, corner)) in
        sides.iter().zip([(left, "A", Align2::LEFT_TOP), (right, "B", Align2::RIGHT_TOP)])
    {
        let picture =
            Picture { marked: marked.clone(), ..Picture::plain(&side.frame, desk.settings.look()) };
        let mut ui = ui.new_child(egui::UiBuilder::new());
        ui.set_clip_rect(half);
        desk.screens.paint(&ui, egui::Id::new(("side", name)), picture.fit(&ui, room), picture);
        let at = corner.pos_in_rect(&room.shrink(14.0));
        ui.painter().circle_filled(at, 10.0, theme::WELL);
        ui.painter().text(at, Align2::CENTER_CENTER, name, theme::body_font(), theme::TEXT);
    }
    ui.painter().vline(left.right(), room.y_range(), (1.5, theme::ACCENT));
}

fn table(ui: &mut Ui, sides: &[Outcome; 2]) {
    type Measure = (&'static str, fn(&Course) -> Figure);
    let measures: [Measure; 7] = [
        ("Last pixel", |course| course.finish().map_or(Figure::None, Figure::Time)),
        ("Mode set", |course| Figure::Time(course.counters.mode_setting)),
        ("Iterations", |course| Figure::Count(course.counters.iterations)),
        ("Roots", |course| Figure::Count(course.counters.square_roots)),
        ("Divides", |course| Figure::Count(course.counters.divides)),
        ("Trig", |course| Figure::Count(course.counters.trig_calls)),
        ("Pixels", |course| Figure::Count(course.counters.pixels)),
    ];
    let width = ui.available_width();
    let row = |ui: &mut Ui, name: &str, values: [String; 2], colour| {
        let (_, rect) = ui.allocate_space(vec2(width, 14.0));
        ui.painter().text(
            rect.left_center(),
            Align2::LEFT_CENTER,
            name,
            theme::small_font(),
            theme::MUTED,
        );
        for (value, edge) in values.into_iter().zip([0.62, 0.99]) {
            ui.painter().text(
                rect.lerp_inside(vec2(edge, 0.5)),
                Align2::RIGHT_CENTER,
                value,
                theme::small_font(),
                colour,
            );
        }
    };
    row(ui, "", ["A", "B"].map(String::from), theme::MUTED);
    for (name, measure) in measures {
        let values = sides.each_ref().map(|side| measure(&side.course).to_string());
        row(
            ui,
            name,
            values.clone(),
            if values[0] == values[1] { theme::TEXT } else { theme::ACCENT },
        );
    }
    for (side, name) in sides.iter().zip(["A", "B"]) {
        match &side.course.stop {
            Stop::Failed(failure) => drop(ui.label(
                RichText::new(format!("{name}: {}", failure.message)).small().color(theme::TROUBLE),
            )),
            Stop::Deadline => drop(ui.label(theme::note(format!(
                "{name} is shown after {}, still running.",
                side.course.stopped_at
            )))),
            Stop::Ended | Stop::WaitingForKey => {}
        }
    }
    if sides.iter().any(|side| side.is_estimate) {
        ui.label(theme::note("Times on the PC are estimates."));
    }
}
