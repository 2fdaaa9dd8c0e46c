//! `octant survey`: what each of an archive's programs does when it is run.

use octant_archive::Entry;
use octant_host::DataFolder;
use octant_player::survey::{Arrangement, Order, Outcome as Kind, Survey, Triage, arrange};
use serde_json::{Map, Value, json};

use super::{Context, Outcome, print, print_data};
use crate::args::SurveyArgs;
use crate::host::BLOCKING;
use crate::terminal::Progress;

pub(super) fn run(context: &Context, data: &DataFolder, args: &SurveyArgs) -> Outcome {
    let archive = context.archive()?;
    let progress = Progress::new("surveying");
    let survey = octant_host::triage(&archive, data, &BLOCKING.worker(), &|survey| {
        let (done, all) = survey.progress();
        progress.show(done as f64 / all as f64, format_args!("{done} of {all}"));
    });
    drop(progress);
    let entries: Vec<Entry> = archive.all_entries().collect();
    let records = entries.iter().filter_map(|entry| Some(record(entry, survey.get(&entry.id)?)));
    if args.json {
        print(format!("{:#}\n", records.map(Value::Object).collect::<Value>()))
    } else if args.csv {
        print_data(octant_export::csv_of(records)?)
    } else {
        print(table(entries, &survey))
    }
}

fn record(entry: &Entry, triage: &Triage) -> Map<String, Value> {
    let fields = [
        ("id", json!(entry.id)),
        ("outcome", json!(triage.outcome.key())),
        ("cause", json!(triage.cause)),
        ("keys", json!(triage.keys)),
        ("score", json!((f64::from(triage.score) * 100.0).round() / 100.0)),
        ("compiled", json!(triage.is_compiled)),
        ("copy_of", json!(triage.copy_of)),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn table(mut entries: Vec<Entry>, survey: &Survey) -> String {
    entries.retain(|entry| survey.get(&entry.id).is_some());
    let mut text = String::new();
    let best_first = Arrangement { order: Order::Best, ..Arrangement::default() };
    for section in arrange(entries, survey, &best_first) {
        text += &format!("{}\n", section.title);
        for (entry, triage) in section.entries.iter().filter_map(|e| Some((e, survey.get(&e.id)?)))
        {
            let notes = [
                triage.cause.clone().filter(|_| section.title == triage.outcome.heading()),
                triage.is_compiled.then(|| "its executable, not its source".to_owned()),
                (!triage.keys.is_empty()).then(|| format!("after the keys {:?}", triage.keys)),
                triage.copy_of.as_ref().map(|best| format!("a copy of {best}")),
            ];
            let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
            text += format!("  {:40}  {notes}", entry.id).trim_end();
            text.push('\n');
        }
        text.push('\n');
    }
    let count = |kind: Kind| format!("{:5}  {}\n", survey.count(kind), kind.heading());
    text + &Kind::ALL.map(count).concat()
}
