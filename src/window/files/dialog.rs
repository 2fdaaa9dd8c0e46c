//! Choosing files. The dialog is drawn in the window, so it needs nothing of the desktop.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use egui_file_dialog::{DialogState, FileDialog};

use super::{FileCommand, Format, Purpose};
use crate::window::context::UiContext;
use crate::window::{Layer, UiCommand, theme};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Chooser>();
    app.add_systems(EguiPrimaryContextPass, draw_dialog.in_set(Layer::Overlay));
}

#[derive(Resource, Default)]
struct Chooser {
    dialog: Option<(FileDialog, Purpose)>,
    /// Where the last dialog was left.
    folder: Option<PathBuf>,
}

pub(super) fn open(world: &mut World, purpose: Purpose) {
    let (title, name) = match purpose {
        Purpose::OpenFolder => ("Open a folder of programs", ""),
        Purpose::OpenArchiveFile => ("Open a ZIP file, a disk image or a manifest", ""),
        Purpose::OpenProgram => ("Open a program, and keep it among your own", ""),
        Purpose::Import => ("Import listings, saved articles or disk images", ""),
        Purpose::Export(Format::Still(_) | Format::AsShown(_)) => {
            ("Export the picture", "picture.png")
        }
        Purpose::Export(Format::Animation) => ("Export an animation", "animation.gif"),
        Purpose::Export(Format::Sound) => ("Export the sound", "sound.wav"),
        Purpose::Export(Format::Scoreboard) => ("Export the scoreboard", "scoreboard.csv"),
        Purpose::Export(Format::Site) => {
            ("Choose where the web pages go, or earlier ones to update", "")
        }
    };
    let mut chooser = world.resource_mut::<Chooser>();
    let dialog = FileDialog::new().title(title).default_file_name(name).show_devices(false);
    let mut dialog =
        dialog.anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).default_size([720.0, 420.0]);
    if let Some(folder) = &chooser.folder {
        dialog = dialog.initial_directory(folder.clone());
    }
    match purpose {
        Purpose::OpenFolder | Purpose::Export(Format::Site) => dialog.pick_directory(),
        Purpose::OpenArchiveFile | Purpose::OpenProgram => dialog.pick_file(),
        Purpose::Import => dialog.pick_multiple(),
        Purpose::Export(_) => dialog.save_file(),
    }
    chooser.dialog = Some((dialog, purpose));
}

fn draw_dialog(mut cx: UiContext, mut chooser: ResMut<Chooser>) {
    let Some((dialog, purpose)) = &mut chooser.dialog else { return };
    let (context, purpose) = (cx.context(), *purpose);
    // The dialog writes the chosen name in the selection's fill, which is usually dark.
    let usual = context.global_style();
    context.global_style_mut(|style| {
        style.visuals.selection.bg_fill = theme::ACCENT;
        style.visuals.selection.stroke.color = theme::INSET;
    });
    let state = dialog.update(&context).state().clone();
    context.set_global_style(usual);
    let paths = match state {
        DialogState::Open => return,
        DialogState::Picked(path) => vec![path],
        DialogState::PickedMultiple(paths) => paths,
        _ => Vec::new(),
    };
    chooser.dialog = None;
    if let Some(folder) = paths.first().and_then(|path| path.parent()) {
        chooser.folder = Some(folder.to_owned());
    }
    cx.send(UiCommand::File(FileCommand::Use(purpose, paths)));
}
