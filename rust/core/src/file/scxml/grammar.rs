//! Which attributes and children each SCXML element may have.

use roxmltree::Node;

use super::Reader;

pub(in crate::file) const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";

/// Stands, in a list of children, for text.
const TEXT: &str = "#text";
const ACTIONS: &[&str] = &["raise", "send", "cancel", "assign", "if", "log"];

fn attributes(element: &str) -> &'static [&'static str] {
    match element {
        "scxml" => &["initial", "name", "version", "datamodel", "binding"],
        "state" => &["id", "initial"],
        "parallel" | "final" => &["id"],
        "history" => &["id", "type"],
        "transition" => &["event", "cond", "target", "type"],
        "data" => &["id", "expr"],
        "raise" => &["event"],
        "send" => {
            &["event", "eventexpr", "target", "targetexpr", "type", "typeexpr", "id", "delay", "delayexpr", "namelist"]
        }
        "cancel" => &["sendid", "sendidexpr"],
        "assign" => &["location", "expr"],
        "if" | "elseif" => &["cond"],
        "log" => &["label", "expr"],
        "param" => &["name", "expr", "location"],
        "content" => &["expr"],
        _ => &[],
    }
}

fn children(element: &str) -> &'static [&'static str] {
    match element {
        "scxml" => &["state", "parallel", "final", "datamodel", "initial", "transition"],
        "state" => {
            &["state", "parallel", "final", "history", "initial", "transition", "onentry", "onexit", "datamodel"]
        }
        "parallel" => &["state", "parallel", "history", "transition", "onentry", "onexit", "datamodel"],
        "final" => &["onentry", "onexit"],
        "history" | "initial" => &["transition"],
        "datamodel" => &["data"],
        "transition" | "onentry" | "onexit" => ACTIONS,
        "if" => &["raise", "send", "cancel", "assign", "if", "log", "elseif", "else"],
        "send" => &["param", "content"],
        "data" | "assign" | "content" => &[TEXT],
        _ => &[],
    }
}

/// Why a part of the standard is refused, and what to do instead.
fn unsupported(name: &str) -> Option<&'static str> {
    Some(match name {
        "script" | "foreach" => {
            "needs a JavaScript engine, and there is none. Do that work in the game, through <send target=\"#_parent\">."
        }
        "invoke" | "finalize" => "is not supported. Put a StateMachine under a State node of this name instead.",
        "donedata" => "is not supported. Store the result with <assign> instead.",
        "src" => "is not supported. Write the value in expr instead.",
        "idlocation" => "is not supported. Give the event a fixed id instead.",
        _ => return None,
    })
}

/// Whether a name is SCXML's. People leave the namespace out, and editors keep their layout in one of their own.
pub(super) fn is_ours(namespace: Option<&str>) -> bool {
    matches!(namespace, None | Some("" | NAMESPACE))
}

impl Reader<'_, '_> {
    /// The children that `element` may have. All else in it, and each attribute that it may not have, is reported.
    pub(super) fn open<'d, 'i>(&mut self, element: Node<'d, 'i>) -> Vec<Node<'d, 'i>> {
        let tag = element.tag_name().name();
        for attribute in element.attributes().filter(|attribute| is_ours(attribute.namespace())) {
            let (name, line) = (attribute.name(), self.source.line_at(attribute.range().start));
            match unsupported(name) {
                _ if attributes(tag).contains(&name) => {}
                Some(reason) => self.source.report(line, format!("\"{name}\" on <{tag}> {reason}")),
                None => self.source.report_unknown(
                    line,
                    &format!("<{tag}> has no attribute \"{name}\""),
                    name,
                    attributes(tag),
                ),
            }
        }
        element.children().filter(|&child| self.admits(tag, child)).collect()
    }

    fn admits(&mut self, parent: &str, child: Node<'_, '_>) -> bool {
        let (name, allowed) = (child.tag_name().name(), children(parent));
        let holds_text = allowed == [TEXT];
        if child.is_text() && !holds_text {
            if let Some(word) = child.text().and_then(|text| text.split_whitespace().next()) {
                let written = &self.source.text[child.range().start..];
                let line = self.source.line_at(self.source.text.len() - written.trim_start().len());
                self.source
                    .report(line, format!("<{parent}> has stray text, \"{word}\". Remove it, or make it a comment."));
            }
        } else if child.is_element() && holds_text {
            self.report(child, format!("XML as the value of <{parent}> is not supported. Write JSON or plain text."));
        } else if child.is_element() && is_ours(child.tag_name().namespace()) {
            match unsupported(name) {
                _ if allowed.contains(&name) => return true,
                Some(reason) => self.report(child, format!("<{name}> {reason}")),
                None => self.source.report_unknown(
                    self.line(child),
                    &format!("<{parent}> can't contain <{name}>"),
                    name,
                    allowed,
                ),
            }
        }
        false
    }
}
