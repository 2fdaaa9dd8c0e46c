//! Messages about a place in a file.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// What sort of thing is wrong. Callers match on this, never on a message's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DiagnosticKind {
    /// The source breaks a rule of its language.
    Compile,
    /// A unit, include or other file that the program names is not in the archive.
    MissingFile,
    /// A unit, an include, machine code or data: nothing that runs on its own.
    NotAProgram,
    /// Source in a language that Octant does not run.
    OtherLanguage,
    /// The program stopped with an error of its own.
    Runtime,
    /// The program needs something of the real machine that is not emulated.
    Unsupported,
    /// A file is corrupt, misread by a scanner, or not what its checksum says.
    Damaged,
    /// The input is past one of the stated limits.
    Limit,
    /// A manifest is malformed or contradicts its archive.
    Manifest,
    /// No entry, version, race, tour, parameter or model has the name.
    UnknownName,
    /// A request that cannot be met as it was made.
    Usage,
    /// Writing would replace a file that must be kept.
    Protected,
    /// Reading, writing or encoding failed.
    Io,
    /// The host lacks something, such as a display or a graphics driver.
    Host,
}

/// What is wrong, where, and what to do next. It displays as the line with a caret under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub kind: DiagnosticKind,
    pub message: String,
    /// `None` when no line is to blame; the message then names the file.
    pub place: Option<Box<(Source, Span)>>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, kind, message: message.into(), place: None, help: None }
    }

    pub fn warning(kind: DiagnosticKind, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, message) }
    }

    pub fn at(self, source: &Source, span: Span) -> Self {
        Self { place: Some(Box::new((source.clone(), span))), ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The line of the file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_deref().map(|(source, span)| source.line_of(span.start))
    }

    /// One line: `file:line: message`.
    pub fn brief(&self) -> String {
        match self.place.as_deref() {
            Some((source, span)) => {
                format!("{}:{}: {}", source.name(), source.line_of(span.start), self.message)
            }
            None => self.message.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some((source, span)) = self.place.as_deref() {
            // Only the first line of a span is shown, so that a message stays short.
            let line = source.line_of(span.start);
            let whole = source.line_span(line);
            let text = &source.text()[whole.range()];
            let column =
                |at: u32| text.floor_char_boundary(at.saturating_sub(whole.start) as usize);
            let marked = column(span.start)..column(span.end.max(span.start));
            let snippet = Snippet::source(text).path(source.name()).line_start(line);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(marked)));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        f.write_str(&Renderer::plain().term_width(100).render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn shows_file_line_cause_and_caret() {
        let source = Source::new("A.PAS", "begin\n  x := 1\nend.\n");
        let error = Diagnostic::error(DiagnosticKind::Compile, "unknown identifier `x`")
            .at(&source, (8..9).into());
        assert_eq!(error.brief(), "A.PAS:2: unknown identifier `x`");
        let shown = error.to_string();
        assert!(shown.contains("A.PAS:2:3"), "{shown}");
        assert!(shown.contains("2 |   x := 1\n  |   ^"), "{shown}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(38),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_span_of_any_text_can_be_shown(
            text in "[a é░\t\n\u{1}]{0,300}", start in 0..700u32, end in 0..700u32,
        ) {
            let error = Diagnostic::error(DiagnosticKind::Compile, "cause").at(&Source::new("f", &text), Span { start, end });
            prop_assert!(error.to_string().contains("cause"));
        }
    }
}
