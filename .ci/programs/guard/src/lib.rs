use std::cell::RefCell;

struct Reset<'a>(&'a RefCell<u8>);

impl Drop for Reset<'_> {
    fn drop(&mut self) {
        *self.0.borrow_mut() = 0;
    }
}

/// In edition 2021 the borrow outlives `_reset`, whose drop then panics.
pub fn read(cell: &RefCell<u8>) -> u8 {
    let _reset = Reset(cell);
    *cell.borrow()
}
