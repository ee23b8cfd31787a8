//! `#[derive(StateEvent)]`.

use heck::{ToShoutySnakeCase, ToSnakeCase};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Ident, LitStr, Result};

/// A variant, or the struct itself.
struct Event<'a> {
    ident: &'a Ident,
    path: TokenStream,
    constant: Ident,
    name: String,
    fields: &'a Fields,
}

pub(crate) fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let events = events(input)?;
    for (index, event) in events.iter().enumerate() {
        if let Some(earlier) = events[..index].iter().find(|earlier| earlier.name == event.name) {
            let cause = format!("`{}` and `{}` are both named \"{}\"", earlier.ident, event.ident, event.name);
            return Err(Error::new(event.ident.span(), format!("{cause}. Rename one with #[event(name = \"…\")]")));
        }
    }
    let (ident, visibility) = (&input.ident, &input.vis);
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let constants = events.iter().map(|Event { constant, name, .. }| {
        let doc = format!("`{name:?}`, for whatever takes an event's name.");
        quote!(#[doc = #doc] #visibility const #constant: &'static str = #name;)
    });
    let names = events.iter().map(|Event { path, name, .. }| quote!(#path { .. } => #name));
    let (writes, reads) = (events.iter().map(write), events.iter().map(read));
    let data = quote!(::godot_state_machine::__registry::Data);
    Ok(quote! {
        #[allow(dead_code)]
        impl #generics #ident #arguments #bounds {
            #(#constants)*
        }

        impl #generics ::godot_state_machine::StateEvent for #ident #arguments #bounds {
            fn event_name(&self) -> &'static str {
                match self { #(#names,)* }
            }

            fn into_data(self) -> ::core::option::Option<#data> {
                match self { #(#writes,)* }
            }

            fn from_data(
                name: &str,
                _data: ::core::option::Option<&#data>,
            ) -> ::core::result::Result<::core::option::Option<Self>, ::std::string::String> {
                ::core::result::Result::Ok(match name { #(#reads,)* _ => ::core::option::Option::None })
            }
        }
    })
}

fn events(input: &DeriveInput) -> Result<Vec<Event<'_>>> {
    match &input.data {
        Data::Struct(data) => {
            let (ident, name) = (&input.ident, name(&input.ident, &input.attrs)?);
            Ok(vec![Event { ident, path: quote!(Self), constant: format_ident!("NAME"), name, fields: &data.fields }])
        }
        Data::Enum(data) if !data.variants.is_empty() => (data.variants.iter())
            .map(|variant| {
                let (ident, name) = (&variant.ident, name(&variant.ident, &variant.attrs)?);
                let constant = format_ident!("{}", ident.unraw().to_string().to_shouty_snake_case());
                Ok(Event { ident, path: quote!(Self::#ident), constant, name, fields: &variant.fields })
            })
            .collect(),
        _ => Err(Error::new(input.ident.span(), "events are a struct, or an enum with at least one variant")),
    }
}

fn name(ident: &Ident, attributes: &[Attribute]) -> Result<String> {
    let mut name = ident.unraw().to_string().to_snake_case();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("event")) {
        attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("name") {
                return Err(option.error("the one option of an event is `name = \"…\"`"));
            }
            let text: LitStr = option.value()?.parse()?;
            name = text.value();
            if name.split('.').any(str::is_empty) || name.contains(|it: char| it == '*' || it.is_whitespace()) {
                return Err(Error::new(text.span(), "an event's name is words joined by dots, such as \"hit.fire\""));
            }
            Ok(())
        })?;
    }
    Ok(name)
}

/// What a field is called in a Dictionary. A tuple's fields have no names.
fn key(field: &syn::Field) -> String {
    field.ident.as_ref().map(|ident| ident.unraw().to_string()).unwrap_or_default()
}

fn write(Event { path, fields, .. }: &Event) -> TokenStream {
    let locals: Vec<_> = (0..fields.len()).map(|index| format_ident!("field_{index}")).collect();
    let members = fields.members();
    let values = fields.iter().zip(&locals).map(|(field, local)| {
        let key = key(field);
        quote_spanned!(field.ty.span()=> (#key, ::godot_state_machine::__registry::Data::typed(#local)))
    });
    quote!(#path { #(#members: #locals),* } => ::godot_state_machine::__registry::Data::of_fields([#(#values),*]))
}

fn read(Event { path, name, fields, .. }: &Event) -> TokenStream {
    let (members, count, data) = (fields.members(), fields.len(), format_ident!("_data"));
    let values = fields.iter().enumerate().map(|(index, field)| {
        let key = key(field);
        quote_spanned!(field.ty.span()=> ::godot_state_machine::__registry::Data::field(#data, #key, #index, #count)?)
    });
    quote!(#name => ::core::option::Option::Some(#path { #(#members: #values),* }))
}
