//! The numbers of the rules, as `tuning.toml` gives them.

#![allow(missing_docs, reason = "`tuning.toml` explains its keys, beside their values")]

use core::num::{NonZeroU8, NonZeroU16, NonZeroU32};
use std::collections::BTreeMap;

use midlane::math::Fx;
use serde::{Deserialize, Deserializer, de::Error};

use crate::Contest;

macro_rules! tables {
    ($($table:item)*) => {$(
        #[derive(Clone, Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        #[non_exhaustive]
        $table
    )*};
}

tables! {
    pub struct Tuning {
        contests: Contests,
        pub hero: Hero,
        pub levels: Levels,
        pub rewards: Rewards,
        pub bounties: Bounties,
        pub fountain: Fountain,
        pub waves: Waves,
        pub siege: Siege,
        pub jungle: Jungle,
        pub dungeon: Dungeon,
        pub raid: Raid,
        pub monsters: BTreeMap<String, Monster>,
    }

    struct Contests {
        #[serde(rename = "5v5")]
        three_lanes: Terms,
        #[serde(rename = "3v3")]
        one_lane: Terms,
        dungeon: Terms,
        raid: Terms,
    }

    pub struct Terms {
        pub level: NonZeroU8,
        pub gold: u16,
        pub limit_s: u16,
        pub shop_anywhere: bool,
    }

    pub struct Hero {
        pub recall_ms: NonZeroU32,
        pub respawn_ms: u32,
        pub respawn_ms_per_minute: u32,
    }

    pub struct Levels {
        pub most: NonZeroU8,
        experience: NonZeroU16,
        experience_step: u16,
    }

    pub struct Rewards {
        pub gold_per_s: u16,
        #[serde(deserialize_with = "length")]
        pub share_m: Fx,
        pub last_hit_percent: u8,
    }

    pub struct Bounties {
        pub hero: Bounty,
        pub soldier: Bounty,
        pub archer: Bounty,
        pub tower: Bounty,
    }

    #[derive(Copy, Default)]
    pub struct Bounty {
        pub experience: u16,
        pub gold: u16,
    }

    pub struct Fountain {
        #[serde(deserialize_with = "length")]
        pub radius_m: Fx,
        pub healing_percent_per_s: u8,
        pub damage_per_s: u16,
    }

    pub struct Waves {
        pub first_ms: u32,
        pub interval_ms: NonZeroU32,
        pub spacing_ms: u32,
        pub soldiers: u8,
        pub archers: u8,
        #[serde(deserialize_with = "length")]
        pub notice_m: Fx,
        pub damage_percent_per_minute: u8,
    }

    pub struct Siege {
        pub unescorted_percent: u8,
        pub crumble_per_s: NonZeroU16,
    }

    pub struct Jungle {
        #[serde(deserialize_with = "length")]
        pub leash_m: Fx,
        pub healing_percent_per_s: u8,
    }

    pub struct Dungeon {
        #[serde(deserialize_with = "length")]
        pub notice_m: Fx,
        #[serde(deserialize_with = "length")]
        pub leash_m: Fx,
        pub lives_per_seat: u8,
        pub toughness_percent: NonZeroU16,
        pub toughness_percent_per_seat: u16,
        pub damage_percent: u16,
        pub damage_percent_per_seat: u16,
    }

    pub struct Raid {
        pub defender_level: NonZeroU8,
        pub defender_gold: u16,
        pub defender_respawn_percent: u16,
        pub siege_percent: u16,
    }

    pub struct Monster {
        pub bounty: Bounty,
        pub first_s: u16,
        pub respawn_s: u16,
        #[serde(default)]
        pub boss: bool,
        pub blessing: Option<Blessing>,
        pub slam: Option<Slam>,
    }

    pub struct Blessing {
        pub status: String,
        pub ms: u32,
    }

    pub struct Slam {
        pub every_ms: u32,
        #[serde(deserialize_with = "length")]
        pub radius_m: Fx,
        pub damage: u16,
        #[serde(deserialize_with = "length")]
        pub knock_back_m: Fx,
    }
}

impl Tuning {
    /// How `contest` starts and ends.
    pub fn terms(&self, contest: Contest) -> &Terms {
        match contest {
            Contest::ThreeLanes => &self.contests.three_lanes,
            Contest::OneLane => &self.contests.one_lane,
            Contest::Dungeon => &self.contests.dungeon,
            Contest::Raid => &self.contests.raid,
        }
    }
}

impl Levels {
    /// The experience that takes a hero from `level` to the next.
    pub fn needed(&self, level: u8) -> u16 {
        let steps = self.experience_step.saturating_mul(level.saturating_sub(1).into());
        self.experience.get().saturating_add(steps)
    }
}

/// `percent` of `amount`, rounded.
pub(crate) fn share(amount: u16, percent: impl Into<u32>) -> u16 {
    ((u64::from(amount) * u64::from(percent.into()) + 50) / 100).try_into().unwrap_or(u16::MAX)
}

fn length<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Fx, D::Error> {
    let value = Fx::deserialize(deserializer)?;
    if value <= Fx::ZERO || value > Fx::from_int(100) {
        return Err(D::Error::custom(format!("a length is above 0 and at most 100, not {value}")));
    }
    Ok(value)
}
