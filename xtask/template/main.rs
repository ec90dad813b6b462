//! The task. Then the idea. Then the cost.

#[allow(unused_imports)]
#[macro_use]
extern crate harness;

use harness::{Io, Result};
use std::process::ExitCode;

fn main() -> ExitCode {
    harness::run(solve)
}

fn solve(io: &mut Io) -> Result<()> {
    input!(io, count: usize, values: [i64; count]);
    io.write_line(values.iter().sum::<i64>())
}
