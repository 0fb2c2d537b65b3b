//! How numbers look in content files: `speed = 3.5`, `place = [10, -2.5]`, `facing = 90`.

#![allow(clippy::disallowed_types, reason = "formats hand decimals over as correctly rounded f64")]

use core::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Angle, Fx, ParseFxError, Vec2, Vec3};

impl Serialize for Fx {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // By way of the shortest decimal, so that 0.1 is not written as 0.100006103515625.
        serializer.serialize_f64(self.to_string().parse().map_err(serde::ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for Fx {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(Number)
    }
}

struct Number;

impl Number {
    fn read<E: Error>(number: impl fmt::Display) -> Result<Fx, E> {
        let error = |_| E::custom(format_args!("{}, not {number}", ParseFxError::OutOfRange));
        Fx::parse(&number.to_string()).map_err(error)
    }
}

impl Visitor<'_> for Number {
    type Value = Fx;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Fx, E> {
        Self::read(number)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Fx, E> {
        Self::read(number)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Fx, E> {
        Self::read(number)
    }
}

macro_rules! written_as {
    ($Type:ty, $Form:ty, $write:expr, $read:expr) => {
        impl Serialize for $Type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$Form>::serialize(&$write(*self), serializer)
            }
        }

        impl<'de> Deserialize<'de> for $Type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$Form>::deserialize(deserializer).map($read)
            }
        }
    };
}

written_as!(Angle, Fx, Angle::degrees, Angle::from_degrees);
written_as!(Vec2, [Fx; 2], bytemuck::cast, bytemuck::cast);
written_as!(Vec3, [Fx; 3], bytemuck::cast, bytemuck::cast);
