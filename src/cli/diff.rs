//! `octant diff`.

use octant_archive::{Diff, Layout, Listing, Strictness, patch};

use super::{Context, Outcome, Verdict, print_data, report};
use crate::args::DiffArgs;

pub(super) fn run(context: &Context, args: &DiffArgs) -> Outcome {
    let listings = context.listings([args.old.as_str(), args.new.as_str()])?;
    let (old, new) = (&listings[0], &listings[1]);
    let changes = if args.exact {
        patch(old, new)?
    } else {
        let layout = Layout::for_pair(old, new);
        let diff = Diff::new([old.page(layout), new.page(layout)], Strictness::Tokens);
        if diff.is_same() { Vec::new() } else { diff.to_string().into() }
    };
    if changes.is_empty() {
        return Ok(Verdict::Good);
    }
    Listing::caveat([old, new]).iter().for_each(report);
    print_data(changes).map(|_| Verdict::Negative)
}
