//! Looking closely at a screen: zooming, panning and screen at a pixel.

use bevy_egui::egui::{
    self, Button, Key, Modifiers, Pos2, Rect, Response, Sense, Stroke, Ui, vec2,
};
use octant_crt::{Geometry, Zoom};
use octant_machine::Frame;
use octant_player::{Circle, Lane};

use super::{Picture, Screens};
use crate::window::shortcuts::Shortcut;
use crate::window::theme;

const WHEEL_SENSITIVITY: f32 = 0.005;
const KEY_ZOOM: f32 = 2.0;

/// Can serve several screens, which then zoom together.
#[derive(Default)]
pub struct Viewer {
    pub zoom: Zoom,
    /// Whether a click goes to the moment when the pixel was drawn.
    pub is_inspecting: bool,
    /// The pixel that the arrow keys point at.
    cursor: Option<[usize; 2]>,
    /// Whether Enter was pressed on it in this frame.
    is_entered: bool,
}

/// A screen as it was just painted.
pub struct ScreenResponse {
    pub response: Response,
    /// The frame pixel that is pointed at.
    pub pixel: Option<[usize; 2]>,
    /// Whether it was clicked, or Enter was pressed on it, while inspecting.
    pub is_chosen: bool,
    geometry: Geometry,
    frame_size: [f32; 2],
}

impl Viewer {
    /// Centres on a frame pixel.
    pub fn zoom_to(&mut self, frame: &Frame, cued: (f32, f32, f32)) {
        self.zoom = Zoom::on_pixel(frame, cued);
    }

    /// The reverse of [`Viewer::zoom_to`]. `None` if it is not zoomed.
    pub fn cued_zoom(&self, frame: &Frame) -> Option<(f32, f32, f32)> {
        let Zoom { centre: [x, y], factor } = self.zoom;
        (factor > 1.0)
            .then(|| ((x * frame.width as f32).round(), (y * frame.height as f32).round(), factor))
    }

    pub fn inspect_button<'a>(
        &mut self,
        ui: &mut Ui,
        style: impl FnOnce(Button<'a>) -> Button<'a>,
    ) {
        let button = ui.add(style(Button::new("Inspect").selected(self.is_inspecting)));
        let hint = "Click a pixel to go to the moment it was drawn. Scroll to zoom.  (I)";
        self.is_inspecting ^= button.on_hover_text(hint).clicked();
    }

    /// Call it before whatever else wants the arrow keys.
    pub fn read_keys(&mut self, ui: &Ui, frame: &Frame) {
        let size = [frame.width, frame.height];
        self.is_inspecting ^= Shortcut::Inspect.pressed(ui);
        self.cursor = self.cursor.filter(|_| self.is_inspecting);
        self.is_entered = self.cursor.is_some() && Shortcut::GiveKeyboard.pressed(ui);
        let middle = [0, 1].map(|axis| (self.zoom.centre[axis] * size[axis] as f32) as usize);
        let mut has_moved = false;
        if self.is_inspecting && ui.memory(|memory| memory.focused().is_none()) {
            let arrows = [
                (Key::ArrowLeft, 0, -1),
                (Key::ArrowRight, 0, 1),
                (Key::ArrowUp, 1, -1),
                (Key::ArrowDown, 1, 1),
            ];
            for (key, axis, sign) in arrows {
                let count =
                    |modifiers| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
                let distance = (count(Modifiers::SHIFT) * 10 + count(Modifiers::NONE)) as isize;
                if distance > 0 {
                    let cursor = self.cursor.get_or_insert(middle);
                    cursor[axis] =
                        cursor[axis].saturating_add_signed(sign * distance).min(size[axis] - 1);
                    has_moved = true;
                }
            }
        }
        let steps =
            i32::from(Shortcut::ZoomIn.pressed(ui)) - i32::from(Shortcut::ZoomOut.pressed(ui));
        if has_moved || steps != 0 {
            let on_cursor =
                |at: [usize; 2]| [0, 1].map(|axis| (at[axis] as f32 + 0.5) / size[axis] as f32);
            let centre = self.cursor.map_or(self.zoom.centre, on_cursor);
            self.zoom = Zoom::new(centre, self.zoom.factor * KEY_ZOOM.powi(steps));
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        screens: &mut Screens,
        id: egui::Id,
        room: Rect,
        picture: Picture,
    ) -> ScreenResponse {
        let rect = picture.fit(ui, room);
        let frame_size = [picture.frame.width as f32, picture.frame.height as f32];
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let geometry = screens.paint(ui, id, rect, Picture { zoom: self.zoom, ..picture });
        let place = response
            .hover_pos()
            .map(|at| geometry.to_frame(((at - rect.min) / rect.size()).into()));

        let wheel = ui.input(|input| {
            input.zoom_delta() * (input.smooth_scroll_delta().y * WHEEL_SENSITIVITY).exp()
        });
        let before = self.zoom;
        if let Some(place) = place.filter(|_| wheel != 1.0) {
            self.zoom = self.zoom.around(place, wheel);
            self.is_inspecting = self.zoom.factor > 1.0;
        }
        let pan = response.drag_delta() / rect.size() / self.zoom.factor;
        self.zoom = Zoom::new((egui::Vec2::from(self.zoom.centre) - pan).into(), self.zoom.factor);
        if self.zoom != before {
            ui.request_repaint();
        }
        if place.is_some() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
            self.cursor = None;
        }

        let inside = place.filter(|place| place.iter().all(|at| (0.0..1.0).contains(at)));
        let hovered =
            inside.map(|place| [0, 1].map(|axis| (place[axis] * frame_size[axis]) as usize));
        let cursor =
            self.cursor.filter(|at| (0..2).all(|axis| (at[axis] as f32) < frame_size[axis]));
        let is_chosen = self.is_inspecting && (response.clicked() || self.is_entered);
        let screen =
            ScreenResponse { response, pixel: cursor.or(hovered), is_chosen, geometry, frame_size };
        if self.is_inspecting {
            screen.response.clone().on_hover_cursor(egui::CursorIcon::Crosshair);
            screen.pixel.into_iter().for_each(|pixel| screen.outline(ui, pixel));
        }
        screen
    }
}

impl ScreenResponse {
    /// Where a point in frame pixels is in the window.
    fn position(&self, [x, y]: [f32; 2]) -> Pos2 {
        let [across, down] =
            self.geometry.to_screen([x / self.frame_size[0], y / self.frame_size[1]]);
        self.response.rect.lerp_inside(vec2(across, down))
    }

    pub fn outline(&self, ui: &Ui, [x, y]: [usize; 2]) {
        let corners = [0.0, 1.0].map(|extra| self.position([x as f32 + extra, y as f32 + extra]));
        let cell = Rect::from_two_pos(corners[0], corners[1]);
        let cell = Rect::from_center_size(cell.center(), cell.size().max(egui::Vec2::splat(7.0)));
        let painter = ui.painter().with_clip_rect(self.response.rect);
        painter.rect_stroke(cell, 0, (1.5, theme::POINTER), egui::StrokeKind::Outside);
    }

    /// Lines between the picture's pixels, once they are large enough to have room for them.
    pub fn pixel_grid(&self, ui: &Ui, lane: &Lane) {
        const LEAST_CELL: f32 = 7.0;
        let (rect, frame) = (self.response.rect, lane.frame());
        let [from, to] = [0.0, 1.0].map(|corner| self.geometry.to_frame([corner; 2]));
        let Some(area) = frame.picture_area.filter(|_| to[0] - from[0] < 0.5) else { return };
        let Some(picture) = lane.machine().picture() else { return };
        let axes = [(area.x, area.width, picture.width), (area.y, area.height, picture.height)];
        let seen = [0, 1].map(|axis| [from, to].map(|corner| corner[axis] * self.frame_size[axis]));
        let painter = ui.painter().with_clip_rect(rect);
        for (axis, (start, length, pixels)) in axes.into_iter().enumerate() {
            let (pitch, [first, last]) = (length as f32 / pixels as f32, seen[axis]);
            if pitch * rect.size()[axis] / (last - first) < LEAST_CELL {
                return;
            }
            let edges = (0..=pixels).map(|pixel| start as f32 + pixel as f32 * pitch);
            for edge in edges.filter(|edge| (first..=last).contains(edge)) {
                // In pieces, because the tube is curved.
                let point = |piece: u8| {
                    let [near, far] = seen[1 - axis];
                    let along = near + (far - near) * f32::from(piece) / 6.0;
                    self.position(if axis == 0 { [edge, along] } else { [along, edge] })
                };
                painter.line(
                    (0..=6).map(point).collect(),
                    (1.0, egui::Color32::from_rgba_unmultiplied(128, 128, 128, 70)),
                );
            }
        }
    }

    /// Draws the true circle over the pixels of `picture`.
    pub fn overlay(
        &self,
        ui: &Ui,
        frame: &Frame,
        picture: &octant_machine::Picture,
        circle: Circle,
    ) {
        const SEGMENTS: u16 = 720;
        let Circle { centre: (x, y), radius } = circle;
        let point = |segment: u16| {
            let (sine, cosine) =
                (f64::from(segment) / f64::from(SEGMENTS) * std::f64::consts::TAU).sin_cos();
            Some(self.position(frame.place_of(picture, [x + radius * cosine, y + radius * sine])?))
        };
        let ring = egui::Shape::closed_line(
            (0..SEGMENTS).filter_map(point).collect(),
            Stroke::new(1.5, theme::ACCENT),
        );
        ui.painter().with_clip_rect(self.response.rect).add(ring);
    }
}
