//! The middle of an exhibit: the title, the screen, what the program is doing, and the transport.

use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};
use octant_archive::{Panel, View};
use octant_machine::{Input, Stop};

use super::Exhibit;
use super::run::Run;
use crate::window::desk::Desk;
use crate::window::screen::{Picture, Pointing, authorship};
use crate::window::shortcuts::Shortcut;
use crate::window::widgets::{self, Tick};
use crate::window::{Order, theme};

/// For the status line and the transport.
const FOOT_HEIGHT: f32 = 86.0;
/// More keys than this would only blacken the timeline.
const MOST_KEY_TICKS: usize = 200;

pub(super) fn draw(ui: &mut Ui, desk: &mut Desk, exhibit: &mut Exhibit) {
    heading(ui, desk, exhibit);
    let Exhibit { run, viewer, source, has_keyboard, panel, .. } = exhibit;
    let run = match run {
        Ok(run) => run,
        Err(problem) => {
            ui.add_space(24.0);
            ui.label(theme::muted("This listing does not run."));
            widgets::problem(ui, problem);
            if let Some((source, line)) =
                problem.place.as_deref().map(|(source, _)| source).zip(problem.line())
            {
                let text = source.text()[source.line_span(line).range()].trim();
                ui.add(egui::Label::new(RichText::new(text).monospace()).truncate());
            }
            return;
        }
    };
    let whole = ui.available_rect_before_wrap();
    let (room, foot) = whole.split_top_bottom_at_y(whole.bottom() - FOOT_HEIGHT);
    let frame = run.lane().frame().clone();
    viewer.read_keys(ui, &frame);
    let marked = source
        .pointed()
        .zip(run.observer.trace())
        .map(|(site, trace)| trace.pixels_of(site, &run.lane().machine().cells()).into());
    let picture = Picture { marked, ..Picture::plain(&frame, desk.settings.look()) };
    let pointing = viewer.show(ui, &mut desk.screens, "screen".into(), room.shrink(2.0), picture);
    run.pinned.take_if(|_| run.playback.is_playing);
    run.pinned.into_iter().for_each(|pixel| pointing.outline(ui, pixel));

    let is_pointing = !*has_keyboard && run.tracing.is_none();
    let author = pointing
        .pixel
        .filter(|_| is_pointing)
        .and_then(|pixel| authorship(run.lane(), &run.observer, pixel));
    if source.mark_author(author.as_ref().map(|author| author.stamp.site)) {
        ui.request_repaint();
    }
    if let Some(author) = author.as_ref().filter(|_| pointing.is_chosen) {
        run.playback.is_playing = false;
        run.playback.seek(author.stamp.at);
        (run.pinned, *panel) = (pointing.pixel, Panel::Variables);
        ui.request_repaint();
    }
    hand_over_input(ui, run, &pointing, has_keyboard, viewer.is_inspecting);

    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(foot.with_min_y(foot.top() + 6.0)));
    let status = author.map_or_else(
        || status(run, *has_keyboard),
        |author| RichText::new(author.sentence).color(theme::POINTER),
    );
    let is_enlarged = &mut desk.settings.is_enlarged;
    egui::Sides::new().shrink_left().truncate().height(20.0).show(
        ui,
        |ui| ui.label(status),
        |ui| {
            let enlarge = ui.add(Button::new("⛶").selected(*is_enlarged).small());
            *is_enlarged ^= enlarge.on_hover_text(Shortcut::Enlarge.hint()).clicked()
                || Shortcut::Enlarge.pressed(ui);
            viewer.inspect_button(ui, Button::small);
        },
    );
    let key = |at| Tick { at, label: String::new(), colour: theme::MUTED };
    let keys: Vec<Tick> = run.lane().timeline.key_times().take(MOST_KEY_TICKS).map(key).collect();
    widgets::transport(ui, &mut run.playback, 0, &keys);
}

fn heading(ui: &mut Ui, desk: &mut Desk, exhibit: &Exhibit) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(version) =
                widgets::pick_version(ui, "version", &exhibit.listing, &exhibit.versions)
            {
                desk.order(Order::show(View::Entry(format!(
                    "{}@{version}",
                    exhibit.listing.entry.id
                ))));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(
                    egui::Label::new(RichText::new(&exhibit.listing.entry.title).heading())
                        .truncate(),
                );
            });
        });
    });
}

/// A click or Enter gives the program the keyboard and the mouse; a click elsewhere takes them back.
fn hand_over_input(
    ui: &Ui,
    run: &mut Run,
    pointing: &Pointing,
    has_keyboard: &mut bool,
    is_inspecting: bool,
) {
    let screen = &pointing.response;
    let is_offered = screen.clicked() || Shortcut::GiveKeyboard.pressed(ui);
    if is_inspecting || screen.clicked_elsewhere() {
        *has_keyboard = false;
    } else if is_offered && !*has_keyboard {
        (*has_keyboard, run.playback.is_playing) = (true, true);
        ui.request_repaint();
        return;
    }
    if !*has_keyboard {
        return;
    }
    ui.painter().rect_stroke(
        screen.rect,
        (screen.rect.height() * 0.028).min(24.0),
        (2.0, theme::ACCENT),
        egui::StrokeKind::Outside,
    );
    let pointer = ui.input(|input| input.pointer.clone());
    let has_changed =
        pointer.delta() != egui::Vec2::ZERO || pointer.any_pressed() || pointer.any_released();
    // Input in the past would forget what follows, which a passing pointer should not do.
    let is_present = run.lane().timeline.now() >= run.lane().timeline.extent();
    if let Some([x, y]) = pointing.pixel.filter(|_| has_changed && is_present) {
        let buttons = u8::from(pointer.primary_down()) | u8::from(pointer.secondary_down()) << 1;
        run.playback.input(Input::Mouse { x: x as u16, y: y as u16, buttons });
    }
}

fn status(run: &Run, has_keyboard: bool) -> RichText {
    let accent = |text: String| RichText::new(text).color(theme::ACCENT);
    match (run.lane().timeline.stop(), run.slowed_from()) {
        (Stop::Failed(failure), _) => {
            RichText::new(format!("Stopped: {}", failure.message)).color(theme::TROUBLE)
        }
        (Stop::Ended, _) => theme::muted("The program has ended."),
        _ if has_keyboard => accent("Your keys go to the program. F12 takes them back.".to_owned()),
        (Stop::WaitingForKey, _) => theme::muted("Waiting for a key. Click the screen, then type."),
        (_, Some(length)) => {
            accent(format!("Slowed to {}: it really takes {length}.", run.playback.speed.name()))
        }
        _ if run.playback.is_playing => theme::muted("Running."),
        _ => theme::muted("Paused."),
    }
}
