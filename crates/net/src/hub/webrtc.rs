//! Browsers' data channels, on the same port as everything else.
//!
//! The server is an ICE-lite agent with one candidate. A browser's first packet is a STUN request
//! that names its peer by user name and proves it by password; from then on its address names it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use midlane_link::{DropCause, MAX_DATAGRAM_BYTES};
use str0m::change::SdpOffer;
use str0m::channel::{ChannelConfig, ChannelId, Reliability};
use str0m::config::{CryptoProvider, DtlsCert};
use str0m::ice::{IceCreds, StunMessage};
use str0m::net::{DatagramRecv, Protocol, Receive};
use str0m::{Candidate, Event, Input, Output, Rtc, RtcError};

use super::door::Permit;
use super::socket::BatchSocket;
use crate::carrier::BACKLOG_BYTES;
use crate::internal::random_bytes;
use crate::protocol::DATA_CHANNEL_ID;

/// A peer that sends no datagram for this long is forgotten, whether or not it ever opened.
const IDLE_TIMEOUT: Duration = Duration::from_secs(15);
/// A browser checks from each of its interfaces. Past this many, the oldest is forgotten.
const MAX_ADDRESSES: usize = 8;

/// Whether a datagram is STUN or DTLS, by its first byte (RFC 7983).
pub(super) fn is_webrtc(datagram: &[u8]) -> bool {
    matches!(datagram.first(), Some(0..=3 | 20..=63))
}

/// Answers offers, all with one certificate.
pub(super) struct Answerer {
    crypto: Arc<CryptoProvider>,
    certificate: DtlsCert,
}

impl Answerer {
    pub(super) fn new() -> io::Result<Self> {
        let crypto = Arc::new(str0m::crypto::from_feature_flags());
        let certificate = crypto.dtls_provider.generate_certificate();
        Ok(Self {
            crypto,
            certificate: certificate.ok_or(io::Error::other("no DTLS certificate"))?,
        })
    }

    pub(super) fn answer(
        &self,
        offer: &str,
        public: SocketAddr,
        id: u64,
        permit: Permit,
    ) -> Result<(Peer, String), String> {
        let mut sections = offer.lines().filter(|line| line.starts_with("m="));
        if !sections.next().is_some_and(|line| line.starts_with("m=application "))
            || sections.next().is_some()
        {
            return Err(
                "it must be SDP text with one data channel section, and no other".to_owned()
            );
        }
        // The parser's own message quotes its internals.
        let offer = SdpOffer::from_sdp_string(offer).map_err(|_| "its SDP is malformed")?;
        let now = Instant::now();
        let mut rtc = Rtc::builder()
            .set_crypto_provider(self.crypto.clone())
            .set_dtls_cert(self.certificate.clone())
            .set_ice_lite(true)
            .set_local_ice_credentials(IceCreds {
                ufrag: format!("{id:04}"),
                pass: hex::encode(random_bytes::<16>()),
            })
            .clear_codecs()
            .set_mtu(MAX_DATAGRAM_BYTES..=usize::MAX)
            .set_sctp_max_message_size(MAX_DATAGRAM_BYTES as u32)
            .set_sctp_max_buffered_amount(BACKLOG_BYTES)
            .build(now);
        rtc.add_local_candidate(Candidate::host(public, "udp").map_err(|error| error.to_string())?);
        let answer = rtc.sdp_api().accept_offer(offer).map_err(|error| error.to_string())?;
        let channel = rtc.direct_api().create_data_channel(ChannelConfig {
            ordered: false,
            reliability: Reliability::MaxRetransmits { retransmits: 0 },
            negotiated: Some(DATA_CHANNEL_ID),
            ..ChannelConfig::default()
        });
        let addresses = VecDeque::new();
        let peer = Peer {
            id,
            rtc,
            channel,
            public,
            addresses,
            last_datagram: now,
            timer: now,
            _permit: permit,
        };
        Ok((peer, answer.to_sdp_string()))
    }
}

pub(super) struct Peer {
    id: u64,
    rtc: Rtc,
    channel: ChannelId,
    /// Our candidate. Behind a NAT it is not the socket's address, but it is what ICE expects.
    public: SocketAddr,
    addresses: VecDeque<SocketAddr>,
    last_datagram: Instant,
    /// This peer's entry in [`Peers::timers`].
    timer: Instant,
    _permit: Permit,
}

#[derive(Default)]
pub(super) struct Peers {
    peers: BTreeMap<u64, Box<Peer>>,
    by_address: BTreeMap<SocketAddr, u64>,
    timers: BTreeSet<(Instant, u64)>,
    /// What the peers have sent on their channels, for the hub to drain.
    pub received: Vec<(u64, Vec<u8>)>,
}

impl Peers {
    pub(super) fn contains(&self, id: u64) -> bool {
        self.peers.contains_key(&id)
    }

    pub(super) fn insert(&mut self, peer: Box<Peer>) {
        self.timers.insert((peer.timer, peer.id));
        self.peers.insert(peer.id, peer);
    }

    pub(super) fn next_timer(&self) -> Option<Instant> {
        self.timers.first().map(|&(at, _)| at)
    }

    /// Takes a STUN or DTLS datagram, or says why not.
    pub(super) fn handle_datagram(
        &mut self,
        now: Instant,
        from: SocketAddr,
        datagram: &[u8],
        socket: &mut BatchSocket,
    ) -> Result<(), DropCause> {
        let contents = DatagramRecv::try_from(datagram).map_err(|_| DropCause::Malformed)?;
        let request = StunMessage::parse(datagram).ok().filter(StunMessage::is_binding_request);
        let id = match &request {
            Some(request) => request.split_username().and_then(|(ours, _)| ours.parse().ok()),
            None => self.by_address.get(&from).copied(),
        };
        let peer = id.and_then(|id| self.peers.get_mut(&id)).ok_or(DropCause::Unknown)?;
        let (id, destination) = (peer.id, peer.public);
        let receive = Receive { proto: Protocol::Udp, source: from, destination, contents };
        let input = Input::Receive(now, receive);
        if !peer.rtc.accepts(&input) {
            return Err(DropCause::Forged);
        }
        if request.is_some() && self.by_address.insert(from, id) != Some(id) {
            peer.addresses.push_back(from);
            if peer.addresses.len() > MAX_ADDRESSES {
                forget(&mut self.by_address, id, peer.addresses.pop_front());
            }
        }
        let handled = guard(&mut peer.rtc, |rtc| rtc.handle_input(input));
        self.drive(now, id, socket);
        handled.map_err(|_| DropCause::Malformed)
    }

    /// Sends a datagram on a peer's channel, and says whether it was open and had room.
    pub(super) fn send(&mut self, id: u64, datagram: &[u8], socket: &mut BatchSocket) -> bool {
        let Some(peer) = self.peers.get_mut(&id) else { return false };
        let now = Instant::now();
        let is_written = guard(&mut peer.rtc, |rtc| {
            // SCTP times its round trips by the last time that it was told.
            rtc.handle_input(Input::Timeout(now))?;
            rtc.channel(peer.channel).map_or(Ok(false), |mut channel| channel.write(true, datagram))
        });
        self.drive(now, id, socket);
        is_written.unwrap_or(false)
    }

    pub(super) fn handle_timers(&mut self, now: Instant, socket: &mut BatchSocket) {
        while let Some(&(_, id)) = self.timers.first().filter(|&&(at, _)| at <= now) {
            let peer = self.peers.get_mut(&id).expect("a timer is removed with its peer");
            if now >= peer.last_datagram + IDLE_TIMEOUT
                || guard(&mut peer.rtc, |rtc| rtc.handle_input(Input::Timeout(now))).is_err()
            {
                peer.rtc.disconnect();
            }
            self.drive(now, id, socket);
        }
    }

    /// Takes all that a peer has to say, then sets its timer to after `now` or removes it.
    fn drive(&mut self, now: Instant, id: u64, socket: &mut BatchSocket) {
        let Some(peer) = self.peers.get_mut(&id) else { return };
        self.timers.remove(&(peer.timer, id));
        while peer.rtc.is_alive() {
            match guard(&mut peer.rtc, Rtc::poll_output) {
                Ok(Output::Transmit(transmit)) => {
                    socket.send(transmit.destination, &transmit.contents)
                }
                Ok(Output::Event(Event::ChannelData(message))) => {
                    peer.last_datagram = now;
                    self.received.push((id, message.data));
                }
                // str0m would keep as many more channels as the peer cared to open.
                Ok(Output::Event(Event::ChannelOpen(other, _))) if other != peer.channel => {
                    peer.rtc.disconnect();
                }
                Ok(Output::Event(Event::ChannelClose(_) | Event::Closed)) => peer.rtc.disconnect(),
                Ok(Output::Event(_)) => {}
                Ok(Output::Timeout(at)) => {
                    let soonest = now + Duration::from_micros(100);
                    peer.timer = at.min(peer.last_datagram + IDLE_TIMEOUT).max(soonest);
                    self.timers.insert((peer.timer, id));
                    return;
                }
                Err(error) => {
                    tracing::debug!(id, %error, "a WebRTC peer failed");
                    peer.rtc.disconnect();
                }
            }
        }
        forget(&mut self.by_address, id, peer.addresses.drain(..));
        self.peers.remove(&id);
    }
}

/// str0m panics when an invariant of its own breaks. That must cost one peer, not a loop's matches.
fn guard<T>(
    rtc: &mut Rtc,
    call: impl FnOnce(&mut Rtc) -> Result<T, RtcError>,
) -> Result<T, RtcError> {
    catch_unwind(AssertUnwindSafe(|| call(rtc))).unwrap_or_else(|_| {
        rtc.disconnect();
        Err(io::Error::other("str0m panicked").into())
    })
}

/// Frees those of a peer's addresses that no other peer has taken since.
fn forget(
    by_address: &mut BTreeMap<SocketAddr, u64>,
    id: u64,
    addresses: impl IntoIterator<Item = SocketAddr>,
) {
    for address in addresses {
        if by_address.get(&address) == Some(&id) {
            by_address.remove(&address);
        }
    }
}

#[cfg(test)]
mod tests {
    use str0m::change::SdpAnswer;
    use str0m::net::Transmit;

    use super::*;
    use crate::hub::door::{Door, Notice};

    /// Tells `rtc` the time and what has arrived, and gives what it sends.
    fn exchange(rtc: &mut Rtc, now: Instant, arrived: &[Transmit]) -> Vec<Transmit> {
        let inputs = arrived.iter().map(|it| Input::Receive(now, Receive::try_from(it).unwrap()));
        let mut sent = Vec::new();
        for input in [Input::Timeout(now)].into_iter().chain(inputs) {
            rtc.handle_input(input).unwrap();
            loop {
                match rtc.poll_output().unwrap() {
                    Output::Transmit(transmit) => sent.push(transmit),
                    Output::Event(_) => {}
                    Output::Timeout(_) => break,
                }
            }
        }
        sent
    }

    #[test]
    fn a_data_channel_drops_what_is_past_16_kib_unacknowledged() {
        // The two ends meet in memory, so nothing is sent to these addresses.
        let address = |host: u8| SocketAddr::from(([192, 0, 2, host], 7000));
        let crypto = Arc::new(str0m::crypto::from_feature_flags());
        let mut browser = Rtc::builder().set_crypto_provider(crypto).build(Instant::now());
        browser.add_local_candidate(Candidate::host(address(1), "udp").unwrap());
        let mut change = browser.sdp_api();
        let negotiated = Some(DATA_CHANNEL_ID);
        change.add_channel_with_config(ChannelConfig { negotiated, ..ChannelConfig::default() });
        let (offer, pending) = change.apply().unwrap();

        let (sender, notices) = std::sync::mpsc::channel();
        let door = Door::new(sender, 1).unwrap();
        let answer = door.accept_webrtc(&offer.to_sdp_string(), address(2)).unwrap();
        let answer = SdpAnswer::from_sdp_string(&answer).unwrap();
        browser.sdp_api().accept_answer(pending, answer).unwrap();
        let Ok(Notice::WebRtc(mut peer)) = notices.try_recv() else { panic!("no peer came in") };

        let (mut now, mut down) = (Instant::now(), Vec::new());
        // The second time, the first 16 have been acknowledged.
        for _ in 0..2 {
            for _ in 0..500 {
                now += Duration::from_millis(10);
                let up = exchange(&mut browser, now, &down);
                down = exchange(&mut peer.rtc, now, &up);
            }
            let id = peer.channel;
            let mut channel = peer.rtc.channel(id).expect("the channel is open");
            assert_eq!((0..17).filter(|_| channel.write(true, &[7; 1024]).unwrap()).count(), 16);
        }
    }

    #[test]
    fn a_panic_inside_a_peer_disconnects_it_and_goes_no_further() {
        let crypto = Arc::new(str0m::crypto::from_feature_flags());
        let mut rtc = Rtc::builder().set_crypto_provider(crypto).build(Instant::now());
        assert!(guard(&mut rtc, Rtc::poll_output).is_ok() && rtc.is_alive());
        assert!(guard::<()>(&mut rtc, |_| panic!("as the test wants")).is_err() && !rtc.is_alive());
    }
}
