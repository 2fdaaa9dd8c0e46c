//! The gallery's row of counts, which filter it, and its order.

use bevy_egui::egui::{self, Align, Button, Layout, Ui};
use octant_player::gallery::Counts;
use octant_player::survey::{Arrangement, Order, Outcome, Survey};

use crate::window::theme;

const ORDERS: [(Order, &str); 3] =
    [(Order::Best, "Best first"), (Order::Listed, "As listed"), (Order::Name, "By name")];

/// Gives the new arrangement, if it was changed.
pub(super) fn draw(
    ui: &mut Ui,
    survey: &Survey,
    counts: Counts,
    shown: &Arrangement,
) -> Option<Arrangement> {
    let mut arrangement = shown.clone();
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(&mut arrangement.only, None, "All");
        for (outcome, count) in Outcome::ALL.into_iter().zip(counts) {
            if count > 0 || arrangement.only == Some(outcome) {
                let text = format!("{}  {count}", outcome.heading());
                ui.selectable_value(&mut arrangement.only, Some(outcome), text);
            }
        }
    });
    ui.horizontal(|ui| {
        let name = ORDERS.iter().find(|(order, _)| *order == arrangement.order).map_or("", |o| o.1);
        egui::ComboBox::from_id_salt("order").selected_text(name).show_ui(ui, |ui| {
            for (order, name) in ORDERS {
                ui.selectable_value(&mut arrangement.order, order, name);
            }
        });
        let folds = ui.add(Button::new("Fold copies").selected(arrangement.folds_copies));
        arrangement.folds_copies ^=
            folds.on_hover_text("One card for identical and near copies").clicked();
        let (done, total) = survey.progress();
        if done < total {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.label(theme::note(format!("Trying each program: {done} of {total}")));
            });
        }
    });
    (arrangement != *shown).then_some(arrangement).inspect(|_| ui.request_repaint())
}
