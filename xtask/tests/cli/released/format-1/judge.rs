//! Random inputs, and the right answer to each, for `cargo xtask stress`.

use judge_kit::prelude::*;

fn main() -> std::process::ExitCode {
    Judge::new().generator(generate).reference(brute_force).run()
}

/// A valid input. `size` grows from 1 to 200: cap it with `size.min(10)` for a slow reference.
fn generate(rng: &mut Draws, size: usize) -> String {
    let count = rng.random_range(1..=size);
    let values = (0..count).map(|_| rng.random_range(1..=100));
    row([count]) + &row(values)
}

/// The answer, by a method too plain to be wrong.
fn brute_force(input: &str) -> String {
    let mut tokens = Tokens::new(input);
    let count = tokens.read().unwrap();
    let values: Vec<i64> = tokens.read_vec(count).unwrap();
    row([values.iter().sum::<i64>()])
}
