//! Every model, made in code. Each faces +x and stands on the origin; its right hand is at +z.

mod buildings;
mod demons;
mod heroes;
mod minions;
pub(crate) mod nature;
mod props;
mod rig;
mod shapes;

use std::collections::HashMap;

pub(crate) use buildings::{Buildings, ORB_HEIGHTS_M, bridge, fountain, plinth};
use midlane::combat::Class;
use midlane::render::Color;
pub(crate) use props::{DECK_M, Props};
pub(crate) use rig::{Creature, Manner, Stance};

use crate::palette::{BOOT, PAPER, color_for};

/// The creatures' models by their names in the content, each made when it is first wanted.
#[derive(Default)]
pub(crate) struct Bestiary(HashMap<String, Creature>);

impl Bestiary {
    pub(crate) fn get(&mut self, name: &str, class: Class) -> &Creature {
        if !self.0.contains_key(name) {
            let stand_in = || match class {
                Class::Hero => heroes::wanderer(color_for(name)),
                _ => demons::imp(color_for(name)),
            };
            self.0.insert(name.to_owned(), modelled(name).unwrap_or_else(stand_in));
        }
        &self.0[name]
    }
}

pub(crate) fn modelled(name: &str) -> Option<Creature> {
    Some(match name {
        "wukong" => heroes::wukong(),
        "bajie" => heroes::bajie(),
        "wujing" => heroes::wujing(),
        "sanzang" => heroes::sanzang(),
        "aolie" => heroes::aolie(),
        "honghaier" => heroes::honghaier(),
        "soldier" => minions::soldier(),
        "archer" => minions::archer(),
        "wolf" => demons::beast(Color::hex(0x8e9bb0), BOOT, 0.8),
        "bear" => demons::beast(Color::hex(0x54423c), PAPER.shade(0.75), 1.3),
        "turtle" => demons::turtle(),
        "skeleton" => demons::skeleton(),
        "white_bone" => demons::white_bone(),
        "bull_demon" => demons::bull_king(),
        _ => return None,
    })
}
