//! Settles what each name in an expression is, so that running it looks nothing up.

use std::collections::HashMap;

use godot::builtin::{StringName, VariantType};
use godot::classes::{Expression, Input};
use godot::global::Error;
use godot::meta::ToGodot;
use godot::obj::{Gd, NewGd, Singleton};
use state_machine_core::Dialect;

use super::ecmascript::{EXACT, Math};
use super::globals::built_in_constant;
use super::random::Random;
use super::value::Value;
use super::variables::{Nothing, Variables};
use state_machine_core::expression::{
    Binary, Chain, Syntax, Unary, is_javascript_global, is_javascript_method, needs_javascript,
};

pub(super) enum Node {
    Constant(Value),
    /// A slot in [`Uses::names`].
    Name(usize),
    /// A name whose null stands for ECMAScript's undefined.
    NameOrUndefined(usize),
    /// A name, and what to call it with if it is a method or a Callable.
    Named(usize, Vec<Node>),
    /// A slot in [`Uses::states`].
    In(usize),
    Agent,
    SessionId,
    Array(Vec<Node>),
    Dictionary(Vec<(Node, Node)>),
    Unary(Unary, Box<Node>),
    Binary(Binary, Box<[Node; 2]>),
    Chain(Chain, Vec<Node>),
    Choice(Box<[Node; 3]>),
    Member(Box<Node>, StringName),
    Index(Box<[Node; 2]>),
    Method(Box<Node>, StringName, Vec<Node>),
    /// A method of the agent, or else of a state.
    Call(StringName, Vec<Node>),
    Random(Random, Vec<Node>),
    /// One of Godot's global functions or constructors, called on numbered inputs.
    Global(Gd<Expression>, Vec<Node>),
    Math(Math, Vec<Node>),
    Stringify(Box<Node>),
}

/// What an expression needs from outside itself.
#[derive(Default)]
pub(super) struct Uses {
    pub(super) names: Vec<StringName>,
    /// The slots of `_event.name` and `_event.data`.
    pub(super) event_parts: Vec<usize>,
    pub(super) states: Vec<String>,
    pub(super) calls: Vec<StringName>,
    /// It calls something, or looks inside a value.
    pub(super) reaches_further: bool,
    pub(super) reads_input: bool,
    pub(super) draws: bool,
    pub(super) members: Vec<(usize, StringName)>,
    /// The slot of each use of a name.
    pub(super) reads: Vec<usize>,
    /// Those of them that are one side of a comparison, with the other.
    pub(super) comparisons: Vec<(usize, Bound)>,
}

/// What a name is compared with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bound {
    Number(f64),
    /// A slot in [`Uses::names`].
    Name(usize),
}

pub(super) fn compile(syntax: Syntax, dialect: Dialect, variables: &Variables) -> Result<(Node, Uses), String> {
    let (uses, name_slots, state_slots, call_slots) = Default::default();
    let ecmascript = dialect == Dialect::Scxml;
    let mut compiler = Compiler { ecmascript, variables, uses, name_slots, state_slots, call_slots };
    Ok((compiler.node(syntax)?, compiler.uses))
}

/// Whether Godot's expressions have a function or a type of this name. The engine refuses only those by themselves.
pub(crate) fn is_engine_function(name: &str) -> bool {
    name.is_ascii() && !name.contains('$') && Expression::new_gd().parse(name) != Error::OK
}

struct Compiler<'a> {
    ecmascript: bool,
    variables: &'a Variables,
    uses: Uses,
    name_slots: HashMap<String, usize>,
    state_slots: HashMap<String, usize>,
    call_slots: HashMap<String, usize>,
}

impl Compiler<'_> {
    fn node(&mut self, syntax: Syntax) -> Result<Node, String> {
        Ok(match syntax {
            Syntax::Null => Node::Constant(Value::Null),
            Syntax::Bool(value) => Node::Constant(Value::Bool(value)),
            Syntax::Int(value) if self.ecmascript && value > EXACT => Node::Constant(Value::Float(value as f64)),
            Syntax::Int(value) => Node::Constant(Value::Int(value)),
            Syntax::Float(value) => Node::Constant(Value::Float(value)),
            Syntax::Text(text) => Node::Constant(Value::text(&text)),
            Syntax::InternedText(text) => Node::Constant(Value::Text(StringName::from(&text).to_variant())),
            Syntax::Name(name) => self.name(&name)?,
            Syntax::Array(items) => Node::Array(self.list(items)?),
            Syntax::Dictionary(entries) => {
                let entries = entries.into_iter().map(|(key, value)| Ok((self.node(key)?, self.node(value)?)));
                Node::Dictionary(entries.collect::<Result<_, String>>()?)
            }
            Syntax::Unary(operator, operand) => Node::Unary(operator, Box::new(self.node(*operand)?)),
            Syntax::Binary(operator, operands) => {
                let is_literal = matches!(operands[1], Syntax::Array(_) | Syntax::Dictionary(_) | Syntax::Text(_));
                self.uses.reaches_further |= operator == Binary::In && !is_literal;
                let operator = self.loosened(operator, &operands);
                let operands = self.pair(*operands)?;
                self.note_comparison(operator, &operands);
                Node::Binary(operator, operands)
            }
            Syntax::Chain(chain, operands) => Node::Chain(chain, self.list(operands)?),
            Syntax::Choice(parts) => {
                let [condition, yes, no] = *parts;
                Node::Choice(Box::new([self.node(condition)?, self.node(yes)?, self.node(no)?]))
            }
            Syntax::Member(base, name) => self.member(*base, &name)?,
            Syntax::Index(parts) => {
                self.uses.reaches_further = true;
                Node::Index(self.pair(*parts)?)
            }
            Syntax::Call(name, arguments) => self.call(&name, arguments)?,
            Syntax::Method(base, name, arguments) => self.method(*base, &name, arguments)?,
        })
    }

    fn list(&mut self, items: Vec<Syntax>) -> Result<Vec<Node>, String> {
        items.into_iter().map(|item| self.node(item)).collect()
    }

    fn pair(&mut self, [left, right]: [Syntax; 2]) -> Result<Box<[Node; 2]>, String> {
        Ok(Box::new([self.node(left)?, self.node(right)?]))
    }

    fn read(&mut self, name: &str) -> usize {
        let slot = slot(&mut self.name_slots, &mut self.uses.names, name);
        self.uses.reads.push(slot);
        slot
    }

    fn variable(&mut self, name: &str) -> Node {
        match self.ecmascript && self.variables.nothing_in(name) == Nothing::LikelyUndefined {
            true => Node::NameOrUndefined(self.read(name)),
            false => Node::Name(self.read(name)),
        }
    }

    /// `_event.name` is the built-in `event_name`, in a slot apart from a variable of that name.
    fn event_part(&mut self, part: &str) -> Node {
        let slot = self.read(&format!("_event.{part}"));
        self.uses.names[slot] = format!("event_{part}").as_str().into();
        self.uses.event_parts.extend((!self.uses.event_parts.contains(&slot)).then_some(slot));
        Node::NameOrUndefined(slot)
    }

    /// `===` becomes `==` between null or undefined and a value that Godot's one null may stand for as either.
    fn loosened(&self, operator: Binary, operands: &[Syntax; 2]) -> Binary {
        let is_nothing = |it: &Syntax| *it == Syntax::Null || matches!(it, Syntax::Name(name) if name == "undefined");
        let is_either = |operand: &Syntax| match operand {
            Syntax::Name(name) => name != "undefined" && self.variables.nothing_in(name) != Nothing::Null,
            Syntax::Member(base, _) => matches!(&**base, Syntax::Name(name) if name == "_event"),
            Syntax::Method(base, ..) => !matches!(&**base, Syntax::Name(name) if self.is_javascript_global(name)),
            other => matches!(other, Syntax::Call(..)),
        };
        match operator {
            _ if !operands.iter().any(is_nothing) || !operands.iter().any(is_either) => operator,
            Binary::Same => Binary::Equal,
            Binary::NotSame => Binary::NotEqual,
            _ => operator,
        }
    }

    fn is_javascript_global(&self, name: &str) -> bool {
        self.ecmascript && is_javascript_global(name) && !self.variables.has(name)
    }

    fn note_comparison(&mut self, operator: Binary, [left, right]: &[Node; 2]) {
        let bound = |node: &Node| match *node {
            Node::Constant(Value::Int(number)) => Some(Bound::Number(number as f64)),
            Node::Constant(Value::Float(number)) => Some(Bound::Number(number)),
            Node::Name(slot) => Some(Bound::Name(slot)),
            _ => None,
        };
        let is_order = matches!(operator, Binary::Less | Binary::LessEqual | Binary::Greater | Binary::GreaterEqual);
        for sides in [(left, bound(right)), (right, bound(left))] {
            if let ((&Node::Name(slot), Some(bound)), true) = (sides, is_order) {
                self.uses.comparisons.push((slot, bound));
            }
        }
    }

    fn name(&mut self, name: &str) -> Result<Node, String> {
        let node = match (name, self.ecmascript) {
            ("undefined", true) => return Ok(Node::Constant(Value::Undefined)),
            _ if self.variables.has(name) && !matches!(name, "_event" | "_sessionid") => return Ok(self.variable(name)),
            ("Input", _) => {
                self.uses.reads_input = true;
                Node::Constant(Value::Other(Input::singleton().to_variant()))
            }
            ("self", false) => Node::Agent,
            ("_sessionid", true) => Node::SessionId,
            ("_event", true) => {
                let event = Node::Dictionary(vec![
                    (Node::Constant(Value::text("name")), self.event_part("name")),
                    (Node::Constant(Value::text("data")), self.event_part("data")),
                ]);
                Node::Chain(Chain::And, vec![self.event_part("name"), event])
            }
            ("_name" | "_ioprocessors" | "_x", true) => return Err(unsupported_variable(name)),
            _ if self.is_javascript_global(name) => return Err(needs_javascript(format!("`{name}`"))),
            _ => return Ok(self.variable(name)),
        };
        self.uses.reaches_further = true;
        Ok(node)
    }

    fn member(&mut self, base: Syntax, name: &str) -> Result<Node, String> {
        if let Syntax::Name(base) = &base
            && (base == "_event" || !self.variables.has(base))
        {
            match (base.as_str(), name, self.ecmascript) {
                ("_event", "name" | "data", true) => return Ok(self.event_part(name)),
                ("_event", _, true) => return Err(unsupported_variable(&format!("_event.{name}"))),
                ("Math", "PI", true) => return Ok(Node::Constant(Value::Float(std::f64::consts::PI))),
                ("Math", "E", true) => return Ok(Node::Constant(Value::Float(std::f64::consts::E))),
                _ => {}
            }
            self.refuse_javascript_global(base, name)?;
            if let Some(of) = built_in_type(base).filter(|_| !self.ecmascript) {
                let constant = built_in_constant(of, name).map(Value::new).map(Node::Constant);
                return constant.ok_or_else(|| format!("{base} has no constant `{name}`"));
            }
        }
        self.uses.reaches_further = true;
        let base = self.node(base)?;
        if let Node::Name(slot) = base {
            self.uses.members.push((slot, name.into()));
        }
        Ok(match self.ecmascript {
            true => Node::Index(Box::new([base, Node::Constant(Value::text(name))])),
            false => Node::Member(Box::new(base), name.into()),
        })
    }

    fn call(&mut self, name: &str, mut arguments: Vec<Syntax>) -> Result<Node, String> {
        if name == "In" {
            let [Syntax::Text(state) | Syntax::InternedText(state)] = arguments.as_slice() else {
                return Err("`In` takes one state's name in quotes, such as In(\"Idle\")".into());
            };
            return Ok(Node::In(slot(&mut self.state_slots, &mut self.uses.states, state)));
        }
        if let ("Named", [Syntax::Text(named), ..]) = (name, arguments.as_slice()) {
            let slot = self.read(named);
            return Ok(Node::Named(slot, self.list(arguments.split_off(1))?));
        }
        if self.ecmascript && is_javascript_global(name) {
            return Err(needs_javascript(format!("`{name}`")));
        }
        self.uses.reaches_further = true;
        if !self.ecmascript && is_engine_function(name) {
            let mut global = Expression::new_gd();
            let inputs: Vec<_> = (0..arguments.len()).map(|index| format!("${index}")).collect();
            if global.parse(&format!("{name}({})", inputs.join(","))) != Error::OK {
                return Err(global.get_error_text().to_string());
            }
            let arguments = self.list(arguments)?;
            return Ok(match Random::named(name) {
                Some(function) => self.random(function, arguments),
                None => Node::Global(global, arguments),
            });
        }
        slot(&mut self.call_slots, &mut self.uses.calls, name);
        Ok(Node::Call(name.into(), self.list(arguments)?))
    }

    fn random(&mut self, function: Random, arguments: Vec<Node>) -> Node {
        self.uses.draws = true;
        Node::Random(function, arguments)
    }

    fn method(&mut self, base: Syntax, name: &str, mut arguments: Vec<Syntax>) -> Result<Node, String> {
        self.uses.reaches_further = true;
        if let Syntax::Name(base) = &base
            && self.is_javascript_global(base)
        {
            if base == "Math" && name == "random" {
                return Ok(self.random(Random::Float, Vec::new()));
            }
            if let Some(function) = Math::named(name).filter(|_| base == "Math") {
                return Ok(Node::Math(function, self.list(arguments)?));
            }
            if base == "JSON" && name == "stringify" && arguments.len() == 1 {
                return Ok(Node::Stringify(Box::new(self.node(arguments.remove(0))?)));
            }
            self.refuse_javascript_global(base, name)?;
        }
        if self.ecmascript && is_javascript_method(name) {
            return Err(needs_javascript(format!("`.{name}()`")));
        }
        Ok(Node::Method(Box::new(self.node(base)?), name.into(), self.list(arguments)?))
    }

    fn refuse_javascript_global(&self, base: &str, member: &str) -> Result<(), String> {
        match self.is_javascript_global(base) {
            true => Err(needs_javascript(format!("`{base}.{member}`"))),
            false => Ok(()),
        }
    }
}

fn slot<T: for<'a> From<&'a str>>(slots: &mut HashMap<String, usize>, items: &mut Vec<T>, name: &str) -> usize {
    *slots.entry(name.into()).or_insert_with(|| {
        items.push(name.into());
        items.len() - 1
    })
}

fn built_in_type(name: &str) -> Option<VariantType> {
    if !name.starts_with(char::is_uppercase) {
        return None;
    }
    let ord = (1..VariantType::MAX.ord).find(|&ord| godot::global::type_string(ord.into()) == name)?;
    Some(VariantType { ord })
}

fn unsupported_variable(name: &str) -> String {
    format!("`{name}` is not supported; the system variables are `_event.name`, `_event.data` and `_sessionid`")
}
