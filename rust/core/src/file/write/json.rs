//! Printing a draft in our JSON form.

use rustc_hash::FxHashSet;

use super::draft::{Block, Draft, DraftTransition};
use crate::expression::{Syntax, Unary, parse};
use crate::file::json::KINDS;
use crate::file::json_value::quoted;
use crate::{Action, Dialect, Kind, Mode, StateId};

/// What fits in this many columns is kept on one line.
const WIDTH: usize = 100;

/// A `serde_json::Value` would sort the states.
enum Json {
    Plain(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

#[derive(Default)]
struct Fields(Vec<(String, Json)>);

impl Fields {
    fn with(mut self, key: &str, value: impl Into<Option<Json>>) -> Self {
        self.0.extend(value.into().map(|value| (key.into(), value)));
        self
    }

    fn text(self, key: &str, value: Option<&String>) -> Self {
        self.with(key, value.map(|value| text(value)))
    }

    fn flag(self, key: &str, value: bool, default: bool) -> Self {
        self.with(key, (value != default).then(|| Json::Plain(value.to_string())))
    }

    fn amount(self, key: &str, value: f64) -> Self {
        self.with(key, (value > 0.0).then(|| Json::Plain(value.to_string())))
    }

    fn data(self, data: Option<&String>) -> Self {
        match data.and_then(|data| plain(data)) {
            Some(value) => self.with("value", value),
            None => self.text("expr", data),
        }
    }

    fn done(self) -> Json {
        Json::Object(self.0)
    }
}

impl Json {
    /// With no indent it is one line.
    fn print(&self, indent: Option<usize>) -> String {
        let (brackets, items): (_, Vec<_>) = match self {
            Self::Plain(text) => return text.clone(),
            Self::List(items) => (["[", "]", ""], items.iter().map(|item| (String::new(), item)).collect()),
            Self::Object(fields) => {
                (["{", "}", " "], fields.iter().map(|(key, value)| (format!("{}: ", quoted(key)), value)).collect())
            }
        };
        let [open, close, space] = brackets;
        match indent.filter(|indent| indent + self.width() > WIDTH) {
            _ if items.is_empty() => format!("{open}{close}"),
            None => {
                let items: Vec<_> = items.iter().map(|(key, value)| format!("{key}{}", value.print(None))).collect();
                format!("{open}{space}{}{space}{close}", items.join(", "))
            }
            Some(indent) => {
                let line =
                    |(key, value): &(String, &Self)| format!("  {:indent$}{key}{}", "", value.print(Some(indent + 2)));
                format!("{open}\n{}\n{:indent$}{close}", items.iter().map(line).collect::<Vec<_>>().join(",\n"), "")
            }
        }
    }

    /// About how long it is on one line. States always take more than a line.
    fn width(&self) -> usize {
        match self {
            Self::Plain(text) => text.len(),
            Self::List(items) => items.iter().map(|item| item.width() + 2).sum(),
            Self::Object(fields) if fields.iter().any(|(key, _)| key == "states") => WIDTH + 1,
            Self::Object(fields) => fields.iter().map(|(key, value)| key.len() + 8 + value.width()).sum(),
        }
    }
}

fn text(text: &str) -> Json {
    Json::Plain(quoted(text))
}

/// One item needs no brackets, and none needs no key.
fn list(items: impl IntoIterator<Item = Json>) -> Option<Json> {
    let mut items: Vec<_> = items.into_iter().collect();
    if items.len() > 1 { Some(Json::List(items)) } else { items.pop() }
}

/// One of Godot's expressions as JSON, if it is a plain value.
pub fn plain_json(expression: &str) -> Option<String> {
    plain(expression).map(|value| value.print(None))
}

fn plain(expression: &str) -> Option<Json> {
    fn convert(syntax: &Syntax) -> Option<Json> {
        Some(match syntax {
            Syntax::Null => Json::Plain("null".into()),
            Syntax::Bool(value) => Json::Plain(value.to_string()),
            Syntax::Int(value) => Json::Plain(value.to_string()),
            Syntax::Float(value) if value.is_finite() => Json::Plain(format!("{value:?}")),
            Syntax::Unary(Unary::Negate, number) if matches!(**number, Syntax::Int(_) | Syntax::Float(_)) => {
                Json::Plain(format!("-{}", convert(number)?.print(None)))
            }
            Syntax::Text(value) => text(value),
            Syntax::Array(items) => Json::List(items.iter().map(convert).collect::<Option<_>>()?),
            Syntax::Dictionary(entries) => {
                let field = |(key, value): &(Syntax, Syntax)| match key {
                    Syntax::Text(key) => Some((key.clone(), convert(value)?)),
                    _ => None,
                };
                let fields: Vec<_> = entries.iter().map(field).collect::<Option<_>>()?;
                let keys: FxHashSet<_> = fields.iter().map(|(key, _)| key).collect();
                // The reader refuses a key that is repeated.
                (keys.len() == fields.len()).then_some(Json::Object(fields))?
            }
            _ => return None,
        })
    }
    convert(&parse(expression, Dialect::Native).ok()?)
}

pub(super) fn print(draft: &Draft<'_>) -> String {
    let variable = |(key, value): &(String, Option<String>)| {
        (key.clone(), value.as_deref().and_then(plain).unwrap_or(Json::Plain("null".into())))
    };
    let losses = ["What this file does not hold:"].into_iter().chain(draft.losses.iter().map(String::as_str));
    let top = Fields::default()
        .with("version", Json::Plain("2".into()))
        .with("comment", (!draft.losses.is_empty()).then(|| Json::List(losses.map(text).collect())))
        .with("data", (!draft.data.is_empty()).then(|| Json::Object(draft.data.iter().map(variable).collect())));
    contents(draft, StateId::ROOT, top).print(Some(0)) + "\n"
}

fn names(draft: &Draft<'_>, states: &[StateId]) -> Option<Json> {
    list(states.iter().map(|&state| text(&draft.reference(state))))
}

/// Every state that has a choice says where it starts, so that a tool may sort the keys.
fn contents(draft: &Draft<'_>, id: StateId, fields: Fields) -> Json {
    let state = &draft[id];
    let kind = KINDS.iter().find(|(_, kind)| *kind == state.kind && *kind != Kind::Normal);
    let child = |&child: &StateId| (draft[child].name.clone(), contents(draft, child, Fields::default()));
    fields
        .with("kind", kind.map(|(name, _)| text(name)))
        .with("initial", names(draft, &state.initial))
        .text("animation", Some(&state.extras.animation).filter(|name| !name.is_empty()))
        .flag("finish_with_animation", state.extras.finish_with_animation, false)
        .with("deferred_events", list(state.deferred.iter().map(|event| text(event))))
        .with("on_enter", actions(&state.on_entry.concat()))
        .with("on_exit", actions(&state.on_exit.concat()))
        .with("transitions", list(state.transitions.iter().map(|it| transition(draft, it))))
        .with("states", (!state.children.is_empty()).then(|| Json::Object(state.children.iter().map(child).collect())))
        .done()
}

fn transition(draft: &Draft<'_>, transition: &DraftTransition) -> Json {
    let extras = &transition.extras;
    Fields::default()
        .with("event", list(transition.events.iter().map(|event| text(event))))
        .text("guard", transition.guard.as_ref())
        .amount("delay", transition.delay)
        .with("target", names(draft, &transition.targets))
        .flag("reenter", transition.mode == Mode::Reenter, false)
        .flag("enabled", extras.enabled, true)
        .amount("priority", extras.priority)
        .flag("force", extras.force, false)
        .amount("cooldown", extras.cooldown)
        .amount("weight", extras.weight)
        .text("delay_expression", extras.delay_expression.as_ref())
        .text("cooldown_expression", extras.cooldown_expression.as_ref())
        .text("priority_expression", extras.priority_expression.as_ref())
        .text("weight_expression", extras.weight_expression.as_ref())
        .with("actions", actions(&transition.actions))
        .done()
}

fn actions(block: &Block) -> Option<Json> {
    list(block.iter().filter_map(action))
}

fn action(action: &Action<String>) -> Option<Json> {
    let about = |key, subject| Fields::default().text(key, Some(subject));
    let fields = match action {
        Action::Call { name, data: None } => return Some(text(name)),
        Action::Call { name, data } => about("action", name).data(data.as_ref()),
        Action::Raise { event, data } => about("raise", event).data(data.as_ref()),
        Action::Send { event, data, delay, id } => {
            about("send", event).data(data.as_ref()).amount("delay", *delay).text("id", id.as_ref())
        }
        Action::Cancel { id } => about("cancel", id),
        Action::Assign { key, value } => about("set", key).data(Some(value)),
        Action::Log { label, value } => about("log", label).data(value.as_ref()),
        Action::If(branches) => return choice(branches),
    };
    Some(fields.done())
}

fn choice(branches: &[(Option<String>, Block)]) -> Option<Json> {
    let ((test, then), others) = branches.split_first()?;
    let otherwise = if let [(None, last)] = others { actions(last) } else { choice(others) };
    let opening = Fields::default().with("if", text(test.as_deref().unwrap_or("true")));
    Some(opening.with("then", actions(then).unwrap_or(Json::List(Vec::new()))).with("else", otherwise).done())
}
