#![allow(dead_code)]

extern crate midlane_world as midlane;

use std::collections::HashMap;

use midlane_world::{Column, Entities, List, State, World};

#[derive(State)]
#[repr(C)]
struct Careless {
    speed: f32,
    index: usize,
    name: &'static str,
    next: *const u8,
    path: Vec<u32>,
    scores: HashMap<u8, u8>,
    nested: List<[f64; 2], 4>,
}

#[derive(World)]
struct Leaky {
    entities: Entities,
    speeds: Column<f32>,
}

#[derive(Clone, Copy, State)]
struct Unordered {
    health: u32,
}

#[derive(Clone, Copy, State)]
#[repr(u8)]
enum Order {
    Wait,
    Attack(u32),
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Misspelt {
    #[state(onwer)]
    gold: u32,
}

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Padded {
    health: u32,
    level: u8,
}

type Metres = f32;

#[derive(Clone, Copy, State)]
#[repr(C)]
struct Disguised {
    height: Metres,
}

fn main() {}
