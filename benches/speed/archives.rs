//! Folders, lineage, diffs and imports at two sizes, ten times apart.

use std::fs;

use octant_archive::{SearchIndex, Section, Store};

use crate::engines::pascal_program;
use crate::{Bench, median, ms, reference, table};

/// The reference programs over and over, each copy with a digit changed, 100 to a subfolder.
pub fn write_folder(bench: &Bench, folder: &str, count: usize) {
    let files = ["pascal/programs", "atari/programs"]
        .into_iter()
        .flat_map(|name| fs::read_dir(reference(name)).unwrap());
    let mut paths: Vec<_> = files.flatten().map(|file| file.path()).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "pas" || extension == "lst")
    });
    paths.sort();
    for (index, path) in paths.iter().cycle().take(count).enumerate() {
        let text = fs::read_to_string(path)
            .unwrap()
            .replace("+ 1", &format!("+ {index}"))
            .replace("=1", &format!("={index}"));
        bench.write(
            &format!("{folder}/{}/{index}.{}", index / 100, path.extension().unwrap().display()),
            &text,
        );
    }
}

pub fn scaling(bench: &Bench) {
    table(&["Work", "Small", "Ten times as much"]);
    let row = |name: &str, measure: &dyn Fn(usize) -> std::time::Duration| {
        println!("| {name} | {} | {} |", ms(measure(1)), ms(measure(10)));
    };
    let open = |scale| {
        octant_host::open(&bench.path(&format!("folder{scale}")), &Store::in_memory()).unwrap()
    };
    for scale in [1, 10] {
        write_folder(bench, &format!("folder{scale}"), 1000 * scale);
        for index in 0..1000 * scale {
            bench.write(&format!("flat{scale}/P{index}.PAS"), "uses Crt; begin WriteLn(1) end.");
            let (folder, unit) = (index / 10, format!("U{}", index % 100));
            bench.write(
                &format!("tree{scale}/{folder}/P{index}.PAS"),
                &format!("uses {unit}; begin end."),
            );
            let source = format!("unit {unit}; interface implementation end.");
            bench.write(&format!("tree{scale}/units/{unit}.PAS"), &source);
        }
        let old = pascal_program(500 * scale);
        bench.write(&format!("old{scale}.pas"), &old);
        bench.write(
            &format!("edited{scale}.pas"),
            &old.replace("x * 3", "x * x").replace("77.5", "77.25"),
        );
        bench.write(
            &format!("renamed{scale}.pas"),
            &old.replace("table", "list").replace(" i", " k").replace(" kf", " if"),
        );
        let article = "Some words about a program that follows.\n\n10 PRINT 1\n20 GOTO 10\n\nAnd another.\nprogram A;\nbegin\nend.\n";
        bench.write(&format!("article{scale}.txt"), &article.repeat(100 * scale));
    }
    row("Opening a folder of 1,000 programs", &|scale| {
        median(5, || drop(Section::arrange(open(scale).entries().collect())))
    });
    row("Opening it and searching its source", &|scale| {
        median(5, || {
            drop(SearchIndex::of(&open(scale), &octant_host::Threads::default()).search("gosub"))
        })
    });
    row("`octant lineage` of it", &|scale| {
        bench.time(3, &format!("lineage --archive folder{scale}"))
    });
    row("`octant check` of it", &|scale| bench.time(1, &format!("check folder{scale}")));
    row("`octant check` of 1,000 one-line programs in one folder", &|scale| {
        bench.time(1, &format!("check flat{scale}"))
    });
    row("The same in 100 folders, each with a unit from another", &|scale| {
        bench.time(1, &format!("check tree{scale}"))
    });
    row("`octant survey` of 100 of the reference programs", &|scale| {
        write_folder(bench, &format!("survey{scale}"), 100 * scale);
        bench.time(1, &format!("survey survey{scale}"))
    });
    row("The same again, from its cache", &|scale| bench.time(3, &format!("survey survey{scale}")));
    row("`octant diff` of 5,000 lines, a few changed", &|scale| {
        bench.time(5, &format!("diff old{scale}.pas edited{scale}.pas"))
    });
    row("The same with half of them changed", &|scale| {
        bench.time(5, &format!("diff old{scale}.pas renamed{scale}.pas"))
    });
    row("The same with `--exact`", &|scale| {
        bench.time(5, &format!("diff old{scale}.pas renamed{scale}.pas --exact"))
    });
    row("Finding 200 listings in an article", &|scale| {
        bench.time(3, &format!("fingerprint article{scale}.txt"))
    });
}
