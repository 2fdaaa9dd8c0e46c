//! What `octant export` and the window's Export menu both do.

use std::path::Path;

use octant_archive::{Archive, Program, Published, Race};
use octant_export::Progress;
use octant_machine::{Diagnostic, DiagnosticKind, Frame, Image, PeriodTime};
use octant_race::{Contestant, Course, Scoreboard};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum StillStyle {
    /// One pixel for each of the machine's
    Raw,
    /// Enlarged, in the shape that the monitor gave it
    #[default]
    Aspect,
    /// Through the CRT shader
    Crt,
}

pub enum Subject {
    Run(Program),
    /// What a screen shows at one moment.
    Still(Frame),
    Race(Race, Vec<Contestant>),
    Exhibit(Archive, Published),
}

pub struct Export<'a> {
    pub path: &'a Path,
    pub style: StillStyle,
    /// How long a program that does not stop is run.
    pub limit: PeriodTime,
    pub progress: Progress<'a>,
}

impl Export<'_> {
    /// The format follows the extension.
    pub fn write(&self, subject: &Subject) -> Result<(), Diagnostic> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let course = |program: &Program| Course::of(&*program.machine, self.limit);
        let board = |lanes| Scoreboard::of(lanes, self.limit);
        let bytes = match (subject, extension.as_str()) {
            (Subject::Exhibit(archive, published), "html") => {
                let folder = self.path.with_extension("");
                return octant_export::write_site(archive, *published, &folder, self.progress);
            }
            (Subject::Exhibit(..), "png" | "gif" | "csv" | "json") => {
                return Err(self.unsuitable(
                    "the whole exhibit is exported as a folder; name an entry or a race",
                ));
            }
            (Subject::Exhibit(archive, published), _) => {
                return octant_export::write_site(archive, *published, self.path, self.progress);
            }
            (Subject::Still(frame), "png") => self.still(frame)?,
            (Subject::Run(program), "png") => self.still(&course(program).frame)?,
            (Subject::Run(program), "gif") => {
                octant_export::run_gif(&*program.machine, &course(program), self.progress)?
            }
            (Subject::Race(_, lanes), "gif") => {
                octant_export::race_gif(lanes, &board(lanes), self.progress)?
            }
            (Subject::Race(_, lanes), "csv") => octant_export::csv(&board(lanes))?,
            (Subject::Race(race, lanes), "json") => {
                format!("{:#}\n", octant_export::json(&race.id, &race.title, &board(lanes))).into()
            }
            (Subject::Still(_), _) => return Err(self.unsuitable("a picture is exported as .png")),
            (Subject::Run(_), _) => {
                return Err(self.unsuitable("a run is exported as .png or .gif"));
            }
            (Subject::Race(..), _) => {
                return Err(self.unsuitable("a race is exported as .gif, .csv or .json"));
            }
        };
        let programs = match subject {
            Subject::Run(program) => vec![program],
            Subject::Race(_, lanes) => lanes.iter().map(|lane| &lane.program).collect(),
            Subject::Still(_) | Subject::Exhibit(..) => Vec::new(),
        };
        let archives: Vec<_> = programs.iter().map(|run| run.listing.entry.archive()).collect();
        octant_host::write_output(self.path, &bytes, &archives)
    }

    fn unsuitable(&self, help: &str) -> Diagnostic {
        Diagnostic::error(
            DiagnosticKind::Usage,
            format!("cannot export this as {}", self.path.display()),
        )
        .with_help(help)
    }

    fn still(&self, frame: &Frame) -> Result<Vec<u8>, Diagnostic> {
        let image = match self.style {
            StillStyle::Raw => frame.to_cropped_image(),
            StillStyle::Aspect => octant_export::true_aspect(frame),
            StillStyle::Crt => through_crt(frame)?,
        };
        image.to_png()
    }
}

#[cfg(feature = "window")]
fn through_crt(frame: &Frame) -> Result<Image, Diagnostic> {
    use octant_crt::{Look, Offscreen, Shot, Zoom};

    /// Four output pixels for each of VGA's 480 scan lines, with the margin around them.
    const HEIGHT: f32 = 2000.0;
    let look = Look::default();
    let size = [HEIGHT * look.aspect(frame).clamp(0.25, 4.0), HEIGHT].map(|pixels| pixels as u32);
    let shot =
        Shot { frame: frame.clone().into(), marked: None, look, zoom: Zoom::default(), size };
    Offscreen::new()?.render(&shot)
}

#[cfg(not(feature = "window"))]
fn through_crt(_: &Frame) -> Result<Image, Diagnostic> {
    Err(crate::cli::built_without_window())
}
