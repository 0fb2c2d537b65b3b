//! Bevy apps with no window, against a real server and each other on loopback.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a client is a shell")]

mod events;
mod input;
mod matches;
mod mirrors;
mod player;
mod yard;
