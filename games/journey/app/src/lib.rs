//! The midlane command, with Journey as its game.
