//! What every benchmark shares: fair timing, and one way to print figures.
//!
//! ```
//! use harness::{Race, Report, Unit};
//!
//! let numbers: Vec<u64> = (0..1000).collect();
//! let mut report = Report::from_args();
//! report.race(
//!     Race::new("sum", Unit::Nanoseconds, || numbers.iter().sum::<u64>())
//!         .peer("fold", || numbers.iter().fold(0, |sum, n| sum + n))
//!         .per(numbers.len()),
//! );
//! report.figure("size", "bytes", 8000.0, [("pairs", 16000.0)]);
//! report.print();
//! ```

#![forbid(unsafe_code)]

mod race;
mod report;

pub use race::{Race, Unit, cpu_time, median};
pub use report::Report;
