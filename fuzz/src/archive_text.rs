//! Manifests, articles, layout, diffs and lineage.
#![no_main]

use std::fs;

use octant_archive::{Archive, Diff, Layout, Lineage, Store, Strictness, check, find_listings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = std::env::temp_dir().join(format!("octant-fuzz-{}", std::process::id()));
    let store = Store::at(&folder.join(".data"));
    let (old, new) = bytes.split_at(bytes.len() / 2);
    let files = [("a.ron", bytes), ("a.txt", bytes), ("a.pas", old), ("b.pas", new), ("a.lst", old), ("b.lst", new)];
    fs::create_dir_all(&folder).unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());

    let problems = Archive::open(&folder.join("a.ron"), &store).map_or_else(|e| vec![e], |a| check(&a));
    problems.iter().for_each(|problem| drop(problem.to_string()));
    drop(find_listings(&folder.join("a.txt")).map_err(|problem| problem.to_string()));

    let lineage = Lineage::of(&Archive::open(&folder, &store).unwrap());
    for pair in lineage.files.windows(2) {
        for (layout, strictness) in [(Layout::Tidy, Strictness::Tokens), (Layout::AsWritten, Strictness::Exact)] {
            let diff = Diff::new([0, 1].map(|side| pair[side].page(layout).wrapped(20)), strictness);
            drop(diff.to_string());
        }
    }
});
