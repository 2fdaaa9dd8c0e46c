//! Which cards a gallery has, and how they are laid out.

use octant_archive::Archive;
use octant_player::gallery::{Audience, Gallery, Grid};
use octant_player::survey::{Arrangement, Outcome};

use crate::support::*;

const SCREEN: [f32; 2] = [1224.0, 640.0];

/// An entry for each of the fields given.
fn exhibit(entries: impl IntoIterator<Item = String>) -> Archive {
    let entry = |(id, fields)| format!(r#"(id: "{id}", file: "a.lst", {fields}),"#);
    let entries: String = entries.into_iter().enumerate().map(entry).collect();
    let manifest = format!("(format: 1, entries: [{entries}])");
    archive(&[("archive.ron", &manifest), ("a.lst", "10 PRINT 1+2+3\n")])
}

fn gallery(archive: &Archive, audience: Audience) -> Gallery {
    Gallery::of(archive, None, &survey(archive), &Arrangement::default(), audience)
}

fn in_groups(names: &str) -> Gallery {
    gallery(&exhibit(names.chars().map(|name| format!(r#"group: "{name}""#))), Audience::User)
}

#[test]
fn only_a_curator_sees_and_counts_hidden_entries() {
    let archive = exhibit([true, false, true].map(|hidden| format!("hidden: {hidden}")));
    for (audience, count) in [(Audience::Visitor, 1), (Audience::User, 1), (Audience::Curator, 3)] {
        let gallery = gallery(&archive, audience);
        assert_eq!(
            (gallery.counts[Outcome::Text as usize], gallery.entries().count()),
            (count, count)
        );
    }
}

#[test]
fn a_few_cards_lose_their_headings_to_stay_in_view() {
    let eight = in_groups("abcdefgh");
    assert!(!Grid::fitting(&eight.sections, SCREEN).fits(&eight.sections, SCREEN));
    let joined = [eight.joined(SCREEN).unwrap()];
    let grid = Grid::fitting(&joined, SCREEN);
    assert_eq!((joined[0].entries.len(), grid.columns, grid.has_headings), (8, 4, false));
    assert!(grid.fits(&joined, SCREEN));
    let kiosk = [584.0, 330.0];
    let grid = Grid::fitting(&joined, kiosk);
    assert!(grid.fits(&joined, kiosk) && grid.columns == 4);
    for keeps_them in ["aaaabbbb", "abcdefghijklm"] {
        assert!(in_groups(keeps_them).joined(SCREEN).is_none());
    }
}

#[test]
fn a_group_has_one_heading_wherever_its_entries_stand() {
    let sections = in_groups("babcab").sections;
    let sizes: Vec<_> = sections.iter().map(|s| (s.title.as_str(), s.entries.len())).collect();
    assert_eq!(sizes, [("b", 3), ("a", 2), ("c", 1)]);
}

#[test]
fn a_chosen_copy_is_not_folded_into_a_hidden_one() {
    let folded = Arrangement { folds_copies: true, ..Arrangement::default() };
    for (hidden, cards) in [([false, false, true], &["0"][..]), ([true, true, false], &["0", "2"])]
    {
        let archive = exhibit(hidden.map(|hidden| format!("hidden: {hidden}")));
        let gallery = Gallery::of(&archive, None, &survey(&archive), &folded, Audience::Curator);
        assert_eq!(gallery.entries().map(|entry| entry.id.as_str()).collect::<Vec<_>>(), cards);
    }
}
