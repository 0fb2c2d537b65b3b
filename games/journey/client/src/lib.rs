//! What a player of Journey sees and touches.
