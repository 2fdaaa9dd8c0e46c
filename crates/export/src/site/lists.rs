//! The pages about the whole exhibit: its index, its lineage and its published files.

use std::collections::{BTreeSet, HashMap};

use maud::{Markup, html};
use octant_archive::{Entry, Family, Lineage, Listing, Page, Relation, SearchIndex, Section};
use octant_machine::Diagnostic;
use octant_web::markup::line_id;

use super::pages::diff_address;
use super::poster::Still;
use super::{Site, address};

impl Site<'_> {
    /// `stills` are by the entry's id.
    pub(super) fn index_page(&self, stills: &HashMap<&str, Still>) -> Result<(), Diagnostic> {
        let archive = self.archive;
        let sections = Section::arrange(archive.entries().collect());
        let tours = archive.tours().iter().map(|tour| (tour, self.steps_of(tour)));
        let tours: Vec<_> = tours.filter(|(_, steps)| !steps.is_empty()).collect();
        let body = html! {
            (self.label(archive.label())?)
            div.columns {
                @if !tours.is_empty() {
                    section { h2 { "Tours" } ul.links { @for (tour, steps) in &tours { li { a href=(address::tour(&tour.id, steps[0])) { (tour.title) } } } } }
                }
                @if !archive.races().is_empty() {
                    section { h2 { "Races" } ul.links { @for race in archive.races() { li { a href=(address::race(&race.id)) { (race.title) } } } } }
                }
            }
            div #searching role="search" hidden {
                label.field { "Search titles, labels and source" input #search type="search" data-words=(address::SEARCH); }
                p #found .facts role="status" {}
            }
            @for section in &sections {
                section.group {
                    h2 {
                        (section.name())
                        @if let Some(years) = section.years.as_ref().filter(|_| !section.title.is_empty()) { " " span.facts { (years) } }
                    }
                    ul.gallery { @for entry in &section.entries { (card(entry, stills.get(entry.id.as_str()))) } }
                }
            }
        };
        self.write_page(address::INDEX, archive.title(), body)?;

        // A word of a query lies within one word of the text, so each is needed only once.
        let index = SearchIndex::of(archive, self.worker);
        let words = index.texts().filter(|(entry, _)| !entry.hidden).map(|(entry, text)| {
            let words: BTreeSet<&str> = text.split_whitespace().collect();
            (address::entry(&entry.id), Vec::from_iter(words).join(" ").into())
        });
        self.folder.write(
            address::SEARCH,
            serde_json::Value::Object(words.collect()).to_string().as_bytes(),
        )
    }

    pub(super) fn lineage_page(
        &self,
        lineage: &Lineage,
        diffs: &[[Listing; 2]],
    ) -> Result<(), Diagnostic> {
        let diffs: BTreeSet<String> = diffs.iter().map(diff_address).collect();
        let members = || lineage.families.iter().flat_map(|family| &family.members);
        let shown: BTreeSet<usize> = members().map(|member| member.file).collect();
        let page =
            |&file: &usize| (file, lineage.files[file].page(lineage.files[file].suited_layout()));
        let pages: HashMap<usize, Page> = shown.iter().map(page).collect();
        let body = html! {
            p { "The routines that are in more than one file, computed from the sources. The files are in date order." }
            @if let Some(caveat) = Listing::caveat(shown.iter().map(|&file| &lineage.files[file])) { p.standing { (caveat) } }
            @for (place, family) in lineage.families.iter().enumerate() {
                details open[place == 0] {
                    summary { code { (family.name) } " " span.facts { (family.summary()) } }
                    (members_of(family, lineage, &pages, &diffs))
                }
            }
            @if !self.archive.documented_lineage().is_empty() {
                h2 { "Documented" }
                (self.label(self.archive.documented_lineage())?)
            }
        };
        self.write_page(address::LINEAGE, "Lineage", body)
    }

    pub(super) fn files_page(&self) -> Result<(), Diagnostic> {
        let body = html! {
            p { "These are all the files of the archive that this site holds." }
            ul.links {
                @for (name, key) in self.published().iter() {
                    @let file_name = name.rsplit('/').next();
                    li { @if let Some(key) = key { a href=(address::content(key)) download=[file_name] { (name) } } @else { (name) } }
                }
            }
        };
        self.write_page(address::FILES, "Published files", body)
    }
}

fn card(entry: &Entry, still: Option<&Still>) -> Markup {
    html! {
        li { a href=(address::entry(&entry.id)) {
            span.screen {
                @if let Some(still) = still {
                    img src=(still.address) alt="" loading="lazy" style={ "--aspect: " (still.aspect) };
                } @else {
                    span.facts { (entry.describe_role().as_deref().unwrap_or("It does not run.")) }
                }
            }
            b { (entry.title) }
            @if let Some(date) = &entry.date { " " span.facts { (date.day()) } }
        } }
    }
}

fn members_of(
    family: &Family,
    lineage: &Lineage,
    pages: &HashMap<usize, Page>,
    diffs: &BTreeSet<String>,
) -> Markup {
    html! {
        div.scrolls tabindex="0" role="region" aria-label=(family.name) { table.scores {
            tr { @for heading in ["File", "Date", "Wording", "History"] { th.text scope="col" { (heading) } } }
            @for member in &family.members {
                @let entry = &lineage.files[member.file].entry;
                @let line = line_id(0, pages[&member.file].line_at(member.span.start));
                tr {
                    th.text scope="row" { a href={ (address::entry(&entry.id)) "#" (line) } { (entry.title) } }
                    td.text { @if let Some(date) = &entry.date { (date.day()) } }
                    td.text { (member.variant + 1) }
                    td.text { @match member.relation {
                        Relation::First => "The first",
                        Relation::SameAs(file) => { "As in " (lineage.files[file].entry.title) }
                        Relation::ChangedFrom(file) => {
                            @let earlier = &lineage.files[file].entry;
                            @match diffs.get(&address::diff(&earlier.id, &entry.id)) {
                                Some(page) => a href=(page) { "Changed from " (earlier.title) },
                                None => { "Changed from " (earlier.title) }
                            }
                        }
                    } }
                }
            }
        } }
    }
}
