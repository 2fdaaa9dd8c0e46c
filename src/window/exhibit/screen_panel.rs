//! The middle of an exhibit: the title, the screen, what the program is doing, and the transport.

use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};
use octant_archive::{Listing, Panel, View};
use octant_machine::{Diagnostic, Input, Stop};
use octant_player::{Command, Playback, Run};

use super::ExhibitScene;
use crate::window::context::UiContext;
use crate::window::files::Region;
use crate::window::screen::{Picture, ScreenResponse};
use crate::window::shortcuts::Shortcut;
use crate::window::widgets::{self, Tick};
use crate::window::{UiCommand, theme};

/// For the status line and the transport.
const FOOT_HEIGHT: f32 = 86.0;
/// More keys than this would only blacken the timeline.
const MOST_KEY_TICKS: usize = 200;
const MOST_USERS: usize = 200;

pub(super) fn draw(ui: &mut Ui, cx: &mut UiContext, scene: &mut ExhibitScene) {
    heading(ui, cx, scene);
    let ExhibitScene { player, viewer, source, panel, pinned, .. } = scene;
    if let Err(problem) = player.run() {
        return why_it_does_not_run(ui, cx, player.listing(), problem);
    }
    let Some(run) = player.run_mut() else { return };
    let whole = ui.available_rect_before_wrap();
    let (room, foot) = whole.split_top_bottom_at_y(whole.bottom() - FOOT_HEIGHT);
    let frame = run.lane().frame().clone();
    viewer.read_keys(ui, &frame);
    let marked = source.pointed().and_then(|site| run.playback.pixels_of(site)).map(Into::into);
    let picture = Picture { marked, ..Picture::plain(&frame, cx.settings.look()) };
    let screen = viewer.show(ui, &mut cx.screens, "screen".into(), room.shrink(2.0), picture);
    cx.regions.note(ui, Region::Screens, screen.response.rect);
    screen.pixel_grid(ui, run.lane());
    pinned.take_if(|_| run.playback.is_playing());
    pinned.iter().for_each(|&pixel| screen.outline(ui, pixel));

    let pointed = screen.pixel.filter(|_| !run.playback.has_keyboard());
    let author = pointed.and_then(|pixel| run.playback.author_of(pixel));
    if source.mark_author(author.as_ref().map(|author| author.stamp.site)) {
        ui.request_repaint();
    }
    if let Some(author) = author.as_ref().filter(|_| screen.is_chosen) {
        run.playback.execute(Command::Seek(author.stamp.at));
        (*pinned, *panel) = (screen.pixel, Panel::Variables);
        ui.request_repaint();
    }
    hand_over_input(ui, &mut run.playback, &screen, viewer.is_inspecting);

    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(foot.with_min_y(foot.top() + 6.0)));
    let status = author
        .map_or_else(|| status(run), |author| RichText::new(author.sentence).color(theme::POINTER));
    let is_enlarged = &mut cx.settings.is_enlarged;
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
    let key = |(at, _)| Tick { at, label: String::new(), colour: theme::MUTED };
    let keys: Vec<Tick> = run.lane().timeline().keys().take(MOST_KEY_TICKS).map(key).collect();
    widgets::transport(ui, &mut run.playback, &keys);
}

fn why_it_does_not_run(ui: &mut Ui, cx: &mut UiContext, listing: &Listing, problem: &Diagnostic) {
    ui.add_space(24.0);
    if let Some(role) = listing.entry.describe_role() {
        ui.label(role);
        egui::ScrollArea::vertical().show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for user in listing.entry.used_by().iter().take(MOST_USERS) {
                    if ui.button(&user.title).on_hover_text(&user.file).clicked() {
                        cx.send(UiCommand::show(View::Entry(user.id.clone())));
                    }
                }
            });
        });
        return;
    }
    ui.label(theme::muted("This listing does not run."));
    widgets::problem(ui, problem);
    if let Some(((source, _), line)) = problem.place.as_deref().zip(problem.line()) {
        let text = source.text()[source.line_span(line).range()].trim();
        ui.add(egui::Label::new(RichText::new(text).monospace()).truncate());
    }
}

fn heading(ui: &mut Ui, cx: &mut UiContext, scene: &ExhibitScene) {
    let listing = scene.player.listing();
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(version) =
                widgets::pick_version(ui, "version", listing, &scene.details.versions)
            {
                cx.send(UiCommand::show(View::Entry(format!("{}@{version}", listing.entry.id))));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(&listing.entry.title).heading()).truncate());
            });
        });
    });
}

/// A click or Enter gives the program the keyboard and the mouse; a click elsewhere takes them back.
fn hand_over_input(ui: &Ui, playback: &mut Playback, screen: &ScreenResponse, is_inspecting: bool) {
    let response = &screen.response;
    let is_offered = response.clicked() || Shortcut::GiveKeyboard.pressed(ui);
    if is_inspecting || response.clicked_elsewhere() {
        playback.execute(Command::GiveKeyboard(false));
    } else if is_offered && !playback.has_keyboard() {
        playback.execute(Command::GiveKeyboard(true));
        ui.request_repaint();
        return;
    }
    if !playback.has_keyboard() {
        return;
    }
    ui.painter().rect_stroke(
        response.rect,
        (response.rect.height() * 0.028).min(24.0),
        (2.0, theme::ACCENT),
        egui::StrokeKind::Outside,
    );
    let pointer = ui.input(|input| input.pointer.clone());
    let has_changed =
        pointer.delta() != egui::Vec2::ZERO || pointer.any_pressed() || pointer.any_released();
    if let Some([x, y]) = screen.pixel.filter(|_| has_changed) {
        let buttons = u8::from(pointer.primary_down()) | u8::from(pointer.secondary_down()) << 1;
        playback.execute(Command::Input(Input::Mouse { x: x as u16, y: y as u16, buttons }));
    }
}

fn status(run: &Run) -> RichText {
    let accent = |text: String| RichText::new(text).color(theme::ACCENT);
    match (run.lane().timeline().stop(), run.slowed_from()) {
        (Stop::Failed(failure), _) => {
            RichText::new(format!("Stopped: {}", failure.message)).color(theme::ERROR)
        }
        (Stop::Ended, _) => theme::muted("The program has ended."),
        _ if run.playback.has_keyboard() => {
            accent("Your keys go to the program. F12 takes them back.".to_owned())
        }
        (Stop::WaitingForKey, _) => theme::muted("Waiting for a key. Click the screen, then type."),
        (_, Some(length)) => {
            accent(format!("Slowed to {}: it really takes {length}.", run.playback.speed().name()))
        }
        _ if run.playback.is_seeking() => theme::muted("Getting there…"),
        _ if run.playback.is_playing() => theme::muted("Running."),
        _ => theme::muted("Paused."),
    }
}
