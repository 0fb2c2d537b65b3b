//! The match role: it opens rooms for lobbies, holds their seats, and sees their results stored.

mod drop_in;
mod empties;
mod lease;
mod roll;
mod routes;
mod seats;
mod spool;

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;
use midlane_net::internal::{now, random_bytes};
use midlane_net::protocol::{Download, MatchKind, MatchRecord, NodeReport, RoomReport};
use midlane_sync::RoomOptions;
pub(crate) use routes::{ASK_PATH, WEBRTC_PATH, WEBSOCKET_PATH};
pub(crate) use seats::Pass;
use seats::{NodeId, Seats};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub(crate) use spool::Spool;

use crate::catalog::{Catalog, Edition};
use crate::format::Format;
use crate::http::Refused;
use crate::lock;
use crate::metrics::{Counter, Figures};
use crate::rooms::{Opening, Rooms, Venue};
use crate::store::Store;

/// What a lobby asks of a node, in this process or over HTTP.
#[derive(Serialize, Deserialize)]
pub(crate) enum Ask {
    /// A seat for someone with no account. The answer is a [`Berth`].
    DropIn { mode: Option<String>, pick: u32, caller: IpAddr },
    /// A place from which to watch the newest match. The answer is a [`Berth`].
    Watch,
    /// The seat that this token holds. The answer is a [`Berth`].
    Rejoin(String),
    /// Whether this token holds a seat.
    Holds(String),
    /// Starts this match, for people at these addresses. The answer is a token for each seat that
    /// names a player, in order.
    Open(MatchRecord, Vec<IpAddr>),
    /// Ends the match in which this token holds a seat, since its players were never told of it.
    Cancel(String),
    /// The answer is a [`NodeReport`].
    Report,
}

/// All that a lobby needs to write a ticket.
#[derive(Serialize, Deserialize)]
pub(crate) struct Berth {
    pub room: u64,
    /// The rejoin token. None for a spectator.
    pub pass: Option<String>,
    #[serde(with = "hex")]
    pub key: [u8; 32],
    pub port_index: usize,
    #[serde(with = "hex")]
    pub content: [u8; 8],
    pub bundle: Option<Download>,
}

/// What is fixed when a node starts.
pub(crate) struct Terms {
    pub options: RoomOptions,
    pub gathering: Duration,
    pub lease: Duration,
    pub max_rooms: usize,
    /// Whether something stops it when it is not needed.
    pub is_elastic: bool,
    /// Where lobbies reach it.
    pub address: SocketAddr,
    /// Where clients reach its first UDP port. The IP address may be unspecified.
    pub udp: SocketAddr,
}

pub(crate) struct Host {
    id: NodeId,
    terms: Terms,
    rooms: Arc<dyn Rooms>,
    catalog: Arc<Catalog>,
    store: Store,
    spool: Spool,
    matches: Mutex<BTreeMap<u64, Match>>,
    gatherings: drop_in::Gatherings,
    /// Held through a roll, so that a room's news is dealt with in order.
    rolling: tokio::sync::Mutex<()>,
    last_room: AtomicU64,
    is_draining: AtomicBool,
    started: Counter,
    finished: Counter,
    abandoned: Counter,
}

struct Match {
    record: MatchRecord,
    edition: Arc<Edition>,
    /// None until its room is open.
    venue: Option<Venue>,
    seats: Seats,
    is_rated: bool,
    /// The address that it counts against while it is empty.
    founder: IpAddr,
    /// A bit for each seat whose player was connected at the last roll.
    connected: u64,
}

impl Match {
    fn berth(&self, room: u64, pass: Option<Pass>) -> Option<Berth> {
        let Venue { key, port_index } = self.venue?;
        Some(Berth {
            room,
            pass: pass.map(Pass::to_token),
            key: key.to_bytes(),
            port_index,
            content: self.edition.rules.content_hash().to_be_bytes(),
            bundle: self.edition.download(),
        })
    }
}

impl Host {
    pub(crate) fn new(
        terms: Terms,
        rooms: Arc<dyn Rooms>,
        catalog: Arc<Catalog>,
        store: Store,
        spool: Spool,
    ) -> Self {
        Self {
            id: random_bytes(),
            terms,
            rooms,
            catalog,
            store,
            spool,
            matches: Mutex::default(),
            gatherings: Default::default(),
            rolling: Default::default(),
            last_room: AtomicU64::new(0),
            is_draining: AtomicBool::new(false),
            started: Counter::default(),
            finished: Counter::default(),
            abandoned: Counter::default(),
        }
    }

    pub(crate) fn id(&self) -> String {
        hex::encode(self.id)
    }

    pub(crate) fn rooms(&self) -> &dyn Rooms {
        &*self.rooms
    }

    /// The numbers of its open rooms, oldest first.
    pub(crate) fn room_numbers(&self) -> Vec<u64> {
        let matches = lock(&self.matches);
        matches.iter().filter(|(_, each)| each.venue.is_some()).map(|(&room, _)| room).collect()
    }

    pub(crate) async fn answer(self: &Arc<Self>, ask: Ask) -> Result<Value, Refused> {
        Ok(match ask {
            Ask::DropIn { mode, pick, caller } => {
                json!(self.drop_in(mode.as_deref(), pick, caller).await?)
            }
            Ask::Watch => json!(self.watch()?),
            Ask::Rejoin(token) => json!(self.rejoin(&token).await?),
            Ask::Holds(token) => json!(self.holder(&token).is_some()),
            Ask::Open(record, callers) => json!(self.open_for_accounts(record, callers).await?),
            Ask::Cancel(token) => {
                json!(self.rooms.close(self.holder(&token).ok_or_else(Refused::gone)?.room).await?)
            }
            Ask::Report => json!(self.report().await?),
        })
    }

    fn holder(&self, token: &str) -> Option<Pass> {
        let pass = Pass::from_token(token)?;
        lock(&self.matches).get(&pass.room)?.seats.holds(pass).then_some(pass)
    }

    async fn rejoin(&self, token: &str) -> Result<Berth, Refused> {
        let pass = self.holder(token).ok_or_else(Refused::gone)?;
        let is_playing = self.rooms.is_playing(pass.room).await?;
        let mut matches = lock(&self.matches);
        let held = matches.get_mut(&pass.room).filter(|_| is_playing).and_then(|held| {
            held.seats.rejoin(now(), pass).then(|| held.berth(pass.room, Some(pass)))?
        });
        held.ok_or_else(Refused::gone)
    }

    fn watch(&self) -> Result<Berth, Refused> {
        if self.terms.options.spectator_delay.is_none() {
            return Err(Refused::new(StatusCode::FORBIDDEN, "it admits no spectators"));
        }
        let newest =
            lock(&self.matches).iter().rev().find_map(|(&room, each)| each.berth(room, None));
        newest.ok_or_else(|| Refused::not_found("no match is being played"))
    }

    async fn open_for_accounts(
        self: &Arc<Self>,
        record: MatchRecord,
        callers: Vec<IpAddr>,
    ) -> Result<Vec<String>, Refused> {
        let host = self.clone();
        // As a task of its own, it cannot be left half done by a caller who hangs up.
        let opening = tokio::spawn(async move {
            let edition = host.catalog.current().await?;
            let format = edition.live_format(Some(&record.mode))?;
            let taken = (0..).zip(&record.seats).filter(|(_, place)| place.player.is_some());
            let seats: Vec<_> = taken.map(|(seat, _)| seat).collect();
            host.open(edition, &format, record, &seats, &callers).await
        });
        let berths = opening.await.map_err(Refused::unavailable)??;
        Ok(berths.into_iter().filter_map(|berth| berth.pass).collect())
    }

    /// Starts a match, and holds `people`'s seats in it.
    async fn open(
        &self,
        edition: Arc<Edition>,
        format: &Format,
        record: MatchRecord,
        people: &[u8],
        callers: &[IpAddr],
    ) -> Result<Vec<Berth>, Refused> {
        if self.is_draining() {
            return Err(Refused::unavailable("it is stopping, and starts no more matches"));
        }
        let (setup, room) =
            (edition.setup(format, &record)?, self.last_room.fetch_add(1, Relaxed) + 1);
        let mut seats = Seats::new(record.seats.len());
        let passes: Vec<_> = people.iter().map(|&seat| self.pass(room, seat)).collect();
        passes.iter().for_each(|&pass| seats.take(now(), pass));
        let (id, rules) = (record.id.clone(), edition.rules.clone());
        let is_rated = record.kind == MatchKind::Queued && format.teams > 1;
        // It is known here first, since its news may come before `open` has returned.
        {
            let mut matches = lock(&self.matches);
            let founder = empties::find_founder(&mut matches, now(), callers)?;
            let new =
                Match { record, edition, venue: None, seats, is_rated, founder, connected: 0 };
            matches.insert(room, new);
        }

        let opening = Opening { room, rules, setup, options: self.terms.options.clone() };
        let opened = self.rooms.open(opening).await;
        let mut matches = lock(&self.matches);
        let venue = opened.inspect_err(|_| drop(matches.remove(&room)))?;
        self.started.count();
        tracing::info!(id, room, mode = format.name(), people = people.len(), "match started");
        let new = matches.get_mut(&room).ok_or_else(|| Refused::unavailable("the match failed"))?;
        new.venue = Some(venue);
        Ok(passes.into_iter().filter_map(|pass| new.berth(room, Some(pass))).collect())
    }

    fn pass(&self, room: u64, seat: u8) -> Pass {
        Pass { node: self.id, room, seat, secret: random_bytes() }
    }

    async fn report(&self) -> Result<NodeReport, Refused> {
        let tick_p99 = self.rooms.metrics().await?.tick_p99();
        let room = |each: &Match| {
            filled!(RoomReport {
                id: each.record.id.clone(),
                mode: each.record.mode.clone(),
                content: each.edition.rules.content_hash(),
                seats: each.record.seats.len() as u8,
                connected: each.connected.count_ones() as u8,
                length_ms: each.record.length_ms,
            })
        };
        let mut report = self.lease().report();
        report.tick_us_p99 = tick_p99.as_micros() as u32;
        report.rooms = Some(lock(&self.matches).values().map(room).collect());
        Ok(report)
    }

    pub(crate) async fn metrics(&self) -> Result<String, Refused> {
        let of_loop = self.rooms.metrics().await?;
        let figures = [
            ("rooms", "Matches being played.", self.room_numbers().len() as u64),
            ("draining", "1 once it has been told to stop.", self.is_draining().into()),
            ("players_waiting", "People in a gathering window.", self.gatherings.waiting() as u64),
            ("matches_started_total", "Matches started.", self.started.get()),
            ("matches_finished_total", "Matches played to their end.", self.finished.get()),
            ("matches_abandoned_total", "Matches closed before their end.", self.abandoned.get()),
            ("results_waiting", "Results that the store has yet to take.", self.spool.waiting()),
        ];
        Ok(format!("{}{of_loop}", Figures(&figures)))
    }
}
