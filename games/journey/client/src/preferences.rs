//! What the player has chosen, kept from one visit to the next.

use midlane::client::Settings;
use midlane::render::Quality;

pub(crate) const QUALITIES: [(&str, Quality); 3] =
    [("Auto", Quality::Auto), ("Low", Quality::Low), ("High", Quality::High)];

/// Declares the fields with their defaults, and stores each under its own name.
macro_rules! preferences {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*) => {
        #[derive(Clone, PartialEq)]
        pub(crate) struct Preferences {
            $($(#[$doc])* pub(crate) $name: $type,)*
        }

        impl Preferences {
            pub(crate) fn load(settings: &Settings) -> Self {
                Self { $($name: settings.get(stringify!($name)).unwrap_or($default),)* }
            }

            /// Stores what differs from `before`. Where nothing can be stored, the choices last
            /// until the game is closed.
            pub(crate) fn save(&self, before: &Self, settings: &mut Settings) {
                $(if self.$name != before.$name {
                    let _ = settings.set(stringify!($name), &self.$name);
                })*
            }
        }
    };
}

preferences! {
    name: String = String::new(),
    /// The name in the content of the hero last picked.
    hero: String = "wukong".into(),
    volume: f32 = 0.8,
    music: f32 = 0.4,
    is_left_handed: bool = false,
    taps_to_move: bool = false,
    /// An index into [`QUALITIES`].
    quality: usize = 0,
    /// Where a client that was started without a server finds one.
    server: String = String::new(),
}
