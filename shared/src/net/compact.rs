//! Keeps what the server knows of one client in one piece of memory.
//!
//! A crowd's state does not fit in the processor's cache, so each pointer that a client's turn
//! follows is a wait for main memory. Its lists are short, and therefore lie inline.

use smallvec::{Array, SmallVec};

/// A burst, such as joining, moves a list to the heap. This brings it back when that is over.
pub(super) fn trim<A: Array>(list: &mut SmallVec<A>) {
    if list.spilled() && list.len() <= list.capacity() / 3 {
        list.shrink_to_fit();
    }
}

/// Has the processor start to load something that will be needed soon. It does not wait.
pub(crate) fn prefetch<T>(data: &T) {
    const CACHE_LINE: usize = 64;
    let start = std::ptr::from_ref(data).cast::<u8>();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
}
