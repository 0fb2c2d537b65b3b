//! Crown, a 2D platformer for four on a LAN. Wear the crown for twenty seconds in all, and land on
//! its wearer's head to knock it off.

#![forbid(unsafe_code)]

pub mod rules;
mod screen;

pub use screen::Screen;
