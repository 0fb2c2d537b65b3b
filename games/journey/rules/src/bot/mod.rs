//! A player made of rules of thumb.
//!
//! It remembers nothing, reads only what its team is sent, and answers with an [`Input`]. So it
//! plays alike from the authority's world and from a client's. It knows no hero by name. It is slow
//! to cast and aims loosely, so that a person can beat it.

mod errand;
mod plan;
mod skills;
mod steer;
mod survey;

use midlane::{
    combat::{CombatWorld, Intent},
    world::{Entity, Seat},
};

use self::{plan::Plan, survey::Survey};
use crate::{Input, Item, Realm, turn::Turn};

/// How often it visits the shop, which leaves a client time to hear of its last purchase.
const SHOP_MS: u32 = 500;
/// It waits so long at the start of a match: its seat may be a person's who is still connecting,
/// and who should find the gold unspent.
const OPENING_MS: u64 = 3000;

pub(crate) fn think(realm: &Realm, turn: &Turn, seat: Seat) -> Input {
    let me = realm.entities.avatar(seat);
    let mut input = Input::default();
    if turn.step.elapsed_ms() < OPENING_MS {
        return input;
    }
    if realm.is_standing(me) {
        let survey = Survey::new(realm, turn, me);
        let plan = Plan::choose(&survey);
        if matches!(plan, Plan::Recall) {
            input.recall = !realm.returns[me].recall.is_running(turn.now);
        } else {
            let stick = steer::stick(&survey, plan.goal(&survey));
            input.intent = Intent { stick, ..skills::intent(&survey, &plan, stick.vector()) };
        }
    }
    if turn.every(SHOP_MS) && turn.game.may_shop(realm, me) {
        input.buy = affordable(realm, turn, me).unwrap_or_default();
    }
    input
}

/// The next item of its build, if it can pay.
fn affordable(realm: &Realm, turn: &Turn, me: Entity) -> Option<Item> {
    let (item, career) = (turn.game.next_item(realm, me)?, &realm.careers[me]);
    (turn.game.shop().price(career, item)? <= career.gold).then_some(item)
}
