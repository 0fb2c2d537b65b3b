//! Replays and asynchronous battles.

mod battles;
mod damage;
mod hunt;
mod later;
mod verifying;
mod viewing;
