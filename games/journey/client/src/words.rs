//! What the client calls the things that the content does not name.

use journey_rules::Contest;
use midlane::combat::Stat;

/// A player who has given no name.
pub(crate) const NAMELESS: &str = "Pilgrim";

/// Each follows its amount.
pub(crate) const STATS: [(Stat, &str); 11] = [
    (Stat::Health, " health"),
    (Stat::Mana, " mana"),
    (Stat::Attack, " attack"),
    (Stat::Power, " power"),
    (Stat::Armor, " armour"),
    (Stat::Speed, " speed"),
    (Stat::AttackSpeed, "% attack speed"),
    (Stat::Haste, "% faster cooldowns"),
    (Stat::Regeneration, " health a second"),
    (Stat::ManaRegeneration, " mana a second"),
    (Stat::Lifesteal, "% lifesteal"),
];

/// A mode's name, and what it is.
pub(crate) fn mode(contest: Contest) -> [&'static str; 2] {
    match contest {
        Contest::ThreeLanes => ["5v5", "Three lanes, jungle and a boss"],
        Contest::OneLane => ["3v3", "One lane, and a quick fight"],
        Contest::Dungeon => ["Dungeon", "Up to four against the demons"],
        Contest::Raid => ["Raid", "Storm another player's defence"],
    }
}

/// What a player is to do, on the western team or not.
pub(crate) fn goal(contest: Contest, is_west: bool) -> &'static str {
    match (contest, is_west) {
        (Contest::Dungeon, _) => "Clear each room to open its gate",
        (Contest::Raid, true) => "Destroy the red temple before time runs out",
        (_, true) => "Push right and destroy the red temple",
        (_, false) => "Push left and destroy the red temple",
    }
}

/// An error, with a capital and a full stop.
pub(crate) fn sentence(error: &impl ToString) -> String {
    let text = error.to_string();
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).chain(['.']).collect()
}
