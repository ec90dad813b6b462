//! Cargo's output that is not JSON.

use anyhow::{Context, Result, ensure};
use cargo_metadata::semver::Version;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The flags of `cargo tree` that [`parse_tree`] expects.
pub const TREE_ARGS: [&str; 2] = ["--prefix=depth", "--format=|{f}|{p}"];

/// A package with one set of features.
#[derive(Debug, PartialEq)]
pub struct TreeEntry {
    pub name: String,
    pub version: Version,
    pub features: BTreeSet<String>,
    /// Indexes of other entries.
    pub children: BTreeSet<usize>,
}

/// The first entry is the root. A package that the tree repeats gets one entry.
pub fn parse_tree(stdout: &str) -> Result<Vec<TreeEntry>> {
    let mut entries: Vec<TreeEntry> = Vec::new();
    let mut ancestors: Vec<usize> = Vec::new();
    for line in stdout.lines() {
        let (depth, entry) = parse_tree_line(line)
            .with_context(|| format!("unrecognized line from `cargo tree`: {line:?}"))?;
        let known = entries.iter().position(|other| {
            (&other.name, &other.version, &other.features)
                == (&entry.name, &entry.version, &entry.features)
        });
        let index = known.unwrap_or(entries.len());
        if known.is_none() {
            entries.push(entry);
        }
        ancestors.truncate(depth);
        if let Some(&parent) = ancestors.last() {
            entries[parent].children.insert(index);
        }
        ancestors.push(index);
    }
    ensure!(!entries.is_empty(), "`cargo tree` listed no package");
    Ok(entries)
}

fn parse_tree_line(line: &str) -> Option<(usize, TreeEntry)> {
    let (depth, rest) = line.split_once('|')?;
    let (features, package) = rest.split_once('|')?;
    let mut words = package.split(' ');
    let entry = TreeEntry {
        name: words.next()?.into(),
        version: words.next()?.strip_prefix('v')?.parse().ok()?,
        features: features.split_terminator(',').map(Into::into).collect(),
        children: BTreeSet::new(),
    };
    Some((depth.parse().ok()?, entry))
}

/// The prerequisites in the dep-info file that Cargo writes beside an executable.
pub fn parse_dep_info(text: &str) -> Result<Vec<PathBuf>> {
    // No path holds a NUL, so it can stand for an escaped space.
    let rule = text.lines().next().unwrap_or_default().replace("\\ ", "\0");
    let (_, prerequisites) =
        rule.split_once(": ").with_context(|| format!("unrecognized dep-info rule {text:?}"))?;
    Ok(prerequisites.split(' ').map(|path| path.replace('\0', " ").into()).collect())
}

/// What a line of Cargo's stderr says that it is doing, if it is a progress line.
pub fn parse_progress(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    match words.next()? {
        "Compiling" | "Downloaded" => words.next(),
        "Blocking" => Some("(waiting for another Cargo to finish)"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merges_repeated_tree_entries() {
        let tree = "0||p v0.1.0 (/a b|c)\n1|x,y|a v1.0.0\n2||b v2.0.0-rc.1\n1||b v2.0.0-rc.1 (*)\n";
        let entries = parse_tree(tree).unwrap();
        let children = Vec::from_iter(entries.iter().map(|entry| Vec::from_iter(&entry.children)));
        assert_eq!(children, [vec![&1, &2], vec![&2], vec![]]);
        assert_eq!(Vec::from_iter(&entries[1].features), ["x", "y"]);
    }

    #[test]
    fn rejects_unrecognized_text() {
        for text in ["", "p v0.1.0", "0||p 0.1.0"] {
            assert!(parse_tree(text).is_err() && parse_dep_info(text).is_err(), "{text:?}");
        }
    }

    #[test]
    fn unescapes_spaces_in_dep_info() {
        let paths = parse_dep_info("C:\\a\\ b\\p.exe: C:\\a\\ b\\main.rs /lib.rs\n").unwrap();
        assert_eq!(paths, ["C:\\a b\\main.rs", "/lib.rs"].map(PathBuf::from));
    }
}
