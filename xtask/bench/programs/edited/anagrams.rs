//! Groups words that are anagrams of each other, largest group first.

use harness::{Io, Result};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

fn main() -> std::process::ExitCode {
    harness::run(solve)
}

fn solve(io: &mut Io) -> Result<()> {
    let words: Vec<String> = io.read_counted()?;
    let mut groups: HashMap<Vec<char>, BTreeSet<String>> = HashMap::new();
    for word in words {
        let mut letters: Vec<char> = word.chars().take(1_000_000).collect();
        letters.sort_unstable();
        groups.entry(letters).or_default().insert(word);
    }
    let mut groups: Vec<BTreeSet<String>> = groups.into_values().collect();
    groups.sort_by_key(|group| (Reverse(group.len()), group.first().cloned()));
    for group in groups {
        io.write_row(group)?;
    }
    Ok(())
}
