//! The rule by which a name in a program finds a file of its archive.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DirectoryItem {
    pub name: String,
    pub is_directory: bool,
}

/// An archive's paths, arranged so that no search walks the tree.
#[derive(Clone, Debug, Default)]
pub struct FileIndex {
    directories: BTreeMap<String, BTreeSet<DirectoryItem>>,
    /// By the [`short_name`] of the file.
    by_name: BTreeMap<String, Vec<String>>,
    /// By the short names of the whole path.
    by_path: BTreeMap<String, Vec<String>>,
}

/// A name as DOS kept it: in upper case, with eight characters and three after the first dot.
pub fn short_name(name: &str) -> String {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let cut = |part: &str, length| part.chars().take(length).collect::<String>().to_uppercase();
    match (cut(stem, 8), cut(extension, 3)) {
        (stem, extension) if extension.is_empty() => stem.trim_end().to_owned(),
        (stem, extension) => format!("{}.{}", stem.trim_end(), extension.trim_end()),
    }
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !part.is_empty())
}

/// The short names along `path`, followed from `directory`.
fn short_path(directory: &str, path: &str) -> String {
    let start = if path.starts_with(['/', '\\']) { "" } else { directory };
    let mut names = Vec::new();
    for part in parts(start).chain(parts(path)) {
        match part {
            "." => {}
            ".." => drop(names.pop()),
            _ => names.push(short_name(part)),
        }
    }
    names.join("/")
}

/// How many steps up from `from`, and then how many down, lead to `to`.
fn distance(from: &str, to: &str) -> (usize, usize) {
    let shared = parts(from).zip(parts(to)).take_while(|(a, b)| a == b).count();
    (parts(from).count() - shared, parts(to).count() - shared)
}

impl FileIndex {
    pub fn new(paths: impl IntoIterator<Item = String>) -> Self {
        let mut index = Self::default();
        for path in paths {
            let (mut item, mut is_directory) = (path.as_str(), false);
            while !item.is_empty() {
                let (directory, name) = Self::split(item);
                let items = index.directories.entry(directory.to_owned()).or_default();
                if !items.insert(DirectoryItem { name: name.to_owned(), is_directory }) {
                    break;
                }
                (item, is_directory) = (directory, true);
            }
            index.by_path.entry(short_path("", &path)).or_default().push(path.clone());
            index.by_name.entry(short_name(Self::split(&path).1)).or_default().push(path);
        }
        index
    }

    /// The directory and the name in it.
    pub fn split(path: &str) -> (&str, &str) {
        path.rsplit_once('/').unwrap_or(("", path))
    }

    pub fn join(directory: &str, name: &str) -> String {
        if directory.is_empty() { name.to_owned() } else { format!("{directory}/{name}") }
    }

    pub fn contains(&self, path: &str) -> bool {
        let (directory, name) = Self::split(path);
        let file = DirectoryItem { name: name.to_owned(), is_directory: false };
        self.directories.get(directory).is_some_and(|items| items.contains(&file))
    }

    /// What is directly in a directory, sorted.
    pub fn list(&self, directory: &str) -> Vec<DirectoryItem> {
        self.directories.get(directory).into_iter().flatten().cloned().collect()
    }

    /// The files that `name` may mean, in any letter case, cut to 8.3 or not, and on any drive.
    /// `home` is the program's directory and `from` that of the file that gives the name. In order:
    ///
    /// 1. where the name leads from `home`, and then from `from`;
    /// 2. beside the program;
    /// 3. those whose directories fit most of the path in `name`, and of these the nearest.
    pub fn candidates<'a>(
        &'a self,
        name: &str,
        home: &str,
        from: &str,
    ) -> impl Iterator<Item = String> + use<'a> {
        let given = name.rsplit(':').next().unwrap_or(name).trim().to_owned();
        let file = parts(&given).next_back().unwrap_or("").trim_end_matches('.').to_owned();
        let (whole, short) = (file.to_uppercase(), short_name(&file));
        // Two long names that begin alike were never one file on a DOS disk.
        let is_meant = {
            let (whole, short) = (whole.clone(), short.clone());
            move |path: &&String| {
                let own = Self::split(path).1.to_uppercase();
                own == whole || own == short || whole == short
            }
        };
        let inexactness = {
            let file = file.clone();
            move |path: &str| {
                let own = Self::split(path).1;
                (own.to_uppercase() != whole, own != file)
            }
        };
        let mut first: Vec<&String> = Vec::new();
        for (start, path) in [(home, &given), (from, &given), (home, &file)] {
            let there = self.by_path.get(&short_path(start, path)).into_iter().flatten();
            // Directories with long names can share a short one, so `start` is compared in full.
            let kept = parts(start).count().saturating_sub(path.matches("..").count());
            let is_below = |found: &&String| {
                path.starts_with(['/', '\\'])
                    || parts(start).zip(parts(found)).take(kept).all(|(a, b)| a == b)
            };
            let mut there: Vec<&String> = there.filter(is_below).filter(&is_meant).collect();
            there.retain(|path| !first.contains(path));
            there.sort_by_key(|path| (inexactness(path), *path));
            first.extend(there);
        }
        let (from, early) = (from.to_owned(), first.clone());
        // Ranked only if none of the first will do.
        let others = std::iter::once_with(move || {
            let named = self.by_name.get(&short).into_iter().flatten().filter(is_meant);
            let mut others: Vec<&String> = named.filter(|path| !early.contains(path)).collect();
            others.sort_by_cached_key(|&path| {
                let directory = Self::split(path).0;
                let pairs = parts(&given).rev().skip(1).zip(parts(directory).rev());
                let fit = pairs.take_while(|(a, b)| short_name(a) == short_name(b)).count();
                (Reverse(fit), distance(&from, directory), inexactness(path), path)
            });
            others
        });
        first.into_iter().chain(others.flatten()).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(paths: &str, name: &str, home: &str) -> Vec<String> {
        FileIndex::new(paths.split(' ').map(str::to_owned)).candidates(name, home, home).collect()
    }

    #[test]
    fn beside_the_program_comes_first_and_then_the_nearest() {
        assert_eq!(
            found("t.pas 94/LIB/T.PAS 96/LIB/T.PAS 96/GAME/T.PAS 96/T.PAS", "T.pas", "96/GAME"),
            ["96/GAME/T.PAS", "96/T.PAS", "96/LIB/T.PAS", "t.pas", "94/LIB/T.PAS"]
        );
    }

    #[test]
    fn the_given_path_counts_for_more_than_nearness_on_any_drive() {
        let tree = "A/SUB/X.DAT B/pics/X.DAT C/ART/PICS/X.DAT";
        assert_eq!(
            found(tree, r"D:\WORK\ART\PICS\X.DAT", "A"),
            ["C/ART/PICS/X.DAT", "B/pics/X.DAT", "A/SUB/X.DAT"]
        );
        assert_eq!(found("G/MAP G/L2/MAP L2/MAP", r"l2\map.", "G")[0], "G/L2/MAP");
        assert_eq!(found("G/MAP G/L2/MAP L2/MAP", r"..\l2\map", "G")[0], "L2/MAP");
    }

    #[test]
    fn names_are_cut_as_dos_cut_them() {
        assert_eq!(found("PERSPECT.PAS", "Perspective.pas", ""), ["PERSPECT.PAS"]);
        assert_eq!(found("perspective.pas", "PERSPECT.PAS", ""), ["perspective.pas"]);
        assert_eq!(found("picture01.raw picture02.raw", "picture02.raw", ""), ["picture02.raw"]);
        assert_eq!(found("homework-1/U homework-2/U", "U", "homework-2")[0], "homework-2/U");
    }
}
