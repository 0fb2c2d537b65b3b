//! Sees to it that each order is judged once.

use std::{collections::BTreeMap, sync::Arc};

use midlane_world::{Game, Setup};

use super::{Order, Refusal, Report, Verdict};

/// The orders that are out, in memory. A server with a database keeps them there instead, and
/// takes each out, atomically, before it [verifies](Order::verify) a report.
#[derive(Debug, Default)]
pub struct Orders {
    open: BTreeMap<u64, Order>,
    issued: u64,
}

impl Orders {
    /// The most orders that are out. Past it the oldest lapse, as if they had been submitted.
    pub const MAX: usize = 1 << 16;

    /// A new order, as [`Order::new`] makes it.
    pub fn issue<G: Game>(&mut self, game: &G, setup: Setup) -> Order {
        if self.open.len() == Self::MAX {
            self.open.pop_first();
        }
        self.issued += 1;
        let order = Order::new(self.issued, game, setup);
        self.open.insert(self.issued, order.clone());
        order
    }

    /// Judges `report`. Even a refusal uses its order up, so a forger gets one try.
    pub fn submit<G: Game>(&mut self, game: &Arc<G>, report: &Report) -> Result<Verdict, Refusal> {
        match self.open.remove(&report.order_id()) {
            Some(order) => order.verify(game, report),
            None if (1..=self.issued).contains(&report.order_id()) => {
                Err(Refusal::AlreadySubmitted)
            }
            None => Err(Refusal::UnknownOrder),
        }
    }
}
