//! `#[derive(Tunable)]`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Field, Ident, LitStr, Meta, Result, Token};

/// What `#[tune(…)]` says.
#[derive(Default)]
struct Options {
    default: Option<TokenStream>,
    range: Option<(TokenStream, TokenStream)>,
    step: Option<TokenStream>,
    or_greater: bool,
    suffix: String,
}

struct Marked<'a> {
    field: &'a Field,
    ident: &'a Ident,
    options: Options,
}

pub(crate) fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let ident = &input.ident;
    let Data::Struct(data) = &input.data else {
        return Err(Error::new(ident.span(), "only a struct has fields to tune"));
    };
    let marked = data.fields.iter().filter_map(|field| marked(field).transpose()).collect::<Result<Vec<_>>>()?;
    if marked.is_empty() {
        return Err(Error::new(ident.span(), "no field is marked. Put #[tune] on those that the inspector is to show"));
    }
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let (hidden, doc, descriptions) =
        (quote!(::godot_state_machine::__registry), doc(&input.attrs), marked.iter().map(description));
    let settings = (marked.iter().enumerate())
        .map(|(index, Marked { field, ident, .. })| quote_spanned!(field.ty.span()=> #index => &mut self.#ident));
    let default = marked.iter().any(|it| it.options.default.is_some()).then(|| {
        let fields = data.fields.iter().map(|field| {
            let ident = &field.ident;
            match marked.iter().find(|it| Some(it.ident) == ident.as_ref()).and_then(|it| it.options.default.as_ref()) {
                Some(value) => quote!(#ident: #value),
                None => quote_spanned!(field.ty.span()=> #ident: ::core::default::Default::default()),
            }
        });
        quote! {
            impl #generics ::core::default::Default for #ident #arguments #bounds {
                fn default() -> Self {
                    Self { #(#fields),* }
                }
            }
        }
    });
    Ok(quote! {
        #default

        impl #generics ::godot_state_machine::Tunable for #ident #arguments #bounds {
            const DOC: &'static str = #doc;
            const FIELDS: &'static [#hidden::TunedField] = &[#(#descriptions),*];

            fn setting(&mut self, index: usize) -> &mut dyn #hidden::Setting {
                match index { #(#settings,)* _ => ::core::unreachable!() }
            }
        }
    })
}

fn marked(field: &Field) -> Result<Option<Marked<'_>>> {
    let mut options = None::<Options>;
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("tune")) {
        let options = options.get_or_insert_default();
        if !matches!(attribute.meta, Meta::Path(_)) {
            attribute.parse_nested_meta(|option| options.read(&option))?;
        }
        if options.range.is_none() && (options.step.is_some() || options.or_greater) {
            return Err(Error::new_spanned(attribute, "`step` and `or_greater` need a `range = 0.0..=1.0`"));
        }
    }
    let Some(options) = options else { return Ok(None) };
    let unnamed = || Error::new_spanned(field, "the inspector shows a field by its name, so give this one a name");
    Ok(Some(Marked { field, ident: field.ident.as_ref().ok_or_else(unnamed)?, options }))
}

impl Options {
    fn read(&mut self, option: &ParseNestedMeta) -> Result<()> {
        match option.path.get_ident().map(Ident::to_string).as_deref() {
            Some("default") => self.default = Some(expression(option.value()?)?),
            Some("step") => self.step = Some(expression(option.value()?)?),
            Some("or_greater") => self.or_greater = true,
            Some("suffix") => self.suffix = option.value()?.parse::<LitStr>()?.value(),
            Some("range") => {
                let input = option.value()?;
                let least = expression(input)?;
                input.parse::<Token![..=]>().map_err(|_| option.error("write a range as `0.0..=1.0`"))?;
                self.range = Some((least, expression(input)?));
            }
            _ => return Err(option.error("the options are `default`, `range`, `step`, `or_greater` and `suffix`")),
        }
        Ok(())
    }
}

/// The tokens up to a comma or a `..=`. The compiler parses them, which spares every user a build of all of `syn`.
fn expression(input: ParseStream) -> Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) && !input.peek(Token![..=]) {
        tokens.extend([input.parse::<TokenTree>()?]);
    }
    if tokens.is_empty() { Err(input.error("expected a value")) } else { Ok(tokens) }
}

fn doc(attributes: &[Attribute]) -> TokenStream {
    let docs = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let lines = docs.filter_map(|attribute| attribute.meta.require_name_value().ok()).map(|line| &line.value);
    quote!(::core::concat!(#(#lines, "\n"),*))
}

fn description(Marked { field, ident, options }: &Marked) -> TokenStream {
    let (name, doc, Options { or_greater, suffix, .. }) = (ident.unraw().to_string(), doc(&field.attrs), options);
    let range = options.range.iter().flat_map(|(least, most)| [least, most]).chain(&options.step);
    quote! {
        ::godot_state_machine::__registry::TunedField {
            name: #name,
            doc: #doc,
            range: &[#((#range) as f64),*],
            or_greater: #or_greater,
            suffix: #suffix,
        }
    }
}
