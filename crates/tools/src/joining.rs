//! The flags of a command that joins a match.

use midlane_client::{Carrier, Join};
use midlane_link::sim::Conditions;

use crate::failure::Failure;

#[derive(clap::Args)]
#[group(id = "joining")]
pub(crate) struct Options {
    /// Play through a simulated bad link: wifi, 4g, 3g or subway
    #[arg(long, value_name = "PRESET", value_parser = Conditions::preset)]
    link: Option<Conditions>,
    /// Use only this carrier: udp or websocket [default: UDP, or WebSocket where it is blocked]
    #[arg(long, value_name = "NAME")]
    carrier: Option<Carrier>,
}

impl Options {
    pub(crate) fn is_given(&self) -> bool {
        self.link.is_some() || self.carrier.is_some()
    }

    pub(crate) fn to(&self, url: &str) -> Result<Join, Failure> {
        Ok(self.apply(Join::new(url).map_err(Failure::call)?))
    }

    pub(crate) fn apply(&self, mut join: Join) -> Join {
        if let Some(conditions) = &self.link {
            join = join.link(conditions.clone());
        }
        if let Some(carrier) = self.carrier {
            join = join.carrier(carrier);
        }
        join
    }
}
