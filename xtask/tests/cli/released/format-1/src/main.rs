//! # old-sum
//!
//! The task. Then the idea. Then the cost.

use harness::{Io, Result};
use std::process::ExitCode;

fn main() -> ExitCode {
    harness::run(solve)
}

fn solve(io: &mut Io) -> Result<()> {
    let count: usize = io.read()?;
    let values: Vec<i64> = io.read_vec(count)?;
    io.write_line(values.iter().sum::<i64>())
}
