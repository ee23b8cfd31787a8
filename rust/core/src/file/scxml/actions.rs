//! SCXML's executable content.

use roxmltree::Node;
use serde::de::IgnoredAny;

use super::{Reader, attribute, words};
use crate::file::json_value::quoted;
use crate::{Action, Expr};

const PROCESSORS: &[&str] = &["http://www.w3.org/TR/scxml/#SCXMLEventProcessor", "scxml"];
const SYSTEM_VARIABLES: &[&str] = &["_event", "_sessionid", "_name", "_ioprocessors", "_x"];

/// Whether `<assign>` takes this as its location.
pub(in crate::file) fn is_assignable(key: &str) -> bool {
    key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$') && !SYSTEM_VARIABLES.contains(&key)
}

impl Reader<'_, '_> {
    pub(super) fn block(&mut self, element: Node<'_, '_>) -> Vec<Action> {
        self.open(element).into_iter().filter_map(|child| self.action(child, 0)).collect()
    }

    fn action(&mut self, element: Node<'_, '_>, depth: usize) -> Option<Action> {
        match element.tag_name().name() {
            "if" => return self.condition(element, depth),
            "send" => return self.send(element),
            "assign" => return self.assign(element),
            _ => self.open(element),
        };
        Some(match element.tag_name().name() {
            "raise" => Action::Raise { event: self.required(element, "event")?.into(), data: None },
            "cancel" => Action::Cancel { id: self.required_literal(element, "sendid")?.into() },
            _ => Action::Log {
                label: attribute(element, "label").unwrap_or_default().into(),
                value: self.expression(element, "expr"),
            },
        })
    }

    fn condition(&mut self, element: Node<'_, '_>, depth: usize) -> Option<Action> {
        if !self.source.admits_condition(self.line(element), depth) {
            return None;
        }
        self.required(element, "cond");
        let mut branches = vec![(self.expression(element, "cond"), Vec::new())];
        let mut past_else = false;
        for child in self.open(element) {
            let tag = child.tag_name().name();
            if tag != "elseif" && tag != "else" {
                branches.last_mut()?.1.extend(self.action(child, depth + 1));
                continue;
            }
            if child.children().any(|inner| inner.is_element() && super::grammar::is_ours(inner.tag_name().namespace()))
            {
                self.report(child, format!("<{tag}> only divides its <if>. Write <{tag}/>, and its actions after it."));
            } else {
                self.open(child);
            }
            if past_else {
                self.report(child, format!("<{tag}> comes after <else>, so it is never reached. Move or remove it."));
            }
            if tag == "else" {
                past_else = true;
            } else {
                self.required(child, "cond");
            }
            branches.push((self.expression(child, "cond"), Vec::new()));
        }
        Some(Action::If(branches))
    }

    fn assign(&mut self, element: Node<'_, '_>) -> Option<Action> {
        let value = self.value(element);
        if value.is_none() {
            self.required(element, "expr");
        }
        let key = self.required(element, "location")?;
        if SYSTEM_VARIABLES.contains(&key) {
            self.report(element, format!("\"{key}\" is a system variable, which can't be assigned. Use another name."));
        } else if !is_assignable(key) {
            self.report(
                element,
                format!("location=\"{key}\" is not supported. Assign to a whole variable, by its name."),
            );
        }
        Some(Action::Assign { key: key.into(), value: value? })
    }

    fn send(&mut self, element: Node<'_, '_>) -> Option<Action> {
        let data = self.payload(element);
        if let Some(processor) = self.literal(element, "type").filter(|processor| !PROCESSORS.contains(processor)) {
            self.report(element, format!("type=\"{processor}\" on <send> is not supported. Remove it."));
        }
        let delay = self.delay(element);
        let target = self.literal(element, "target");
        match target {
            Some(target @ ("#_internal" | "#_parent")) if delay > 0.0 => {
                self.report(
                    element,
                    format!(
                        "a <send> to {target} can't be delayed. Send a delayed event with no target, and react to that."
                    ),
                );
            }
            None | Some("#_internal" | "#_parent") => {}
            Some(other) => {
                let complaint = format!("target=\"{other}\" on <send> is not supported");
                self.source.report_unknown(self.line(element), &complaint, other, &["#_internal", "#_parent"]);
            }
        }
        let event = self.required_literal(element, "event")?.into();
        Some(match target {
            Some("#_internal") => Action::Raise { event, data },
            Some("#_parent") => Action::Call { name: event, data },
            _ => Action::Send { event, data, delay, id: attribute(element, "id").map(String::from) },
        })
    }

    fn delay(&mut self, element: Node<'_, '_>) -> f64 {
        // Authors put quotes where none belong and leave out those that do. A time can mean only one thing either way.
        let is_time =
            |text: &&str| text.starts_with(|first: char| first.is_ascii_digit()) && !text.contains(['+', '*']);
        let bare = attribute(element, "delayexpr").filter(is_time).filter(|_| attribute(element, "delay").is_none());
        let Some(text) = bare.or_else(|| self.literal(element, "delay")) else { return 0.0 };
        let text = text.trim_matches(['\'', '"']).trim();
        seconds(text).unwrap_or_else(|| {
            let message = match text.parse::<f64>() {
                Ok(number) if number > 0.0 => format!(
                    "the delay \"{text}\" has no unit, and tools differ on what that means. \
                     Write delay=\"{text}s\" for seconds, or delay=\"{text}ms\" for milliseconds."
                ),
                _ => format!("the delay \"{text}\" is not a time. Write one such as 2s, 0.5s or 500ms."),
            };
            self.report(element, message);
            0.0
        })
    }

    /// A `<send>`'s data: its `<content>`, or an object of its `namelist` and `<param>`s.
    fn payload(&mut self, element: Node<'_, '_>) -> Option<Expr> {
        let field = |name: &str, value: &str| format!("{}: ({value})", quoted(name));
        let mut fields: Vec<_> = words(element, "namelist").iter().map(|name| field(name, name)).collect();
        let mut contents = Vec::new();
        for child in self.open(element) {
            if child.tag_name().name() == "content" {
                contents.push(self.value(child));
                continue;
            }
            self.open(child);
            match (self.required(child, "name"), self.expression(child, "expr"), self.expression(child, "location")) {
                (name, Some(value), None) | (name, None, Some(value)) => {
                    fields.extend(name.map(|name| field(name, &value.text)))
                }
                _ => self.report(child, "<param> needs either \"expr\" or \"location\". Give it exactly one."),
            }
        }
        if contents.len() + usize::from(!fields.is_empty()) > 1 {
            self.report(element, "<send> has its data twice. Keep one <content>, or else the namelist and <param>s.");
        }
        let object = || Expr { text: format!("{{{}}}", fields.join(", ")), line: self.line(element) };
        contents.pop().flatten().or_else(|| (!fields.is_empty()).then(object))
    }

    /// The `expr` of an element, or else its text: JSON if it reads as that, and otherwise a string.
    pub(super) fn value(&mut self, element: Node<'_, '_>) -> Option<Expr> {
        self.open(element);
        let text: String = element.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
        let expression = self.expression(element, "expr");
        if text.trim().is_empty() {
            return expression;
        }
        if expression.is_some() {
            self.report(
                element,
                format!("<{}> has both \"expr\" and text. Remove one of the two.", element.tag_name().name()),
            );
        }
        let text = match serde_json::from_str::<IgnoredAny>(&text) {
            Ok(_) => text.trim().into(),
            Err(_) => quoted(&text.split_whitespace().collect::<Vec<_>>().join(" ")),
        };
        Some(Expr { text, line: self.line(element) })
    }

    /// An attribute, or its `…expr` twin if that is a string in quotes.
    fn literal<'d>(&mut self, element: Node<'d, '_>, name: &str) -> Option<&'d str> {
        let plain = attribute(element, name);
        let Some(expression) = attribute(element, &format!("{name}expr")) else { return plain };
        let unquote =
            |quote| expression.strip_prefix(quote)?.strip_suffix(quote).filter(|text| !text.contains([quote, '\\']));
        let literal = unquote('\'').or_else(|| unquote('"')).filter(|text| !text.is_empty());
        if plain.is_some() {
            self.report(element, format!("there are both \"{name}\" and \"{name}expr\". Remove one of the two."));
        } else if literal.is_none() {
            let advice =
                format!("Use a string in quotes, or the attribute \"{name}\", with <if> to choose between several.");
            self.report(element, format!("{name}expr=\"{expression}\" is not supported, as it is not fixed. {advice}"));
        }
        plain.or(literal)
    }

    fn required_literal<'d>(&mut self, element: Node<'d, '_>, name: &str) -> Option<&'d str> {
        match attribute(element, &format!("{name}expr")) {
            Some(_) => self.literal(element, name),
            None => self.required(element, name),
        }
    }
}

fn seconds(text: &str) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let number: f64 = number.parse().ok()?;
    let seconds = match unit.trim_start().to_ascii_lowercase().as_str() {
        "ms" | "msec" | "millisecond" | "milliseconds" => number / 1000.0,
        "s" | "sec" | "secs" | "second" | "seconds" => number,
        "m" | "min" | "mins" | "minute" | "minutes" => number * 60.0,
        "h" | "hour" | "hours" => number * 3600.0,
        "d" | "day" | "days" => number * 86_400.0,
        "" if number == 0.0 => 0.0,
        _ => return None,
    };
    seconds.is_finite().then_some(seconds)
}
