// The edition check learns the names of std's internals from the code of these functions.
// It is compiled as a library, in editions 2018 and 2021.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::*;
use std::sync::{Arc, Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::{rc, rc::Rc, string, sync, vec};

pub struct Marker;

impl Drop for Marker {
    fn drop(&mut self) {}
}

pub fn drop_marker(_: Marker) {}

/// An element with drop glue, so that no container takes a shorter path.
type Element = Box<u8>;

/// Types that own memory and nothing else.
pub fn drop_memory(
    _: (String, string::Drain, Box<[Element]>, std::ffi::CString, std::io::Error),
    _: (Vec<Element>, vec::IntoIter<Element>, vec::Drain<Element>, std::array::IntoIter<Element, 2>),
    _: (VecDeque<Element>, vec_deque::IntoIter<Element>, vec_deque::Drain<Element>),
    _: (LinkedList<Element>, BinaryHeap<Element>, binary_heap::PeekMut<Element>),
    _: (BTreeMap<Element, Element>, btree_map::IntoIter<Element, Element>),
    _: (HashMap<Element, Element>, hash_map::IntoIter<Element, Element>),
    _: (hash_map::Drain<Element, Element>, vec::Splice<vec::IntoIter<Element>>),
) {
}

pub fn drop_counted(_: (Rc<Element>, rc::Weak<Element>, Arc<Element>, sync::Weak<Element>)) {}

/// Releasing one of these sooner can only avoid a panic or a deadlock.
pub fn drop_guards(
    _: (Ref<u8>, RefMut<u8>, MutexGuard<u8>, RwLockReadGuard<u8>, RwLockWriteGuard<u8>),
) {
}

/// The functions whose result depends on a reference count.
pub fn observe_counts() -> [usize; 20] {
    macro_rules! list_addresses {
        ($($pointer:ty, $weak:ty;)*) => {[$(
            <$pointer>::strong_count as *const () as usize,
            <$pointer>::weak_count as *const () as usize,
            <$pointer>::try_unwrap as *const () as usize,
            <$pointer>::unwrap_or_clone as *const () as usize,
            <$pointer>::into_inner as *const () as usize,
            <$pointer>::get_mut as *const () as usize,
            <$pointer>::make_mut as *const () as usize,
            <$weak>::upgrade as *const () as usize,
            <$weak>::strong_count as *const () as usize,
            <$weak>::weak_count as *const () as usize,
        )*]};
    }
    list_addresses!(Rc<u8>, rc::Weak<u8>; Arc<u8>, sync::Weak<u8>;)
}

/// The functions whose result depends on whether a guard is alive.
pub fn observe_guards() -> [usize; 5] {
    [
        RefCell::<u8>::try_borrow as *const () as usize,
        RefCell::<u8>::try_borrow_mut as *const () as usize,
        Mutex::<u8>::try_lock as *const () as usize,
        RwLock::<u8>::try_read as *const () as usize,
        RwLock::<u8>::try_write as *const () as usize,
    ]
}

/// Each edition builds a panic's message with other functions.
pub fn panic_in_every_way(choice: u8, text: &str) {
    match choice {
        0 => panic!(),
        1 => panic!("literal"),
        2 => panic!("{}", text),
        3 => panic!("{} {:?} {:3}", text, choice, choice),
        4 => unreachable!(),
        5 => unreachable!("literal"),
        6 => unreachable!("{}", text),
        7 => unreachable!("{} {}", text, choice),
        8 => core::panic!("literal"),
        9 => core::panic!("{}", text),
        10 => assert!(choice == 0),
        _ => assert!(choice == 0, "literal"),
    }
}
