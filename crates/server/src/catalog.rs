//! The versions of the game's content, and which of them new matches take.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use midlane_content::{Bundle, BundleName};
use midlane_net::protocol::Download;
use midlane_world::Setup;

use crate::http::Refused;
use crate::lock;
use crate::records::Releases;
use crate::rules::Rules;
use crate::store::Store;

/// Past this many, the editions that nothing uses are dropped.
const CACHED_EDITIONS: usize = 8;
/// How long a match waits to learn of a new release, and for how long, after that was too short,
/// matches start without asking.
const PATIENCE: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(5));

/// The rules with one version of their content.
pub(crate) struct Edition {
    pub rules: Arc<dyn Rules>,
    /// None for the content that is built in.
    pub bundle: Option<Bundle>,
    /// The seats of the server's usual match, and the tick of every match.
    pub usual: Setup,
}

impl Edition {
    /// The same rules with the content of `bundle`, or all that is wrong with it.
    pub(crate) fn with_bundle(&self, bundle: Bundle) -> Result<Self, String> {
        let files = bundle.files().map_err(|error| error.to_string())?;
        let rules = self.rules.with_files(files).map_err(|errors| errors.to_string())?;
        Ok(Self { rules, bundle: Some(bundle), usual: self.usual })
    }

    pub(crate) fn download(&self) -> Option<Download> {
        let bundle = self.bundle.as_ref()?;
        Some(Download::new(bundle.name(), bundle.key().ok()?))
    }
}

pub(crate) struct Catalog {
    store: Store,
    state: Mutex<State>,
    /// Held while a bundle loads, so that those who want the same one do not all load it.
    loading: tokio::sync::Mutex<()>,
}

struct State {
    /// What matches take while nothing is published.
    own: Arc<Edition>,
    /// The newest release, when the store last answered.
    released: Option<BundleName>,
    unasked_until: Instant,
    editions: BTreeMap<BundleName, Arc<Edition>>,
}

impl Catalog {
    pub(crate) fn new(store: Store, own: Edition) -> Self {
        let own = Arc::new(own);
        let (editions, unasked_until) = (BTreeMap::new(), Instant::now());
        let state = Mutex::new(State { own: own.clone(), released: None, unasked_until, editions });
        let catalog = Self { store, state, loading: Default::default() };
        catalog.remember(own);
        catalog
    }

    pub(crate) fn blob_name(name: BundleName) -> String {
        format!("bundle/{name}")
    }

    pub(crate) fn own(&self) -> Arc<Edition> {
        lock(&self.state).own.clone()
    }

    pub(crate) fn replace_own(&self, edition: Edition) {
        let own = self.remember(Arc::new(edition));
        lock(&self.state).own = own;
    }

    /// What a match that starts now takes. While the store is down, the last that it named.
    pub(crate) async fn current(&self) -> Result<Arc<Edition>, Refused> {
        let (patience, rest) = PATIENCE;
        if Instant::now() >= lock(&self.state).unasked_until {
            let read =
                tokio::time::timeout(patience, self.store.get::<Releases>(Releases::ID)).await;
            let mut state = lock(&self.state);
            match read {
                Ok(Ok(releases)) => state.released = releases.unwrap_or_default().bundles.pop(),
                _ => state.unasked_until = Instant::now() + rest,
            }
        }
        let released = lock(&self.state).released;
        self.edition(released).await
    }

    /// Has the next match take this release, even if the store is slow just then.
    pub(crate) fn note_release(&self, released: Option<BundleName>) {
        lock(&self.state).released = released;
    }

    /// The edition of a bundle that was ever published; without one, the server's own.
    pub(crate) async fn edition(&self, name: Option<BundleName>) -> Result<Arc<Edition>, Refused> {
        let Some(name) = name else { return Ok(self.own()) };
        let cached = || lock(&self.state).editions.get(&name).cloned();
        if let Some(edition) = cached() {
            return Ok(edition);
        }
        let _loading = self.loading.lock().await;
        if let Some(edition) = cached() {
            return Ok(edition);
        }
        let bytes = self.store.blob(&Self::blob_name(name)).await?;
        let bytes = bytes.ok_or_else(|| Refused::not_found("no bundle has that name"))?;
        let loaded = self.load(Bundle::open(&bytes).map_err(Refused::unavailable)?).await;
        loaded.map_err(|cause| {
            tracing::error!(%name, cause, "this build cannot load a published bundle");
            Refused::unavailable("it cannot load the published content")
        })
    }

    pub(crate) async fn load(&self, bundle: Bundle) -> Result<Arc<Edition>, String> {
        let own = self.own();
        let loaded = tokio::task::spawn_blocking(move || own.with_bundle(bundle)).await;
        Ok(self.remember(Arc::new(loaded.map_err(|panic| panic.to_string())??)))
    }

    fn remember(&self, edition: Arc<Edition>) -> Arc<Edition> {
        let State { editions, released, .. } = &mut *lock(&self.state);
        if editions.len() >= CACHED_EDITIONS {
            editions.retain(|&name, kept| Arc::strong_count(kept) > 1 || Some(name) == *released);
        }
        editions.extend(edition.bundle.as_ref().map(|bundle| (bundle.name(), edition.clone())));
        edition
    }
}
