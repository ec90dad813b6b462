//! Applies `x -> a * x + b` to ranges, and prints the sum of each range afterwards.

use ac_library::{LazySegtree, MapMonoid, ModInt998244353 as Mint, Monoid};
use harness::{Io, Result};

/// A sum, and the number of its terms.
struct Sum;

impl Monoid for Sum {
    type S = (Mint, usize);

    fn identity() -> Self::S {
        (Mint::new(0), 0)
    }

    fn binary_operation(left: &Self::S, right: &Self::S) -> Self::S {
        (left.0 + right.0, left.1 + right.1)
    }
}

struct Affine;

impl MapMonoid for Affine {
    type M = Sum;
    type F = (Mint, Mint);

    fn identity_map() -> Self::F {
        (Mint::new(1), Mint::new(0))
    }

    fn mapping(&(a, b): &Self::F, &(sum, count): &(Mint, usize)) -> (Mint, usize) {
        (a * sum + b * count, count)
    }

    fn composition(&(a, b): &Self::F, &(c, d): &Self::F) -> Self::F {
        (a * c, a * d + b)
    }
}

fn main() -> std::process::ExitCode {
    harness::run(solve)
}

fn solve(io: &mut Io) -> Result<()> {
    let values: Vec<u32> = io.read_counted()?;
    let leaves: Vec<_> = values.into_iter().map(|value| (Mint::new(value), 1)).collect();
    let mut tree = LazySegtree::<Affine>::from(leaves);
    for _ in 0..io.read_in(0..=1_000_000)? {
        let (start, end, a, b): (usize, usize, u32, u32) = io.read()?;
        tree.apply_range(start..end, (Mint::new(a), Mint::new(b)));
        io.write_line(tree.prod(start..end).0.val())?;
    }
    Ok(())
}
