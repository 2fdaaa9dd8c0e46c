//! How a listing becomes a running machine.

use std::sync::Arc;

use octant_machine::{Diagnostic, DiagnosticKind, FileIndex, Machine, PeriodTime, Preload, Setup};

use crate::used_files::ProgramFolder;
use crate::{Cue, Language, Listing, UsedFiles, Values};

/// What one run does differently from the manifest.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub values: Values,
    pub preloads: Vec<Preload>,
    pub model: Option<String>,
    pub seed: Option<u32>,
    pub time_of_day: Option<PeriodTime>,
}

/// A listing, ready to run.
pub struct Program {
    /// With the parameters' values written in.
    pub listing: Listing,
    pub machine: Box<dyn Machine>,
    pub files: UsedFiles,
}

impl Program {
    /// The machine's warnings that are about something wrong.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.machine.warnings().iter().filter(|it| !self.is_note(it)).cloned().collect()
    }

    /// Those that only tell of a choice that the compiler made.
    pub fn notes(&self) -> Vec<String> {
        let notes = self.machine.warnings().iter().filter(|it| self.is_note(it));
        notes.map(|note| note.message.clone()).collect()
    }

    fn is_note(&self, warning: &Diagnostic) -> bool {
        self.listing.language == Language::Pascal && octant_pascal::is_dialect_note(warning)
    }
}

impl Listing {
    /// Compiles the listing into a machine that is about to run it.
    pub fn load(&self, overrides: &Overrides) -> Result<Program, Diagnostic> {
        self.try_load(overrides).0
    }

    /// The same, with the files that were used even if it does not compile.
    pub fn try_load(&self, overrides: &Overrides) -> (Result<Program, Diagnostic>, UsedFiles) {
        let caller = self.entry.called_by.as_ref().map(|id| {
            self.entry.archive().resolve(id).map_err(|problem| self.entry.point_at(problem, id))
        });
        let main = caller.as_ref().and_then(|caller| caller.as_ref().ok()).unwrap_or(self);
        let mut listings = vec![self.clone()];
        listings.extend(caller.iter().flatten().cloned());
        let executable = self.is_compiled().then(|| self.entry.executable()).flatten();
        let home = FileIndex::split(executable.as_ref().unwrap_or(&main.entry.file)).0;
        let files = UsedFiles { folder: Arc::new(ProgramFolder::new(&main.entry, home)), listings };
        let program = match caller {
            None => self.load_with(overrides, None, &files),
            Some(caller) => caller
                .and_then(|caller| caller.load_with(overrides, Some(self), &files))
                .map(|program| Program { listing: self.clone(), ..program }),
        };
        let explain = |problem: Diagnostic| match problem.kind {
            DiagnosticKind::MissingFile => files.explain(problem),
            _ => problem,
        };
        (program.map_err(explain), files)
    }

    /// `callee` takes the place of the preloaded file that it is a version of.
    fn load_with(
        &self,
        overrides: &Overrides,
        callee: Option<&Self>,
        files: &UsedFiles,
    ) -> Result<Program, Diagnostic> {
        let entry = &self.entry;
        let mut preloads = Vec::new();
        for spec in &entry.preload {
            preloads.push(match callee.filter(|callee| callee.entry.file == spec.file) {
                Some(callee) => {
                    Preload::Assembly { source: callee.source.clone(), address: spec.address }
                }
                None => {
                    let bytes = files.folder.note_read(&spec.file, &entry.read(&spec.file)?);
                    preload(&entry.archive().display_name(&spec.file), &bytes, spec.address)?
                }
            });
        }
        preloads.extend(overrides.preloads.iter().cloned());
        let usual = Setup::default();
        let setup = Setup {
            seed: overrides.seed.unwrap_or(entry.seed),
            time_of_day: overrides.time_of_day.unwrap_or(usual.time_of_day),
            model: overrides.model.clone().or_else(|| entry.model.clone()),
            folder: files.folder.clone(),
            code_page: entry.code_page(),
            dialect: entry.dialect,
            charset: entry.charset,
            preloads,
        };
        let listing = self.with_values(&overrides.values)?;
        let machine = match self.language {
            _ if self.is_compiled() => {
                let path = entry.executable().ok_or_else(|| entry.lacks_version("compiled"))?;
                let bytes = files.folder.note_read(&path, &entry.read(&path)?);
                octant_pascal::load_executable(
                    &self.source,
                    FileIndex::split(&path).1,
                    &bytes,
                    &setup,
                )?
            }
            Language::Pascal => octant_pascal::load(&listing.source, &setup)?,
            Language::AtariBasic => octant_atari::load(&listing.source, &setup)?,
            other @ (Language::QBasic | Language::GwBasic | Language::TurboBasicXl) => {
                let message =
                    format!("{} is {other}, which is shown and not run", self.source.name());
                return Err(Diagnostic::error(DiagnosticKind::OtherLanguage, message)
                    .with_help("Octant runs Turbo Pascal and Atari BASIC"));
            }
            Language::Assembly6502 => {
                let name = self.source.name();
                return Err(Diagnostic::error(
                    DiagnosticKind::NotAProgram,
                    format!("{name} is machine code, which BASIC must call"),
                )
                .with_help(format!("try `octant run CALLER.LST --load {name}@ADDRESS`")));
            }
        };
        Ok(Program { listing, machine, files: files.clone() })
    }
}

impl Overrides {
    pub fn of_cue(cue: &Cue) -> Self {
        Self {
            values: cue.set.clone(),
            time_of_day: cue.time_of_day.map(|time| time.0),
            ..Self::default()
        }
    }

    /// Puts a file into memory before the run: assembled if it ends in `.asm`, else as it is.
    pub fn preload(&mut self, name: &str, bytes: &[u8], address: u32) -> Result<(), Diagnostic> {
        preload(name, bytes, address).map(|preload| self.preloads.push(preload))
    }
}

fn preload(name: &str, bytes: &[u8], address: u32) -> Result<Preload, Diagnostic> {
    Ok(match Language::by_extension(name) {
        Some(language @ Language::Assembly6502) => {
            Preload::Assembly { source: language.read(name, bytes, None)?, address }
        }
        _ => Preload::Bytes { name: name.to_owned(), address, bytes: bytes.into() },
    })
}
