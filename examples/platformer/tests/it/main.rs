//! Crown's tests, on the public API alone.

mod peers;
mod rules;
mod screen;
