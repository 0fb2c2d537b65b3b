//! Journey's colours: lacquer, gold leaf and ink, on a spring landscape.

use midlane::render::Color;

pub(crate) const FRIEND: Color = Color::hex(0x2f9bf0);
pub(crate) const FOE: Color = Color::hex(0xec4545);
pub(crate) const SELF: Color = Color::hex(0x6fdc5a);
pub(crate) const WILD: Color = Color::hex(0xf0a830);
pub(crate) const MANA: Color = Color::hex(0x58b8ff);

pub(crate) const GOLD: Color = Color::hex(0xffc83d);
pub(crate) const LACQUER: Color = Color::hex(0xb3261e);
pub(crate) const JADE: Color = Color::hex(0x4fd6a0);
pub(crate) const STEEL: Color = Color::hex(0xd3dae3);
pub(crate) const WOOD: Color = Color::hex(0x6e4a2e);
pub(crate) const BOOT: Color = Color::hex(0x283954);

pub(crate) const SKIN: Color = Color::hex(0xffd9ae);
pub(crate) const FUR: Color = Color::hex(0xb5702e);
pub(crate) const PIG: Color = Color::hex(0xf7a9a4);
pub(crate) const RIVER_SKIN: Color = Color::hex(0x6f9fb0);

pub(crate) const FIRE: Color = Color::hex(0xff6a1f);
pub(crate) const FLAME: Color = Color::hex(0xffe07a);
pub(crate) const ICE: Color = Color::hex(0xa5e6ff);
pub(crate) const SPIRIT: Color = Color::hex(0xb478ff);

pub(crate) const STONE: Color = Color::hex(0xb9b7ac);
pub(crate) const ROCK: Color = Color::hex(0x878c92);
pub(crate) const WATER: Color = Color::hex(0x3fb4c9);
pub(crate) const SAND: Color = Color::hex(0xd6bd86);
pub(crate) const GRASS: Color = Color::hex(0x76b052);
pub(crate) const BRUSH: Color = Color::hex(0x2c8562);

pub(crate) const INK: Color = Color::hex(0x121a26);
/// Panels, and the controls on them.
pub(crate) const NIGHT: Color = Color::hex(0x1a2638);
pub(crate) const SLATE: Color = Color::hex(0x2c3e57);
pub(crate) const PAPER: Color = Color::hex(0xfaf2de);
pub(crate) const MUTED: Color = Color::hex(0xa9b4c4);
/// What the fog of war multiplies the world by.
pub(crate) const FOG: Color = Color::hex(0x8c96b8);

/// A colour of its own for whatever has no art yet, by its name.
pub(crate) fn color_for(name: &str) -> Color {
    const CHOICES: [u32; 6] = [0x3f9d6b, 0x8a5cc2, 0xd0783a, 0x2f8f9d, 0xc2527e, 0x8d9a3a];
    Color::hex(CHOICES[name.bytes().map(usize::from).sum::<usize>() % CHOICES.len()])
}
