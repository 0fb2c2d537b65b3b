//! What fingers, keys, the mouse and a gamepad mean in Journey.

use journey_rules::{Input, Item, Journey, Realm};
use midlane::client::{Aim, Bindings, Controls, Key, Pad};
use midlane::combat::{Aiming, CombatWorld, Hint, Intent, Pose, Shape, Slot};
use midlane::math::Vec2;
use midlane::touch::{self, Button, Corner, Layout};
use midlane::world::{Entity, Stick};

use crate::preferences::Preferences;

/// What the first buttons cast.
pub(crate) const SLOTS: [Slot; 5] =
    [Slot::Attack, Slot::First, Slot::Second, Slot::Third, Slot::Fourth];
const ATTACK: usize = 0;
pub(crate) const RECALL: usize = SLOTS.len();

/// What the player has asked of the shop.
#[derive(Clone, Copy)]
pub(crate) enum Trade {
    Buy(Item),
    Sell(Item),
}

pub(crate) fn layout(preferences: &Preferences) -> Layout {
    let round = |at, radius| Button::round(Corner::BottomRight, at, radius);
    let layout = Layout::new()
        .button(round([62.0, 60.0], 40.0))
        .button(round([176.0, 42.0], 29.0).aimed())
        .button(round([166.0, 114.0], 29.0).aimed())
        .button(round([114.0, 165.0], 29.0).aimed())
        .button(round([43.0, 176.0], 31.0).aimed())
        .button(round([244.0, 32.0], 20.0))
        .left_handed(preferences.is_left_handed);
    if preferences.taps_to_move { layout } else { layout.stick(touch::Stick::default()) }
}

/// The directional pad stays free, since it is how a gamepad gets around the shop.
pub(crate) fn bindings(preferences: &Preferences) -> Bindings {
    let keys = [
        [Key::Click, Key::Space, Key::Pad(Pad::South)],
        [Key::Char('Q'), Key::Char('1'), Key::Pad(Pad::LeftBumper)],
        [Key::Char('E'), Key::Char('2'), Key::Pad(Pad::RightBumper)],
        [Key::Char('F'), Key::Char('3'), Key::Pad(Pad::LeftTrigger)],
        [Key::Char('R'), Key::Char('4'), Key::Pad(Pad::RightTrigger)],
        [Key::Char('B'), Key::Char('5'), Key::Pad(Pad::West)],
    ];
    let keys =
        keys.into_iter().enumerate().flat_map(|(button, keys)| keys.map(|key| (key, button)));
    keys.fold(Bindings::new(layout(preferences)), |bindings, (key, button)| {
        bindings.key(key, button)
    })
}

pub(crate) fn input(
    journey: &Journey,
    realm: &Realm,
    me: Entity,
    controls: &mut Controls,
    trade: Option<Trade>,
) -> Input {
    let Some(body) = realm.bodies.get(me) else { return Input::default() };
    let mut stick = controls.walk(body.at);

    // An input holds one cast, so a second waits in the queue for the next tick.
    let (mut intent, mut attack, mut recall) = (Intent::default(), controls.held(ATTACK), false);
    while intent.cast == Slot::None
        && let Some(press) = controls.poll_press()
    {
        match press.button {
            ATTACK => attack = Some(press.aim),
            RECALL => recall = true,
            skill => intent = aim(journey, realm, me, SLOTS[skill], press.aim, stick),
        }
    }
    if let Some(attack) = attack.filter(|_| intent.cast == Slot::None) {
        intent = aim(journey, realm, me, Slot::Attack, attack, stick);
    }
    // A walk to a tapped place would break the recall, or go on from the fountain.
    if recall || realm.actors.get(me).is_some_and(|actor| actor.pose == Pose::Dead) {
        controls.clear_goal();
        stick = controls.stick();
    }
    intent.stick = Stick::new(stick);

    let mut input = Input::from(intent);
    input.recall = recall;
    match trade {
        Some(Trade::Buy(item)) => input.buy = item,
        Some(Trade::Sell(item)) => input.sell = item,
        None => {}
    }
    input
}

/// Where an ability goes. Left to the game, a dash or a blink follows the stick, since it is also
/// how one flees; failing that an ability goes for the best target, or else straight ahead.
pub(crate) fn aim(
    journey: &Journey,
    realm: &Realm,
    me: Entity,
    slot: Slot,
    aim: Aim,
    stick: Vec2,
) -> Intent {
    let (codex, at) = (journey.codex(), realm.bodies[me].at);
    let Some(ability) = codex.ability(realm.units[me].kind, slot) else { return Intent::default() };
    let travels = ability.shape == Shape::Path || ability.hint == Hint::Escape;
    let point = match aim {
        Aim::Point(point) => point,
        Aim::Drag(drag) => at + drag * ability.range_m,
        _ if travels && stick != Vec2::ZERO => at + stick.normalize() * ability.range_m,
        _ => match journey.auto_aim(realm, me, slot) {
            Some(intent) => return intent,
            None => at + realm.actors[me].facing.direction() * ability.range_m,
        },
    };
    let team = realm.entities.team(me);
    let suits = |unit| match ability.aim {
        Aiming::Enemy => realm.is_prey_of(team, unit),
        Aiming::Ally => realm.actors.contains(unit) && realm.entities.team(unit) == team,
        _ => false,
    };
    let target = (realm.units.iter())
        .filter(|&(unit, _)| suits(unit) && realm.is_standing(unit))
        .filter_map(|(unit, it)| Some((unit, realm.bodies.get(unit)?.at, codex[it.kind].radius_m)))
        .filter(|&(_, place, radius_m)| place.within(at, ability.range_m + radius_m))
        .min_by_key(|&(_, place, _)| (place - point).length());
    match target {
        Some((unit, ..)) => codex.aim_at(realm, me, slot, unit),
        None => codex.aim_towards(realm, me, slot, point),
    }
}
