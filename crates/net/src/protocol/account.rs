//! Players.

bodies! {
    /// What others will call a player.
    pub struct Naming {
        /// 1 to 32 characters of any script. It need not be unique. Empty, the lobby makes one up.
        #[serde(default)]
        pub name: String,
    }

    /// What a player signs in with.
    pub struct Credentials {
        /// 3 to 64 characters, unique whatever their case. Other players never see it.
        pub login: String,
        /// 8 to 128 characters.
        pub password: String,
    }

    /// A player who is signed in.
    pub struct Account {
        /// The secret that goes with each call, as `Authorization: Bearer TOKEN`.
        pub token: String,
        /// Whose it is.
        pub profile: Profile,
    }

    /// What anyone may know of a player.
    pub struct Profile {
        /// It never changes.
        pub id: String,
        /// Show it as text, never as markup.
        pub name: String,
        /// An Elo rating, from 1,000 at the start.
        pub rating: i32,
        /// Rated matches and battles won.
        pub wins: u32,
        /// Rated matches and battles lost.
        pub losses: u32,
        /// Rated matches and battles drawn.
        pub draws: u32,
        /// The sum of the rewards for all matches.
        pub points: u32,
        /// Whether the account has no password yet, and so is lost with its token.
        pub is_guest: bool,
    }
}
