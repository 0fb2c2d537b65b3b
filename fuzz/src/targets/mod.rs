//! A file for each target. `xtask` finds their names here.

pub struct Target {
    /// Valid inputs, to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Gives none if the input was refused.
    pub run: fn(&[u8]) -> Option<()>,
}

macro_rules! find {
    ($($name:ident),*) => {
        pub fn find(name: &str) -> Option<Target> {
            match name {
                $(stringify!($name) => Some(Target { seeds: $name::seeds, run: $name::run }),)*
                _ => None,
            }
        }
    };
}

mod battle;
mod bundle;
mod dedicated;
mod handshake;
mod hero;
mod level;
mod link;
mod map;
mod model;
mod navmesh;
mod peers;
mod replay;
mod room;

find!(
    battle, bundle, dedicated, handshake, hero, level, link, map, model, navmesh, peers, replay,
    room
);
