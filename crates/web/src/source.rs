//! The source beside a running program: its files, and the marks on their lines.

use maud::{Markup, html};
use octant_archive::{Language, Layout, Listing, Page};
use octant_machine::{Site, SiteId, Source, SourceMap};

use crate::markup::{line_id, listing};
use crate::update::Document;

pub(crate) struct SourceView {
    /// The entry's own, and then those of the program's other files that are the archive's.
    pages: Vec<Page>,
    /// The lines that have a class, by id.
    marks: Vec<(String, &'static str)>,
}

impl SourceView {
    pub fn new(own: &Listing, sources: Option<&SourceMap>) -> Self {
        let archive = own.entry.archive();
        let is_shown = |file: &&Source| {
            let id = file.name().rsplit_once('@').map(|(id, _)| archive.entry(id));
            file.name() != own.source.name()
                && id.map_or_else(|| archive.read(file.name()).is_ok(), |it| it.is_ok())
        };
        let page = |file: &Source| {
            let usual =
                if own.language == Language::Pascal { own.language } else { Language::AtariBasic };
            let language = Language::by_extension(file.name()).unwrap_or(usual);
            Page::new(file, language, Layout::suiting(file, language))
        };
        let others = sources.iter().flat_map(|sources| &sources.files).filter(is_shown).map(page);
        let pages = std::iter::once(own.page(own.suited_layout())).chain(others).collect();
        Self { pages, marks: Vec::new() }
    }

    pub fn markup(&self) -> Markup {
        html! {
            @for (file, page) in self.pages.iter().enumerate() {
                @if file > 0 { h3 { (page.source.name()) } }
                (listing(page, Some(file)))
            }
        }
    }

    /// The id of the line that holds a place, if its file is shown.
    pub fn line_at(&self, source: &Source, offset: u32) -> Option<String> {
        let file = self.pages.iter().position(|page| page.source.name() == source.name())?;
        Some(line_id(file, self.pages[file].line_at(offset)))
    }

    pub fn line_of(&self, sources: &SourceMap, site: SiteId) -> Option<String> {
        let Site { file, span } = sources.site(site);
        self.line_at(sources.file(file), span.start)
    }

    pub fn sites_on(&self, sources: &SourceMap, line: &str) -> Vec<SiteId> {
        let sites = (0..sources.sites.len() as u32).map(SiteId);
        sites.filter(|&site| self.line_of(sources, site).is_some_and(|id| id == line)).collect()
    }

    /// Of two marks on one line, the later wins.
    pub fn mark(&mut self, marks: Vec<(String, &'static str)>, document: &mut Document) {
        if marks != self.marks {
            self.marks.iter().for_each(|(line, _)| document.force(line, "className", ""));
            marks.iter().for_each(|(line, class)| document.force(line, "className", *class));
            self.marks = marks;
        }
    }
}
