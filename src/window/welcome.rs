//! The first launch: what this is, and three ways in.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Button, Layout, Rect, RichText, Sense, Ui, vec2};
use octant_archive::{Entry, View};
use octant_player::TourStep;

use super::browse::{self, Thumbnails};
use super::context::UiContext;
use super::files::{FileCommand, Purpose};
use super::navigation::Scene;
use super::screen::Picture;
use super::{Layer, UiCommand, theme, widgets};

const PAGE: egui::Vec2 = vec2(900.0, 520.0);
const ABOUT: &str = "Octant runs Atari BASIC and Turbo Pascal programs from their source, at the speed \
    of their day, on the monitor of their day. Watch one draw, rewind it, ask which line drew a pixel, \
    and race it against another.";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Scene::Welcome), |mut window: Single<&mut Window>| {
        window.title = "Welcome - Octant".to_owned();
    });
    app.add_systems(OnExit(Scene::Welcome), browse::stop_pictures);
    let welcome = draw_welcome.run_if(in_state(Scene::Welcome));
    app.add_systems(EguiPrimaryContextPass, welcome.in_set(Layer::Scene));
}

fn draw_welcome(mut cx: UiContext, mut thumbnails: ResMut<Thumbnails>) {
    let archive = cx.archive().clone();
    let tour = TourStep::first(&archive).map_or(View::Gallery, |step| step.view());
    let ways_in = [
        ("Take a tour", "A few minutes on why a circle was hard to draw.", UiCommand::show(tour)),
        (
            "Browse the gallery",
            "Programs of 1983 and 1995, each running live.",
            UiCommand::show(View::Gallery),
        ),
        (
            "Open your own folder",
            "Your old disk as it is. Its files are left alone.",
            UiCommand::File(FileCommand::Ask(Purpose::OpenFolder)),
        ),
    ];
    // The entries whose moment was chosen have the best pictures.
    let pictured: Vec<Entry> =
        archive.entries().filter(|e| e.thumbnail_seconds.is_some()).collect();
    thumbnails.begin_frame(&cx.open);
    cx.draw("welcome", |ui, cx| {
        egui::CentralPanel::default().frame(theme::panel(theme::BACKGROUND)).show(ui, |ui| {
            let room = ui.available_rect_before_wrap();
            let page = Rect::from_center_size(room.center(), PAGE.min(room.size()));
            let builder =
                egui::UiBuilder::new().max_rect(page).layout(Layout::top_down(Align::Center));
            let ui = &mut ui.new_child(builder);
            ui.label(theme::title("Old graphics programs, running again").size(34.0));
            ui.add_space(6.0);
            ui.label(RichText::new(ABOUT).size(17.0));
            ui.add_space(24.0);
            ui.columns(ways_in.len(), |columns| {
                for (index, (ui, way)) in columns.iter_mut().zip(ways_in).enumerate() {
                    let entry = pictured.iter().rev().nth(index * 2);
                    way_in(ui, cx, &mut thumbnails, entry, way);
                }
                columns[2].vertical_centered(|ui| {
                    if ui.button("Open a ZIP or disk image").clicked() {
                        cx.send(UiCommand::File(FileCommand::Ask(Purpose::OpenArchiveFile)));
                    }
                });
            });
        });
    });
    thumbnails.end_frame(&cx.open);
}

fn way_in(
    ui: &mut Ui,
    cx: &mut UiContext,
    thumbnails: &mut Thumbnails,
    entry: Option<&Entry>,
    (name, meaning, command): (&str, &str, UiCommand),
) {
    ui.vertical_centered(|ui| {
        let width = ui.available_width() - 16.0;
        let (rect, picture) = ui.allocate_exact_size(vec2(width, width * 0.75), Sense::CLICK);
        match entry.and_then(|entry| thumbnails.of(entry, "")) {
            Some(Ok(thumbnail)) => {
                let picture = Picture::plain(&thumbnail.frame, cx.settings.look());
                cx.screens.paint(ui, ui.id().with(name), picture.fit(ui, rect), picture);
            }
            _ => widgets::blank_screen(ui, rect, ""),
        }
        ui.add_space(8.0);
        let button = Button::new(RichText::new(name).size(17.0)).min_size(vec2(width, 40.0));
        if ui.add(button.selected(true)).clicked() || picture.clicked() {
            cx.send(command);
        }
        ui.label(theme::muted(meaning));
    });
}
