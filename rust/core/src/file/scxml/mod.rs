//! The W3C's State Chart XML.

mod actions;
mod bounds;
mod grammar;
mod language;

use roxmltree::{Document, Error, Node};
use rustc_hash::FxHashMap;

pub(super) use actions::is_assignable;
pub(super) use grammar::NAMESPACE;

use super::Source;
use crate::{Action, DataDef, Definition, Expr, Kind, Mode, StateDef, TransitionDef};
use language::Language;

pub(super) fn read(source: &mut Source<'_>, definition: &mut Definition) {
    if let Some((offset, complaint)) = bounds::excess(source.text) {
        return source.report(source.line_at(offset), complaint);
    }
    let document = match Document::parse(source.text) {
        Ok(document) => document,
        Err(error) => return report_malformed(source, &error),
    };
    let root = document.root_element();
    let language = Language::of(&document);
    let mut reader =
        Reader { source, language, data: Vec::new(), data_lines: FxHashMap::default(), late: false, unnamed: 0 };
    if root.tag_name().name() != "scxml" || !grammar::is_ours(root.tag_name().namespace()) {
        let namespace = grammar::NAMESPACE;
        return reader.report(root, format!("this is not SCXML. Its root must be <scxml xmlns=\"{namespace}\">."));
    }
    reader.late = reader.choice(root, "binding", &["early", "late"]) == Some("late");
    definition.root = reader.state(root, 0);
    definition.data = reader.data;
}

fn report_malformed(source: &mut Source<'_>, error: &Error) {
    let (offset, advice) = match error {
        Error::DtdDetected => (source.text.find("<!DOCTYPE"), "Remove the <!DOCTYPE>; SCXML needs none."),
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
            (Some(source.text.trim_end().len()), "The file ends too soon; close every element.")
        }
        _ => (None, "Check the tags and quotes; in an attribute, write &lt; for < and &amp; for &."),
    };
    let line = offset.map_or(error.pos().row, |offset| source.line_at(offset));
    source.report(line, format!("the file is not valid XML: {error}. {advice}"));
}

struct Reader<'s, 'a> {
    source: &'s mut Source<'a>,
    language: Language,
    data: Vec<DataDef>,
    data_lines: FxHashMap<String, u32>,
    /// A state's variables get their values when it is first entered.
    late: bool,
    unnamed: usize,
}

/// An attribute's value. Editors write an empty one where the author typed nothing.
fn attribute<'d>(element: Node<'d, '_>, name: &str) -> Option<&'d str> {
    find_attribute(element, name).map(|attribute| attribute.value().trim())
}

fn find_attribute<'d, 'i>(element: Node<'d, 'i>, name: &str) -> Option<roxmltree::Attribute<'d, 'i>> {
    let found = element.attributes().find(|found| found.name() == name && grammar::is_ours(found.namespace()));
    found.filter(|attribute| !attribute.value().trim().is_empty())
}

fn words(element: Node<'_, '_>, name: &str) -> Vec<String> {
    attribute(element, name).unwrap_or_default().split_whitespace().map(String::from).collect()
}

impl Reader<'_, '_> {
    fn line(&self, node: Node<'_, '_>) -> u32 {
        self.source.line_at(node.range().start)
    }

    fn report(&mut self, node: Node<'_, '_>, message: impl Into<String>) {
        self.source.report(self.line(node), message);
    }

    fn required<'d>(&mut self, element: Node<'d, '_>, name: &str) -> Option<&'d str> {
        let value = attribute(element, name);
        if value.is_none() {
            self.report(element, format!("<{}> has no \"{name}\". Add that attribute.", element.tag_name().name()));
        }
        value
    }

    /// An attribute that must be one of `known`.
    fn choice<'d>(&mut self, element: Node<'d, '_>, name: &str, known: &[&str]) -> Option<&'d str> {
        let value = attribute(element, name)?;
        if !known.contains(&value) {
            let complaint = format!("{name}=\"{value}\" on <{}> is not supported", element.tag_name().name());
            self.source.report_unknown(self.line(element), &complaint, value, known);
        }
        Some(value)
    }

    fn expression(&mut self, element: Node<'_, '_>, name: &str) -> Option<Expr> {
        let attribute = find_attribute(element, name)?;
        let (written, line) = (attribute.value().trim(), self.source.line_at(attribute.range().start));
        let text = match self.language.ecmascript(written, name == "cond") {
            Ok(text) => text,
            // What a log can't work out, it prints as it is.
            Err(_) if element.tag_name().name() == "log" => written.into(),
            Err(complaint) => {
                self.source.report(line, complaint);
                "null".into()
            }
        };
        Some(Expr { text, line })
    }

    fn state(&mut self, element: Node<'_, '_>, level: usize) -> StateDef {
        let kind = match element.tag_name().name() {
            "parallel" => Kind::Parallel,
            "final" => Kind::Final,
            "history" if self.choice(element, "type", &["shallow", "deep"]) == Some("deep") => Kind::DeepHistory,
            "history" => Kind::ShallowHistory,
            _ => Kind::Normal,
        };
        let name = if level == 0 { String::new() } else { self.name(element) };
        let mut state = StateDef {
            name,
            kind,
            initial: words(element, "initial"),
            line: self.line(element),
            ..StateDef::default()
        };
        let mut bindings = Vec::new();
        for child in self.open(element) {
            match child.tag_name().name() {
                "transition" if kind.is_history() => self.default_transition(child, &mut state),
                "transition" => state.transitions.push(self.transition(child)),
                "initial" => self.initial(child, &mut state),
                "onentry" => state.on_entry.push(self.block(child)),
                "onexit" => state.on_exit.push(self.block(child)),
                "datamodel" => bindings.extend(self.datamodel(child, level)),
                _ if self.source.admits_state(level + 1) => state.children.push(self.state(child, level + 1)),
                _ => {}
            }
        }
        state.on_entry.splice(0..0, bindings);
        state
    }

    fn name(&mut self, element: Node<'_, '_>) -> String {
        attribute(element, "id").map(String::from).unwrap_or_else(|| {
            self.unnamed += 1;
            // No valid id has a `#`.
            format!("{}#{}", element.tag_name().name(), self.unnamed)
        })
    }

    fn initial(&mut self, element: Node<'_, '_>, state: &mut StateDef) {
        let transitions = self.open(element);
        if transitions.is_empty() {
            self.report(element, "<initial> leads nowhere. Put a <transition> with a target in it.");
        }
        transitions.into_iter().for_each(|transition| self.default_transition(transition, state));
    }

    /// The transition of an `<initial>` or a `<history>`. Qt Creator labels one with an event, which means nothing.
    fn default_transition(&mut self, element: Node<'_, '_>, state: &mut StateDef) {
        if !state.initial.is_empty() {
            self.report(element, "this is a second place for the state to start. Keep only one.");
        }
        if attribute(element, "cond").is_some() {
            self.report(element, "the transition of an <initial> or a <history> is always taken. Remove its \"cond\".");
        }
        self.required(element, "target");
        (state.initial, state.initial_actions) = (words(element, "target"), self.block(element));
    }

    fn transition(&mut self, element: Node<'_, '_>) -> TransitionDef {
        let internal = self.choice(element, "type", &["external", "internal"]) == Some("internal");
        TransitionDef {
            events: words(element, "event"),
            targets: words(element, "target"),
            guard: self.expression(element, "cond"),
            delay: 0.0,
            mode: if internal { Mode::Internal } else { Mode::Reenter },
            actions: self.block(element),
            line: self.line(element),
        }
    }

    /// Declares the variables, and returns the blocks that set those of them that are bound late.
    fn datamodel(&mut self, element: Node<'_, '_>, level: usize) -> Vec<Vec<Action>> {
        let mut late_blocks = Vec::new();
        for data in self.open(element) {
            let (mut value, line) = (self.value(data), self.line(data));
            let Some(key) = self.required(data, "id") else { continue };
            if let Some(first) = self.data_lines.insert(key.into(), line) {
                self.report(
                    data,
                    format!("duplicate id \"{key}\", also used on line {first}. Rename one of the two variables."),
                );
            }
            if let Some(value) = value.take_if(|_| self.late && level > 0) {
                late_blocks.push(self.bind_once(key, value));
            }
            self.data.push(DataDef { key: key.into(), value });
        }
        late_blocks
    }

    /// A block that sets `key` the first time that it runs. A variable remembers that, so that saves do too.
    fn bind_once(&mut self, key: &str, value: Expr) -> Vec<Action> {
        let wanted = format!("_unbound_{}", key.replace(|c: char| !c.is_alphanumeric(), "_"));
        let mut flag = wanted.clone();
        // `a$b` would otherwise share the flag of `a_b`.
        for number in self.data.len().. {
            if self.language.variables.insert(flag.clone()) {
                break;
            }
            flag = format!("{wanted}_{number}");
        }
        let line = value.line;
        let text = |text: &str| Expr { text: text.into(), line };
        self.data.push(DataDef { key: flag.clone(), value: Some(text("true")) });
        let bind =
            vec![Action::Assign { key: flag.clone(), value: text("false") }, Action::Assign { key: key.into(), value }];
        vec![Action::If(vec![(Some(text(&flag)), bind)])]
    }
}
