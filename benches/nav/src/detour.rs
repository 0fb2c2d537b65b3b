//! Detour, through the loops in `detour.cpp`.

use std::ffi::c_void;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Query {
    pub from: [f32; 3],
    pub to: [f32; 3],
    pub polygon: u32,
}

pub type Case = unsafe extern "C" fn(*const c_void, *const Query, usize) -> usize;

// SAFETY: `detour.cpp` defines each with these types.
unsafe extern "C" {
    fn detour_open(tile: *const u8, size: i32) -> *mut c_void;
    fn detour_close(detour: *mut c_void);
    pub fn detour_nearest(detour: *const c_void, queries: *const Query, count: usize) -> usize;
    pub fn detour_raycast(detour: *const c_void, queries: *const Query, count: usize) -> usize;
    pub fn detour_step(detour: *const c_void, queries: *const Query, count: usize) -> usize;
    pub fn detour_path(detour: *const c_void, queries: *const Query, count: usize) -> usize;
}

pub struct Detour(*mut c_void);

impl Detour {
    /// `set` is a tile set with one tile, which starts after the set's header and its own.
    pub fn new(set: &[u8]) -> Self {
        let tile = &set[48..];
        // SAFETY: the pointer and the size are those of one slice, which is only copied.
        let detour = unsafe { detour_open(tile.as_ptr(), tile.len() as i32) };
        assert!(!detour.is_null(), "Detour refused the mesh");
        Self(detour)
    }

    pub fn run(&self, case: Case, queries: &[Query]) -> usize {
        // SAFETY: the handle is open, and `Query` has the same layout on both sides.
        unsafe { case(self.0, queries.as_ptr(), queries.len()) }
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        // SAFETY: the handle came from `detour_open`, and is not used again.
        unsafe { detour_close(self.0) }
    }
}
