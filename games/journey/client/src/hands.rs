//! What fingers, keys and the mouse mean in Journey.

use journey_rules::{Cast, Input, Journey, Realm};
use midlane::client::{Aim, Bindings, Controls, Key};
use midlane::math::{Vec2, fx};
use midlane::touch::{self, Button, Corner, Layout};
use midlane::world::{Entity, Stick};

pub(crate) const ATTACK: usize = 0;
pub(crate) const DASH: usize = 1;
pub(crate) const HOOK: usize = 2;

pub(crate) fn bindings() -> Bindings {
    let round = |at, radius| Button::round(Corner::BottomRight, at, radius);
    let layout = Layout::new()
        .stick(touch::Stick::default())
        .button(round([72.0, 72.0], 44.0))
        .button(round([180.0, 56.0], 34.0).aimed())
        .button(round([124.0, 162.0], 34.0).aimed());
    Bindings::new(layout)
        .key(Key::Click, ATTACK)
        .key(Key::Char('F'), ATTACK)
        .key(Key::Char('E'), DASH)
        .key(Key::Space, DASH)
        .key(Key::Char('Q'), HOOK)
}

/// The skill behind a button.
pub(crate) fn skill(button: usize) -> Option<Cast> {
    match button {
        DASH => Some(Cast::Dash),
        HOOK => Some(Cast::Hook),
        _ => None,
    }
}

pub(crate) fn input(
    journey: &Journey,
    realm: &Realm,
    me: Entity,
    controls: &mut Controls,
) -> Input {
    let (Some(body), Some(hero)) = (realm.bodies.get(me), realm.heroes.get(me)) else {
        return Input::default();
    };
    let mut input = Input { stick: Stick::new(walk(body.at, controls)), ..Input::default() };

    // An input holds one cast, so a second waits in the queue for the next tick.
    let mut attack = controls.held(ATTACK);
    while input.cast == Cast::None
        && let Some(press) = controls.poll_press()
    {
        match skill(press.button) {
            Some(cast) => {
                input.cast = cast;
                input.cast_aim =
                    aim_skill(journey, realm, me, cast, press.aim, controls.stick()).into();
            }
            None => attack = Some(press.aim),
        }
    }
    if let Some(aim) = attack {
        let chosen = aim.direction(body.at).map(|direction| (Entity::NONE, direction.into()));
        let aimed = chosen.or_else(|| journey.aim_attack(realm, me));
        (input.target, input.attack_aim) = aimed.unwrap_or((Entity::NONE, hero.facing.into()));
        input.attack = true;
    }
    input
}

/// Which way a skill goes. Left to the game, a dash follows the stick, since it is also how one
/// flees; failing that a skill goes for the best enemy, or else straight ahead.
pub(crate) fn aim_skill(
    journey: &Journey,
    realm: &Realm,
    me: Entity,
    cast: Cast,
    aim: Aim,
    stick: Vec2,
) -> Vec2 {
    let fleeing = (cast == Cast::Dash && stick != Vec2::ZERO).then(|| stick.normalize());
    aim.direction(realm.bodies[me].at).or(fleeing).unwrap_or_else(|| {
        let at_enemy = journey.aim_cast(realm, me, cast).map(|aim| aim.angle());
        at_enemy.unwrap_or(realm.heroes[me].facing).direction()
    })
}

/// The stick or, while the right button is held, the way to the mouse.
fn walk(from: Vec2, controls: &Controls) -> Vec2 {
    match controls.pointer() {
        Aim::Point(goal) if controls.is_down(Key::RightClick) && !goal.within(from, fx!(0.4)) => {
            (goal - from).normalize()
        }
        _ => controls.stick(),
    }
}
