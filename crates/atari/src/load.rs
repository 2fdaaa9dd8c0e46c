//! From a listing and a setup to a machine that is about to RUN.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use octant_machine::{
    Diagnostic, DiagnosticKind, Machine, Preload, Setup, SiteId, Source, SourceMap,
};

use crate::basic::syntax::{self, Fault};
use crate::basic::tables::{self, DIRECT_LINE, Tables};
use crate::basic::tokens::Keyword;
use crate::basic::{Basic, Sites, Tokens};
use crate::hardware::clock::{LINES, USUAL_STARTING_LINE};
use crate::hardware::memory::RAM_END;
use crate::listing::dialect::DialectDetector;
use crate::listing::{self, TextLine};
use crate::machine::Atari;
use crate::os::Os;
use crate::processor::Processor;
use crate::processor::assembler::assemble;

const MODEL: &str = "800xl";
const MOST_WARNINGS: usize = 100;

/// Enters a listing as if it were typed after a cold start. As on the real machine, a line with a
/// syntax error is kept and is error 17 when it is reached; here it also gives a warning. Lines
/// that were listed from a SAVE file, and not changed since, are taken as they were stored.
pub fn load(source: &Source, setup: &Setup) -> Result<Box<dyn Machine>, Diagnostic> {
    load_at_line(source, setup, USUAL_STARTING_LINE)
}

/// As [`load`], with RUN typed when the beam is at another of the frame's 262 lines, counted from
/// the first that can be displayed. That moves the end of a run by up to a frame.
pub fn load_at_line(
    source: &Source,
    setup: &Setup,
    line: usize,
) -> Result<Box<dyn Machine>, Diagnostic> {
    if let Some(model) = setup.model.as_ref().filter(|model| !model.eq_ignore_ascii_case(MODEL)) {
        return Err(Diagnostic::error(
            DiagnosticKind::UnknownName,
            format!("there is no Atari model `{model}`"),
        )
        .with_help(format!("the only one is `{MODEL}`")));
    }
    listing::check_size(source.name(), source.text().len())?;
    let mut sources = SourceMap::default();
    let file = sources.add_file(source.clone());
    let text = listing::Text::new(source.text());
    let saved = source.tokenised().and_then(Tables::from_save_file).unwrap_or_default();
    let listed = listing::list(&saved).unwrap_or_default();
    let unchanged = unchanged_lines(&listed, &saved);
    // A listing does not show the order of the names, or those that are no longer used, and some
    // programs count on both.
    let mut tables = Tables { names: saved.names.clone(), ..Tables::default() };
    let (mut warnings, mut sites) = (Vec::new(), Sites::new());
    let mut dialect = DialectDetector::default();
    for line in &text.lines {
        let parsed = match unchanged.get(&line.codes) {
            Some(tokens) => as_stored(line, tokens),
            None => syntax::parse(&line.keys, &line.codes, &mut tables.names),
        };
        dialect.add(line, &parsed);
        if warnings.len() < MOST_WARNINGS {
            warnings.extend(warning(source, line, &parsed));
        }
        if parsed.number != DIRECT_LINE {
            let spans = parsed.statements.into_iter().map(|range| line.span(range));
            sites.insert(parsed.number, spans.map(|span| sources.add_site(file, span)).collect());
            tables.enter(parsed.number, parsed.tokens);
        }
    }
    warnings.splice(..0, dialect.check(source)?);
    let program = match source.tokenised().filter(|_| listed == source.text()) {
        Some(file) => Tokens::Saved(file),
        None => Tokens::Entered(tables),
    };

    let mut os = Os::new(setup, line % LINES);
    os.any_case = text.is_lower_case;
    let basic = Basic::new(&mut os, program, sites).map_err(|_| {
        Diagnostic::error(
            DiagnosticKind::Limit,
            format!("{} does not fit in the 37 KB that Atari BASIC has", source.name()),
        )
    })?;
    let mut instructions = BTreeMap::new();
    for preload in &setup.preloads {
        put_in_memory(preload, &mut os, &mut sources, &mut instructions)?;
    }
    let processor = Processor::new(instructions);
    Ok(Box::new(Atari {
        os,
        basic,
        processor,
        sources: Arc::new(sources),
        warnings: warnings.into(),
        outcome: None,
    }))
}

/// The tokens of a SAVE file's lines, by how each reads when it is listed.
fn unchanged_lines<'a>(listed: &str, saved: &'a Tables) -> BTreeMap<Vec<u8>, &'a [u8]> {
    let lines = listing::Text::new(listed).lines.into_iter().map(|line| line.codes);
    lines.zip(saved.lines.values().map(Vec::as_slice)).collect()
}

/// A line with the tokens that were saved, which need not be what typing it would give.
fn as_stored(line: &TextLine, tokens: &[u8]) -> syntax::Line {
    let mut parsed = line.parse();
    let keywords: Vec<u8> = tables::statements(tokens).map(|(_, tokens)| tokens[0]).collect();
    if parsed.fault.is_some() || parsed.statements.len() != keywords.len() {
        parsed.statements = statement_ranges(&line.keys, keywords.len());
    }
    let is_bad = keywords.contains(&(Keyword::BadLine as u8));
    let fault = is_bad.then_some(parsed.fault.unwrap_or(Fault::Syntax(0)));
    syntax::Line { number: tables::line_number(tokens), tokens: tokens.to_vec(), fault, ..parsed }
}

/// Where a listed line's statements are, going by its colons and THENs alone.
fn statement_ranges(keys: &[u8], count: usize) -> Vec<Range<usize>> {
    let mut start = keys.iter().position(|&key| key == b' ').map_or(0, |at| at + 1);
    let (mut ranges, mut is_quoted) = (Vec::new(), false);
    for (at, &key) in keys.iter().enumerate() {
        is_quoted ^= key == b'"';
        let ends = key == b':' || keys[..=at].ends_with(b" THEN ");
        if ends && !is_quoted && at > start && ranges.len() + 1 < count {
            ranges.push(start..at);
            start = at + 1;
        }
    }
    ranges.extend((start < keys.len()).then_some(start..keys.len()));
    ranges
}

fn warning(source: &Source, line: &TextLine, parsed: &syntax::Line) -> Option<Diagnostic> {
    let whole = line.span(0..line.keys.len());
    let at =
        |index: usize| line.span(index.min(line.keys.len() - 1)..(index + 1).min(line.keys.len()));
    let number = parsed.number;
    let bad_line = |cause: &str| {
        Diagnostic::warning(
            DiagnosticKind::Compile,
            format!("line {number} {cause}, and is error 17 if it is reached"),
        )
    };
    let foreign = line.first_foreign.map(|index| (index, &source.text()[at(index).range()]));
    Some(match (parsed.fault, foreign) {
        _ if number == DIRECT_LINE => {
            let text = line.keys.trim_ascii();
            let is_harmless =
                matches!(Keyword::starting(text).0, Keyword::Run | Keyword::New | Keyword::Rem)
                    || b";#".contains(&text[0]);
            let left_out = Diagnostic::warning(
                DiagnosticKind::Compile,
                "this line has no number from 0 to 32767, so it is left out",
            );
            (!is_harmless).then(|| left_out.at(source, whole))?
        }
        (Some(Fault::TooLong), _) => bad_line("is too long for Atari BASIC").at(source, whole),
        (Some(Fault::TooManyVariables), _) => {
            bad_line("needs more than the 128 variables that there can be").at(source, whole)
        }
        (Some(Fault::Syntax(_)), Some((index, character))) => {
            bad_line(&format!("has `{character}`, which the Atari lacks")).at(source, at(index))
        }
        (Some(Fault::Syntax(index)), None) => {
            let warning = bad_line("has a syntax error").at(source, at(index));
            match line.keys.get(index) {
                Some(b'a'..=b'z') => {
                    warning.with_help("Atari BASIC takes keywords and names in capitals only")
                }
                _ => warning,
            }
        }
        (None, Some((index, character)))
            if !parsed.words.last()?.range.contains(&index)
                || parsed.words.last()?.kind != octant_machine::LexemeKind::Comment =>
        {
            Diagnostic::warning(
                DiagnosticKind::Compile,
                format!("the Atari has no `{character}`, so `?` takes its place"),
            )
            .at(source, at(index))
        }
        (None, _) => return None,
    })
}

fn put_in_memory(
    preload: &Preload,
    os: &mut Os,
    sources: &mut SourceMap,
    instructions: &mut BTreeMap<u16, SiteId>,
) -> Result<(), Diagnostic> {
    let mut put = |name: &str, address: u32, bytes: &[u8]| {
        if address as usize + bytes.len() > RAM_END.into() {
            let message = format!("{name} does not fit in memory at ${address:04X}");
            return Err(Diagnostic::error(DiagnosticKind::Limit, message)
                .with_help(format!("the Atari's RAM ends at ${:04X}", RAM_END - 1)));
        }
        os.board.memory.put_bytes(address as u16, bytes);
        Ok(())
    };
    match preload {
        Preload::Bytes { name, address, bytes } => put(name, *address, bytes),
        Preload::Assembly { source, address } => {
            listing::check_size(source.name(), source.text().len())?;
            put(source.name(), *address, &[])?;
            let file = sources.add_file(source.clone());
            for piece in assemble(source, *address as u16)? {
                put(source.name(), piece.address.into(), &piece.bytes)?;
                instructions.extend(
                    piece.instruction.map(|span| (piece.address, sources.add_site(file, span))),
                );
            }
            Ok(())
        }
    }
}
