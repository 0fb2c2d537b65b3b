//! Rollback and the batch kernels, beside their peers.

#![forbid(unsafe_code)]

// The derives name the facade.
extern crate midlane_world as midlane;

mod kernels;
mod rollback;

use harness::Report;

fn main() {
    let mut report = Report::from_args();
    rollback::measure(&mut report, "rollback-1k", 1_000);
    rollback::measure(&mut report, "rollback-10k", 10_000);
    kernels::measure(&mut report, "", 1_000);
    kernels::measure(&mut report, "-sparse", 150);
    report.print();
}
