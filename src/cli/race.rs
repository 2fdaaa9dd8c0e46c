//! `octant race`.

use octant_archive::Race;
use octant_machine::Diagnostic;
use octant_player::{Lineup, Scoreboard};

use super::{Context, Outcome, print, print_data, report};
use crate::args::{RaceArgs, SetupArgs};
use crate::host::BLOCKING;

pub(super) fn run(context: &Context, args: &RaceArgs) -> Outcome {
    let lineup = lineup(context, &args.names, &args.setup)?;
    let board = Scoreboard::of(&lineup, args.seconds, &BLOCKING.worker());
    if args.json {
        print(format!("{:#}\n", octant_export::json(&lineup.race, &board)))
    } else if args.csv {
        print_data(octant_export::csv(&board)?)
    } else {
        print(octant_export::text_table(&board))
    }
}

/// The manifest's race of that name, or one between the entries and files named. It reports what is
/// wrong with single lanes.
pub(super) fn lineup(
    context: &Context,
    names: &[String],
    setup: &SetupArgs,
) -> Result<Lineup, Diagnostic> {
    let overrides = setup.overrides();
    let lineup = if let [name] = names {
        let archive = context.archive()?;
        let race = archive.race(name.strip_prefix("race:").unwrap_or(name))?;
        Lineup::of(&archive, &race, &overrides)?
    } else {
        let race = Race::between(names.iter().map(String::as_str));
        race.check_size()?;
        let listings = context.listings(names.iter().map(String::as_str))?;
        let lanes = listings.into_iter().map(|listing| (listing.entry.clone(), Ok(listing)));
        Lineup::of_listings(&race, lanes.collect(), &overrides)?
    };
    lineup.problems().for_each(report);
    lineup.programs().filter_map(|program| program.listing.damage()).for_each(report);
    Ok(lineup)
}
