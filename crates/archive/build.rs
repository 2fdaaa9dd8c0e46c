//! Rebuilds when the built-in exhibit changes, which `include_dir!` alone does not notice.

fn main() {
    println!("cargo::rerun-if-changed=../../archive");
}
