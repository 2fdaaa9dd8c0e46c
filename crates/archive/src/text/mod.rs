//! Listings as they are read: laid out, highlighted and compared.

mod diff;
mod page;
mod tidy;
mod unified;
pub(crate) mod words;

pub use diff::{Diff, Fold, Row, Side, Strictness};
pub use page::{Layout, Line, Page};
pub use unified::patch;
