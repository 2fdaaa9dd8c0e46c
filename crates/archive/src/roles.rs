//! What each entry is, and which programs use which files. Both follow from compiling them.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use octant_machine::{Diagnostic, DiagnosticKind, FileIndex, LexemeKind};

use crate::language::extension;
use crate::{Archive, Entry, Executor, Language, Listing, Overrides};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Whether or not it compiles.
    Program,
    Unit,
    Include,
    /// Source that Octant shows and does not run.
    OtherLanguage,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Program => "program",
            Self::Unit => "unit",
            Self::Include => "include",
            Self::OtherLanguage => "other language",
        })
    }
}

/// What came of compiling an entry's own file.
#[derive(Debug)]
pub(crate) struct Compilation {
    pub error: Option<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The units, includes and object files that were taken.
    pub files: BTreeSet<String>,
    pub role: Role,
}

/// For each file, the indices of the entries whose compilation took it.
pub(crate) type Users = HashMap<String, Vec<usize>>;

impl Compilation {
    fn of(entry: &Entry) -> Self {
        let mut result =
            Self { error: None, warnings: Vec::new(), files: BTreeSet::new(), role: Role::Program };
        let own = entry.listing(entry.own_version());
        match &own {
            Ok(own) => {
                let (program, files) = own.try_load(&Overrides::default());
                result.files =
                    files.lookups().into_iter().filter_map(|found| found.taken).collect();
                result.files.remove(&entry.file);
                match program {
                    Ok(program) => result.warnings = program.warnings(),
                    Err(problem) => result.error = Some(problem),
                }
            }
            Err(problem) => result.error = Some(problem.clone()),
        }
        let pascal = own.as_ref().ok().filter(|own| own.language == Language::Pascal);
        let is_known = entry.language().is_ok();
        result.role = match (result.error.as_ref().map(|problem| problem.kind), pascal) {
            (Some(DiagnosticKind::OtherLanguage), _) if is_known => Role::OtherLanguage,
            (Some(DiagnosticKind::NotAProgram), Some(_)) if extension(&entry.file) != "inc" => {
                Role::Unit
            }
            (Some(_), Some(own)) if is_fragment(own) => Role::Include,
            _ => Role::Program,
        };
        result
    }
}

/// Whole declarations or statements, or only directives, with no heading and no main program.
fn is_fragment(listing: &Listing) -> bool {
    let text = listing.source.text();
    let mut lexemes = listing.language.lexemes(text);
    lexemes.retain(|lexeme| !matches!(lexeme.kind, LexemeKind::Comment | LexemeKind::Directive));
    let words: Vec<String> = lexemes.iter().map(|l| text[l.span.range()].to_lowercase()).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_partial = match words[..] {
        [] => text.contains("{$"),
        ["program" | "uses" | "begin", ..] => false,
        [.., last] => last == ";",
    };
    extension(&listing.entry.file) == "inc"
        || (is_partial && !words.windows(2).any(|pair| pair == ["end", "."]))
}

/// What an entry's lexemes tell without compiling it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outline {
    /// In Pascal, and names no other file.
    Program,
    ProgramWithUnits,
    Unit,
    Unknown,
}

impl Outline {
    fn of(entry: &Entry) -> Self {
        let own = entry.listing(entry.own_version()).ok();
        let Some(own) = own.filter(|own| own.language == Language::Pascal) else {
            return Self::Unknown;
        };
        let text = own.source.text();
        let lexemes = own.language.lexemes(text);
        let words = || lexemes.iter().map(|lexeme| (lexeme.kind, &text[lexeme.span.range()]));
        let has = |wanted: &str| words().any(|(_, word)| word.eq_ignore_ascii_case(wanted));
        let may_name_file = words().any(|(kind, word)| {
            kind == LexemeKind::Directive
                && !word.trim_end_matches(['}', '*', ')', ' ']).ends_with(['+', '-'])
        });
        let loads_files = entry.called_by.is_some() || !entry.preload.is_empty();
        if has("unit") {
            Self::Unit
        } else if may_name_file || loads_files || has("external") || is_fragment(&own) {
            Self::Unknown
        } else if has("uses") {
            Self::ProgramWithUnits
        } else {
            Self::Program
        }
    }
}

impl Archive {
    /// Compiles every entry, so that [`Entry::used_by`] has its answers. A window does it in the
    /// background.
    pub fn find_uses(&self, executor: &impl Executor) {
        self.compile_for_uses(self.all_entries().collect(), executor);
    }

    /// The same, but compiles only what can bear on a role or on [`Entry::used_by`]. An entry that
    /// has no [`Entry::known_role`] afterwards is a program.
    pub fn find_roles(&self, executor: &impl Executor) {
        let entries: Vec<Entry> = self.all_entries().collect();
        let outlines = executor.map(&entries, Outline::of);
        let has_units = outlines.contains(&Outline::Unit);
        let matters = |outline| match outline {
            Outline::Program => false,
            Outline::ProgramWithUnits => has_units,
            Outline::Unit | Outline::Unknown => true,
        };
        let chosen = entries.iter().zip(outlines).filter(|(_, outline)| matters(*outline));
        self.compile_for_uses(chosen.map(|(entry, _)| entry.clone()).collect(), executor);
        // What looks like a program may be included by another.
        let used = entries.iter().filter(|entry| entry.users().next().is_some());
        used.for_each(|entry| _ = entry.compilation());
    }

    fn compile_for_uses(&self, entries: Vec<Entry>, executor: &impl Executor) {
        if entries.iter().any(|entry| entry.known_role().is_none()) {
            executor.map(&entries, |entry| _ = entry.compilation());
        }
        if self.derived.users.get().is_some() {
            return;
        }
        let mut users = Users::new();
        for entry in &entries {
            for file in &entry.compilation().files {
                users.entry(file.clone()).or_default().push(entry.index());
            }
        }
        let _ = self.derived.users.set(users);
    }
}

impl Entry {
    pub(crate) fn compilation(&self) -> &Compilation {
        self.archive().derived.compilations[self.index()].get_or_init(|| Compilation::of(self))
    }

    /// The first call compiles the entry. A file that is statements alone is known as an include
    /// only after [`Archive::find_uses`] has found a program that uses it.
    pub fn role(&self) -> Role {
        let own = self.compilation();
        let is_included = own.error.is_some() && self.users().next().is_some();
        if own.role == Role::Program && is_included { Role::Include } else { own.role }
    }

    /// [`Entry::role`] if that needs no compiling any more.
    pub fn known_role(&self) -> Option<Role> {
        self.archive().derived.compilations[self.index()].get().map(|_| self.role())
    }

    /// What the file is, in a sentence, if it is known not to be a program that Octant runs.
    pub fn describe_role(&self) -> Option<String> {
        let what = match self.known_role()? {
            Role::Program => return None,
            Role::OtherLanguage => {
                return Some(format!("{}, which Octant does not run.", self.language().ok()?));
            }
            Role::Unit => "A unit",
            Role::Include => "An include",
        };
        Some(match self.used_by().len() {
            0 => format!("{what}."),
            1 => format!("{what}, used by 1 program."),
            count => format!("{what}, used by {count} programs."),
        })
    }

    /// The units, includes and object files that it is compiled with, by their paths.
    pub fn uses(&self) -> Vec<&str> {
        self.compilation().files.iter().map(String::as_str).collect()
    }

    /// Those of [`Entry::uses`] that do not lie beside it.
    pub fn uses_from_elsewhere(&self) -> Vec<&str> {
        let home = FileIndex::split(&self.file).0;
        self.uses().into_iter().filter(|path| FileIndex::split(path).0 != home).collect()
    }

    /// The programs that are compiled with this file. Empty until [`Archive::find_uses`] has run.
    pub fn used_by(&self) -> Vec<Self> {
        self.users().filter(|user| !user.hidden).collect()
    }

    fn users(&self) -> impl Iterator<Item = Self> {
        let users = self.archive().derived.users.get().and_then(|users| users.get(&self.file));
        users.into_iter().flatten().map(|&index| Self::new(self.archive().clone(), index))
    }
}
