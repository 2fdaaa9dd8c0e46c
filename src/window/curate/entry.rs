//! Curating the entry on show.

use bevy_egui::egui::{self, Button, Ui};
use octant_archive::{Change, Date, Entry, EntryField, Parameter, View};

use super::Curation;
use super::form::Field;
use crate::window::context::UiContext;
use crate::window::exhibit::ExhibitScene;
use crate::window::theme;

pub(super) fn draw(ui: &mut Ui, cx: &mut UiContext, curation: &mut Curation, scene: &ExhibitScene) {
    let id = &scene.player.listing().entry.id;
    let Some(entry) = cx.curated_entry(id) else {
        ui.label(theme::muted("Your own programs are not part of the exhibit."));
        return;
    };
    let change = |field| Change::Entry { id: id.clone(), field };
    let mut is_shown = !entry.hidden;
    if ui.checkbox(&mut is_shown, "In the exhibit").changed() {
        curation.apply([Change::Hide { ids: vec![id.clone()], hidden: !is_shown }]);
    }
    if let Some(tour) = cx.archive().tour_showing(&View::Entry(id.clone())).filter(|_| entry.hidden)
    {
        ui.label(
            theme::note(format!("“{}” now leaves out its step.", tour.title)).color(theme::ACCENT),
        );
    }
    let mut edit =
        |ui: &mut Ui, field, stored: &str, make: fn(String) -> Result<EntryField, String>| {
            curation.form.edit(ui, id, field, stored, |text| make(text).map(change))
        };
    let title = edit(ui, Field::line("Title"), &entry.title, |text| Ok(EntryField::Title(text)));
    let date = edit(
        ui,
        Field { hint: "1995-07-23, c. 1995 or 1994-1996", ..Field::line("Date") },
        &entry.date.as_ref().map(Date::to_string).unwrap_or_default(),
        |text| {
            Some(text)
                .filter(|text| !text.is_empty())
                .map(Date::try_from)
                .transpose()
                .map(EntryField::Date)
        },
    );
    let author = entry.author.as_deref().unwrap_or_default();
    let author = edit(ui, Field::line("Author"), author, |text| Ok(EntryField::Author(text)));
    edit(ui, Field::line("Group"), &entry.group, |text| Ok(EntryField::Group(text)));
    let label =
        edit(ui, Field::markdown("Label"), &entry.label, |text| Ok(EntryField::Label(text)));

    ui.label(theme::caption("Preview"));
    theme::panel(theme::BACKGROUND).corner_radius(4).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.heading(title);
        let facts: Vec<String> =
            [date, author].into_iter().filter(|fact| !fact.is_empty()).collect();
        ui.label(theme::note(facts.join(" · ")));
        cx.markdown(ui, &label);
    });

    ui.label(theme::caption("Thumbnail"));
    ui.horizontal_wrapped(|ui| {
        if let Ok(run) = scene.player.run()
            && ui.button("Use this moment").clicked()
        {
            let seconds = run.lane().timeline().now().as_secs_f64();
            let fields =
                [EntryField::ThumbnailSeconds(Some(seconds)), EntryField::Keys(run.typed())];
            curation.apply(fields.map(change));
        }
        if let Some(seconds) = entry.thumbnail_seconds
            && ui.button(format!("Forget {seconds:.2} s")).clicked()
        {
            curation.apply([change(EntryField::ThumbnailSeconds(None))]);
        }
    });
    if let Some(parameters) = sliders(ui, &entry, scene.numbers()) {
        curation.apply([change(EntryField::Parameters(parameters))]);
    }
}

/// Gives the new list if it was changed. `numbers` are those that the source assigns.
fn sliders(ui: &mut Ui, entry: &Entry, numbers: &[(String, f64)]) -> Option<Vec<Parameter>> {
    ui.label(theme::caption("Sliders"));
    let mut parameters = entry.parameters.clone();
    parameters.retain_mut(|parameter| {
        let row = ui.horizontal(|ui| {
            let is_kept = !ui.add(Button::new("×").small()).on_hover_text("Remove").clicked();
            range(ui, egui::Id::new(("range", &entry.id, &parameter.name)), &mut parameter.range);
            ui.add(egui::Label::new(&parameter.name).truncate());
            is_kept
        });
        row.inner
    });
    let is_free = |name: &str| !entry.parameters.iter().any(|p| p.name.eq_ignore_ascii_case(name));
    let free: Vec<_> = numbers.iter().filter(|(name, _)| is_free(name)).collect();
    if free.is_empty() {
        ui.label(theme::note("No further variable or constant is set to a number."));
    } else {
        egui::ComboBox::from_id_salt("add slider").selected_text("Add a slider").show_ui(
            ui,
            |ui| {
                for (name, value) in free {
                    if ui.selectable_label(false, format!("{name} = {value}")).clicked() {
                        parameters.push(slider_for(name, *value));
                    }
                }
            },
        );
    }
    (parameters != entry.parameters).then_some(parameters)
}

/// From nothing to twice the present value, for the curator to narrow.
fn slider_for(name: &str, value: f64) -> Parameter {
    let far = if value == 0.0 { 10.0 } else { value * 2.0 };
    Parameter {
        name: name.to_owned(),
        range: (far.min(0.0), far.max(0.0)),
        after: None,
        after_in_original: None,
    }
}

/// It changes only when a drag or the typing is over.
fn range(ui: &mut Ui, id: egui::Id, range: &mut (f64, f64)) {
    let (mut least, mut most) = ui.data(|data| data.get_temp(id)).unwrap_or(*range);
    let from = ui.add(egui::DragValue::new(&mut least));
    ui.label("to");
    let to = ui.add(egui::DragValue::new(&mut most));
    if [from, to].iter().any(|end| end.dragged() || end.has_focus()) {
        ui.data_mut(|data| data.insert_temp(id, (least, most)));
    } else {
        ui.data_mut(|data| data.remove::<(f64, f64)>(id));
        if (most - least).is_finite() {
            *range = (least.min(most), most.max(least));
        }
    }
}
