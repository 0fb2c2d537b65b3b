//! A real server and real clients, over loopback.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "real sockets, real time")]

extern crate midlane_world as midlane;

mod accounts;
#[cfg(feature = "agones")]
mod agones;
mod battles;
mod carriers;
mod cluster;
mod crashes;
mod description;
mod files;
mod gateway;
mod joining;
mod limits;
#[cfg(feature = "mongodb")]
mod mongod;
mod peers;
mod people;
mod process;
mod queues;
mod refusals;
mod releases;
mod rooms;
mod samples;
mod sources;
mod support;
