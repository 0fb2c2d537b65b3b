//! How a resource that any thread made, and any thread drops, is destroyed on the GPU.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Mutex, PoisonError};

/// A resource's name. As it is dropped, it commands each renderer that has uploaded the resource to
/// destroy its copy. Scenes hold their resources, so that is always after the last use.
#[derive(Debug)]
pub(crate) struct Lease {
    pub(crate) id: u64,
    /// One for each copy, so a renderer's queue is never longer than its list of copies.
    holders: Mutex<Vec<Sender<u64>>>,
}

impl Default for Lease {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), holders: Mutex::default() }
    }
}

impl Lease {
    pub(crate) fn add_holder(&self, destroy: Sender<u64>) {
        self.holders.lock().unwrap_or_else(PoisonError::into_inner).push(destroy);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        for holder in self.holders.get_mut().unwrap_or_else(PoisonError::into_inner) {
            // A renderer that is gone has freed its copy already.
            let _ = holder.send(self.id);
        }
    }
}
