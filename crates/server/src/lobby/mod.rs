//! The lobby role. It keeps nothing but caches: any lobby can answer any request.

mod access;
mod accounts;
mod admin;
mod battles;
mod directory;
mod events;
mod history;
mod join;
mod launch;
mod node;
mod pairing;
mod parties;
mod queue;
mod routes;
mod status_page;
mod text;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
pub(crate) use directory::Directory;
use midlane_content::Publisher;
use midlane_link::Issuer;
use tokio::sync::Semaphore;

use crate::catalog::Catalog;
use crate::clock::repeat;
use crate::limits::{EVENT_SOCKETS, PASSWORD_HASHES};
use crate::metrics::{Counter, Figures};
use crate::secret::random_id;
use crate::store::Store;

const DIRECTORY_INTERVAL: Duration = Duration::from_millis(500);
const MATCHMAKING_INTERVAL: Duration = Duration::from_millis(250);
const SWEEP_INTERVAL: Duration = Duration::from_secs(600);

/// What is fixed when a lobby starts.
pub(crate) struct Policy {
    pub bots_after: Duration,
    pub lease: Duration,
    pub admin_token: Option<String>,
    pub publishers: Vec<Publisher>,
}

pub(crate) struct Lobby {
    id: String,
    policy: Policy,
    store: Store,
    catalog: Arc<Catalog>,
    directory: Directory,
    issuer: Issuer,
    hashing: Arc<Semaphore>,
    listeners: Arc<Semaphore>,
    accounts: Counter,
    tickets: Counter,
    matches_made: Counter,
}

type Shared = State<Arc<Lobby>>;

impl Lobby {
    pub(crate) fn new(
        policy: Policy,
        store: Store,
        catalog: Arc<Catalog>,
        directory: Directory,
        issuer: Issuer,
    ) -> Self {
        Self {
            id: random_id::<8>(),
            policy,
            store,
            catalog,
            directory,
            issuer,
            hashing: Arc::new(Semaphore::new(PASSWORD_HASHES)),
            listeners: Arc::new(Semaphore::new(EVENT_SOCKETS)),
            accounts: Counter::default(),
            tickets: Counter::default(),
            matches_made: Counter::default(),
        }
    }

    /// The lobby's standing work. It never returns.
    pub(crate) async fn run(&self) {
        tokio::join!(
            repeat("directory", DIRECTORY_INTERVAL, || self.directory.refresh()),
            repeat("matchmaking", MATCHMAKING_INTERVAL, || self.make_matches()),
            repeat("sweep", SWEEP_INTERVAL, || self.store.sweep()),
        );
    }

    pub(crate) fn metrics(&self) -> String {
        let figures = [
            ("nodes", "Match nodes that hold a lease.", self.directory.living().len() as u64),
            ("accounts_created_total", "Accounts made by this lobby.", self.accounts.get()),
            ("tickets_issued_total", "Tickets signed by this lobby.", self.tickets.get()),
            ("matches_made_total", "Queued and private matches it made.", self.matches_made.get()),
        ];
        Figures(&figures).to_string()
    }
}
