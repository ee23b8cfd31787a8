//! What a chart's expressions read from the game, as values that the user can set.
//!
//! A call or a reach into an object, such as `is_on_floor()` or `rival.health`, is one value, known by its text.

use std::collections::BTreeMap;
use std::ops::Range;

use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use state_machine_core::{ExprId, Expression, Role, StateId};

use crate::board::plain;
use crate::chart::{Builtin, Formula};
use crate::editor::survey::Survey;
use crate::editor::tokens::Token::{Mark, Text, Word};
use crate::editor::tokens::{Placed, tokenize};
use crate::expression::{Program, Variables, global};
use crate::machine::{agent_of, settings_of};

/// What the name of a replaced call begins with. Its index follows.
const STAND_IN: &str = "trial_input_";

pub(super) enum Input {
    Builtin(Builtin),
    Constant(Variant),
    /// A key of the trial's values.
    Value(String),
}

/// An expression with a name in place of each call or reach into an object.
pub(super) struct Rewritten {
    pub(super) program: Program,
    /// For each of the program's names.
    pub(super) inputs: Vec<Input>,
    pub(super) states: Vec<StateId>,
}

pub(super) struct Inputs(Vec<Option<Rewritten>>);

impl Inputs {
    /// With the values that the scene gives them.
    pub(super) fn of(survey: &Survey) -> (Self, BTreeMap<String, Variant>) {
        let initial = settings_of(survey.machine.instance_id()).initial_values();
        let pairs = initial.iter().flat_map(plain::pairs).map(|(key, value)| (key.to_string(), harmless(&value)));
        let mut finder = Finder {
            survey,
            variables: Variables::of(survey.chart()),
            agent: agent_of(survey.machine.instance_id()),
            values: pairs.collect(),
        };
        let expressions = survey.chart().expressions().iter().zip(&survey.scan.compiled.formulas);
        let rewritten = expressions.map(|(expression, formula)| finder.rewrite(expression, formula.as_ref()?));
        (Self(rewritten.collect()), finder.values)
    }

    pub(super) fn expression(&self, id: ExprId) -> Option<&Rewritten> {
        self.0[id.index()].as_ref()
    }
}

struct Finder<'a> {
    survey: &'a Survey,
    agent: Option<Gd<Node>>,
    variables: Variables,
    values: BTreeMap<String, Variant>,
}

impl Finder<'_> {
    fn rewrite(&mut self, expression: &Expression, formula: &Formula) -> Option<Rewritten> {
        let (source, original) = (&expression.source.text, &formula.program);
        let tokens = tokenize(source);
        let (mut text, mut replaced, mut copied, mut at) = (String::new(), Vec::new(), 0, 0);
        while at < tokens.len() {
            let end = chain_end(&tokens, at);
            let is_member = at > 0 && tokens[at - 1].token == Mark('.');
            if !is_member && self.is_opaque(expression, formula, &tokens[at..end]) {
                let bytes = tokens[at].bytes.start..tokens[end - 1].bytes.end;
                let key = source[bytes.clone()].to_owned();
                self.values.entry(key.clone()).or_insert_with(|| guess(expression, &tokens, at..end));
                text += &format!("{}{STAND_IN}{}", &source[copied..bytes.start], replaced.len());
                replaced.push(key);
                (copied, at) = (bytes.end, end);
            } else {
                at += 1;
            }
        }
        let program =
            Program::compile(&(text + &source[copied..]), self.survey.chart().dialect(), &self.variables).ok()?;
        let input = |(slot, name): (usize, &StringName)| {
            let text = name.to_string();
            if let Some(key) = text.strip_prefix(STAND_IN).and_then(|index| replaced.get(index.parse::<usize>().ok()?))
            {
                return Input::Value(key.clone());
            }
            let (input, first) = self.resolve(expression, formula, name, program.is_event_part(slot));
            if let (Input::Value(key), Some(first)) = (&input, first) {
                let at = tokens.iter().position(|it| it.token == Word(&text)).filter(|_| first.is_nil());
                self.values.entry(key.clone()).or_insert(at.map_or(first, |at| guess(expression, &tokens, at..at + 1)));
            }
            input
        };
        let inputs = program.names().iter().enumerate().map(input).collect();
        let state = |name| Some(formula.states[original.states().iter().position(|known| known == name)?]);
        let states = program.states().iter().map(state).collect::<Option<_>>()?;
        Some(Rewritten { program, inputs, states })
    }

    /// Whether working out a word and what follows it would take an object.
    fn is_opaque(&self, expression: &Expression, formula: &Formula, chain: &[Placed]) -> bool {
        let Word(word) = chain[0].token else { return false };
        let name = StringName::from(word);
        match chain.get(1).map(|next| &next.token) {
            _ if matches!(word, "self" | "_sessionid") && !formula.program.names().contains(&name) => true,
            Some(Mark('(')) => {
                formula.program.calls().contains(&name) || matches!(word, "instance_from_id" | "str_to_var")
            }
            Some(_) if formula.program.names().contains(&name) => {
                self.resolve(expression, formula, &name, false).1.is_some_and(|first| first.is_nil())
            }
            _ => false,
        }
    }

    /// What a name stands for, in the order that a game looks. With it comes the first value, if the trial must give one.
    fn resolve(
        &self,
        expression: &Expression,
        formula: &Formula,
        name: &StringName,
        is_event_part: bool,
    ) -> (Input, Option<Variant>) {
        let (chart, key) = (self.survey.chart(), name.to_string());
        let is_it = |&slot: &usize| {
            formula.program.names()[slot] == *name && formula.program.is_event_part(slot) == is_event_part
        };
        let slot = (0..formula.builtins.len()).find(is_it);
        if let Some(builtin) = slot.and_then(|slot| formula.builtins[slot]) {
            return (Input::Builtin(builtin), None);
        }
        if self.variables.has(&key) {
            return (Input::Value(key), None);
        }
        if let Some(value) = self.values.get(&key).cloned().or_else(|| member(self.agent.as_ref()?, &key)) {
            return (Input::Value(key), Some(value));
        }
        for state in std::iter::once(expression.state).chain(chart.ancestors(expression.state)) {
            if let Some(value) = self.survey.node(state).and_then(|node| member(&node, &key)) {
                let key = if state == StateId::ROOT { key } else { format!("{}.{key}", chart.label(state)) };
                return (Input::Value(key), Some(value));
            }
        }
        match global(name).map(|value| harmless(&value)).filter(|value| !value.is_nil()) {
            Some(value) => (Input::Constant(value), None),
            None => (Input::Value(key), Some(Variant::nil())),
        }
    }
}

/// Where the members, calls and indices that follow the token at `start` end.
fn chain_end(tokens: &[Placed], start: usize) -> usize {
    let (mut depth, mut after_dot) = (0, false);
    let length = tokens[start + 1..].iter().position(|it| {
        match it.token {
            Mark('(' | '[') => depth += 1,
            Mark(')' | ']') if depth > 0 => depth -= 1,
            Word(_) if after_dot => {}
            Mark('.') => {}
            _ if depth > 0 => {}
            _ => return true,
        }
        after_dot = it.token == Mark('.');
        false
    });
    length.map_or(tokens.len(), |length| start + 1 + length)
}

/// A first value of the type that an expression seems to expect of these tokens.
fn guess(expression: &Expression, tokens: &[Placed], at: Range<usize>) -> Variant {
    let is_arithmetic = |it: &Placed| matches!(it.token, Mark('<' | '>' | '+' | '-' | '*' | '/' | '%'));
    let before = tokens[..at.start].iter().rev().find(|it| it.token != Mark('='));
    let after: Vec<_> = tokens[at.end..].iter().take(3).map(|it| &it.token).collect();
    match after[..] {
        [Mark('=' | '!'), Mark('='), Text(_)] => "".to_variant(),
        [Mark('=' | '!'), Mark('='), Word("null")] => Variant::nil(),
        [Mark('=' | '!'), Mark('='), Word("true" | "false")] => false.to_variant(),
        [Mark('=' | '!'), Mark('='), _] => 0.to_variant(),
        _ if expression.role != Role::Condition || before.into_iter().chain(tokens.get(at.end)).any(is_arithmetic) => {
            0.0.to_variant()
        }
        _ => false.to_variant(),
    }
}

/// A copy of plain data. Anything else is null.
fn harmless(value: &Variant) -> Variant {
    if plain::obstacle(value).is_none() { plain::copy(value) } else { Variant::nil() }
}

/// The value that a node's member would start with, as far as that can be told without running its script.
fn member(node: &Gd<Node>, name: &str) -> Option<Variant> {
    let mut scripts = std::iter::successors(node.get_script(), |script| script.get_base_script());
    let declared = scripts.find_map(|script| declared(node, &script, name));
    let native = || Some(ClassDb::singleton().class_get_property(node, name)).filter(|value| !value.is_nil());
    declared.or_else(native).map(|value| harmless(&value))
}

fn declared(node: &Gd<Node>, script: &Gd<Script>, name: &str) -> Option<Variant> {
    if let Some(constant) = script.get_script_constant_map().get(name) {
        return Some(constant);
    }
    // The editor keeps the exports of an ordinary script in place of an instance. A tool script's getter would run.
    let is_tool = node.get_script().is_some_and(|script| script.is_tool());
    let exported = |name: &str| if is_tool { script.get_property_default_value(name) } else { node.get(name) };
    let properties = script.get_script_property_list();
    let property = properties.iter_shared().find(|it| it.get_or_nil("name").to_string() == name)?;
    let source = script.get_source_code().to_string();
    let written = initializer(&source, name).map(|text| match text {
        _ if text.parse::<f64>().is_ok() || matches!(text, "true" | "false") => godot::global::str_to_var(text),
        _ => exported(text),
    });
    let zero = || godot::global::type_convert(&false.to_variant(), property.get_or_nil("type").try_to().unwrap_or(0));
    let is_text = matches!(zero().get_type(), VariantType::STRING | VariantType::STRING_NAME);
    let known = [Some(exported(name)), written].into_iter().flatten().find(|value| !value.is_nil());
    Some(known.unwrap_or_else(|| if is_text { "".to_variant() } else { zero() }))
}

/// What stands after the `=` in a script's declaration of a member.
fn initializer<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    source.lines().filter(|line| !line.starts_with(char::is_whitespace)).find_map(|line| {
        let tokens = tokenize(line);
        let at = tokens.windows(2).position(|pair| pair[0].token == Word("var") && pair[1].token == Word(name))?;
        let equals = tokens[at..].iter().find(|it| it.token == Mark('='))?;
        Some(line[equals.bytes.end..tokens.last()?.bytes.end].trim().trim_end_matches(':'))
    })
}
