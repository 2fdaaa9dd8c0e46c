//! Manifests, articles, containers, layout, diffs and lineage.
#![no_main]

use octant_archive::{
    Archive, Diff, Layout, Lineage, MemoryFiles, Origin, Serial, Store, Strictness, Tree, check,
    listings_in,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let store = Store::in_memory();
    let (old, new) = bytes.split_at(bytes.len() / 2);
    let files = [
        ("a.ron", bytes),
        ("a.txt", bytes),
        ("a.pas", old),
        ("b.pas", new),
        ("a.lst", old),
        ("b.lst", new),
    ];
    let files =
        files.iter().fold(MemoryFiles::default(), |files, (name, bytes)| files.with(name, bytes));
    let tree = || Tree::new(files.clone(), Origin::default());

    let problems = Archive::with_manifest(tree(), "a.ron", &store)
        .map_or_else(|e| vec![e], |a| check(&a, &Serial));
    problems.iter().for_each(|problem| drop(problem.to_string()));
    drop(listings_in("a.txt", bytes.to_vec()).map_err(|problem| problem.to_string()));

    let lineage = Lineage::of(&Archive::scan(tree(), &store, &Serial), &Serial);

    for pair in lineage.files.windows(2) {
        for (layout, strictness) in
            [(Layout::Tidy, Strictness::Tokens), (Layout::AsWritten, Strictness::Exact)]
        {
            let diff =
                Diff::new([0, 1].map(|side| pair[side].page(layout).wrapped(20)), strictness);
            drop(diff.to_string());
        }
    }
});
