//! What `octant export` and the window's Export menu both do.

use std::path::Path;
use std::sync::Arc;

use octant_archive::{Archive, Program, Published};
use octant_export::{Progress, SiteReport, write_site};
use octant_machine::{Diagnostic, DiagnosticKind, Frame, Image, PeriodTime};
use octant_player::{Lineup, RunResult, Scoreboard, TIME_LIMIT, picture, record_wav};

/// Of a program that never stops, unless another time is given.
const LONGEST_RECORDING: PeriodTime = PeriodTime::from_secs(300);

pub const NO_PLAYER: &str = "this build of Octant has no web player, so the pages show pictures and do not run; \
                             `packaging/web-player` in Octant's source builds it in";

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
    #[cfg_attr(
        not(feature = "window"),
        expect(dead_code, reason = "only a window has a present moment")
    )]
    Still(Arc<Frame>, Archive),
    Race(Arc<Lineup>),
    Exhibit(Archive, Published),
}

pub struct Export<'a> {
    pub path: &'a Path,
    pub style: StillStyle,
    /// How long a program that does not stop is run. `None` leaves that to the player.
    pub limit: Option<PeriodTime>,
    pub progress: Progress<'a>,
}

impl Export<'_> {
    /// The format follows the extension. Only a site has a report.
    pub fn write(&self, subject: &Subject) -> Result<Option<SiteReport>, Diagnostic> {
        let extension = self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let worker = &crate::host::BLOCKING.worker();
        let result = |program: &Program| match self.limit {
            Some(limit) => RunResult::of(&*program.machine, limit, worker),
            None => picture(program, worker),
        };
        let board = |lineup| Scoreboard::of(lineup, self.limit.unwrap_or(TIME_LIMIT), worker);
        let bytes = match (subject, extension.as_str()) {
            (Subject::Exhibit(..), "png" | "gif" | "wav" | "csv" | "json") => {
                return Err(self.unsuitable(
                    "the whole exhibit is exported as a folder; name an entry or a race",
                ));
            }
            (Subject::Exhibit(archive, published), _) => {
                let is_page = extension == "html";
                let folder = if is_page { &self.path.with_extension("") } else { self.path };
                let data = &octant_host::DataFolder::for_user()?;
                return write_site(archive, *published, folder, data, self.progress, worker)
                    .map(Some);
            }
            (Subject::Still(frame, _), "png") => self.still(frame)?,
            (Subject::Run(program), "png") => self.still(&result(program).frame)?,
            (Subject::Run(program), "gif") => octant_export::run_gif(
                &*program.machine,
                &result(program),
                self.limit,
                self.progress,
            )?,
            (Subject::Run(program), "wav") => {
                let limit = self.limit.unwrap_or(LONGEST_RECORDING);
                let mut show = |now: PeriodTime| {
                    (self.progress)((now.as_secs_f64() / limit.as_secs_f64()) as f32)
                };
                record_wav(
                    &mut *program.machine.snapshot(),
                    &program.listing.entry.keys,
                    limit,
                    &mut show,
                )?
                .1
            }
            (Subject::Race(lineup), "gif") => {
                octant_export::race_gif(lineup, &board(lineup), self.progress)?
            }
            (Subject::Race(lineup), "csv") => octant_export::csv(&board(lineup))?,
            (Subject::Race(lineup), "json") => {
                format!("{:#}\n", octant_export::json(&lineup.race, &board(lineup))).into()
            }
            (Subject::Still(..), _) => return Err(self.unsuitable("a picture is exported as .png")),
            (Subject::Run(_), _) => {
                return Err(self.unsuitable("a run is exported as .png, .gif or .wav"));
            }
            (Subject::Race(..), _) => {
                return Err(self.unsuitable("a race is exported as .gif, .csv or .json"));
            }
        };
        let archives = match subject {
            Subject::Run(program) => vec![program.listing.entry.archive()],
            Subject::Race(lineup) => {
                lineup.contestants.iter().map(|lane| lane.entry.archive()).collect()
            }
            Subject::Still(_, archive) | Subject::Exhibit(archive, _) => vec![archive],
        };
        octant_host::write_output(self.path, &bytes, &archives).map(|()| None)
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
    use octant_crt::{Look, Offscreen, ScreenImage, Zoom};

    /// Four output pixels for each of VGA's 480 scan lines, with the margin around them.
    const HEIGHT: f32 = 2000.0;
    let look = Look::default();
    let size = [HEIGHT * look.aspect(frame).clamp(0.25, 4.0), HEIGHT].map(|pixels| pixels as u32);
    let screen = ScreenImage {
        frame: frame.clone().into(),
        marked: None,
        look,
        zoom: Zoom::default(),
        size,
    };
    Offscreen::new()?.render(&screen)
}

#[cfg(not(feature = "window"))]
fn through_crt(_: &Frame) -> Result<Image, Diagnostic> {
    Err(crate::host::built_without_window())
}
