//! The numbers of the rules, as `tuning.toml` gives them.

#![allow(missing_docs, reason = "`tuning.toml` explains its keys, beside their values")]

use core::num::{NonZeroU8, NonZeroU16, NonZeroU32};

use midlane::math::{Angle, Fx};
use serde::{Deserialize, Deserializer, de::Error};

use crate::Kind;

/// Every number of the rules.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub hero: HeroTuning,
    pub attack: AttackTuning,
    pub dash: DashTuning,
    pub hook: HookTuning,
    pub levels: LevelTuning,
    pub fountain: FountainTuning,
    pub waves: WaveTuning,
    pub soldier: FighterTuning,
    pub archer: FighterTuning,
    pub tower: FighterTuning,
    pub base: FighterTuning,
    pub siege: SiegeTuning,
}

impl Tuning {
    /// The numbers of a minion or a structure; none for a hero.
    pub fn fighter(&self, kind: Kind) -> Option<&FighterTuning> {
        match kind {
            Kind::Hero => None,
            Kind::Soldier => Some(&self.soldier),
            Kind::Archer => Some(&self.archer),
            Kind::Tower => Some(&self.tower),
            Kind::Base => Some(&self.base),
        }
    }

    /// How large a unit is. Every range reaches from a centre to the edge of the target.
    pub fn radius_m(&self, kind: Kind) -> Fx {
        self.fighter(kind).map_or(self.hero.radius_m, |fighter| fighter.radius_m)
    }

    /// How far a unit sees.
    pub fn sight_m(&self, kind: Kind) -> Fx {
        self.fighter(kind).map_or(self.hero.sight_m, |fighter| fighter.sight_m)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeroTuning {
    pub health: NonZeroU16,
    #[serde(deserialize_with = "measure")]
    pub radius_m: Fx,
    #[serde(deserialize_with = "measure")]
    pub speed: Fx,
    #[serde(deserialize_with = "measure")]
    pub sight_m: Fx,
    pub regeneration_per_s: u16,
    pub reveal_ms: u32,
    pub respawn_ms: u32,
    pub respawn_ms_per_minute: u32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AttackTuning {
    pub damage: u16,
    pub cooldown_ms: u32,
    pub swing_ms: u32,
    pub speed_percent: u8,
    #[serde(deserialize_with = "measure")]
    pub range_m: Fx,
    #[serde(rename = "half_arc_degrees")]
    pub half_arc: Angle,
    pub sweep_percent: u8,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DashTuning {
    pub damage: u16,
    pub cooldown_ms: u32,
    #[serde(deserialize_with = "measure")]
    pub range_m: Fx,
    pub duration_ms: u32,
    #[serde(deserialize_with = "measure")]
    pub radius_m: Fx,
    #[serde(deserialize_with = "measure")]
    pub knock_back_m: Fx,
    pub knock_back_ms: u32,
    pub stun_ms: u32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HookTuning {
    pub damage: u16,
    pub cooldown_ms: u32,
    pub throw_ms: u32,
    #[serde(deserialize_with = "measure")]
    pub range_m: Fx,
    #[serde(deserialize_with = "measure")]
    pub speed: Fx,
    #[serde(deserialize_with = "measure")]
    pub radius_m: Fx,
    #[serde(deserialize_with = "measure")]
    pub pull_speed: Fx,
    #[serde(deserialize_with = "measure")]
    pub pull_gap_m: Fx,
    pub stun_ms: u32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LevelTuning {
    pub most: NonZeroU8,
    pub experience_per_level: NonZeroU16,
    pub damage_percent: u8,
    pub health_percent: u8,
    #[serde(deserialize_with = "measure")]
    pub share_m: Fx,
    pub hero_experience: u16,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FountainTuning {
    #[serde(deserialize_with = "measure")]
    pub radius_m: Fx,
    pub healing_percent_per_s: u8,
    pub damage_per_s: u16,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaveTuning {
    pub first_ms: u32,
    pub interval_ms: NonZeroU32,
    pub spacing_ms: u32,
    pub soldiers: u8,
    pub archers: u8,
    #[serde(deserialize_with = "measure")]
    pub speed: Fx,
    #[serde(deserialize_with = "measure")]
    pub notice_m: Fx,
    pub damage_percent_per_minute: u8,
}

/// A minion or a structure.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FighterTuning {
    pub health: NonZeroU16,
    #[serde(deserialize_with = "measure")]
    pub radius_m: Fx,
    #[serde(deserialize_with = "measure")]
    pub sight_m: Fx,
    pub damage: u16,
    pub cooldown_ms: u32,
    #[serde(deserialize_with = "measure")]
    pub range_m: Fx,
    pub experience: u16,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiegeTuning {
    pub unescorted_percent: u8,
    pub crumble_after_s: u32,
    pub crumble_per_s: NonZeroU16,
}

/// A length or a speed.
fn measure<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Fx, D::Error> {
    let value = Fx::deserialize(deserializer)?;
    if value <= Fx::ZERO || value > Fx::from_int(100) {
        let cause = format!("a length or a speed is above 0 and at most 100, not {value}");
        return Err(D::Error::custom(cause));
    }
    Ok(value)
}
