//! Builds, tests and benchmarks Midlane.
