//! # codeforces-1-a

#[allow(unused_imports)]
#[macro_use]
extern crate harness;

#[allow(unused_imports)]
use harness::{Bytes, Chars, Io, OneBased, Result};
use std::process::ExitCode;

fn main() -> ExitCode {
    // For an input that starts with its number of tests, call `run_cases`.
    harness::run(solve)
}

fn solve(io: &mut Io) -> Result<()> {
    input!(io, count: usize, values: [i64; count]);
    io.write_line(values.iter().sum::<i64>())
}
