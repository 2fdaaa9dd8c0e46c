//! What two listings do: their pictures under a wipe, their times and their counts.

use std::sync::Arc;

use bevy_egui::egui::{self, Align2, Button, Rect, RichText, Sense, Ui, vec2};
use octant_archive::{Listing, Overrides};
use octant_machine::{Diagnostic, Stop};
use octant_player::{Comparison, ESTIMATE_NOTE, Figure, Side, Task};

use crate::window::context::UiContext;
use crate::window::screen::Picture;
use crate::window::{tasks, theme, widgets};

pub struct RunsPanel {
    running: Task<Result<Comparison, Diagnostic>>,
    result: Option<Result<Comparison, Diagnostic>>,
    /// Left of it is A, from 0 to 1.
    wipe: f32,
    shows_differences: bool,
}

impl RunsPanel {
    pub fn start(listings: [Listing; 2], overrides: Overrides) -> Self {
        let running =
            tasks::COMPUTE.start(move |worker| Comparison::of(&listings, &overrides, worker));
        Self { running, result: None, wipe: 0.5, shows_differences: false }
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.result.as_ref()?.as_ref().ok()
    }

    pub fn draw_side_by_side(&mut self, ui: &mut Ui, cx: &mut UiContext) {
        self.result = self.result.take().or_else(|| self.running.poll());
        let room = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(room);
        let halves: [Rect; 2] = room.split_left_right_at_fraction(0.5).into();
        for (index, (side, half)) in
            self.comparison().iter().flat_map(|both| &both.sides).zip(halves).enumerate()
        {
            let picture = Picture::plain(&side.result.frame, cx.settings.look());
            cx.screens.paint(
                ui,
                egui::Id::new(("side", index)),
                picture.fit(ui, half.shrink(3.0)),
                picture,
            );
        }
    }

    pub fn draw(&mut self, ui: &mut Ui, cx: &mut UiContext) {
        ui.label(theme::caption("What they draw"));
        self.result = self.result.take().or_else(|| self.running.poll());
        let comparison = match &self.result {
            None => return widgets::waiting(ui, "Running both…"),
            Some(Err(problem)) => return widgets::problem(ui, problem),
            Some(Ok(comparison)) => comparison,
        };
        let width = ui.available_width();
        let (_, room) =
            ui.allocate_space(vec2(width, (width * 0.75).min(ui.available_height() * 0.55)));
        let marked = comparison.differing.clone().filter(|_| self.shows_differences);
        wipe(ui, cx, room, &comparison.sides, marked, &mut self.wipe);
        ui.spacing_mut().slider_width = width;
        ui.add(egui::Slider::new(&mut self.wipe, 0.0..=1.0).show_value(false).trailing_fill(false))
            .on_hover_text("Wipe between A and B");
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match comparison.differing.as_ref().map(|_| comparison.differing_count) {
                None => drop(ui.label(theme::muted("They use different screen modes."))),
                Some(0) => drop(ui.label("The pictures are the same.")),
                Some(count) => {
                    let text =
                        format!("Show the {} pixels that differ", Figure::Count(count as u64));
                    self.shows_differences ^=
                        ui.add(Button::new(text).selected(self.shows_differences)).clicked();
                }
            }
            table(ui, comparison);
        });
    }
}

fn wipe(
    ui: &mut Ui,
    cx: &mut UiContext,
    room: Rect,
    sides: &[Side; 2],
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
        let picture = Picture {
            marked: marked.clone(),
            ..Picture::plain(&side.result.frame, cx.settings.look())
        };
        let mut ui = ui.new_child(egui::UiBuilder::new());
        ui.set_clip_rect(half);
        cx.screens.paint(&ui, egui::Id::new(("side", name)), picture.fit(&ui, room), picture);
        let at = corner.pos_in_rect(&room.shrink(14.0));
        ui.painter().circle_filled(at, 10.0, theme::INSET);
        ui.painter().text(at, Align2::CENTER_CENTER, name, theme::body_font(), theme::TEXT);
    }
    ui.painter().vline(left.right(), room.y_range(), (1.5, theme::ACCENT));
}

fn table(ui: &mut Ui, comparison: &Comparison) {
    let sides = &comparison.sides;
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
    for (name, figures) in comparison.figures() {
        let values = figures.map(|figure| figure.to_string());
        row(
            ui,
            name,
            values.clone(),
            if values[0] == values[1] { theme::TEXT } else { theme::ACCENT },
        );
    }
    for (side, name) in sides.iter().zip(["A", "B"]) {
        match &side.result.stop {
            Stop::Failed(failure) => drop(ui.label(
                RichText::new(format!("{name}: {}", failure.message)).small().color(theme::ERROR),
            )),
            Stop::Deadline => drop(ui.label(theme::note(format!(
                "{name} is shown after {}, still running.",
                side.result.stopped_at
            )))),
            Stop::Ended | Stop::WaitingForKey => {}
        }
    }
    if sides.iter().any(|side| side.is_estimate) {
        ui.label(theme::note(format!("{ESTIMATE_NOTE}.")));
    }
}
