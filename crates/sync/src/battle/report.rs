//! What a client says that it did in a battle.

use midlane_world::internal::Malformed;

use super::{Order, Refusal};
use crate::replay::bytes::{Reader, Writer};

const VERSION: u64 = 1;

/// The order that was fought, and the person's input on each tick. It claims no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub(super) order: Order,
    pub(super) ticks: u32,
    /// A frame track of the one seat.
    pub(super) inputs: Vec<u8>,
}

impl Report {
    /// The most bytes in a report.
    pub const MAX_BYTES: usize = 16 << 20;

    /// The [id](Order::id) of the order that it answers.
    pub fn order_id(&self) -> u64 {
        self.order.id()
    }

    /// How many ticks were played.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// What to send to the server.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.number(VERSION);
        out.bytes(self.order.to_bytes());
        out.number(self.ticks.into());
        out.bytes(&self.inputs);
        out.0
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(Refusal::TooLong);
        }
        Self::read(&mut Reader(bytes)).map_err(|_| Refusal::Unreadable)
    }

    fn read(input: &mut Reader) -> Result<Self, Malformed> {
        let version: u64 = input.number()?;
        let order = Order::from_bytes(input.bytes()?).map_err(|_| Malformed)?;
        let report = Self { order, ticks: input.number()?, inputs: input.bytes()?.into() };
        (version == VERSION && input.0.is_empty()).then_some(report).ok_or(Malformed)
    }
}
