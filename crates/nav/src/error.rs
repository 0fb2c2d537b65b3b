//! Why a mesh could not be made.

use core::fmt;

/// Why a mesh could not be built, baked or read. Its message names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`], for programs that treat them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes are in no format, or no version of one, that this build reads.
    Foreign,
    /// The file ends too early.
    Truncated,
    /// The file or the settings contradict themselves.
    Malformed,
    /// A polygon has no area, is not convex or crosses itself.
    Shape,
    /// A number is not finite, or is outside its range.
    Range,
    /// There is more of something than a stated limit allows.
    Limit,
    /// Nothing is left to walk on.
    Empty,
}

impl Error {
    /// What kind of fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    pub(crate) fn because(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}

pub(crate) type Result<T> = core::result::Result<T, Error>;

/// Returns an error of the given kind, with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::ErrorKind::$kind.because(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
