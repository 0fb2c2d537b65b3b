//! The rules of Journey.
