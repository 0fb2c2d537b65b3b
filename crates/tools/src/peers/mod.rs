//! `host`, `join` and `games`: rooms of peers.

mod enter;
mod games;
mod host;
mod member;

pub(crate) use enter::Enter;
pub(crate) use games::Games;
pub(crate) use host::Host;
