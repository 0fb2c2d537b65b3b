//! What an operator sees.

bodies! {
    /// The content that new matches take.
    pub struct Release {
        /// Its hash.
        #[serde(with = "super::hash")]
        pub content: u64,
        /// The name of its bundle. None if it is built into the server.
        pub bundle: Option<String>,
        /// How many times it can be rolled back.
        pub depth: u32,
    }

    /// A match node that holds a lease.
    pub struct NodeReport {
        /// It is new at each start.
        pub id: String,
        /// Where lobbies reach it.
        pub address: String,
        /// Whether it has been told to stop, and takes no more matches.
        pub is_draining: bool,
        /// The most matches that it runs.
        pub most_rooms: u32,
        /// The time that 99% of its recent rounds of ticks took at most.
        pub tick_us_p99: u32,
        /// Its matches. None if it did not answer.
        pub rooms: Option<Vec<RoomReport>>,
    }

    /// A running match.
    pub struct RoomReport {
        /// The match's id.
        pub id: String,
        /// The mode's name.
        pub mode: String,
        /// The hash of its content.
        #[serde(with = "super::hash")]
        pub content: u64,
        /// Its seats.
        pub seats: u8,
        /// Of those, the ones whose players are connected.
        pub connected: u8,
        /// How long it has been played.
        pub length_ms: u64,
    }
}
