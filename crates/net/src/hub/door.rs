//! How other threads hand WebRTC and WebSocket peers to the hub.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::mpsc::Sender;
use std::{fmt, io};

use polling::Poller;

use super::webrtc::{Answerer, Peer};

/// The most datagrams from one stream that wait for the hub. Later ones are dropped.
const STREAM_QUEUE_DATAGRAMS: usize = 64;

/// Takes a datagram toward a stream's peer without blocking, and says whether there was room.
pub(super) type Sink = Box<dyn FnMut(&[u8]) -> bool + Send>;

/// The channel that carries these needs no bound of its own: all but `StreamClosed` hold a
/// [`Permit`], and there is one of those for each `StreamOpened`.
pub(super) enum Notice {
    WebRtc(Box<Peer>),
    StreamOpened { id: u64, sink: Sink, _permit: Permit },
    StreamDatagram { id: u64, datagram: Vec<u8>, _permit: Permit },
    StreamClosed { id: u64 },
}

/// One unit of a limited count, given back when dropped.
pub(super) struct Permit(Arc<AtomicUsize>);

impl Permit {
    fn take(count: &Arc<AtomicUsize>, limit: usize) -> Option<Self> {
        count.fetch_update(Relaxed, Relaxed, |taken| (taken < limit).then_some(taken + 1)).ok()?;
        Some(Self(count.clone()))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

/// Why a peer was not let in.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DoorError {
    /// The limit on peers has been reached.
    #[error("this server already has its limit of {0} WebRTC and WebSocket peers; try again later")]
    Full(usize),
    /// The offer is not one that can be answered.
    #[error("the WebRTC offer cannot be answered: {0}")]
    BadOffer(String),
}

/// Lets peers into a [`Hub`](super::Hub), from any thread.
#[derive(Clone)]
pub struct Door(Arc<Shared>);

struct Shared {
    notices: Sender<Notice>,
    poller: Poller,
    answerer: Answerer,
    peers: Arc<AtomicUsize>,
    max_peers: usize,
    next_id: AtomicU64,
}

impl Door {
    pub(super) fn new(notices: Sender<Notice>, max_peers: usize) -> io::Result<Self> {
        Ok(Self(Arc::new(Shared {
            notices,
            poller: Poller::new()?,
            answerer: Answerer::new()?,
            peers: Arc::default(),
            max_peers,
            next_id: AtomicU64::new(0),
        })))
    }

    pub(super) fn poller(&self) -> &Poller {
        &self.0.poller
    }

    /// Ends the hub's current or next [`wait`](super::Hub::wait).
    pub fn wake(&self) {
        if let Err(error) = self.0.poller.notify() {
            tracing::warn!(%error, "cannot wake the match loop");
        }
    }

    /// Answers a browser's SDP offer, telling it to send to `public`, which must lead to the hub.
    ///
    /// # Errors
    /// If the hub is full, or the offer is malformed or asks for anything but a data channel.
    pub fn accept_webrtc(&self, offer: &str, public: SocketAddr) -> Result<String, DoorError> {
        let (id, permit) = self.admit()?;
        let (peer, answer) =
            self.0.answerer.answer(offer, public, id, permit).map_err(DoorError::BadOffer)?;
        self.post(Notice::WebRtc(Box::new(peer)));
        Ok(answer)
    }

    /// Adds a peer whose bytes the caller moves, over a WebSocket for instance. The hub calls
    /// `sink` with each datagram for it; `sink` must not block, and says whether it had room.
    ///
    /// # Errors
    /// If the hub is full.
    pub fn accept_stream(
        &self,
        sink: impl FnMut(&[u8]) -> bool + Send + 'static,
    ) -> Result<Stream, DoorError> {
        let (id, _permit) = self.admit()?;
        self.post(Notice::StreamOpened { id, sink: Box::new(sink), _permit });
        Ok(Stream { door: self.clone(), id, queued: Arc::default() })
    }

    fn admit(&self) -> Result<(u64, Permit), DoorError> {
        let Shared { peers, max_peers, next_id, .. } = &*self.0;
        let permit = Permit::take(peers, *max_peers).ok_or(DoorError::Full(*max_peers))?;
        Ok((next_id.fetch_add(1, Relaxed), permit))
    }

    fn post(&self, notice: Notice) {
        if self.0.notices.send(notice).is_ok() {
            self.wake();
        }
    }
}

impl fmt::Debug for Door {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Door").field("peers", &self.0.peers).finish_non_exhaustive()
    }
}

/// A stream peer's place in the hub, which it keeps until this is dropped.
#[derive(Debug)]
pub struct Stream {
    door: Door,
    id: u64,
    queued: Arc<AtomicUsize>,
}

impl Stream {
    /// Passes the peer's datagram to the hub, or drops it if 64 are already waiting.
    pub fn deliver(&self, datagram: &[u8]) {
        if let Some(_permit) = Permit::take(&self.queued, STREAM_QUEUE_DATAGRAMS) {
            self.door.post(Notice::StreamDatagram {
                id: self.id,
                datagram: datagram.to_vec(),
                _permit,
            });
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.door.post(Notice::StreamClosed { id: self.id });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hub::Hub;

    #[test]
    fn a_stream_that_outruns_the_hub_loses_only_what_does_not_fit_in_its_queue() {
        let mut hub = Hub::bind("127.0.0.1:0".parse().unwrap(), 1).unwrap();
        let stream = hub.door().accept_stream(|_| true).unwrap();
        for _ in 0..2 {
            (0..200).for_each(|number| stream.deliver(&[number]));
            let mut delivered = Vec::new();
            hub.receive(|_, datagram| delivered.push(usize::from(datagram[0])));
            assert_eq!(delivered, Vec::from_iter(0..STREAM_QUEUE_DATAGRAMS));
        }
    }
}
