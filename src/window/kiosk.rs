//! A museum floor: the tours go round until somebody touches the exhibit, and resume when they leave.

use std::time::{Duration, Instant};

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy::window::WindowEvent;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, egui};
use octant_archive::View;

use super::desk::Desk;
use super::navigation::Navigator;
use super::settings::Stored;
use super::shortcuts::Sheet;
use super::tour::Guide;
use super::{Layer, Library, Order, Phase, Settings, browse, job, theme};

/// For a step that does not say how long it stays.
const USUAL_DWELL: f32 = 22.0;

#[derive(Resource)]
pub struct Kiosk {
    idle_limit: Duration,
    /// When the loop moves on or, with a visitor there, resumes.
    due: Instant,
    has_visitor: bool,
    /// The curator's, which each visitor starts from.
    settings: Stored,
}

pub(super) fn install(app: &mut App, idle_limit: Duration, starts_touring: bool) {
    let settings = app.world().resource::<Settings>().stored.clone();
    let due = Instant::now() + if starts_touring { Duration::ZERO } else { idle_limit };
    app.insert_resource(Kiosk { idle_limit, due, has_visitor: !starts_touring, settings });
    let systems = (notice_visitor, reset_for_next_visitor, move_on, quit_on_chord).chain();
    app.add_systems(Update, systems.in_set(Phase::Input));
    app.add_systems(EguiPrimaryContextPass, draw_invitation.in_set(Layer::Overlay));
}

fn notice_visitor(mut kiosk: ResMut<Kiosk>, mut events: MessageReader<WindowEvent>) {
    // A pointer that only moves keeps a visit going, but a knock against the table starts none.
    let has_visitor = kiosk.has_visitor;
    let is_touch = |event: &&WindowEvent| match event {
        WindowEvent::KeyboardInput(_)
        | WindowEvent::MouseButtonInput(_)
        | WindowEvent::MouseWheel(_)
        | WindowEvent::TouchInput(_) => true,
        WindowEvent::CursorMoved(_) => has_visitor,
        _ => false,
    };
    if events.read().filter(is_touch).count() > 0 {
        (kiosk.has_visitor, kiosk.due) = (true, Instant::now() + kiosk.idle_limit);
    }
}

fn reset_for_next_visitor(
    kiosk: Res<Kiosk>,
    mut settings: ResMut<Settings>,
    mut sheet: ResMut<Sheet>,
    mut catalogue: ResMut<browse::Catalogue>,
    mut context: Single<&mut EguiContext>,
) {
    if kiosk.has_visitor && kiosk.due <= Instant::now() {
        settings.stored = kiosk.settings.clone();
        (settings.is_enlarged, sheet.is_open) = (false, false);
        catalogue.query.clear();
        egui::Popup::close_all(context.get_mut());
    }
}

fn move_on(
    mut kiosk: ResMut<Kiosk>,
    guide: Res<Guide>,
    library: Res<Library>,
    navigator: Res<Navigator>,
    mut orders: MessageWriter<Order>,
) {
    if kiosk.due <= Instant::now() {
        let archive = &library.archive;
        // An exhibit without tours goes round its entries.
        let next_entry = || {
            let is_other =
                |entry: &octant_archive::Entry| Some(&entry.id) != navigator.entry.as_ref();
            let next =
                archive.entries().skip_while(is_other).nth(1).or_else(|| archive.entries().next());
            next.map(|entry| View::Entry(entry.id.clone()))
        };
        let view = guide.onwards(archive).or_else(next_entry).unwrap_or(View::Gallery);
        let dwell = match &view {
            View::Tour(id, number) => {
                archive.tour(id).ok().and_then(|tour| tour.steps[number - 1].seconds)
            }
            _ => None,
        };
        kiosk.due = Instant::now()
            + Duration::from_secs_f32(
                dwell.filter(|seconds| !seconds.is_nan()).unwrap_or(USUAL_DWELL).clamp(1.0, 3600.0),
            );
        kiosk.has_visitor = false;
        orders.write(Order::show(view));
    }
    job::wake_within(kiosk.due.saturating_duration_since(Instant::now()));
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

fn draw_invitation(mut desk: Desk, kiosk: Res<Kiosk>) {
    if !kiosk.has_visitor {
        let context = desk.context();
        let at = context.content_rect().right_top() + egui::vec2(-170.0, 19.0);
        let painter =
            context.layer_painter(egui::LayerId::new(egui::Order::Foreground, "invitation".into()));
        let text = "Touch the screen or press a key to explore";
        painter.text(at, egui::Align2::RIGHT_CENTER, text, theme::body_font(), theme::ACCENT);
    }
}
