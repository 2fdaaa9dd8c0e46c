//! The commands and their options. The doc comments are the help text.

use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use octant_archive::{Overrides, TimeOfDay, View};
use octant_machine::PeriodTime;
use octant_player::{KioskLoop, TIME_LIMIT};

use crate::export::StillStyle;

static TIME_LIMIT_TEXT: LazyLock<String> = LazyLock::new(|| TIME_LIMIT.as_secs_f64().to_string());

/// A desktop exhibit for old graphics source code. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "octant", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArgs,
    /// Use this folder, manifest or file in place of the built-in exhibit
    #[arg(long, global = true, value_name = "PATH")]
    pub archive: Option<PathBuf>,
}

#[derive(Args)]
pub struct WindowArgs {
    /// A folder, manifest or single listing to exhibit
    pub path: Option<PathBuf>,
    /// What to show: an entry's id, race:ID, diff:A,B, tour:ID, gallery or lineage
    #[arg(long)]
    pub view: Option<View>,
    /// Draw the view once it has played to its end, save it as a PNG and exit
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// For --screenshot: stop the clock at this period time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "screenshot")]
    pub at: Option<PeriodTime>,
    /// The window's size, such as 1920x1080
    #[arg(long, value_parser = size)]
    pub size: Option<(u32, u32)>,
    /// Full screen, with the tours on a loop. Ctrl+Alt+Q quits
    #[arg(long)]
    pub kiosk: bool,
    /// For --kiosk: how long after the last touch or key the tours resume
    #[arg(long, value_name = "SECONDS", default_value_t = KioskLoop::USUAL_IDLE, requires = "kiosk")]
    pub idle: u32,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the entries, races and tours
    List {
        #[arg(long)]
        json: bool,
    },
    /// Run a program without a window, and print what it prints
    Run(RunArgs),
    /// Race programs and print the scoreboard
    Race(RaceArgs),
    /// Compare two listings. Exits 0 if they are the same, 1 if not, 2 on trouble
    Diff(DiffArgs),
    /// Show which files share which routines
    Lineage {
        #[arg(long)]
        json: bool,
    },
    /// Attach listings from files, saved articles or disk images to their entries
    Import(ImportArgs),
    /// List the stored versions that have no entry here, or attach them to one
    Attach(AttachArgs),
    /// Print a scanned listing with its scanning errors mended, and the reasons on standard error
    Repair {
        #[arg(value_parser = name())]
        file: String,
    },
    /// Print the fingerprint by which a manifest can know each listing in a file
    Fingerprint { file: PathBuf },
    /// Write a manifest for a folder of programs
    Init { dir: PathBuf },
    /// Report every problem of an exhibit. Exits 1 if there are errors
    Check { path: Option<PathBuf> },
    /// Try every program, and sort them by what they do
    Survey(SurveyArgs),
    /// Save a picture, an animation, a scoreboard, or the whole exhibit as web pages
    Export(ExportArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// How programs are set up.
#[derive(Args)]
pub struct SetupArgs {
    /// Give a parameter another value, such as radius=30
    #[arg(long, value_name = "PARAMETER=VALUE", value_parser = setting)]
    pub set: Vec<(String, f64)>,
    /// The PC to estimate times for: 8088, 286, 386sx, 386dx, 486sx or 486dx2
    #[arg(long)]
    pub model: Option<String>,
    /// Decides the Atari's random numbers
    #[arg(long)]
    pub seed: Option<u32>,
    /// What the PC's clock reads at the start, which decides `Randomize`. Noon by default
    #[arg(long, value_name = "HH:MM:SS", value_parser = |text: &str| TimeOfDay::try_from(text.to_owned()))]
    pub time_of_day: Option<TimeOfDay>,
}

impl SetupArgs {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            values: self.set.iter().cloned().collect(),
            model: self.model.clone(),
            seed: self.seed,
            time_of_day: self.time_of_day.map(|time| time.0),
            ..Overrides::default()
        }
    }
}

#[derive(Args)]
pub struct RunArgs {
    /// An entry's id, ID@VERSION, or a file
    #[arg(value_name = "ID|FILE", value_parser = name())]
    pub program: String,
    /// Stop after this much period time
    #[arg(long, value_name = "N", default_value = TIME_LIMIT_TEXT.as_str(), value_parser = seconds)]
    pub seconds: PeriodTime,
    /// Keys to type as the program asks for them. \n is Enter, \e Escape, \t Tab, \\ a backslash
    #[arg(long, value_name = "TEXT", default_value = "", value_parser = keys, allow_hyphen_values = true)]
    pub keys: String,
    #[command(flatten)]
    pub setup: SetupArgs,
    /// Put a file into memory first, assembled if it ends in .asm. The address is 28672, 0x7000 or $7000
    #[arg(long, value_name = "FILE@ADDRESS", value_parser = placement)]
    pub load: Vec<(PathBuf, u32)>,
    /// Save the picture in colour
    #[arg(long, value_name = "F")]
    pub png: Option<PathBuf>,
    /// Save the last graphics picture with its pixel values as greys
    #[arg(long, value_name = "F")]
    pub indices: Option<PathBuf>,
    /// Save the sound, as 16-bit PCM at 48 kHz
    #[arg(long, value_name = "F")]
    pub wav: Option<PathBuf>,
    /// Save how the run ended, its times and its counters as JSON
    #[arg(long, value_name = "F")]
    pub report: Option<PathBuf>,
}

#[derive(Args)]
pub struct RaceArgs {
    /// A race's id, or two to eight entries or files
    #[arg(required = true, value_name = "ID|ENTRY", value_parser = name())]
    pub names: Vec<String>,
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    #[arg(long)]
    pub csv: bool,
    /// Stop a lane after this much period time
    #[arg(long, value_name = "N", default_value = TIME_LIMIT_TEXT.as_str(), value_parser = seconds)]
    pub seconds: PeriodTime,
    #[command(flatten)]
    pub setup: SetupArgs,
}

#[derive(Args)]
pub struct DiffArgs {
    /// An entry's id, ID@VERSION, or a file
    #[arg(value_name = "A", value_parser = name())]
    pub old: String,
    #[arg(value_name = "B", value_parser = name())]
    pub new: String,
    /// Count layout, letter case and line numbers too, and print a patch that turns A into B
    #[arg(long, visible_alias = "patch")]
    pub exact: bool,
}

#[derive(Args)]
pub struct ImportArgs {
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Attach the one listing given to this entry
    #[arg(long = "as", value_name = "ID", conflicts_with = "into")]
    pub entry: Option<String>,
    /// Write the listings into this folder instead
    #[arg(long, value_name = "DIR")]
    pub into: Option<PathBuf>,
}

#[derive(Args)]
pub struct SurveyArgs {
    /// A folder, manifest or container
    pub path: Option<PathBuf>,
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    #[arg(long)]
    pub csv: bool,
}

#[derive(Args)]
pub struct AttachArgs {
    /// As `octant attach` alone, `list` and `check` print it
    #[arg(requires = "entry")]
    pub key: Option<String>,
    /// The entry that they are versions of
    #[arg(long = "as", value_name = "ID", requires = "key")]
    pub entry: Option<String>,
}

#[derive(Args)]
pub struct ExportArgs {
    /// An entry, a file or a race. Without one, the whole exhibit
    #[arg(value_name = "ID|RACE", value_parser = name())]
    pub subject: Option<String>,
    /// .png, .gif or .wav for an entry; .gif, .csv or .json for a race; a folder for the exhibit
    #[arg(long, value_name = "F")]
    pub out: PathBuf,
    /// For the exhibit: publish imported originals too. They are other people's text
    #[arg(long, conflicts_with = "subject")]
    pub with_imports: bool,
    /// For the exhibit: publish your edits too
    #[arg(long, conflicts_with = "subject")]
    pub with_edits: bool,
    /// How a PNG looks
    #[arg(long, value_enum, default_value_t)]
    pub style: StillStyle,
    /// Stop a program after this much period time. By default, one that never stops is caught at its thumbnail's moment
    #[arg(long, value_name = "N", value_parser = seconds)]
    pub seconds: Option<PeriodTime>,
    #[command(flatten)]
    pub setup: SetupArgs,
}

/// An entry's id or a file's path, which need not be UTF-8.
fn name() -> impl TypedValueParser<Value = String> {
    OsStringValueParser::new().map(octant_host::path_text)
}

fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number"))
}

fn seconds(text: &str) -> Result<PeriodTime, String> {
    match number(text)? {
        ..0.0 => Err("a time cannot be negative".to_owned()),
        seconds => Ok(PeriodTime::from_secs_f64(seconds)),
    }
}

fn setting(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("write it as radius=30")?;
    Ok((name.trim().to_lowercase(), number(value)?))
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |side: &str| side.parse().ok().filter(|pixels| (320..=8192).contains(pixels));
    let size =
        text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| "write it as 1920x1080, each from 320 to 8192".to_owned())
}

fn placement(text: &str) -> Result<(PathBuf, u32), String> {
    let (file, address) = text.rsplit_once('@').ok_or("write it as code.bin@0x7000")?;
    let parsed = match ["0x", "0X", "$"].iter().find_map(|prefix| address.strip_prefix(prefix)) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => address.parse(),
    };
    Ok((file.into(), parsed.map_err(|_| format!("`{address}` is not an address"))?))
}

fn keys(text: &str) -> Result<String, String> {
    let unescape = |part: &str| {
        part.replace("\\n", "\n").replace("\\r", "\n").replace("\\t", "\t").replace("\\e", "\u{1b}")
    };
    Ok(text.split("\\\\").map(unescape).collect::<Vec<_>>().join("\\"))
}
