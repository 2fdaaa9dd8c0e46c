//! What panels ask of the window as a whole.

use bevy::prelude::*;
use octant_archive::{Cue, View};

use super::editor::Drafts;
use super::files::FileCommand;
use super::notices::{Notice, Notices};
use super::{Phase, navigation};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<UiCommand>();
    app.add_systems(PreUpdate, execute_commands.in_set(Phase::Execute));
}

#[derive(Message)]
pub enum UiCommand {
    Show(View, Box<Cue>),
    /// Opens the present view again, because its entries have other versions now.
    Reopen,
    Notify(Notice),
    File(FileCommand),
    Quit,
}

impl UiCommand {
    pub fn show(view: View) -> Self {
        Self::Show(view, default())
    }
}

pub(super) fn execute_commands(world: &mut World) {
    let commands: Vec<UiCommand> = world.resource_mut::<Messages<UiCommand>>().drain().collect();
    for command in commands {
        match command {
            UiCommand::Show(view, cue) => navigation::show(world, view, *cue),
            UiCommand::Reopen => navigation::reopen(world),
            UiCommand::Notify(notice) => world.resource_mut::<Notices>().push(notice),
            UiCommand::File(command) => command.execute(world),
            UiCommand::Quit => world.resource_mut::<Drafts>().quit_when_saved(),
        }
    }
}
