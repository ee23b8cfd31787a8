//! Runs a compiled expression.

use godot::builtin::{StringName, VarArray, VarDictionary, Variant, VariantType};
use godot::classes::Expression;
use godot::meta::ToGodot;
use godot::obj::Gd;
use smallvec::SmallVec;
use state_machine_core::Dialect;

use super::compile::Node;
use super::value::{Value, type_name};
use super::variant::{self, CallFault};
use super::{Aside, Program, Scope, ecmascript, native};
use crate::engine::scalar::{Kind, Scalar};
use state_machine_core::expression::{Binary, Chain, Unary};

const NO_AGENT: &str = "there is no agent, or it has been freed";

pub(super) struct Run<'a, S> {
    program: &'a Program,
    scope: &'a S,
    aside: Aside,
}

impl<'a, S: Scope> Run<'a, S> {
    #[inline]
    pub(super) fn new(program: &'a Program, scope: &'a S) -> Self {
        Self { program, scope, aside: Aside::default() }
    }

    #[inline]
    fn is_ecmascript(&self) -> bool {
        self.program.dialect == Dialect::Scxml
    }

    #[inline]
    fn is_true(&self, value: &Value) -> bool {
        if self.is_ecmascript() { ecmascript::is_true(value) } else { native::is_true(value) }
    }

    #[inline(always)]
    pub(super) fn holds(&self, node: &Node) -> Result<bool, String> {
        match self.part(node) {
            Some(result) if result.kind == Kind::Bool => Ok(result.as_int() != 0),
            result => self.aside.take(result).map(|value| self.is_true(&value)),
        }
    }

    fn value(&self, node: &Node) -> Result<Value, String> {
        self.aside.take(self.part(node))
    }

    #[inline(always)]
    fn part(&self, node: &Node) -> Option<Scalar> {
        match node {
            Node::Constant(Value::Float(number)) => Some(Scalar::float(*number)),
            Node::Constant(Value::Int(number)) => Some(Scalar::int(*number)),
            Node::Name(slot) => self.name(*slot),
            Node::Binary(operator, operands) => self.binary(*operator, operands),
            Node::Chain(chain, operands) => self.chain(*chain, operands),
            _ => self.rarer_part(node),
        }
    }

    #[inline(never)]
    fn name(&self, slot: usize) -> Option<Scalar> {
        self.scope.value(slot, &self.program.uses.names[slot], &self.aside)
    }

    #[inline(never)]
    fn binary(&self, operator: Binary, [left, right]: &[Node; 2]) -> Option<Scalar> {
        let Some(left) = self.part(left) else { return self.binary_in_full(operator, None, || self.part(right)) };
        let right = self.part(right);
        let quick = right.filter(|_| !self.is_ecmascript()).and_then(|right| native::scalars(operator, left, right));
        quick.or_else(|| self.binary_in_full(operator, Some(left), || right))
    }

    #[inline(never)]
    fn binary_in_full(
        &self,
        operator: Binary,
        left: Option<Scalar>,
        right: impl FnOnce() -> Option<Scalar>,
    ) -> Option<Scalar> {
        let apply = if self.is_ecmascript() { ecmascript::binary } else { native::binary };
        self.aside.put(self.aside.take(left).and_then(|left| apply(operator, left, self.aside.take(right())?)))
    }

    #[inline(never)]
    fn chain(&self, chain: Chain, operands: &[Node]) -> Option<Scalar> {
        let (mut last, mut is_true) = (Some(Scalar::NULL), false);
        for operand in operands {
            last = self.part(operand);
            is_true = match last {
                Some(result) if result.kind == Kind::Bool => result.as_int() != 0,
                _ => self.peek(last, |value| self.is_true(value))?,
            };
            let decides = match chain {
                Chain::And => !is_true,
                Chain::Or => is_true,
                Chain::Coalesce => self.peek(last, |value| !matches!(value, Value::Null | Value::Undefined))?,
            };
            if decides {
                break;
            }
        }
        if self.is_ecmascript() { last } else { Some(Scalar::bool(is_true)) }
    }

    /// Tests a part's result, unless it is an error. What was aside stays so.
    #[inline(never)]
    fn peek(&self, result: Option<Scalar>, test: impl FnOnce(&Value) -> bool) -> Option<bool> {
        let result = self.aside.take(result);
        let answer = result.as_ref().ok().map(test);
        self.aside.put(result);
        answer
    }

    #[inline(never)]
    fn rarer_part(&self, node: &Node) -> Option<Scalar> {
        self.aside.put(self.rarer_value(node))
    }

    #[inline(always)]
    fn rarer_value(&self, node: &Node) -> Result<Value, String> {
        match node {
            Node::Name(_) | Node::Binary(..) | Node::Chain(..) => self.value(node),
            Node::Constant(value) => Ok(value.clone()),
            Node::NameOrUndefined(slot) => match self.aside.take(self.name(*slot))? {
                Value::Null => Ok(Value::Undefined),
                value => Ok(value),
            },
            Node::Named(slot, arguments) => self.named(*slot, arguments),
            Node::In(slot) => Ok(Value::Bool(self.scope.is_in(*slot))),
            Node::Unary(operator, operand) => self.unary(*operator, operand),
            Node::Choice(parts) => self.value(&parts[if self.holds(&parts[0])? { 1 } else { 2 }]),
            Node::Agent => {
                self.scope.agent().map(|agent| Value::Other(agent.to_variant())).ok_or_else(|| NO_AGENT.into())
            }
            Node::SessionId => self.session_id(),
            Node::Array(items) => self.array(items).map(|array| Value::Other(array.to_variant())),
            Node::Dictionary(entries) => self.dictionary(entries),
            Node::Member(base, name) => self.member(base, name),
            Node::Index(parts) => self.element(&parts[0], &parts[1]),
            Node::Method(base, name, arguments) => self.method(base, name, arguments),
            Node::Call(name, arguments) => self.call(name, arguments),
            Node::Random(function, arguments) => function.call(&self.values(arguments)?, || self.scope.random()),
            Node::Global(function, arguments) => self.global(function, arguments),
            Node::Math(function, arguments) => function.call(&self.values(arguments)?),
            Node::Stringify(value) => ecmascript::stringify(&self.value(value)?),
        }
    }

    pub(super) fn variant(&self, node: &Node) -> Result<Variant, String> {
        self.value(node).map(if self.is_ecmascript() { ecmascript::stored } else { Value::into_variant })
    }

    #[inline(never)]
    fn named(&self, slot: usize, arguments: &[Node]) -> Result<Value, String> {
        match self.aside.take(self.name(slot))? {
            Value::Other(mut callable) if callable.get_type() == VariantType::CALLABLE => {
                let (name, arguments) = (&self.program.uses.names[slot], self.variants(arguments)?);
                let result = variant::call(&mut callable, &"call".into(), &arguments);
                result.map(Value::new).map_err(|fault| call_error(&callable, name, arguments.len(), fault))
            }
            value => Ok(value),
        }
    }

    fn unary(&self, operator: Unary, operand: &Node) -> Result<Value, String> {
        match (operator, self.value(operand)) {
            // `typeof` is how ECMAScript asks whether a variable exists.
            (Unary::TypeOf, Err(_)) if matches!(operand, Node::Name(_)) => Ok(ecmascript::type_of(&Value::Undefined)),
            (Unary::TypeOf, value) => Ok(ecmascript::type_of(&value?)),
            (Unary::Not, value) => Ok(Value::Bool(!self.is_true(&value?))),
            (_, value) if self.is_ecmascript() => ecmascript::unary(operator, value?),
            (_, value) => native::unary(operator, value?),
        }
    }

    #[inline(never)]
    fn session_id(&self) -> Result<Value, String> {
        Ok(Value::text(&self.scope.agent().ok_or(NO_AGENT)?.instance_id().to_string()))
    }

    #[inline(never)]
    fn array(&self, items: &[Node]) -> Result<VarArray, String> {
        items.iter().map(|item| self.variant(item)).collect()
    }

    #[inline(never)]
    fn dictionary(&self, entries: &[(Node, Node)]) -> Result<Value, String> {
        let mut dictionary = VarDictionary::new();
        for (key, value) in entries {
            let key = match self.value(key)? {
                key if self.is_ecmascript() && !matches!(key, Value::Text(_)) => {
                    ecmascript::to_text(&key)?.to_variant()
                }
                key => key.into_variant(),
            };
            dictionary.set(&key, &self.variant(value)?);
        }
        Ok(Value::Other(dictionary.to_variant()))
    }

    #[inline(never)]
    fn member(&self, base: &Node, name: &StringName) -> Result<Value, String> {
        let base = self.variant(base)?;
        variant::member(&base, name).map(Value::new).ok_or_else(|| lacks(&base, &format!("member `{name}`")))
    }

    #[inline(never)]
    fn element(&self, base: &Node, key: &Node) -> Result<Value, String> {
        let (base, key) = (self.value(base)?, self.value(key)?);
        if self.is_ecmascript() {
            return ecmascript::element(base, key);
        }
        let (base, key) = (base.into_variant(), key.into_variant());
        variant::element(&base, &key).map(Value::new).ok_or_else(|| lacks(&base, &format!("element `{key}`")))
    }

    #[inline(never)]
    fn method(&self, base: &Node, name: &StringName, arguments: &[Node]) -> Result<Value, String> {
        let (mut base, arguments) = (self.variant(base)?, self.variants(arguments)?);
        let result = variant::call(&mut base, name, &arguments);
        result.map(Value::new).map_err(|fault| call_error(&base, name, arguments.len(), fault))
    }

    #[inline(never)]
    fn call(&self, name: &StringName, arguments: &[Node]) -> Result<Value, String> {
        let (mut base, arguments) = (self.variant(&Node::Agent)?, self.variants(arguments)?);
        let mut result = variant::call(&mut base, name, &arguments);
        if let Some(other) = matches!(result, Err(CallFault::NoSuchMethod)).then(|| self.scope.receiver(name)).flatten()
        {
            base = other;
            result = variant::call(&mut base, name, &arguments);
        }
        result.map(Value::new).map_err(|fault| call_error(&base, name, arguments.len(), fault))
    }

    fn variants(&self, nodes: &[Node]) -> Result<SmallVec<[Variant; 4]>, String> {
        nodes.iter().map(|node| self.variant(node)).collect()
    }

    #[inline(never)]
    fn values(&self, nodes: &[Node]) -> Result<SmallVec<[Value; 4]>, String> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    #[inline(never)]
    fn global(&self, function: &Gd<Expression>, arguments: &[Node]) -> Result<Value, String> {
        let inputs = self.array(arguments)?;
        let mut function = function.clone();
        let result = function.execute_ex().inputs(&inputs).show_error(false).done();
        if function.has_execute_failed() {
            return Err(function.get_error_text().to_string());
        }
        Ok(Value::new(result))
    }
}

#[cold]
fn call_error(base: &Variant, name: &StringName, count: usize, fault: CallFault) -> String {
    match fault {
        CallFault::NoSuchMethod | CallFault::Freed => lacks(base, &format!("method `{name}`")),
        CallFault::Argument(index) => format!("argument {} of `{name}` has the wrong type", index + 1),
        CallFault::ArgumentCount => format!("`{name}` does not take {count} argument(s)"),
    }
}

#[cold]
fn lacks(base: &Variant, part: &str) -> String {
    match type_name(base).as_str() {
        "null" => format!("can't use the {part} of a value that is null or freed; check it first, with `!= null and`"),
        base => format!("{base} has no {part}"),
    }
}
