//! Refusing what the XML parser would take too long over.
//!
//! It compares each attribute of an element with every other, and copies the namespaces in scope for each element that
//! declares one. So those are counted first, in one pass that needs to understand only where tags and quotes end.

use rustc_hash::FxHashSet;

use crate::limits::{ATTRIBUTES, NAMESPACE_BYTES, NAMESPACES};

/// What begins and ends the markup that has no attributes, whatever it may seem to contain.
const OPAQUE: [(&str, &str); 3] = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];

/// The offset of the first thing that is past a limit, and what to say about it.
pub(super) fn excess(text: &str) -> Option<(usize, String)> {
    let mut namespaces = FxHashSet::default();
    let mut rest = text;
    loop {
        rest = rest.split_once('<')?.1;
        if let Some((inside, end)) = OPAQUE.iter().find_map(|&(start, end)| Some((rest.strip_prefix(start)?, end))) {
            rest = inside.split_once(end)?.1;
            continue;
        }
        let offset = text.len() - rest.len();
        for count in 1.. {
            let (before, quoted) = rest.split_at(rest.find(['"', '\'', '>'])?);
            let (quote, quoted) = quoted.split_at(1);
            if quote == ">" {
                rest = quoted;
                break;
            }
            let (value, after) = quoted.split_once(quote)?;
            let name = before.trim_end().trim_end_matches('=').split_whitespace().next_back().unwrap_or_default();
            let is_namespace = name.split(':').any(|part| part == "xmlns");
            if is_namespace {
                namespaces.insert((name, value));
            }
            let complaint = if count > ATTRIBUTES {
                format!("this element is past the limit of {ATTRIBUTES} attributes. Remove some.")
            } else if namespaces.len() > NAMESPACES {
                format!("the file is past the limit of {NAMESPACES} different namespaces. Remove some.")
            } else if is_namespace && name.len() + value.len() > NAMESPACE_BYTES {
                format!("this namespace is past the limit of {NAMESPACE_BYTES} bytes. Shorten it.")
            } else {
                rest = after;
                continue;
            };
            return Some((offset, complaint));
        }
    }
}
