//! Fixed-point math, random numbers and batch kernels for Midlane.
