//! The derives of Midlane's world. They are documented with the traits that they implement,
//! `State`, `Variants` and `World` in `midlane::world`.
//!
#![doc = include_str!("example.md")]
#![forbid(unsafe_code)]

mod advice;
mod options;
mod state;
mod variants;
mod world;

use proc_macro::TokenStream;
use syn::{DeriveInput, Error, parse_macro_input};

/// Describes a struct or an enum to the engine, so that it can be part of a world, an input or an
/// event.
#[proc_macro_derive(State, attributes(state))]
pub fn derive_state(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    state::expand(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// Lets an enum with data be stored as a `Tagged`.
#[proc_macro_derive(Variants, attributes(state))]
pub fn derive_variants(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    variants::expand(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// Makes a world of a struct of `Entities`, `Column`s and singletons.
#[proc_macro_derive(World, attributes(state))]
pub fn derive_world(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    world::expand(&input).unwrap_or_else(Error::into_compile_error).into()
}
