//! The sweep's own tests.

mod planted;
mod seeds;

#[global_allocator]
static ALLOCATOR: midlane_sweep::CountingAllocator = midlane_sweep::CountingAllocator;
