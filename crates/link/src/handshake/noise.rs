//! The key exchange, by `snow` and `spake2`.
//!
//! With a ticket it is Noise IK: the client knows the node's key, and proves its own. With a room
//! code it is Noise NNpsk2, keyed by a SPAKE2 exchange in the same two messages, so that a short
//! code cannot be guessed from a recording.

use snow::params::{CipherChoice, DHChoice, HashChoice};
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types::{Cipher, Dh, Hash, Random};
use snow::{Builder, HandshakeState};
use spake2::{Ed25519Group, Identity as Party, Password, Spake2};

use super::{Agreement, Limits, Method, Nonce, VERSION};
use crate::entropy::Entropy;
use crate::limits::MIN_DATAGRAM_BYTES;
use crate::{PublicKey, SecretKey};

const SPAKE_BYTES: usize = 33;
/// The shared key enters at the end of the second message.
const PSK_POSITION: usize = 2;

/// `snow`'s own primitives, with our randomness.
struct Seeded([u8; 32]);

impl CryptoResolver for Seeded {
    fn resolve_rng(&self) -> Option<Box<dyn Random>> {
        Some(Box::new(Entropy::new(self.0, "ephemeral key")))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn Cipher>> {
        DefaultResolver.resolve_cipher(choice)
    }
}

fn builder<'a>(
    method: Method,
    prologue: &'a [u8],
    entropy: &mut Entropy,
) -> Result<Builder<'a>, snow::Error> {
    let pattern = match method {
        Method::Ticket => "Noise_IK_25519_AESGCM_SHA256",
        Method::Code => "Noise_NNpsk2_25519_AESGCM_SHA256",
    };
    Builder::with_resolver(pattern.parse()?, Box::new(Seeded(entropy.array()))).prologue(prologue)
}

/// Binds what the request says in the clear to the keys.
fn prologue(nonce: Nonce) -> Vec<u8> {
    [&b"midlane link"[..], &[VERSION], &nonce].concat()
}

fn parties() -> (Party, Party) {
    (Party::new(b"midlane guest"), Party::new(b"midlane host"))
}

/// Appends the next Noise message to `body`.
fn write(
    state: &mut HandshakeState,
    payload: &[u8],
    mut body: Vec<u8>,
) -> Result<Vec<u8>, snow::Error> {
    let mut message = [0; MIN_DATAGRAM_BYTES];
    let length = state.write_message(payload, &mut message)?;
    body.extend_from_slice(&message[..length]);
    Ok(body)
}

/// The payload of the next Noise message. A failure leaves `state` as it was.
fn read(state: &mut HandshakeState, message: &[u8]) -> Option<Vec<u8>> {
    let mut payload = [0; MIN_DATAGRAM_BYTES];
    let length = state.read_message(message, &mut payload).ok()?;
    Some(payload[..length].to_vec())
}

/// The client's side.
pub(crate) struct Initiator {
    state: HandshakeState,
    spake: Option<Spake2<Ed25519Group>>,
    /// The body of the request, the same each time that it is sent.
    pub(crate) request: Vec<u8>,
}

impl Initiator {
    pub(crate) fn with_ticket(
        nonce: Nonce,
        key: &SecretKey,
        node: PublicKey,
        offer: &[u8],
        entropy: &mut Entropy,
    ) -> Option<Self> {
        let (prologue, node) = (prologue(nonce), node.to_bytes());
        let builder = builder(Method::Ticket, &prologue, entropy).ok()?;
        let mut state = builder
            .local_private_key(&key.bytes)
            .ok()?
            .remote_public_key(&node)
            .ok()?
            .build_initiator()
            .ok()?;
        let request = write(&mut state, offer, Vec::new()).ok()?;
        Some(Self { state, spake: None, request })
    }

    pub(crate) fn with_code(
        nonce: Nonce,
        code: &[u8],
        offer: &[u8],
        entropy: &mut Entropy,
    ) -> Option<Self> {
        let (guest, host) = parties();
        let (spake, share) =
            Spake2::start_a_with_rng(&Password::new(code), &guest, &host, &mut *entropy);
        let mut state =
            builder(Method::Code, &prologue(nonce), entropy).ok()?.build_initiator().ok()?;
        let request = write(&mut state, offer, share).ok()?;
        Some(Self { state, spake: Some(spake), request })
    }

    /// The payload of the server's answer, if that is authentic. With a room code, only one answer
    /// is ever tried: each try would be a guess at the code.
    pub(crate) fn read_answer(&mut self, mut body: &[u8]) -> Option<Vec<u8>> {
        if let Some(spake) = self.spake.take() {
            let key = spake.finish(body.split_off(..SPAKE_BYTES)?).ok()?;
            self.state.set_psk(PSK_POSITION, &key).ok()?;
        }
        read(&mut self.state, body)
    }

    /// The keys, once an answer has been read.
    pub(crate) fn agree(&mut self, slot: u16, peer: Limits) -> Agreement {
        let (sending_key, receiving_key) = self.state.dangerously_get_raw_split();
        Agreement { slot, sending_key, receiving_key, peer }
    }
}

/// The server's side, from an authentic request until its answer.
pub(crate) struct Responder {
    state: HandshakeState,
    /// The host's SPAKE2 message; empty with a ticket.
    share: Vec<u8>,
    /// The payload of the request.
    pub(crate) offer: Vec<u8>,
}

impl Responder {
    pub(crate) fn with_key(
        nonce: Nonce,
        node: &SecretKey,
        body: &[u8],
        entropy: &mut Entropy,
    ) -> Option<Self> {
        let prologue = prologue(nonce);
        let builder = builder(Method::Ticket, &prologue, entropy).ok()?;
        let mut state = builder.local_private_key(&node.bytes).ok()?.build_responder().ok()?;
        let offer = read(&mut state, body)?;
        Some(Self { state, share: Vec::new(), offer })
    }

    pub(crate) fn with_code(
        nonce: Nonce,
        code: &[u8],
        body: &[u8],
        entropy: &mut Entropy,
    ) -> Option<Self> {
        let (guest_share, message) = body.split_at_checked(SPAKE_BYTES)?;
        let mut state =
            builder(Method::Code, &prologue(nonce), entropy).ok()?.build_responder().ok()?;
        let offer = read(&mut state, message)?;
        let (guest, host) = parties();
        let (spake, share) =
            Spake2::<Ed25519Group>::start_b_with_rng(&Password::new(code), &guest, &host, entropy);
        state.set_psk(PSK_POSITION, &spake.finish(guest_share).ok()?).ok()?;
        Some(Self { state, share, offer })
    }

    /// The key that a client with a ticket has shown.
    pub(crate) fn client_key(&self) -> Option<PublicKey> {
        Some(PublicKey::from_bytes(self.state.get_remote_static()?.try_into().ok()?))
    }

    /// The body of the answer.
    pub(crate) fn answer(&mut self, verdict: &[u8]) -> Option<Vec<u8>> {
        write(&mut self.state, verdict, core::mem::take(&mut self.share)).ok()
    }

    /// The keys, once the answer has been written.
    pub(crate) fn agree(&mut self, slot: u16, peer: Limits) -> Agreement {
        let (receiving_key, sending_key) = self.state.dangerously_get_raw_split();
        Agreement { slot, sending_key, receiving_key, peer }
    }
}
