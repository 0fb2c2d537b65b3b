//! A real server and real clients, over loopback.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "real sockets, real time")]

extern crate midlane_world as midlane;

mod accounts;
mod battles;
mod carriers;
mod cluster;
mod crashes;
mod description;
mod files;
mod gateway;
mod joining;
#[cfg(feature = "mongodb")]
mod mongod;
mod peers;
mod people;
mod process;
mod queues;
mod refusals;
mod releases;
mod sources;
mod support;
