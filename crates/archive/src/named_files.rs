//! The files that a program names in its source, which it may open only after a key or a menu.
//!
//! A constant counts only if it can reach a statement that opens a file to read it. One that is
//! printed, or under which a file is created, must not publish a donor's file of that name.

use std::collections::{BTreeSet, HashSet};

use octant_machine::{FileIndex, Folder, LexemeKind, Source};

use crate::{Language, UsedFiles};

/// A name is followed through this many variables and routines at least.
const HOPS: usize = 6;
/// How many statements after `Assign` the file's first use is looked for.
const REACH: usize = 50;

#[derive(Default)]
struct Statement {
    /// In lower case, but for string constants, which are without their quotes.
    words: Vec<(LexemeKind, String)>,
    /// The routine in whose declarations or body it stands.
    routine: Option<String>,
}

impl Statement {
    fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", |(_, word)| word)
    }

    fn of_kind(&self, wanted: LexemeKind) -> impl Iterator<Item = &str> {
        self.words.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, word)| word.as_str())
    }
}

fn words(source: &Source, language: Language) -> impl Iterator<Item = (LexemeKind, String)> {
    let lexemes = language.lexemes(source.text()).into_iter();
    let code = lexemes.filter(|it| !matches!(it.kind, LexemeKind::Comment | LexemeKind::Directive));
    code.map(|lexeme| {
        let text = &source.text()[lexeme.span.range()];
        let is_text = lexeme.kind == LexemeKind::Text;
        let word =
            if is_text { text.trim_matches(['\'', '"']).to_owned() } else { text.to_lowercase() };
        (lexeme.kind, word)
    })
}

fn basic_names(source: &Source) -> Vec<String> {
    let mut statements = vec![Statement::default()];
    for (kind, word) in words(source, Language::AtariBasic) {
        let ends = kind == LexemeKind::LineNumber
            || kind != LexemeKind::Text && matches!(&*word, ":" | "then" | "let");
        match statements.last_mut() {
            Some(last) if !ends => last.words.push((kind, word)),
            _ => statements.push(Statement::default()),
        }
    }
    let reads = |statement: &&Statement| match statement.word(0) {
        "open" | "o." => statement
            .words
            .split(|(_, word)| word == ",")
            .nth(1)
            .is_some_and(|mode| mode.first().is_none_or(|(_, mode)| mode != "8")),
        "run" | "ru." | "load" | "lo." | "enter" | "e." => true,
        variable => variable.ends_with('$'),
    };
    let constants = statements.iter().filter(reads).flat_map(|it| it.of_kind(LexemeKind::Text));
    constants
        .filter(|name| name.starts_with("D:") || name.starts_with("D1:"))
        .map(str::to_owned)
        .collect()
}

/// A program and its units, as far as their lexemes tell.
#[derive(Default)]
struct Pascal {
    statements: Vec<Statement>,
    /// Each routine's parameters and variables.
    locals: HashSet<(String, String)>,
}

impl Pascal {
    fn add(&mut self, source: &Source) {
        let (mut routine, mut depth, mut is_heading) = (None::<String>, 0_usize, false);
        self.statements.push(Statement::default());
        for (kind, word) in words(source, Language::Pascal) {
            match if kind == LexemeKind::Text { "" } else { &word } {
                "procedure" | "function" => (is_heading, routine) = (true, None),
                "begin" | "asm" => depth += 1,
                "case" if depth > 0 => depth += 1,
                "end" if depth > 1 => depth -= 1,
                "end" | "implementation" if depth == 1 || word != "end" => {
                    (depth, routine) = (0, None)
                }
                ";" | "(" | ":" => is_heading = false,
                _ => {}
            }
            match &routine {
                // Of a method, the last name.
                _ if is_heading && kind == LexemeKind::Name => routine = Some(word.clone()),
                Some(routine) if depth == 0 && kind == LexemeKind::Name => {
                    _ = self.locals.insert((routine.clone(), word.clone()))
                }
                _ => {}
            }
            let ends = is_heading
                || kind != LexemeKind::Text
                    && matches!(
                        &*word,
                        ";" | "begin"
                            | "end"
                            | "then"
                            | "else"
                            | "do"
                            | "repeat"
                            | "until"
                            | "const"
                            | "var"
                    );
            match self.statements.last_mut() {
                Some(last) if !ends => last.words.push((kind, word)),
                _ => {
                    self.statements.push(Statement { words: Vec::new(), routine: routine.clone() })
                }
            }
        }
    }

    /// Whether it is an `Assign` whose file is next opened to be read, or an `Exec`.
    fn opens_to_read(&self, index: usize) -> bool {
        let file_of = |statement: &'_ Statement, calls: &[&str]| {
            let at = (0..statement.words.len()).find(|&at| calls.contains(&statement.word(at)))?;
            Some((statement.word(at).to_owned(), statement.word(at + 2).to_owned()))
        };
        match file_of(&self.statements[index], &["assign", "exec"]) {
            Some((call, file)) if call == "assign" => {
                let later = self.statements[index..].iter().take(REACH);
                let mut uses =
                    later.filter_map(|it| file_of(it, &["reset", "append", "rewrite", "erase"]));
                uses.find(|(_, used)| *used == file)
                    .is_some_and(|(call, _)| matches!(&*call, "reset" | "append"))
            }
            call => call.is_some(),
        }
    }

    fn names(&self) -> BTreeSet<String> {
        // What holds a file's name, with the routine to which it belongs; and the routines that take one.
        let (mut holders, mut openers) = (HashSet::new(), HashSet::new());
        let mut opening: Vec<bool> =
            (0..self.statements.len()).map(|index| self.opens_to_read(index)).collect();
        for _ in 0..if opening.contains(&true) { HOPS } else { 0 } {
            for (statement, opens) in self.statements.iter().zip(&mut opening) {
                let holder = |name: &str| {
                    let is_own = |routine: &&String| {
                        self.locals.contains(&((*routine).clone(), name.to_owned()))
                    };
                    (statement.routine.as_ref().filter(is_own), name.to_owned())
                };
                let names = || statement.of_kind(LexemeKind::Name);
                let is_set = matches!(statement.word(1), ":=" | "=" | ":" | "[");
                *opens |= !holders.is_empty()
                    && (names().any(|name| openers.contains(name))
                        || is_set && holders.contains(&holder(statement.word(0))));
                for (routine, name) in names().filter(|_| *opens).map(holder) {
                    openers.extend(routine.map(String::as_str));
                    holders.insert((routine, name));
                }
            }
        }
        let statements = self.statements.iter().zip(opening).filter(|(_, opens)| *opens);
        statements.flat_map(|(it, _)| it.of_kind(LexemeKind::Text)).map(str::to_owned).collect()
    }
}

impl UsedFiles {
    /// Reads them as the program would, and so also those that its units and the programs that it
    /// chains to name. A hidden entry's file is not taken on a guess.
    pub(crate) fn read_named_files(&self) {
        let (home, archive) = (self.folder.home(), self.main_entry().archive());
        let take = |name: &str, is_reached: &dyn Fn(&String) -> bool| {
            let is_hidden =
                |path: &String| archive.all_entries().any(|it| it.hidden && it.file == *path);
            let path = self
                .folder
                .candidates(name, home)
                .next()
                .filter(|path| is_reached(path) && !is_hidden(path));
            if let Some(path) = path.filter(|path| self.folder.read_path(path).is_ok()) {
                self.folder.note_search(name, home, Some(&path));
            }
        };
        let mut sources: Vec<_> =
            self.listings.iter().map(|own| (own.language, own.source.clone())).collect();
        let mut seen: BTreeSet<String> =
            self.listings.iter().map(|own| own.entry.file.clone()).collect();
        let mut pascal = Pascal::default();
        loop {
            for path in &self.needed_paths() - &seen {
                if let Ok(bytes) = self.folder.read_path(&path)
                    && let Ok(language) = Language::of(&path, &bytes, None)
                {
                    sources.extend(
                        language.read(&path, &bytes, None).map(|source| (language, source)),
                    );
                }
                seen.insert(path);
            }
            if sources.is_empty() {
                break;
            }
            for (language, source) in sources.drain(..) {
                match language {
                    Language::Pascal => pascal.add(&source),
                    // The Atari's disk is the program's own directory.
                    Language::AtariBasic => basic_names(&source)
                        .iter()
                        .for_each(|name| take(name, &|path| FileIndex::split(path).0 == home)),
                    _ => {}
                }
            }
        }
        pascal.names().iter().for_each(|name| take(name, &|_| true));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pascal_constant_counts_if_it_reaches_a_file_that_is_read() {
        let unit = "unit Maps; interface procedure Load(name: string); implementation
            procedure Load(name: string); var f: File; s: string;
            begin s := name; Assign(f, s); {$I-} Reset(f, 1); case IOResult of 2: Write('LOST.TXT') end end; end.";
        let program = "uses Maps; const Map = 'L2.MAP'; Help = 'HELP.TXT'; All: array[1..2] of string = ('A', 'B');
            procedure Level(n: Integer); begin Load(All[n]) end;
            procedure Centre(s: string); begin WriteLn(s) end;
            var f: Text; s: string; { 'NOTES.TXT' }
            begin Centre('README.TXT'); Centre(Help); s := 'DIARY.TXT'; Level(1);
              if Odd(1) then Load('LEVELS') else Write('C.TXT');
              Assign(f, 'OUT.TXT'); Rewrite(f); Assign(f, Map); Reset(f) end.";
        let mut pascal = Pascal::default();
        [program, unit].into_iter().for_each(|text| pascal.add(&Source::new("", text)));
        assert_eq!(Vec::from_iter(pascal.names()), ["A", "B", "L2.MAP", "LEVELS"]);
    }

    #[test]
    fn a_basic_constant_counts_unless_it_is_shown_or_written() {
        let basic = "10 PRINT \"D:DIARY\":IF A THEN RUN \"D:PART2\"\n20 OPEN #1,8,0,\"D:OUT\":SAVE \"D:X\"\n\
                     30 OPEN #1,4,0,\"D1:MAP\":F$=\"D:FONT\"";
        assert_eq!(basic_names(&Source::new("", basic)), ["D:PART2", "D1:MAP", "D:FONT"]);
    }
}
