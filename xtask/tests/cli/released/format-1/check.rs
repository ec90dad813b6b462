//! A testlib checker that takes any spelling of the right number.

fn main() {
    let number = |place| {
        let text = std::fs::read_to_string(std::env::args().nth(place).unwrap()).unwrap();
        text.trim().parse::<i64>().ok()
    };
    std::process::exit((number(2) != number(3)).into())
}
