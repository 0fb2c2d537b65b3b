//! Stats, abilities, status effects, displacement, vision and scripts, for any game.
