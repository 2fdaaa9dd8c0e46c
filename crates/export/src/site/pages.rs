//! The pages of entries, races, diffs and tours.

use maud::{Markup, PreEscaped, html};
use octant_archive::{
    Cue, Diff, Entry, Layout, Listing, Race, Role, Strictness, Tour, VersionKind, View,
};
use octant_machine::Diagnostic;
use octant_player::{ESTIMATE_NOTE, Figure};
use octant_web::markup::listing as source;

use super::poster::Still;
use super::{Site, address, markup};

/// An embedded page's width and height, at which its controls are in sight.
const ENTRY_FRAME: [u32; 2] = [640, 720];
const RACE_FRAME: [u32; 2] = [900, 760];
const MOST_USERS: usize = 200;

type Html = Result<Markup, Diagnostic>;

/// What an entry's page, its embedded page and a tour's step share.
struct Exhibit {
    stage: Markup,
    source: Markup,
    still: Option<Still>,
}

fn links<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Markup {
    html! { ul.links { @for entry in entries { li { a href=(address::entry(&entry.id)) { (entry.title) } } } } }
}

fn does_not_run(why: &str) -> Markup {
    html! { p.problem { "It does not run: " (why) } }
}

impl Site<'_> {
    fn exhibit(&self, listing: &Listing, cue: &Cue) -> Result<Exhibit, Diagnostic> {
        let (entry, is_own) = (
            &listing.entry,
            listing.version == listing.entry.own_version() || listing.is_compiled(),
        );
        self.published()
            .entry(if is_own { entry.file.clone() } else { listing.name() })
            .or_default();
        let shown = listing.with_values(&cue.set).unwrap_or_else(|_| listing.clone());
        let source = html! {
            section.source aria-label="Source" {
                div #editor {}
                div.listing #source tabindex="0" role="region" aria-label=(entry.file_name()) {
                    (source(&shown.page(shown.suited_layout()), Some(0)))
                }
            }
        };
        if let Some(role) = entry.describe_role().filter(|_| is_own) {
            let users = entry.used_by();
            return Ok(Exhibit {
                stage: html! { div #stage { p { (role) } (links(users.iter().take(MOST_USERS))) } },
                source,
                still: None,
            });
        }
        let run = self.run_entry(listing, cue)?;
        let poster = run.poster.as_ref().map_or_else(|why| does_not_run(why), markup::poster);
        Ok(Exhibit {
            stage: markup::stage(run.stage.as_ref(), &poster),
            source,
            still: run.poster.ok().map(|it| it.still),
        })
    }

    /// Gives its picture for the index. One that does not load gets a page that says why.
    pub(super) fn entry_page(
        &self,
        entry: &Entry,
        diffs: &[[Listing; 2]],
    ) -> Result<Option<Still>, Diagnostic> {
        let (page, facts) = (address::entry(&entry.id), entry.facts().join(" · "));
        let listing = match entry.default_listing() {
            Ok(listing) => listing,
            Err(problem) => {
                let body = html! { p.facts { (facts) } (does_not_run(&problem.message)) (self.label(&entry.label)?) };
                return self.write_page(&page, &entry.title, body).map(|()| None);
            }
        };
        let Exhibit { stage, source: own_source, still } =
            self.exhibit(&listing, &Cue::default())?;
        let edits =
            entry.versions().into_iter().filter(|version| version.kind == VersionKind::Edited);
        let edits: Vec<Listing> = edits.filter_map(|version| entry.listing(version).ok()).collect();
        self.published().extend(edits.iter().map(|edit| (edit.name(), None)));
        let is_program = entry.known_role().is_none_or(|role| role == Role::Program);
        let body = html! {
            p.facts { (facts) }
            (standing(&listing))
            div.exhibit { (self.label(&entry.label)?) (stage) (own_source) }
            @if !diffs.is_empty() {
                h2 { "Compare" }
                ul.links { @for pair in diffs { li { a href=(diff_address(pair)) { (diff_title(pair)) } } } }
            }
            @if is_program { (markup::embedding(&page, &entry.title, ENTRY_FRAME)) }
            @for edit in edits {
                h2 { "Version " (edit.version) }
                div.listing tabindex="0" role="region" aria-label=(edit.name()) { (source(&edit.page(edit.suited_layout()), None)) }
            }
        };
        self.write_page(&page, &entry.title, body)?;
        if is_program {
            self.write_embedded(&page, &entry.title, html! { (standing(&listing)) (stage) })?;
        }
        Ok(still)
    }

    /// Its stage and its scoreboard.
    fn contest(&self, race: &Race, cue: &Cue) -> Html {
        Ok(match self.run_race(race, cue)? {
            Ok(run) => html! {
                (markup::stage(run.stage.as_ref(), &html! { img.race src=(run.animation) alt="The lanes of the race, drawing side by side"; }))
                div #scores { (PreEscaped(run.scoreboard)) }
            },
            Err(problem) => does_not_run(&problem.message),
        })
    }

    pub(super) fn race_page(&self, race: &Race) -> Result<(), Diagnostic> {
        let (page, contest) = (address::race(&race.id), self.contest(race, &Cue::default())?);
        let mut entries: Vec<Entry> =
            race.lanes.iter().filter_map(|lane| self.shown_entry(&lane.entry)).collect();
        entries.dedup_by(|a, b| a.id == b.id);
        let body = html! {
            (self.label(&race.label)?)
            (contest)
            @if !entries.is_empty() { h2 { "The programs" } (links(&entries)) }
            (markup::embedding(&page, &race.title, RACE_FRAME))
        };
        self.write_page(&page, &race.title, body)?;
        self.write_embedded(&page, &race.title, contest)
    }

    fn comparison(&self, pair: &[Listing; 2], cue: &Cue) -> Html {
        let layout = Layout::for_pair(&pair[0], &pair[1]);
        let diff =
            Diff::new(pair.each_ref().map(|listing| listing.page(layout)), Strictness::Tokens);
        let names = pair
            .each_ref()
            .map(|listing| format!("{} ({})", listing.entry.title, listing.standing()));
        Ok(html! {
            @if let Some(caveat) = Listing::caveat(pair) { p.standing { (caveat) } }
            p {
                "From " del { a href=(address::entry(&pair[0].entry.id)) { (names[0]) } }
                " to " ins { a href=(address::entry(&pair[1].entry.id)) { (names[1]) } } "."
            }
            @if let Some(run) = self.run_diff(pair, cue)? {
                div.pictures {
                    @for (still, name) in run.stills.iter().zip(&names) {
                        figure { div.screen { (markup::still(still, &format!("What {name} shows"))) } figcaption { (name) } }
                    }
                    @if let Some(mask) = &run.mask {
                        figure { div.screen { (markup::still(mask, "Light where they differ")) } figcaption { "The pixels that differ" } }
                    }
                }
                p { @match run.differing {
                    Some(0) => "The pictures are the same.",
                    Some(count) => { "Pixels that differ: " (Figure::Count(count as u64).to_string()) "." }
                    None => "The screen modes differ.",
                } }
                div.scrolls tabindex="0" role="region" aria-label="Figures" { table.scores {
                    tr { td {} @for name in &names { th scope="col" { (name) } } }
                    @for (name, both) in &run.figures { tr { th.text scope="row" { (name) } @for figure in both { td { (figure) } } } }
                } }
                @if run.has_estimate { p.facts { (ESTIMATE_NOTE) "." } }
            }
            @if diff.is_same() { p { "The two have the same words." } } @else { (markup::diff(&diff)) }
        })
    }

    pub(super) fn diff_page(&self, pair: &[Listing; 2]) -> Result<(), Diagnostic> {
        self.write_page(
            &diff_address(pair),
            &diff_title(pair),
            self.comparison(pair, &Cue::default())?,
        )
    }

    /// The entry that `ID` or `ID@VERSION` names, unless it is hidden.
    fn shown_entry(&self, name: &str) -> Option<Entry> {
        self.archive.locate(name).ok().map(|(entry, _)| entry).filter(|entry| !entry.hidden)
    }

    /// The numbers of the steps that have a page: those that show nothing hidden or unpublished.
    pub(super) fn steps_of(&self, tour: &Tour) -> Vec<usize> {
        let is_published = |name: &String| self.archive.resolve(name).is_ok();
        let has_page = |view: &View| match view {
            _ if self.archive.hidden_entry_in(view).is_some() => false,
            View::Entry(name) => is_published(name),
            View::Diff(old, new) => is_published(old) && is_published(new),
            View::Race(name) => self.archive.race(name).is_ok(),
            View::Gallery | View::Lineage => true,
            View::Tour(..) => false,
        };
        (1..=tour.steps.len()).filter(|number| has_page(&tour.steps[number - 1].view)).collect()
    }

    /// `place` is an index into `steps`, which [`Site::steps_of`] gave.
    pub(super) fn tour_page(
        &self,
        tour: &Tour,
        steps: &[usize],
        place: usize,
    ) -> Result<(), Diagnostic> {
        let step = &tour.steps[steps[place] - 1];
        let resolve = |name| self.archive.resolve(name);
        let view = match &step.view {
            View::Entry(name) => {
                let listing = resolve(name)?;
                let Exhibit { stage, source, .. } = self.exhibit(&listing, &step.cue)?;
                html! {
                    h2 { a href=(address::entry(&listing.entry.id)) { (listing.entry.title) } }
                    (standing(&listing))
                    div.exhibit { (stage) (source) }
                }
            }
            View::Race(name) => self.contest(&self.archive.race(name)?, &step.cue)?,
            View::Diff(old, new) => self.comparison(&[resolve(old)?, resolve(new)?], &step.cue)?,
            View::Lineage if self.has_lineage => {
                html! { p { a href=(address::LINEAGE) { "See which routines the programs share" } } }
            }
            _ => html! { p { a href=(address::INDEX) { "See all the programs" } } },
        };
        let address_of = |place: usize| Some(address::tour(&tour.id, *steps.get(place)?));
        let body = html! {
            (self.label(&step.text)?)
            nav.row.steps aria-label="Steps of the tour" {
                @if let Some(previous) = place.checked_sub(1).and_then(address_of) { a href=(previous) rel="prev" { "‹ Back" } }
                @match address_of(place + 1) {
                    Some(next) => a href=(next) rel="next" { "Next ›" },
                    None => a href=(address::INDEX) { "End of the tour" },
                }
                span.facts { (tour.title) ", step " (place + 1) " of " (steps.len()) }
            }
            (view)
        };
        self.write_page(&address::tour(&tour.id, steps[place]), &step.title, body)
    }
}

fn standing(listing: &Listing) -> Markup {
    html! {
        p.standing { "Version shown: " span #standing { (listing.standing()) } }
        @if let Some(notice) = listing.compiled_notice() { p.problem { "Note: " (notice.message) "." } }
    }
}

pub(super) fn diff_address([old, new]: &[Listing; 2]) -> String {
    address::diff(&old.entry.id, &new.entry.id)
}

fn diff_title([old, new]: &[Listing; 2]) -> String {
    format!("{} against {}", old.entry.title, new.entry.title)
}
