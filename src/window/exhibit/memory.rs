//! Video memory as the hardware holds it: VGA's four planes, or ANTIC's display list.

use bevy_egui::egui::{self, Color32, ColorImage, Rect, RichText, TextureHandle, Ui, pos2, vec2};
use octant_machine::{Machine, PeriodTime, VideoMemory};

use crate::window::theme;

/// Rows that are longer or shorter than this are no picture, and would only make a silly texture.
const ROW_BYTES: std::ops::RangeInclusive<usize> = 16..=1024;

/// Pictures of the planes, and the moment that they show.
#[derive(Default)]
pub struct Planes(Option<(PeriodTime, [TextureHandle; 4])>);

pub(super) fn draw(ui: &mut Ui, pictures: &mut Planes, machine: &dyn Machine) {
    match machine.video_memory() {
        VideoMemory::DisplayList(instructions) => display_list(ui, &instructions),
        VideoMemory::Planes { planes, map_mask, chained, start, bytes_per_row, visible_rows } => {
            let width = bytes_per_row.clamp(*ROW_BYTES.start(), *ROW_BYTES.end());
            let rows = planes[0].len() / width;
            pictures.0.take_if(|(at, _)| *at != machine.now());
            let (_, textures) = pictures.0.get_or_insert_with(|| {
                let palette =
                    machine.frame().palettes[0].map(|[r, g, b]| Color32::from_rgb(r, g, b));
                let picture = |plane: &Vec<u8>| {
                    let pixels =
                        plane[..width * rows].iter().map(|&byte| palette[usize::from(byte)]);
                    ui.load_texture(
                        "plane",
                        ColorImage::new([width, rows], pixels.collect()),
                        egui::TextureOptions::LINEAR,
                    )
                };
                (machine.now(), planes.each_ref().map(picture))
            });
            let reach = if chained {
                "The low two bits of an address choose the plane."
            } else {
                "A store reaches every plane that the map mask has on."
            };
            ui.label(
                RichText::new(format!("Map mask {map_mask:04b}")).monospace().color(theme::ACCENT),
            );
            ui.label(theme::note(format!("{reach} Each plane is drawn with its {bytes_per_row} bytes to a row, and the frame marks what is on the screen.")));
            let shown = [start / width, start / width + visible_rows]
                .map(|row| (row as f32 / rows as f32).min(1.0));
            ui.columns(4, |columns| {
                for (plane, (ui, texture)) in columns.iter_mut().zip(textures).enumerate() {
                    let (state, colour) = if map_mask >> plane & 1 != 0 {
                        ("on", theme::ACCENT)
                    } else {
                        ("off", theme::FAINT)
                    };
                    ui.label(theme::note(format!("Plane {plane} {state}")).color(colour));
                    let rect = ui.available_rect_before_wrap().shrink2(vec2(1.0, 2.0));
                    ui.painter().image(
                        texture.id(),
                        rect,
                        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                        Color32::WHITE,
                    );
                    let [top, bottom] = shown.map(|share| rect.top() + rect.height() * share);
                    ui.painter().rect_stroke(
                        rect,
                        0,
                        (1.0, theme::RULE),
                        egui::StrokeKind::Outside,
                    );
                    ui.painter().rect_stroke(
                        Rect::from_x_y_ranges(rect.x_range(), top..=bottom),
                        0,
                        (1.0, colour),
                        egui::StrokeKind::Outside,
                    );
                }
            });
        }
    }
}

fn display_list(ui: &mut Ui, instructions: &[(u16, String)]) {
    ui.label(theme::note("ANTIC builds the screen by following this list in memory, from the top, 60 times a second."));
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        egui::Grid::new("display list").spacing([14.0, 2.0]).min_row_height(18.0).show(ui, |ui| {
            for (address, meaning) in instructions {
                ui.label(RichText::new(format!("${address:04X}")).monospace().color(theme::ACCENT));
                ui.label(meaning);
                ui.end_row();
            }
        });
    });
}
