//! What people tell each other to meet in a room.

use core::fmt;
use core::str::FromStr;

/// Crockford's base 32: no letter that passes for a digit.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const ID_SYMBOLS: usize = 4;
const SYMBOLS: usize = 10;

/// A room's name and password in one, such as `7KQ2-M9XD4T`.
///
/// The first four symbols are its public id, which is all that a relay is told. The
/// other six are a secret, which never travels and can be guessed only one handshake at a time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RoomCode([u8; SYMBOLS]);

/// Text that is not a room code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a room code is ten letters and digits, like 7KQ2-M9XD4T")]
#[non_exhaustive]
pub struct BadRoomCode;

impl RoomCode {
    /// The code that these random bytes stand for.
    pub fn from_random(bytes: [u8; SYMBOLS]) -> Self {
        Self(bytes.map(|byte| byte % 32))
    }

    /// The public part, as a number below 2²⁰.
    #[doc(hidden)]
    pub fn id(self) -> u32 {
        self.0[..ID_SYMBOLS].iter().fold(0, |id, &symbol| id << 5 | u32::from(symbol))
    }

    /// The same secret under the id that the low 20 bits of `id` give.
    #[must_use]
    #[doc(hidden)]
    pub fn with_id(mut self, id: u32) -> Self {
        for (place, symbol) in self.0[..ID_SYMBOLS].iter_mut().rev().enumerate() {
            *symbol = (id >> (5 * place)) as u8 % 32;
        }
        self
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text: String =
            self.0.iter().map(|&symbol| char::from(ALPHABET[usize::from(symbol)])).collect();
        text.insert(ID_SYMBOLS, '-');
        f.pad(&text)
    }
}

/// Leaves the secret out of logs.
impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RoomCode({self:.ID_SYMBOLS$}-…)")
    }
}

/// Reads a code as people type it: in either case, with any dashes or spaces, O for 0, I or L for 1.
impl FromStr for RoomCode {
    type Err = BadRoomCode;

    fn from_str(text: &str) -> Result<Self, BadRoomCode> {
        let is_filler = |c: char| c.is_whitespace() || "-\u{2010}\u{2013}\u{feff}".contains(c);
        let symbols = text.chars().filter(|&c| !is_filler(c)).take(SYMBOLS + 1).map(|typed| {
            let meant = match typed.to_ascii_uppercase() {
                'O' => '0',
                'I' | 'L' => '1',
                other => other,
            };
            ALPHABET.iter().position(|&symbol| char::from(symbol) == meant).map(|at| at as u8)
        });
        let symbols = symbols.collect::<Option<Vec<_>>>().ok_or(BadRoomCode)?;
        symbols.try_into().map(Self).map_err(|_| BadRoomCode)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_as_people_type_it() {
        for typed in ["0K12-M9XD4T", " okl2 m9xd4t\r\n", "\u{feff}OKI2M9XD4T"] {
            assert_eq!(typed.parse::<RoomCode>().unwrap().to_string(), "0K12-M9XD4T");
        }
        for typed in ["", "0K12", "0K12-M9XD4TT", "0K12-M9XD4U", "0K12-M9XD4é"] {
            assert_eq!(typed.parse::<RoomCode>(), Err(BadRoomCode));
        }
    }

    #[test]
    fn neither_the_id_nor_a_log_tells_the_secret() {
        let [one, other] = ["7KQ2-M9XD4T", "7KQ2-000000"].map(|t| t.parse::<RoomCode>().unwrap());
        assert_eq!((one.id(), format!("{one:?}")), (other.id(), format!("{other:?}")));
        assert_eq!(
            (one.with_id(1).to_string(), one.with_id(1).with_id(one.id())),
            ("0001-M9XD4T".into(), one)
        );
    }
}
