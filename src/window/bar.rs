//! The bar of tabs and menus above every scene.

use bevy::prelude::*;
use bevy::window::{MonitorSelection, WindowMode};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Button, Layout, RichText, Ui};
use octant_archive::{Archive, KioskView, View};
use octant_crt::Look;
use octant_player::TourStep;

use super::context::UiContext;
use super::curate::Curation;
use super::files::{FileCommand, FileTasks, Purpose};
use super::navigation::Navigator;
use super::shortcuts::{HelpOverlay, Shortcut};
use super::{Layer, UiCommand, menus, sound, theme};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw_bar.in_set(Layer::Bar));
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Gallery,
    Exhibit,
    Compare,
    Race,
    Lineage,
}

const TABS: [(Tab, &str, Shortcut); 5] = [
    (Tab::Gallery, "Gallery", Shortcut::Gallery),
    (Tab::Exhibit, "Exhibit", Shortcut::Exhibit),
    (Tab::Compare, "Compare", Shortcut::Compare),
    (Tab::Race, "Race", Shortcut::Race),
    (Tab::Lineage, "Lineage", Shortcut::Lineage),
];

impl Tab {
    fn of(view: &View) -> Self {
        match view {
            View::Gallery | View::Tour(..) => Self::Gallery,
            View::Entry(_) => Self::Exhibit,
            View::Diff(..) => Self::Compare,
            View::Race(_) => Self::Race,
            View::Lineage => Self::Lineage,
        }
    }

    fn current(cx: &UiContext) -> Option<Self> {
        cx.navigator.view.as_ref().map(Self::of).filter(|_| !cx.is_touring())
    }

    fn is_offered(self, cx: &UiContext) -> bool {
        match self {
            Self::Gallery => cx.offers(KioskView::Gallery),
            Self::Exhibit => true,
            Self::Compare => cx.offers(KioskView::Compare),
            Self::Race => cx.offers(KioskView::Race),
            Self::Lineage => cx.offers(KioskView::Lineage),
        }
    }

    fn choose(self, cx: &mut UiContext) {
        if self.is_offered(cx)
            && Self::current(cx) != Some(self)
            && let Some(view) = self.destination(cx.archive(), &cx.navigator)
        {
            cx.send(UiCommand::show(view));
        }
    }

    /// It carries on from the entry that was last looked at. `None` in an empty archive.
    fn destination(self, archive: &Archive, navigator: &Navigator) -> Option<View> {
        let first = archive.entries().next().map(|entry| entry.id.clone());
        let current = navigator.entry.clone().or(first);
        let pair = || {
            let current = current.clone()?;
            let entry = archive.locate(&current).ok();
            let partner = entry.and_then(|(entry, _)| entry.partners().into_iter().next());
            let other = partner.or_else(|| archive.entries().find(|other| other.id != current));
            Some((other.map_or_else(|| current.clone(), |other| other.id.clone()), current))
        };
        Some(match self {
            Self::Gallery => View::Gallery,
            Self::Lineage => View::Lineage,
            Self::Exhibit => View::Entry(current?),
            Self::Compare => pair().map(|(old, new)| View::Diff(old, new))?,
            Self::Race => {
                let known =
                    navigator.race.clone().or_else(|| Some(archive.races().first()?.id.clone()));
                View::Race(known.unwrap_or_default())
            }
        })
    }
}

fn draw_bar(
    mut cx: UiContext,
    file_tasks: Res<FileTasks>,
    mut curation: ResMut<Curation>,
    mut help: ResMut<HelpOverlay>,
    mut window: Single<&mut Window>,
) {
    cx.draw("bar", |ui, cx| {
        for (tab, _, shortcut) in TABS {
            if shortcut.pressed(ui) {
                tab.choose(cx);
            }
        }
        cx.settings.stored.is_muted ^= Shortcut::Mute.pressed(ui);
        if cx.is_presenting() {
            return;
        }
        let frame = theme::panel(theme::INSET).inner_margin(egui::Margin::symmetric(14, 7));
        egui::Panel::top("bar").frame(frame).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::INSET;
                logo(ui);
                tabs(ui, cx);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    help.is_open |=
                        ui.button("Keys").on_hover_text(Shortcut::Help.hint()).clicked();
                    ui.menu_button("Display", |ui| menus::display(ui, cx));
                    if !cx.is_kiosk() || cx.archive().kiosk().sound {
                        sound::menu(ui, cx);
                    }
                    if !cx.is_kiosk() {
                        ui.menu_button("File", |ui| menus::file(ui, cx));
                    } else if ui.button("Large picture").clicked() {
                        cx.send(UiCommand::ShowInstruments(false));
                    }
                    if cx.can_curate() {
                        let button = ui.add(Button::selectable(curation.is_open, "Curate"));
                        curation.is_open ^= button.on_hover_text(Shortcut::Curate.hint()).clicked()
                            || Shortcut::Curate.pressed(ui);
                    }
                    if let Some(share) = file_tasks.progress() {
                        ui.add(
                            egui::ProgressBar::new(share).desired_width(140.0).text("Exporting"),
                        );
                    }
                });
            });
        });
        let Look { clean, square_pixels } = cx.settings.look();
        let look = Look {
            clean: clean ^ Shortcut::Clean.pressed(ui),
            square_pixels: square_pixels ^ Shortcut::SquarePixels.pressed(ui),
        };
        cx.settings.set_look(look);
        if cx.is_kiosk() {
            return;
        }
        if Shortcut::FullScreen.pressed(ui) {
            window.mode = match window.mode {
                WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
                _ => WindowMode::Windowed,
            };
        }
        // Ctrl+O comes last, because it takes the key with Shift too.
        for (shortcut, purpose) in [
            (Shortcut::OpenProgram, Purpose::OpenProgram),
            (Shortcut::OpenFolder, Purpose::OpenFolder),
            (Shortcut::OpenContainer, Purpose::OpenArchiveFile),
            (Shortcut::Import, Purpose::Import),
        ] {
            if shortcut.pressed(ui) {
                cx.send(UiCommand::File(FileCommand::Ask(purpose)));
            }
        }
        if Shortcut::New.pressed(ui) {
            cx.send(UiCommand::File(FileCommand::NewProgram));
        }
        if Shortcut::Quit.pressed(ui) {
            cx.send(UiCommand::Quit);
        }
    });
}

/// A circle with one eighth lit, and the name.
fn logo(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(22.0), egui::Sense::hover());
    let (centre, radius) = (rect.center(), 9.5);
    ui.painter().circle_stroke(centre, radius, (1.5, theme::MUTED));
    let arc = (0..=6).map(|step| {
        centre + (radius + 0.75) * egui::Vec2::angled((-7.5 * step as f32).to_radians())
    });
    let wedge = std::iter::once(centre).chain(arc).collect();
    ui.painter().add(egui::Shape::convex_polygon(wedge, theme::ACCENT, egui::Stroke::NONE));
    ui.heading("Octant");
    ui.add_space(18.0);
}

fn tabs(ui: &mut Ui, cx: &mut UiContext) {
    for (tab, name, shortcut) in TABS {
        let button = Button::selectable(Tab::current(cx) == Some(tab), name);
        if tab.is_offered(cx) && ui.add(button).on_hover_text(shortcut.hint()).clicked() {
            tab.choose(cx);
        }
    }
    let archive = cx.archive().clone();
    let Some(first) = TourStep::first(&archive) else { return };
    let name =
        RichText::new("Tours").color(if cx.is_touring() { theme::ACCENT } else { theme::TEXT });
    let mut chosen = Shortcut::Tour.pressed(ui).then_some(first);
    ui.menu_button(name, |ui| {
        let clicked = TourStep::starts(&archive).filter(|at| ui.button(&at.tour().title).clicked());
        chosen = clicked.last().or(chosen.take());
    });
    if let Some(start) = chosen {
        cx.send(UiCommand::show(start.view()));
    }
}
