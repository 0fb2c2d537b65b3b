//! The keys of clients, nodes and lobbies, and their form as text.

use core::fmt;
use core::str::FromStr;

use curve25519_dalek::MontgomeryPoint;

use crate::ParseError;
use crate::entropy::Entropy;

/// A client's or a node's X25519 key. It never leaves its owner.
#[derive(Clone)]
pub struct SecretKey {
    pub(crate) bytes: [u8; 32],
    public: PublicKey,
}

impl SecretKey {
    /// The key that this seed stands for. Outside a simulation, take the seed from the system's
    /// source of randomness.
    pub fn from_seed(seed: [u8; 32]) -> Self {
        let bytes = Entropy::new(seed, "static key").array();
        Self { bytes, public: PublicKey(MontgomeryPoint::mul_base_clamped(bytes).to_bytes()) }
    }

    /// The half that goes into tickets.
    pub fn public(&self) -> PublicKey {
        self.public
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("public", &self.public).finish_non_exhaustive()
    }
}

macro_rules! public_key {
    ($(#[$docs:meta])* $name:ident, $what:literal) => {
        $(#[$docs])*
        ///
        /// As text it is 64 hexadecimal digits.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name([u8; 32]);

        impl $name {
            /// The key with these bytes.
            pub fn from_bytes(bytes: [u8; 32]) -> Self {
                Self(bytes)
            }

            /// The key's bytes.
            pub fn to_bytes(self) -> [u8; 32] {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write_hex(f, &self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }

        impl FromStr for $name {
            type Err = ParseError;

            fn from_str(text: &str) -> Result<Self, ParseError> {
                let bytes = read_hex(text, 32).and_then(|bytes| bytes.try_into().ok());
                bytes.map(Self).ok_or(ParseError { what: $what, cause: "expected 64 hexadecimal digits" })
            }
        }
    };
}

public_key! {
    /// The public half of a [`SecretKey`].
    PublicKey, "public key"
}

public_key! {
    /// The public half of an [`Issuer`](crate::Issuer), with which a server checks tickets.
    IssuerKey, "issuer key"
}

pub(crate) fn write_hex(f: &mut fmt::Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
}

/// Reads digits of either case. A byte-order mark and white space around them, as a file or a paste
/// leaves, are ignored.
pub(crate) fn read_hex(text: &str, max_bytes: usize) -> Option<Vec<u8>> {
    let (pairs, odd) = text.trim_start_matches('\u{feff}').trim().as_bytes().as_chunks();
    if pairs.len() > max_bytes || !odd.is_empty() {
        return None;
    }
    let digit = |byte| char::from(byte).to_digit(16);
    pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}
