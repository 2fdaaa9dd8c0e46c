//! An exhibit as files for others: stills, animations, tables and a web site.

mod animation;
mod gif_writer;
mod site;
mod still;
mod table;

pub use animation::{race_gif, run_gif};
pub use site::{SiteReport, write_site};
pub use still::{resized, true_aspect};
pub use table::{csv, csv_of, json, text_table};

/// Is told how much of a long export is done, from 0 to 1.
pub type Progress<'a> = &'a (dyn Fn(f32) + Sync);

fn encoding_failed(error: impl std::fmt::Display) -> octant_machine::Diagnostic {
    octant_machine::Diagnostic::error(
        octant_machine::DiagnosticKind::Io,
        format!("cannot encode the export: {error}"),
    )
}
