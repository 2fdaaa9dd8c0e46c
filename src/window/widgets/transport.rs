//! The timeline and the controls under a screen or a race.

use bevy_egui::egui::{
    self, Align, Align2, Button, Key, Layout, Rect, RichText, Sense, Ui, pos2, vec2,
};
use octant_machine::{Direction, PeriodTime, Stride};
use octant_player::{Command, Playback};

use crate::window::shortcuts::Shortcut;
use crate::window::theme;

/// How far an arrow key moves along the timeline.
const KEY_STEP: f64 = 0.02;
/// Below this, the words between the step buttons are left out.
const ROOMY: f32 = 600.0;
/// Below this, the buttons close up to leave room for the clock.
const CRAMPED: f32 = 450.0;

/// A mark on the timeline.
pub struct Tick {
    pub at: PeriodTime,
    pub label: String,
    pub colour: egui::Color32,
}

pub fn transport(ui: &mut Ui, playback: &mut Playback, ticks: &[Tick]) {
    let mut commands: Vec<Command> = timeline(ui, playback, ticks).into_iter().collect();
    ui.horizontal(|ui| {
        let is_roomy = ui.available_width() > ROOMY;
        let squeeze = if ui.available_width() < CRAMPED { 0.5 } else { 1.0 };
        ui.spacing_mut().item_spacing.x = 4.0 * squeeze;
        ui.spacing_mut().button_padding.x *= squeeze;
        let is_running = playback.is_playing() && !playback.is_over();
        if control(ui, if is_running { "❚❚" } else { "▶" }, 22.0, Shortcut::PlayOrPause) {
            commands.push(Command::PlayOrPause);
        }
        if control(ui, "↺", 12.0, Shortcut::Restart) {
            commands.push(Command::Restart);
        }
        let steps = [
            (
                Stride::Statement,
                "statement",
                [("‹", Shortcut::StatementBack), ("›", Shortcut::StatementOn)],
            ),
            (Stride::Pixel, "pixel", [("‹•", Shortcut::PixelBack), ("•›", Shortcut::PixelOn)]),
        ];
        for (stride, name, buttons) in steps {
            ui.add_space(6.0 * squeeze);
            for (direction, (sign, shortcut)) in
                [Direction::Backwards, Direction::Forwards].into_iter().zip(buttons)
            {
                if is_roomy && direction == Direction::Forwards {
                    ui.label(theme::note(name));
                }
                if control(ui, sign, 10.0, shortcut) {
                    commands.push(Command::Step(direction, stride));
                }
            }
        }
        ui.add_space(6.0 * squeeze);
        commands.extend(speed(ui, playback));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(
                RichText::new(playback.clock().to_string())
                    .monospace()
                    .size(15.0)
                    .color(theme::ACCENT),
            );
        });
    });
    for command in commands {
        playback.execute(command);
        ui.request_repaint();
    }
}

/// `width` is the least for its sign.
fn control(ui: &mut Ui, sign: &str, width: f32, shortcut: Shortcut) -> bool {
    let width = width + 2.0 * ui.spacing().button_padding.x;
    let button =
        ui.add(Button::new(sign).min_size(vec2(width, 0.0))).on_hover_text(shortcut.hint());
    button.clicked() || shortcut.pressed(ui)
}

fn speed(ui: &mut Ui, playback: &Playback) -> Option<Command> {
    let mut chosen = playback.speed();
    let list = egui::ComboBox::from_id_salt("speed").selected_text(chosen.name());
    list.width(112.0).height(560.0).show_ui(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for speed in playback.speeds() {
            ui.selectable_value(&mut chosen, speed, speed.name());
        }
    });
    let picked = (chosen != playback.speed()).then_some(Command::SetSpeed(chosen));
    picked
        .or(Shortcut::Slower.pressed(ui).then_some(Command::Slower))
        .or(Shortcut::Faster.pressed(ui).then_some(Command::Faster))
}

fn timeline(ui: &mut Ui, playback: &Playback, ticks: &[Tick]) -> Option<Command> {
    let has_labels = ticks.iter().any(|tick| !tick.label.is_empty());
    let size = vec2(ui.available_width(), if has_labels { 32.0 } else { 20.0 });
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let (track, y) = (rect.x_range().shrink(7.0), rect.bottom() - 10.0);
    let position = playback.position_of(playback.clock());

    let presses = |key, shortcut: Shortcut| {
        let own = if response.has_focus() { ui.input(|input| input.num_presses(key)) } else { 0 };
        (shortcut.presses(ui) + own) as i32
    };
    let arrows = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
    let nudge =
        presses(Key::ArrowRight, Shortcut::Wind) - presses(Key::ArrowLeft, Shortcut::Rewind);
    // A pointer that is held still does not seek again in every frame.
    let has_moved = ui.input(|input| input.pointer.any_pressed() || input.pointer.delta().x != 0.0);
    let dragged_to = response
        .interact_pointer_pos()
        .filter(|_| has_moved || response.clicked())
        .map(|at| f64::from((at.x - track.min) / track.span()));
    let keyed_to = (nudge != 0).then(|| position + f64::from(nudge) * KEY_STEP);
    let target = dragged_to.or(Shortcut::ToEnd.pressed(ui).then_some(1.0)).or(keyed_to);

    let x = |moment| track.min + track.span() * playback.position_of(moment) as f32;
    let painter = ui.painter();
    let bar = |right: f32| Rect::from_x_y_ranges(track.min..=right, y - 2.0..=y + 2.0);
    painter.rect_filled(bar(track.max), 2, theme::RULE);
    painter.rect_filled(bar(x(playback.clock())), 2, theme::ACCENT);
    let mut in_order: Vec<&Tick> = ticks.iter().collect();
    in_order.sort_by_key(|tick| tick.at);
    // Labels of close finishes stand side by side, and not on each other.
    let mut free_from = f32::MIN;
    for Tick { at, label, colour } in in_order {
        painter.vline(x(*at), y - 6.0..=y + 6.0, (2.0, *colour));
        let foot = pos2(x(*at).max(free_from), y - 7.0);
        free_from =
            painter.text(foot, Align2::CENTER_BOTTOM, label, theme::small_font(), *colour).right()
                + 5.0;
    }
    painter.circle(pos2(x(playback.clock()), y), 6.0, theme::ACCENT, (2.0, theme::BACKGROUND));
    super::focus_ring(ui, &response);
    target.map(Command::SeekPosition)
}
