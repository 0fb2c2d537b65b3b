//! The two kinds of number in scripts. They mix freely, and the result is fixed point.

use core::fmt;

use midlane_math::Fx;
use rhai::Dynamic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Whole(i64),
    Fixed(Fx),
}

impl Default for Number {
    fn default() -> Self {
        Self::Whole(0)
    }
}

impl Number {
    pub(super) fn of(value: &Dynamic) -> Option<Self> {
        let whole = value.as_int().ok().map(Self::Whole);
        whole.or_else(|| Some(Self::Fixed(*value.read_lock::<Fx>()?)))
    }

    /// Saturating.
    pub(crate) fn fixed(self) -> Fx {
        match self {
            Self::Whole(whole) => Fx::from_int(whole.clamp(-32_767, 32_767) as i32),
            Self::Fixed(fixed) => fixed,
        }
    }

    /// To the nearest.
    pub(super) fn whole(self) -> i64 {
        match self {
            Self::Whole(whole) => whole,
            Self::Fixed(fixed) => fixed.round_to_int().into(),
        }
    }

    /// Its exact value, to compare by.
    pub(super) fn exact(self) -> i128 {
        match self {
            Self::Whole(whole) => i128::from(whole) << Fx::FRACTION_BITS,
            Self::Fixed(fixed) => fixed.raw().into(),
        }
    }

    pub(super) fn value(self) -> Dynamic {
        match self {
            Self::Whole(whole) => whole.into(),
            Self::Fixed(fixed) => Dynamic::from(fixed),
        }
    }
}

/// As a literal that reads back as the same number, of the same kind.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(whole) => whole.fmt(f),
            Self::Fixed(fixed) if fixed.fract() == Fx::ZERO => {
                write!(f, "{}.0", fixed.floor_to_int())
            }
            Self::Fixed(fixed) => fixed.fmt(f),
        }
    }
}
