//! Weighs what a thread holds, so that no queue can hide by not being counted.

use core::cell::Cell;
use std::alloc::{GlobalAlloc, Layout, System};

thread_local! {
    static HELD_BYTES: Cell<isize> = const { Cell::new(0) };
}

/// The system's allocator, with a count of each thread's bytes. A sweep checks memory only in a
/// program that makes this its `#[global_allocator]`.
#[derive(Clone, Copy, Debug)]
pub struct CountingAllocator;

impl CountingAllocator {
    /// Whether this program's allocations are counted.
    #[doc(hidden)]
    pub fn is_installed() -> bool {
        let before = held_bytes();
        let _probe = core::hint::black_box(Box::new(0_u8));
        held_bytes() != before
    }
}

#[expect(unsafe_code, reason = "an allocator cannot do without")]
// SAFETY: every call goes on unchanged to the system's allocator. Counting neither allocates nor
// panics: the count needs no set-up and has no destructor, and it wraps.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size, layout.size());
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        unsafe { System.realloc(block, layout, new_size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(0, layout.size());
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn count(taken: usize, freed: usize) {
    HELD_BYTES.set(held_bytes().wrapping_add_unsigned(taken).wrapping_sub_unsigned(freed));
}

/// Only the difference between two readings means anything.
#[inline]
pub(crate) fn held_bytes() -> isize {
    HELD_BYTES.get()
}

/// Leaves out of the count whatever `work` takes or frees: the checks' own notes.
pub(crate) fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let before = held_bytes();
    let done = work();
    HELD_BYTES.set(before);
    done
}
