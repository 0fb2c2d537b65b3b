//! The `#[state(...)]` attribute.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, Lit, Result, meta::ParseNestedMeta};

/// Where an attribute stands, which decides what it may say.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Site {
    Field,
    Column,
}

pub(crate) struct Options {
    /// An expression of type `Traits`.
    pub(crate) traits: TokenStream,
    /// How many slots a column covers, as an expression that may use `slots`.
    pub(crate) capacity: TokenStream,
    pub(crate) predicted: bool,
}

impl Options {
    pub(crate) fn parse(attributes: &[Attribute], site: Site) -> Result<Self> {
        let mut options = Self {
            traits: quote!(engine::Traits::DEFAULT),
            capacity: quote!(slots.len()),
            predicted: false,
        };
        for attribute in attributes.iter().filter(|each| each.path().is_ident("state")) {
            attribute.parse_nested_meta(|meta| options.add(&meta, site))?;
        }
        Ok(options)
    }

    fn add(&mut self, meta: &ParseNestedMeta, site: Site) -> Result<()> {
        let name = meta.path.require_ident()?;
        let traits = &mut self.traits;
        match (name.to_string().as_str(), site) {
            ("team" | "owner" | "server" | "blend" | "unpredicted", _)
            | ("press" | "parent", Site::Field) => traits.extend(quote!(.#name())),
            ("precision", _) => {
                let step = decimal(meta)?;
                traits.extend(quote!(.precision(engine::fx!(#step))));
            }
            ("avatars", Site::Column) => self.capacity = quote!(slots.seats() as usize),
            ("capacity", Site::Column) => {
                let capacity: Expr = meta.value()?.parse()?;
                self.capacity = quote!(slots.len().min(#capacity));
            }
            ("predicted", Site::Column) => self.predicted = true,
            _ => {
                let rest = match site {
                    Site::Field => "`press` or `parent`",
                    Site::Column => "`avatars`, `capacity = N` or `predicted`",
                };
                return Err(meta.error(format!(
                    "unknown option `{name}`; here it can be `team`, `owner`, `server`, `blend`, \
                     `precision = N`, `unpredicted`, {rest}"
                )));
            }
        }
        Ok(())
    }
}

fn decimal(meta: &ParseNestedMeta) -> Result<Lit> {
    match meta.value()?.parse()? {
        number @ (Lit::Int(_) | Lit::Float(_)) => Ok(number),
        _ => Err(meta.error("expected a number, as in `precision = 0.05`")),
    }
}
