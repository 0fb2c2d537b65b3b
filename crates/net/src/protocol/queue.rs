//! Parties and queues.

use super::Profile;

bodies! {
    /// All that a menu shows of its player.
    pub struct Status {
        /// The player.
        pub profile: Profile,
        /// Their party, if they are in one.
        pub party: Option<Party>,
        /// What they are doing.
        pub activity: Activity,
    }

    /// What a player is doing.
    #[serde(tag = "state", rename_all = "snake_case")]
    pub enum Activity {
        /// Nothing.
        #[default]
        Idle,
        /// Waiting for a match.
        #[non_exhaustive]
        Queued {
            /// The mode's name.
            mode: String,
            /// For how long.
            waited_ms: u64,
            /// When bots will take the seats that are still empty, counted like `waited_ms`.
            bots_after_ms: u64,
        },
        /// A match is running, and holds their seat.
        #[non_exhaustive]
        Matched {
            /// The match's id.
            id: String,
            /// The mode's name.
            mode: String,
            /// The rejoin token that gets a ticket for the seat.
            pass: String,
        },
    }

    /// People who queue together, or play a private match.
    pub struct Party {
        /// What others type to join.
        pub code: String,
        /// In the order in which they joined. The first is the leader.
        pub members: Vec<Member>,
    }

    /// Someone in a party.
    pub struct Member {
        /// The player's id.
        pub id: String,
        /// Their name when they joined.
        pub name: String,
        /// What they will play as.
        pub pick: u32,
        /// The team that they want in a private match, from zero.
        pub team: Option<u8>,
    }

    /// Starts or joins a party, or changes one's choices in it.
    pub struct PartyRequest {
        /// The party's code, in either case. Without it, a new party.
        #[serde(default)]
        pub code: Option<String>,
        /// What to play as. Zero leaves it to the rules.
        #[serde(default)]
        pub pick: u32,
        /// The team to be on in a private match, if it has room.
        #[serde(default)]
        pub team: Option<u8>,
    }

    /// What to play.
    pub struct Choice {
        /// The name of one of the game's modes. Without it, the server's usual match.
        #[serde(default)]
        pub mode: Option<String>,
        /// What to play as. Zero leaves it to the rules, or keeps the pick made in a party.
        #[serde(default)]
        pub pick: u32,
    }
}

/// For the server, which cannot name these variants' fields in full.
#[doc(hidden)]
impl Activity {
    pub fn queued(mode: String, waited_ms: u64, bots_after_ms: u64) -> Self {
        Self::Queued { mode, waited_ms, bots_after_ms }
    }

    pub fn matched(id: String, mode: String, pass: String) -> Self {
        Self::Matched { id, mode, pass }
    }
}
