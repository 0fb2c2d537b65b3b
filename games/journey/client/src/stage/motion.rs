//! How a creature stands, from what it is doing. Every motion is a function of time.

use core::f32::consts::{FRAC_PI_2, PI};

use midlane::combat::{Mark, Pose};

use super::Actor;
use crate::models::{Manner, Stance};
use crate::space::ramp;

/// From the start of a blow until the arm is back.
const STRIKE_S: f32 = 0.36;
/// A fallen hero has sunk from sight after this long.
pub(super) const FALL_S: f32 = 1.8;

pub(super) fn stance(actor: &Actor, manner: Manner, time_s: f32) -> Stance {
    let is_frozen = actor.marks.has(Mark::Frozen);
    let time_s = if is_frozen { 0.0 } else { time_s };
    let walk = walk(actor, manner, time_s);
    match actor.pose {
        Pose::Dead => {
            let (fallen, sunk) = (ramp(0.0, 0.3, actor.pose_s), ramp(1.0, FALL_S, actor.pose_s));
            let lift = 0.3 * fallen - 1.2 * sunk;
            Stance { lift, lean: -FRAC_PI_2 * fallen, arms: [2.8; 2], ..walk }
        }
        _ if is_frozen => walk,
        Pose::WindingUp => {
            let drawn = ramp(0.0, 0.15, actor.pose_s);
            let arms = [2.2 * drawn, 0.9 + 1.9 * drawn];
            Stance { lift: 0.2 * drawn, lean: -0.22 * drawn, arms, pitch: 1.4 + drawn, ..walk }
        }
        Pose::Channelling => Stance {
            lift: 0.25 + 0.07 * (time_s * 6.0).sin(),
            lean: 0.12,
            arms: [1.6, 1.3],
            pitch: 1.3,
            ..walk
        },
        Pose::Dashing => {
            let (arms, legs) = ([-0.9, FRAC_PI_2], [0.6, -0.6]);
            Stance { lift: 0.3, lean: 0.5, arms, legs, pitch: 0.5, ..walk }
        }
        Pose::KnockedBack | Pose::Pulled | Pose::KnockedUp => {
            let toss = if actor.pose == Pose::KnockedUp { 1.6 } else { 0.2 };
            let lift = 0.3 + toss * (PI * (actor.pose_s / 0.7).min(1.0)).sin();
            Stance { lift, lean: -0.6, arms: [2.4, 2.1], legs: [0.9, 0.5], ..walk }
        }
        _ if actor.marks.has(Mark::Stunned) => Stance {
            lean: 0.3 + 0.1 * (time_s * 9.0).sin(),
            twist: 0.25 * (time_s * 7.0).cos(),
            nod: 0.6,
            ..walk
        },
        _ if actor.strike_s < STRIKE_S => strike(actor, manner, walk),
        _ => walk,
    }
}

fn walk(actor: &Actor, manner: Manner, time_s: f32) -> Stance {
    let (swing, breath) = (actor.stride.sin() * actor.pace, (time_s * 2.6).sin());
    // A staff of office stays upright; a weapon is trailed, or levelled.
    let (arm, pitch) = match manner {
        Manner::Conjure => (0.0, -0.2),
        Manner::Thrust => (-0.6, -0.9),
        Manner::Sweep | Manner::Smash => (-1.4, 1.45),
    };
    Stance {
        lift: swing.abs() * 0.11 + breath * 0.02,
        lean: 0.2 * actor.pace,
        twist: swing * 0.16,
        nod: breath * 0.04,
        sway: 0.22 * (time_s * 4.0).sin(),
        arms: [-swing * 0.9 + breath * 0.06, 0.9 + arm * actor.pace + swing * 0.3],
        legs: [swing * 0.95, -swing * 0.95],
        pitch: 1.4 + pitch * actor.pace,
        ..Stance::default()
    }
}

fn strike(actor: &Actor, manner: Manner, walk: Stance) -> Stance {
    let blow = ramp(0.0, 0.15, actor.strike_s);
    let jab = blow * ramp(STRIKE_S, 0.15, actor.strike_s);
    let level = Stance { lean: 0.18, arms: [-0.6, FRAC_PI_2], pitch: 0.1, ..walk };
    match manner {
        Manner::Sweep => {
            let side = if actor.backhand { -1.0 } else { 1.0 };
            Stance { twist: 0.3 + side * (2.6 * blow - 1.3), reach: 0.6, ..level }
        }
        Manner::Smash => {
            let (arm, pitch) = (2.8 - 1.6 * blow, 2.2 - 2.3 * blow);
            Stance { lean: 0.4 * blow - 0.1, twist: 0.4, arms: [arm; 2], pitch, ..level }
        }
        Manner::Thrust => Stance { twist: 0.7 * jab - 0.2, reach: 0.4 * jab, ..level },
        Manner::Conjure => {
            let arms = [1.5 * jab, 0.9 + 0.9 * jab];
            Stance { lean: 0.2 * jab, twist: 0.4 * jab, arms, pitch: 1.4 - 0.8 * jab, ..walk }
        }
    }
}
