//! From a tree back to text.

use std::f64::consts::{PI, TAU};

use super::{AND, BINARY, Binary, CHOICE, Chain, GODOT_NOT, OR, PREFIX, Syntax, Unary};
use crate::Dialect;

/// What binds as tightly as a name.
const ATOM: u8 = 15;

/// Text that parses to this tree, if the dialect has its operators. Godot's is also GDScript.
pub fn print(syntax: &Syntax, dialect: Dialect) -> String {
    Printer { ecmascript: dialect == Dialect::Scxml }.operand(syntax, 0)
}

#[derive(Clone, Copy)]
struct Printer {
    ecmascript: bool,
}

impl Printer {
    fn either<'t>(self, godot: &'t str, ecmascript: &'t str) -> &'t str {
        if self.ecmascript { ecmascript } else { godot }
    }

    /// In brackets, unless it binds at least this tightly.
    fn operand(self, syntax: &Syntax, least: u8) -> String {
        let (text, strength) = self.text(syntax);
        if strength < least { format!("({text})") } else { text }
    }

    fn list(self, items: &[Syntax]) -> String {
        items.iter().map(|item| self.operand(item, 0)).collect::<Vec<_>>().join(", ")
    }

    /// What comes before a dot, which a number would take for its own.
    fn base(self, syntax: &Syntax) -> String {
        self.operand(syntax, ATOM + u8::from(matches!(syntax, Syntax::Int(_) | Syntax::Float(_))))
    }

    fn text(self, syntax: &Syntax) -> (String, u8) {
        let atom = match syntax {
            Syntax::Unary(operator, operand) => return self.unary(*operator, operand),
            Syntax::Binary(operator, operands) => return self.binary(*operator, operands),
            Syntax::Chain(chain, operands) => {
                let (word, strength, least) = match chain {
                    Chain::And => (self.either(" and ", " && "), AND, AND + 1),
                    Chain::Or => (self.either(" or ", " || "), OR, OR + 1),
                    Chain::Coalesce => (" ?? ", OR, AND + 1),
                };
                return (operands.iter().map(|it| self.operand(it, least)).collect::<Vec<_>>().join(word), strength);
            }
            Syntax::Choice(parts) => {
                let [test, yes, no] = parts.each_ref().map(|part| self.operand(part, CHOICE + 1));
                return (
                    if self.ecmascript {
                        format!("{test} ? {yes} : {no}")
                    } else {
                        format!("{yes} if {test} else {no}")
                    },
                    CHOICE,
                );
            }
            Syntax::Null => "null".into(),
            Syntax::Bool(value) => value.to_string(),
            Syntax::Int(value) => value.to_string(),
            Syntax::Float(value) => self.float(*value),
            Syntax::Text(text) => self.string(text),
            Syntax::InternedText(text) => format!("{}{}", self.either("&", ""), self.string(text)),
            Syntax::Name(name) => name.clone(),
            Syntax::Array(items) => format!("[{}]", self.list(items)),
            Syntax::Dictionary(entries) => {
                let entry =
                    |(key, value): &(Syntax, Syntax)| format!("{}: {}", self.operand(key, OR), self.operand(value, 0));
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            Syntax::Member(base, name) => format!("{}.{name}", self.base(base)),
            Syntax::Index(parts) => format!("{}[{}]", self.base(&parts[0]), self.operand(&parts[1], 0)),
            Syntax::Call(name, arguments) => format!("{name}({})", self.list(arguments)),
            Syntax::Method(base, name, arguments) => format!("{}.{name}({})", self.base(base), self.list(arguments)),
        };
        (atom, ATOM)
    }

    fn unary(self, operator: Unary, operand: &Syntax) -> (String, u8) {
        let (symbol, strength) = match operator {
            Unary::Not if self.ecmascript => ("!", PREFIX),
            Unary::Not => ("not ", GODOT_NOT),
            Unary::Negate => ("-", PREFIX),
            Unary::Plus => ("+", PREFIX),
            Unary::Invert => ("~", PREFIX),
            Unary::TypeOf => ("typeof ", PREFIX),
        };
        (format!("{symbol}{}", self.operand(operand, if symbol == "!" { PREFIX } else { ATOM })), strength)
    }

    fn binary(self, operator: Binary, [left, right]: &[Syntax; 2]) -> (String, u8) {
        let strengths = BINARY.iter().find(|(_, known, _)| *known == operator).map(|(.., strengths)| *strengths);
        let strength = strengths.unwrap_or_default()[usize::from(self.ecmascript)];
        let never_chains = operator.compares() || matches!(operator, Binary::In | Binary::Power);
        let (left, right) = (self.operand(left, strength + u8::from(never_chains)), self.operand(right, strength + 1));
        (format!("{left} {} {right}", operator.symbol()), strength)
    }

    fn float(self, value: f64) -> String {
        match value {
            _ if value.is_nan() => self.either("NAN", "NaN").into(),
            f64::INFINITY => self.either("INF", "Infinity").into(),
            PI => self.either("PI", "Math.PI").into(),
            TAU if !self.ecmascript => "TAU".into(),
            _ => format!("{value:?}"),
        }
    }

    /// ECMAScript's are in single quotes, which need no escape in an attribute.
    fn string(self, text: &str) -> String {
        let quote = if self.ecmascript { '\'' } else { '"' };
        let escaped = |letter: char| match letter {
            '\n' => "\\n".into(),
            '\t' => "\\t".into(),
            _ if letter == quote || letter == '\\' => format!("\\{letter}"),
            // XML, JavaScript or GDScript refuses each of these in its source.
            '\0'..' '
            | '\u{7f}'..='\u{9f}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}'
            | '\u{fffe}'
            | '\u{ffff}' => format!("\\u{:04x}", u32::from(letter)),
            _ => letter.to_string(),
        };
        format!("{quote}{}{quote}", text.chars().map(escaped).collect::<String>())
    }
}
