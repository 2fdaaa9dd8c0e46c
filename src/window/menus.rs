//! The File and Display menus.

use bevy_egui::egui::{Button, Ui};

use super::context::UiContext;
use super::files::{FileCommand, Format, Purpose};
use super::shortcuts::Shortcut;
use super::{UiCommand, widgets};

pub(super) fn file(ui: &mut Ui, cx: &mut UiContext) {
    let mut chosen = None;
    let mut item = |ui: &mut Ui, name: &str, shortcut: Option<Shortcut>, command: FileCommand| {
        let keys = shortcut.map(Shortcut::keys).unwrap_or_default();
        if ui.add(Button::new(name).shortcut_text(keys)).clicked() {
            chosen = Some(command);
        }
    };
    item(ui, "New program…", Some(Shortcut::New), FileCommand::NewProgram);
    item(
        ui,
        "Open a program…",
        Some(Shortcut::OpenProgram),
        FileCommand::Ask(Purpose::OpenProgram),
    );
    ui.separator();
    item(ui, "Open a folder…", Some(Shortcut::OpenFolder), FileCommand::Ask(Purpose::OpenFolder));
    item(
        ui,
        "Open a ZIP or disk image…",
        Some(Shortcut::OpenContainer),
        FileCommand::Ask(Purpose::OpenArchiveFile),
    );
    ui.menu_button("Recent archives", |ui| {
        for path in &cx.settings.stored.recent {
            let open = FileCommand::Use(Purpose::OpenFolder, vec![octant_host::path_named(path)]);
            item(ui, path, None, open);
        }
        item(ui, "The built-in exhibit", None, FileCommand::OpenBuiltIn);
    });
    ui.separator();
    item(ui, "Import…", Some(Shortcut::Import), FileCommand::Ask(Purpose::Import));
    item(ui, "Versions without an entry…", None, FileCommand::ListUnattached);
    ui.menu_button("Export", |ui| {
        for (name, format) in Format::all_for(cx.navigator.view.as_ref(), cx.is_touring()) {
            item(ui, name, None, FileCommand::Ask(Purpose::Export(format)));
        }
    });
    chosen.into_iter().for_each(|command| cx.send(UiCommand::File(command)));
    ui.separator();
    if ui.add(Button::new("Quit").shortcut_text(Shortcut::Quit.keys())).clicked() {
        cx.send(UiCommand::Quit);
    }
}

pub(super) fn display(ui: &mut Ui, cx: &mut UiContext) {
    let mut look = cx.settings.look();
    ui.radio_value(&mut look.clean, false, "Monitor of its day");
    ui.radio_value(&mut look.clean, true, "Clean pixels");
    ui.separator();
    ui.radio_value(&mut look.square_pixels, false, "As seen");
    ui.radio_value(&mut look.square_pixels, true, "Square pixels");
    cx.settings.set_look(look);
    ui.separator();
    for (size, name) in [(0.875, "Smaller text"), (1.0, "Usual text"), (1.25, "Larger text")] {
        ui.radio_value(&mut cx.settings.stored.text_size, size, name);
    }
    if !cx.is_kiosk() {
        ui.separator();
        ui.menu_button("Code page", |ui| {
            if let Some(page) = widgets::pick_code_page(ui, cx.archive().code_page()) {
                cx.send(UiCommand::SetCodePage(page));
            }
        });
    }
}
