//! `#[derive(State)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Data, DataEnum, DeriveInput, Error, Fields, Member, Result, spanned::Spanned};

use crate::{
    advice,
    options::{Options, Site},
};

pub(crate) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let shape = match &input.data {
        Data::Struct(data) => struct_shape(input, &data.fields)?,
        Data::Enum(data) => enum_shape(input, data)?,
        Data::Union(_) => return Err(Error::new_spanned(name, "a union cannot be state")),
    };
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    // Evaluating the shape runs its assertions, also under `cargo check`.
    let evaluate = input
        .generics
        .params
        .is_empty()
        .then(|| quote!(const _: &engine::Shape = <#name as engine::State>::SHAPE;));
    // SAFETY: the shape compiles only for a struct of `State` with no padding, or for an enum of one
    // byte whose variants count from zero.
    Ok(quote! {
        const _: () = {
            use ::midlane::__derive as engine;
            unsafe impl #generics engine::State for #name #arguments #bounds {
                const SHAPE: &'static engine::Shape = #shape;
            }
            #evaluate
        };
    })
}

fn struct_shape(input: &DeriveInput, fields: &Fields) -> Result<TokenStream> {
    advice::check_all(fields.iter().map(|field| &field.ty))?;
    if !fields.is_empty() && !has_repr(input, "C") && !has_repr(input, "transparent") {
        let advice = "add `#[repr(C)]`, so that every machine lays this struct out alike";
        return Err(Error::new_spanned(&input.ident, advice));
    }
    let described = fields.iter().zip(fields.members()).map(|(field, member)| {
        let traits = Options::parse(&field.attrs, Site::Field)?.traits;
        let label = match &member {
            Member::Named(name) => name.to_string(),
            // A newtype's field goes by the name of whatever holds it.
            Member::Unnamed(_) if fields.len() == 1 => String::new(),
            Member::Unnamed(index) => index.index.to_string(),
        };
        let ty = &field.ty;
        let shape = quote_spanned!(ty.span()=> <#ty as engine::State>::SHAPE);
        Ok(quote! {
            engine::Field {
                name: #label,
                offset: ::core::mem::offset_of!(Self, #member),
                shape: #shape,
                traits: #traits,
            }
        })
    });
    let described = described.collect::<Result<Vec<_>>>()?;
    let types = fields.iter().map(|field| &field.ty);
    let padded = format!(
        "`{}` has padding, whose bytes are undefined: order its fields from the widest to the \
         narrowest, and end it with a `Pad<N>` of the N bytes that are left",
        input.ident
    );
    Ok(quote!({
        assert!(size_of::<Self>() == 0 #(+ size_of::<#types>())*, #padded);
        &engine::Shape::Struct(&[#(#described),*])
    }))
}

fn enum_shape(input: &DeriveInput, data: &DataEnum) -> Result<TokenStream> {
    for variant in &data.variants {
        if !variant.fields.is_empty() {
            let advice = "a variant with data leaves bytes undefined in the others; derive \
                          `Variants` for this enum instead, and store it as a `Tagged`";
            return Err(Error::new_spanned(variant, advice));
        }
        if variant.discriminant.is_some() {
            let advice = "variants are numbered from zero, in order; remove this value";
            return Err(Error::new_spanned(variant, advice));
        }
    }
    if !has_repr(input, "u8") {
        let advice = "add `#[repr(u8)]`, so that every machine stores this enum alike";
        return Err(Error::new_spanned(&input.ident, advice));
    }
    let names = data.variants.iter().map(|variant| variant.ident.to_string());
    Ok(quote!({
        assert!(size_of::<Self>() == 1, "an enum that is state takes one byte");
        &engine::Shape::Enum(&[#(#names),*])
    }))
}

fn has_repr(input: &DeriveInput, wanted: &str) -> bool {
    let reprs = input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    reprs
        .filter_map(|attribute| attribute.meta.require_list().ok())
        .flat_map(|list| list.tokens.clone())
        .any(|token| token.to_string() == wanted)
}
