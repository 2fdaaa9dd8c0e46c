//! Octant as its users meet it, on any machine.

#[path = "../common/mod.rs"]
mod common;

mod containers;
mod curating;
mod diffs;
mod exhibit;
mod exports;
mod folders;
mod imports;
mod limits;
mod lineage;
mod machines;
mod manifests;
mod outputs;
mod races;
mod running;
mod sites;
mod surveys;
mod versions;
