//! The dialog that starts a program of the user's own.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use octant_archive::Language;

use super::{FileTasks, show_own};
use crate::window::context::UiContext;
use crate::window::{Layer, theme, widgets};

pub(super) fn plugin(app: &mut App) {
    let dialog = draw_dialog.run_if(resource_exists::<NewProgram>);
    app.add_systems(EguiPrimaryContextPass, dialog.in_set(Layer::Overlay));
}

#[derive(Resource)]
struct NewProgram {
    name: String,
    language: Language,
}

pub(super) fn open_dialog(world: &mut World) {
    world.insert_resource(NewProgram { name: String::new(), language: Language::AtariBasic });
}

fn draw_dialog(
    mut cx: UiContext,
    mut new: ResMut<NewProgram>,
    mut file_tasks: ResMut<FileTasks>,
    mut commands: Commands,
) {
    let answer = widgets::dialog(&cx.context(), "New program", |ui| {
        ui.set_width(340.0);
        ui.label(theme::muted(
            "It begins by drawing a circle, and is kept among your own programs.",
        ));
        ui.radio_value(&mut new.language, Language::AtariBasic, "Atari BASIC, on the Atari");
        ui.radio_value(&mut new.language, Language::Pascal, "Turbo Pascal, on the PC");
        let field = ui.add(egui::TextEdit::singleline(&mut new.name).hint_text("Name"));
        let is_entered =
            field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        widgets::focus_if_free(ui, &field);
        ui.horizontal(|ui| {
            let is_named = !new.name.trim().is_empty();
            if (ui.add_enabled(is_named, egui::Button::new("Create")).clicked() || is_entered)
                && is_named
            {
                let (archive, name, language) =
                    (cx.archive().clone(), new.name.clone(), new.language);
                file_tasks
                    .start(move || show_own(archive.new_program(name.trim(), language), true));
                ui.close();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    });
    if answer.should_close() {
        commands.remove_resource::<NewProgram>();
    }
}
