//! A real server and real clients, over loopback.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "real sockets, real time")]

extern crate midlane_world as midlane;

mod carriers;
mod files;
mod gateway;
mod joining;
mod refusals;
mod support;
