//! The names of a site's files. A page's comes from its id alone, so that it lasts.

use std::path::Path;

use octant_archive::checksum;

use super::markup::GENERATOR;

pub const INDEX: &str = "index.html";
pub const LINEAGE: &str = "lineage.html";
pub const FILES: &str = "files.html";
pub const SEARCH: &str = "search.json";
const LONGEST_SLUG: usize = 60;

/// Differs for any two ids, also where letter case does not count, and needs no escaping.
fn slug(id: &str) -> String {
    let words = id.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let plain = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    if plain == id && plain.len() <= LONGEST_SLUG {
        return plain;
    }
    // The end of a path tells the most.
    format!(
        "{}_{}",
        &plain[plain.len().saturating_sub(LONGEST_SLUG)..],
        &checksum(id.as_bytes())[..10]
    )
}

pub fn entry(id: &str) -> String {
    format!("entry-{}.html", slug(id))
}

pub fn race(id: &str) -> String {
    format!("race-{}.html", slug(id))
}

/// `step` counts from 1.
pub fn tour(id: &str, step: usize) -> String {
    format!("tour-{}-{step}.html", slug(id))
}

/// The same in either order, since new dates can change which is the older.
pub fn diff(one: &str, other: &str) -> String {
    format!("diff-{}--{}.html", slug(one.min(other)), slug(one.max(other)))
}

/// Of the page that shows another's stage alone.
pub fn embedded(page: &str) -> String {
    format!("embed-{page}")
}

/// A host serves it as plain bytes, whatever it was called on the donor's disk.
pub fn content(key: &str) -> String {
    format!("file-{key}.bin")
}

pub fn picture(bytes: &[u8], extension: &str) -> String {
    format!("picture-{}.{extension}", &checksum(bytes)[..16])
}

/// Whether a file is of this or an earlier release's making, by its name and how it begins.
pub fn is_exported(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let (kind, rest) = name.split_once('-').unwrap_or_default();
    let (stem, extension) = rest.split_once('.').unwrap_or_default();
    let is_key = stem.len() == 16 && stem.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_numbered =
        matches!((kind, extension), ("entry", "html" | "png") | ("race", "html" | "gif"));
    let is_page = || std::fs::read_to_string(path).is_ok_and(|text| text.contains(GENERATOR));
    [INDEX, SEARCH].contains(&name)
        || super::assets::all().any(|(asset, _)| asset == name)
        || (is_key && matches!(kind, "file" | "picture" | "label"))
        || (is_numbered && stem.parse::<u32>().is_ok())
        || (name.ends_with(".html") && is_page())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_plain_id_is_its_own_name_and_no_two_ids_share_one() {
        assert_eq!(entry("fun1-bak"), "entry-fun1-bak.html");
        let long = "x".repeat(300);
        let ids =
            ["a-b", "A-B", "a/b", "a--b", "a_b", "../a-b", "a-b-", "ж", "я", "", &long, &long[1..]];
        let names: HashSet<String> = ids.iter().map(|id| entry(id).to_lowercase()).collect();
        assert_eq!(names.len(), ids.len());
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        assert!(names.iter().all(|name| name.len() < 100 && name.chars().all(is_safe)));
    }
}
