//! `octant run`.

use std::time::{Duration, Instant};

use octant_archive::{Listing, Program};
use octant_host::{read_file, write_output};
use octant_machine::{
    Diagnostic, DiagnosticKind, FailureKind, Machine, PeriodTime, Stop, run_unattended_with,
};
use octant_player::{record_wav, stop_name};
use serde_json::{Value, json};

use super::{Context, Outcome, Verdict, print_data, report};
use crate::args::RunArgs;
use crate::terminal::Progress;

pub(super) fn run(context: &Context, args: &RunArgs) -> Outcome {
    let listing = context.listing(&args.program)?;
    let mut overrides = args.setup.overrides();
    for (path, address) in &args.load {
        overrides.preload(&path.display().to_string(), &read_file(path)?, *address)?;
    }
    let started = Instant::now();
    let program = listing.load(&overrides)?;
    let (notes, warnings) = (program.notes(), program.warnings());
    let Program { listing, mut machine, files } = program;
    let progress = Progress::new("running");
    let mut show = |now: PeriodTime| {
        let share = now.as_secs_f64() / args.seconds.as_secs_f64();
        progress.show(share, format_args!("{now} of at most {}", args.seconds));
    };
    let (keys, limit) = (&args.keys, args.seconds);
    let (stop, sound) = match &args.wav {
        Some(path) => record_wav(&mut *machine, keys, limit, &mut show)
            .map(|(stop, wav)| (stop, Some((path, wav))))?,
        None => (
            run_unattended_with(&mut *machine, keys, limit, &mut |machine| show(machine.now())),
            None,
        ),
    };
    drop(progress);
    let host_time = started.elapsed();

    files.taken_elsewhere().iter().for_each(|path| report(format!("note: it took {path}")));
    listing.compiled_notice().iter().for_each(report);
    notes.iter().for_each(|note| report(format!("note: {note}")));
    warnings.iter().for_each(report);
    listing.damage().iter().for_each(report);
    print_data(machine.output())?;
    if let Stop::Failed(failure) = &stop {
        report(files.explain(failure.to_diagnostic(machine.sources())));
    }
    let write = |path, bytes: &[u8]| write_output(path, bytes, &[listing.entry.archive()]);
    if let Some((path, wav)) = sound {
        write(path, &wav)?;
    }
    if let Some(path) = &args.png {
        write(path, &machine.picture_frame().to_cropped_image().to_png()?)?;
    }
    if let Some(path) = &args.report {
        let summary = summary(&listing, &*machine, &stop, host_time);
        write(path, format!("{summary:#}\n").as_bytes())?;
    }
    if let Some(path) = &args.indices {
        match machine.picture() {
            Some(picture) => write(path, &picture.to_png()?)?,
            None => report(Diagnostic::warning(
                DiagnosticKind::Usage,
                format!(
                    "the program showed no graphics mode, so {} was not written",
                    path.display()
                ),
            )),
        }
    }
    Ok(if matches!(stop, Stop::Failed(_)) { Verdict::Negative } else { Verdict::Good })
}

fn summary(listing: &Listing, machine: &dyn Machine, stop: &Stop, host_time: Duration) -> Value {
    let failure = if let Stop::Failed(failure) = stop { Some(failure) } else { None };
    let number = failure.and_then(|failure| match failure.kind {
        FailureKind::Error(number) | FailureKind::Halt(number) => Some(number),
        FailureKind::Unsupported => None,
    });
    let counters = machine.counters();
    json!({
        "id": listing.entry.id,
        "version": listing.version.to_string(),
        "machine": machine.model(),
        "stop": stop_name(stop),
        "error": number,
        "error_line": failure.and_then(|failure| failure.line),
        "message": failure.map(|failure| &failure.message),
        "period_seconds": machine.now().as_secs_f64(),
        "estimated": machine.times_are_estimates(),
        "last_pixel_seconds": (counters.pixels > 0).then(|| counters.last_pixel_at.as_secs_f64()),
        "mode_setting_seconds": counters.mode_setting.as_secs_f64(),
        "published_seconds": listing.published_time().map(|time| time.as_secs_f64()),
        "host_seconds": host_time.as_secs_f64(),
        "counters": {
            "iterations": counters.iterations,
            "square_roots": counters.square_roots,
            "divides": counters.divides,
            "trig_calls": counters.trig_calls,
            "pixels": counters.pixels,
        },
        "palette": machine.colour_registers(),
        "text_screen": machine.text_screen(),
    })
}
