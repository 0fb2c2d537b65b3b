//! Matches, running and past.

bodies! {
    /// Who played a match, and how it went.
    pub struct MatchRecord {
        /// The match's id.
        pub id: String,
        /// The mode's name.
        pub mode: String,
        /// How its players came together.
        pub kind: MatchKind,
        /// Whether it has ended, and how.
        pub state: MatchState,
        /// The team that won, if one did.
        pub winner: Option<u8>,
        /// When it began.
        pub started_at_ms: u64,
        /// How long it was played.
        pub length_ms: u64,
        /// Every seat, in order.
        pub seats: Vec<SeatRecord>,
    }

    /// One seat of a match.
    pub struct SeatRecord {
        /// Its team, from zero.
        pub team: u8,
        /// What it played as. Zero left it to the rules.
        pub pick: u32,
        /// The id of its player. None for a bot, and for someone with no account.
        pub player: Option<String>,
        /// That player's name at the time.
        pub name: Option<String>,
        /// How it ended for this seat, once it has.
        pub verdict: Option<Verdict>,
        /// What that did to the player's rating.
        pub rating_change: i32,
        /// The player's reward.
        pub points: u32,
    }

    /// How a match's players came together.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum MatchKind {
        /// Without accounts. It is not rated.
        #[default]
        DropIn,
        /// Through a queue. It is rated, unless the mode is a co-op one.
        Queued,
        /// By a party's code. It is not rated.
        Private,
        /// One player fought another's stored team, and the server replayed it. It is rated.
        Battle,
    }

    /// Whether a match has ended, and how.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum MatchState {
        /// It has no result yet.
        #[default]
        Running,
        /// It was played to its end.
        Finished,
        /// Its players left, and so they lost.
        Abandoned,
        /// Its server stopped or its rules failed. It counts for no one.
        Void,
    }

    /// How a match ended for one seat.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Verdict {
        /// Its team won.
        Won,
        /// Another team won, or its player deserted.
        Lost,
        /// No team won.
        #[default]
        Drew,
    }
}
