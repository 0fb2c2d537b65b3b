//! Asynchronous battles.

use super::{Download, MatchRecord, Profile};

bodies! {
    /// The team that bots play for a player when another attacks.
    pub struct Defence {
        /// The name of a raid mode.
        pub mode: String,
        /// One pick for each seat of a team.
        pub picks: Vec<u32>,
    }

    /// Someone who can be attacked.
    pub struct Opponent {
        /// The player.
        pub profile: Profile,
        /// Their stored team.
        pub picks: Vec<u32>,
    }

    /// Starts a battle. One that the player has left unfinished is lost by this.
    pub struct Challenge {
        /// The name of a raid mode.
        pub mode: String,
        /// The id of the player to attack. Without it, the one nearest in rating, or else bots.
        #[serde(default)]
        pub defender: Option<String>,
        /// The attacking team's picks, the player's own first. Those left out are the rules' choice.
        #[serde(default)]
        pub picks: Vec<u32>,
    }

    /// One player's battle against a stored team.
    pub struct Battle {
        /// The seed and both rosters, as `sync::battle::Order::from_bytes` reads them.
        #[serde(with = "hex")]
        pub order: Vec<u8>,
        /// The hash of the content to fight it with.
        #[serde(with = "super::hash")]
        pub content: u64,
        /// Where a client that has other content gets it. None if it is built into the server.
        pub bundle: Option<Download>,
        /// With no report by then, it is lost.
        pub deadline_ms: u64,
        /// How far it has got.
        pub state: BattleState,
        /// Why the report was refused, if it was.
        pub refusal: Option<String>,
        /// Its id and its seats; once it is settled, its result.
        pub record: MatchRecord,
    }

    /// How far a battle has got.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum BattleState {
        /// It waits for the player's report.
        #[default]
        Open,
        /// The report is stored, and waits for a verifier.
        Verifying,
        /// Its result is written.
        Settled,
    }

    /// The inputs of a battle that has been fought.
    pub struct BattleReport {
        /// What `sync::battle::Report::to_bytes` wrote.
        #[serde(with = "hex")]
        pub report: Vec<u8>,
    }
}
