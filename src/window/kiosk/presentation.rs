//! What a kiosk shows around its large picture: the caption, and a few large controls.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Button, FontId, Layout, RichText, TextStyle, Ui, vec2};
use octant_archive::{KioskView, View};
use octant_machine::{Input, Key};
use octant_player::{Command, EntryPlayer, Playback, Towards, kiosk_neighbour};

use super::Kiosk;
use crate::window::context::UiContext;
use crate::window::exhibit::ExhibitScene;
use crate::window::race::RaceScene;
use crate::window::shortcuts::Shortcut;
use crate::window::{Layer, UiCommand, theme, widgets};

/// The least share of a wide screen that the caption takes.
const CAPTION_SHARE: f32 = 0.27;
const CAPTION_SIZES: std::ops::RangeInclusive<f32> = 11.0..=17.0;
const BUTTON_HEIGHT: f32 = 40.0;
/// The others are among the instruments.
const MOST_SLIDERS: usize = 2;

pub(super) fn plugin(app: &mut App) {
    let is_presenting =
        |kiosk: Option<Res<Kiosk>>| kiosk.is_some_and(|kiosk| kiosk.is_presenting());
    let systems = (draw_controls, draw_caption).chain().run_if(is_presenting);
    app.add_systems(EguiPrimaryContextPass, systems.in_set(Layer::Tour));
}

struct Caption {
    /// Of the tour's step, if that differs from the subject's.
    heading: Option<String>,
    title: String,
    /// Date, author and version.
    facts: String,
    /// Markdown.
    text: String,
}

impl Caption {
    /// `None` for the gallery and the lineage, which have titles of their own.
    fn of(
        cx: &UiContext,
        exhibit: Option<&ExhibitScene>,
        race: Option<&RaceScene>,
    ) -> Option<Self> {
        let plain = |title: String, text: &str| Self {
            heading: None,
            title,
            facts: String::new(),
            text: text.to_owned(),
        };
        let own = match (exhibit, race, cx.navigator.view.as_ref()?) {
            (Some(exhibit), ..) => {
                let listing = exhibit.player.listing();
                let entry = &listing.entry;
                let date = entry.date.as_ref().map(|date| date.day().to_owned());
                let standing = Some(listing.standing()).filter(|standing| standing != "original");
                let facts: Vec<String> =
                    [date, entry.author.clone(), standing].into_iter().flatten().collect();
                Some(Self { facts: facts.join(" · "), ..plain(entry.title.clone(), &entry.label) })
            }
            (_, Some(race), _) => {
                let facts = race.round().and_then(|round| round.board.estimate_note());
                let race = race.player.race();
                Some(Self {
                    facts: facts.unwrap_or_default(),
                    ..plain(race.title.clone(), &race.label)
                })
            }
            (.., View::Diff(old, new)) => {
                let [old, new] = [old, new].map(|name| cx.archive().title_of(name));
                Some(plain(format!("{old} against {new}"), ""))
            }
            _ => None,
        };
        let Some(step) = cx.navigator.tour.as_ref().map(|tour| tour.step()) else { return own };
        let heading = Some(step.title.clone()).filter(|title| !title.is_empty());
        let own = own.unwrap_or_else(|| plain(String::new(), ""));
        let text = if step.text.is_empty() { own.text } else { step.text.clone() };
        Some(Self { heading: heading.filter(|heading| *heading != own.title), text, ..own })
    }
}

fn draw_caption(
    mut cx: UiContext,
    kiosk: Res<Kiosk>,
    mut exhibit: Option<ResMut<ExhibitScene>>,
    race: Option<Res<RaceScene>>,
) {
    let Some(caption) = Caption::of(&cx, exhibit.as_deref(), race.as_deref()) else { return };
    cx.draw("caption", |ui, cx| {
        let room = ui.available_size();
        // Whatever a 4:3 picture leaves, beside it or under it.
        let panel = if room.x > room.y * 1.3 {
            let spare = if exhibit.is_some() { room.x - room.y * 4.0 / 3.0 } else { 0.0 };
            egui::Panel::right("caption").exact_size(spare.max(room.x * CAPTION_SHARE))
        } else {
            egui::Panel::bottom("caption").exact_size((room.y - room.x * 0.75).max(room.y * 0.3))
        };
        let frame = theme::panel(theme::BACKGROUND).inner_margin(egui::Margin::symmetric(14, 16));
        panel.frame(frame).resizable(false).show_separator_line(false).show(ui, |ui| {
            let foot = ui.available_rect_before_wrap();
            let (body, foot) = foot.split_top_bottom_at_y(foot.bottom() - 18.0);
            let mut body = ui.new_child(egui::UiBuilder::new().max_rect(body));
            if let Some(scene) = exhibit.as_mut().filter(|_| kiosk.tours.has_visitor()) {
                sliders(&mut body, &mut scene.player);
            }
            words(&mut body, cx, &caption);
            let place = cx.navigator.tour.as_ref().map(|at| at.place());
            footer(ui, foot, place, kiosk.tours.has_visitor());
        });
    });
}

/// At the foot of the caption, large enough for a finger.
fn sliders(ui: &mut Ui, player: &mut EntryPlayer) {
    if player.sliders().is_empty() {
        return;
    }
    let mut changed = None;
    let panel = egui::Panel::bottom("sliders").frame(egui::Frame::new()).show_separator_line(false);
    panel.resizable(false).show(ui, |ui| {
        ui.spacing_mut().slider_width = ui.available_width();
        ui.spacing_mut().item_spacing.y = 2.0;
        for slider in player.sliders().iter().take(MOST_SLIDERS) {
            let shown = (slider.value * 1e4).round() / 1e4;
            ui.add(egui::Label::new(format!("{}  {shown}", slider.name)).truncate());
            changed =
                widgets::parameter(ui, slider, |bar| bar.show_value(false)).or(changed.take());
        }
    });
    changed.into_iter().for_each(|(name, value)| player.set_parameter(&name, value));
}

fn words(ui: &mut Ui, cx: &mut UiContext, caption: &Caption) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.label(theme::caption(cx.archive().title()).color(theme::ACCENT));
    if !caption.title.is_empty() {
        ui.label(theme::title(&caption.title).size(21.0));
    }
    if !caption.facts.is_empty() {
        ui.label(theme::muted(&caption.facts).size(13.0));
    }
    ui.add_space(10.0);
    if let Some(heading) = &caption.heading {
        ui.label(RichText::new(heading).heading().size(17.0).color(theme::ACCENT));
    }
    // A character takes about this much of a square of the font's size, ragged ends and all.
    let area = ui.available_width() * ui.available_height();
    let fitting = (area / (caption.text.chars().count() as f32 + 30.0) / 0.85).sqrt();
    // Whole sizes only, since each takes room in the font's texture.
    let size = fitting.clamp(*CAPTION_SIZES.start(), *CAPTION_SIZES.end()).floor();
    let styles = &mut ui.style_mut().text_styles;
    styles.insert(TextStyle::Body, FontId::proportional(size));
    styles.insert(TextStyle::Monospace, FontId::monospace(size - 2.0));
    egui::ScrollArea::vertical()
        .id_salt(&caption.title)
        .show(ui, |ui| cx.markdown(ui, &caption.text));
}

fn footer(ui: &Ui, rect: egui::Rect, place: Option<(usize, usize)>, has_visitor: bool) {
    let (painter, font) = (ui.painter(), theme::small_font());
    if let Some((number, count)) = place {
        let text = format!("{number} / {count}");
        painter.text(
            rect.right_bottom(),
            egui::Align2::RIGHT_BOTTOM,
            text,
            font.clone(),
            theme::MUTED,
        );
    }
    if !has_visitor {
        let at = rect.left_bottom();
        painter.text(at, egui::Align2::LEFT_BOTTOM, "Touch to explore", font, theme::ACCENT);
    }
}

fn draw_controls(
    mut cx: UiContext,
    kiosk: Res<Kiosk>,
    exhibit: Option<ResMut<ExhibitScene>>,
    race: Option<ResMut<RaceScene>>,
) {
    if !kiosk.tours.has_visitor() {
        return;
    }
    let run = exhibit.and_then(|scene| scene.into_inner().player.run_mut());
    let round = race.and_then(|scene| scene.into_inner().player.round_mut());
    let playback = run.map(|run| &mut run.playback).or(round.map(|round| &mut round.playback));
    cx.draw("controls", |ui, cx| {
        let frame = theme::panel(theme::INSET).inner_margin(8);
        egui::Panel::bottom("controls").frame(frame).show(ui, |ui| {
            ui.style_mut().text_styles.insert(TextStyle::Button, FontId::proportional(16.0));
            ui.spacing_mut().button_padding.x = 14.0;
            ui.horizontal(|ui| {
                ui.set_height(BUTTON_HEIGHT);
                step_buttons(ui, cx);
                playback.into_iter().for_each(|playback| playback_buttons(ui, playback));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| view_buttons(ui, cx));
            });
        });
    });
}

fn button(ui: &mut Ui, text: &str) -> bool {
    ui.add(Button::new(text).min_size(vec2(BUTTON_HEIGHT * 1.3, BUTTON_HEIGHT))).clicked()
}

fn step_buttons(ui: &mut Ui, cx: &mut UiContext) {
    let archive = cx.archive().clone();
    if cx.navigator.tour.is_none() && !matches!(cx.navigator.view, Some(View::Entry(_))) {
        return;
    }
    let goes_back = button(ui, "‹ Back") || Shortcut::Previous.pressed(ui);
    let goes_on = button(ui, "Next ›") || Shortcut::Next.pressed(ui);
    let view = match &cx.navigator.tour {
        _ if goes_back == goes_on => None,
        Some(at) if goes_back => at.previous().map(|step| step.view()),
        Some(at) => at.next(&archive).map(|step| step.view()),
        None => {
            let towards = if goes_back { Towards::Previous } else { Towards::Next };
            kiosk_neighbour(&archive, &cx.open.survey, cx.navigator.entry.as_deref(), towards)
        }
    };
    view.into_iter().for_each(|view| cx.send(UiCommand::show(view)));
}

fn playback_buttons(ui: &mut Ui, playback: &mut Playback) {
    let mut commands = Vec::new();
    let is_running = playback.is_playing() && !playback.is_over();
    if button(ui, if is_running { "❚❚" } else { "▶" }) || Shortcut::PlayOrPause.pressed(ui) {
        commands.push(Command::PlayOrPause);
    }
    if button(ui, "↺ Again") || Shortcut::Restart.pressed(ui) {
        commands.push(Command::Restart);
    }
    // A touch screen has no keys.
    let waits = playback.lanes().len() == 1 && playback.lane().timeline().needs_key();
    if waits && (button(ui, "Press Enter") || Shortcut::GiveKeyboard.pressed(ui)) {
        commands.extend(
            [Input::Press(Key::Enter.into()), Input::Release(Key::Enter)].map(Command::Input),
        );
    }
    for command in commands {
        playback.execute(command);
        ui.request_repaint();
    }
}

fn view_buttons(ui: &mut Ui, cx: &mut UiContext) {
    let is_gallery = cx.navigator.view == Some(View::Gallery);
    if cx.offers(KioskView::Instruments) && button(ui, "Look inside") {
        cx.send(UiCommand::ShowInstruments(true));
    }
    if cx.offers(KioskView::Gallery) && !is_gallery && button(ui, "Gallery") {
        cx.send(UiCommand::show(View::Gallery));
    }
}
