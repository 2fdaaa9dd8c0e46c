//! Every keyboard shortcut, and the overlay that lists them.

use bevy::prelude::{App, IntoScheduleConfigs, ResMut, Resource};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Context, Key, Modifiers, RichText};

use super::context::UiContext;
use super::{Layer, theme, widgets};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HelpOverlay>();
    app.add_systems(EguiPrimaryContextPass, note_typing.before(Layer::Bar));
    app.add_systems(EguiPrimaryContextPass, draw_help.in_set(Layer::Overlay));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Gallery,
    Exhibit,
    Compare,
    Race,
    Lineage,
    Tour,
    Previous,
    Next,
    Search,
    Leave,
    PlayOrPause,
    Restart,
    Slower,
    Faster,
    Rewind,
    Wind,
    ToEnd,
    StatementBack,
    StatementOn,
    PixelBack,
    PixelOn,
    GiveKeyboard,
    TakeKeyboard,
    Inspect,
    Enlarge,
    ZoomIn,
    ZoomOut,
    Tidy,
    Edit,
    RunEdit,
    Clean,
    SquarePixels,
    Mute,
    FullScreen,
    Curate,
    Undo,
    Redo,
    New,
    OpenProgram,
    OpenFolder,
    OpenContainer,
    Import,
    Quit,
    Help,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CONTROL: Modifiers = Modifiers::COMMAND;
const CONTROL_SHIFT: Modifiers = CONTROL.plus(Modifiers::SHIFT);
type Binding = (Shortcut, Modifiers, Key, &'static str);

const SECTIONS: [(&str, &[Binding]); 3] = [
    (
        "Getting around",
        &[
            (Shortcut::Gallery, PLAIN, Key::Num1, "Gallery"),
            (Shortcut::Exhibit, PLAIN, Key::Num2, "Exhibit"),
            (Shortcut::Compare, PLAIN, Key::Num3, "Compare"),
            (Shortcut::Race, PLAIN, Key::Num4, "Race"),
            (Shortcut::Lineage, PLAIN, Key::Num5, "Lineage"),
            (Shortcut::Tour, PLAIN, Key::Num6, "Start a tour"),
            (Shortcut::Previous, PLAIN, Key::PageUp, "Previous entry, change, race or step"),
            (Shortcut::Next, PLAIN, Key::PageDown, "Next entry, change, race or step"),
            (Shortcut::Search, PLAIN, Key::Slash, "Search"),
            (Shortcut::Leave, PLAIN, Key::Escape, "Dismiss, or leave a tour"),
            (Shortcut::Curate, PLAIN, Key::U, "Curate"),
            (Shortcut::Undo, CONTROL, Key::Z, "Undo a change to the exhibit"),
            (Shortcut::Redo, CONTROL, Key::Y, "Redo it"),
            (Shortcut::New, CONTROL, Key::N, "New program"),
            (Shortcut::OpenProgram, CONTROL_SHIFT, Key::P, "Open a program"),
            (Shortcut::OpenFolder, CONTROL_SHIFT, Key::O, "Open a folder"),
            (Shortcut::OpenContainer, CONTROL_SHIFT, Key::D, "Open a ZIP or disk image"),
            (Shortcut::Import, CONTROL, Key::O, "Import"),
            (Shortcut::Quit, CONTROL, Key::Q, "Quit"),
        ],
    ),
    (
        "Time",
        &[
            (Shortcut::PlayOrPause, PLAIN, Key::Space, "Play or pause"),
            (Shortcut::Restart, PLAIN, Key::R, "Restart"),
            (Shortcut::Slower, PLAIN, Key::Minus, "Slower"),
            (Shortcut::Faster, PLAIN, Key::Equals, "Faster"),
            (Shortcut::Rewind, PLAIN, Key::ArrowLeft, "Back along the timeline"),
            (Shortcut::Wind, PLAIN, Key::ArrowRight, "On along the timeline"),
            (Shortcut::ToEnd, PLAIN, Key::End, "To the end"),
            (Shortcut::StatementBack, PLAIN, Key::Comma, "One statement back"),
            (Shortcut::StatementOn, PLAIN, Key::Period, "One statement on"),
            (Shortcut::PixelBack, PLAIN, Key::OpenBracket, "One pixel back"),
            (Shortcut::PixelOn, PLAIN, Key::CloseBracket, "One pixel on"),
            (Shortcut::Mute, PLAIN, Key::M, "Mute"),
            (Shortcut::Help, PLAIN, Key::F1, "This list"),
        ],
    ),
    (
        "Screen and source",
        &[
            (Shortcut::GiveKeyboard, PLAIN, Key::Enter, "Give the keys to the program"),
            (Shortcut::TakeKeyboard, PLAIN, Key::F12, "Take them back"),
            (Shortcut::Inspect, PLAIN, Key::I, "Inspect: arrows point, Enter goes there"),
            (Shortcut::Enlarge, PLAIN, Key::F, "The screen alone, or with its panels"),
            (Shortcut::ZoomIn, PLAIN, Key::Z, "Zoom in"),
            (Shortcut::ZoomOut, PLAIN, Key::X, "Zoom out"),
            (Shortcut::Tidy, PLAIN, Key::T, "Tidy layout"),
            (Shortcut::Edit, PLAIN, Key::E, "Edit"),
            (Shortcut::RunEdit, CONTROL, Key::Enter, "Run the edit"),
            (Shortcut::Clean, PLAIN, Key::C, "Monitor or clean pixels"),
            (Shortcut::SquarePixels, PLAIN, Key::S, "As seen or square pixels"),
            (Shortcut::FullScreen, PLAIN, Key::F11, "Full screen"),
        ],
    ),
];

impl Shortcut {
    fn binding(self) -> Option<&'static Binding> {
        SECTIONS.iter().flat_map(|(_, bindings)| *bindings).find(|binding| binding.0 == self)
    }

    pub fn pressed(self, context: &Context) -> bool {
        self.presses(context) > 0
    }

    /// Takes this frame's key presses, unless a focused widget or an open menu has a use for them.
    pub fn presses(self, context: &Context) -> usize {
        let Some(&(_, modifiers, key, _)) = self.binding() else { return 0 };
        let is_for_widgets =
            matches!(key, Key::Space | Key::Enter | Key::ArrowLeft | Key::ArrowRight);
        let is_taken = context.text_edit_focused()
            || context.data(|data| data.get_temp(egui::Id::NULL)) == Some(WasTyping(true))
            || context.any_popup_open()
            || is_for_widgets && context.memory(|memory| memory.focused().is_some());
        let is_behind_dialog =
            self != Self::Help && context.memory(|memory| memory.top_modal_layer().is_some());
        if !modifiers.command && is_taken || is_behind_dialog {
            return 0;
        }
        context.input_mut(|input| input.count_and_consume_key(modifiers, key))
    }

    pub fn keys(self) -> String {
        let Some(&(_, modifiers, key, _)) = self.binding() else { return String::new() };
        let name = match key {
            Key::ArrowLeft => "←",
            Key::ArrowRight => "→",
            other => other.symbol_or_name(),
        };
        let control = if modifiers.command { "Ctrl+" } else { "" };
        format!("{control}{}{name}", if modifiers.shift { "Shift+" } else { "" })
    }

    /// What it does and its keys, for a tooltip.
    pub fn hint(self) -> String {
        format!("{}  ({})", self.binding().map_or("", |binding| binding.3), self.keys())
    }
}

/// Whether a text field had the focus as the frame began. Enter ends the focus, and what was typed
/// in the same frame is still the field's.
#[derive(Clone, Copy, PartialEq)]
struct WasTyping(bool);

fn note_typing(mut cx: UiContext) {
    let context = cx.context();
    let was_typing = WasTyping(context.text_edit_focused());
    context.data_mut(|data| data.insert_temp(egui::Id::NULL, was_typing));
}

#[derive(Resource, Default)]
pub struct HelpOverlay {
    pub is_open: bool,
}

fn draw_help(mut cx: UiContext, mut help: ResMut<HelpOverlay>) {
    let context = cx.context();
    help.is_open ^= Shortcut::Help.pressed(&context);
    if !help.is_open {
        return;
    }
    let modal = widgets::dialog(&context, "Keys", |ui| {
        ui.label(theme::muted(
            "Tab moves between controls. In the source, ↑ and ↓ point at statements.",
        ));
        ui.add_space(8.0);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 26.0;
            for (title, bindings) in SECTIONS {
                ui.vertical(|ui| {
                    ui.label(theme::caption(title));
                    egui::Grid::new(title).min_row_height(18.0).spacing([10.0, 4.0]).show(
                        ui,
                        |ui| {
                            for (shortcut, .., meaning) in bindings {
                                ui.label(
                                    RichText::new(shortcut.keys()).monospace().color(theme::ACCENT),
                                );
                                ui.label(*meaning);
                                ui.end_row();
                            }
                        },
                    );
                });
            }
        });
    });
    help.is_open = !modal.should_close();
}
