//! Curating the exhibit as a whole, and its kiosk.

use bevy_egui::egui::{self, Button, Ui};
use octant_archive::{Change, KioskView};

use super::Curation;
use super::form::Field;
use crate::window::browse::EntryList;
use crate::window::context::UiContext;
use crate::window::{UiCommand, theme, widgets};

const IN_DATA_FOLDER: &str = "On this computer, as for any archive that could not be written to \
    when it was first curated. To take your changes along, copy their file into the archive as \
    archive.ron.";
const BORROWED: &str = "It was curated as another archive with much the same files. Your first \
    change gives it a copy of its own, on this computer:";

/// `gallery` is the list on show, if the gallery is.
pub(super) fn draw(
    ui: &mut Ui,
    cx: &mut UiContext,
    curation: &mut Curation,
    gallery: Option<&EntryList>,
) {
    let archive = cx.archive().clone();
    let form = &mut curation.form;
    form.edit(ui, "exhibit", Field::line("The exhibit's title"), archive.title(), |text| {
        Ok(Change::Title(text))
    });
    form.edit(ui, "exhibit", Field::markdown("Introduction"), archive.label(), |text| {
        Ok(Change::Label(text))
    });

    ui.add_space(8.0);
    ui.label(theme::caption("Entries"));
    let (shown, all) = (archive.entries().count(), archive.all_entries().count());
    ui.label(format!("{shown} of {all} are in the exhibit."));
    ui.label(theme::note(
        "Tick a card in the gallery to choose it, and open it to write its label.",
    ));
    ui.horizontal_wrapped(|ui| {
        if ui.add_enabled(shown > 0, Button::new("Hide all")).clicked() {
            let ids = archive.entries().map(|entry| entry.id.clone()).collect();
            curation.apply([Change::Hide { ids, hidden: true }]);
        }
        if let Some(list) = gallery
            && ui.button("Choose all that are listed").clicked()
        {
            let listed = list.entries().filter(|entry| entry.hidden);
            curation.apply([Change::Hide {
                ids: listed.map(|e| e.id.clone()).collect(),
                hidden: false,
            }]);
        }
    });

    if let Some((count, change)) = &cx.open.unlisted {
        let files = if *count == 1 { "1 file".to_owned() } else { format!("{count} files") };
        let add = ui.button(format!("Add {files} that the manifest lacks"));
        if add.on_hover_text("They are hidden until you tick them").clicked() && curation.is_idle()
        {
            curation.apply([change.clone()]);
        }
    }

    ui.add_space(8.0);
    ui.label(theme::caption("Code page"));
    egui::ComboBox::from_id_salt("code page")
        .selected_text(widgets::code_page_name(archive.code_page()))
        .show_ui(ui, |ui| {
            if let Some(page) = widgets::pick_code_page(ui, archive.code_page()) {
                curation.apply([Change::CodePage(page)]);
            }
        });

    ui.add_space(8.0);
    ui.label(theme::caption("Where it is saved"));
    let (note, path) =
        match (archive.manifest_file().and_then(|f| f.kept_at.as_ref()), archive.folder()) {
            (Some(kept), _) => {
                let path = cx.open.data.path_of(kept);
                (if path.exists() { IN_DATA_FOLDER } else { BORROWED }, path)
            }
            (None, None) => (IN_DATA_FOLDER, cx.open.data.path_of("manifests")),
            (None, Some(folder)) => {
                ("With the programs, in one file:", folder.join(archive.manifest_name()))
            }
        };
    ui.label(theme::note(note));
    ui.add(egui::Label::new(theme::note(octant_host::path_text(path))).wrap().selectable(true));
}

pub(super) fn kiosk(ui: &mut Ui, cx: &mut UiContext, curation: &mut Curation) {
    ui.label(theme::muted(
        "The kiosk goes round the tours, or the entries if there are none, until it is touched.",
    ));
    ui.label(theme::caption("Visitors also get"));
    let mut spec = cx.archive().kiosk().clone();
    for view in KioskView::ALL {
        let mut is_offered = spec.views.contains(&view);
        if ui.checkbox(&mut is_offered, view.to_string()).changed() {
            let is_kept = |other: &KioskView| {
                if *other == view { is_offered } else { spec.views.contains(other) }
            };
            spec.views = KioskView::ALL.into_iter().filter(is_kept).collect();
        }
    }
    ui.label(theme::note("One that would be empty is left out."));
    ui.checkbox(&mut spec.sound, "Sound");
    if spec != *cx.archive().kiosk() {
        curation.apply([Change::Kiosk(spec)]);
    }
    ui.add_space(8.0);
    if ui.add(Button::new("Start the kiosk").selected(true)).clicked() {
        cx.send(UiCommand::StartKiosk);
    }
    ui.label(theme::note("Ctrl+Alt+Q comes back here."));
}
