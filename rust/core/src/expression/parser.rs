//! A precedence parser whose recursion, and whose trees, are never deeper than [`DEPTH`].

use crate::Dialect;

use super::token::{self, Token};
use super::{
    AND, BINARY, Binary, CHOICE, Chain, DEPTH, GODOT_IN, GODOT_NOT, OR, PREFIX, Syntax, Unary, needs_javascript,
};

const JAVASCRIPT_WORDS: &[&str] = &[
    "async",
    "await",
    "class",
    "const",
    "delete",
    "do",
    "else",
    "for",
    "function",
    "if",
    "import",
    "instanceof",
    "let",
    "new",
    "return",
    "switch",
    "this",
    "throw",
    "try",
    "var",
    "void",
    "while",
    "yield",
];

pub fn parse(text: &str, dialect: Dialect) -> Result<Syntax, String> {
    let ecmascript = dialect == Dialect::Scxml;
    let mut parser = Parser { rest: text, token: Token::End, ecmascript, nesting: 0, height: 0 };
    parser.advance()?;
    if parser.token == Token::End {
        return Err("the expression is empty".into());
    }
    let syntax = parser.expression(0)?;
    if ecmascript && parser.eat(";")? && parser.token != Token::End {
        return Err(needs_javascript("a second statement"));
    }
    if parser.token == Token::End { Ok(syntax) } else { Err(parser.unexpected("an operator")) }
}

struct Parser<'a> {
    rest: &'a str,
    token: Token<'a>,
    ecmascript: bool,
    /// Calls of `expression` under way.
    nesting: usize,
    /// The height of the tallest tree made so far by the innermost of those calls.
    height: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<Token<'a>, String> {
        let next = token::next(&mut self.rest, self.ecmascript)?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    /// The word or symbol that comes next, or nothing if it is a literal.
    fn peek(&self) -> &'a str {
        match self.token {
            Token::Word(text) | Token::Symbol(text) => text,
            _ => "",
        }
    }

    fn eat(&mut self, text: &str) -> Result<bool, String> {
        Ok(self.peek() == text && self.advance().map(|_| true)?)
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        if self.eat(text)? { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn unexpected(&self, wanted: &str) -> String {
        let found = &self.token;
        let instead = match (self.peek(), self.ecmascript) {
            ("=" | "+=" | "-=" | "*=" | "/=", _) => {
                return format!("{found} can't assign here; to compare, write `==`");
            }
            ("=>", true) => return needs_javascript("an arrow function"),
            (word, true) if JAVASCRIPT_WORDS.contains(&word) => return needs_javascript(found),
            ("and" | "AND", true) => "&&",
            ("or" | "OR", true) => "||",
            ("AND", false) => "and",
            ("OR", false) => "or",
            ("===", false) => "==",
            ("!==", false) => "!=",
            ("?", false) => "a if condition else b",
            _ => return format!("expected {wanted}, but found {found}"),
        };
        let language = if self.ecmascript { "ECMAScript" } else { "Godot" };
        format!("{language} has no {found}; write `{instead}`")
    }

    fn check_depth(&self) -> Result<(), String> {
        if self.nesting.max(self.height) > DEPTH {
            return Err(format!("the expression is nested more than {DEPTH} levels deep; split it up"));
        }
        Ok(())
    }

    /// Counts a new node on top of all that this call has parsed.
    fn grown(&mut self, syntax: Syntax) -> Result<Syntax, String> {
        self.height += 1;
        self.check_depth().map(|()| syntax)
    }

    /// Parses as far as operators bind more tightly than `above`.
    fn expression(&mut self, above: u8) -> Result<Syntax, String> {
        let sibling_height = std::mem::take(&mut self.height);
        self.nesting += 1;
        self.check_depth()?;
        let mut left = self.operand()?;
        while let Some(strength) = self.infix_strength().filter(|&strength| strength > above) {
            left = self.infix(left, strength)?;
            left = self.grown(left)?;
        }
        self.nesting -= 1;
        self.height = self.height.max(sibling_height);
        Ok(left)
    }

    fn chain(&self) -> Option<Chain> {
        match (self.peek(), self.ecmascript) {
            ("&&", _) | ("and", false) => Some(Chain::And),
            ("||", _) | ("or", false) => Some(Chain::Or),
            ("??", true) => Some(Chain::Coalesce),
            _ => None,
        }
    }

    fn binary(&self) -> Option<(Binary, u8)> {
        let (_, operator, strengths) = BINARY.iter().find(|(symbol, ..)| *symbol == self.peek())?;
        Some((*operator, strengths[usize::from(self.ecmascript)]))
    }

    fn infix_strength(&self) -> Option<u8> {
        match (self.chain(), self.peek(), self.ecmascript) {
            (Some(Chain::And), ..) => Some(AND),
            (Some(_), ..) => Some(OR),
            (_, "?", true) | (_, "if", false) => Some(CHOICE),
            (_, "not", false) => Some(GODOT_IN),
            _ => self.binary().map(|(_, strength)| strength),
        }
    }

    fn infix(&mut self, left: Syntax, strength: u8) -> Result<Syntax, String> {
        if let Some(chain) = self.chain() {
            let mut operands = vec![left];
            while self.chain() == Some(chain) {
                self.advance()?;
                operands.push(self.expression(if chain == Chain::Coalesce { AND } else { strength })?);
            }
            if self.chain().is_some_and(|next| next == Chain::Coalesce || chain == Chain::Coalesce) {
                return Err("ECMAScript can't mix `??` with `&&` or `||`; put brackets round one of them".into());
            }
            Ok(Syntax::Chain(chain, operands))
        } else if let Some((operator, _)) = self.binary() {
            self.advance()?;
            let groups_to_the_right = self.ecmascript && operator == Binary::Power;
            let right = self.expression(strength - u8::from(groups_to_the_right))?;
            Ok(Syntax::Binary(operator, Box::new([left, right])))
        } else if self.eat("not")? {
            self.expect("in")?;
            let contained = Syntax::Binary(Binary::In, Box::new([left, self.expression(strength)?]));
            Ok(Syntax::Unary(Unary::Not, Box::new(self.grown(contained)?)))
        } else {
            self.advance()?;
            if self.ecmascript && self.peek() == "." {
                return Err("`?.` is not supported; write `a && a.b`".into());
            }
            let middle = self.expression(0)?;
            self.expect(if self.ecmascript { ":" } else { "else" })?;
            let last = self.expression(0)?;
            Ok(Syntax::Choice(Box::new(if self.ecmascript { [left, middle, last] } else { [middle, left, last] })))
        }
    }

    fn operand(&mut self) -> Result<Syntax, String> {
        let (operator, strength) = match (self.peek(), self.ecmascript) {
            ("!" | "not", false) => (Unary::Not, GODOT_NOT),
            ("!", true) => (Unary::Not, PREFIX),
            ("typeof", true) => (Unary::TypeOf, PREFIX),
            ("-", _) => (Unary::Negate, PREFIX),
            ("+", _) => (Unary::Plus, PREFIX),
            ("~", _) => (Unary::Invert, PREFIX),
            _ => return self.primary().and_then(|primary| self.suffixes(primary)),
        };
        self.advance()?;
        let operand = self.expression(strength + u8::from(self.ecmascript))?;
        if self.ecmascript && self.peek() == "**" {
            return Err("ECMAScript can't tell which of `**` and the sign before it comes first; add brackets".into());
        }
        self.grown(Syntax::Unary(operator, Box::new(operand)))
    }

    fn primary(&mut self) -> Result<Syntax, String> {
        let syntax = if self.eat("(")? {
            let inner = self.expression(0)?;
            return self.expect(")").map(|()| inner);
        } else if self.eat("[")? {
            Syntax::Array(self.list("]", |parser| parser.expression(0))?)
        } else if self.eat("{")? {
            Syntax::Dictionary(self.list("}", Self::entry)?)
        } else {
            match self.atom()? {
                Syntax::Name(name) if self.eat("(")? => Syntax::Call(name, self.arguments()?),
                atom => atom,
            }
        };
        self.grown(syntax)
    }

    fn atom(&mut self) -> Result<Syntax, String> {
        let interned = !self.ecmascript && self.rest.starts_with(['"', '\'']) && self.eat("&")?;
        let atom = match (&self.token, self.ecmascript) {
            (Token::Int(number), _) => Syntax::Int(*number),
            (Token::Float(number), _) => Syntax::Float(*number),
            (Token::Text(text), _) if interned => Syntax::InternedText(text.clone()),
            (Token::Text(text), _) => Syntax::Text(text.clone()),
            (Token::Word("true"), _) => Syntax::Bool(true),
            (Token::Word("false"), _) => Syntax::Bool(false),
            (Token::Word("null"), _) => Syntax::Null,
            (Token::Word("PI"), false) => Syntax::Float(std::f64::consts::PI),
            (Token::Word("TAU"), false) => Syntax::Float(std::f64::consts::TAU),
            (Token::Word("INF"), false) | (Token::Word("Infinity"), true) => Syntax::Float(f64::INFINITY),
            (Token::Word("NAN"), false) | (Token::Word("NaN"), true) => Syntax::Float(f64::NAN),
            (Token::Word("and" | "or" | "in" | "if" | "else"), false) => return Err(self.unexpected("a value")),
            (Token::Word("not"), true) => return Err("ECMAScript has no `not`; write `!`".into()),
            (Token::Word(word), true) if JAVASCRIPT_WORDS.contains(word) => return Err(needs_javascript(&self.token)),
            (Token::Word(word), _) => Syntax::Name((*word).into()),
            (Token::Symbol("/"), true) => return Err(needs_javascript("a regular expression")),
            _ => return Err(self.unexpected("a value")),
        };
        self.advance().map(|_| atom)
    }

    fn suffixes(&mut self, mut base: Syntax) -> Result<Syntax, String> {
        loop {
            let longer = if self.eat("[")? {
                let index = self.expression(0)?;
                self.expect("]")?;
                Syntax::Index(Box::new([base, index]))
            } else if self.eat(".")? {
                let Token::Word(name) = self.token else { return Err(self.unexpected("a name after `.`")) };
                self.advance()?;
                match self.eat("(")? {
                    true => Syntax::Method(Box::new(base), name.into(), self.arguments()?),
                    false => Syntax::Member(Box::new(base), name.into()),
                }
            } else {
                return Ok(base);
            };
            base = self.grown(longer)?;
        }
    }

    fn entry(&mut self) -> Result<(Syntax, Syntax), String> {
        let key = match self.token {
            Token::Word(word) if self.ecmascript => self.advance().map(|_| Syntax::Text(word.into()))?,
            Token::Int(number) if self.ecmascript => self.advance().map(|_| Syntax::Text(number.to_string()))?,
            _ => self.expression(0)?,
        };
        self.expect(":")?;
        Ok((key, self.expression(0)?))
    }

    fn arguments(&mut self) -> Result<Vec<Syntax>, String> {
        self.list(")", |parser| parser.expression(0))
    }

    fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.eat(close)? {
            items.push(item(self)?);
            if !self.eat(",")? && self.peek() != close {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }
}
