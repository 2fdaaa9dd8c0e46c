//! Colours and type: a dark gallery, warm white lettering and one amber accent.

use std::sync::Arc;

use bevy::prelude::{App, IntoScheduleConfigs, Local, Res, Single};
use bevy_egui::egui::{
    self, Color32, CornerRadius, FontData, FontFamily, FontId, Frame, Margin, RichText, Stroke,
    TextStyle, vec2,
};
use bevy_egui::{EguiContext, EguiPreUpdateSet};
use octant_machine::LexemeKind;

use super::Settings;
use super::kiosk::Kiosk;

pub const BACKGROUND: Color32 = Color32::from_rgb(22, 21, 20);
pub const PANEL: Color32 = Color32::from_rgb(29, 28, 26);
pub const INSET: Color32 = Color32::from_rgb(14, 13, 12);
pub const RAISED: Color32 = Color32::from_rgb(46, 44, 41);
pub const RULE: Color32 = Color32::from_rgb(58, 55, 51);
pub const TEXT: Color32 = Color32::from_rgb(232, 226, 214);
pub const MUTED: Color32 = Color32::from_rgb(164, 158, 146);
pub const FAINT: Color32 = Color32::from_rgb(122, 117, 108);
pub const ACCENT: Color32 = Color32::from_rgb(240, 176, 72);
pub const ACCENT_FILL: Color32 = Color32::from_rgb(72, 54, 24);
pub const POINTER: Color32 = Color32::from_rgb(110, 200, 240);
pub const POINTER_FILL: Color32 = Color32::from_rgb(22, 58, 76);
pub const ERROR: Color32 = Color32::from_rgb(255, 138, 122);

/// Okabe and Ito's palette, which colour-blind readers can tell apart, with white for its black.
pub const SERIES: [Color32; 8] = [
    Color32::from_rgb(230, 159, 0),
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(0, 158, 115),
    Color32::from_rgb(240, 228, 66),
    Color32::from_rgb(204, 121, 167),
    Color32::from_rgb(213, 94, 0),
    Color32::from_rgb(0, 114, 178),
    TEXT,
];

const SMALL: f32 = 12.0;
const BODY: f32 = 14.0;
const CODE: f32 = 12.5;
const HEADING: f32 = 19.0;
const TITLE: f32 = 28.0;
/// The layout is made for this window, and is enlarged to suit a bigger one.
const NATURAL_WINDOW: egui::Vec2 = vec2(1440.0, 860.0);
const CRAMPED_WIDTH: f32 = 1180.0;
/// The same for a kiosk, whose words are read from two metres.
const PRESENTATION: egui::Vec2 = vec2(640.0, 480.0);

pub(super) fn plugin(app: &mut App) {
    let before_drawing = (apply_theme, scale_to_window).after(EguiPreUpdateSet::InitContexts);
    app.add_systems(bevy::app::PreUpdate, before_drawing);
}

fn serif() -> FontFamily {
    FontFamily::Name("serif".into())
}

pub fn heading_font() -> FontId {
    FontId::new(HEADING, serif())
}

pub fn code_font() -> FontId {
    FontId::monospace(CODE)
}

pub fn small_font() -> FontId {
    FontId::proportional(SMALL)
}

pub fn body_font() -> FontId {
    FontId::proportional(BODY)
}

pub fn title(text: impl Into<String>) -> RichText {
    RichText::new(text).font(FontId::new(TITLE, serif()))
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).color(MUTED)
}

pub fn note(text: impl Into<String>) -> RichText {
    muted(text).small()
}

/// Names a part of a panel.
pub fn caption(text: &str) -> RichText {
    note(text.to_uppercase()).size(SMALL - 1.0).extra_letter_spacing(1.0)
}

pub fn panel(fill: Color32) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(14, 10))
}

pub fn syntax(kind: Option<LexemeKind>) -> Color32 {
    match kind {
        Some(LexemeKind::Keyword) => ACCENT,
        Some(LexemeKind::Number | LexemeKind::LineReference) => Color32::from_rgb(127, 200, 232),
        Some(LexemeKind::Text) => Color32::from_rgb(168, 212, 138),
        Some(LexemeKind::Comment | LexemeKind::LineNumber) => Color32::from_rgb(148, 142, 130),
        Some(LexemeKind::Directive) => Color32::from_rgb(208, 160, 224),
        Some(LexemeKind::Name | LexemeKind::Symbol) | None => TEXT,
    }
}

fn apply_theme(mut context: Single<&mut EguiContext>, mut is_applied: Local<bool>) {
    if std::mem::replace(&mut *is_applied, true) {
        return;
    }
    let context = context.get_mut();
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(style);
}

fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    let faces = [
        ("sans", dejavu::sans_condensed::regular()),
        ("serif", dejavu::serif_condensed::regular()),
        ("symbols", dejavu::sans::regular()),
        ("mono", dejavu::sans_mono::regular()),
    ];
    for (name, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
    }
    let families = [
        (FontFamily::Proportional, ["sans", "symbols", "mono"]),
        (FontFamily::Monospace, ["mono", "sans", "symbols"]),
        (serif(), ["serif", "sans", "symbols"]),
    ];
    // egui's own fonts stay behind ours, for emoji and the file dialog's icons.
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    fonts.families.insert(serif(), fallbacks);
    for (family, names) in families {
        fonts.families.entry(family).or_default().splice(..0, names.map(String::from));
    }
    fonts
}

fn style(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Small, small_font()),
        (TextStyle::Body, body_font()),
        (TextStyle::Button, body_font()),
        (TextStyle::Monospace, code_font()),
        (TextStyle::Heading, heading_font()),
    ]
    .into();
    style.spacing.item_spacing = vec2(8.0, 6.0);
    style.spacing.button_padding = vec2(9.0, 4.0);
    style.spacing.interact_size.y = 24.0;
    style.spacing.slider_rail_height = 4.0;
    style.spacing.extra_text_line_spacing = 2.0;
    style.spacing.scroll = egui::style::ScrollStyle::thin();
    style.interaction.selectable_labels = false;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, INSET);
    (visuals.faint_bg_color, visuals.code_bg_color) = (BACKGROUND, RAISED);
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) =
        (ACCENT, ACCENT, ERROR);
    visuals.window_stroke = Stroke::new(1.0, RULE);
    visuals.weak_text_color = Some(FAINT);
    visuals.selection.bg_fill = ACCENT_FILL;
    visuals.selection.stroke = Stroke::new(1.0, ACCENT);
    visuals.slider_trailing_fill = true;
    // bevy_egui answers a request for a later frame with one at once, so blinking would never rest.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    // Keyboard focus shows as the active look, so that one has the accent's outline.
    let looks = [
        (&mut widgets.noninteractive, PANEL, Stroke::new(1.0, RAISED), TEXT),
        (&mut widgets.inactive, RAISED, Stroke::NONE, TEXT),
        (&mut widgets.hovered, RULE, Stroke::NONE, Color32::WHITE),
        (&mut widgets.open, RULE, Stroke::NONE, TEXT),
        (&mut widgets.active, RULE, Stroke::new(1.0, ACCENT), Color32::from_rgb(255, 214, 140)),
    ];
    for (widget, fill, outline, ink) in looks {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, outline);
        (widget.fg_stroke.color, widget.corner_radius) = (ink, CornerRadius::same(4));
        widget.expansion = 0.0;
    }
}

fn scale_to_window(
    mut context: Single<&mut EguiContext>,
    window: Single<&bevy::window::Window>,
    settings: Res<Settings>,
    kiosk: Option<Res<Kiosk>>,
) {
    if kiosk.is_some_and(|kiosk| kiosk.is_presenting()) {
        let factor = (vec2(window.width(), window.height()) / PRESENTATION).min_elem();
        return context.get_mut().set_zoom_factor(factor.max(1.0));
    }
    let roominess = (vec2(window.width(), window.height()) / NATURAL_WINDOW).min_elem();
    let least = if window.width() < CRAMPED_WIDTH { 7.0 } else { 8.0 };
    let steps = (roominess * 8.0).floor().max(least);
    context.get_mut().set_zoom_factor(steps / 8.0 * settings.stored.text_size);
}
