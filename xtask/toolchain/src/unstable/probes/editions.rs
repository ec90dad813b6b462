// The self-test of the edition check compiles this in editions 2021 and 2024. The name of each
// function says whether the check must report it.

use std::cell::RefCell;
use std::io::{BufWriter, Write};

struct Noisy;

impl Noisy {
    fn get_value(&self) -> Option<u8> {
        None
    }
}

impl Drop for Noisy {
    fn drop(&mut self) {
        eprintln!("dropped");
    }
}

struct Undo<'a>(&'a RefCell<Vec<u8>>);

impl Drop for Undo<'_> {
    fn drop(&mut self) {
        self.0.borrow_mut().pop();
    }
}

fn do_step() -> u8 {
    0
}

fn same_memory() -> usize {
    let _first = vec![String::new()];
    std::collections::BTreeSet::from([String::new()]).len()
}

fn same_conditional_move(is_moved: bool) {
    let noisy = Noisy;
    if is_moved {
        drop(noisy);
    }
    do_step();
}

fn same_unless_else() -> u8 {
    if let Some(value) = Noisy.get_value() {
        return value;
    }
    do_step()
}

fn differs_if_let() -> u8 {
    if let Some(value) = Noisy.get_value() { value } else { do_step() }
}

fn differs_buffered_writer() -> u8 {
    if let Err(_) = BufWriter::new(std::io::sink()).write(b"x") { 1 } else { do_step() }
}

fn differs_method(values: Box<[u8]>) -> usize {
    values.into_iter().count()
}

/// The borrow ends before `_undo` is dropped in 2024, and after it in 2021.
fn longer_borrow_in_2021(values: &RefCell<Vec<u8>>) -> usize {
    let _undo = Undo(values);
    values.borrow().len()
}

fn main() {
    same_memory();
    same_conditional_move(true);
    same_unless_else();
    differs_if_let();
    differs_buffered_writer();
    differs_method(Box::new([]));
    longer_borrow_in_2021(&RefCell::default());
}
