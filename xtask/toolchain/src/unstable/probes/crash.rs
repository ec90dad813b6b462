// Ends in the way that its argument names.

use std::hint::black_box;

fn recurse(depth: u64) -> u64 {
    if black_box(true) { recurse(depth + 1) + 1 } else { depth }
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("panic") => println!("{}", black_box(255_u8) + 1),
        Some("recurse") => println!("{}", recurse(0)),
        Some("allocate") => drop(black_box(Vec::<u8>::with_capacity(isize::MAX as usize))),
        _ => std::process::exit(1),
    }
}
