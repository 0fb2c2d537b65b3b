//! The `midlane` binary and Journey's clients, as their users meet them.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "real sockets, real time")]

mod commands;
mod content;
mod editor;
mod lab;
mod limits;
mod new;
mod peers;
mod replay;
mod samples;
mod screens;
