//! Expressions as other tools write them: for another data model, or with no quotes inside `In()`.

use roxmltree::Document;
use rustc_hash::FxHashSet;

use super::attribute;
use crate::Dialect;
use crate::expression::{Binary, Chain, Syntax, Unary, parse, print};
use crate::file::json_value::quoted;

/// What a document's expressions are written in, and the names that it declares.
pub(super) struct Language {
    /// The `datamodel`, unless it is ECMAScript or null.
    foreign: Option<String>,
    states: FxHashSet<String>,
    pub(super) variables: FxHashSet<String>,
}

impl Language {
    pub(super) fn of(document: &Document<'_>) -> Self {
        let ids = |tags: &[&str]| {
            let elements = document.descendants().filter(|node| tags.contains(&node.tag_name().name()));
            elements.filter_map(|element| attribute(element, "id")).map(String::from).collect()
        };
        let model = attribute(document.root_element(), "datamodel").map(str::to_lowercase);
        Self {
            foreign: model.filter(|model| !["ecmascript", "javascript", "js", "null"].contains(&&**model)),
            states: ids(&["state", "parallel", "final", "history"]),
            variables: ids(&["data"]),
        }
    }

    /// An expression as ECMAScript, or why it may mean something else there.
    pub(super) fn ecmascript(&self, written: &str, is_condition: bool) -> Result<String, String> {
        let text = self.with_quoted_states(written);
        let Some(model) = &self.foreign else { return Ok(text) };
        let complaint = |cause: &str| {
            format!(
                "`{written}` is written for datamodel=\"{model}\", and {cause}. \
                 Write the chart's expressions in ECMAScript, and set datamodel=\"ecmascript\"."
            )
        };
        let mut syntax = parse(&text, Dialect::Scxml).map_err(|_| complaint("is not ECMAScript"))?;
        let checked = match &**model {
            _ if is_neutral(&syntax, is_condition) => return Ok(text),
            "lua" => Foreign::Lua.adapt(&mut syntax, is_condition),
            "jexl" | "groovy" => Foreign::Java.adapt(&mut syntax, is_condition),
            _ => Err("it".into()),
        };
        checked.map_err(|part| complaint(&format!("{part} may mean something else in ECMAScript")))?;
        Ok(print(&syntax, Dialect::Scxml))
    }

    /// Puts quotes in each `In(Open)` whose word is a state's id and no variable's. The null data model writes it so.
    fn with_quoted_states(&self, text: &str) -> String {
        let (mut result, mut rest, mut quote) = (String::new(), text, None);
        while let Some(letter) = rest.chars().next() {
            let starts_word = || !result.ends_with(|last: char| last.is_alphanumeric() || "_$.".contains(last));
            if let Some((state, after)) = self.bare_state(rest).filter(|_| quote.is_none() && starts_word()) {
                result += &format!("In({})", quoted(state));
                rest = after;
                continue;
            }
            let length = rest.chars().take(if letter == '\\' { 2 } else { 1 }).map(char::len_utf8).sum();
            result += &rest[..length];
            rest = &rest[length..];
            if quote.take_if(|open| *open == letter).is_none() && quote.is_none() && "'\"".contains(letter) {
                quote = Some(letter);
            }
        }
        result
    }

    fn bare_state<'t>(&self, text: &'t str) -> Option<(&'t str, &'t str)> {
        let inside = text.strip_prefix("In")?.trim_start().strip_prefix('(')?;
        let (word, after) = inside.split_at(inside.find(['(', ')'])?);
        let state = Some(word.trim()).filter(|word| self.states.contains(*word) && !self.variables.contains(*word))?;
        Some((state, after.strip_prefix(')')?))
    }
}

/// Whether it is a number, a string or a test of a state, which every data model reads alike.
fn is_neutral(syntax: &Syntax, is_condition: bool) -> bool {
    match syntax {
        Syntax::Int(_) | Syntax::Float(_) => !is_condition,
        Syntax::Text(text) => !is_condition && !text.contains(|letter: char| letter.is_control() || letter == '$'),
        Syntax::Call(name, _) => name == "In",
        _ => false,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Foreign {
    Lua,
    /// JEXL and Groovy.
    Java,
}

impl Foreign {
    /// Makes an expression mean in ECMAScript what it does in this language, or names the part for which that fails.
    fn adapt(self, syntax: &mut Syntax, is_tested: bool) -> Result<(), String> {
        let is_lua = self == Self::Lua;
        let mut tests_its_parts = false;
        let is_shared = match syntax {
            Syntax::Name(name) if is_lua && name == "nil" => {
                *syntax = Syntax::Null;
                true
            }
            Syntax::Text(text) => is_lua || !text.contains('$'),
            Syntax::Null | Syntax::Bool(_) | Syntax::Int(_) | Syntax::Float(_) | Syntax::Name(_) => true,
            Syntax::Member(_, name) => name != "length",
            Syntax::Call(name, _) => name == "In",
            Syntax::Unary(Unary::Negate, _) => true,
            Syntax::Unary(Unary::Not, _) | Syntax::Chain(Chain::And | Chain::Or, _) => {
                tests_its_parts = true;
                is_tested || matches!(syntax, Syntax::Unary(..))
            }
            Syntax::Binary(operator, operands) => {
                let has = |test: fn(&Syntax) -> bool| operands.iter().any(test);
                let has_nil = has(|it| *it == Syntax::Null || *it == Syntax::Name("nil".into()));
                match *operator {
                    // Lua never converts in order to compare.
                    Binary::Equal if is_lua && !has_nil => *operator = Binary::Same,
                    Binary::NotEqual if is_lua && !has_nil => *operator = Binary::NotSame,
                    _ => {}
                }
                match *operator {
                    Binary::Add => !is_lua || !has(|it| matches!(it, Syntax::Text(_))),
                    Binary::Divide => is_lua || has(|it| matches!(it, Syntax::Float(_))),
                    Binary::Remainder => !is_lua,
                    Binary::Subtract | Binary::Multiply => true,
                    other => other.compares(),
                }
            }
            _ => false,
        };
        if !is_shared {
            return Err(format!("`{}`", print(syntax, Dialect::Scxml)));
        }
        syntax.parts_mut().into_iter().try_for_each(|part| self.adapt(part, tests_its_parts))?;
        if is_lua && is_tested && !tests_its_parts && !syntax.is_boolean() {
            // There, 0 and the empty string are true.
            let or_false =
                Syntax::Chain(Chain::Coalesce, vec![std::mem::replace(syntax, Syntax::Null), Syntax::Bool(false)]);
            *syntax = Syntax::Binary(Binary::NotSame, Box::new([or_false, Syntax::Bool(false)]));
        }
        Ok(())
    }
}
