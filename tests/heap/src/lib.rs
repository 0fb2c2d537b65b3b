//! Counts what each thread asks of the allocator. A program that uses this crate allocates through it.
//!
//! ```
//! let (allocations, bytes) = (heap::allocations(), heap::live_bytes());
//! let block = std::hint::black_box(vec![1_u8; 100]);
//! assert_eq!((heap::allocations() - allocations, heap::live_bytes() - bytes), (1, 100));
//! drop(block);
//! assert_eq!(heap::live_bytes(), bytes);
//! ```

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
}

/// How often this thread has allocated, or resized what it had.
pub fn allocations() -> u64 {
    ALLOCATIONS.get()
}

/// The bytes that this thread has allocated, less those that it has freed.
pub fn live_bytes() -> isize {
    LIVE_BYTES.get()
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes on to the system's allocator unchanged. The counters are constants with
// no destructor, so using them neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(allocations().wrapping_add(1));
        LIVE_BYTES.set(live_bytes().wrapping_add_unsigned(layout.size()));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(live_bytes().wrapping_sub_unsigned(layout.size()));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}
