//! Content that is signed, named by its hash, and closed to those who have no seat.
//!
//! | bytes | hold |
//! | --- | --- |
//! | 8, 2 | `MLBUNDLE`; the format, little-endian |
//! | 32, 32, 32 | the publisher; the SHA-256 of the clients' part, and of the server's |
//! | 64 | the Ed25519 signature of all that, the *manifest*, whose SHA-256 is the name |
//! | 4, n | the clients' part: its length, then its files under AES-256-GCM |
//! | the rest | the server's part: that key, then the sources. The clients' copy ends before it |

mod keys;

use core::fmt;
use std::sync::Arc;

use aes_gcm::{Aes256Gcm, KeyInit, aead::Aead};
use ed25519_dalek::{Signature, Signer, VerifyingKey};
pub use keys::{BundleKey, BundleName, Publisher, PublisherKey};
use sha2::{Digest, Sha256};

use crate::{Error, Files};

const MAGIC: &[u8; 8] = b"MLBUNDLE";
const FORMAT: u16 = 1;
const MANIFEST_BYTES: usize = 8 + 2 + 3 * 32;
const HEAD_BYTES: usize = MANIFEST_BYTES + 64 + 4;
/// A key is derived from what it seals, so it never seals anything else.
const NONCE: [u8; 12] = [0; 12];

/// A version of a game's content, as it is published. It is cheap to clone.
///
/// One that exists is whole and bears its publisher's signature. Whether to trust that
/// [`publisher`](Self::publisher) is for its reader to decide.
#[derive(Clone)]
pub struct Bundle {
    bytes: Arc<[u8]>,
    publisher: Publisher,
    /// Where the clients' copy ends.
    clients_end: usize,
}

impl Bundle {
    /// The largest bundle that is opened: 32 MiB.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Packs `sources` for servers and `for_clients` for clients. The same files and key always
    /// give the same bytes.
    pub fn pack(sources: &Files, for_clients: &Files, key: &PublisherKey) -> Self {
        let (sources, for_clients) = (sources.to_bytes(), for_clients.to_bytes());
        // With the secret in it, the key cannot be worked out from a guess at the files.
        let parts =
            [b"bundle key", &key.0.as_bytes()[..], &sha256(&sources), &sha256(&for_clients)];
        let bundle_key = sha256(&parts.concat());
        let clients = Aes256Gcm::new(&bundle_key.into())
            .encrypt(&NONCE.into(), &for_clients[..])
            .expect("content is far smaller than a cipher's limit");
        let server = [&bundle_key[..], &sources].concat();

        let (publisher, format) = (key.publisher(), FORMAT.to_le_bytes());
        let mut bytes =
            [&MAGIC[..], &format, &publisher.0, &sha256(&clients), &sha256(&server)].concat();
        bytes.extend(key.0.sign(&bytes).to_bytes());
        bytes.extend((clients.len() as u32).to_le_bytes());
        bytes.extend(clients);
        let clients_end = bytes.len();
        bytes.extend(server);
        Self { bytes: bytes.into(), publisher, clients_end }
    }

    /// Opens a whole bundle, or a clients' copy, and checks every byte against its signature.
    pub fn open(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > Self::MAX_BYTES {
            let (size, most) = (bytes.len(), Self::MAX_BYTES);
            return Err(Error::new(format_args!(
                "it has {size} bytes; a bundle's limit is {most}"
            )));
        }
        let rest = &mut bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| Error::new("this is not a bundle; `content pack` makes one"))?;
        let format = u16::from_le_bytes(take(rest)?);
        if format != FORMAT {
            let cause = format!("this bundle has format {format}; this build reads {FORMAT}");
            return Err(Error::new(cause));
        }
        let (publisher, clients_hash, server_hash) = (take(rest)?, take(rest)?, take(rest)?);
        let signature = Signature::from_bytes(&take(rest)?);
        VerifyingKey::from_bytes(&publisher)
            .and_then(|key| key.verify_strict(&bytes[..MANIFEST_BYTES], &signature))
            .map_err(|_| Error::new("this bundle's signature is not its publisher's"))?;

        let length = u32::from_le_bytes(take(rest)?) as usize;
        let (clients, server) = rest.split_at_checked(length).ok_or_else(cut_short)?;
        if sha256(clients) != clients_hash || !(server.is_empty() || sha256(server) == server_hash)
        {
            return Err(Error::new("this bundle was altered or cut short after it was signed"));
        }
        let (publisher, clients_end) = (Publisher(publisher), HEAD_BYTES + length);
        Ok(Self { bytes: bytes.into(), publisher, clients_end })
    }

    /// The hash that names it.
    pub fn name(&self) -> BundleName {
        BundleName(sha256(&self.bytes[..MANIFEST_BYTES]))
    }

    /// Who signed it.
    pub fn publisher(&self) -> Publisher {
        self.publisher
    }

    /// All of it. A whole bundle holds the sources in the clear: keep it from clients.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The clients' copy, which anyone may be given.
    pub fn for_clients(&self) -> &[u8] {
        &self.bytes[..self.clients_end]
    }

    /// The sources, for a server. A clients' copy has none.
    pub fn files(&self) -> Result<Files, Error> {
        Files::from_bytes(self.server_part()?.1)
    }

    /// The key to [`client_files`](Self::client_files). A clients' copy has none.
    pub fn key(&self) -> Result<BundleKey, Error> {
        Ok(BundleKey(*self.server_part()?.0))
    }

    /// The files as clients get them.
    pub fn client_files(&self, key: &BundleKey) -> Result<Files, Error> {
        let plain = Aes256Gcm::new(&key.0.into())
            .decrypt(&NONCE.into(), &self.bytes[HEAD_BYTES..self.clients_end])
            .map_err(|_| Error::new("that key is not this bundle's"))?;
        Files::from_bytes(&plain)
    }

    fn server_part(&self) -> Result<(&[u8; 32], &[u8]), Error> {
        let part = self.bytes[self.clients_end..].split_first_chunk();
        part.ok_or_else(|| Error::new("this is the clients' copy of a bundle, without its sources"))
    }
}

impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Bundle").field(&self.name()).finish()
    }
}

fn sha256(bytes: &[u8]) -> [u8; 32] {
    Sha256::digest(bytes).into()
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Error> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
    *bytes = rest;
    Ok(*taken)
}

fn cut_short() -> Error {
    Error::new("this bundle is cut short")
}
