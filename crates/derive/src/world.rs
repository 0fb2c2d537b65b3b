//! `#[derive(World)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{
    Data, DeriveInput, Error, Field, Fields, GenericArgument, PathArguments, PathSegment, Result,
    Type, spanned::Spanned,
};

use crate::{
    advice,
    options::{Options, Site},
};

/// The code that one column or singleton contributes.
struct Table {
    shape: TokenStream,
    new: TokenStream,
    read: TokenStream,
    write: TokenStream,
    holds: TokenStream,
}

pub(crate) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let world = &input.ident;
    let fields = match &input.data {
        Data::Struct(data) if matches!(data.fields, Fields::Named(_)) => &data.fields,
        _ => return Err(Error::new_spanned(world, "a world is a struct with named fields")),
    };
    advice::check_all(fields.iter().map(|field| &field.ty))?;
    let (entities, rest): (Vec<_>, Vec<_>) =
        fields.iter().partition(|field| named(&field.ty, "Entities").is_some());
    let [Field { ident: entities, .. }] = entities[..] else {
        return Err(Error::new_spanned(world, "a world has exactly one field of type `Entities`"));
    };
    let tables = rest.iter().enumerate().map(|(index, field)| table(input, index, field));
    let tables = tables.collect::<Result<Vec<_>>>()?;

    let names = rest.iter().map(|field| &field.ident);
    let indices: Vec<_> = (0..tables.len()).collect();
    let each = |part: fn(&Table) -> &TokenStream| tables.iter().map(part);
    let (shapes, news, holds) = (each(|t| &t.shape), each(|t| &t.new), each(|t| &t.holds));
    let (reads, writes) = (each(|t| &t.read), each(|t| &t.write));
    // SAFETY: `TABLES`, `table` and `table_mut` are all made from one list of fields.
    Ok(quote! {
        const _: () = {
            use ::midlane::__derive as engine;
            unsafe impl engine::World for #world {
                const TABLES: &'static [engine::TableShape] = &[#(#shapes),*];

                fn cut(slots: engine::Slots, most_rows: &dyn Fn(usize) -> usize) -> Self {
                    Self { #entities: engine::Entities::new(slots), #(#names: #news),* }
                }
                #[inline]
                fn entities(&self) -> &engine::Entities {
                    &self.#entities
                }
                #[inline]
                fn entities_mut(&mut self) -> &mut engine::Entities {
                    &mut self.#entities
                }
                #[inline]
                fn table(&self, index: usize) -> engine::Table<'_> {
                    match index { #(#indices => #reads,)* _ => unreachable!("no such table") }
                }
                #[inline]
                fn table_mut(&mut self, index: usize) -> engine::TableMut<'_> {
                    match index { #(#indices => #writes,)* _ => unreachable!("no such table") }
                }
            }
            #(#holds)*
        };
    })
}

fn table(input: &DeriveInput, index: usize, field: &Field) -> Result<Table> {
    let (world, name) = (&input.ident, &field.ident);
    let label = quote!(#name).to_string();
    let component = component_of(&field.ty);
    let site = if component.is_some() { Site::Column } else { Site::Field };
    let Options { traits, capacity, predicted } = Options::parse(&field.attrs, site)?;
    let ty = component.unwrap_or(&field.ty);
    let shape = quote_spanned!(ty.span()=> engine::TableShape::of::<#ty>);
    Ok(match component {
        Some(component) => Table {
            shape: quote!(#shape(#label, #traits).column(#predicted)),
            new: quote!(engine::Column::new(most_rows(#index).min(#capacity))),
            read: quote!(engine::Table::column(&self.#name)),
            write: quote!(engine::TableMut::column(&mut self.#name)),
            holds: quote! {
                impl engine::Holds<#component> for #world {
                    const NAME: &'static str = #label;
                    #[inline]
                    fn column_mut(&mut self) -> &mut engine::Column<#component> {
                        &mut self.#name
                    }
                }
            },
        },
        None => Table {
            shape: quote!(#shape(#label, #traits)),
            new: quote!(engine::State::zeroed()),
            read: quote!(engine::Table::singleton(&self.#name)),
            write: quote!(engine::TableMut::singleton(&mut self.#name)),
            holds: TokenStream::new(),
        },
    })
}

/// The `T` of `Column<T>`.
fn component_of(ty: &Type) -> Option<&Type> {
    let PathArguments::AngleBracketed(generics) = &named(ty, "Column")?.arguments else {
        return None;
    };
    match generics.args.first()? {
        GenericArgument::Type(component) => Some(component),
        _ => None,
    }
}

fn named<'a>(ty: &'a Type, name: &str) -> Option<&'a PathSegment> {
    let Type::Path(path) = ty else { return None };
    path.path.segments.last().filter(|last| last.ident == name)
}
