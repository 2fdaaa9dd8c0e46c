//! The files that a program names in its source, which it may open only after a key or a menu.

use std::collections::BTreeSet;

use octant_machine::{FileIndex, Folder, LexemeKind};

use crate::{Language, UsedFiles};

/// A name in such a statement is only shown.
const SHOWING: [&str; 7] = ["write", "writeln", "outtext", "outtextxy", "print", "pr.", "?"];

/// The string constants that are a whole file name.
fn file_names(text: &str, language: Language) -> Vec<&str> {
    let (mut names, mut is_shown, mut is_opened, mut last_end) = (Vec::new(), false, false, 0);
    let is_basic = language != Language::Pascal;
    for lexeme in language.lexemes(text) {
        let word = &text[lexeme.span.range()];
        let is_one_of = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(word));
        let is_new_line = text[last_end..lexeme.span.start as usize].contains('\n');
        let ends = if is_basic { word == ":" || is_new_line } else { is_one_of(&[";", "else"]) };
        if ends {
            (is_shown, is_opened) = (false, false);
        }
        (is_shown, is_opened) =
            (is_shown || is_one_of(&SHOWING), is_opened || is_one_of(&["assign"]));
        last_end = lexeme.span.end as usize;

        let name = word.trim_matches(['\'', '"']);
        let is_on_disk =
            name.split_once(':').is_some_and(|(device, _)| matches!(device, "D" | "D1"));
        let is_name = if is_basic { is_on_disk } else { is_opened || name.contains('.') };
        if lexeme.kind == LexemeKind::Text && is_name && !is_shown {
            names.push(name);
        }
    }
    names
}

impl UsedFiles {
    /// Reads them as the program would, and so also those that its units and the programs that it
    /// chains to name.
    pub(crate) fn read_named_files(&self) {
        let open_named = |text: &str, language| {
            let home = self.folder.home();
            // The Atari's disk is the program's own directory.
            let is_reached =
                |path: &String| language == Language::Pascal || FileIndex::split(path).0 == home;
            for name in file_names(text, language) {
                let path = self.folder.candidates(name, home).next().filter(is_reached);
                let taken = path.filter(|path| self.folder.read_path(path).is_ok());
                self.folder.note_search(name, home, taken.as_deref());
            }
        };
        self.listings.iter().for_each(|own| open_named(own.source.text(), own.language));
        let mut seen: BTreeSet<String> =
            self.listings.iter().map(|own| own.entry.file.clone()).collect();
        loop {
            let unseen = &self.needed_paths() - &seen;
            if unseen.is_empty() {
                return;
            }
            for path in unseen {
                if let Ok(bytes) = self.folder.read_path(&path)
                    && let Ok(language) = Language::of(&path, &bytes, None)
                    && let Ok(source) = language.read(&path, &bytes, None)
                {
                    open_named(source.text(), language);
                }
                seen.insert(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_only_shown_or_mentioned_is_not_taken() {
        let pascal = "const Map = 'L2.MAP'; { 'NOTES.TXT' } begin WriteLn('see', 'DIARY.TXT'); \
                      if Odd(1) then Write('A.TXT') else Assign(f, 'SCORES'); s := 'README' end.";
        assert_eq!(file_names(pascal, Language::Pascal), ["L2.MAP", "SCORES"]);
        let basic =
            "10 PRINT \"A\";\"D:DIARY\":RUN \"D:PART2\"\n20 ? \"D:X\"\n30 OPEN #1,4,0,\"D1:MAP\"";
        assert_eq!(file_names(basic, Language::AtariBasic), ["D:PART2", "D1:MAP"]);
    }
}
