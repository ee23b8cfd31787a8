//! Printing a draft as SCXML.

use super::draft::{Block, Draft, DraftTransition};
use super::names::is_beyond_xml;
use crate::file::scxml::NAMESPACE;
use crate::{Action, Kind, Mode, StateId};

struct Element {
    tag: &'static str,
    attributes: Vec<(&'static str, String)>,
    children: Vec<Element>,
}

impl Element {
    fn new(tag: &'static str) -> Self {
        Self { tag, attributes: Vec::new(), children: Vec::new() }
    }

    /// An empty value is left out.
    fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.attributes.extend(Some((name, value.into())).filter(|(_, value)| !value.is_empty()));
        self
    }

    fn maybe(self, name: &'static str, value: &Option<String>) -> Self {
        self.with(name, value.clone().unwrap_or_default())
    }

    fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    fn print(&self, indent: usize, text: &mut String) {
        *text += &format!("{:indent$}<{}", "", self.tag);
        self.attributes.iter().for_each(|(name, value)| *text += &format!(" {name}=\"{}\"", escaped(value)));
        if self.children.is_empty() {
            return *text += "/>\n";
        }
        *text += ">\n";
        self.children.iter().for_each(|child| child.print(indent + 2, text));
        *text += &format!("{:indent$}</{}>\n", "", self.tag);
    }
}

fn escaped(value: &str) -> String {
    let escape = |letter: char| match letter {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '"' => "&quot;".into(),
        // A parser would read these as spaces.
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(letter)),
        _ => letter.to_string(),
    };
    value.chars().map(escape).collect()
}

pub(super) fn print(draft: &mut Draft<'_>) -> String {
    let data = draft.data.iter().map(|(key, value)| Element::new("data").with("id", key).maybe("expr", value));
    let model = Some(Element::new("datamodel").holding(data)).filter(|model| !model.children.is_empty());
    let top = Element::new("scxml").with("xmlns", NAMESPACE).with("version", "1.0").with("datamodel", "ecmascript");
    let mut body = String::new();
    contents(draft, StateId::ROOT, top.holding(model)).print(0, &mut body);
    if body.contains(is_beyond_xml) {
        draft.lose("The chart's text has control characters, which XML can't hold. Each is now an underscore.".into());
    }
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    if !draft.losses.is_empty() {
        // Two hyphens would end the comment.
        let lines = draft.losses.iter().map(|loss| format!("  {}\n", loss.replace("--", "- -").replace("--", "- -")));
        text += &format!("<!--\n  What this file does not hold:\n{}-->\n", lines.collect::<String>());
    }
    (text + &body).replace(is_beyond_xml, "_")
}

fn names(draft: &Draft<'_>, states: &[StateId]) -> String {
    states.iter().map(|&state| &*draft[state].name).collect::<Vec<_>>().join(" ")
}

fn state(draft: &Draft<'_>, id: StateId) -> Element {
    let state = &draft[id];
    let tag = match state.kind {
        Kind::Normal => "state",
        Kind::Parallel => "parallel",
        Kind::Final => "final",
        Kind::ShallowHistory | Kind::DeepHistory => {
            let depth = if state.kind == Kind::DeepHistory { "deep" } else { "shallow" };
            let has_default = state.initial != [draft.chart[id].parent];
            let history = Element::new("history").with("id", &state.name).with("type", depth);
            return history.holding(has_default.then(|| default_transition(draft, id)));
        }
    };
    contents(draft, id, Element::new(tag).with("id", &state.name))
}

fn default_transition(draft: &Draft<'_>, id: StateId) -> Element {
    Element::new("transition")
        .with("target", names(draft, &draft[id].initial))
        .holding(actions(&draft[id].initial_actions))
}

fn contents(draft: &Draft<'_>, id: StateId, element: Element) -> Element {
    let own = &draft[id];
    let element = match own.initial_actions.is_empty() {
        true => element.with("initial", names(draft, &own.initial)),
        false => element.holding([Element::new("initial").holding([default_transition(draft, id)])]),
    };
    let blocks = |tag, blocks: &[Block]| {
        let blocks = blocks.iter().filter(|block| !block.is_empty() && id != StateId::ROOT);
        blocks.map(|block| Element::new(tag).holding(actions(block))).collect::<Vec<_>>()
    };
    element
        .holding(blocks("onentry", &own.on_entry))
        .holding(blocks("onexit", &own.on_exit))
        .holding(own.transitions.iter().map(|it| transition(draft, it)))
        .holding(own.children.iter().map(|&child| state(draft, child)))
}

fn transition(draft: &Draft<'_>, transition: &DraftTransition) -> Element {
    let is_internal = transition.mode == Mode::Internal && !transition.targets.is_empty();
    Element::new("transition")
        .with("event", transition.events.join(" "))
        .maybe("cond", &transition.guard)
        .with("target", names(draft, &transition.targets))
        .with("type", if is_internal { "internal" } else { "" })
        .holding(actions(&transition.actions))
}

fn actions(block: &Block) -> Vec<Element> {
    block.iter().filter_map(action).collect()
}

fn action(action: &Action<String>) -> Option<Element> {
    let send = |event: &String, data: &Option<String>| {
        Element::new("send")
            .with("event", event)
            .holding(data.as_ref().map(|data| Element::new("content").with("expr", data)))
    };
    Some(match action {
        Action::Call { name, data } => send(name, data).with("target", "#_parent"),
        Action::Raise { event, data: None } => Element::new("raise").with("event", event),
        Action::Raise { event, data } => send(event, data).with("target", "#_internal"),
        Action::Send { event, data, delay, id } => {
            send(event, data).maybe("delay", &(*delay > 0.0).then(|| format!("{delay}s"))).maybe("id", id)
        }
        Action::Cancel { id } => Element::new("cancel").with("sendid", id),
        Action::Assign { key, value } => Element::new("assign").with("location", key).with("expr", value),
        Action::Log { label, value } => Element::new("log").with("label", label).maybe("expr", value),
        Action::If(branches) => {
            let ((first, then), others) = branches.split_first()?;
            let other = |(test, block): &(Option<String>, Block)| {
                let divider = Element::new(if test.is_some() { "elseif" } else { "else" }).maybe("cond", test);
                std::iter::once(divider).chain(actions(block))
            };
            let opening = Element::new("if").with("cond", first.as_deref().unwrap_or("true"));
            opening.holding(actions(then)).holding(others.iter().flat_map(other))
        }
    })
}
