//! `octant race`.

use octant_archive::Race;
use octant_machine::Diagnostic;
use octant_race::{Contestant, Scoreboard};

use super::args::{RaceArgs, SetupArgs};
use super::{Context, Outcome, print, report};

pub(super) fn run(context: &Context, args: &RaceArgs) -> Outcome {
    let (race, contestants) = field(context, &args.names, &args.setup)?;
    contestants.iter().filter_map(|lane| lane.program.listing.damage()).for_each(report);
    let board = Scoreboard::of(&contestants, args.seconds);
    if args.json {
        print(format!("{:#}\n", octant_export::json(&race.id, &race.title, &board)))
    } else if args.csv {
        print(String::from_utf8_lossy(&octant_export::csv(&board)?))
    } else {
        print(octant_export::text_table(&board))
    }
}

/// The manifest's race of that name, or one between the entries and files named.
pub(super) fn field(
    context: &Context,
    names: &[String],
    setup: &SetupArgs,
) -> Result<(Race, Vec<Contestant>), Diagnostic> {
    let overrides = setup.overrides();
    if let [name] = names {
        let archive = context.archive()?;
        let race = archive.race(name.strip_prefix("race:").unwrap_or(name))?;
        return Contestant::all_of(&archive, &race, &overrides).map(|lanes| (race, lanes));
    }
    let names = names.iter().map(String::as_str);
    let race = Race::between(names.clone());
    race.check_size()?;
    let listings = context.listings(names)?;
    let lanes = listings.iter().zip(&race.lanes);
    let contestants = lanes.map(|(listing, lane)| Contestant::enter(listing, lane, &overrides));
    Ok((race.clone(), contestants.collect::<Result<_, _>>()?))
}
