//! The sync models: replication, rollback, lockstep, replays and rejoining.

#![forbid(unsafe_code)]

mod army;
#[cfg(feature = "replicon")]
mod encoder;
#[cfg(feature = "replicon")]
mod mirror;
mod rejoin;
mod replay;
#[cfg(feature = "replicon")]
mod replication;
#[cfg(feature = "replicon")]
mod replicon;
mod resimulate;

use harness::Report;
use midlane::world::Setup;

const SEATS: u8 = 10;

fn setup() -> Setup {
    Setup::new(SEATS.into()).expect("ten seats are allowed").with_seed(1)
}

fn main() {
    let mut report = Report::from_args();
    #[cfg(feature = "replicon")]
    if ["down-bytes", "up-bytes", "encode"].iter().any(|case| report.wants(case)) {
        replication::measure(&mut report);
    }
    if report.wants("resimulate-8") {
        resimulate::measure(&mut report);
    }
    if report.wants("army-10k-battle") {
        army::measure(&mut report);
    }
    if replay::CASES.iter().any(|(case, _)| report.wants(case)) {
        replay::measure(&mut report);
    }
    rejoin::measure(&mut report);
    report.print();
}
