//! Asynchronous battles: one person fights offline against bots, and a server checks the result.
//!
//! The server issues an [`Order`] and keeps it. The client plays it as a [`Battle`], and sends back
//! a [`Report`] of its inputs. The server plays those again, with its own bots, and believes only
//! the [`Verdict`] that it reaches itself.
//!
//! ```
//! # use std::{error::Error, sync::Arc, time::Duration};
//! # use midlane_sync::{Status, battle::{Battle, Order, Orders}};
//! # use midlane_world::{Game, Setup};
//! fn raid<G: Game>(game: Arc<G>, fresh_seed: u64) -> Result<bool, Box<dyn Error>> {
//!     let mut orders = Orders::default();
//!     let order = orders.issue(&*game, Setup::new(6)?.with_seed(fresh_seed));
//!
//!     let mut battle = Battle::<G>::new(game.clone(), order)?;
//!     while battle.status() == Status::Playing {
//!         battle.autoplay(battle.next_wake().unwrap_or_default());
//!     }
//!
//!     Ok(orders.submit(&game, &battle.report())?.is_won())
//! }
//! ```

mod order;
mod orders;
mod report;
mod session;
mod verdict;

use midlane_world::{Entity, Game, Seat, Simulation, World};

pub use self::{
    order::Order,
    orders::Orders,
    report::Report,
    session::Battle,
    verdict::{Refusal, Verdict},
};

/// The person's seat. The game's bot plays every other.
pub const ATTACKER: Seat = Seat(0);

/// Whether the attacker's team sees `entity`, which it must to show it or to name it in an input.
fn is_seen<G: Game>(simulation: &Simulation<G>, entity: Entity) -> bool {
    let (world, entities) = (simulation.world(), simulation.world().entities());
    let team = entities.slots().team_of(ATTACKER);
    entities.contains(entity)
        && (entities.team(entity) == Some(team) || simulation.game().sees(world, team, entity))
}
