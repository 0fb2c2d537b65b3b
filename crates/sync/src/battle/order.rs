//! What a server fixes about a battle before it is fought.

use core::time::Duration;

use midlane_world::{Game, Setup, internal::Malformed};

use super::Refusal;
use crate::{
    replay::{
        OtherRules,
        bytes::{Reader, Writer},
        rules::Rules,
    },
    time::ticks_in,
};

const VERSION: u64 = 1;

/// One battle to be fought: its seeds, both rosters as the setup's picks, and its time limit.
///
/// The server keeps its own copy, and judges by that, so an order needs no signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    id: u64,
    setup: Setup,
    pub(super) most_ticks: u32,
    rules: Rules,
    content: u64,
}

impl Order {
    /// The longest time limit, which bounds the work of judging a report.
    pub const MAX_TIME: Duration = Duration::from_secs(60 * 60);

    /// A battle of at most 20 minutes. Give `setup` seeds that no one could have foreseen, and use
    /// neither them nor `id` again. The client learns the secret seed too.
    pub fn new<G: Game>(id: u64, game: &G, setup: Setup) -> Self {
        Self { id, setup, most_ticks: 0, rules: Rules::of::<G>(), content: game.content_hash() }
            .with_time_limit(Duration::from_secs(20 * 60))
    }

    /// Makes it a draw after `limit`, at most [`MAX_TIME`](Self::MAX_TIME).
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { most_ticks: ticks_in(limit.min(Self::MAX_TIME), &self.setup), ..self }
    }

    /// The server's name for it.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its seats, seeds, mode and picks.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// When it becomes a draw.
    pub fn time_limit(&self) -> Duration {
        self.setup.tick_length() * self.most_ticks
    }

    /// The hash of the content that it must be fought with.
    pub fn content_hash(&self) -> u64 {
        self.content
    }

    /// What to store, and to send to the client.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.number(VERSION);
        out.number(self.id);
        out.bytes(self.setup.to_bytes());
        out.number(self.most_ticks.into());
        self.rules.write(&mut out);
        out.number(self.content);
        out.0
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        Self::read(&mut Reader(bytes)).map_err(|_| Refusal::Unreadable)
    }

    fn read(input: &mut Reader) -> Result<Self, Malformed> {
        let (version, id): (u64, _) = (input.number()?, input.number()?);
        let (setup, _) = Setup::from_bytes(input.bytes()?).map_err(|_| Malformed)?;
        let (most_ticks, rules, content) = (input.number()?, Rules::read(input)?, input.number()?);
        let is_sound = version == VERSION && most_ticks <= ticks_in(Self::MAX_TIME, &setup);
        let order = Self { id, setup, most_ticks, rules, content };
        (is_sound && input.0.is_empty()).then_some(order).ok_or(Malformed)
    }

    /// Whether `game` has the rules and the content that it was issued under.
    pub(super) fn check<G: Game>(&self, game: &G) -> Result<(), OtherRules> {
        self.rules.check::<G>()?;
        let is_same = game.content_hash() == self.content;
        if is_same { Ok(()) } else { Err(OtherRules::Content(self.content)) }
    }
}
