//! What panels ask of the window as a whole.

use bevy::prelude::*;
use octant_archive::{Cue, Race, View};
use octant_machine::CodePage;
use octant_player::KioskLoop;

use super::editor::Drafts;
use super::files::FileCommand;
use super::kiosk::{self, Kiosk};
use super::notices::{Notice, Notices};
use super::{OpenArchive, Phase, navigation};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<UiCommand>();
    app.add_systems(PreUpdate, execute_commands.in_set(Phase::Execute));
}

#[derive(Message)]
pub enum UiCommand {
    Show(View, Box<Cue>),
    /// Opens the present view again, because its entries have other versions now.
    Reopen,
    /// Shows an entry with its editor open.
    Edit(String),
    /// Replaces the race that the user is putting together, and shows it.
    SetOwnRace(Race),
    /// Reads the archive in another code page, for as long as it is open.
    SetCodePage(Option<CodePage>),
    StartKiosk,
    /// In a kiosk: the usual panels, or the large picture.
    ShowInstruments(bool),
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
            UiCommand::Edit(name) => navigation::edit(world, name),
            UiCommand::SetOwnRace(race) => navigation::set_own_race(world, race),
            UiCommand::SetCodePage(page) => {
                world.resource_mut::<OpenArchive>().set_code_page(page);
                navigation::follow_archive(world);
            }
            UiCommand::StartKiosk => kiosk::start(world, KioskLoop::USUAL_IDLE, false, true),
            UiCommand::ShowInstruments(shows) => {
                world
                    .get_resource_mut::<Kiosk>()
                    .into_iter()
                    .for_each(|mut kiosk| kiosk.show_instruments(shows));
            }
            UiCommand::Notify(notice) => world.resource_mut::<Notices>().push(notice),
            UiCommand::File(command) => command.execute(world),
            UiCommand::Quit => world.resource_mut::<Drafts>().quit_when_saved(),
        }
    }
}
