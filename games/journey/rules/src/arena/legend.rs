//! What the map editor offers for Journey.

use midlane::{
    combat::Kind,
    content::{Legend, PropertyKind, ThingKind},
    math::fx,
};

use super::{CLEARANCE_M, things::MOST_IN_CAMP};
use crate::{Contest, Journey};

pub(crate) fn legend(game: &Journey) -> Legend {
    let structure =
        |name, kind: Kind| ThingKind::new(name).of_a_team().solid(game.codex[kind].radius_m);
    let camp = ThingKind::new("camp")
        .property("monster", PropertyKind::OneOf(game.tuning.monsters.keys().cloned().collect()))
        .property("count", PropertyKind::Whole(1..=MOST_IN_CAMP.into()))
        .property("gate", PropertyKind::Gate);
    let legend = Legend::new(CLEARANCE_M)
        .kind(ThingKind::spawn("spawn").of_a_team())
        .kind(structure("base", game.kinds.base))
        .kind(structure("tower", game.kinds.tower).property("lane", PropertyKind::Lane))
        .kind(camp)
        .kind(ThingKind::new("river").property("width_m", PropertyKind::Number { usual: fx!(6) }))
        .kind(ThingKind::prop());
    Contest::ALL.into_iter().fold(legend, |legend, it| legend.map(it.map_path(), it.mode().id()))
}
