//! The whole exhibit as static pages that need no script and no server.

mod markup;

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use maud::{Markup, html};
use octant_archive::{
    Archive, Diff, Entry, Executor, Layout, Listing, Overrides, Published, Race, Strictness,
    VersionKind, is_web_address, pictures_in,
};
use octant_host::OutputFolder;
use octant_machine::{Diagnostic, Stop};
use octant_player::{Lineup, Scoreboard, TIME_LIMIT, Worker, picture};

use self::markup::page;
use crate::{Progress, race_gif, true_aspect};

const STYLE_SHEET: &str = "octant.css";

/// Writes `index.html` and what it links to into `folder`, which must be new, empty or an earlier
/// export. Of the stored versions, only those that `published` asks for are in it.
pub fn write_site(
    archive: &Archive,
    published: Published,
    folder: &Path,
    progress: Progress,
    worker: &Worker,
) -> Result<(), Diagnostic> {
    let archive = &archive.for_publishing(published);
    let folder = OutputFolder::open(folder)?;
    archive.pair_near_copies(worker);
    archive.find_uses(worker);
    let entries: Vec<Entry> = archive.entries().collect();
    let numbers =
        entries.iter().zip(1..).map(|(entry, number)| (entry.id.as_str(), number)).collect();
    let site = Site { archive, folder, numbers, worker };
    site.write(STYLE_SHEET, include_bytes!("../../../../assets/site.css"))?;

    let (done, total) = (AtomicUsize::new(0), entries.len() + archive.races().len());
    let count = || progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / total as f32);
    let has_picture: Vec<bool> = worker
        .map(&entries, |entry| site.entry(entry).inspect(|_| count()))
        .into_iter()
        .collect::<Result<_, _>>()?;
    let races: Vec<(usize, &Race)> = (1..).zip(archive.races()).collect();
    let written =
        worker.map(&races, |&(number, race)| site.race(number, race).inspect(|()| count()));
    written.into_iter().collect::<Result<(), _>>()?;
    site.index(&entries.iter().zip(has_picture).collect::<Vec<_>>())?;
    site.folder.finish()
}

/// Files are named by number, because an id can be any text.
struct Site<'a> {
    archive: &'a Archive,
    folder: OutputFolder,
    numbers: HashMap<&'a str, usize>,
    worker: &'a Worker,
}

impl Site<'_> {
    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.folder.write(name, bytes)
    }

    /// Copies the label's pictures into the site. One that cannot be read shows as its description.
    fn label(&self, text: &str) -> Result<Markup, Diagnostic> {
        let mut pictures = HashMap::new();
        for address in pictures_in(text) {
            if is_web_address(&address) {
                pictures.insert(address.clone(), address);
            } else if let Ok(picture) = self.archive.label_picture(&address) {
                let name = format!("label-{}.{}", picture.checksum(), picture.extension);
                self.write(&name, &picture.bytes)?;
                pictures.insert(address, name);
            }
        }
        Ok(markup::markdown(text, &pictures))
    }

    fn write_page(&self, name: &str, title: &str, body: Markup) -> Result<(), Diagnostic> {
        self.write(name, page(self.archive.title(), title, &body).into_string().as_bytes())
    }

    fn file_of(&self, entry: &Entry, extension: &str) -> String {
        format!("entry-{}.{extension}", self.numbers[entry.id.as_str()])
    }

    fn index(&self, entries: &[(&Entry, bool)]) -> Result<(), Diagnostic> {
        let body = html! {
            (self.label(self.archive.label())?)
            @for group in entries.chunk_by(|a, b| a.0.group == b.0.group) {
                h2 { (group[0].0.group) }
                ul.gallery {
                    @for (entry, has_picture) in group {
                        li { a href=(self.file_of(entry, "html")) {
                            @if *has_picture { img src=(self.file_of(entry, "png")) alt="" loading="lazy"; }
                            (entry.title)
                        } }
                    }
                }
            }
            @if !self.archive.races().is_empty() { h2 { "Races" } }
            ul {
                @for (race, number) in self.archive.races().iter().zip(1..) {
                    li { a href={ "race-" (number) ".html" } { (race.title) } }
                }
            }
        };
        self.write_page("index.html", self.archive.title(), body)
    }

    /// Tells whether the entry has a picture. One that does not load gets a page that says why.
    fn entry(&self, entry: &Entry) -> Result<bool, Diagnostic> {
        let listing = entry.default_listing();
        let program = listing.clone().and_then(|listing| listing.load(&Overrides::default()));
        let run = program.map(|program| (picture(&program, self.worker), program.machine));
        if let Ok((result, _)) = &run {
            let png = true_aspect(&result.frame).to_png()?;
            self.write(&self.file_of(entry, "png"), &png)?;
        }
        let edits = entry.versions().into_iter().filter(|v| v.kind == VersionKind::Edited);
        let edits = edits.filter_map(|version| entry.listing(version).ok());
        let partners =
            entry.comparisons().into_iter().filter_map(|id| self.archive.resolve(id).ok());
        let body = html! {
            p.facts { (entry.facts().join(" · ")) }
            @if let Ok(listing) = &listing { p.standing { "Version shown: " (listing.standing()) } }
            @if let Some(notice) = listing.as_ref().ok().and_then(Listing::compiled_notice) {
                p.problem { "Note: " (notice.message) "." }
            }
            @match &run {
                Ok((result, machine)) => figure {
                    img src=(self.file_of(entry, "png")) alt="What the program draws";
                    figcaption {
                        (machine.model()) ". "
                        @if let Stop::Failed(failure) = &result.stop { "It stops with " (failure.message) "." }
                        @if let Some(time) = result.finish() {
                            "Last pixel after " (time.to_string())
                            @if machine.times_are_estimates() { " (an estimate)" } "."
                        }
                    }
                },
                Err(problem) => @match entry.describe_role() {
                    Some(role) => p {
                        (role)
                        @for user in entry.used_by() { " " a href=(self.file_of(&user, "html")) { (user.title) } }
                    },
                    None => p.problem { "It does not run: " (problem.message) },
                },
            }
            (self.label(&entry.label)?)
            @if let Ok(listing) = &listing {
                h2 { "Source" }
                (markup::source(&listing.page(listing.suited_layout())))
                @for partner in partners { (self.diff(listing, &partner)) }
            }
            @for edit in edits {
                h2 { "Version " (edit.version) }
                (markup::source(&edit.page(edit.suited_layout())))
            }
        };
        self.write_page(&self.file_of(entry, "html"), &entry.title, body)?;
        Ok(run.is_ok())
    }

    fn diff(&self, old: &Listing, new: &Listing) -> Markup {
        let layout = Layout::for_pair(old, new);
        let pages = [old, new].map(|listing| listing.page(layout));
        html! {
            h2 { "Against " a href=(self.file_of(&new.entry, "html")) { (new.entry.title) } }
            @if let Some(caveat) = Listing::caveat([old, new]) { p.standing { (caveat) } }
            (markup::diff(&Diff::new(pages, Strictness::Tokens)))
        }
    }

    fn race(&self, number: usize, race: &Race) -> Result<(), Diagnostic> {
        let result = match Lineup::of(self.archive, race, &Overrides::default()) {
            Ok(lineup) => {
                let board = Scoreboard::of(&lineup, TIME_LIMIT, self.worker);
                let name = format!("race-{number}.gif");
                self.write(&name, &race_gif(&lineup, &board, &|_| {})?)?;
                html! { img.race src=(name) alt="The race"; (markup::scoreboard(&board)) }
            }
            Err(problem) => html! { p.problem { "It does not run: " (problem.message) } },
        };
        self.write_page(
            &format!("race-{number}.html"),
            &race.title,
            html! { (self.label(&race.label)?) (result) },
        )
    }
}
