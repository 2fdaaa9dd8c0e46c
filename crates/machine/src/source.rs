//! Source text, and the places in it that a running program can be at.

use std::ops::Range;
use std::sync::Arc;

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.start) }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// One file's text, decoded and with `\n` line ends. Cheap to clone.
#[derive(Clone, Debug, Eq)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
    line_starts: Arc<[u32]>,
    tokenised: Option<Arc<[u8]>>,
}

/// Two sources are equal if they read the same.
impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.text) == (&other.name, &other.text)
    }
}

impl Source {
    /// `name` is what messages call the file.
    pub fn new(name: &str, text: &str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts =
            std::iter::once(0).chain(after_breaks.filter(|&at| (at as usize) < text.len()));
        let line_starts = line_starts.collect();
        Self { name: name.into(), text: text.into(), line_starts, tokenised: None }
    }

    /// Attaches the tokenised file that the text was listed from. Lines that still read as they
    /// were listed then run as they are stored, which is not always as they would be if typed.
    pub fn listed_from(self, file: impl Into<Arc<[u8]>>) -> Self {
        Self { tokenised: Some(file.into()), ..self }
    }

    /// Marks this text as a changed version of another, whose tokenised file it takes over.
    pub fn edited_from(self, original: &Self) -> Self {
        Self { tokenised: original.tokenised.clone(), ..self }
    }

    pub fn tokenised(&self) -> Option<&[u8]> {
        self.tokenised.as_deref()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The line that holds a byte, counted from 1.
    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// A line counted from 1, without its line end.
    pub fn line_span(&self, line: usize) -> Span {
        let start_of = |index: usize| {
            self.line_starts.get(index).map_or(self.text.len(), |&start| start as usize)
        };
        let start = start_of(line.saturating_sub(1));
        let length = self.text[start..start_of(line)].trim_end_matches('\n').len();
        (start..start + length).into()
    }
}

/// An index into [`SourceMap::files`]. The main program is file 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileId(pub u16);

/// An index into [`SourceMap::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SiteId(pub u32);

/// A statement, or one instruction of assembly source. For `if` and loops it is the heading only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub file: FileId,
    pub span: Span,
}

/// Every file of a program (its units, includes and assembly too) and every statement in them.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    pub files: Vec<Source>,
    pub sites: Vec<Site>,
}

impl SourceMap {
    pub fn add_file(&mut self, source: Source) -> FileId {
        self.files.push(source);
        FileId((self.files.len() - 1) as u16)
    }

    pub fn add_site(&mut self, file: FileId, span: Span) -> SiteId {
        self.sites.push(Site { file, span });
        SiteId((self.sites.len() - 1) as u32)
    }

    pub fn file(&self, id: FileId) -> &Source {
        &self.files[usize::from(id.0)]
    }

    pub fn site(&self, id: SiteId) -> Site {
        self.sites[id.0 as usize]
    }

    /// The first line of a statement.
    pub fn text(&self, id: SiteId) -> &str {
        let site = self.site(id);
        self.file(site.file)
            .text()
            .get(site.span.range())
            .and_then(|text| text.lines().next())
            .unwrap_or("")
    }

    /// The line of its file on which a site begins, counted from 1.
    pub fn line(&self, id: SiteId) -> usize {
        let site = self.site(id);
        self.file(site.file).line_of(site.span.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_lines_by_offset_and_number() {
        let source = Source::new("a.pas", "one\n\nthree\n");
        assert_eq!(source.line_count(), 3);
        assert_eq!([0, 3, 4, 5, 11].map(|at| source.line_of(at)), [1, 1, 2, 3, 3]);
        let lines = [1, 2, 3, 4].map(|line| &source.text()[source.line_span(line).range()]);
        assert_eq!(lines, ["one", "", "three", ""]);
    }
}
