//! `#[derive(Variants)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Member, Result};

/// Lays the fields of all variants side by side, after a tag. Those of the other variants stay
/// zero, where the compiler's own layout would leave them undefined.
pub(crate) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let variants = match &input.data {
        Data::Enum(data) if input.generics.params.is_empty() => &data.variants,
        _ => return Err(Error::new_spanned(name, "`Variants` is for an enum without generics")),
    };
    let (mut fields, mut to_flat, mut from_flat) = (Vec::new(), Vec::new(), Vec::new());
    for variant in variants {
        let tag = &variant.ident;
        let members: Vec<_> = variant.fields.members().collect();
        let place = |member: &Member| format_ident!("{tag}_{}", member);
        let places: Vec<_> = members.iter().map(place).collect();
        for (field, place) in variant.fields.iter().zip(&places) {
            let options = field.attrs.iter().filter(|each| each.path().is_ident("state"));
            let ty = &field.ty;
            fields.push(quote!(#(#options)* #place: #ty));
        }
        to_flat.push(quote! {
            Self::#tag { #(#members: #places),* } => {
                flat.variant = __Tag::#tag;
                #(flat.#places = #places;)*
            }
        });
        from_flat.push(quote!(__Tag::#tag => Self::#tag { #(#members: flat.#places),* }));
    }
    let tags = variants.iter().map(|variant| &variant.ident);
    Ok(quote! {
        #[allow(non_snake_case)]
        const _: () = {
            use ::midlane::__derive as engine;

            #[derive(Clone, Copy, engine::State)]
            #[repr(u8)]
            enum __Tag { #(#tags),* }

            #[derive(Clone, Copy, engine::State)]
            #[repr(C, packed)]
            pub struct __Flat { variant: __Tag, #(#fields),* }

            impl engine::Variants for #name {
                type Flat = __Flat;

                fn to_flat(self) -> __Flat {
                    let mut flat: __Flat = engine::State::zeroed();
                    match self { #(#to_flat)* }
                    flat
                }

                fn from_flat(flat: __Flat) -> Self {
                    match flat.variant { #(#from_flat),* }
                }
            }
        };
    })
}
