//! The names and keys of bundles, each written as 64 hex digits.

use core::{fmt, str::FromStr};

use ed25519_dalek::SigningKey;

use crate::Error;

macro_rules! hex_type {
    ($(#[$doc:meta])* $name:ident, $what:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(super) [u8; 32]);

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                from_hex(text, $what).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&hex::encode(self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "{}({}…)", stringify!($name), hex::encode(&self.0[..4]))
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

hex_type! {
    /// The hash that names a [`Bundle`](crate::Bundle), and its clients' copy too.
    BundleName, "a bundle's name"
}
hex_type! {
    /// The public half of a [`PublisherKey`]: what a server is told to trust.
    Publisher, "a publisher's public key"
}
hex_type! {
    /// Opens the clients' part of one [`Bundle`](crate::Bundle). A lobby gives it with a seat.
    BundleKey, "a bundle's key"
}

/// The secret with which a studio signs its bundles.
#[derive(Clone)]
pub struct PublisherKey(pub(super) SigningKey);

impl PublisherKey {
    /// The key of `seed`, which must be random and kept secret.
    pub fn from_seed(seed: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&seed))
    }

    /// The secret as text, which [`parse`](str::parse) reads back.
    pub fn to_secret_text(&self) -> String {
        hex::encode(self.0.as_bytes())
    }

    /// Its public half.
    pub fn publisher(&self) -> Publisher {
        Publisher(self.0.verifying_key().to_bytes())
    }
}

impl FromStr for PublisherKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        from_hex(text, "a publisher's secret key").map(Self::from_seed)
    }
}

impl fmt::Debug for PublisherKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("PublisherKey").field(&self.publisher()).finish()
    }
}

/// The error leaves the text out, since it may be a secret.
fn from_hex(text: &str, what: &str) -> Result<[u8; 32], Error> {
    hex::FromHex::from_hex(text.trim())
        .map_err(|_| Error::new(format_args!("{what} is 64 hex digits")))
}
