//! The output against a real sound server, which each test starts for itself with a null sink.
//! Those tests are reported as skipped if `pulseaudio` and `parec` are not installed.
//!
//! The server is found through the environment, so the output is opened in a child process: this
//! program again, with [`PLAYER`] set.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use libtest_mimic::{Arguments, Trial};
use octant_audio::AudioOutput;
use octant_machine::DiagnosticKind;

const PLAYER: &str = "OCTANT_TEST_PLAYER";
const RATE: f64 = octant_sound::SAMPLE_RATE as f64;
const AMPLITUDE: f64 = 16_000.0;
/// The pitches before and after the stop.
const TONES: [f64; 2] = [200.0, 300.0];

/// Plays as the window would: a tone, a pause long enough for the output to sleep, and another
/// tone at half volume.
fn play() {
    let mut output = AudioOutput::open().unwrap_or_else(|error| {
        assert_eq!(error.kind, DiagnosticKind::Host);
        println!("{}", error.message);
        std::process::exit(2)
    });
    for (hertz, volume, pause) in [(TONES[0], 1.0, 1500), (TONES[1], 0.5, 500)] {
        output.set_volume(volume);
        let (start, mut pushed) = (Instant::now(), 0);
        while start.elapsed() < Duration::from_secs(2) {
            sleep(Duration::from_millis(16));
            let due = (start.elapsed().as_secs_f64() * RATE) as u32;
            let wave = |at| (std::f64::consts::TAU * hertz * f64::from(at) / RATE).cos();
            output.push(&Vec::from_iter((pushed..due).map(|at| (AMPLITUDE * wave(at)) as i16)));
            pushed = due;
        }
        output.stop();
        sleep(Duration::from_millis(pause));
    }
}

/// A command that knows of no server, settings or cookie but those in `home`.
fn command(program: impl AsRef<std::ffi::OsStr>, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.env("HOME", home).env("XDG_RUNTIME_DIR", home).stderr(Stdio::null());
    command.env("PULSE_SERVER", format!("unix:{}", home.join("socket").display()));
    command
}

fn run_player(home: &Path) -> Output {
    command(std::env::current_exe().unwrap(), home).env(PLAYER, "1").output().unwrap()
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(30), "the sound server did not start");
        sleep(Duration::from_millis(20));
    }
}

fn start_server(home: &Path, sinks: &[&str]) -> Process {
    let socket = home.join("socket");
    let protocol =
        format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display());
    let mut server = command("pulseaudio", home);
    server.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]);
    server.args(sinks.iter().copied().chain([protocol.as_str()]).flat_map(|module| ["-L", module]));
    let server = Process(server.spawn().unwrap());
    wait_until(|| socket.exists());
    server
}

fn tones_arrive_at_their_pitch_and_volume_without_clicks() {
    let home = tempfile::tempdir().unwrap();
    let (home, sink) =
        (home.path(), "module-null-sink rate=48000 channels=1 format=s16le norewinds=1");
    let (_server, file) = (start_server(home, &[sink]), home.join("heard"));
    let mut recorder = command("parec", home);
    recorder.args(["-d", "null.monitor", "--rate=48000", "--channels=1", "--format=s16le"]);
    recorder.arg("--latency-msec=20").stdout(File::create(&file).unwrap());
    let recorder = Process(recorder.spawn().unwrap());
    wait_until(|| file.metadata().unwrap().len() > 0);
    assert!(run_player(home).status.success());
    drop(recorder);

    let mut bytes = Vec::new();
    File::open(file).unwrap().read_to_end(&mut bytes).unwrap();
    let heard =
        Vec::from_iter(bytes.as_chunks().0.iter().map(|&pair| f64::from(i16::from_le_bytes(pair))));
    // The amplitude of each tone in each tenth of a second.
    let amplitudes = |hertz: f64| {
        heard.as_chunks::<4800>().0.iter().map(move |part| {
            let turn = |at: usize| std::f64::consts::TAU * hertz * at as f64 / RATE;
            let sum = |wave: fn(f64) -> f64| -> f64 {
                part.iter().enumerate().map(|(at, sample)| sample * wave(turn(at))).sum()
            };
            sum(f64::sin).hypot(sum(f64::cos)) / 2400.0
        })
    };
    for (hertz, expected) in TONES.into_iter().zip([AMPLITUDE, AMPLITUDE / 4.0]) {
        let right = amplitudes(hertz).filter(|amplitude| (amplitude / expected - 1.0).abs() < 0.01);
        let tenths = right.count();
        println!("{hertz} Hz was right for {tenths} tenths of a second");
        assert!(tenths >= 5);
    }
    // A busy host can hold the server itself up, which no client can hide. It leaves a gap of
    // zeros in mid-tone, so only the beginnings and ends of long silences are looked at.
    let silences = heard.chunk_by(|one, next| (*one == 0.0) == (*next == 0.0));
    let pieces = Vec::from_iter(silences);
    let mut edges = Vec::new();
    for pair in pieces.windows(2) {
        match pair {
            [silence, sound] if silence[0] == 0.0 && silence.len() > 14_400 => edges.push(sound[0]),
            [sound, silence] if silence[0] == 0.0 && silence.len() > 14_400 => {
                edges.extend(sound.last())
            }
            _ => {}
        }
    }
    assert!(
        edges.len() >= 3 && edges.iter().all(|edge| edge.abs() < AMPLITUDE / 50.0),
        "{edges:?}"
    );
}

fn assert_no_sound(home: &Path, cause: &str) {
    let output = run_player(home);
    let message = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.code() == Some(2) && message.contains(cause), "{message}");
}

fn a_server_without_a_device_is_an_error() {
    let home = tempfile::tempdir().unwrap();
    let _server = start_server(home.path(), &[]);
    assert_no_sound(home.path(), "no device");
}

fn no_server_is_an_error() {
    let cause = "PulseAudio or PipeWire";
    assert_no_sound(tempfile::tempdir().unwrap().path(), cause);
}

fn main() {
    if std::env::var_os(PLAYER).is_some() {
        return play();
    }
    let is_installed = |program| Command::new(program).arg("--version").output().is_ok();
    // Continuous integration installs the server, so there nothing is skipped.
    let has_server =
        ["pulseaudio", "parec"].into_iter().all(is_installed) || std::env::var_os("CI").is_some();
    if !has_server {
        println!("skipping the tests that need pulseaudio and parec");
    }
    let trial = |name: &str, test: fn(), can_run: bool| {
        let run = move || {
            test();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(!can_run)
    };
    let trials = vec![
        trial(
            "tones_arrive_at_their_pitch_and_volume_without_clicks",
            tones_arrive_at_their_pitch_and_volume_without_clicks,
            has_server,
        ),
        trial(
            "a_server_without_a_device_is_an_error",
            a_server_without_a_device_is_an_error,
            has_server,
        ),
        trial("no_server_is_an_error", no_server_is_an_error, true),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
