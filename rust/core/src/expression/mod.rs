//! The grammar of both dialects of expression, for a host to give meaning to. It is no part of the stable API.

#![allow(missing_docs, reason = "the variants are named after the grammar")]

mod parser;
mod print;
mod token;
pub(crate) mod translate;

pub use parser::parse;
pub use print::print;

/// Levels in an expression's tree. Every walk of the tree recurses, so this bounds the stack.
pub const DEPTH: usize = 100;

/// An expression as it was written.
#[derive(Clone, Debug, PartialEq)]
pub enum Syntax {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// GDScript's `&"name"`.
    InternedText(String),
    Name(String),
    Array(Vec<Syntax>),
    Dictionary(Vec<(Syntax, Syntax)>),
    Unary(Unary, Box<Syntax>),
    Binary(Binary, Box<[Syntax; 2]>),
    /// A run of one short-circuit operator, kept flat so that a long one is not deep.
    Chain(Chain, Vec<Syntax>),
    /// The condition, then the value if it holds, then the value if not.
    Choice(Box<[Syntax; 3]>),
    Member(Box<Syntax>, String),
    Index(Box<[Syntax; 2]>),
    Call(String, Vec<Syntax>),
    Method(Box<Syntax>, String, Vec<Syntax>),
}

impl Syntax {
    /// The expressions directly inside this one.
    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Array(parts) | Self::Chain(_, parts) | Self::Call(_, parts) => parts.iter_mut().collect(),
            Self::Dictionary(entries) => entries.iter_mut().flat_map(|(key, value)| [key, value]).collect(),
            Self::Unary(_, part) | Self::Member(part, _) => vec![part],
            Self::Binary(_, parts) | Self::Index(parts) => parts.iter_mut().collect(),
            Self::Choice(parts) => parts.iter_mut().collect(),
            Self::Method(base, _, arguments) => std::iter::once(&mut **base).chain(arguments).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it gives true or false in both dialects, whatever its names stand for.
    pub(crate) fn is_boolean(&self) -> bool {
        match self {
            Self::Bool(_) | Self::Unary(Unary::Not, _) => true,
            Self::Binary(operator, _) => operator.compares() || *operator == Binary::In,
            Self::Chain(_, operands) => operands.iter().all(Self::is_boolean),
            Self::Call(name, _) => name == "In",
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Negate,
    Plus,
    Invert,
    TypeOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chain {
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Equal,
    NotEqual,
    Same,
    NotSame,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    BitAnd,
    BitXor,
    BitOr,
}

// How tightly the operators that are not in `BINARY` bind.
const CHOICE: u8 = 1;
const OR: u8 = 2;
const AND: u8 = 3;
const GODOT_NOT: u8 = 4;
const GODOT_IN: u8 = 5;
const PREFIX: u8 = 13;

/// Each operator, with how tightly it binds in Godot and in ECMAScript. 0: that dialect lacks it.
const BINARY: &[(&str, Binary, [u8; 2])] = &[
    ("in", Binary::In, [5, 9]),
    ("==", Binary::Equal, [6, 8]),
    ("!=", Binary::NotEqual, [6, 8]),
    ("===", Binary::Same, [0, 8]),
    ("!==", Binary::NotSame, [0, 8]),
    ("<", Binary::Less, [6, 9]),
    ("<=", Binary::LessEqual, [6, 9]),
    (">", Binary::Greater, [6, 9]),
    (">=", Binary::GreaterEqual, [6, 9]),
    ("|", Binary::BitOr, [7, 5]),
    ("^", Binary::BitXor, [8, 6]),
    ("&", Binary::BitAnd, [9, 7]),
    ("<<", Binary::ShiftLeft, [10, 10]),
    (">>", Binary::ShiftRight, [10, 10]),
    (">>>", Binary::ShiftRightUnsigned, [0, 10]),
    ("+", Binary::Add, [11, 11]),
    ("-", Binary::Subtract, [11, 11]),
    ("*", Binary::Multiply, [12, 12]),
    ("/", Binary::Divide, [12, 12]),
    ("%", Binary::Remainder, [12, 12]),
    ("**", Binary::Power, [14, 14]),
];

impl Binary {
    pub(crate) fn compares(self) -> bool {
        use Binary::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, NotSame, Same};
        matches!(self, Equal | NotEqual | Same | NotSame | Less | LessEqual | Greater | GreaterEqual)
    }

    pub fn symbol(self) -> &'static str {
        BINARY.iter().find(|(_, operator, _)| *operator == self).map_or("", |(symbol, ..)| symbol)
    }
}

/// Whether a name is one of JavaScript's own objects or functions.
pub fn is_javascript_global(name: &str) -> bool {
    "Array Boolean Date JSON Map Math Number Object Promise RegExp Set String Symbol console document eval globalThis \
     isFinite isNaN parseFloat parseInt require setTimeout window"
        .split(' ')
        .any(|known| known == name)
}

/// Whether JavaScript's arrays or strings have this method, which Godot's lack or give another meaning.
pub fn is_javascript_method(name: &str) -> bool {
    "charAt concat endsWith every filter forEach getAttribute getElementsByTagName hasOwnProperty includes indexOf \
     join lastIndexOf map match pop push reduce replace search shift slice some sort splice split startsWith substr \
     substring toFixed toLowerCase toString toUpperCase trim unshift"
        .split(' ')
        .any(|known| known == name)
}

pub fn needs_javascript(what: impl std::fmt::Display) -> String {
    format!("{what} needs a JavaScript engine, and there is none; do that work in a script, through an action")
}
