//! Compiles the editor's text in the background, to mark its first error.

use octant_archive::{Language, Listing, Overrides};
use octant_machine::{DiagnosticKind, Span};
use octant_player::{Draft, Task};

use crate::window::tasks;

pub(super) struct Fault {
    pub message: String,
    /// `None` if it is in another file.
    pub span: Option<Span>,
}

#[derive(Default)]
pub(super) struct Checker {
    /// The text that was last given to the compiler.
    text: String,
    compiling: Option<Task<Option<Fault>>>,
    fault: Option<Fault>,
}

impl Checker {
    /// While the latest text compiles, that of the one before.
    pub fn first_fault(&mut self, draft: &Draft) -> Option<&Fault> {
        if let Some(fault) = Task::finished(&mut self.compiling) {
            self.fault = fault;
        }
        if self.compiling.is_none() && self.text != draft.text() {
            draft.text().clone_into(&mut self.text);
            let listing = draft.listing();
            self.compiling = Some(tasks::COMPUTE.start(move |_| first_fault(&listing)));
        }
        self.fault.as_ref()
    }
}

fn first_fault(listing: &Listing) -> Option<Fault> {
    // BASIC stores a line that it cannot read, so that is a warning.
    let problem = match listing.load(&Overrides::default()) {
        Ok(program) => {
            program.machine.warnings().iter().find(|w| w.kind == DiagnosticKind::Compile)?.clone()
        }
        Err(problem) => problem,
    };
    let place =
        problem.place.as_deref().filter(|(source, _)| source.name() == listing.source.name());
    Some(match place {
        Some((source, span)) => {
            // BASIC's messages name its own line numbers.
            let message = match listing.language {
                Language::AtariBasic => problem.message.clone(),
                _ => format!("Line {}: {}", source.line_of(span.start), problem.message),
            };
            Fault { message, span: Some(*span) }
        }
        None => Fault { message: problem.brief(), span: None },
    })
}
