//! The dialog that attaches stored versions to an entry again.

use bevy::prelude::*;
use bevy_egui::{EguiPrimaryContextPass, egui};
use octant_archive::{Entry, Unattached, Version};
use octant_machine::Diagnostic;
use octant_player::Task;

use super::context::UiContext;
use super::notices::Notice;
use super::{Layer, OpenArchive, UiCommand, tasks, theme, widgets};

pub(super) fn plugin(app: &mut App) {
    let dialog = draw_dialog.run_if(resource_exists::<UnattachedDialog>);
    app.add_systems(EguiPrimaryContextPass, dialog.in_set(Layer::Overlay));
}

#[derive(Resource)]
struct UnattachedDialog {
    listing: Task<Vec<Unattached>>,
    groups: Option<Vec<Unattached>>,
    attaching: Option<Task<Result<String, Diagnostic>>>,
}

pub(super) fn open_dialog(world: &mut World) {
    let archive = world.resource::<OpenArchive>().archive.clone();
    let listing = tasks::IO.start(move |_| {
        archive.reload_versions();
        let mut groups = archive.unattached();
        groups.sort_by_key(|group| !group.is_lost);
        groups
    });
    world.insert_resource(UnattachedDialog { listing, groups: None, attaching: None });
}

fn attach(group: &Unattached, entry: &Entry) -> Result<String, Diagnostic> {
    let names: Vec<String> = entry.attach_again(group)?.iter().map(Version::to_string).collect();
    Ok(format!("{} now has: {}", entry.title, names.join(", ")))
}

fn draw_dialog(mut cx: UiContext, mut dialog: ResMut<UnattachedDialog>, mut commands: Commands) {
    let UnattachedDialog { listing, groups, attaching } = &mut *dialog;
    *groups = groups.take().or_else(|| listing.poll());
    if let Some(outcome) = Task::finished(attaching) {
        cx.send(UiCommand::Notify(outcome.map_or_else(Notice::Problem, Notice::Info)));
        cx.send(UiCommand::Reopen);
        return commands.remove_resource::<UnattachedDialog>();
    }
    let answer = widgets::dialog(&cx.context(), "Versions without an entry", |ui| {
        ui.set_width(560.0);
        ui.label(theme::muted(match groups.as_deref() {
            None => "Looking…",
            Some([]) => "Every stored import and edit belongs to an entry of this archive.",
            Some(_) => {
                "These imports and edits belong to no entry here. Some may be another archive's."
            }
        }));
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for group in groups.iter().flatten() {
                ui.horizontal(|ui| {
                    let chosen = widgets::pick_entry(ui, &group.key, "Attach to", 110.0, &cx);
                    ui.add(egui::Label::new(group.to_string()).truncate());
                    if let Some(entry) = chosen.filter(|_| attaching.is_none()) {
                        let group = group.clone();
                        *attaching = Some(tasks::IO.start(move |_| attach(&group, &entry)));
                    }
                });
            }
        });
        if ui.button("Close").clicked() {
            ui.close();
        }
    });
    if answer.should_close() && attaching.is_none() {
        commands.remove_resource::<UnattachedDialog>();
    }
}
