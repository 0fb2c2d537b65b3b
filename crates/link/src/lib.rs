//! Secure reliable datagrams and a simulated network for Midlane.
