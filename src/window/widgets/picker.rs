//! Choosing an entry among thousands, and one of its versions.

use bevy_egui::egui::{self, Button, ComboBox, PopupCloseBehavior, Ui};
use octant_archive::{Entry, Listing, Version};
use octant_machine::CodePage;

use crate::window::context::UiContext;

const LIST_SIZE: egui::Vec2 = egui::vec2(300.0, 320.0);

pub fn pick_entry(
    ui: &mut Ui,
    salt: &str,
    text: &str,
    width: f32,
    cx: &UiContext,
) -> Option<Entry> {
    let archive = cx.archive();
    let id = ui.id().with(salt);
    let list = ComboBox::from_id_salt(id).selected_text(text).width(width).truncate();
    let list = list.height(f32::INFINITY).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| {
        list.show_ui(ui, |ui| {
            ui.set_width(LIST_SIZE.x);
            let mut query: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
            let filter =
                ui.add(egui::TextEdit::singleline(&mut query).hint_text("Filter by title"));
            let is_entered =
                filter.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            super::focus_if_free(ui, &filter);
            let wanted = query.to_lowercase();
            ui.data_mut(|data| data.insert_temp(id, query));
            let own = if cx.is_kiosk() { Vec::new() } else { archive.own_programs() };
            let matches =
                |entry: &Entry| wanted.is_empty() || entry.title.to_lowercase().contains(&wanted);
            let entries: Vec<Entry> =
                own.iter().cloned().chain(archive.entries()).filter(matches).collect();
            let scroll = egui::ScrollArea::vertical()
                .max_height(LIST_SIZE.y)
                .min_scrolled_height(LIST_SIZE.y);
            let mut chosen = entries.first().filter(|_| is_entered).cloned();
            scroll.show_rows(ui, ui.spacing().interact_size.y, entries.len(), |ui, rows| {
                for entry in &entries[rows] {
                    if ui.add(Button::selectable(false, &entry.title).truncate()).clicked() {
                        chosen = Some(entry.clone());
                    }
                }
            });
            chosen.inspect(|_| {
                ui.data_mut(|data| data.remove::<String>(id));
                ui.close();
            })
        })
    });
    shown.inner.inner.flatten()
}

/// With only one version there is nothing to choose, and its badge stands alone.
pub fn pick_version(
    ui: &mut Ui,
    salt: &str,
    listing: &Listing,
    versions: &[Version],
) -> Option<Version> {
    if versions.len() < 2 {
        super::standing(ui, listing);
        return None;
    }
    let mut version = listing.version;
    let text = egui::RichText::new(listing.standing()).color(crate::window::theme::ACCENT);
    ComboBox::from_id_salt(salt).selected_text(text).show_ui(ui, |ui| {
        for &other in versions {
            ui.selectable_value(&mut version, other, other.to_string());
        }
    });
    (version != listing.version).then_some(version)
}

pub fn code_page_name(page: Option<CodePage>) -> String {
    page.map_or_else(
        || "As each file suggests".to_owned(),
        |page| format!("Code page {}", u16::from(page)),
    )
}

/// Gives the new choice, if one was made.
pub fn pick_code_page(ui: &mut Ui, current: Option<CodePage>) -> Option<Option<CodePage>> {
    let mut chosen = current;
    for page in [None].into_iter().chain(CodePage::ALL.map(Some)) {
        ui.selectable_value(&mut chosen, page, code_page_name(page));
    }
    (chosen != current).then_some(chosen)
}
