//! Runs a compiled expression.

use godot::builtin::{StringName, VarArray, VarDictionary, Variant};
use godot::classes::{Expression, Json};
use godot::meta::ToGodot;
use godot::obj::Gd;
use smallvec::SmallVec;
use state_machine_core::Dialect;

use super::compile::Node;
use super::value::{Value, type_name};
use super::variant::{self, CallFault};
use super::{Program, Scope, ecmascript, native};
use state_machine_core::expression::{Chain, Unary};

const NO_AGENT: &str = "there is no agent, or it has been freed";

pub(super) struct Run<'a, S> {
    pub(super) program: &'a Program,
    pub(super) scope: &'a S,
}

impl<S: Scope> Run<'_, S> {
    #[inline]
    fn is_ecmascript(&self) -> bool {
        self.program.dialect == Dialect::Scxml
    }

    #[inline]
    fn is_true(&self, value: &Value) -> bool {
        if self.is_ecmascript() { ecmascript::is_true(value) } else { native::is_true(value) }
    }

    #[inline]
    pub(super) fn holds(&self, node: &Node) -> Result<bool, String> {
        self.value(node).map(|value| self.is_true(&value))
    }

    pub(super) fn value(&self, node: &Node) -> Result<Value, String> {
        match node {
            Node::Constant(value) => Ok(value.clone()),
            Node::Name(slot) => self.scope.value(*slot, &self.program.uses.names[*slot]).map(Value::new),
            Node::In(slot) => Ok(Value::Bool(self.scope.is_in(*slot))),
            Node::Unary(operator, operand) => self.unary(*operator, operand),
            Node::Binary(operator, operands) => {
                let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
                match self.is_ecmascript() {
                    true => ecmascript::binary(*operator, left, right),
                    false => native::binary(*operator, left, right),
                }
            }
            Node::Chain(chain, operands) => self.chain(*chain, operands),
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
            Node::Math(function, arguments) => Ok(function.call(&self.values(arguments)?)),
            Node::Stringify(value) => self.stringify(value),
        }
    }

    fn variant(&self, node: &Node) -> Result<Variant, String> {
        self.value(node).map(Value::into_variant)
    }

    fn unary(&self, operator: Unary, operand: &Node) -> Result<Value, String> {
        match (operator, self.value(operand)) {
            // `typeof` is how ECMAScript asks whether a variable exists.
            (Unary::TypeOf, Err(_)) if matches!(operand, Node::Name(_)) => Ok(ecmascript::type_of(&Value::Null)),
            (Unary::TypeOf, value) => Ok(ecmascript::type_of(&value?)),
            (Unary::Not, value) => Ok(Value::Bool(!self.is_true(&value?))),
            (_, value) if self.is_ecmascript() => ecmascript::unary(operator, value?),
            (_, value) => native::unary(operator, value?),
        }
    }

    fn chain(&self, chain: Chain, operands: &[Node]) -> Result<Value, String> {
        let mut last = Value::Null;
        for operand in operands {
            last = self.value(operand)?;
            let decides = match chain {
                Chain::And => !self.is_true(&last),
                Chain::Or => self.is_true(&last),
                Chain::Coalesce => !matches!(last, Value::Null),
            };
            if decides {
                break;
            }
        }
        Ok(if self.is_ecmascript() { last } else { Value::Bool(native::is_true(&last)) })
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
            dictionary.set(&self.variant(key)?, &self.variant(value)?);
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

    #[inline(never)]
    fn stringify(&self, value: &Node) -> Result<Value, String> {
        Ok(Value::Text(Json::stringify_ex(&self.variant(value)?).sort_keys(false).done().to_variant()))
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
