//! Journey's colours.

use midlane::render::Color;

pub(crate) const FRIEND: Color = Color::hex(0x2f9bf0);
pub(crate) const FOE: Color = Color::hex(0xec4545);
pub(crate) const SELF: Color = Color::hex(0x6fdc5a);

pub(crate) const GOLD: Color = Color::hex(0xffc83d);
pub(crate) const LACQUER: Color = Color::hex(0xb3261e);
pub(crate) const WOOD: Color = Color::hex(0x6e4a2e);
pub(crate) const STONE: Color = Color::hex(0xb9b7ac);
pub(crate) const ROCK: Color = Color::hex(0x878c92);
pub(crate) const WATER: Color = Color::hex(0x3fb4c9);
pub(crate) const SAND: Color = Color::hex(0xd6bd86);
pub(crate) const GRASS: Color = Color::hex(0x76b052);
pub(crate) const BRUSH: Color = Color::hex(0x2c8562);

pub(crate) const INK: Color = Color::hex(0x121a26);
pub(crate) const PAPER: Color = Color::hex(0xfaf2de);
/// What the fog of war multiplies the world by.
pub(crate) const FOG: Color = Color::hex(0x8c96b8);
