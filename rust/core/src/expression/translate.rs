//! From one dialect of expression to the other.
//!
//! The result has the same value for operands of the types that its operators are meant for. Any part for which that
//! can't be promised is translated as nearly as it can be, and listed.

use std::f64::consts::{E, PI};

use super::{Binary, Chain, Syntax, Unary, is_javascript_global, is_javascript_method, parse, print};
use crate::Dialect;

/// Godot's functions that `Math` has too. Each may end in `f` or `i` in Godot.
const MATH: &[&str] =
    &["abs", "atan2", "ceil", "cos", "exp", "floor", "log", "max", "min", "pow", "sign", "sin", "sqrt", "tan"];

/// What is known of a value before it is worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Float,
    Text,
    List,
    Table,
    Unknown,
}

impl Type {
    pub(crate) fn of_literal(syntax: &Syntax) -> Self {
        match syntax {
            Syntax::Float(_) => Self::Float,
            Syntax::Text(_) | Syntax::InternedText(_) => Self::Text,
            Syntax::Array(_) => Self::List,
            Syntax::Dictionary(_) => Self::Table,
            _ => Self::Unknown,
        }
    }
}

pub(crate) struct Translator<'a> {
    pub(crate) from: Dialect,
    /// The type of a variable's first value, if the chart declares it.
    pub(crate) declared: &'a dyn Fn(&str) -> Option<Type>,
    pub(crate) is_engine_function: fn(&str) -> bool,
    /// The parts that may mean something else now, as they were written.
    pub(crate) doubtful: Vec<String>,
}

fn name(name: &str) -> Syntax {
    Syntax::Name(name.into())
}

fn call(function: &str, arguments: impl Into<Vec<Syntax>>) -> Syntax {
    Syntax::Call(function.into(), arguments.into())
}

fn math(function: &str, arguments: impl Into<Vec<Syntax>>) -> Syntax {
    Syntax::Method(Box::new(name("Math")), function.into(), arguments.into())
}

pub(crate) fn binary(operator: Binary, left: Syntax, right: Syntax) -> Syntax {
    Syntax::Binary(operator, Box::new([left, right]))
}

pub(crate) fn not(operand: Syntax) -> Syntax {
    Syntax::Unary(Unary::Not, Box::new(operand))
}

/// `_event.name` or `_event.data`, as a dialect writes it.
pub(crate) fn event(part: &str, dialect: Dialect) -> Syntax {
    match dialect {
        Dialect::Native => name(&format!("event_{part}")),
        Dialect::Scxml => Syntax::Member(Box::new(name("_event")), part.into()),
    }
}

/// Whether it can be worked out twice at no cost and with no effect.
fn is_path(syntax: &Syntax) -> bool {
    matches!(syntax, Syntax::Name(_)) || matches!(syntax, Syntax::Member(base, _) if is_path(base))
}

impl Translator<'_> {
    /// `is_tested`: only whether its value counts as true matters.
    pub(crate) fn translate(&mut self, syntax: &Syntax, is_tested: bool) -> Syntax {
        if is_tested && matches!(self.type_of(syntax), Type::List | Type::Table) {
            // An empty one is false only in Godot.
            self.doubt(syntax);
        }
        let special = match self.from {
            Dialect::Native => self.as_ecmascript(syntax, is_tested),
            Dialect::Scxml => self.as_godot(syntax, is_tested),
        };
        special.unwrap_or_else(|| self.by_parts(syntax, is_tested))
    }

    fn by_parts(&mut self, syntax: &Syntax, is_tested: bool) -> Syntax {
        let mut copy = syntax.clone();
        for (index, part) in copy.parts_mut().into_iter().enumerate() {
            let is_tested = match syntax {
                Syntax::Unary(Unary::Not, _) => true,
                Syntax::Chain(..) => is_tested || self.from == Dialect::Native,
                Syntax::Choice(_) => is_tested || index == 0,
                _ => false,
            };
            *part = self.translate(part, is_tested);
        }
        copy
    }

    fn values(&mut self, parts: &[Syntax]) -> Vec<Syntax> {
        parts.iter().map(|part| self.translate(part, false)).collect()
    }

    fn doubt(&mut self, syntax: &Syntax) -> Option<Syntax> {
        self.doubtful.push(print(syntax, self.from));
        None
    }

    fn type_of(&self, syntax: &Syntax) -> Type {
        match syntax {
            // A script may store an int where the chart began with a float.
            Syntax::Name(name) => (self.declared)(name).filter(|&it| it != Type::Float).unwrap_or(Type::Unknown),
            Syntax::Binary(
                operator @ (Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide),
                operands,
            ) => {
                let types = operands.each_ref().map(|operand| self.type_of(operand));
                let mut contagious = [Type::Text, Type::Float].into_iter().skip(usize::from(*operator != Binary::Add));
                contagious.find(|it| types.contains(it)).unwrap_or(Type::Unknown)
            }
            Syntax::Unary(Unary::Negate, operand) if self.type_of(operand) == Type::Float => Type::Float,
            Syntax::Call(name, _) if self.from == Dialect::Native && name == "float" => Type::Float,
            _ => Type::of_literal(syntax),
        }
    }

    /// A name that the other dialect would take for something else is looked up by its text.
    fn variable(&self, word: &str, to: Dialect) -> Option<Syntax> {
        let is_reserved = match to {
            Dialect::Native => word == "self",
            Dialect::Scxml => {
                is_javascript_global(word) || ["undefined", "_event", "_sessionid", "_name", "_x"].contains(&word)
            }
        };
        (is_reserved || parse(word, to) != Ok(name(word))).then(|| call("Named", [Syntax::Text(word.into())]))
    }

    /// Nothing, where translating the parts is enough.
    fn as_ecmascript(&mut self, syntax: &Syntax, is_tested: bool) -> Option<Syntax> {
        let is_engines = |word: &str| (self.is_engine_function)(word) && (self.declared)(word).is_none();
        match syntax {
            Syntax::Name(word) => match word.strip_prefix("event_") {
                Some(part @ ("name" | "data")) if (self.declared)(word).is_none() => Some(event(part, Dialect::Scxml)),
                _ if word == "self" => self.doubt(syntax),
                _ => self.variable(word, Dialect::Scxml),
            },
            Syntax::Chain(..) if !is_tested && !syntax.is_boolean() => Some(not(not(self.by_parts(syntax, true)))),
            Syntax::Binary(operator, operands) => self.operator_as_ecmascript(syntax, *operator, operands),
            Syntax::Call(function, arguments) => {
                let stem = function.strip_suffix(['f', 'i']).filter(|stem| *stem == "clamp" || MATH.contains(stem));
                match (stem.unwrap_or(function), &**arguments) {
                    (stem, _) if MATH.contains(&stem) => Some(math(stem, self.values(arguments))),
                    ("clamp", [value, low, high]) => {
                        let [value, low, high] = [value, low, high].map(|part| self.translate(part, false));
                        Some(math("min", [math("max", [value, low]), high]))
                    }
                    ("float", [value]) => Some(Syntax::Unary(Unary::Plus, Box::new(self.translate(value, false)))),
                    ("int", [_]) => Some(math("trunc", self.values(arguments))),
                    ("randf", []) => Some(math("random", [])),
                    _ if is_engines(function) || is_javascript_global(function) => self.doubt(syntax),
                    _ => None,
                }
            }
            Syntax::Member(base, _) if matches!(&**base, Syntax::Name(word) if word.starts_with(char::is_uppercase) && is_engines(word)) => {
                self.doubt(syntax)
            }
            Syntax::Method(_, method, _) if is_javascript_method(method) => self.doubt(syntax),
            Syntax::Index(parts) if matches!(parts[1], Syntax::Unary(Unary::Negate, _)) => self.doubt(syntax),
            Syntax::Dictionary(entries) if entries.iter().any(|(key, _)| Type::of_literal(key) != Type::Text) => {
                self.doubt(syntax)
            }
            _ => None,
        }
    }

    fn operator_as_ecmascript(&mut self, syntax: &Syntax, operator: Binary, operands: &[Syntax; 2]) -> Option<Syntax> {
        let types = operands.each_ref().map(|operand| self.type_of(operand));
        match (operator, operands) {
            (Binary::Equal | Binary::NotEqual, [Syntax::Null, _] | [_, Syntax::Null]) => None,
            (Binary::In, [sought, Syntax::Array(items)]) if is_path(sought) && items.len() > 1 => {
                let tests = items.iter().map(|item| binary(Binary::Equal, sought.clone(), item.clone()));
                Some(self.translate(&Syntax::Chain(Chain::Or, tests.collect()), true))
            }
            (Binary::In, _) if types[1] == Type::Table => None,
            (Binary::In, _) => self.doubt(syntax),
            _ if types.contains(&Type::List) || types.contains(&Type::Table) => self.doubt(syntax),
            (Binary::Equal | Binary::NotEqual, [left, right]) => {
                let strict = if operator == Binary::Equal { Binary::Same } else { Binary::NotSame };
                Some(binary(strict, self.translate(left, false), self.translate(right, false)))
            }
            (Binary::Divide, [Syntax::Int(_), Syntax::Int(_)]) => Some(math("trunc", [syntax.clone()])),
            (Binary::Divide, _) if !types.contains(&Type::Float) => self.doubt(syntax),
            (Binary::Remainder, _) if types[0] == Type::Text => self.doubt(syntax),
            _ => None,
        }
    }

    fn as_godot(&mut self, syntax: &Syntax, is_tested: bool) -> Option<Syntax> {
        let is_builtin = |base: &Syntax, word| *base == name(word) && (self.declared)(word).is_none();
        match syntax {
            Syntax::Name(word) if word == "undefined" => Some(Syntax::Null),
            Syntax::Name(word) if word == "_event" || word == "_sessionid" => self.doubt(syntax),
            Syntax::Name(word) => self.variable(word, Dialect::Native),
            Syntax::Member(base, part) if is_builtin(base, "_event") => {
                if (self.declared)(&format!("event_{part}")).is_some() {
                    self.doubt(syntax);
                }
                Some(event(part, Dialect::Native))
            }
            Syntax::Member(base, constant) if is_builtin(base, "Math") => {
                Some(Syntax::Float(if constant == "E" { E } else { PI }))
            }
            Syntax::Member(base, member) if member == "length" => {
                let of = self.type_of(base);
                if of != Type::Text && of != Type::List {
                    self.doubt(syntax);
                }
                let method = if of == Type::Text { "length" } else { "size" };
                Some(Syntax::Method(Box::new(self.translate(base, false)), method.into(), Vec::new()))
            }
            Syntax::Method(base, function, arguments) if is_builtin(base, "Math") => {
                match (&**function, &**arguments) {
                    ("random", _) => Some(call("randf", [])),
                    ("floor" | "ceil", [_]) => Some(call(&format!("{function}i"), self.values(arguments))),
                    ("round", [value]) => {
                        Some(call("floori", [binary(Binary::Add, self.translate(value, false), Syntax::Float(0.5))]))
                    }
                    ("trunc", [_]) => Some(call("int", self.values(arguments))),
                    ("min" | "max", [_, _, ..]) | ("pow" | "atan2", [_, _]) => {
                        Some(call(function, self.values(arguments)))
                    }
                    (_, [_])
                        if MATH.contains(&&**function) && !["min", "max", "pow", "atan2"].contains(&&**function) =>
                    {
                        Some(call(function, self.values(arguments)))
                    }
                    _ => self.doubt(syntax),
                }
            }
            Syntax::Method(base, ..) if is_builtin(base, "JSON") => self.doubt(syntax),
            Syntax::Call(function, arguments) if (self.is_engine_function)(function) => {
                Some(Syntax::Method(Box::new(name("self")), function.clone(), self.values(arguments)))
            }
            Syntax::Unary(Unary::TypeOf, operand) => {
                self.doubt(syntax);
                Some(call("type_string", [call("typeof", [self.translate(operand, false)])]))
            }
            Syntax::Unary(Unary::Plus, operand) if self.type_of(operand) == Type::Text => {
                Some(call("float", [self.translate(operand, false)]))
            }
            Syntax::Chain(chain, operands) if *chain == Chain::Coalesce || !is_tested && !syntax.is_boolean() => {
                Some(self.chain_as_choices(syntax, *chain, operands))
            }
            Syntax::Binary(operator, operands) => self.operator_as_godot(syntax, *operator, operands),
            _ => None,
        }
    }

    /// ECMAScript's `a || b` gives one of the two, where Godot's gives true or false.
    fn chain_as_choices(&mut self, syntax: &Syntax, chain: Chain, operands: &[Syntax]) -> Syntax {
        if operands.len() > 8 || !operands[..operands.len() - 1].iter().all(is_path) {
            self.doubt(syntax);
            return Syntax::Chain(if chain == Chain::And { chain } else { Chain::Or }, self.values(operands));
        }
        let choose = |rest, first: Syntax| {
            Syntax::Choice(Box::new(match chain {
                Chain::And => [first.clone(), rest, first],
                Chain::Or => [first.clone(), first, rest],
                Chain::Coalesce => [binary(Binary::NotEqual, first.clone(), Syntax::Null), first, rest],
            }))
        };
        self.values(operands).into_iter().rev().reduce(choose).unwrap_or(Syntax::Null)
    }

    fn operator_as_godot(&mut self, syntax: &Syntax, operator: Binary, operands: &[Syntax; 2]) -> Option<Syntax> {
        let types = operands.each_ref().map(|operand| self.type_of(operand));
        let is_collection = |it: &Type| matches!(it, Type::List | Type::Table);
        let is_number = |it: &Syntax| matches!(it, Syntax::Int(_) | Syntax::Float(_));
        let converts = operator != Binary::Add && types.contains(&Type::Text) && operands.iter().any(is_number);
        let is_doubtful = match operator {
            Binary::In => types[1] != Type::Table,
            Binary::ShiftRightUnsigned => true,
            _ => converts || types.iter().any(is_collection) && !operands.contains(&Syntax::Null),
        };
        if is_doubtful {
            self.doubt(syntax);
        }
        let [left, right] = operands.each_ref().map(|operand| self.translate(operand, false));
        let as_text = |operand, of| if of == Type::Text { operand } else { call("str", [operand]) };
        Some(match operator {
            Binary::Same => binary(Binary::Equal, left, right),
            Binary::NotSame => binary(Binary::NotEqual, left, right),
            Binary::ShiftRightUnsigned => binary(Binary::ShiftRight, left, right),
            Binary::Add if types.contains(&Type::Text) => {
                binary(operator, as_text(left, types[0]), as_text(right, types[1]))
            }
            Binary::Divide if !types.contains(&Type::Float) => match right {
                Syntax::Int(whole) => binary(operator, left, Syntax::Float(whole as f64)),
                _ => binary(operator, call("float", [left]), right),
            },
            Binary::Remainder if types.contains(&Type::Float) => call("fmod", [left, right]),
            _ => binary(operator, left, right),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_translations(from: Dialect, to: Dialect, cases: &[(&str, &str, &str)]) {
        let declared =
            |name: &str| [("s", Type::Text), ("list", Type::List)].into_iter().find(|it| it.0 == name).map(|it| it.1);
        for &(written, meant, doubtful) in cases {
            let is_engine_function = |name: &str| ["Vector2", "lerp"].contains(&name);
            let mut translator = Translator { from, declared: &declared, is_engine_function, doubtful: Vec::new() };
            let translated = translator.translate(&parse(written, from).unwrap(), false);
            assert_eq!((&*print(&translated, to), &*translator.doubtful.join("; ")), (meant, doubtful));
            parse(meant, to).unwrap();
        }
    }

    #[test]
    fn godot_becomes_ecmascript() {
        let cases = [
            ("hp <= 0 and not (a == 1 or b != null)", "hp <= 0 && !(a === 1 || b != null)", ""),
            ("a or b", "!!(a || b)", ""),
            (
                "event_data.n if event_name in [&'a', \"it's\"] else -2 ** 2",
                r"_event.name === 'a' || _event.name === 'it\'s' ? _event.data.n : -(2 ** 2)",
                "",
            ),
            (
                "clampf(a, 0, absi(b)) + 7 / 2 + a / 2.0",
                "Math.min(Math.max(a, 0), Math.abs(b)) + Math.trunc(7 / 2) + a / 2.0",
                "",
            ),
            ("a & 4 == 4", "(a & 4) === 4", ""),
            ("new + window", "Named('new') + Named('window')", ""),
            ("a / 2 + lerp(a, b, 1)", "a / 2 + lerp(a, b, 1)", "a / 2; lerp(a, b, 1)"),
            (
                "not list or a == Vector2.UP or 3 in list",
                "!list || a === Vector2.UP || 3 in list",
                "list; Vector2.UP; 3 in list",
            ),
        ];
        assert_translations(Dialect::Native, Dialect::Scxml, &cases);
    }

    #[test]
    fn ecmascript_becomes_godot() {
        let cases = [
            ("!a === b && _event.data.n !== undefined", "(not a) == b and event_data.n != null", ""),
            ("a ?? b.c ?? 1", "a if a != null else (b.c if b.c != null else 1)", ""),
            ("s + a / 2 + a / b", "s + str(a / 2.0) + str(float(a) / b)", ""),
            ("Math.round(a) * Math.PI + list.length + s.length", "floori(a + 0.5) * PI + list.size() + s.length()", ""),
            ("2 ** 3 ** 2 % 1.5", "fmod(2 ** (3 ** 2), 1.5)", ""),
            ("a$b + PI + lerp(1)", "Named(\"a$b\") + Named(\"PI\") + self.lerp(1)", ""),
            ("a.length > (f() || 2)", "a.size() > (f() or 2)", "a.length; f() || 2"),
            ("s == 1", "s == 1", "s == 1"),
        ];
        assert_translations(Dialect::Scxml, Dialect::Native, &cases);
    }
}
