//! A museum floor: the tours go round until somebody touches the exhibit, and resume when they leave.

use std::time::Duration;

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, egui};
use octant_player::KioskLoop;

use super::browse::EntryList;
use super::context::UiContext;
use super::navigation::Navigator;
use super::settings::Stored;
use super::shortcuts::HelpOverlay;
use super::{Layer, OpenArchive, Phase, Settings, UiCommand, tasks, theme};

#[derive(Resource)]
pub struct Kiosk {
    tours: KioskLoop,
    /// The curator's, which each visitor starts from.
    settings: Stored,
}

pub(super) fn install(app: &mut App, idle_limit: Duration, starts_touring: bool) {
    let mut tours = KioskLoop::new(idle_limit, crate::host::clock);
    if !starts_touring {
        tours.touch();
    }
    let settings = app.world().resource::<Settings>().stored.clone();
    app.insert_resource(Kiosk { tours, settings });
    let systems = (notice_visitor, move_on.pipe(reset_for_next_visitor), quit_on_chord).chain();
    app.add_systems(PreUpdate, systems.in_set(Phase::Poll));
    app.add_systems(EguiPrimaryContextPass, draw_invitation.in_set(Layer::Overlay));
}

fn notice_visitor(mut kiosk: ResMut<Kiosk>, mut events: MessageReader<WindowEvent>) {
    // A pointer that only moves keeps a visit going, but a knock against the table starts none.
    let has_visitor = kiosk.tours.has_visitor();
    let is_touch = |event: &&WindowEvent| match event {
        WindowEvent::KeyboardInput(_)
        | WindowEvent::MouseButtonInput(_)
        | WindowEvent::MouseWheel(_)
        | WindowEvent::TouchInput(_) => true,
        WindowEvent::CursorMoved(_) => has_visitor,
        _ => false,
    };
    if events.read().filter(is_touch).count() > 0 {
        kiosk.tours.touch();
    }
}

/// Tells whether a visitor has just left.
fn move_on(
    mut kiosk: ResMut<Kiosk>,
    open: Res<OpenArchive>,
    navigator: Res<Navigator>,
    mut commands: MessageWriter<UiCommand>,
) -> bool {
    let next = kiosk.tours.poll(&open.archive, navigator.tour.as_ref(), navigator.entry.as_deref());
    tasks::wake_within(kiosk.tours.time_left());
    let Some(next) = next else { return false };
    commands.write(UiCommand::show(next.view));
    next.follows_visit
}

fn reset_for_next_visitor(
    In(has_left): In<bool>,
    kiosk: Res<Kiosk>,
    mut settings: ResMut<Settings>,
    mut help: ResMut<HelpOverlay>,
    mut list: ResMut<EntryList>,
    mut contexts: Query<&mut EguiContext>,
) {
    if has_left {
        settings.stored = kiosk.settings.clone();
        (settings.is_enlarged, help.is_open) = (false, false);
        list.query.clear();
        contexts.iter_mut().for_each(|mut context| egui::Popup::close_all(context.get_mut()));
    }
}

fn quit_on_chord(
    mut presses: MessageReader<KeyboardInput>,
    held: Res<ButtonInput<KeyCode>>,
    mut exit: MessageWriter<AppExit>,
) {
    use KeyCode::{AltLeft, AltRight, ControlLeft, ControlRight, KeyQ};
    let is_down = |keys: [KeyCode; 2]| held.any_pressed(keys) || held.any_just_released(keys);
    let is_q = presses.read().any(|press| press.key_code == KeyQ && press.state.is_pressed());
    if is_q && is_down([ControlLeft, ControlRight]) && is_down([AltLeft, AltRight]) {
        exit.write(AppExit::Success);
    }
}

fn draw_invitation(mut cx: UiContext, kiosk: Res<Kiosk>) {
    if !kiosk.tours.has_visitor() {
        let context = cx.context();
        let at = context.content_rect().right_top() + egui::vec2(-170.0, 19.0);
        let painter =
            context.layer_painter(egui::LayerId::new(egui::Order::Foreground, "invitation".into()));
        let text = "Touch the screen or press a key to explore";
        painter.text(at, egui::Align2::RIGHT_CENTER, text, theme::body_font(), theme::ACCENT);
    }
}
