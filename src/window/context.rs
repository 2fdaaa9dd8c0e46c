//! What every panel works with.

use bevy::asset::AssetEventSystems;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use bevy_egui::{EguiContext, EguiPostUpdateSet, EguiPrimaryContextPass};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};
use octant_archive::{Archive, Entry, KioskView};

use super::files::ShownRegions;
use super::kiosk::Kiosk;
use super::navigation::Navigator;
use super::screen::Screens;
use super::{Layer, OpenArchive, Settings, UiCommand, label_pictures};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(FreeArea(egui::Rect::ZERO)).init_resource::<Markdown>();
    app.add_systems(EguiPrimaryContextPass, free_whole_window.before(Layer::Bar));
    // Otherwise a new texture reaches the renderer a frame late, and that frame lacks all that is
    // drawn with it: new glyphs, a new screen or, when the font's texture grows, everything.
    app.configure_sets(PostUpdate, AssetEventSystems.after(EguiPostUpdateSet::PostProcessOutput));
}

/// The part of the window that no panel has taken yet.
#[derive(Resource)]
struct FreeArea(egui::Rect);

#[derive(Resource, Default)]
struct Markdown(CommonMarkCache);

fn free_whole_window(mut context: Single<&mut EguiContext>, mut area: ResMut<FreeArea>) {
    area.0 = context.get_mut().content_rect();
}

#[derive(SystemParam)]
pub struct UiContext<'w, 's> {
    pub open: Res<'w, OpenArchive>,
    pub navigator: Res<'w, Navigator>,
    pub settings: ResMut<'w, Settings>,
    pub screens: Screens<'w>,
    pub regions: ResMut<'w, ShownRegions>,
    context: Single<'w, 's, &'static mut EguiContext>,
    area: ResMut<'w, FreeArea>,
    markdown: ResMut<'w, Markdown>,
    commands: MessageWriter<'w, UiCommand>,
    kiosk: Option<Res<'w, Kiosk>>,
}

impl UiContext<'_, '_> {
    pub fn context(&mut self) -> egui::Context {
        self.context.get_mut().clone()
    }

    /// Draws into the free area. Side panels leave the rest of it to later layers.
    pub fn draw(&mut self, name: &str, contents: impl FnOnce(&mut Ui, &mut Self)) {
        let builder =
            egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(self.area.0);
        let mut ui = Ui::new(self.context(), egui::Id::new(name), builder);
        contents(&mut ui, self);
        self.area.0 = ui.available_rect_before_wrap();
    }

    pub fn archive(&self) -> &Archive {
        &self.open.archive
    }

    pub fn send(&mut self, command: UiCommand) {
        self.commands.write(command);
        self.context().request_repaint();
    }

    pub fn markdown(&mut self, ui: &mut Ui, text: &str) {
        let viewer = CommonMarkViewer::new().default_implicit_uri_scheme(label_pictures::SCHEME);
        viewer.show(ui, &mut self.markdown.0, text);
    }

    /// A kiosk's visitors cannot edit, open files or quit.
    pub fn is_kiosk(&self) -> bool {
        self.kiosk.is_some()
    }

    /// Whether the kiosk shows its large picture, and none of the usual panels.
    pub fn is_presenting(&self) -> bool {
        self.kiosk.as_ref().is_some_and(|kiosk| kiosk.is_presenting())
    }

    /// In a kiosk, only the views that its curator chose and that have something in them.
    pub fn offers(&self, view: KioskView) -> bool {
        self.kiosk.as_ref().is_none_or(|kiosk| kiosk.offers(view))
    }

    /// An entry of the manifest, hidden or not, and none of the user's own programs.
    pub fn curated_entry(&self, id: &str) -> Option<Entry> {
        self.archive().entry(id).ok().filter(|entry| entry.archive().can_be_curated())
    }

    pub fn can_curate(&self) -> bool {
        !self.is_kiosk() && self.archive().can_be_curated()
    }

    /// A tour's own text takes the place of lists and labels.
    pub fn is_touring(&self) -> bool {
        self.navigator.tour.is_some()
    }
}
